//! Keeps work from being lost: asks before unsaved edits are left, and autosaves.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};

use super::autosave::Slot;
use super::{Event, Opening, Scene};

/// An edit is autosaved this soon, and a run that nobody touches this often.
const AFTER_EDIT: Duration = Duration::from_secs(2);
const AFTER_RUN: Duration = Duration::from_secs(60);
/// For large patterns, the wait is this many times what the last autosave took.
const WAIT_AN_AUTOSAVE: u32 = 25;
const POLL: Duration = Duration::from_millis(100);

/// What the scene needs to know before it goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// Keep the unsaved edits, by saving them?
    Save,
    /// Keep what a crash left of this file, by opening it?
    Restore(Option<PathBuf>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Keep,
    Discard,
    Cancel,
}

/// What waits for an answer.
pub(super) enum Waiting {
    Open(Box<Opening>, Vec<String>),
    Quit,
    Restore(Slot),
}

pub(super) struct Keeper {
    /// `None` once autosaving has failed, or where there is no place for it.
    folder: Option<PathBuf>,
    slot: Option<Arc<Slot>>,
    writing: Option<JoinHandle<Result<Duration>>>,
    /// The revision and the last edit that are safe on disk.
    kept: (u64, u64),
    due: Option<Instant>,
    cost: Duration,
    waiting: Option<Waiting>,
}

impl Keeper {
    fn finish_writing(&mut self) -> Result<()> {
        if let Some(writing) = self.writing.take() {
            self.cost = writing.join().unwrap_or_else(|_| Err(anyhow!("its thread stopped")))?;
        }
        Ok(())
    }

    fn clear_slot(&mut self) {
        drop(self.finish_writing());
        if let Some(slot) = self.slot.take() {
            slot.remove();
        }
    }
}

impl Scene {
    /// Turns the questions on, and autosaving into `folder`.
    pub fn keep_work(&mut self, folder: Option<PathBuf>) {
        let abandoned = folder.as_deref().and_then(Slot::abandoned);
        self.events.extend(abandoned.as_ref().map(|slot| Event::Question(Question::Restore(slot.file()))));
        let (kept, waiting) = (self.version(), abandoned.map(Waiting::Restore));
        self.keeper = Some(Keeper {
            folder,
            slot: None,
            writing: None,
            kept,
            due: None,
            cost: Duration::ZERO,
            waiting,
        });
    }

    fn version(&self) -> (u64, u64) {
        (self.revision(), self.record.history.last_edit())
    }

    pub(super) fn has_unsaved_edits(&mut self) -> bool {
        Some(self.record.history.last_edit()) != self.record.history.source().saved_edit
    }

    /// Does what is waiting, or asks first if that would leave unsaved edits.
    pub(super) fn leave(&mut self, waiting: Waiting) -> Result<()> {
        let has_unsaved_edits = self.has_unsaved_edits();
        let Some(keeper) = self.keeper.as_mut().filter(|_| has_unsaved_edits) else {
            return self.go_on(waiting);
        };
        keeper.waiting = Some(waiting);
        self.events.push(Event::Question(Question::Save));
        Ok(())
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<()> {
        match (self.take_waiting(), answer) {
            (Some(Waiting::Restore(slot)), Answer::Discard) => slot.remove(),
            (Some(waiting @ Waiting::Restore(_)), Answer::Keep) | (Some(waiting), Answer::Discard) => {
                self.go_on(waiting)?
            }
            (Some(waiting), Answer::Keep) => {
                self.save()?;
                if !self.has_unsaved_edits() {
                    return self.go_on(waiting);
                }
                // The file has no name yet, so `SaveAs` goes on from here.
                if let Some(keeper) = &mut self.keeper {
                    keeper.waiting = Some(waiting);
                }
            }
            (None, _) | (_, Answer::Cancel) => {}
        }
        Ok(())
    }

    pub(super) fn take_waiting(&mut self) -> Option<Waiting> {
        self.keeper.as_mut()?.waiting.take()
    }

    pub(super) fn go_on(&mut self, waiting: Waiting) -> Result<()> {
        match waiting {
            Waiting::Open(opening, warnings) => {
                self.put_in_place(*opening, warnings)?;
                self.nothing_to_keep();
            }
            Waiting::Quit => {
                self.rest();
                self.nothing_to_keep();
                self.events.push(Event::MayQuit);
            }
            Waiting::Restore(slot) => {
                let (mut opening, warnings) = Opening::of_file(&slot.pattern_path(), None)?;
                (opening.source.path, opening.source.rewritable, opening.source.saved_edit) =
                    (slot.file(), None, None);
                self.go_on(Waiting::Open(Box::new(opening), warnings))?;
                if let Some(keeper) = &mut self.keeper {
                    keeper.slot = Some(Arc::new(slot));
                }
            }
        }
        Ok(())
    }

    /// The cells have just been opened, saved or given up.
    pub(super) fn nothing_to_keep(&mut self) {
        let version = self.version();
        if let Some(keeper) = &mut self.keeper {
            keeper.clear_slot();
            (keeper.kept, keeper.due) = (version, None);
        }
    }

    /// Autosaves if it is time, and says when to be called again.
    pub(super) fn autosave(&mut self) -> Option<Instant> {
        self.try_autosave().unwrap_or_else(|error| {
            if !self.leave_failed_device(&error) {
                self.keeper.as_mut()?.folder = None;
                self.warn(vec![format!("autosaving has failed and is now off: {error:#}")]);
            }
            None
        })
    }

    fn try_autosave(&mut self) -> Result<Option<Instant>> {
        let (now, version) = (Instant::now(), self.version());
        let is_possible = self.record.has_history() && !self.is_travelling();
        let Some(keeper) = &mut self.keeper else { return Ok(None) };
        if keeper.writing.as_ref().is_some_and(|writing| !writing.is_finished()) {
            return Ok(Some(now + POLL));
        }
        keeper.finish_writing()?;
        let Some(folder) = keeper.folder.clone().filter(|_| is_possible && version != keeper.kept) else {
            return Ok(None);
        };
        let wait = if version.1 == keeper.kept.1 { AFTER_RUN } else { AFTER_EDIT }
            .max(WAIT_AN_AUTOSAVE * keeper.cost);
        let due = *keeper.due.insert(keeper.due.map_or(now + wait, |due| due.min(now + wait)));
        if now < due {
            return Ok(Some(due));
        }
        let new_slot = || {
            Slot::create(&folder)
                .map(Arc::new)
                .with_context(|| format!("cannot write in {}", folder.display()))
        };
        let slot = keeper.slot.clone().map_or_else(new_slot, Ok)?;
        let source = self.record.history.source().clone();
        let document = self.record.universe.document(source.comments.to_vec())?;
        (keeper.slot, keeper.kept, keeper.due) = (Some(slot.clone()), version, None);
        keeper.writing = Some(thread::spawn(move || {
            slot.write(&document, source.path.as_deref()).map(|()| now.elapsed())
        }));
        Ok(Some(now + POLL))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::engine::Backend;
    use crate::life::{Blend, Point};
    use crate::scene::{Command, Notice};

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
        scene.keeper.as_mut().unwrap().due = Some(Instant::now());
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
            assert_eq!(
                scene.finish(Command::SaveAs(folder.path().join(name))).contains(&Event::MayQuit),
                quits
            );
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
}
