//! Tabs and panes, by pointer and keys.

use super::*;

impl User {
    /// Opens tabs that hold one cell, two cells, and so on.
    fn with_tabs(count: i64) -> Self {
        let mut user = Self::new();
        for last in 0..count {
            if last > 0 {
                user.press(Modifiers::COMMAND, Key::N);
            }
            user.drag(&[(0, 0), (last, 0)]);
        }
        user
    }

    fn tab_rect(&self, index: usize) -> egui::Rect {
        self.0.query_all_by_label_contains("Tab *Untitled").nth(index).unwrap().rect()
    }
}

#[test]
fn keys_go_round_the_tabs_and_leave_the_focus_alone() {
    let mut user = User::with_tabs(3);
    for (modifiers, key, cells) in [
        (Modifiers::CTRL, Key::Tab, 1),
        (Modifiers::CTRL | Modifiers::SHIFT, Key::Tab, 3),
        (Modifiers::COMMAND, Key::PageUp, 2),
    ] {
        user.press(modifiers, key);
        assert_eq!(user.cells().len(), cells);
    }
    user.press(Modifiers::NONE, Key::Space);
    assert_eq!(user.status().generation, Generation(1));
}

#[test]
fn a_tab_is_chosen_by_a_click_and_moved_by_a_drag() {
    let mut user = User::with_tabs(3);
    let [first, last] = [0, 2].map(|index| user.tab_rect(index).left_center() + vec2(20.0, 0.0));
    user.drag_over(&[first], PointerButton::Primary, Modifiers::NONE);
    assert_eq!(user.cells().len(), 1);
    user.drag_over(&[first, last, last + vec2(50.0, 0.0)], PointerButton::Primary, Modifiers::NONE);
    assert_eq!((user.interface().status().active_index(), user.cells().len()), (2, 1));
}

#[test]
fn closing_asks_and_escape_keeps_the_tab() {
    let mut user = User::with_tabs(2);
    assert_eq!(user.interface().title(), "*Untitled - lifelens");
    user.press(Modifiers::COMMAND, Key::W);
    user.press(Modifiers::NONE, Key::Escape);
    assert_eq!(user.cells().len(), 2);
    user.press(Modifiers::COMMAND, Key::W);
    user.click("Don't save");
    assert_eq!(user.cells().len(), 1);
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::T);
    assert_eq!(user.cells().len(), 2);
}

#[test]
fn each_tab_keeps_its_camera_look_and_selection() {
    let mut user = User::with_tabs(2);
    user.click("Ember look");
    user.press(Modifiers::NONE, Key::ArrowLeft);
    user.press(Modifiers::COMMAND, Key::A);
    let view = user.view().clone();
    user.press(Modifiers::CTRL, Key::Tab);
    let other = user.view().clone();
    assert!(other.look != view.look && other.camera.view != view.camera.view && other.selection.is_none());
    user.press(Modifiers::CTRL, Key::Tab);
    assert_eq!(*user.view(), view);
}

#[test]
fn side_by_side_a_click_chooses_the_other_pane_without_painting_and_cameras_link() {
    let mut user = User::with_tabs(2);
    user.press(Modifiers::COMMAND, Key::Backslash);
    let other = user.0.get_by_label("The other pane").rect().center() + vec2(40.0, 40.0);
    user.drag_over(&[other], PointerButton::Primary, Modifiers::NONE);
    assert_eq!(user.cells(), [(0, 0)]);
    for is_linked in [false, true] {
        user.press(Modifiers::NONE, Key::ArrowLeft);
        let framings = user.interface().framings();
        assert_eq!(framings[0].0.view.centre == framings[1].0.view.centre, is_linked);
        user.click("Tabs");
        user.0.query_all_by_label_contains("cameras").last().unwrap().click();
        user.wait();
    }
}
