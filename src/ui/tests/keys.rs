//! Shortcuts: the user's own, Golly's, and the list of commands.

use super::*;
use crate::ui::tool::Tool;

const CTRL_ALT: Modifiers = Modifiers::COMMAND.plus(Modifiers::ALT);

#[test]
fn a_shortcut_that_is_set_in_the_dialog_works_shows_in_its_menu_and_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.toml");
    let mut user = User::new();
    user.interface().use_keys_file(Some(path.clone()));
    user.press(Modifiers::COMMAND, Key::Comma);
    user.write("clear all");
    user.click("Add a shortcut for Clear all");
    user.press(Modifiers::NONE, Key::Escape);
    user.click("Add a shortcut for Clear all");
    user.write("l");
    assert!(user.0.query_by_label("L was taken from \"Grid lines\".").is_some());
    user.click("Done");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "version = 1\n\n[keys]\n\"L\" = \"clear-all\"\n");

    user.drag(&[(0, 0), (3, 0)]);
    user.write("l");
    assert_eq!(user.cells(), []);
    assert_eq!(user.view().look.grid_lines, Look::default().grid_lines);
    user.click("Edit");
    assert!(user.0.query_by_label("Clear all L").is_some());
}

#[test]
fn the_file_is_read_again_when_the_window_gains_the_focus() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.toml");
    let mut user = User::new();
    user.interface().use_keys_file(Some(path.clone()));
    std::fs::write(&path, "[keys]\n\"Ctrl+Alt+D\" = \"next-generation\"\nSpace = \"none\"\n").unwrap();
    user.0.event(Input::WindowFocused(true));
    user.wait();
    user.press(Modifiers::NONE, Key::Space);
    user.press(CTRL_ALT, Key::D);
    assert_eq!(user.status().generation, Generation(1));
}

#[test]
fn tab_steps_after_a_click_in_the_picture_and_otherwise_moves_the_focus() {
    let mut user = User::new();
    let has_focus = |user: &User| user.0.ctx.memory(|memory| memory.focused().is_some());
    user.press(Modifiers::NONE, Key::Tab);
    assert!(has_focus(&user) && user.status().generation == Generation(0));
    user.drag(&[(0, 0), (2, 0)]);
    user.press(Modifiers::NONE, Key::Tab);
    assert_eq!(user.cells(), [(1, -1), (1, 0), (1, 1)]);
    user.press(Modifiers::SHIFT, Key::Tab);
    user.press(Modifiers::NONE, Key::Tab);
    assert!(has_focus(&user) && user.status().generation == Generation(1));
}

#[test]
fn golly_s_letters_shrink_deselect_go_to_the_middle_and_change_the_tool() {
    let mut user = User::new();
    user.drag(&[(0, 0), (2, 0)]);
    user.drag_with(&[(-5, -5), (5, 5)], PointerButton::Primary, Modifiers::SHIFT);
    user.write("s");
    assert_eq!(user.view().selection.as_ref().unwrap().area, Rect::new(0, 0, 3, 1));
    user.press(Modifiers::COMMAND, Key::K);
    assert!(user.view().selection.is_none());
    user.view().camera.go_to(Point::new(500, -70));
    let zoom = user.view().camera.view.zoom;
    user.write("mcc");
    let view = user.view().camera.view;
    assert_eq!((view.centre.map(|place| place.cell), view.zoom), ([0, 0], zoom));
    assert_eq!(user.interface().canvas().toolbox().tool, Tool::Select);
}

#[test]
fn the_list_of_commands_finds_looks_rules_and_patterns() {
    let mut user = User::new();
    user.command("ember");
    assert!(user.view().look.draws_like(&look_named("ember")));
    user.command("glider");
    user.drag(&[(0, 0)]);
    assert_eq!(user.cells().len(), 5);
    user.command("highlife");
    assert_eq!(user.status().rule.to_string(), "B36/S23");
}
