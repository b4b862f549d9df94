//! Work outlives a crash, and is not left without a question.

use std::fs;
use std::path::Path;

use super::*;
use crate::engine::Backend;
use crate::life::{Blend, Point};
use crate::scene::{Answer, Command, Notice, Opening};

fn window(folder: &Path) -> Scene {
    let mut scene = Scene::new(&Backend::default(), Opening::default()).unwrap();
    scene.keep_work(Some(folder.to_owned()));
    scene
}

fn paint(scene: &mut Scene, x: i64) {
    scene.finish(Command::Paint([Point::new(x, 5)].into_iter().collect(), Blend::Add));
    scene.finish(Command::EndStroke);
}

fn autosave_now(scene: &mut Scene) {
    scene.autosaver.as_mut().unwrap().due = Some(Instant::now());
    while scene.tick().is_some() {
        thread::yield_now();
    }
}

#[test]
fn only_unsaved_edits_raise_the_question() {
    let folder = tempfile::tempdir().unwrap();
    let (mut scene, asked) = (window(folder.path()), [Event::Question(Question::Save)]);
    scene.finish(Command::Step);
    assert_eq!(scene.finish(Command::Quit), [Event::MayQuit]);
    paint(&mut scene, 1);
    assert_eq!(scene.finish(Command::New(None)), asked);
    assert_eq!(scene.finish(Command::Answer(Answer::Cancel)), []);
    assert_eq!(
        (scene.cells().points(), scene.finish(Command::Quit)),
        (vec![Point::new(1, 5)], asked.to_vec())
    );
    scene.finish(Command::Undo);
    assert_eq!(scene.finish(Command::Quit), [Event::MayQuit]);
    paint(&mut scene, 2);
    scene.finish(Command::New(None));
    scene.finish(Command::Answer(Answer::Discard));
    assert!(scene.cells().is_empty());
}

#[test]
fn quitting_waits_for_the_save_and_stops_if_that_fails() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = window(folder.path());
    paint(&mut scene, 1);
    for (name, quits) in [("missing/a.rle", false), ("a.rle", true)] {
        scene.finish(Command::Quit);
        assert_eq!(scene.finish(Command::Answer(Answer::Keep)), [Event::NeedsPath]);
        assert_eq!(scene.finish(Command::SaveAs(folder.path().join(name))).contains(&Event::MayQuit), quits);
    }
    assert!(fs::read_to_string(folder.path().join("a.rle")).unwrap().contains("Pos=1,5"));
}

#[test]
fn a_crashed_window_is_offered_to_the_next_but_a_running_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let mut crashed = window(folder.path());
    paint(&mut crashed, 1);
    autosave_now(&mut crashed);
    assert_eq!(window(folder.path()).take_events(), []);
    drop(crashed);

    let mut later = window(folder.path());
    assert_eq!(later.take_events(), [Event::Question(Question::Restore(None))]);
    later.finish(Command::Answer(Answer::Keep));
    assert_eq!(later.cells().points(), [Point::new(1, 5)]);
    assert_eq!(later.finish(Command::Quit), [Event::Question(Question::Save)]);
    later.finish(Command::Answer(Answer::Discard));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn an_autosave_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["window-1.json", "window-1.pattern"] {
        fs::copy(Path::new("tests/fixtures/autosave-1").join(name), folder.path().join(name)).unwrap();
    }
    let mut scene = window(folder.path());
    assert_eq!(
        scene.take_events(),
        [Event::Question(Question::Restore(Some("/patterns/glider.rle".into())))]
    );
    scene.finish(Command::Answer(Answer::Keep));
    let status = scene.status();
    assert_eq!(
        (status.generation.0, status.rule.to_string(), &status.title[..]),
        (12, "B36/S23".to_owned(), "glider.rle")
    );
    assert_eq!((scene.cells().points()[0], &status.comments[0][..]), (Point::new(4, -3), "#N Glider"));
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_once() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut scene = window(&file.path().join("autosave"));
    for (x, warnings) in [(1, 1), (2, 0)] {
        paint(&mut scene, x);
        autosave_now(&mut scene);
        let is_warning = |event: &&Event| matches!(event, Event::Notice(Notice::Warning(text)) if text.contains("cannot write in"));
        assert_eq!(scene.take_events().iter().filter(is_warning).count(), warnings);
    }
}

#[test]
fn a_save_after_a_cancelled_file_dialog_does_not_quit() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = window(folder.path());
    paint(&mut scene, 1);
    scene.finish(Command::Quit);
    assert_eq!(scene.finish(Command::Answer(Answer::Keep)), [Event::NeedsPath]);
    assert_eq!(scene.finish(Command::Save), [Event::NeedsPath]);
    assert!(!scene.finish(Command::SaveAs(folder.path().join("a.rle"))).contains(&Event::MayQuit));
}
