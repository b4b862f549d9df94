//! Rule files, in the pattern's own file and beside it.

use std::fs;

use fastrand::Rng;

use super::*;
use crate::formats::rule_file::{RuleSearch, RuleSource, install, read_rule, rule_from_text, rule_to_text};
use crate::formats::{SeveralPatterns, load};
use crate::life::Rule;

const HEAD: &str = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

fn rule_of(text: &str) -> Result<Rule, String> {
    let source = RuleSource::of_text(text, "Test.rule").unwrap()?;
    read_rule(source).map(|found| found.rule).map_err(|error| error.to_string())
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |orders, new| {
        let with = |order: &Vec<usize>, at: usize| [&order[..at], &[new], &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=new).map(|at| with(order, at))).collect()
    })
}

/// A transition of a random table. Variables 0 and 1 may be bound, and each other one has a place of its own.
struct RandomLine {
    cell: u8,
    /// The number of the variable for each neighbour.
    around: Vec<usize>,
    /// The variable that gives the next state, if one does.
    output_variable: Option<usize>,
}

impl RandomLine {
    fn new(neighbours: usize, pool: [u8; 4], random: &mut Rng) -> Self {
        let mut around = Vec::new();
        for place in 0..neighbours {
            let variable = if random.u8(..3) == 0 { random.usize(..2) } else { 2 + place };
            around.push(variable);
        }
        let cell = pool[random.usize(1..4)];
        let wanted = random.usize(..2);
        let output_variable = around.contains(&wanted).then_some(wanted);
        Self { cell, around, output_variable }
    }

    /// The next state where no variable gives it.
    fn fixed_output(&self) -> u8 {
        self.cell / 2
    }

    fn text(&self) -> String {
        let around: String = self.around.iter().map(|number| format!("v{number},")).collect();
        let output = match self.output_variable {
            Some(number) => format!("v{number}"),
            None => self.fixed_output().to_string(),
        };
        format!("{},{around}{output}\n", self.cell)
    }

    fn is_bound(&self, variable: usize) -> bool {
        let inputs = self.around.iter().filter(|&&other| other == variable).count();
        inputs + usize::from(self.output_variable == Some(variable)) > 1
    }

    /// The next state, if the line matches the cells in one of the orders.
    fn apply(
        &self,
        cells: &[u8; 9],
        places: &[usize],
        orders: &[Vec<usize>],
        variables: &[Vec<u8>],
    ) -> Option<u8> {
        if self.cell != cells[4] {
            return None;
        }
        let fits = |bound: [u8; 2], order: &[usize]| {
            places.iter().zip(order).all(|(&place, &entry)| match self.around[entry] {
                number if self.is_bound(number) => cells[place] == bound[number],
                number => variables[number].contains(&cells[place]),
            })
        };
        for &second in &variables[1] {
            for &first in &variables[0] {
                let bound = [first, second];
                if orders.iter().any(|order| fits(bound, order)) {
                    return Some(self.output_variable.map_or(self.fixed_output(), |number| bound[number]));
                }
            }
        }
        None
    }
}

/// Each transition, each choice of bound values and each order is tried in turn, as Golly's help describes it.
#[test]
fn random_tables_match_a_plain_search_of_their_lines() {
    let turns = |count: usize, step: usize| -> Vec<Vec<usize>> {
        (0..count).step_by(step).map(|by| (0..count).map(|index| (index + by) % count).collect()).collect()
    };
    let cross = [1, 5, 7, 3];
    let hexagon = [1, 5, 8, 7, 3, 0];
    let square = [1, 2, 5, 8, 7, 6, 3, 0];
    let kinds: [(_, &[usize], _, _); 7] = [
        ("vonNeumann", &cross, "permute", permutations(4)),
        ("vonNeumann", &cross, "reflect_horizontal", vec![vec![0, 1, 2, 3], vec![0, 3, 2, 1]]),
        ("hexagonal", &hexagon, "permute", permutations(6)),
        ("hexagonal", &hexagon, "rotate3", turns(6, 2)),
        ("Moore", &square, "rotate4", turns(8, 2)),
        ("Moore", &square, "none", turns(8, 8)),
        ("oneDimensional", &[3, 5], "reflect", turns(2, 1)),
    ];
    let mut random = Rng::with_seed(1);
    for (neighbourhood, places, symmetry, orders) in kinds {
        for states in [3u8, 70] {
            let pool = [0, 1, states - 2, states - 1];
            let mut text = format!(
                "@RULE Test\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
            );
            let mut values = |_| {
                let mut values = pool.to_vec();
                random.shuffle(&mut values);
                values.split_off(random.usize(..3))
            };
            let variables: Vec<Vec<u8>> = (0..2 + places.len()).map(&mut values).collect();
            for (number, values) in variables.iter().enumerate() {
                text += &format!("var v{number}={values:?}\n").replace('[', "{").replace(']', "}");
            }
            let lines: Vec<RandomLine> =
                (0..8).map(|_| RandomLine::new(places.len(), pool, &mut random)).collect();
            for line in &lines {
                text += &line.text();
            }
            let rule = rule_of(&text).unwrap();
            let mut changed = 0;
            for _ in 0..150 {
                let cells = [(); 9].map(|()| pool[random.usize(..4)]);
                let first_match =
                    lines.iter().find_map(|line| line.apply(&cells, places, &orders, &variables));
                let wanted = first_match.unwrap_or(cells[4]);
                assert_eq!(rule.transition.diagram(false).next(&cells), wanted, "{cells:?} under\n{text}");
                changed += usize::from(wanted != cells[4]);
            }
            assert!(changed > 0, "{text}");
        }
    }
}

#[test]
fn a_bad_rule_is_refused_with_its_file_line_and_cause() {
    let tree = "@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n";
    for (text, wanted) in [
        (format!("{HEAD}0,1,0,0,1"), "line 6: a transition needs 6 entries"),
        (format!("{HEAD}\n# note\n0,1,0,0,x,1"), "line 8: 'x' is neither a state nor"),
        (format!("{HEAD}var a={{}}"), "line 6: a variable is declared like"),
        (format!("{HEAD}var a={{0,3}}"), "line 6: state 3 is too high"),
        (format!("{HEAD}var a={{0,1}}\n0,1,0,0,0,a"), "line 7: the next state is the variable 'a'"),
        (format!("{HEAD}010001\nn_states:9"), "line 7: 'n_states:' cannot change"),
        (HEAD.replace("rotate4", "rotate8"), "line 5: the symmetries of vonNeumann are"),
        (HEAD.replace(":3", ":257"), "line 3: the number of states is from 2 to 256"),
        (HEAD.replace("n_states:3\n", "") + "010001", "line 5: 'n_states:' must come before"),
        (format!("{tree}1 0 2"), "line 6: state 2 is too high"),
        (format!("{tree}1 0 1\n2 0 1"), "line 7: node 1 is used before"),
        (format!("{tree}1 0 1\n3 0 0"), "line 7: node 0 is on level 1"),
        (format!("{tree}1 0 1\n2 0 0"), "line 7: the last node must be the root"),
        (format!("{tree}1 0 1"), "line 5: num_nodes is '2', but 1 follow"),
    ] {
        let error = rule_of(&text).unwrap_err();
        assert!(error.contains(&format!("Test.rule, {wanted}")), "{error}");
    }
}

#[test]
fn text_that_is_stuck_to_a_number_is_ignored_as_in_golly() {
    let clean = rule_of(&format!("{HEAD}var a={{1}}\n0,a,0,0,0,2\n")).unwrap();
    let text = format!("{}var a={{1]\n0,a,0,0,0),2;\n", HEAD.replace(":3", ":3;"));
    let found = read_rule(RuleSource::of_text(&text, "Test.rule").unwrap().unwrap()).unwrap();
    assert_eq!(found.warnings, ["Test.rule, line 6: '1]' was read as state 1, as in Golly"]);
    for rule in [clean, found.rule] {
        let next = |north| rule.transition.diagram(false).next(&[0, north, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!([next(0), next(1), next(2)], [0, 2, 0]);
    }
}

#[test]
fn what_a_desktop_leaves_in_a_zip_is_no_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let clutter = [
        "Thumbs.db",
        "in/ehthumbs.db",
        "in/Desktop.ini",
        ".DS_Store",
        "Icon\r",
        "__MACOSX/in/._a.rle",
        ".git/HEAD",
        "in/a.rle~",
        "in/a.rle:Zone.Identifier",
        "LICENSE",
        "photo.JPEG",
    ];
    for name in clutter {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    }
    zip.start_file("./in/a.rle", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(GLIDER_RLE.as_bytes()).unwrap();
    zip.finish().unwrap();
    assert_eq!(load(&path, None).unwrap().pattern.cells, glider_at(0, 0));
}

#[test]
fn a_table_that_expands_too_far_is_refused() {
    let all = (0..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let text = format!(
        "{}var a={{{all}}}\nvar b=a\nvar c=a\nvar d=a\n",
        HEAD.replace(":3", ":256").replace("vonNeumann", "Moore")
    );
    assert!(
        rule_of(&(text + "1,a,b,c,d,a,b,c,d,2"))
            .unwrap_err()
            .contains("line 10: the rule expands past the limit")
    );
}

#[test]
fn colours_names_and_icons_are_read_and_bad_icons_only_warn() {
    let style = "@COLORS\n0 0 0 200 100 0\n1 9 8 7 note\n5 1 1 1\n@NAMES\n2 a <b> \"c\"\n@ICONS\nXPM\n\"2 2 2 1\"\n\". c #000000\"\n\"A c #FFFF80800000\"\n\"A.\"\n\".A\"\n";
    let rule = rule_of(&format!("{HEAD}{style}")).unwrap();
    let found = rule.transition.style().unwrap();
    assert_eq!(found.colours, [(1, [9, 8, 7]), (2, [200, 100, 0])].into());
    assert_eq!(found.names[&2], "a <b> \"c\"");
    assert_eq!(found.icons[0].of_state(2), [[255, 128, 0], [0; 3], [0; 3], [255, 128, 0]]);
    let damaged = RuleSource::of_text(&format!("{HEAD}{}", style.replace(".A", "?A")), "Test.rule").unwrap();
    assert!(
        read_rule(damaged.unwrap()).unwrap().warnings[0].contains("icons are left out: Test.rule, line 13")
    );
}

#[test]
fn a_saved_pattern_opens_without_the_files_that_its_rule_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("Old-one.table", &format!("{}010002\r\n", HEAD.split_once("@TABLE\n").unwrap().1));
    write("Old-shared.rule", "@RULE Old-shared\n@NAMES\n2 Spark");
    write("cells.rle", "x = 2, y = 1, rule = old-ONE:T9,9\nAB!");
    let file = load(&folder.path().join("cells.rle"), None).unwrap().pattern;
    assert_eq!(file.rule.to_string(), "Old-one:T9,9");
    drop(folder);
    for format in [Format::Rle, Format::Macrocell] {
        let again = reading(written(&file, plain(format)).0).pattern;
        assert_eq!((&again, &*again.rule.transition.style().unwrap().names[&2]), (&file, "Spark"));
    }
    assert_eq!(rule_from_text(&rule_to_text(&file.rule)).unwrap(), file.rule);
}

#[test]
fn a_rule_after_the_cells_wins_over_a_name_and_must_fit_the_header() {
    let text = |name: &str, cells: &str| {
        format!("x = 1, y = 1, rule = {name}\n{cells}!\n{}", HEAD.replace("Test", "Maze"))
    };
    assert_eq!(reading(text("Maze", "B")).pattern.rule.transition.states(), 3);
    for (text, cause) in
        [(text("Maze", "C"), "state 3 is too high"), (text("Other", "B"), "the header names 'Other'")]
    {
        assert!(read(text.as_bytes(), None).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_missing_rule_names_the_places_and_the_nearest_name() {
    let folder = tempfile::tempdir().unwrap();
    let search = RuleSearch::beside(Some(&folder.path().join("cells.rle")));
    for (name, nearest) in [("Mazectrick", "Mazectric"), ("wirewrld", "WireWorld"), ("Seedz", "Seeds")] {
        let error = search.find(name).unwrap_err().to_string();
        assert!(
            error.contains(&format!("Did you mean {nearest}?"))
                && error.contains(folder.path().to_str().unwrap()),
            "{error}"
        );
    }
    assert!(search.find("Bugs").unwrap().warnings[0].contains("B3567/S15678 in some other programs"));
}

#[test]
fn installing_keeps_another_rule_of_the_same_name() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] =
        ["010001", "010002"].map(|line| rule_of(&format!("{HEAD}{line}")).unwrap().transition);
    let kept =
        [&first, &first, &second].map(|rule| install(folder.path(), rule.table().unwrap(), None).unwrap());
    assert_eq!(kept, [None, None, Some(folder.path().join("Test.rule.1"))]);
    assert!(fs::read_to_string(folder.path().join("Test.rule.1")).unwrap().ends_with("010001\n"));
}

#[test]
fn a_zip_with_several_patterns_asks_and_one_too_large_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.zip");
    let table = "x = 1, y = 1, rule = Test\nB!";
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for (name, text) in
        [("../up.rle", GLIDER_RLE), ("in/table", table), ("Test.rule", HEAD), ("run.lua", ""), ("ReadMe", "")]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(
        load(&path, None).unwrap_err().downcast_ref::<SeveralPatterns>().unwrap().names,
        ["../up.rle", "in/table"]
    );
    let inner = load(&path.join("in/table"), None).unwrap();
    assert_eq!((inner.pattern.rule.to_string(), inner.rewritable), ("Test".to_owned(), None));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    // The directory's record of a file holds its unpacked size 24 bytes in.
    let mut bytes = fs::read(&path).unwrap();
    let record = bytes.windows(4).enumerate().filter(|(_, mark)| mark == b"PK\x01\x02").nth(1).unwrap().0;
    bytes[record + 24..][..4].copy_from_slice(&300_000_000u32.to_le_bytes());
    fs::write(&path, bytes).unwrap();
    assert!(format!("{:#}", load(&path.join("in/table"), None).unwrap_err()).contains("limit of 256 MB"));
}

#[test]
fn an_mcell_rule_may_run_over_several_lines() {
    let text = "#MCell 4.20\n#GAME Larger than Life\n#RULE R5,C0,M1,S34..58,\n#RULE B34..45,NM\n#L A";
    assert_eq!(reading(text).pattern.rule, "Bosco".parse().unwrap());
}

#[test]
fn a_huge_pattern_of_states_stays_a_tree_through_a_file_and_a_change_of_rule() {
    let mut text = "[M2]\n#R LifeHistory\n1 1 2 3 0\n".to_owned();
    for level in 2..=30 {
        text += &format!("{level} {0} {0} {0} {0}\n", level - 1);
    }
    let file = reading(&text).pattern;
    assert_eq!(file.cells.stats().population.0, 3 << 58);
    assert_eq!(reading(written(&file, plain(Format::Macrocell)).0).pattern, file);
    assert_eq!(
        read(text.as_bytes(), Some(Rule::default())).unwrap().pattern.cells.stats().population.0,
        2 << 58
    );
}
