//! The colour picker.

use std::sync::Arc;

use egui::{Color32, ColorImage, ViewportCommand};

use super::*;
use crate::config::SettingsChange;
use crate::picture::Colour;

const ORANGE: Colour = Colour::hex(0xff8800);

impl User {
    fn with_picker_of_background() -> Self {
        let mut user = Self::new();
        user.click("Settings of cells");
        user.0.get_by_role_and_label(Role::ColorWell, "Background").click();
        user.wait();
        user
    }

    fn background(&mut self) -> Colour {
        self.view().look.theme.background
    }

    fn has_picker(&self) -> bool {
        self.0.query_by_label("Hex code").is_some()
    }

    /// Starts the eyedropper, and answers for the window with a screenshot that is orange from its middle leftwards, and
    /// blue from there on.
    fn start_eyedropper(&mut self) {
        let mut screenshot = ColorImage::filled([1280, 800], Color32::BLUE);
        for row in screenshot.pixels_mut().chunks_mut(1280) {
            row[..=640].fill(look::painted(ORANGE));
        }
        self.0.get_by_label("Eyedropper").click_accesskit();
        for _ in 0..4 {
            self.0.step();
            for command in &self.0.output().viewport_output[&egui::ViewportId::ROOT].commands {
                if let ViewportCommand::Screenshot(callback) = command {
                    callback.clone().complete(Arc::new(screenshot.clone()));
                }
            }
        }
        self.wait();
    }
}

#[test]
fn a_typed_code_counts_at_enter_as_one_step_of_undo() {
    let mut user = User::with_picker_of_background();
    let before = user.background();
    user.write("FF8800");
    assert_eq!(user.background(), before);
    user.press(Modifiers::NONE, Key::Enter);
    assert!(user.background() == ORANGE && !user.has_picker());
    assert!(!user.status().is_running);
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.background(), before);
}

#[test]
fn a_pasted_colour_counts_at_once_and_the_one_before_comes_back() {
    let mut user = User::with_picker_of_background();
    let before = user.background();
    user.0.event(Input::Paste("rgb(255, 136, 0);".to_owned()));
    user.wait();
    assert_eq!(user.background(), ORANGE);
    user.click("Colour before");
    assert_eq!(user.background(), before);
}

#[test]
fn text_that_is_no_colour_is_explained_and_escape_drops_what_was_typed() {
    let mut user = User::with_picker_of_background();
    let before = user.background();
    user.write("orang");
    user.press(Modifiers::NONE, Key::Enter);
    assert!(user.0.query_by_label_contains("Write it like").is_some());
    user.write("f80");
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.background() == before && !user.has_picker());
}

#[test]
fn the_colour_that_a_picker_closes_on_is_remembered_and_offered_by_the_next() {
    let mut user = User::with_picker_of_background();
    user.0.event(Input::Paste("#123456".to_owned()));
    user.wait();
    user.write("f80");
    user.press(Modifiers::NONE, Key::Enter);
    let is_used_colour =
        |request: &&WindowRequest| matches!(request, WindowRequest::Setting(SettingsChange::UsedColour(_)));
    let stored: Vec<_> = user.0.state().for_window.iter().filter(is_used_colour).collect();
    assert_eq!(stored, [&WindowRequest::Setting(SettingsChange::UsedColour(ORANGE))]);
    user.click("Trails colour");
    user.click("Recent colour #ff8800");
    assert_eq!(user.view().look.theme.trails.stops[0].1, ORANGE);
}

#[test]
fn the_arrows_work_the_square_and_the_strip_and_a_hue_outlasts_black() {
    let mut user = User::with_picker_of_background();
    user.0.event(Input::Paste("#ff0000".to_owned()));
    user.wait();
    user.tab_to("Saturation and brightness");
    for _ in 0..10 {
        user.press(Modifiers::COMMAND, Key::ArrowDown);
    }
    assert_eq!(user.background(), Colour::hex(0));
    user.tab_to("Hue of the colour");
    user.press(Modifiers::COMMAND, Key::ArrowRight);
    user.press(Modifiers::SHIFT, Key::Tab);
    for _ in 0..10 {
        user.press(Modifiers::COMMAND, Key::ArrowUp);
    }
    assert_eq!(user.background(), Colour::hex(0xff9900));
}

#[test]
fn the_eyedropper_takes_the_pixel_under_a_click_and_paints_no_cell() {
    let mut user = User::with_picker_of_background();
    user.start_eyedropper();
    let on_picture = user.over(0, 0);
    user.drag_over(&[on_picture], PointerButton::Primary, Modifiers::NONE);
    assert!(user.background() == ORANGE && user.has_picker());
    assert_eq!(user.cells(), []);
}

#[test]
fn the_eyedropper_is_moved_confirmed_and_cancelled_by_keys() {
    let mut user = User::with_picker_of_background();
    let before = user.background();
    user.start_eyedropper();
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.background() == before && user.has_picker());
    user.start_eyedropper();
    user.press(Modifiers::NONE, Key::ArrowRight);
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.background(), Colour::hex(0x0000ff));
    assert!(user.0.try_run().is_ok());
}
