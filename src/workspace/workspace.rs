//! The workspace itself: what it owns, and how it keeps that in line with the tabs on screen. It is the one place that
//! recovers from a fault.

mod executing;
mod ticking;

use std::time::Instant;

use anyhow::Result;

use super::autosave::{Autosaver, RestoreOffer, Urgency};
use super::budget::Budget;
use super::clock_link::ClockLink;
use super::export_job::ExportJob;
use super::kernels::Kernels;
use super::opener::Opener;
use super::paste_namer::PasteNamer;
use super::rule_files::RuleFiles;
use super::script_runner::ScriptRunner;
use super::searches::Searches;
use super::show::Show;
use super::studies::Studies;
use super::tabs::Tabs;
use super::{Event, Opening, ShowStatus, Status, leaving};
use crate::document::{Document, DocumentId, Recorder, Recording, ShownPicture};
use crate::engine::{self, Backend, EngineKind, is_device_fault};
use crate::script::Folders;
use crate::sim::HistoryLimits;
use crate::task::Waker;

/// The tabs of one window, with all the work that goes on beside them.
///
/// `execute` carries out a command, and `tick` does a slice of whatever is under way. Both leave events to be taken, and
/// `status` says how things stand. Whatever may change which tabs are on screen is followed by `sync_with_screen`, which
/// brings the engines, the budget and the clock link in line. It has no thread of its own; a `Worker` gives it one.
pub struct Workspace {
    tabs: Tabs,
    budget: Budget,
    clock_link: Option<ClockLink>,
    show: Option<Show>,
    recorder: Option<Recorder>,
    export_job: ExportJob,
    studies: Studies,
    searches: Searches,
    kernels: Kernels,
    paste_namer: PasteNamer,
    rule_files: RuleFiles,
    scripts: ScriptRunner,
    autosaver: Autosaver,
    restore_offer: RestoreOffer,
    /// The tabs on screen when the budget was last shared.
    shown: Vec<DocumentId>,
    events: Vec<Event>,
}

impl Workspace {
    /// Makes no universe yet, so it is quick. `start` makes the first.
    pub fn new(backend: Backend, opening: Opening) -> Result<Self> {
        Self::with_budget(Budget::new(backend, HistoryLimits::default()), opening)
    }

    pub(super) fn with_budget(budget: Budget, opening: Opening) -> Result<Self> {
        let mut events = Vec::new();
        let (restore_offer, unasked) = match &opening.autosaves {
            Some(folder) => RestoreOffer::find(folder, &mut events),
            None => (RestoreOffer::default(), Vec::new()),
        };
        let beside_autosaves =
            |name: &str| opening.autosaves.as_ref().map(|folder| folder.with_file_name(name));
        let mut autosaver = Autosaver::new(opening.autosaves.clone());
        let kernels = Kernels::new(beside_autosaves("kernels"));
        let searches = Searches::new(beside_autosaves("searches"));
        let rule_files = RuleFiles::new(opening.rule_folder.clone());
        let scripts = ScriptRunner::new(beside_autosaves(Folders::DATA), opening.rule_folder.clone());
        let mut earlier_sessions = Vec::new();
        for recovery in unasked {
            earlier_sessions.push(autosaver.adopt(recovery));
        }
        let mut tabs = opening.into_tabs(earlier_sessions, &mut events)?;
        for document in tabs.all_mut() {
            budget.configure(document);
        }
        if let Some(question) = restore_offer.question() {
            events.push(Event::Question(question));
        }
        let mut workspace = Self {
            tabs,
            budget,
            clock_link: None,
            show: None,
            recorder: None,
            export_job: ExportJob::default(),
            studies: Studies::default(),
            searches,
            kernels,
            paste_namer: PasteNamer::default(),
            rule_files,
            scripts,
            autosaver,
            restore_offer,
            shown: Vec::new(),
            events,
        };
        workspace.sync_with_screen();
        workspace.autosaver.note_change(Urgency::Soon);
        Ok(workspace)
    }

    /// The waker is called when a task has ended whose result the next tick should take.
    pub fn set_waker(&mut self, waker: Waker) {
        self.autosaver.waker = waker.clone();
        self.kernels.waker = waker;
    }

    /// Makes the active tab's universe. This fails if it cannot run as the command line said.
    pub fn start(&mut self) -> Result<()> {
        let Err(error) = self.tabs.get_mut(self.tabs.active_id())?.wake() else { return Ok(()) };
        let error = anyhow::Error::from(error);
        if self.budget.backend().pinned == Some(EngineKind::OpenCl) {
            return Err(error);
        }
        let may_retry = self.recover(&error);
        if may_retry { self.start() } else { Err(error) }
    }

    pub fn status(&self) -> Status {
        let status = Status::of(
            &self.tabs,
            &self.export_job,
            &self.studies,
            self.kernels.statuses(),
            self.backend().compute.is_some(),
        );
        Status {
            show: self.show.as_ref().map(|show| ShowStatus { focus: show.focus }),
            is_recording: self.recorder.is_some(),
            search: self.searches.status(),
            ..status
        }
    }

    pub fn backend(&self) -> &Backend {
        self.budget.backend()
    }

    pub(super) fn kernels(&self) -> &Kernels {
        &self.kernels
    }

    /// The document of a tab that is on screen, for drawing. `None` for any other tab.
    pub fn shown_mut(&mut self, id: DocumentId) -> Option<&mut Document> {
        self.tabs.get_mut(id).ok().filter(|_| self.shown.contains(&id))
    }

    pub fn shown(&self) -> impl Iterator<Item = &Document> {
        self.shown.iter().filter_map(|&id| self.tabs.get(id).ok())
    }

    #[cfg(test)]
    pub fn documents(&mut self) -> &mut [Document] {
        self.tabs.all_mut()
    }

    /// How many times a tab has been looked at.
    #[cfg(test)]
    pub fn tab_visits(&self) -> usize {
        self.tabs.visits()
    }

    #[cfg(test)]
    pub fn runs_script(&self) -> bool {
        self.scripts.is_running()
    }

    /// Whether a task is under way that has no progress to show, and will wake the thread when it ends.
    #[cfg(test)]
    pub fn awaits_task(&self) -> bool {
        self.autosaver.is_writing() || self.kernels.is_compiling()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Adds a picture that the window is given to the recording, if one is being made of that tab.
    pub(super) fn record(&mut self, time: Instant, tab: DocumentId, sight: ShownPicture<'_>) {
        if let Some(recorder) = &mut self.recorder
            && tab == self.tabs.active_id()
        {
            recorder.note(time, self.tabs.active(), sight);
        }
    }

    /// Recovers from, or tells the user of, a failure outside any command, such as in drawing.
    pub fn report(&mut self, error: &anyhow::Error) {
        let has_recovered = self.recover(error);
        if !has_recovered {
            self.events.push(Event::error(error));
        }
    }

    /// Writes at once what is not autosaved yet, for a window that goes without having been asked to quit.
    pub fn flush(&mut self) {
        let had_script = self.scripts.is_running();
        self.scripts.finish(&mut self.tabs, &self.budget, &mut self.events);
        let recording = self.end_recording();
        if had_script || recording.is_some() {
            self.autosaver.note_change(Urgency::Soon);
        }
        self.autosaver.flush(&self.tabs);
        self.store_search();
    }

    /// Pauses a running search before the window goes. A failure must not keep the window open.
    fn store_search(&mut self) {
        if let Err(error) = self.searches.pause() {
            log::warn!("{error:#}");
        }
    }

    /// Gives the recording to the active tab, or in a show to the tab that the show is of.
    fn end_recording(&mut self) -> Option<Recording> {
        let recording = self.recorder.take()?.finish(Instant::now())?;
        let tab = match &self.show {
            Some(show) if self.tabs.get(show.source).is_ok() => show.source,
            _ => self.tabs.active_id(),
        };
        self.tabs.get_mut(tab).ok()?.set_recording(recording.clone());
        Some(recording)
    }

    fn end_show(&mut self) -> Result<()> {
        match self.show.take() {
            Some(show) => show.end(&mut self.tabs, &self.budget, &mut self.events),
            None => Ok(()),
        }
    }

    fn opener(&mut self) -> Opener<'_> {
        Opener::new(&mut self.tabs, &self.budget, &mut self.events)
    }

    /// Brings the show, the engines, the budget and the clock link in line with which tabs are now on screen.
    fn sync_with_screen(&mut self) {
        if self.show.as_ref().is_some_and(|show| self.tabs.shown() != [show.tab]) {
            let outcome = self.end_show();
            if let Err(error) = outcome {
                self.events.push(Event::error(&error));
            }
        }
        self.tabs.end_inactive_strokes(&self.shown);
        self.catch_up();
        self.read_or_close_shown();
        let shown = self.tabs.shown();
        for &id in shown.iter().filter(|id| !self.shown.contains(id)) {
            if let Ok(document) = self.tabs.get_mut(id) {
                document.resume();
            }
        }
        if shown != self.shown {
            self.shown = shown;
            self.budget.share(&mut self.tabs);
        }
        self.clock_link = ClockLink::renew(self.clock_link.take(), &mut self.tabs);
    }

    /// Reads the files of restored tabs that have come on screen. A tab whose file cannot be read is closed, which
    /// may bring another unread one on screen.
    fn read_or_close_shown(&mut self) {
        while let Err((id, error)) = self.read_shown() {
            self.events.push(Event::error(&error));
            let discards = true;
            let closing = leaving::close(&mut self.tabs, &self.budget, id, discards, &mut self.events);
            if closing.is_err() {
                break;
            }
        }
    }

    /// Fails with the first tab on screen whose file cannot be read.
    fn read_shown(&mut self) -> Result<(), (DocumentId, anyhow::Error)> {
        for id in self.tabs.shown() {
            self.opener().read(id).map_err(|error| (id, error))?;
        }
        Ok(())
    }

    /// Lets each document turn what its cells have done meanwhile into steps of undo.
    fn catch_up(&mut self) {
        self.tabs.catch_up();
    }

    /// Frees memory or leaves a failed device, if the error calls for it. Returns whether what failed is worth trying again.
    fn recover(&mut self, error: &anyhow::Error) -> bool {
        let lacks_room =
            error.chain().filter_map(|cause| cause.downcast_ref()).any(engine::Error::is_lack_of_room);
        if lacks_room {
            let has_freed = self.budget.evict_hidden(&mut self.tabs);
            if has_freed {
                return true;
            }
        }
        if !is_device_fault(error) {
            return false;
        }
        let had_device = self.budget.leave_device(&mut self.tabs);
        if !had_device {
            return false;
        }
        self.kernels.blame_running();
        self.events.push(Event::LeftDevice);
        self.events.push(Event::warning(format!(
            "the OpenCL device failed ({}), so lifelens goes on without it. Cells that were on it are replayed.",
            error.root_cause()
        )));
        true
    }
}
