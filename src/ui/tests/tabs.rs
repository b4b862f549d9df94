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
        user.click("Link");
        user.click("Pan and zoom together");
        user.press(Modifiers::NONE, Key::Escape);
    }
}

impl User {
    fn with_named_tabs(count: usize) -> Self {
        let mut user = Self::new();
        for number in 0..count {
            let text = format!("#N Pattern {number} with a name that is rather long\n3o!");
            user.0.state_mut().driver.finish(Command::OpenText(text));
        }
        user.wait();
        user
    }

    /// The label and the place of each tab in the strip.
    fn tabs_in_sight(&self) -> Vec<(String, egui::Rect)> {
        let tabs = self.0.query_all_by_label_contains("Tab Pattern");
        tabs.map(|tab| (tab.accesskit_node().label().unwrap(), tab.rect())).collect()
    }
}

#[test]
fn side_by_side_in_the_smallest_window_the_active_tab_is_whole() {
    for count in [2, 9] {
        let mut user = User::with_named_tabs(count);
        user.press(Modifiers::COMMAND, Key::Backslash);
        user.0.set_size(egui::Vec2::from(SMALLEST_WINDOW.map(|side| side as f32)));
        user.wait();
        let tabs = user.tabs_in_sight();
        let (label, place) = tabs.last().unwrap();
        assert!(tabs.len() == 2 && label.contains(&format!("Pattern {}", count - 1)), "{tabs:?}");
        let next_button = user.0.query_by_label("All tabs").unwrap_or_else(|| user.0.get_by_label("Link"));
        assert!(place.right() + 32.0 <= next_button.rect().left(), "{place:?}");
    }
}

#[test]
fn of_many_tabs_only_those_in_sight_are_laid_out_and_the_wheel_or_a_search_finds_the_rest() {
    let mut user = User::with_named_tabs(200);
    let before = user.tabs_in_sight();
    assert!(before.len() < 8 && before.last().unwrap().0.contains("199"), "{before:?}");

    user.0.hover_at(before[0].1.center());
    user.0.event(Input::MouseWheel {
        unit: MouseWheelUnit::Line,
        delta: vec2(0.0, 10.0),
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
        modifiers: Modifiers::NONE,
    });
    user.wait();
    assert!(user.tabs_in_sight().iter().all(|tab| !tab.0.contains("199")));

    user.click("All tabs");
    assert!(user.0.query_all_by_label_contains("rather long").count() < 40);
    user.write("77 pattern");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.interface().status().active_index(), 77);
    assert!(user.tabs_in_sight().iter().any(|tab| tab.0.contains("Pattern 77 ")));
    assert!(!user.status().is_running && user.0.query_by_label("Find a tab").is_none());
}

#[test]
fn an_empty_tab_takes_the_name_of_what_is_pasted_once_that_is_put_down() {
    let mut user = User::new();
    user.interface().paste_text("bo$2bo$3o!".to_owned(), false);
    user.wait();
    assert_eq!(user.interface().title(), "lifelens");
    user.drag(&[(0, 0)]);
    assert_eq!(user.interface().title(), "*Glider - lifelens");
    user.interface().paste_text("#N Other\n2o$2o!".to_owned(), false);
    user.wait();
    user.drag(&[(20, 0)]);
    assert_eq!(user.interface().title(), "*Glider - lifelens");
}
