//! The show, in the window and on a projector.

use super::*;
use crate::workspace::Notice;

impl User {
    /// Starts a show with the dialog as it opens, but for clicks on these choices.
    fn start_show(&mut self, choices: &[&str]) {
        self.press(Modifiers::NONE, Key::F9);
        for choice in choices {
            self.0.get_all_by_label(choice).last().unwrap().click();
            self.wait();
        }
        self.click("Start");
    }

    /// Starts a show on a projector of this size, with the looks changing every ten seconds.
    fn start_projecting(&mut self, size: [u32; 2]) {
        let options = ShowOptions { place: ShowPlace::Projector, looks: None, seconds_a_look: Some(10) };
        self.interface().start_show(options);
        self.wait();
        self.interface().show_mode().projector_size = Some(size);
        self.wait();
    }

    fn pass_seconds(&mut self, seconds: usize) {
        const FRAMES_A_SECOND: usize = 4;
        self.0.run_steps(seconds * FRAMES_A_SECOND);
    }

    fn projected(&mut self) -> Framing {
        self.interface().projector_framing().unwrap()
    }

    /// The words that are painted anywhere in the window.
    fn painted_words(&self) -> Vec<String> {
        fn collect(shape: &egui::Shape, words: &mut Vec<String>) {
            match shape {
                egui::Shape::Text(text) => words.push(text.galley.text().to_owned()),
                egui::Shape::Vec(shapes) => {
                    for shape in shapes {
                        collect(shape, words);
                    }
                }
                _ => {}
            }
        }
        let mut words = Vec::new();
        for clipped in &self.0.output().shapes {
            collect(&clipped.shape, &mut words);
        }
        words
    }
}

#[test]
fn a_show_begins_with_the_tab_s_look_goes_on_to_the_chosen_ones_and_still_paints() {
    let mut user = User::new();
    user.view().look.theme = look_named("comet").theme;
    user.start_show(&["Aurora"]);
    user.0.state_mut().for_window.clear();
    assert_eq!(user.interface().show_mode().place(), Some(ShowPlace::FullScreen));
    assert!(user.status().is_running);
    assert_eq!(user.framing().look.theme, look_named("comet").theme);
    user.pass_seconds(50);
    assert_eq!(user.framing().look.theme, look_named("ember").theme);
    assert_eq!(user.0.output().platform_output.cursor_icon, egui::CursorIcon::None);
    user.drag(&[(0, 0), (5, 0)]);
    assert!(user.interface().status().active().tab.is_dirty);
    user.press(Modifiers::NONE, Key::Escape);
    assert_eq!(user.interface().show_mode().place(), None);
    assert!(user.0.query_by_label("File").is_some());
    let requests = &user.0.state().for_window;
    assert!(!requests.iter().any(|request| matches!(request, WindowRequest::RememberLook(_))));
}

#[test]
fn looks_that_are_named_for_a_show_begin_with_its_very_first_picture() {
    let mut user = User::new();
    let source = user.framing().tab;
    let looks = Some(vec![look_named("ember"), look_named("neon")]);
    user.interface().start_show(ShowOptions { looks, ..ShowOptions::default() });
    while user.framing().tab == source {
        user.0.step();
    }
    // The rig takes in a status after the frame, so this is the first frame of the show.
    user.0.step();
    assert_eq!(user.framing().look.theme, look_named("ember").theme);
}

#[test]
fn no_word_lies_over_a_show_and_a_warning_waits_for_its_end() {
    let label = crate::formats::life_viewer::Label { cell: Point::new(0, 0), text: "Here".to_owned() };
    let mut user = User::new();
    user.interface().handle_event(Event::done("Saved".to_owned()));
    let tab = user.framing().tab;
    let comments = crate::document::Operation::SetComments(vec![label.comment()]);
    user.0.state_mut().driver.finish(Command::Tab(tab, crate::workspace::TabCommand::Edit(comments)));
    user.view().look.theme.marks = true;
    user.wait();
    assert!(user.painted_words().contains(&label.text));

    user.start_show(&[]);
    user.interface().handle_event(Event::done("Copied".to_owned()));
    user.interface().handle_event(Event::Notice(Notice::Warning("Something is amiss".to_owned())));
    user.drag_with(&[(0, 0), (3, 3)], PointerButton::Primary, Modifiers::SHIFT);
    assert_eq!(user.painted_words(), Vec::<String>::new());
    user.press(Modifiers::NONE, Key::F9);
    assert!(user.0.query_by_label("Something is amiss").is_some());
    assert!(user.0.query_by_label("Copied").is_none());
}

#[test]
fn the_dialog_offers_the_projector_first_where_there_is_a_second_monitor() {
    for (has_second_monitor, choices, place) in [
        (true, &[][..], ShowPlace::Projector),
        (true, &["On this screen"], ShowPlace::FullScreen),
        (false, &["On a projector"], ShowPlace::Projector),
    ] {
        let mut user = User::new();
        user.interface().set_second_monitor(has_second_monitor);
        user.start_show(choices);
        assert_eq!(user.interface().show_mode().place(), Some(place));
        assert_eq!(user.0.query_by_label("File").is_some(), place == ShowPlace::Projector);
    }
}

#[test]
fn a_projector_shows_the_same_cells_at_its_own_size_and_none_of_the_performer_s_aids() {
    for size in [[1920, 1080], [600, 1000]] {
        let mut user = User::new();
        user.view().look = Look::of(Warp::of_shape(Shape::Rotate));
        user.start_projecting(size);
        user.interface().canvas().toolbox_mut().take_up(crate::ui::tool::Tool::Rectangle);
        user.wait();
        let own = user.framing();
        let projected = user.projected();
        assert_eq!((projected.view.size, projected.view.centre), (size, own.view.centre));
        for axis in 0..2 {
            let cells = |framing: &Framing| f64::from(framing.view.size[axis]) / framing.view.zoom;
            assert!((cells(&own) - cells(&projected)).abs() < 0.5, "{size:?}");
        }
        assert!(projected.look.is_warped() && !own.look.is_warped());
    }
}

#[test]
fn a_look_that_the_performer_changes_is_projected_comes_round_again_and_outlasts_the_show() {
    let mut user = User::new();
    user.start_projecting([1920, 1080]);
    user.pass_seconds(4);
    user.view().look.first_mut::<Tone>(true).strength = 0.4;
    let strength = |user: &mut User| user.projected().look.active::<Tone>().next().map(|tone| tone.strength);
    user.pass_seconds(9);
    assert_eq!(strength(&mut user), Some(0.4));
    user.pass_seconds(5);
    assert_eq!(user.projected().look.theme, look_named("aurora").theme);
    user.pass_seconds(40);
    assert_eq!(strength(&mut user), Some(0.4));
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.interface().projector_framing().is_none());
    assert_eq!(user.interface().status().tabs.len(), 2);
}

#[test]
fn a_show_of_a_photo_has_no_divider_and_offers_no_look_that_is_only_for_cells() {
    let mut user = User::new();
    user.interface().paste_photo(&egui::ColorImage::filled([8, 8], egui::Color32::RED));
    user.wait();
    user.view().photo_mode.split = Some(0.5);
    user.press(Modifiers::NONE, Key::F9);
    assert!(user.0.query_by_label("Noir").is_some() && user.0.query_by_label("Teaching").is_none());
    user.click("Start");
    assert_eq!(user.interface().show_mode().place(), Some(ShowPlace::FullScreen));
    assert_eq!(user.framing().photo_mode.split, None);
}
