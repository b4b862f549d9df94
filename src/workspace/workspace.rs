//! The workspace itself. It hands each command to the part that owns the matter, and is the one place that
//! recovers from a fault.

use std::time::Instant;

use anyhow::{Result, anyhow};

use super::StudyKind;
use super::autosave::{Autosaver, Recovery, Urgency};
use super::budget::Budget;
use super::clock_link::ClockLink;
use super::jobs::{Jobs, with_own_queue};
use super::kernels::Kernels;
use super::leaving::Leaving;
use super::opener::Opener;
use super::rule_files::RuleFiles;
use super::scripts::Scripts;
use super::show::Show;
use super::studies::Studies;
use super::tabs::Tabs;
use super::{
    Command, Event, Links, Opening, Quit, Reach, Status, TabCommand, dispatch, leaving, questions, saving,
};
use crate::document::{Document, DocumentId, Operation, Recorder, Recording, Sight, ViewChange};
use crate::engine::{self, Backend, EngineKind, is_device_fault};
use crate::formats::SeveralPatterns;
use crate::formats::rule_file::RuleSource;
use crate::life::{Rule, Transition};
use crate::media;
use crate::script::Folders;
use crate::sim::{HistoryLimits, Risk};
use crate::task::{POLL, Waker};

/// The tabs of one window, with all the work that goes on beside them.
///
/// `execute` carries out a command, and `tick` does a slice of whatever is under way. Both leave events to be taken, and
/// `status` says how things stand. After either, `settle` has brought the engines, the budget and the clock link in
/// line with the tabs on screen. It has no thread of its own; a `Worker` gives it one.
pub struct Workspace {
    tabs: Tabs,
    budget: Budget,
    clock_link: Option<ClockLink>,
    show: Option<Show>,
    recorder: Option<Recorder>,
    jobs: Jobs,
    studies: Studies,
    kernels: Kernels,
    rule_files: RuleFiles,
    scripts: Scripts,
    autosaver: Autosaver,
    /// What a crash left, until the user decides about it.
    offered: Vec<Recovery>,
    /// The tabs on screen when the budget was last shared.
    shown: Vec<DocumentId>,
    events: Vec<Event>,
}

impl Workspace {
    /// Makes no universe yet, so it is quick.
    pub fn new(backend: Backend, opening: Opening) -> Result<Self> {
        Self::with_budget(Budget::new(backend, HistoryLimits::default()), opening)
    }

    pub(super) fn with_budget(budget: Budget, opening: Opening) -> Result<Self> {
        let mut events = Vec::new();
        let found = opening
            .autosaves
            .as_deref()
            .map(|folder| Recovery::find_all(folder, &mut events))
            .unwrap_or_default();
        let (offered, certain): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|found| !found.unsaved().is_empty());
        let mut autosaver = Autosaver::new(opening.autosaves.clone());
        let kernels = Kernels::new(opening.autosaves.as_ref().map(|folder| folder.with_file_name("kernels")));
        let rule_files = RuleFiles::new(opening.rule_folder.clone());
        let script_data = opening.autosaves.as_ref().map(|folder| folder.with_file_name(Folders::DATA));
        let scripts = Scripts::new(script_data, opening.rule_folder.clone());
        let earlier = certain.into_iter().map(|recovery| autosaver.adopt(recovery)).collect();
        let mut tabs = opening.into_tabs(earlier, &mut events)?;
        tabs.all_mut().iter_mut().for_each(|document| budget.equip(document));
        if !offered.is_empty() {
            let labels: Vec<String> = offered.iter().flat_map(Recovery::unsaved).collect();
            events.push(Event::Question(questions::restore(&labels)));
        }
        let jobs = Jobs::default();
        let mut workspace = Self {
            tabs,
            budget,
            clock_link: None,
            show: None,
            recorder: None,
            jobs,
            studies: Studies::default(),
            kernels,
            rule_files,
            scripts,
            autosaver,
            offered,
            shown: Vec::new(),
            events,
        };
        workspace.settle();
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
        match self.tabs.get_mut(self.tabs.active_id())?.wake().map_err(anyhow::Error::from) {
            Err(error)
                if self.budget.backend().pinned != Some(EngineKind::OpenCl) && self.recover(&error) =>
            {
                self.start()
            }
            outcome => outcome,
        }
    }

    pub fn status(&self) -> Status {
        let status = Status::of(
            &self.tabs,
            &self.jobs,
            &self.studies,
            self.kernels.statuses(),
            self.backend().compute.is_some(),
        );
        Status {
            show: self.show.as_ref().map(|show| show.focus),
            is_recording: self.recorder.is_some(),
            ..status
        }
    }

    pub fn backend(&self) -> &Backend {
        self.budget.backend()
    }

    pub(super) fn kernels(&self) -> &Kernels {
        &self.kernels
    }

    /// Only a tab that is on screen, for drawing.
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

    /// A command that fails changes nothing, and leaves an error or a question among the events.
    pub fn execute(&mut self, command: Command) {
        self.autosaver.note_change(urgency_of(&command));
        while let Err(error) = self.try_execute(command.clone()) {
            if let (Command::Tab(tab, command), Some(&risk)) = (&command, error.downcast_ref::<Risk>()) {
                self.events.push(Event::Question(questions::risk(*tab, command.clone(), risk)));
                break;
            }
            if let Some(choice) = error.downcast_ref::<SeveralPatterns>() {
                self.events.push(Event::Choice(choice.clone()));
                break;
            }
            if !self.recover(&error) {
                self.events.push(Event::error(&error));
                break;
            }
        }
        self.settle();
    }

    /// Does a slice of the work of each tab on screen, and says when there will be more.
    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        let before: Vec<_> = self.shown().map(Document::version).collect();
        let (next_poll, has_changed) = self.scripts.tick(&mut self.tabs, &self.budget, &mut self.events);
        if has_changed {
            self.autosaver.note_change(Urgency::Soon);
            self.settle();
        }
        let mut next = vec![next_poll];
        match &self.clock_link {
            Some(link) => {
                let outcome = link.tick(&mut self.tabs);
                next.push(outcome.unwrap_or_else(|error| self.stop_after(&error, self.tabs.shown())));
            }
            None => {
                for id in self.tabs.shown() {
                    let outcome = self.tabs.get_mut(id).and_then(Document::tick);
                    next.push(outcome.unwrap_or_else(|error| self.stop_after(&error, vec![id])));
                }
            }
        }
        for id in self.tabs.shown() {
            let outcome = self.tabs.get_mut(id).and_then(|document| document.play(now));
            next.push(outcome.inspect_err(|error| self.events.push(Event::error(error))).ok().flatten());
        }
        if let Some(show) = &mut self.show {
            show.keeps_history = self.recorder.is_some();
            let tab = show.tab;
            let outcome = show.tick(&mut self.tabs, now);
            next.push(outcome.unwrap_or_else(|error| self.stop_after(&error, vec![tab])));
        }
        self.catch_up();
        if !self.shown().map(Document::version).eq(before) {
            self.autosaver.note_change(Urgency::Later);
        }
        next.push(self.jobs.poll(&mut self.events).then_some(now + POLL));
        next.push(self.studies.poll(&self.tabs, &mut self.events).then_some(now + POLL));
        let looks = self.shown.iter().filter_map(|&id| Some(&self.tabs.get(id).ok()?.view().look));
        next.push(self.kernels.tick(looks, self.budget.backend().compute.as_ref(), now));
        next.push((!self.scripts.is_running()).then(|| self.renew_rules(now)).flatten());
        next.push(self.autosaver.tick(&self.tabs, now, &mut self.events));
        next.into_iter().flatten().min()
    }

    /// Counts the cells on screen, and finds room on the device for those that want it.
    pub fn count(&mut self) {
        for id in self.tabs.shown() {
            if let Err(error) = self.tabs.get_mut(id).and_then(Document::count) {
                self.stop_after(&error, vec![id]);
                continue;
            }
            let lacks_room = self.tabs.get(id).is_ok_and(Document::has_outgrown_device);
            if lacks_room
                && self.budget.evict_hidden(&mut self.tabs)
                && let Ok(document) = self.tabs.get_mut(id)
            {
                document.retry_device();
            }
        }
    }

    /// Is told of each picture that the window is given.
    pub(super) fn record(&mut self, time: Instant, tab: DocumentId, sight: Sight<'_>) {
        if let Some(recorder) = &mut self.recorder
            && tab == self.tabs.active_id()
        {
            recorder.note(time, self.tabs.active(), sight);
        }
    }

    /// For a failure outside any command, such as in drawing.
    pub fn report(&mut self, error: &anyhow::Error) {
        if !self.recover(error) {
            self.events.push(Event::error(error));
        }
    }

    /// Writes at once what is not autosaved yet, for a window that goes without having been asked to quit.
    pub fn flush(&mut self) {
        self.scripts.finish(&mut self.tabs, &self.budget, &mut self.events);
        if self.end_recording().is_some() {
            self.autosaver.note_change(Urgency::Soon);
        }
        self.autosaver.flush(&self.tabs);
    }

    fn try_execute(&mut self, command: Command) -> Result<()> {
        let Some(command) = self.scripts.screen(command, &mut self.tabs, &self.budget, &mut self.events)?
        else {
            return Ok(());
        };
        match command {
            Command::Open(path) if RuleSource::is_named_as_one(&path) => {
                self.open_rule(RuleSource::load(&path))?
            }
            Command::OpenText(text) | Command::Tab(_, TabCommand::Paste(text))
                if let Some(source) = RuleSource::of_text(&text, "the clipboard") =>
            {
                self.open_rule(source)?
            }
            Command::Tab(id, command) => self.perform(id, command)?,
            Command::New => self.opener().open_empty()?,
            Command::NewSoup { soup, symmetry, runs } => self.opener().open_soup(soup, symmetry, runs)?,
            Command::Open(path) => self.opener().open_file(&path)?,
            Command::OpenText(text) => self.opener().open_text(&text)?,
            Command::OpenPattern(pattern) => self.opener().open(Document::of_pattern(*pattern).into())?,
            Command::OpenPhoto(photo) => {
                self.opener().open(Document::of_photo(photo, Some("Pasted picture".to_owned())).into())?
            }
            Command::Seed(id, seeding) => self.opener().seed(id, seeding)?,
            Command::Duplicate(id) => self.opener().duplicate(id)?,
            Command::Reload(id) => self.opener().reload(id)?,
            Command::FindFilm(id, path) => self.tabs.get_mut(id)?.find_video(&path)?,
            Command::Reopen => self.opener().reopen()?,
            Command::Save(save) => {
                let then = save.then.clone();
                if saving::save(self.tabs.get_mut(save.tab)?, save, &mut self.events)?
                    && let Some(then) = then
                {
                    self.execute(*then);
                }
            }
            Command::Close { tab, discards } => {
                leaving::close(&mut self.tabs, &self.budget, tab, discards, &mut self.events)?
            }

            Command::Activate(id) => {
                self.tabs.activate(id)?;
                self.check_file();
            }
            Command::MoveTab(id, index) => self.tabs.move_to(id, index)?,
            Command::ShowBeside(id) => self.tabs.show_beside(id)?,
            Command::ToggleSplit if self.tabs.beside().is_some() => self.tabs.show_one(),
            Command::ToggleSplit => {
                if self.tabs.hidden().is_empty() {
                    let active = self.tabs.active_id();
                    self.opener().duplicate(active)?;
                }
                self.tabs.show_beside(self.tabs.hidden()[0])?;
            }
            Command::SetLinks(links) => self.tabs.set_links(links),
            Command::StartShow if self.show.is_some() => {}
            Command::StartShow => {
                let source = self.tabs.active_id();
                self.tabs.show_one();
                self.opener().duplicate(source)?;
                self.show = Some(Show::start(&mut self.tabs, source, fastrand::Rng::new())?);
            }
            Command::EndShow => self.end_show()?,
            Command::ToggleRecording if self.recorder.is_none() => {
                self.recorder = Some(Recorder::new(Instant::now()))
            }
            Command::ToggleRecording => {
                let recording = self.end_recording();
                self.events.push(recording.map_or(Event::warning("no cells were recorded"), Event::Recorded));
            }

            Command::CheckFile => self.check_file(),
            Command::Study(id, study) => {
                self.studies.start(study, self.tabs.get_mut(id)?, with_own_queue(self.budget.backend())?)?
            }
            Command::StopStudy(kind) => self.studies.stop(kind),
            Command::SaveText(path, text) => {
                crate::formats::save_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
                self.events.push(Event::done(format!("Saved {}", path.display())));
            }
            Command::Export(id, export)
                if let frames @ [_, ..] = &media::existing_frames(&export.path)[..] =>
            {
                self.events.push(Event::Question(questions::existing_frames(frames, id, export.clone())))
            }
            Command::Export(id, mut export) | Command::ExportOverFrames(id, mut export) => {
                self.kernels.supply(&mut export.look);
                self.jobs.start_export(*export, self.tabs.get(id)?, self.budget.backend())?
            }
            Command::CopyPicture(id, mut export) => {
                self.kernels.supply(&mut export.look);
                self.jobs.start_copy(*export, self.tabs.get(id)?, self.budget.backend())?
            }
            Command::CancelExport => self.jobs.cancel_export(),
            Command::OpenLook(path) => self.opener().open_look(&path)?,
            Command::SaveLook(path, look) => {
                media::save_look(&look, &path)?;
                self.events.push(Event::done(format!("Saved {}", path.display())));
            }
            Command::OpenPalette(stage, path) => self.opener().open_palette(Some(stage), &path)?,
            Command::OpenKernel(stage, path) => {
                let file = self.opener().open_kernel(Some(stage), &path)?;
                self.kernels.allow(&file);
            }
            Command::NewKernel(stage, text) => {
                let file = self.kernels.trust.start_kernel(text)?;
                self.events.push(Event::done(format!(
                    "Wrote {file}. Open it in any editor; the picture follows each save."
                )));
                self.events.push(Event::Kernel(Some(stage), file));
            }
            Command::TrustKernel(file) => self.kernels.allow(&file),

            Command::Script(_) => {}

            Command::RestoreAutosaves => self.restore_offered()?,
            Command::DeleteAutosaves => self.offered.drain(..).for_each(Recovery::remove),
            Command::Quit(quit) => self.quit(quit)?,
        }
        Ok(())
    }

    /// Nothing is stopped before the user has agreed to it.
    fn quit(&mut self, quit: Quit) -> Result<()> {
        let under_way = [
            ("an export", self.jobs.export_progress().is_some()),
            ("a script", self.scripts.is_running()),
            ("a recording", self.recorder.is_some()),
        ];
        let work: Vec<&str> =
            under_way.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name).collect();
        if !work.is_empty() && !quit.stops_work {
            self.events.push(Event::Question(questions::running_work(&work, quit)));
            return Ok(());
        }
        self.scripts.finish(&mut self.tabs, &self.budget, &mut self.events);
        self.end_recording();
        self.end_show()?;
        match leaving::quit(&mut self.tabs, quit) {
            Leaving::Now(session) => {
                self.autosaver.finish(session);
                self.events.push(Event::MayQuit);
            }
            Leaving::AfterSaving(save) => {
                // A file dialog or a question may follow, and the user should see what it is about.
                self.tabs.activate(save.tab)?;
                self.execute(Command::Save(save));
            }
            Leaving::Ask(question) => self.events.push(Event::Question(question)),
        }
        Ok(())
    }

    /// Gives the recording to the active tab, or in a show to the tab that the show is of.
    fn end_recording(&mut self) -> Option<Recording> {
        let recording = self.recorder.take()?.finish(Instant::now())?;
        let source =
            self.show.as_ref().map(|show| show.source).filter(|&source| self.tabs.get(source).is_ok());
        self.tabs.get_mut(source.unwrap_or(self.tabs.active_id())).ok()?.set_recording(recording.clone());
        Some(recording)
    }

    fn perform(&mut self, id: DocumentId, command: TabCommand) -> Result<()> {
        let document = match self.tabs.get_mut(id) {
            // The window may still be moving the camera of a tab that has just gone.
            Err(_) if matches!(command, TabCommand::ChangeView(_) | TabCommand::Name(_)) => return Ok(()),
            document => document?,
        };
        let for_link = matches!(command, TabCommand::Pause | TabCommand::Reset).then(|| command.clone());
        if command == TabCommand::Pause {
            self.studies.stop(StudyKind::Identify);
        }
        dispatch::perform(document, command, &mut self.events)?;
        match self.clock_link.as_mut().zip(for_link) {
            Some((link, command)) => link.hear(&command, &mut self.tabs),
            None => Ok(()),
        }
    }

    /// Installs it, and switches the active tab to it.
    fn open_rule(&mut self, source: Result<RuleSource, String>) -> Result<()> {
        let transition =
            self.rule_files.install(source.map_err(|cause| anyhow!(cause))?, None, &mut self.events)?;
        if self.tabs.active().simulation().is_none() {
            self.opener().open_empty()?;
        }
        self.set_transition(self.tabs.active_id(), transition);
        Ok(())
    }

    fn set_transition(&mut self, id: DocumentId, transition: Transition) {
        let topology = self.tabs.get(id).ok().and_then(Document::topology).unwrap_or_default();
        self.execute(Command::Tab(id, TabCommand::Edit(Operation::SetRule(Rule { transition, topology }))));
    }

    fn renew_rules(&mut self, now: Instant) -> Option<Instant> {
        let shown = self.shown.iter().filter_map(|&id| self.tabs.get(id).ok());
        let (renewed, next) = self.rule_files.tick(shown, now, &mut self.events);
        for (old, new) in renewed {
            let users = self
                .shown()
                .filter(|document| document.rule().is_some_and(|rule| rule.transition.table() == Some(&old)));
            for id in users.map(Document::id).collect::<Vec<_>>() {
                self.set_transition(id, new.clone());
            }
            self.events.push(Event::done(format!("Reloaded {new}")));
        }
        next
    }

    fn end_show(&mut self) -> Result<()> {
        self.show.take().map_or(Ok(()), |show| show.end(&mut self.tabs, &self.budget, &mut self.events))
    }

    fn opener(&mut self) -> Opener<'_> {
        Opener::new(&mut self.tabs, &self.budget, &mut self.events)
    }

    fn check_file(&mut self) {
        if let Ok(document) = self.tabs.get_mut(self.tabs.active_id()) {
            document.look_for_file();
        }
        if self.tabs.active().has_newer_file() {
            self.events.push(Event::FileChanged(self.tabs.active_id()));
        }
    }

    fn restore_offered(&mut self) -> Result<()> {
        let known: Vec<DocumentId> = self.tabs.all().iter().map(Document::id).collect();
        for recovery in std::mem::take(&mut self.offered) {
            self.tabs.restore(self.autosaver.adopt(recovery))?;
        }
        let mut first_unsaved = None;
        for document in self.tabs.all_mut().iter_mut().filter(|document| !known.contains(&document.id())) {
            self.budget.equip(document);
            first_unsaved = first_unsaved.or(document.is_dirty().then_some(document.id()));
        }
        first_unsaved.filter(|_| !self.tabs.active().is_dirty()).map_or(Ok(()), |id| self.tabs.activate(id))
    }

    /// Brings everything in line with which tabs are now on screen.
    fn settle(&mut self) {
        if self.show.as_ref().is_some_and(|show| self.tabs.shown() != [show.tab]) {
            self.end_show().unwrap_or_else(|error| self.events.push(Event::error(&error)));
        }
        self.catch_up();
        while let Some((id, error)) =
            self.tabs.shown().into_iter().find_map(|id| Some((id, self.opener().read(id).err()?)))
        {
            self.events.push(Event::error(&error));
            if leaving::close(&mut self.tabs, &self.budget, id, true, &mut self.events).is_err() {
                break;
            }
        }
        let shown = self.tabs.shown();
        let active = self.tabs.active_id();
        for document in self.tabs.all_mut() {
            let id = document.id();
            if id != active {
                document.end_stroke();
            }
            if shown.contains(&id) && !self.shown.contains(&id) {
                document.resume();
            }
        }
        if std::mem::replace(&mut self.shown, shown) != self.shown {
            self.budget.share(&mut self.tabs);
        }
        self.clock_link = ClockLink::renew(self.clock_link.take(), &mut self.tabs);
    }

    fn catch_up(&mut self) {
        for document in self.tabs.all_mut() {
            document.catch_up();
        }
    }

    /// Returns whether what failed is worth trying again.
    fn recover(&mut self, error: &anyhow::Error) -> bool {
        let lacks_room =
            error.chain().filter_map(|cause| cause.downcast_ref()).any(engine::Error::is_lack_of_room);
        if lacks_room && self.budget.evict_hidden(&mut self.tabs) {
            return true;
        }
        if !is_device_fault(error) || !self.budget.leave_device(&mut self.tabs) {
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

    /// After a slice that failed. Returns when to try again, if at all.
    fn stop_after(&mut self, error: &anyhow::Error, tabs: Vec<DocumentId>) -> Option<Instant> {
        if self.recover(error) {
            return Some(Instant::now());
        }
        for id in tabs {
            if let Ok(document) = self.tabs.get_mut(id) {
                document.give_up();
            }
        }
        self.tabs.set_links(Links { clock: false, ..self.tabs.links() });
        self.clock_link = None;
        self.events.push(Event::error(&anyhow::anyhow!("the run has stopped: {error:#}")));
        None
    }
}

/// A change of look comes as the user looks around, and yet may be work.
fn urgency_of(command: &Command) -> Urgency {
    let changes_look = match command {
        Command::Tab(_, TabCommand::ChangeView(update)) => {
            update.changes.iter().any(|change| matches!(change, ViewChange::Look { .. }))
        }
        _ => false,
    };
    if changes_look || command.reach() > Reach::Passive { Urgency::Soon } else { Urgency::Later }
}
