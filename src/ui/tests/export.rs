//! The export sheet, held against the files that it writes.

use std::path::Path;
use std::time::{Duration, Instant};

use super::*;
use crate::analysis::Forecast;
use crate::config::SettingsChange;
use crate::document::Document;
use crate::drawing::Shown;
use crate::export::Annotations;
use crate::media::{EncodeSettings, load_photo, load_photo_with_dpi, open_film, save_frames};
use crate::picture::Image;

impl User {
    /// Takes the interface through as many frames as the work in the background needs.
    fn work_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        self.wait();
        while !is_done(self) {
            assert!(Instant::now() < deadline, "the work never ended");
            let rig = self.0.state_mut();
            rig.driver.workspace.tick(Instant::now());
            for event in rig.driver.workspace.take_events() {
                rig.interface.handle_event(event);
            }
            self.0.step();
        }
        self.wait();
    }

    fn open_sheet(&mut self) {
        self.press(Modifiers::COMMAND, Key::E);
    }

    fn await_preview(&mut self) {
        self.work_until(|user| user.shows("Preview"));
    }

    fn shows(&self, label: &str) -> bool {
        self.0.query_by_label(label).is_some()
    }

    fn type_number(&mut self, label: &str, number: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).click();
        self.wait();
        self.write(number);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn number(&self, label: &str) -> f64 {
        self.0.get_by_role_and_label(Role::SpinButton, label).accesskit_node().numeric_value().unwrap()
    }

    fn export_frame(&self) -> egui::Rect {
        self.0.get_by_label("Export frame").rect()
    }

    fn drag_by(&mut self, from: Pos2, by: egui::Vec2) {
        self.drag_over(&[from, from + by], PointerButton::Primary, Modifiers::NONE);
    }

    /// Presses the sheet's button, chooses this path, and waits for the file.
    fn export_to(&mut self, button: &str, path: &Path) {
        self.click(button);
        let Some(WindowRequest::ChoosePath(purpose)) = self.0.state_mut().for_window.pop() else { panic!() };
        self.interface().chose(purpose, path.to_owned());
        self.work_until(|user| user.0.state().interface.status().export.is_none());
    }

    /// The preview that the sheet asks for next, once `act` has changed something.
    fn preview_after(&mut self, act: impl FnOnce(&mut Self)) -> Image {
        act(self);
        self.await_preview();
        self.interface().export_sheet().preview_picture().unwrap().clone()
    }
}

/// The rectangle around the pixels that differ from the one in the corner, as left, top, right and bottom.
fn inked(picture: &Image) -> [u32; 4] {
    let width = picture.size[0];
    let places = (0..).zip(&picture.pixels).filter(|(_, pixel)| **pixel != picture.pixels[0]);
    places.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (index, _)| {
        let [x, y] = [index % width, index / width];
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

fn with_line(length: i64) -> User {
    let mut user = User::new();
    user.view().look.grid_lines = false;
    user.drag(&[(0, 0), (length - 1, 0)]);
    user
}

#[test]
fn the_file_holds_what_is_inside_a_frame_that_was_resized_and_moved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut user = with_line(10);
    user.open_sheet();
    user.click("Square");
    user.type_number("Width", "200");
    let whole = user.export_frame();
    user.drag_by(whole.min + vec2(2.0, 2.0), egui::Vec2::splat(whole.width() - 400.0));
    user.drag_by(user.export_frame().center(), vec2(-60.0, -40.0));
    let frame = user.export_frame();
    assert!((frame.size() - egui::Vec2::splat(400.0)).length() < 1.0, "{frame:?}");
    assert!((frame.max - whole.max + vec2(60.0, 40.0)).length() < 1.0, "{frame:?}");
    assert_eq!(user.cells().len(), 10);

    user.export_to("Export PNG…", &path);
    let picture = load_photo(&path).unwrap();
    let start = (user.over(0, 0) - vec2(4.0, 4.0) - frame.min) / 2.0;
    let wanted = [start.x, start.y, start.x + 40.0, start.y + 4.0];
    let found = inked(&picture);
    assert_eq!(picture.size, [200, 200]);
    assert!((0..4).all(|side| (found[side] as f32 - wanted[side]).abs() <= 1.5), "{found:?}, not {wanted:?}");
}

#[test]
fn the_preview_is_the_file_also_under_a_warp() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut user = with_line(30);
    user.view().look = Look::of(Warp::of_shape(Shape::Swirl));
    user.open_sheet();
    user.click("4:5");
    let centred = user.preview_after(|user| user.type_number("Width", "120"));
    let moved = user.preview_after(|user| user.drag_by(user.export_frame().center(), vec2(70.0, 0.0)));
    user.export_to("Export PNG…", &path);
    assert!(moved == load_photo(&path).unwrap() && moved != centred && moved.size == [120, 150]);
    assert!(user.0.try_run().is_ok());
    user.press(Modifiers::NONE, Key::Escape);
    assert!(!user.shows("Export frame") && user.framing().look.is_warped());
}

#[test]
fn the_frame_is_resized_and_moved_by_the_keyboard() {
    let mut user = with_line(3);
    user.open_sheet();
    let whole = user.export_frame();
    for (handle, key) in [("Right edge of the frame", Key::ArrowLeft), ("Export frame", Key::ArrowRight)] {
        user.press(Modifiers::NONE, Key::Tab);
        user.0.get_by_label(handle).focus();
        user.wait();
        user.press(Modifiers::COMMAND, key);
    }
    assert_eq!(user.export_frame(), whole.with_min_x(whole.left() + 40.0));
    assert_eq!(user.number("Width"), f64::from(whole.width()) - 40.0);
}

#[test]
fn a_poster_is_filled_by_its_pattern_and_its_size_is_not_carried_into_a_film() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut user = with_line(30);
    user.open_sheet();
    for label in ["Paper", "Size of paper", "A2"] {
        user.0.get_all_by_label(label).next().unwrap().click();
        user.wait();
    }
    user.type_number("Dots to an inch", "20");
    user.click("Fit pattern");
    user.await_preview();
    assert!(user.shows("420 × 594 mm, 331 × 468 pixels"));
    user.export_to("Export PNG…", &path);
    let (picture, dpi) = load_photo_with_dpi(&path).unwrap();
    let [left, _, right, _] = inked(&picture);
    assert_eq!((picture.size, dpi.unwrap().map(f64::round)), ([331, 468], [20.0; 2]));
    assert!(right - left > 260, "{left} to {right}");
    // The camera has moved to put the frame where the file is.
    let share_on_screen = (user.over(30, 0).x - user.over(0, 0).x) / user.export_frame().width();
    assert!((share_on_screen - (right - left) as f32 / 331.0).abs() < 0.02);

    user.click("Film");
    assert_eq!([user.number("Width"), user.number("Height")], [1920.0, 1080.0]);
    let mut settings = Settings::default();
    for request in std::mem::take(&mut user.0.state_mut().for_window) {
        if let WindowRequest::Setting(change @ SettingsChange::ExportSizes(_)) = request {
            settings.apply(change);
        }
    }
    let mut next_launch = User::new();
    next_launch
        .interface()
        .set_settings(serde_json::from_str(&serde_json::to_string(&settings).unwrap()).unwrap());
    next_launch.open_sheet();
    assert!(next_launch.shows("420 × 594 mm, 331 × 468 pixels"));
}

#[test]
fn a_film_is_as_long_as_the_sheet_says_even_if_it_loops() {
    let folder = tempfile::tempdir().unwrap();
    // Ten cells in a row become a pentadecathlon, which has a period of 15.
    let mut user = with_line(10);
    user.open_sheet();
    for label in ["Film", "GIF", "9:16"] {
        user.click(label);
    }
    user.type_number("Width", "36");
    user.type_number("Frames a second", "60");
    user.type_number("Steps a second", "50");
    user.type_number("Length", "0.67");
    for (looping, frames) in [("No", 34), ("Seamless", 30), ("One cycle", 15)] {
        user.click(looping);
        user.await_preview();
        let seconds = f64::from(frames) / 50.0;
        assert!(user.shows(&format!("36 × 64 pixels, {seconds:.2} s, {frames} frames")), "{looping}");
        assert_eq!(user.number("Length"), seconds);
        let path = folder.path().join(format!("{looping}.gif"));
        user.export_to("Export GIF…", &path);
        let film = open_film(&path).unwrap().unwrap();
        assert_eq!((film.size, film.schedule.frames, film.schedule.seconds()), ([36, 64], frames, seconds));
    }
}

#[test]
fn a_video_has_the_even_sides_that_the_sheet_shows() {
    let mut user = with_line(3);
    user.open_sheet();
    user.click("Film");
    user.click("Square");
    user.type_number("Width", "101");
    assert_eq!([user.number("Width"), user.number("Height")], [100.0; 2]);
    user.click("APNG");
    assert_eq!(user.number("Width"), 101.0);
}

#[test]
fn an_opened_film_is_cropped_and_trimmed() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["a.apng", "b.apng"].map(|name| folder.path().join(name));
    let picture = |number: u8| {
        let pixels = (0..20).flat_map(|y| (0..40).map(move |x| [number, x, y, 255])).collect();
        Image { size: [40, 20], pixels }
    };
    let mut pictures = (0..10).map(picture);
    let look = Look::default();
    save_frames(&EncodeSettings::new([40, 20], 10, 10, &look), &input, &mut || Ok(pictures.next().unwrap()))
        .unwrap();
    let mut user = User::new();
    user.interface().chose(files::Purpose::Open, input);
    user.wait();
    user.open_sheet();
    user.click("APNG");
    let whole = user.export_frame();
    user.drag_by(whole.min + vec2(2.0, 2.0), whole.size() / 4.0);
    user.type_number("Start", "0.3");
    user.type_number("End", "0.7");
    assert!(user.shows("30 × 15 pixels, 0.40 s"));
    user.export_to("Export APNG…", &output);

    let film = open_film(&output).unwrap().unwrap();
    let frames = crate::media::frames_from(&film, 0).unwrap();
    let corners: Vec<_> = frames.map(|frame| frame.unwrap().picture.pixels[0]).collect();
    assert_eq!(corners, [3, 4, 5, 6].map(|number| [number, 10, 5, 255]));
    assert_eq!((film.size, film.schedule.seconds()), ([30, 15], 0.4));
}

#[test]
fn opening_the_sheet_pauses_the_cells_so_that_the_file_is_of_the_moment_shown() {
    let mut user = with_line(3);
    user.press(Modifiers::NONE, Key::Enter);
    assert!(user.status().is_running);
    user.open_sheet();
    assert!(!user.status().is_running);
}

#[test]
fn a_new_timeline_makes_the_sheet_offer_its_film_until_a_picture_is_chosen() {
    let mut user = with_line(10);
    user.click("Timeline");
    user.open_sheet();
    assert!(user.shows("Export MP4…"));
    user.click("Picture");
    user.press(Modifiers::NONE, Key::Escape);
    user.open_sheet();
    assert!(user.shows("Export PNG…"));
}

#[test]
fn a_film_is_that_of_the_timeline_wherever_the_playhead_stands() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_line(10);
    user.open_sheet();
    for label in ["Film", "APNG", "Square"] {
        user.click(label);
    }
    user.type_number("Width", "200");
    user.view().speed = Speed::at(6);
    user.press(Modifiers::NONE, Key::Space);
    user.click("Timeline");
    user.interface().canvas().active_mut().change_film(|film| film.seconds = 0.2);
    let at_start = user.preview_after(|_| {});
    let later = user.preview_after(|user| {
        for _ in 0..6 {
            user.press(Modifiers::NONE, Key::Space);
        }
    });
    assert_eq!([user.number("Length"), user.number("Steps a second")], [0.2, 60.0]);

    let path = folder.path().join("a.apng");
    user.export_to("Export APNG…", &path);
    let film = open_film(&path).unwrap().unwrap();
    let frames = crate::media::frames_from(&film, 0).unwrap();
    let frames: Vec<Image> = frames.map(|frame| frame.unwrap().picture).collect();
    // Each frame is two generations on, so six generations are the fourth.
    assert!(frames.len() == 6 && frames[0] == at_start && at_start != later);
    assert_eq!(inked(&frames[3]), inked(&later));
}

#[test]
fn a_copy_and_a_still_have_the_counts_and_the_legend_that_the_window_shows() {
    let mut user = with_line(3);
    user.view().look = look_named("teaching");
    let mut row = Document::of_pattern(crate::formats::read(b"3o!".as_slice(), None).unwrap().pattern);
    let forecasts = Forecast::within(row.cells().unwrap(), Rect::centred(9, 9)).unwrap();
    let Framing { tab, view, .. } = user.framing();
    user.interface().set_shown(Shown { tab, view, seconds: 0.0, cue: 0, phase: 0.0, fades: 0, forecasts });
    let modifiers = Modifiers::COMMAND | Modifiers::SHIFT;
    let press = Input::Key { key: Key::E, physical_key: None, pressed: true, repeat: false, modifiers };
    user.0.input_mut().events.push(press);
    user.0.step();
    let mut commands = user.0.state().under_way.iter().flatten();
    let Some(Command::CopyPicture(_, copy)) =
        commands.find(|command| matches!(command, Command::CopyPicture(..)))
    else {
        panic!()
    };
    assert_eq!(copy.annotations, Annotations { has_counts: true, has_legend: true });

    user.open_sheet();
    let annotated = user.preview_after(|_| {});
    let bare = user.preview_after(|user| user.click("Neighbour counts and legend"));
    assert!(annotated != bare);
}

#[test]
fn tab_brings_the_last_row_and_the_button_into_sight_in_the_smallest_window() {
    let mut user = with_line(3);
    let size = egui::Vec2::from(SMALLEST_WINDOW.map(|side| side as f32));
    user.0.set_size(size);
    user.open_sheet();
    user.click("Film");
    user.tab_to("Frames a second");
    let [row, button] = ["Frames a second", "Export MP4…"].map(|label| user.0.get_by_label(label).rect());
    assert!(row.bottom() < button.top() && button.bottom() < size.y && row.right() < size.x);
    user.tab_to("Export frame");
}
