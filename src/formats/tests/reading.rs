//! Files as they are found in the wild.

use super::{GLIDER_RLE, drawn, glider_at, gzipped, plain, reading};
use crate::formats::{FileKind, Format, PatternFile, read};
use crate::life::{Generation, Pattern, Point, Rect, Rule};

#[test]
fn every_spelling_of_a_glider_is_the_same_glider() {
    for text in [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "bo$bbo$ooo",
        ".A$2.A$3A! a glider",
        "#C no header\nbo$\n2bo$\n3o!",
        "b\no$2bo$3o!",
        "x = 1, y = 1, rule = B3/S23\nbo$2bo$3o!\n",
        "x = 0, y = 0, rule = B3/S23\nbo$2bo$3o!\n",
        "x = 2000000000, y = 2000000000, rule = B3/S23\nbo$2bo$3o!\n",
        "\u{feff}x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
        "x = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n",
        "x = 3, y = 3, rule = B3/S23\rbo$2bo$3o!\r",
        "    x = 3, y = 3, rule = B3/S23\n    bo$2bo$3o!\n",
        "\u{a0}x\u{a0}=\u{a0}3,\u{a0}y = 3\n\u{a0}bo$\u{a0}2bo$ 3o!",
        "X = 3, Y = 3, Rule = b3/s23\nbo$2bo$3o!",
        "x=3,y=3,rule=B3/S23,\nbo$2bo$\n#C in the middle\n03o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!",
        "[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]",
        "Found this one today:\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n\nWorth a look.\n",
        "x = 3, y = 3, rule = 23/3\nbo$2bo$3o!\n",
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n#C [[ ZOOM 12 GPS 30 ]]\n",
        "x = 3, y = 3, rule = Life\nbo$2bo$3o!\n",
        "x = 3, y = 3, rule = B3/S23\nbx$2bo$3y!\n",
        "#P 5 5\nx = 3, y = 3\nbo$2bo$3o!",
        "!Name: glider\n.*\n..*\n***\n",
        "!Name: glider\n.O\n..O\nOOO\n",
        "!counted\n.O\n2.O\n3O\n",
        "\n\n.o.\n..o\nooo",
        " *\n  *\n***",
        "#Life 1.06\n1 0\n2 1\n 0 2\n1\t2\n2 2\n2 2\n",
        "#Life 1.05\n#N\n#P\n.*\n\n..*\n***\n",
        "#P 0 0\n.*\n..*\n***\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#SPEED 20\n#L .A$2\n#L .A$3A\n",
        "xq4_456\n",
    ] {
        let found = reading(text);
        assert_eq!(
            (found.pattern.cells, found.pattern.rule),
            (glider_at(0, 0).into(), Rule::default()),
            "{text}"
        );
        assert_eq!(found.warnings, [""; 0], "{text}");
    }
}

#[test]
fn encodings_and_compression_are_seen_through() {
    let text = format!("#O Renée\n{GLIDER_RLE}");
    let utf_16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let latin_1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let in_two_members = [gzipped(&text[..20]), gzipped(&text[20..])].concat();
    for (bytes, is_gzip) in [
        (latin_1, false),
        (utf_16(u16::to_le_bytes), false),
        (utf_16(u16::to_be_bytes), false),
        (gzipped(utf_16(u16::to_le_bytes)), true),
        (gzipped(gzipped(&text)), true),
        (in_two_members, true),
    ] {
        let found = reading(bytes);
        assert_eq!(found.pattern.cells, glider_at(0, 0));
        assert_eq!(found.pattern.comments, ["#O Renée"]);
        assert_eq!(found.rewritable, Some(FileKind { format: Format::Rle, gzipped: is_gzip }));
    }
}

#[test]
fn cells_land_where_golly_puts_them() {
    for (text, wanted) in [
        ("x = 12, y = 1, rule = B3/S23\n1\n2o!\n", drawn(0, 0, "OOOOOOOOOOOO")),
        ("x = 3, y = 1\n3 \n  o!", drawn(0, 0, "OOO")),
        ("x = 12, y = 7\n$b3o3$o!", drawn(0, 1, ".OOO . . O")),
        ("x = 0, y = 0, rule = B3/S23\n!", drawn(0, 0, "")),
        ("!two blocks\nOO\nOO\n\n\nOO\nOO\n", drawn(0, 0, "OO OO . . OO OO")),
        ("#CXRLE Pos=-7,9 Gen=100\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n", glider_at(-7, 9)),
        ("x = 3, y = 3, rule = B3/S23:T7,5\nbo$2bo$3o!", glider_at(-1, -1)),
        ("x = 6, y = 4, rule = B3/S23:T10,8\nbo$2bo$3o!", glider_at(-3, -2)),
        ("x = 0, y = 0, rule = B3/S23:T10,8\nbo$2bo$3o!", glider_at(-5, -4)),
        ("x = 11, y = 3, rule = B3/S23:P10,8\nbo$2bo$3o!", glider_at(-5, -4)),
        ("#Life 1.06\n-1000000000000000000 7\n", drawn(-Rect::REACH, 7, "O")),
        ("#Life 1.05\n#P -4 -2\n..**\n.\n*\n#P 1 -1\n**\n", drawn(-4, -2, "..OO .....OO O")),
        ("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 20x20\n#WRAP 1\n#L .A$2.A$3A\n", glider_at(-1, -1)),
        ("#MCell\n#BOARD 20x20\n#L $$3.AA$3.A\n", drawn(2, 1, "OO O")),
        ("#MCell\n#BOARD 4x4\n#L $$3.AA$3.A\n", drawn(0, 0, "OO O")),
        ("#Life 1.05\n#P 3 3\n*\n#P\n**\n", drawn(3, 3, "O OO")),
        ("#r 23/3:T10,10\nbo$2bo$3o!\n", glider_at(0, 0)),
        ("[M2]\n.*$..*$***$\n4 0 0 0 1\n", glider_at(0, 1)),
        ("[M2]\n.*$..*$***$\n", glider_at(-4, -3)),
        ("[M2]\n#R LifeHistory\n1 1 0 0 1\n2 0 1 0 0\n3 0 0 2 0\n4 0 0 0 3\n", drawn(2, 5, "O .O")),
        ("xq4_153", drawn(0, 0, "OOO ..O .O")),
        ("xp2_1w1x1y01z2", drawn(0, 0, "O..O...O....O . . . . . O")),
    ] {
        assert_eq!(reading(text).pattern.cells, wanted, "{text}");
    }
}

#[test]
fn old_forms_give_their_cells_and_rule() {
    let map = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==";
    let map_with_fields = format!("x = 3, y = 3, rule = {map}, h = 1, v = 2\nbo$2bo$3o!");
    for (text, cells, rule) in [
        ("! dbLife\n5k10h@\n.O\n2.O\n3O\n", glider_at(0, 1), "B3/S23"),
        ("! dbLife\n3k2h@!\n.O\n2.O\n3O\n", glider_at(0, 1), "B3/S23"),
        ("! dbLife\n2O\n4l@\n2O\n", drawn(0, 0, "OO . OO"), "B3/S23"),
        ("! no command\n@\n2@\n", drawn(0, 0, "O OO"), "B3/S23"),
        ("#R -12 -30\nx = 3, y = 3\nbo$2bo$3o!", glider_at(0, 0), "B3/S23"),
        ("#R -12 -30\n1 0\n2 1\n0 2\n1 2\n2 2\n", glider_at(-12, -30), "B3/S23"),
        ("#Life 1.06\n#R -1 -1\n0 0\n#A\n0 0\n", drawn(-1, -1, "O .O"), "B3/S23"),
        ("x = 3, y = 3, rule = B36/S23, h = 10, v = -7\nbo$2bo$3o!", glider_at(0, 0), "B36/S23"),
        ("x=3,y=3,rule=B36/S23:T9,9,h=10,v=-7 bo$2bo$3o!", glider_at(-1, -1), "B36/S23:T9,9"),
        (&map_with_fields, glider_at(0, 0), "B3/S23"),
        ("x = 0, y = 0\n#C note\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", glider_at(0, 0), "B36/S23"),
        ("x = 0, y = 0, rule = B2/S\n#C note\n\nx = 3, y = 3\nbo$2bo$3o!", glider_at(0, 0), "B2/S"),
        (
            "x = 9, y = 9, rule = B2/S\n#C note\nx = 3, y = 3, rule = B3/S23:T9,9\nbo$2bo$3o!",
            glider_at(-1, -1),
            "B3/S23:T9,9",
        ),
        ("x = 3, y = 3\n#r 23/36\nbo$2bo$3o!", glider_at(0, 0), "B36/S23"),
    ] {
        let found = reading(text);
        assert_eq!(found.pattern.cells, cells, "{text}");
        assert_eq!(found.pattern.rule.to_string(), rule, "{text}");
        assert_eq!(found.warnings, [""; 0], "{text}");
    }
}

#[test]
fn walls_are_dropped_only_under_a_rule_of_the_users_choice() {
    let text = |cells: &str| format!("x = 3, y = 1, rule = B03/S23History\n{cells}!");
    assert_eq!(reading(text("ABC")).pattern.cells, drawn(0, 0, "O.O"));
    let error = read(text("AFC").as_bytes(), None).unwrap_err().to_string();
    assert!(error.contains("walls (state 6) cannot run"), "{error}");
    let chosen = read(text("AFC").as_bytes(), Some("B03/S23".parse().unwrap())).unwrap();
    assert_eq!(chosen.pattern.cells, drawn(0, 0, "O.O"));
}

#[test]
fn macrocell_nodes_are_shared() {
    let corners = [(-16, -15), (-8, -7), (-16, 1), (-8, 9)];
    let wanted: Pattern = corners.into_iter().flat_map(|(x, y)| glider_at(x, y).points()).collect();
    let text = "[M2] (test)\n#R B3/S23\n.*$..*$***$\n4 1 0 0 1\n5 2 0 2 0\n";
    assert_eq!(reading(text).pattern.cells, wanted);
}

#[test]
fn a_small_pattern_may_sit_in_an_enormous_macrocell_root() {
    let chain: String = (4..300).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    assert_eq!(reading(format!("[M2]\n.*$..*$***$\n{chain}300 0 0 0 297\n")).pattern.cells, glider_at(0, 1));
}

#[test]
fn rules_and_generations_are_read_from_every_format_that_has_them() {
    for (text, rule, generation) in [
        ("#CXRLE Gen=99999999999999999999999\nx=1,y=1,rule=B36/S23\no!", "B36/S23", 10u128.pow(23) - 1),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23", 0),
        ("#r nonsense\nx = 1, y = 1, rule = B2/S\no!", "B2/S", 0),
        ("x = 1, y = 1, rule = Day & Night\no!", "B3678/S34678", 0),
        ("x = 1, y = 1, rule = B36/S23History:T31,20\nA!", "B36/S23History:T31,20", 0),
        ("#Life 1.05\n#R 23/36\n#P 0 0\n*\n", "B36/S23", 0),
        ("[M2]\n#R B2/S\n#G 1,103\n*$\n", "B2/S", 1103),
        ("#MCell\n#RULE 23/36\n#BOARD 9x7\n#WRAP 1\n#L A", "B36/S23:T9,7", 0),
        ("#MCell\n#GOLLY HighLife\n#BOARD 9x7\n#L A", "B36/S23:P9,7", 0),
    ] {
        let found = reading(text);
        assert_eq!(found.pattern.rule.to_string(), rule, "{text}");
        assert_eq!((found.pattern.generation, found.names_rule), (Generation(generation), true), "{text}");
    }
    assert!(["x = 1, y = 1\no!", "3o!", "OOO", "xp2_7"].iter().all(|text| !reading(text).names_rule));
}

#[test]
fn an_override_replaces_the_rule_and_decides_the_placement() {
    let torus: Rule = "B3/S23:T10,8".parse().unwrap();
    let found = read(GLIDER_RLE.as_bytes(), Some(torus.clone())).unwrap();
    assert_eq!((found.pattern.cells, found.pattern.rule), (glider_at(-1, -1).into(), torus));

    let found = read(b"x = 3, y = 1, rule = WireWorld\nACA!", Some(Rule::default())).unwrap();
    assert_eq!((found.pattern.cells, found.rewritable), (drawn(0, 0, "O.O").into(), None));
    assert_eq!(found.warnings, ["cells in states above 1 were read as dead"]);
}

#[test]
fn doubts_are_warned_of() {
    for (text, cells, warning) in [
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", drawn(-2, -2, "OOOO"), "5 live cells outside the 4x4 grid"),
        ("#CXRLE Pos=1,1\nx = 2, y = 1, rule = B3/S23:T4,4\n2o!", drawn(1, 1, "O"), "1 live cell outside"),
        ("x = 3, y = 3\nbo$2bo", drawn(0, 0, ".O ..O"), "cut short"),
        ("#C first\n#CXRLE Pos=5,5\nx = 1, y = 1\no!", drawn(0, 0, "O"), "#CXRLE"),
        ("o$o!\nx = 3, y = 1\n3o!", drawn(0, 0, "O O"), "only the first"),
        ("Look at this!\nbo$2bo$3o!", glider_at(0, 0), "text before"),
        ("O . O", drawn(0, 0, "O...O"), "spaces"),
        ("xp2_7\nxs4_33", drawn(0, 0, "O O O"), "only the first"),
        ("[M2]\n*$\n**$\n4 0 0 0 2\n", drawn(0, 1, "OO"), "cut short"),
    ] {
        let found = reading(text);
        assert_eq!(found.pattern.cells, cells, "{text}");
        assert!(
            matches!(&found.warnings[..], [only] if only.contains(warning)),
            "{text}: {:?}",
            found.warnings
        );
    }
}

#[test]
fn a_file_is_rewritable_only_if_nothing_would_be_lost() {
    for (text, format) in [
        ("#N A\nx = 1, y = 1\no!\nand a note", Some(Format::Rle)),
        ("!A\nO", Some(Format::Plaintext)),
        ("[M2]\n*$", Some(Format::Macrocell)),
        ("Prose.\nx = 1, y = 1\no!", None),
        ("x = 1, y = 1\no!\nx = 1, y = 1\no!", None),
        ("x = 1, y = 1, rule = LifeHistory\nA!", Some(Format::Rle)),
        ("x = 1, y = 1\nx!", None),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", None),
        ("#Life 1.06\n0 0", None),
        ("#MCell\n#L A", None),
        ("xp2_7", None),
    ] {
        assert_eq!(reading(text).rewritable, format.map(plain), "{text}");
    }
}

#[test]
fn the_name_and_description_are_shown_without_markers() {
    for text in [
        "#N Dot\n#O Ada\n#C One cell,\n#\n#C   indented.\nx = 1, y = 1\no!",
        "#N Dot\n#O Ada\no!One cell,\n#\n#C   indented.",
        "!Name: Dot\n!Author: Ada\n!One cell,\n!\n!   indented.\nO",
        "#Life 1.05\n#N Dot\n#D Ada\n#D One cell,\n#D\n#D   indented.\n*",
    ] {
        let pattern = reading(text).pattern;
        assert_eq!(pattern.name(), Some("Dot"), "{text}");
        assert_eq!(PatternFile::description(&pattern.comments), "Ada\nOne cell,\n\n  indented.", "{text}");
    }
}

#[test]
fn a_line_may_be_longer_than_the_buffer() {
    let pairs = 900_000;
    let wanted: Pattern = (0..pairs).map(|index| Point::new(11 * index + 10, 0)).collect();
    let cells = "10bo\u{a0}".repeat(pairs as usize);
    assert_eq!(reading(format!("x = 0, y = 0\r\n{cells}!\r\n")).pattern.cells, wanted);
    assert_eq!(reading("..........O".repeat(pairs as usize)).pattern.cells, wanted);
    let error = read(format!("x = 0, y = 0\r\n{cells}?").as_bytes(), None).unwrap_err();
    assert!(error.to_string().starts_with("line 2, column 4500001:"), "{error}");
}
