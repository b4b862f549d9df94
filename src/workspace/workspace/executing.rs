//! Hands each command to the part of the workspace that owns the matter.

use std::time::Instant;

use anyhow::{Context as _, Result, anyhow};

use super::Workspace;
use crate::document::{Document, DocumentId, Operation, Recorder, ViewChange};
use crate::formats::rule_file::RuleSource;
use crate::formats::{self, SeveralPatterns};
use crate::life::{Rule, Transition};
use crate::media;
use crate::sim::Risk;
use crate::workspace::autosave::Urgency;
use crate::workspace::leaving::QuitStep;
use crate::workspace::show::Show;
use crate::workspace::task_backend::with_own_queue;
use crate::workspace::{
    Command, Event, PostChoice, Quit, Reach, Save, StudyKind, TabCommand, UnsavedWork, dispatch, leaving,
    questions, saving,
};

impl Workspace {
    /// A command that fails changes nothing, and leaves an error or a question among the events.
    pub fn execute(&mut self, command: Command) {
        self.autosaver.note_change(urgency_of(&command));
        while let Err(error) = self.try_execute(command.clone()) {
            if let Command::Tab(tab, command) = &command
                && let Some(&risk) = error.downcast_ref::<Risk>()
            {
                self.events.push(Event::Question(questions::risk(*tab, command.clone(), risk)));
                break;
            }
            if let Some(choice) = error.downcast_ref::<SeveralPatterns>() {
                self.events.push(Event::Choice(choice.clone()));
                break;
            }
            let may_retry = self.recover(&error);
            if !may_retry {
                self.events.push(Event::error(&error));
                break;
            }
        }
        self.sync_with_screen();
    }

    fn try_execute(&mut self, command: Command) -> Result<()> {
        let passed_on = self.scripts.intercept(command, &mut self.tabs, &self.budget, &mut self.events)?;
        let Some(command) = passed_on else { return Ok(()) };
        match command {
            Command::Open(path) if RuleSource::is_named_as_one(&path) => {
                self.open_rule(RuleSource::load(&path))?
            }
            Command::OpenText(text) if let Some(patterns) = formats::several_patterns_in(&text) => {
                self.events.push(Event::PostChoice(PostChoice { patterns, tab: None }))
            }
            Command::Tab(id, TabCommand::Paste(text))
                if let Some(patterns) = formats::several_patterns_in(&text) =>
            {
                self.events.push(Event::PostChoice(PostChoice { patterns, tab: Some(id) }))
            }
            Command::OpenText(text) | Command::Tab(_, TabCommand::Paste(text))
                if let Some(source) = RuleSource::of_text(&text, "the clipboard") =>
            {
                self.open_rule(source)?
            }
            Command::Tab(id, command) => self.execute_in_tab(id, command)?,
            Command::New => self.opener().open_empty()?,
            Command::NewSoup { soup, symmetry, runs } => self.opener().open_soup(soup, symmetry, runs)?,
            Command::Open(path) => self.opener().open_file(&path)?,
            Command::OpenText(text) => self.opener().open_text(&text)?,
            Command::OpenPattern(pattern) => self.opener().open(Document::of_pattern(*pattern).into())?,
            Command::OpenPhoto(photo) => {
                let document = Document::of_photo(photo, Some("Pasted picture".to_owned()));
                self.opener().open(document.into())?
            }
            Command::Seed(id, seeding) => self.opener().seed(id, seeding)?,
            Command::Duplicate(id) => self.opener().duplicate(id)?,
            Command::Reload(id) => self.opener().reload(id)?,
            Command::FindFilm(id, path) => self.tabs.get_mut(id)?.find_video(&path)?,
            Command::Reopen => self.opener().reopen()?,
            Command::Save(save) => self.save(save)?,
            Command::Close { tab, discards } => {
                leaving::close(&mut self.tabs, &self.budget, tab, discards, &mut self.events)?
            }

            Command::Activate(id) => {
                self.tabs.activate(id)?;
                self.check_file();
            }
            Command::MoveTab(id, index) => self.tabs.move_to(id, index)?,
            Command::ShowBeside(id) => self.tabs.show_beside(id)?,
            Command::ToggleSplit => self.toggle_split()?,
            Command::SetLinks(links) => self.tabs.set_links(links),
            Command::StartShow => self.start_show()?,
            Command::KeepShow => {
                if let Some(show) = &mut self.show {
                    show.is_kept = true;
                }
            }
            Command::EndShow => self.end_show()?,
            Command::ToggleRecording => self.toggle_recording(),

            Command::CheckFile => self.check_file(),
            Command::Study(id, study) => {
                let document = self.tabs.get_mut(id)?;
                let backend = with_own_queue(self.budget.backend())?;
                self.studies.start(study, document, backend)?
            }
            Command::StopStudy(kind) => self.studies.stop(kind),
            Command::Search(command) => self.searches.execute(command, self.budget.backend())?,
            Command::SaveText(path, text) => {
                formats::save_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
                self.events.push(Event::done(format!("Saved {}", path.display())));
            }
            Command::Export(id, export)
                if let frames @ [_, ..] = &media::existing_frames(&export.path)[..] =>
            {
                self.events.push(Event::Question(questions::existing_frames(frames, id, export.clone())))
            }
            Command::Export(id, mut export) | Command::ExportOverFrames(id, mut export) => {
                self.kernels.supply(&mut export.look);
                self.export_job.start_export(*export, self.tabs.get(id)?, self.budget.backend())?
            }
            Command::CopyPicture(id, mut export) => {
                self.kernels.supply(&mut export.look);
                self.export_job.start_copy(*export, self.tabs.get(id)?, self.budget.backend())?
            }
            Command::PreviewExport { tab, serial, mut request } => {
                // The sheet may still be asking about a tab that has just gone.
                let Ok(document) = self.tabs.get(tab) else { return Ok(()) };
                self.kernels.supply(&mut request.export.look);
                self.export_job.previews.request(serial, *request, document, self.budget.backend())
            }
            Command::StopExportPreview => self.export_job.previews.stop(),
            Command::CancelExport => self.export_job.cancel_export(),
            Command::OpenLook(path) => self.opener().open_look(&path)?,
            Command::SaveLook(path, look) => {
                media::save_look(&look, &path)?;
                self.events.push(Event::done(format!("Saved {}", path.display())));
            }
            Command::OpenPalette(stage, path) => self.opener().open_palette(Some(stage), &path)?,
            Command::OpenCube(stage, path) => self.opener().open_cube(Some(stage), &path)?,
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

            // The script runner has taken these.
            Command::Script(_) => {}

            Command::RestoreAutosaves => {
                self.restore_offer.accept(&mut self.tabs, &mut self.autosaver, &self.budget)?
            }
            Command::DeleteAutosaves => self.restore_offer.delete(),
            Command::Quit(quit) => self.quit(quit)?,
        }
        Ok(())
    }

    /// Carries out a command for one tab, and has a tab with a linked clock follow it.
    fn execute_in_tab(&mut self, id: DocumentId, command: TabCommand) -> Result<()> {
        let document = match self.tabs.get_mut(id) {
            // The window may still be moving the camera of a tab that has just gone.
            Err(_) if command.reach() == Reach::Passive => return Ok(()),
            document => document?,
        };
        let mirrored = matches!(command, TabCommand::Pause | TabCommand::Reset).then(|| command.clone());
        if command == TabCommand::Pause {
            self.studies.stop(StudyKind::Identify);
        }
        self.paste_namer.note(document, &command);
        dispatch::perform(document, command, &mut self.events)?;
        if let Some(link) = &mut self.clock_link
            && let Some(command) = mirrored
        {
            link.mirror(&command, &mut self.tabs)?;
        }
        Ok(())
    }

    /// Saves, and once the file is written carries out the command that waited for it.
    fn save(&mut self, save: Save) -> Result<()> {
        let then = save.then.clone();
        let is_written = saving::save(self.tabs.get_mut(save.tab)?, save, &mut self.events)?;
        if is_written && let Some(then) = then {
            self.execute(*then);
        }
        Ok(())
    }

    /// A split shows the tab that was hidden last, or a duplicate of the active tab if there is no other.
    fn toggle_split(&mut self) -> Result<()> {
        if self.tabs.beside().is_some() {
            self.tabs.show_one();
            return Ok(());
        }
        if self.tabs.hidden().is_empty() {
            let active = self.tabs.active_id();
            self.opener().duplicate(active)?;
        }
        self.tabs.show_beside(self.tabs.hidden()[0])
    }

    fn start_show(&mut self) -> Result<()> {
        if self.show.is_some() {
            return Ok(());
        }
        let source = self.tabs.active_id();
        self.tabs.show_one();
        self.opener().duplicate(source)?;
        self.show = Some(Show::start(&mut self.tabs, source, fastrand::Rng::new())?);
        Ok(())
    }

    fn toggle_recording(&mut self) {
        if self.recorder.is_none() {
            self.recorder = Some(Recorder::new(Instant::now()));
            return;
        }
        match self.end_recording() {
            Some(recording) => self.events.push(Event::Recorded(recording)),
            None => self.events.push(Event::warning("no cells were recorded")),
        }
    }

    /// Takes the next step towards the exit. Nothing is stopped before the user has agreed to it.
    fn quit(&mut self, quit: Quit) -> Result<()> {
        let work = self.work_under_way();
        if !work.is_empty() && !quit.stops_work {
            self.events.push(Event::Question(questions::running_work(&work, quit)));
            return Ok(());
        }
        self.scripts.finish(&mut self.tabs, &self.budget, &mut self.events);
        self.end_recording();
        self.end_show()?;
        let keeps_unsaved = quit.unsaved == Some(UnsavedWork::Keep);
        match leaving::quit(&mut self.tabs, quit) {
            QuitStep::Now(session) => {
                if keeps_unsaved {
                    self.autosaver.try_finish(&session).context("the tabs cannot be kept for next time")?;
                } else {
                    self.autosaver.finish(session);
                }
                self.store_search();
                self.events.push(Event::MayQuit);
            }
            QuitStep::AfterSaving(save) => {
                // A file dialog or a question may follow, and the user should see what it is about.
                self.tabs.activate(save.tab)?;
                self.execute(Command::Save(save));
            }
            QuitStep::Ask(question) => self.events.push(Event::Question(question)),
        }
        Ok(())
    }

    /// Names each thing that quitting would stop.
    fn work_under_way(&self) -> Vec<&'static str> {
        let mut work = Vec::new();
        if self.export_job.export_progress().is_some() {
            work.push("an export");
        }
        if self.scripts.is_running() {
            work.push("a script");
        }
        if self.recorder.is_some() {
            work.push("a recording");
        }
        work
    }

    /// Installs a rule, and switches the active tab to it. A photo has no rule, so an empty tab is opened for it.
    fn open_rule(&mut self, source: Result<RuleSource, String>) -> Result<()> {
        let source = source.map_err(|cause| anyhow!(cause))?;
        let transition = self.rule_files.install(source, None, &mut self.events)?;
        if self.tabs.active().simulation().is_none() {
            self.opener().open_empty()?;
        }
        self.set_transition(self.tabs.active_id(), transition);
        Ok(())
    }

    /// Changes a tab's rule and keeps its grid.
    pub(super) fn set_transition(&mut self, id: DocumentId, transition: Transition) {
        let topology = self.tabs.get(id).ok().and_then(Document::topology).unwrap_or_default();
        let edit = TabCommand::Edit(Operation::SetRule(Rule { transition, topology }));
        self.execute(Command::Tab(id, edit));
    }

    /// Notices whether another program has deleted or changed the active tab's file.
    fn check_file(&mut self) {
        if let Ok(document) = self.tabs.get_mut(self.tabs.active_id()) {
            document.look_for_file();
        }
        if self.tabs.active().has_newer_file() {
            self.events.push(Event::FileChanged(self.tabs.active_id()));
        }
    }
}

/// How soon the result of a command must be autosaved. A change of look is passive, and yet may be work.
fn urgency_of(command: &Command) -> Urgency {
    let changes_look = match command {
        Command::Tab(_, TabCommand::ChangeView(update)) => {
            update.changes.iter().any(|change| matches!(change, ViewChange::Look { .. }))
        }
        _ => false,
    };
    if changes_look || command.reach() > Reach::Passive { Urgency::Soon } else { Urgency::Later }
}
