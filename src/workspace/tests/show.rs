//! A show, with its clock and its generations moved by hand.

use super::*;
use crate::analysis::Activity;

impl Driver {
    fn start_show(text: &str) -> Self {
        let mut user = Self::of(text);
        let mut view = user.view();
        view.camera.resize([480, 320]);
        view.camera.fly_to(crate::picture::Viewport { zoom: 4.0, ..view.camera.view });
        view.speed = crate::sim::Speed::at(0);
        user.set_view(&view);
        user.finish(Command::StartShow);
        user
    }

    fn pass_seconds(&mut self, seconds: u32) {
        for _ in 0..seconds {
            self.document(self.id()).advance(30).unwrap();
            self.now += Duration::from_millis(1100);
            assert_eq!(self.arrive(), []);
        }
    }
}

#[test]
fn ash_and_empty_space_are_stirred_and_what_flies_off_is_dropped() {
    for text in ["2o$2o!", "x = 1, y = 1, rule = B3/S23:T90,60\n!", "x = 1, y = 1, rule = B3/S12345\n!"] {
        let mut user = Driver::start_show(text);
        let mut lively = 0;
        for _ in 0..40 {
            user.pass_seconds(3);
            let document = user.document(user.id());
            assert!(!document.is_dirty() && document.simulation().unwrap().history().memory() < 200_000);
            lively += u32::from(
                Activity::within(document.cells().unwrap(), Rect::centred(90, 60)).unwrap().cells > 20,
            );
        }
        assert!(lively >= 10, "{text}: {lively}");
        assert!(user.status().timeline.start().0 > 2500);
        assert!(Rect::centred(400, 400).encloses(user.cells().stats().bounds.unwrap()), "{text}");
    }
}

#[test]
fn a_gun_is_left_alone_and_the_camera_is_told_where_it_is() {
    let gun =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    let mut user = Driver::start_show(gun);
    user.pass_seconds(25);
    assert_eq!(user.status().edition, 0);
    let focus = user.workspace.status().show.unwrap().focus.unwrap();
    assert!(Rect::new(0, 0, 36, 9).grown(12).contains(focus));
}

#[test]
fn the_user_s_tab_is_untouched_and_the_copy_stays_only_if_it_was_painted_in() {
    for (paints, ending) in [(false, Command::EndShow), (true, Command::EndShow), (false, Command::New)] {
        let mut user = Driver::start_show(GLIDER);
        let source = user.workspace.status().tabs[0].id;
        user.pass_seconds(4);
        if paints {
            user.tab(TabCommand::Edit(Operation::Fill(Soup::new(Rect::centred(4, 4), 1.0, 1), 1)));
            user.pass_seconds(40);
        }
        let tabs = 1 + usize::from(paints || ending == Command::New);
        user.finish(ending);
        let status = user.workspace.status();
        assert_eq!(status.show, None);
        assert_eq!(status.tabs.len(), tabs);
        assert_eq!(status.active().tab.is_dirty, paints);
        assert_eq!(user.cells_in(source), cells_of(GLIDER));
    }
}

#[test]
fn undo_reaches_what_was_painted_early_in_a_long_show() {
    let mut user = Driver::start_show("2o$2o!");
    user.draw(block_at(30, 20));
    let painted = user.status().generation;
    user.pass_seconds(60);
    user.finish(Command::EndShow);
    user.go_to(painted.0);
    assert_eq!(user.cells().clipped(Rect::new(30, 20, 2, 2)), block_at(30, 20));
}

#[test]
fn a_show_in_which_the_camera_was_keyed_stays_as_a_tab() {
    let mut user = Driver::start_show(GLIDER);
    let look = look_of("ember", &["motion.camera_height={keys=[[0,10]]}"]);
    user.set_view(&View { look, ..user.view() });
    user.finish(Command::EndShow);
    assert_eq!((user.labels().len(), user.is_dirty()), (2, true));
}
