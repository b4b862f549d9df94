//! Rule files and marks, as a user meets them.

use super::*;
use crate::document::Placing;
use crate::workspace::Notice;

/// A live cell turns into this state.
fn rule_file(state: &str) -> String {
    format!("@RULE Turn\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{state}\n")
}

fn cells_under(rule: &str, body: &str) -> Pattern {
    document_of(&format!("x = 0, y = 0, rule = {rule}\n{body}")).start().unwrap().cells.to_pattern().unwrap()
}

#[test]
fn a_rule_file_is_installed_and_follows_its_saves_and_a_bad_one_changes_nothing() {
    let folder = Folder::new();
    let opening =
        Opening { rule_folder: Some(folder.path("rules")), ..opening(vec![document_of("x = 1, y = 1\no!")]) };
    let mut user = Driver::new(Budget::new(Backend::default(), HistoryLimits::default()), opening);
    user.open(&folder.write("anything.rule", rule_file("2")));
    assert_eq!(user.status().rule.to_string(), "Turn".to_owned());
    assert_eq!(folder.read("rules/Turn.rule"), rule_file("2"));

    folder.write("anything.rule", rule_file("3"));
    user.rest();
    let good = user.status().rule;
    folder.write("anything.rule", rule_file("9"));
    assert!(error_in(&user.rest()).contains("anything.rule, line 6"));
    assert_eq!(user.status().rule, good);
    assert_eq!(folder.read("rules/Turn.rule"), rule_file("3"));
    user.tab(TabCommand::Step);
    assert_eq!(user.cells(), cells_under("//4", "C!"));

    let events = user.tab(TabCommand::Paste(format!("[code]{}[/code]", rule_file("0"))));
    assert!(
        matches!(&events[..], [Event::Notice(Notice::Warning(text))] if text.contains("Turn.rule.1")),
        "{events:?}"
    );
}

#[test]
fn tabs_come_back_after_a_quit_and_a_crash_though_their_rule_file_has_gone() {
    for crashes in [false, true] {
        let folder = Folder::new();
        let rule = folder.write("Turn.rule", rule_file("2"));
        let mut user = Driver::launch(&folder.path("autosave"));
        user.open(&folder.write("cells.rle", "x = 3, y = 1, rule = Turn\nA.C!"));
        if crashes {
            user.draw(cells_under("//4", "4.A!"));
            user.rest();
        } else {
            user.quit();
        }
        drop(user);
        fs::remove_file(rule).unwrap();
        let mut user = Driver::launch(&folder.path("autosave"));
        user.finish(Command::RestoreAutosaves);
        user.tab(TabCommand::Step);
        assert_eq!(user.cells(), cells_under("//4", if crashes { "B.C.B!" } else { "B.C!" }));
    }
}

#[test]
fn marked_cells_keep_their_life_under_the_plain_rule_and_undo_brings_the_marks_back() {
    let marked = cells_under("LifeHistory", "ABCDEF!");
    let plain = cells_of("obobo!");
    let mut user = Driver::of("x = 6, y = 1, rule = LifeHistory\nABCDEF!");
    user.edit(Operation::SetRule(Rule::default()));
    assert_eq!(user.cells(), plain);
    user.tab(TabCommand::Undo);
    assert_eq!(user.cells(), marked.clone());
    assert_eq!(user.status().rule.to_string(), "LifeHistory".to_owned());

    let origin = Some(user.status().rule.transition);
    let mut user = Driver::of("x = 0, y = 0\n!");
    let events = user.edit(Operation::Place {
        cells: marked,
        area: Rect::new(0, 0, 6, 1),
        placing: Placing::Or,
        origin,
    });
    assert_eq!(user.cells(), plain);
    assert_eq!(events.len(), 1);
}
