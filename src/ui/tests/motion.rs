//! The timeline: its one playhead, and the keyframes of numbers, the camera and whole looks.

use std::time::Instant;

use super::*;
use crate::media::{EncodeSettings, save_frames};
use crate::picture::Image;
use crate::render::motion;
use crate::render::stack::{Easing, Movement};
use crate::ui::action::Action;

impl User {
    fn go_along_ruler(&mut self, share: f32) {
        let ruler = self.0.get_by_label("Ruler").rect().shrink2(vec2(8.0, 0.0));
        self.drag_over(&[ruler.lerp_inside([share, 0.5])], PointerButton::Primary, Modifiers::NONE);
    }

    /// The look of the whole film, as the document has it.
    fn film(&mut self) -> Look {
        self.interface().status().active().view.look.clone()
    }

    /// The time and the generation at the playhead.
    fn playhead(&mut self) -> (f64, u128) {
        (self.interface().canvas().active().timecode().seconds, self.status().generation.0)
    }

    fn camera_across(&mut self) -> f64 {
        motion::camera_of(&self.view().camera.view)[0]
    }

    fn go_to_generation(&mut self, generation: u128) {
        let tab = self.interface().status().active_id();
        let command = crate::workspace::TabCommand::GoTo(Generation(generation));
        self.0.state_mut().driver.finish(Command::Tab(tab, command));
        self.wait();
    }

    /// Plays until the run stops by itself.
    fn play_to_the_end(&mut self) {
        self.press(Modifiers::NONE, Key::Enter);
        while self.status().is_moving() {
            self.0.state_mut().driver.workspace.tick(Instant::now());
            self.0.step();
        }
        self.wait();
    }

    fn is_keyframed_here(&self, name: &str) -> bool {
        let label = format!("Keyframe for {name}");
        self.0.get_by_label(&label).accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    }
}

#[test]
fn the_ruler_takes_the_place_of_the_history_and_moves_the_cells() {
    let mut user = User::new();
    user.drag(&[(0, 0), (2, 0)]);
    user.go_to_generation(7);
    assert!(user.0.query_by_label("Ruler").is_none());
    user.click("Timeline");
    assert!(user.0.query_by_role_and_label(Role::Slider, "History").is_none());
    assert_eq!(user.playhead(), (0.0, 7));
    user.go_along_ruler(0.6);
    assert_eq!(user.playhead(), (6.0, 187));
    user.press(Modifiers::NONE, Key::Space);
    assert_eq!(user.playhead(), (181.0 / 30.0, 188));

    // A change of speed leaves the cells, and moves the playhead to their new time.
    user.view().speed = Speed::at(6);
    user.wait();
    assert_eq!(user.playhead(), (181.0 / 60.0, 188));
    user.view().speed = Speed::at(0);
    user.go_along_ruler(0.25);
    assert_eq!(user.playhead(), (2.5, 9));

    user.write("r");
    assert_eq!(user.playhead(), (0.0, 7));
    user.write("r");
    assert!(user.status().generation.0 == 0 && user.0.query_by_label("Before 0 s").is_some());
    user.click("Timeline");
    assert!(user.view().film_start.is_none() && !user.film().has_motion());
    assert!(user.0.try_run().is_ok());
}

#[test]
fn a_film_plays_through_its_edits_to_its_end_and_then_starts_again() {
    let mut user = User::new();
    user.view().speed = Speed::FLAT_OUT;
    user.click("Timeline");
    user.interface().canvas().active_mut().change_film(|film| film.seconds = 0.1);
    user.go_to_generation(50);
    user.drag(&[(0, 0), (1, 0), (1, 1), (0, 1)]);
    user.write("r");
    user.press(Modifiers::NONE, Key::Space);
    assert_eq!(user.cells(), []);
    for _ in 0..2 {
        user.play_to_the_end();
        assert_eq!((user.playhead(), user.cells().len()), ((0.1, 10_000), 4));
    }
}

#[test]
fn a_film_is_slid_along_the_generations_to_end_on_one() {
    let mut user = User::new();
    for (generation, start, seconds) in [(412, 112, 10.0), (100, 1, 3.3)] {
        user.go_to_generation(generation);
        user.click("Timeline");
        user.click("Film");
        user.click("End at this generation");
        assert_eq!(
            (user.view().film_start, user.playhead()),
            (Some(Generation(start)), (seconds, generation))
        );
        user.go_along_ruler(0.0);
        user.go_along_ruler(1.0);
        assert_eq!(user.playhead(), (seconds, generation));
        user.click("Timeline");
    }
}

#[test]
fn the_diamond_sets_a_keyframe_at_the_playhead_and_a_wave_is_chosen_in_the_lane() {
    let mut user = User::new();
    let movement = |user: &mut User| user.film().stages[1].motion.get("strength").cloned();
    let times = |user: &mut User| movement(user).unwrap().keys().iter().map(|key| key.at).collect::<Vec<_>>();
    user.click("Lab tone");
    user.click("Keyframe for strength");
    assert!(times(&mut user) == [0.0] && user.is_keyframed_here("strength"));
    user.go_along_ruler(0.4);
    assert!(!user.is_keyframed_here("strength"));
    user.slide("Strength");
    assert!(movement(&mut user).unwrap().keys()[1].value < 0.3 && user.is_keyframed_here("strength"));
    user.go_along_ruler(0.7);
    user.click("Keyframe for strength");
    assert_eq!(times(&mut user), [0.0, 4.0, 7.0]);
    user.click("Keyframe for strength");
    assert_eq!(times(&mut user), [0.0, 4.0]);

    user.0.get_by_label("Lab tone strength keyframe 1").click_secondary();
    user.wait();
    user.click("Linear");
    user.press(Modifiers::NONE, Key::Escape);
    assert_eq!(movement(&mut user).unwrap().keys()[0].easing, Easing::Linear);
    user.click("How lab tone strength moves");
    user.click("Sine");
    assert!(matches!(movement(&mut user), Some(Movement::Wave { .. })));
    user.click("Stop moving");
    assert!(movement(&mut user).is_none());
    user.press(Modifiers::COMMAND, Key::Z);
    assert!(movement(&mut user).is_some());
}

#[test]
fn the_camera_has_keyframes_at_two_times_and_goes_with_the_playhead() {
    let mut user = User::new();
    user.write("K");
    assert!(user.is_keyframed_here("the camera"));
    user.go_along_ruler(1.0);
    user.view().camera.drag([-800.0, 0.0]);
    let far = user.camera_across();
    user.click("Keyframe for the camera");
    user.go_along_ruler(0.5);
    assert!(far > 50.0 && (user.camera_across() - far / 2.0).abs() < 0.01);
    let [key, ruler] = ["Camera keyframe 2", "Ruler"].map(|label| user.0.get_by_label(label).rect().center());
    let path = [key, key - vec2(20.0, 0.0), pos2(ruler.x, key.y)];
    user.drag_over(&path, PointerButton::Primary, Modifiers::NONE);
    assert!((user.camera_across() - far).abs() < 0.01);

    // A camera that was aimed anew replaces the keyframe, and a second click removes it.
    user.view().camera.drag([80.0, 0.0]);
    user.wait();
    user.click("Keyframe for the camera");
    assert!(user.film().motion["camera_x"].keys()[1].value < far);
    user.write("r");
    assert_eq!(user.camera_across(), 0.0);
    user.click("Camera keyframe 2");
    user.click("Keyframe for the camera");
    assert_eq!(user.film().motion["camera_x"].keys().len(), 1);
}

#[test]
fn a_look_is_a_keyframe_that_the_panel_edits_and_undo_takes_back() {
    let mut user = User::new();
    let first = user.view().look.clone();
    user.click("Timeline");
    user.go_along_ruler(0.5);
    user.click("Keyframe for the look");
    user.click("Ember look");
    let film = user.film();
    assert!(
        film.alone(0) == first && film.time_of(1) == 5.0 && film.alone(1).draws_like(&look_named("ember"))
    );
    assert_eq!(film.blend_at(4.5).next_share, Some(0.5));
    assert!(user.interface().status().active().tab.is_dirty);

    user.go_along_ruler(0.2);
    assert!(user.view().look == first && user.film() == film);
    user.go_along_ruler(0.8);
    user.view().look.cells.gap = 0.25;
    user.wait();
    assert_eq!([0, 1].map(|place| user.film().alone(place).cells.gap), [first.cells.gap, 0.25]);
    user.write(".");
    assert_eq!(user.film().time_of(2), 8.0);
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.film().later_looks.len(), 1);

    user.click("Look keyframe 1");
    user.click("Keyframe for the look");
    assert!(user.film().later_looks.is_empty() && user.view().look.theme == look_named("ember").theme);
}

#[test]
fn the_keyframes_of_a_film_outlast_any_look_and_stay_in_their_tab() {
    let mut user = User::new();
    user.write("K");
    assert!(user.interface().status().active().tab.is_dirty);
    let camera = user.film().motion;
    let mut with_flight = look_named("neon");
    crate::media::set_in_look(&mut with_flight, "motion.camera_x={keys=[[0,5],[2,9]]}").unwrap();
    for look in [look_named("ink"), with_flight.clone()] {
        user.interface().handle_event(Event::Look(Box::new(look.clone())));
        user.wait();
        assert!(user.film().theme == look.theme && user.film().motion == camera);
    }
    user.go_along_ruler(0.5);
    user.click("Keyframe for the look");
    user.click("Ember look");
    user.press(Modifiers::COMMAND, Key::N);
    assert!(!user.film().has_motion() && user.film().theme == look_named("ember").theme);
    assert!(user.0.query_by_label("Ruler").is_none());
    let has_motion =
        |request: &WindowRequest| matches!(request, WindowRequest::RememberLook(look) if look.has_motion());
    assert!(!user.0.state().for_window.iter().any(has_motion));

    // A tab with no flight takes that of a look file.
    user.interface().handle_event(Event::Look(Box::new(with_flight.clone())));
    user.wait();
    assert!(user.film().motion == with_flight.motion && user.camera_across() == 5.0);
}

#[test]
fn a_photo_has_a_playhead_and_keyframes_but_no_camera() {
    let mut user = User::new();
    user.interface().paste_photo(&egui::ColorImage::filled([8, 8], egui::Color32::GRAY));
    user.wait();
    assert!(user.0.query_by_label("Timeline").is_none());
    user.click("Lab tone");
    user.click("Keyframe for strength");
    user.go_along_ruler(0.3);
    assert!(user.framing().cue.seconds == 3.0 && user.framing().cue.is_paused);
    assert!(user.0.query_by_label("Keyframe for the camera").is_none());
    user.press(Modifiers::NONE, Key::Enter);
    assert!(!user.framing().cue.is_paused);
}

#[test]
fn the_ruler_of_a_video_spans_it_and_seeks_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let look = Look::default();
    let mut frames = (0..24).map(|red| Image { size: [1, 1], pixels: vec![[red, 0, 0, 255]] });
    let settings = EncodeSettings::new([1, 1], 24, 2, &look);
    save_frames(&settings, &path, &mut || Ok(frames.next().unwrap())).unwrap();
    let mut user = User::new();
    user.interface().chose(files::Purpose::Open, path);
    user.wait();
    user.click("Timeline");
    user.go_along_ruler(0.9);
    let frame = |user: &mut User| user.interface().status().active().photo.as_ref().unwrap().playhead.start;
    while frame(&mut user) != 21 {
        user.0.state_mut().driver.workspace.tick(Instant::now());
        user.0.step();
    }
    user.click("Lab tone");
    user.click("Keyframe for strength");
    let film = user.film();
    assert_eq!((film.stages[1].motion["strength"].keys()[0].at, motion::length(&film)), (10.8, 12.0));
}

#[test]
fn the_bar_fits_the_smallest_window_folded_and_unfolded() {
    let mut user = User::new();
    user.0.set_size(vec2(800.0, 490.0));
    user.view().speed = Speed::at(12);
    user.view().step_size = 1 << 40;
    user.wait();
    for playhead in ["History", "Time"] {
        let labels = [Action::Reset.name(), "Speed and step", playhead, "Timeline"];
        let rects = labels.map(|label| user.0.get_all_by_label(label).last().unwrap().rect());
        assert!(rects.is_sorted_by(|left, right| left.right() <= right.left()), "{rects:?}");
        assert!(rects[3].right() <= user.0.get_by_label("Canvas").rect().right());
        assert!(user.0.get_by_label("Canvas").rect().height() > 240.0);
        user.click("Timeline");
    }
}
