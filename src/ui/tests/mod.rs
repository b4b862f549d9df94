//! The interface with a real workspace behind it, driven by pointer and keys as a user would.

mod access;
mod building;
mod colours;
mod export;
mod films;
mod first_minutes;
mod keys;
mod library;
mod looks;
mod motion;
mod pictures;
mod pointer;
mod scripts;
mod search;
mod show;
mod study;
mod tabs;

use std::collections::VecDeque;

use egui::accesskit::Role;
use egui::{Event as Input, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Ui, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT as _, Queryable as _};

use super::*;
use crate::config::Settings;
use crate::document::{CellStatus, View};
use crate::drawing::Framing;
use crate::life::{Generation, Mirrors, Pattern, Point, Rect};
use crate::render::stack::built_in_looks;
use crate::render::stages::palette::Matching;
use crate::render::stages::tone::Tone;
use crate::render::stages::warp::Warp;
use crate::render::{Look, Shape};
use crate::sim::Speed;
use crate::workspace::tests::Driver;
use crate::workspace::{Command, Event};

fn look_named(name: &str) -> Look {
    built_in_looks().find(|look| look.0 == name).unwrap().1
}

/// An interface and a workspace, with what the event loop would carry between them.
struct Rig {
    interface: Interface,
    driver: Driver,
    /// What only a window can do.
    for_window: Vec<WindowRequest>,
    has_style: bool,
    /// The commands of the last frames, which the workspace has not heard yet. The oldest are first.
    under_way: VecDeque<Vec<Command>>,
}

/// A worker that is busy with a slice hears a command some frames late.
const LATE_FRAMES: usize = 2;

/// Works the interface by pointer and keys, and reads back what it shows.
struct User(Harness<'static, Rig>);

impl User {
    fn at_scale(scale: f32) -> Self {
        Self::beside(Driver::empty(), scale)
    }

    fn beside(driver: Driver, scale: f32) -> Self {
        Self::with_settings(driver, Settings { is_welcomed: true, ..Settings::default() }, scale)
    }

    fn with_settings(driver: Driver, settings: Settings, scale: f32) -> Self {
        let interface = Interface::new(driver.workspace.status(), settings, Machine::default());
        let under_way = vec![Vec::new(); LATE_FRAMES].into();
        let rig = Rig { interface, driver, for_window: Vec::new(), has_style: false, under_way };
        let frame = |ui: &mut Ui, rig: &mut Rig| {
            if !rig.has_style {
                rig.has_style = true;
                install_style(ui.ctx());
                return;
            }
            rig.interface.show(ui);
            let mut commands = Vec::new();
            for request in rig.interface.take_requests() {
                match request {
                    WindowRequest::Command(command) => commands.push(command),
                    request => rig.for_window.push(request),
                }
            }
            rig.under_way.push_back(commands);
            let mut events = Vec::new();
            for command in rig.under_way.pop_front().unwrap() {
                events.extend(rig.driver.finish(command));
            }
            rig.interface.set_status(rig.driver.workspace.status());
            for event in events {
                rig.interface.handle_event(event);
            }
        };
        let mut user = Self(
            Harness::builder()
                .with_size(vec2(1280.0, 800.0))
                .with_pixels_per_point(scale)
                .build_ui_state(frame, rig),
        );
        user.wait();
        user
    }

    fn new() -> Self {
        Self::at_scale(1.0)
    }

    fn interface(&mut self) -> &mut Interface {
        &mut self.0.state_mut().interface
    }

    fn view(&mut self) -> &mut View {
        self.interface().canvas().view_mut()
    }

    fn status(&self) -> CellStatus {
        self.0.state().interface.status().cells().unwrap().clone()
    }

    fn framing(&mut self) -> Framing {
        let active = self.interface().status().active;
        self.interface().framings().swap_remove(active).0
    }

    fn wait(&mut self) {
        self.0.run_steps(4 + 2 * LATE_FRAMES);
    }

    fn cells(&mut self) -> Vec<(i64, i64)> {
        self.wait();
        self.0.state_mut().driver.cells().points().iter().map(|point| (point.x, point.y)).collect()
    }

    /// The middle of a cell, on a whole pixel as a mouse reports it.
    fn over(&mut self, x: i64, y: i64) -> Pos2 {
        let scale = f64::from(self.0.ctx.pixels_per_point());
        let view = self.view().camera.view;
        let corner = self.interface().canvas().active().corner();
        let points = |axis: usize| {
            let pixels = view.corner_of([x, y])[axis] + view.zoom / 2.0 + f64::from(corner[axis]);
            (pixels.floor() / scale) as f32
        };
        pos2(points(0), points(1))
    }

    /// Drags along a path. All moves arrive in one frame, as those of a quick hand do.
    fn drag_over(&mut self, path: &[Pos2], button: PointerButton, modifiers: Modifiers) {
        self.0.hover_at(path[0]);
        self.0.event(Input::PointerButton { pos: path[0], button, pressed: true, modifiers });
        self.0.step();
        self.0.input_mut().events.extend(path[1..].iter().map(|&at| Input::PointerMoved(at)));
        self.0.step();
        self.0.event(Input::PointerButton { pos: path[path.len() - 1], button, pressed: false, modifiers });
        self.wait();
    }

    fn drag_with(&mut self, cells: &[(i64, i64)], button: PointerButton, modifiers: Modifiers) {
        let path: Vec<Pos2> = cells.iter().map(|&(x, y)| self.over(x, y)).collect();
        self.drag_over(&path, button, modifiers);
    }

    fn drag(&mut self, cells: &[(i64, i64)]) {
        self.drag_with(cells, PointerButton::Primary, Modifiers::NONE);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.wait();
    }

    /// Types each character as an American keyboard sends it: a key and its text, in one frame.
    fn write(&mut self, text: &str) {
        for character in text.chars().map(String::from) {
            let is_shifted = character.contains(|c: char| c.is_uppercase() || "<>?:".contains(c));
            let modifiers = if is_shifted { Modifiers::SHIFT } else { Modifiers::NONE };
            let key = |pressed: bool| {
                Key::from_name(&character).map(|key| Input::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                })
            };
            let events = [key(true), Some(Input::Text(character.clone())), key(false)];
            self.0.input_mut().events.extend(events.into_iter().flatten());
            self.0.step();
        }
        self.wait();
    }

    /// For a button whose word also labels another kind of control.
    fn click_button(&mut self, label: &str) {
        self.0.get_by_role_and_label(Role::Button, label).click();
        self.wait();
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.wait();
    }
}

#[test]
fn a_stroke_out_and_back_has_no_gaps_and_one_undo_removes_it() {
    let mut user = User::new();
    user.drag(&[(0, 0), (20, 0), (0, 0)]);
    assert_eq!(user.cells(), (0..=20).map(|x| (x, 0)).collect::<Vec<_>>());
    user.drag_with(&[(5, -3), (5, 3)], PointerButton::Secondary, Modifiers::NONE);
    assert_eq!(user.cells().len(), 20);
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.cells().len(), 21);
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.cells(), []);
}

#[test]
fn at_display_scale_one_and_a_half_a_click_after_zooming_hits_the_hovered_cell() {
    let mut user = User::at_scale(1.5);
    let at = user.over(-3, -2);
    let zoom = user.view().camera.view.zoom;
    user.0.hover_at(at);
    for _ in 0..3 {
        user.0.event(Input::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, 1.0),
            phase: TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        });
    }
    user.wait();
    assert!(user.view().camera.view.zoom > 2.8 * zoom);
    user.drag_over(&[at], PointerButton::Primary, Modifiers::NONE);
    assert_eq!(user.cells(), [(-3, -2)]);
}

#[test]
fn typing_a_rule_fires_no_shortcut() {
    let mut user = User::new();
    let view = user.view().camera.view;
    user.press(Modifiers::ALT, Key::R);
    user.write("B36/S23");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.status().rule.to_string(), "B36/S23");
    assert_eq!(user.view().camera.view, view);
    assert!(!user.status().is_running);
    user.write("3");
    assert_eq!(user.view().camera.view.zoom.round(), 32.0);
}

#[test]
fn shortcuts_work_after_a_slider_was_dragged() {
    let mut user = User::new();
    let slider = user.0.get_by_label("Speed").rect();
    user.drag_over(&[slider.center(), slider.right_center()], PointerButton::Primary, Modifiers::NONE);
    assert_eq!(user.view().speed, Speed::FLAT_OUT);
    user.press(Modifiers::NONE, Key::ArrowLeft);
    user.press(Modifiers::NONE, Key::Space);
    assert_eq!((user.view().speed, user.status().generation), (Speed::FLAT_OUT, Generation(1)));
    user.press(Modifiers::NONE, Key::Enter);
    assert!(user.status().is_running);
    user.press(Modifiers::NONE, Key::Space);
    assert!(!user.status().is_running);
    assert_eq!(user.cells(), []);
}

#[test]
fn a_pasted_glider_is_turned_before_it_is_placed_and_offers_its_rule() {
    let mut user = User::new();
    user.0.event(Input::Paste("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".to_owned()));
    user.wait();
    user.write(">");
    assert_eq!(user.cells(), []);
    user.drag(&[(11, 11)]);
    assert_eq!(user.cells(), [(10, 10), (10, 11), (12, 11), (10, 12), (11, 12)]);
    user.click("Use its rule");
    assert_eq!(user.status().rule.to_string(), "B36/S23");
}

#[test]
fn shift_drag_selects_and_then_moves_without_a_change_of_tool() {
    let mut user = User::new();
    user.drag(&[(0, 0), (2, 0)]);
    user.drag_with(&[(-1, -1), (1, 1)], PointerButton::Primary, Modifiers::SHIFT);
    user.drag_with(&[(0, 0), (0, 5)], PointerButton::Primary, Modifiers::SHIFT);
    user.press(Modifiers::NONE, Key::Escape);
    assert_eq!(user.cells(), [(2, 0), (0, 5), (1, 5)]);
    user.write("x");
    assert_eq!(user.cells(), [(2, 0), (-1, 5), (0, 5)]);
    user.press(Modifiers::SHIFT, Key::Delete);
    assert_eq!(user.cells(), [(-1, 5), (0, 5)]);
}

#[test]
fn shapes_brushes_and_mirrors_draw_what_they_promise() {
    let mut user = User::new();
    for (family, tool, path, population) in [
        ("Shape", "Line", [(1, 1), (9, 4)], 9),
        ("Shape", "Rectangle", [(1, 1), (4, 3)], 10),
        ("Draw", "Brush", [(0, 0), (0, 0)], 61),
    ] {
        user.press(Modifiers::COMMAND, Key::N);
        user.click_button(family);
        user.click(tool);
        user.drag(&path);
        assert_eq!(user.cells().len(), population, "{tool}");
    }
    user.press(Modifiers::COMMAND, Key::N);
    user.click("Spray");
    user.drag(&[(-20, 0), (20, 0)]);
    let drops = user.cells();
    assert!((41..200).contains(&drops.len()) && drops.iter().all(|(_, y)| y.abs() <= 4));

    user.press(Modifiers::COMMAND, Key::N);
    user.click("Pencil");
    user.interface().canvas().options_mut().0.symmetry.mirrors = Mirrors::QuarterTurn;
    user.drag(&[(3, 1)]);
    assert_eq!(user.cells(), [(1, -3), (-3, -1), (3, 1), (-1, 3)]);
}

#[test]
fn paint_lands_under_the_pointer_through_a_warp() {
    let mut user = User::new();
    let from = user.over(10, 0);
    let to = user.over(20, 0);
    user.view().look = Look::of(Warp { angle: 180.0, ..Warp::of_shape(Shape::Rotate) });
    user.drag_over(&[from, to], PointerButton::Primary, Modifiers::NONE);
    assert_eq!(user.cells(), (-21..=-11).map(|x| (x, -1)).collect::<Vec<_>>());
}

#[test]
fn the_library_is_searched_and_stamped_from() {
    let mut user = User::new();
    user.press(Modifiers::COMMAND, Key::L);
    user.write("gosper");
    assert!(user.0.query_by_label("Block").is_none());
    user.click("Gosper glider gun");
    user.drag(&[(0, 0)]);
    let gun: Pattern = user.cells().into_iter().map(|(x, y)| Point::new(x, y)).collect();
    assert_eq!((gun.stats().population.0, gun.stats().bounds), (36, Some(Rect::centred(36, 9))));
}

#[test]
fn the_list_of_commands_is_searched_and_obeyed() {
    let mut user = User::new();
    user.press(Modifiers::COMMAND, Key::P);
    user.write("go to gen");
    user.press(Modifiers::NONE, Key::Enter);
    user.write("1,234");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.status().generation, Generation(1234));
}

#[test]
fn an_untouched_interface_asks_for_no_frames() {
    let mut user = User::new();
    for tab in ["Rule page", "Library page", "Study page", "Look page"] {
        user.click(tab);
        assert!(user.0.try_run().is_ok(), "{tab}");
    }
}

#[test]
fn keys_after_a_click_wait_for_the_next_frame() {
    let click = Input::PointerButton {
        pos: Pos2::ZERO,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    };
    let key = Input::Key {
        key: Key::B,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let mut events = vec![click.clone(), Input::PointerMoved(Pos2::ZERO), key.clone(), key.clone()];
    let mut waiting = split_batch(&mut events);
    assert_eq!((events.len(), waiting.len()), (2, 2));
    assert_eq!(split_batch(&mut waiting), []);
}

#[test]
fn the_status_bar_pins_an_engine_and_lets_it_go() {
    let mut user = User::new();
    for (choice, is_pinned) in [("HashLife", true), ("Automatic", false)] {
        user.click("Speed and engine");
        user.click(choice);
        let status = user.status();
        assert_eq!((status.engine, status.is_pinned), (crate::engine::EngineKind::HashLife, is_pinned));
    }
}

#[test]
fn escape_or_a_click_beside_a_menu_closes_it_and_does_nothing_else() {
    let mut user = User::new();
    user.drag_with(&[(0, 0), (3, 3)], PointerButton::Primary, Modifiers::SHIFT);
    user.click("Edit");
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.0.query_by_label_contains("Select all").is_none() && user.view().selection.is_some());
    user.click("Edit");
    assert!(user.0.query_by_label_contains("Select all").is_some());
    user.drag(&[(30, 30)]);
    assert!(user.0.query_by_label_contains("Select all").is_none());
    assert_eq!(user.cells(), []);
}

#[test]
fn cells_are_as_large_in_points_on_a_dense_display() {
    let zooms = [1.0, 1.5, 2.0].map(|scale| {
        let mut user = User::at_scale(scale);
        user.press(Modifiers::COMMAND, Key::N);
        user.view().camera.view.zoom
    });
    assert_eq!(zooms, [8.0, 8.0, 16.0]);
}

#[test]
fn only_the_warp_steps_aside_for_a_flat_tool() {
    let mut user = User::new();
    user.click("All looks");
    user.click("Planet look");
    user.click_button("Shape");
    let look = user.framing().look;
    assert!(look.active_stages().count() == 1 && !look.is_warped());
}

#[test]
fn a_refused_rule_keeps_the_focus_so_that_it_can_be_corrected() {
    let mut user = User::new();
    user.press(Modifiers::ALT, Key::R);
    user.write("B36/S2x");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.status().rule.to_string(), "B3/S23");
    user.press(Modifiers::NONE, Key::Backspace);
    user.write("3");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.status().rule.to_string(), "B36/S23");
    assert!(!user.status().is_running);
}

#[test]
fn a_number_may_be_typed_with_a_decimal_comma() {
    let mut user = User::new();
    user.click("Lab tone");
    let tone = user.view().look.first_mut::<Tone>(false).clone();
    user.0.get_by_role_and_label(Role::SpinButton, "Strength").click();
    user.wait();
    user.write("0,25");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(user.view().look.stages[1].filter, Tone { strength: 0.25, ..tone }.into());
}
