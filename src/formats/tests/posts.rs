//! LifeViewer's scripts, Catagolue's links, and the posts of a forum.

use super::*;
use crate::formats::life_viewer::{Label, ViewerColour, ViewerSettings};
use crate::formats::{post_of, several_patterns_in};
use crate::life::{SoupSymmetry, catagolue};

const RULE: &str = "@RULE Flip\n\nFor example:\nx = 1, y = 1, rule = Flip\nA!\n\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";

fn cells(text: &str) -> Pattern {
    reading(text).pattern.cells.to_pattern().unwrap()
}

fn refusal(text: &str) -> String {
    read(text.as_bytes(), None).map(drop).expect_err(text).to_string()
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

fn label(x: i64, y: i64, text: &str) -> Label {
    Label { cell: Point::new(x, y), text: text.to_owned() }
}

#[test]
fn any_text_stays_the_text_of_one_label_in_every_format() {
    let mut random = fastrand::Rng::with_seed(1);
    let parts = [
        "\"", " ", "]]", "[[", "#", "#N", "\\", "n", "\n", "{", "}", "é", "PASTE", "o!", "\u{2060}",
        "[/code]",
    ];
    for _ in 0..2000 {
        let text: String = (0..random.usize(..7)).map(|_| parts[random.usize(..parts.len())]).collect();
        let labels = [label(-3, 1 << 55, &text), label(1, 2, "next")];
        let comments = labels.iter().map(Label::comment).collect();
        let pattern = PatternFile { cells: glider_at(0, 0).into(), comments, ..PatternFile::default() };
        let (bytes, _) = written(&pattern, plain(FORMATS[random.usize(..3)]));
        let again = reading(bytes).pattern;
        assert_eq!(Label::all_in(&again.comments), labels, "{text:?}");
        assert_eq!(again.cells.stats().population.0, 5, "{text:?}");
        assert_eq!(post_of(&pattern).unwrap().0.matches("[/code]").count(), 1, "{text:?}");
    }
}

#[test]
fn the_first_form_of_a_label_opens_and_is_saved_in_the_new_one() {
    let pattern = reading(format!("#C @label 4 -2 the \"eater\" #1\n{GLIDER_RLE}")).pattern;
    assert_eq!(Label::all_in(&pattern.comments), [label(4, -2, "the \"eater\" #1")]);
    let (bytes, _) = written(&pattern, FileKind::RLE);
    assert!(String::from_utf8(bytes).unwrap().starts_with("#C [[ LABEL 4 -2 8 \"the"));
}

#[test]
fn a_label_among_other_commands_is_changed_and_they_are_not() {
    let comments = lines(
        "#C Text [[ ZOOM  4 LABEL 1.6 2 16 FIXED \"a\\nb\" GRID\n#C LABEL 5 5 4 \"two\n#C lines\" ]] more",
    );
    assert_eq!(Label::all_in(&comments), [label(2, 2, "a\nb"), label(5, 5, "two lines")]);
    assert_eq!(Label::moved_in(&comments, |cell| cell), comments);
    let moved = Label::moved_in(&comments, |cell| if cell.x == 2 { cell.offset(10, 0) } else { cell });
    assert_eq!(moved[0], "#C Text [[ ZOOM  4 LABEL 12 2 16 FIXED \"a\\nb\" GRID");
    let removed = Label::reworded_in(&comments, 1, " ");
    assert_eq!(removed, [&*comments[0], "#C ]] more"]);
    assert_eq!(Label::all_in(&Label::reworded_in(&comments, 1, "one"))[1], label(5, 5, "one"));
}

#[test]
fn the_view_is_that_of_the_first_waypoint_and_the_rest_is_named_once() {
    let script = "#C [[ ZOOM -2 X -3.5 Y 4 GPS 20 STEP 4 STOP 300 TRACK -1/4 0 GRID THEME 2 THUMBSIZE 2 STARS\n\
                  #C COLOR ALIVE #ff8000 COLOR MARK1 1 2 3 COLOR STARS Red T 100 ZOOM 9 \"GRID OFF\" T 200 X 7 STARS ]]";
    let wanted = ViewerSettings {
        zoom: Some(0.5),
        x: Some(-3.5),
        y: Some(4.0),
        steps_per_second: Some(20.0),
        step_size: Some(4),
        stop: Some(300),
        track: Some([-0.25, 0.0]),
        fits: false,
        has_grid: Some(true),
        theme: Some("Fire".to_owned()),
        colours: [(ViewerColour::Alive, [255, 128, 0]), (ViewerColour::State(3), [1, 2, 3])].into(),
        left_out: ["STARS", "COLOR STARS", "T"].map(str::to_owned).into(),
    };
    assert_eq!(ViewerSettings::of(&lines(script)), wanted);
}

/// The places are those at which LifeViewer shows these pastes.
#[test]
fn pastes_are_carried_out_once() {
    let corner = "x = 3, y = 2, rule = B3/S23\n3o$o!\n";
    for (script, left, top, rows) in [
        ("PASTE 2o$2o! 0 -3", 0, -3, "OO OO . OOO O"),
        ("RLE hook 2o$ o! PASTE hook 5 0 RCW", 0, 0, "OOO.OO O....O"),
        ("RLE hook 2o$o! 1 0 PASTE hook 5 0 FLIPX PASTEMODE XOR PASTE o! 1 0", 0, 0, "O.OOO O...O"),
        ("PASTET 0 PASTE 3o! 5 0 SWAPXY COLOR PASTE Red", 0, 0, "OOO..O O....O .....O"),
        ("PASTE 2o$o! 6 1 SWAPXYFLIP", 0, 0, "OOO...O O....OO"),
    ] {
        let first = reading(format!("{corner}#C [[ GRID {script} ]]"));
        assert_eq!(first.pattern.cells.to_pattern().unwrap(), drawn(left, top, rows), "{script}");
        assert_eq!(first.rewritable, None);
        let (bytes, _) = written(&first.pattern, FileKind::RLE);
        assert_eq!(reading(bytes).pattern, first.pattern, "{script}");
    }
    let on_torus = cells("x = 5, y = 4, rule = B3/S23:T30,20\n5o$o$o$o!\n[[ PASTE o! 0 -3 ]]");
    assert_eq!(on_torus, drawn(-2, -5, "O . . OOOOO O O O"));
}

#[test]
fn a_script_whose_cells_cannot_be_made_is_refused() {
    for (script, cause) in [
        ("PASTET 30 PASTE o! 9 9", "later generations"),
        ("PASTET 0 30 30 PASTE o! 9 9", "later generations"),
        ("PASTET EVERY 30 PASTE o! 9 9", "later generations"),
        ("PASTE o! 9 9 XT 1 4", "later generations"),
        ("RLE g bo$2bo$3o! PASTE g[2] 9 9", "'g[2]'"),
        ("PASTEMODE COPY PASTE o! 9 9", "'COPY'"),
        ("PASTE missing 9 9", "neither a name nor RLE"),
        ("PASTE B! 9 9", "neither a name nor RLE"),
        ("RANDOMIZE", "at random"),
    ] {
        let message = refusal(&format!("{GLIDER_RLE}#C [[ {script} ]]"));
        assert!(message.contains(cause), "{script}: {message}");
    }
    let pattern = PatternFile { comments: lines("#C [[ PASTE o! 9 9 ]]"), ..PatternFile::default() };
    assert!(write(&pattern, FileKind::RLE, &mut Vec::new()).unwrap_err().to_string().contains("PASTE"));
}

#[test]
fn links_give_their_cells_and_their_rule() {
    let site = "https://catagolue.hatsya.com";
    for (text, rule) in [
        (format!("{site}/object/xq4_153/b3s23"), "B3/S23"),
        ("catagolue.appspot.com/object/xq4_153/b36s23/?x=1".to_owned(), "B36/S23"),
        ("xq4_153/b3s2-i34q".to_owned(), "B3/S2-i34q"),
        ("xq4_153/B38/S23".to_owned(), "B38/S23"),
        ("xq4_153/g3b2s".to_owned(), "/2/3"),
        ("xq4_153/b2os2m34h".to_owned(), "B2o/S2m34H"),
        ("xq4_153/r5b34t45s34t58".to_owned(), "R5,C0,M1,S34..58,B34..45,NM"),
    ] {
        let pattern = reading(&text).pattern;
        assert_eq!(
            (pattern.cells.to_pattern().unwrap(), pattern.rule.to_string()),
            (cells("xq4_153"), rule.to_owned())
        );
        if pattern.rule.transition.near().is_some() {
            assert_eq!(reading(catagolue::object_link("xq4_153", &pattern.rule.transition)).pattern, pattern);
        }
    }
    for symmetry in SoupSymmetry::all() {
        let link = catagolue::soup_link("k_a1", symmetry, &Default::default());
        assert_eq!(cells(&link.replace('+', "%2B")), catagolue::soup_pattern("k_a1", symmetry), "{link}");
    }
    assert!(refusal(&format!("{site}/hashsoup/8x32/k_a1/b3s23")).contains("symmetry '8x32'"));
    assert!(refusal(&format!("{site}/census/b3s23/C1")).contains("neither an object nor a soup"));
}

#[test]
fn code_may_begin_and_end_inside_a_sentence() {
    let code = "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!";
    let one = format!("Look: [code]{code}[/code] and");
    assert_eq!(reading(&one).pattern, reading(code).pattern);
    let patterns = several_patterns_in(&format!("{one} this: [code]{code}[/code]")).unwrap();
    let found: Vec<_> = patterns.iter().map(|pattern| (&*pattern.title, pattern.text.trim())).collect();
    assert_eq!(found, [("Look:", code), ("and this:", code)]);
    assert_eq!(cells("! See [code]x = 3\nOO\n"), cells("2o!"));
}

#[test]
fn a_rule_may_come_before_its_pattern() {
    let pattern = "#CXRLE Pos=5,6\n#N Two\nx = 2, y = 1, rule = Flip\nAB!\n";
    for text in
        [format!("{RULE}\n{pattern}"), format!("Look:\n[code]{RULE}[/code]\nand\n[code]\n{pattern}[/code]")]
    {
        let pattern = reading(&text).pattern;
        assert_eq!(pattern.rule.transition.states(), 3, "{text}");
        assert_eq!(pattern.cells.stats().bounds, Some(crate::life::Rect::new(5, 6, 2, 1)), "{text}");
        assert_eq!(pattern.name(), Some("Two"));
    }
    assert!(refusal(RULE).contains("a rule and not a pattern"));
}

#[test]
fn each_pattern_of_a_post_keeps_its_own_comments_and_rule() {
    let post = format!(
        "First this one:\n[code]\n{GLIDER_RLE}[[ ZOOM 4\nGRID ]]\n[/code]\n[code]{RULE}[/code]\n\
         #N Pair\nx = 2, y = 1, rule = Flip\nAB!\n#C [[ ZOOM 9 ]]\n#N Block\nx = 2, y = 2\n2o$\n2o!\nThanks!"
    );
    let patterns = several_patterns_in(&post).unwrap();
    let summary = |posted: &crate::formats::PostedPattern| {
        let Reading { pattern, warnings, .. } = reading(&posted.text);
        assert_eq!(warnings, [""; 0]);
        (posted.title.clone(), pattern.cells.stats().population.0, ViewerSettings::of(&pattern.comments).zoom)
    };
    let wanted = [("First this one:", 5, Some(4.0)), ("Pair", 2, Some(9.0)), ("Block", 4, None)];
    assert_eq!(
        patterns.iter().map(summary).collect::<Vec<_>>(),
        wanted.map(|(a, b, c)| (a.to_owned(), b, c))
    );
    assert_eq!(several_patterns_in(&format!("x = 0, y = 0\n{GLIDER_RLE}")), None);
    assert_eq!(several_patterns_in(&format!("{RULE}\nx = 1, y = 1, rule = Flip\nA!")), None);
}
