//! Every control has a name, is in sight, and works from the keyboard.

use std::collections::HashSet;

use super::*;
use crate::picture::Curve;

const TABS: [&str; 4] = ["Look page", "Rule page", "Library page", "Study page"];

impl User {
    fn with_every_filter() -> Self {
        let mut user = Self::new();
        let stages = crate::render::stages::Filter::all().into_iter().map(crate::render::Stage::new);
        user.view().look.stages = stages.collect();
        user.wait();
        user.click("Settings of cells");
        user.activate("Settings of Lab tone");
        user
    }

    fn controls(&self) -> impl Iterator<Item = egui_kittest::Node<'_>> {
        use Role as R;
        self.0.query_all_by(|node| {
            matches!(
                node.role(),
                R::Button
                    | R::CheckBox
                    | R::Slider
                    | R::SpinButton
                    | R::TextInput
                    | R::ComboBox
                    | R::ColorWell
            ) && !node.is_disabled()
        })
    }

    /// Clicks a control as a screen reader does, whether it is in sight or not.
    pub(super) fn activate(&mut self, label: &str) {
        self.0.get_by_label(label).click_accesskit();
        self.wait();
    }

    pub(super) fn tab_to(&mut self, label: &str) {
        for _ in 0..200 {
            self.0.key_press(Key::Tab);
            self.0.step();
            if self.0.get_by_label(label).is_focused() {
                self.wait();
                return;
            }
        }
        panic!("Tab never reaches {label}");
    }

    fn hold(&mut self, key: Key, pressed: bool, modifiers: Modifiers) {
        self.0.event(Input::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        self.wait();
    }
}

#[test]
fn every_control_has_a_name_for_screen_readers() {
    let mut user = User::with_every_filter();
    let mut controls = 0;
    let mut unnamed = Vec::new();
    for tab in TABS {
        user.click(tab);
        for control in user.controls() {
            controls += 1;
            if !control.accesskit_node().label().is_some_and(|label| label.contains(char::is_alphanumeric)) {
                unnamed.push((tab, control.accesskit_node().role(), control.rect().min));
            }
        }
    }
    assert!(controls > 200 && unnamed.is_empty(), "of {controls}: {unnamed:?}");
}

#[test]
fn tab_reaches_every_control_and_brings_it_into_sight_in_the_smallest_window() {
    let mut user = User::with_every_filter();
    let size = egui::Vec2::from(SMALLEST_WINDOW.map(|side| side as f32));
    user.0.set_size(size);
    user.drag_with(&[(0, 0), (3, 3)], PointerButton::Primary, Modifiers::SHIFT);
    for tab in TABS {
        user.click(tab);
        let mut left: HashSet<_> = user.controls().map(|control| control.accesskit_node().id()).collect();
        // The library makes its cards as they scroll into sight, so a round is longer than the list of controls.
        for _ in 0..1000 {
            if !user.controls().any(|control| left.contains(&control.accesskit_node().id())) {
                break;
            }
            user.press(Modifiers::NONE, Key::Tab);
            let Some(control) = user.controls().find(|control| control.is_focused()) else { continue };
            let is_in_sight = egui::Rect::from_min_size(Pos2::ZERO, size).contains_rect(control.rect());
            assert!(is_in_sight, "{tab}: {:?} at {:?}", control.accesskit_node().label(), control.rect());
            left.remove(&control.accesskit_node().id());
        }
        let missed = user.controls().filter(|control| left.contains(&control.accesskit_node().id()));
        assert_eq!(missed.map(|control| control.accesskit_node().label()).collect::<Vec<_>>(), [], "{tab}");
    }
}

#[test]
fn a_control_reached_with_tab_gets_the_keys_that_work_it() {
    let mut user = User::new();
    user.tab_to("Speed");
    let view = user.view().camera.view;
    user.press(Modifiers::NONE, Key::ArrowRight);
    assert_eq!((user.view().speed.notch(), user.view().camera.view), (Speed::default().notch() + 1, view));
}

#[test]
fn cells_are_painted_selected_and_cleared_without_a_mouse() {
    let mut user = User::new();
    user.tab_to("Canvas");
    user.hold(Key::Space, true, Modifiers::NONE);
    user.press(Modifiers::COMMAND, Key::ArrowRight);
    user.hold(Key::Space, false, Modifiers::NONE);
    assert_eq!(user.cells(), (0..=10).map(|x| (x, 0)).collect::<Vec<_>>());

    user.hold(Key::Space, true, Modifiers::SHIFT);
    user.press(Modifiers::NONE, Key::ArrowLeft);
    user.hold(Key::Space, false, Modifiers::NONE);
    user.press(Modifiers::NONE, Key::Delete);
    assert_eq!(user.cells().len(), 9);

    user.press(Modifiers::NONE, Key::Escape);
    user.press(Modifiers::NONE, Key::Space);
    assert_eq!(user.status().generation, Generation(1));
}

#[test]
fn stops_points_and_colours_are_added_moved_and_removed_without_a_mouse() {
    let mut user = User::with_every_filter();
    user.view().look.first_mut::<Tone>(false).curve = Curve { points: vec![[0.0, 0.0], [100.0, 100.0]] };
    user.tab_to("Ages stop 1");
    user.press(Modifiers::COMMAND, Key::ArrowRight);
    assert_eq!(user.view().look.theme.ages.stops[0].0, 0.1);

    user.tab_to("Tone curve");
    user.press(Modifiers::NONE, Key::Enter);
    user.tab_to("Curve point 2");
    user.press(Modifiers::COMMAND, Key::ArrowUp);
    user.press(Modifiers::NONE, Key::ArrowLeft);
    assert_eq!(user.view().look.first_mut::<Tone>(false).curve.points[1], [49.0, 60.0]);
    user.press(Modifiers::NONE, Key::Delete);
    assert_eq!(user.view().look.first_mut::<Tone>(false).curve.points.len(), 2);

    user.activate("Settings of Palette");
    user.tab_to("Colour 3");
    user.press(Modifiers::NONE, Key::Delete);
    assert_eq!(user.view().look.first_mut::<Matching>(false).colours.colours().len(), 15);
}
