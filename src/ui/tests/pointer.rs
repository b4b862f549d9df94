//! The mouse's buttons, the wheel, the trackpad and the pen.

use egui::MouseWheelSource::{self, Momentum, Trackpad, Unknown, Wheel};
use egui::MouseWheelUnit::{Line, Point as Points};
use egui::{TouchDeviceId, TouchId, Vec2};

use super::*;
use crate::config::{Scrolling, SettingsChange};
use crate::ui::tool::Tool;

/// What became of the view.
#[derive(Debug, PartialEq)]
enum Moved {
    /// The picture was dragged by so many pixels.
    By([f64; 2]),
    Closer,
    Further,
}

fn scroll(source: MouseWheelSource, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) -> Input {
    Input::MouseWheel { unit, delta, phase: TouchPhase::Move, source, modifiers }
}

impl User {
    fn take_up_tool(&mut self, tool: Tool) {
        self.interface().canvas().toolbox_mut().take_up(tool);
    }

    /// Sends the events in one frame, with the pointer on the picture.
    fn navigate(&mut self, events: &[Input]) -> Moved {
        let before = self.view().camera.view;
        let middle = self.over(before.centre[0].cell, before.centre[1].cell);
        self.0.hover_at(middle);
        self.0.step();
        self.0.input_mut().events.extend_from_slice(events);
        self.wait();
        let after = self.view().camera.view;
        if after.zoom > before.zoom {
            return Moved::Closer;
        }
        if after.zoom < before.zoom {
            return Moved::Further;
        }
        Moved::By([0, 1].map(|axis| (after.corner_of([0, 0])[axis] - before.corner_of([0, 0])[axis]).round()))
    }
}

#[test]
fn a_drag_from_a_live_cell_paints_and_a_click_toggles() {
    let mut user = User::new();
    user.drag(&[(0, 0)]);
    user.drag(&[(0, 0), (2, 0)]);
    assert_eq!(user.cells(), [(0, 0), (1, 0), (2, 0)]);
    let trembling = [user.over(1, 0), user.over(1, 0) + vec2(1.0, 1.0)];
    user.drag_over(&trembling, PointerButton::Primary, Modifiers::NONE);
    assert_eq!(user.cells(), [(0, 0), (2, 0)]);
    for population in [3, 1, 0] {
        user.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(user.cells().len(), population);
    }
}

#[test]
fn the_right_button_erases_nothing_under_pan_or_pick() {
    let mut user = User::new();
    user.drag(&[(0, 0), (2, 0)]);
    for tool in [Tool::Pick, Tool::Pan] {
        user.take_up_tool(tool);
        user.drag_with(&[(0, 0), (2, 0)], PointerButton::Secondary, Modifiers::NONE);
        assert_eq!(user.cells().len(), 3, "{tool:?}");
    }
    assert_eq!(user.view().camera.view.centre[0].cell, -2);
}

#[test]
fn two_fingers_pan_and_a_wheel_zooms_as_each_system_reports_them() {
    let mut user = User::new();
    let plain = |source, unit, x, y| scroll(source, unit, vec2(x, y), Modifiers::NONE);
    let cases = [
        ("fingers on macOS", vec![plain(Trackpad, Points, 3.0, -7.0)], Moved::By([3.0, -7.0])),
        ("momentum on macOS", vec![plain(Momentum, Points, 0.0, 5.0)], Moved::By([0.0, 5.0])),
        ("a wheel on macOS", vec![plain(Wheel, Line, 0.0, 0.1)], Moved::Closer),
        ("a pinch on macOS", vec![Input::Zoom(0.8)], Moved::Further),
        ("fingers on Wayland", vec![plain(Unknown, Points, 0.0, 8.0)], Moved::By([0.0, 8.0])),
        (
            "fingers on X11 or Windows, which happen on a whole notch",
            vec![plain(Unknown, Line, 0.0, 0.1), plain(Unknown, Line, 0.0, 1.0)],
            Moved::By([0.0, 55.0]),
        ),
        ("a wheel", vec![plain(Unknown, Line, 0.0, -1.0)], Moved::Further),
        ("a wheel of high resolution", vec![plain(Unknown, Line, 0.0, 0.125)], Moved::Closer),
        ("a wheel that is tilted", vec![plain(Unknown, Line, 1.0, 0.0)], Moved::By([50.0, 0.0])),
        ("a pinch on Windows", vec![scroll(Unknown, Line, vec2(0.0, 0.3), Modifiers::CTRL)], Moved::Closer),
    ];
    for (name, events, moved) in cases {
        assert_eq!(user.navigate(&events), moved, "{name}");
    }
}

#[test]
fn the_setting_overrules_the_guess_and_ctrl_always_zooms() {
    let mut user = User::new();
    let notch = |modifiers| [scroll(Unknown, Line, vec2(0.0, 1.0), modifiers)];
    user.interface().set_settings(Settings { scrolling: Scrolling::Pan, ..Settings::default() });
    assert_eq!(user.navigate(&notch(Modifiers::NONE)), Moved::By([0.0, 50.0]));
    assert_eq!(user.navigate(&notch(Modifiers::SHIFT)), Moved::By([50.0, 0.0]));
    assert_eq!(user.navigate(&notch(Modifiers::CTRL)), Moved::Closer);
    user.interface().set_settings(Settings { scrolling: Scrolling::Zoom, ..Settings::default() });
    assert_eq!(user.navigate(&[scroll(Trackpad, Points, vec2(2.0, -9.0), Modifiers::NONE)]), Moved::Further);
}

#[test]
fn a_pen_s_pressure_scales_the_brush_and_the_mouse_has_the_whole_brush_again() {
    let mut user = User::new();
    user.take_up_tool(Tool::Brush);
    let pos = user.over(0, 0);
    for (phase, pressed) in [(TouchPhase::Start, true), (TouchPhase::End, false)] {
        let touch =
            Input::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: Some(0.33) };
        let press =
            Input::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        user.0.input_mut().events.extend([touch, Input::PointerMoved(pos), press]);
        user.wait();
    }
    let reach = |user: &mut User| user.cells().iter().map(|&(x, _)| x).max();
    assert_eq!(reach(&mut user), Some(1));
    user.drag(&[(0, 0)]);
    assert_eq!(reach(&mut user), Some(4));
}

#[test]
fn look_ahead_comes_from_the_settings_and_is_stored_once_when_it_changes() {
    let mut user = User::new();
    user.interface().set_settings(Settings { look_ahead: Some(30), ..Settings::default() });
    user.wait();
    assert_eq!(user.interface().canvas().toolbox().preview, 30);
    user.interface().canvas().toolbox_mut().preview = 0;
    user.wait();
    let is_of_look_ahead =
        |request: &&WindowRequest| matches!(request, WindowRequest::Setting(SettingsChange::LookAhead(_)));
    let stored: Vec<_> = user.0.state().for_window.iter().filter(is_of_look_ahead).collect();
    assert_eq!(stored, [&WindowRequest::Setting(SettingsChange::LookAhead(0))]);
}
