//! A workspace as a user drives it: commands in, cells out.

mod editing;
mod engines;
mod forum;
mod kernels;
mod many_tabs;
mod model;
mod pictures;
mod projects;
mod quitting;
mod random;
mod recovery;
mod routes;
mod rules;
mod safety;
mod saving;
mod searches;
mod show;
mod tabs;
mod undo;
mod worker;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use searches::home_with_stored_search;

use super::budget::Budget;
use super::*;
use crate::document::{
    CellStatus, Document, DocumentId, Grouping, Operation, PieceId, Placing, ShownPicture, View,
};
use crate::engine::Backend;
use crate::formats;
use crate::life::{Blend, Generation, Pattern, Point, Rect, Rule, Soup};
use crate::picture::Viewport;
use crate::render::Look;
use crate::render::stack::built_in_looks;
use crate::script::Source;
use crate::sim::HistoryLimits;

const GLIDER: &str = "bo$2bo$3o!";

fn document_of(text: &str) -> Document {
    Document::of_pattern(formats::read(text.as_bytes(), None).unwrap().pattern)
}

fn soup_of(rule: &str, side: i64) -> Document {
    Document::of_soup(rule.parse().unwrap(), Some(Soup::new(Rect::centred(side, side), 0.5, 1))).unwrap()
}

fn cells_of(text: &str) -> Pattern {
    formats::read(text.as_bytes(), None).unwrap().pattern.cells.to_pattern().unwrap()
}

fn block_at(x: i64, y: i64) -> Pattern {
    cells_of("2o$2o!").translated(x, y)
}

/// A look of the gallery, with settings as `--set` takes them.
fn look_of(name: &str, settings: &[&str]) -> Look {
    let (_, mut look) = built_in_looks().find(|(known, _)| *known == name).unwrap();
    for setting in settings {
        crate::media::set_in_look(&mut look, setting).unwrap();
    }
    look
}

fn opening(documents: Vec<Document>) -> Opening {
    let placeholder = Document::of_soup(Rule::default(), None).unwrap();
    Opening { placeholder, documents, look: None, autosaves: None, rule_folder: None }
}

fn error_in(events: &[Event]) -> &str {
    let [Event::Notice(Notice::Error(message))] = events else { panic!("wanted one error, got {events:?}") };
    message
}

fn has_error(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Notice(Notice::Error(_))))
}

fn question_in(events: &[Event]) -> &Question {
    let Some(Event::Question(question)) = events.last() else { panic!("wanted a question, got {events:?}") };
    question
}

fn choices_in(events: &[Event]) -> Vec<&str> {
    question_in(events).choices.iter().map(|(label, _)| *label).collect()
}

/// Stands in for the worker. Dropping it is a kill.
pub struct Driver {
    pub workspace: Workspace,
    /// The autosave's clock, which only `wait` moves.
    now: Instant,
}

impl Driver {
    pub fn empty() -> Self {
        Self::showing(Vec::new())
    }

    fn new(budget: Budget, opening: Opening) -> Self {
        let mut workspace = Workspace::with_budget(budget, opening).unwrap();
        workspace.start().unwrap();
        Self { workspace, now: Instant::now() }
    }

    fn on(backend: Backend, documents: Vec<Document>) -> Self {
        Self::new(Budget::new(backend, HistoryLimits::default()), opening(documents))
    }

    fn within(limits: HistoryLimits, document: Document) -> Self {
        Self::new(Budget::new(Backend::default(), limits), opening(vec![document]))
    }

    fn showing(documents: Vec<Document>) -> Self {
        Self::on(Backend::default(), documents)
    }

    fn of(text: &str) -> Self {
        Self::showing(vec![document_of(text)])
    }

    fn launch(autosaves: &Path) -> Self {
        let opening = Opening { autosaves: Some(autosaves.to_owned()), ..opening(Vec::new()) };
        Self::new(Budget::new(Backend::default(), HistoryLimits::default()), opening)
    }

    pub fn at_home(home: &Path) -> Self {
        let autosaves = Some(home.join("autosave"));
        let rule_folder = Some(home.join("rules"));
        let opening = Opening { autosaves, rule_folder, ..opening(Vec::new()) };
        Self::new(Budget::new(Backend::default(), HistoryLimits::default()), opening)
    }

    /// Carries the command through to its end.
    pub fn finish(&mut self, command: Command) -> Vec<Event> {
        self.workspace.execute(command);
        self.arrive()
    }

    pub fn cells(&mut self) -> Pattern {
        self.cells_in(self.id())
    }

    /// Ticks until no tab on screen is on its way to another generation, and returns the events.
    fn arrive(&mut self) -> Vec<Event> {
        let is_on_its_way =
            |pane: &PaneStatus| pane.cells.as_ref().is_some_and(|cells| cells.progress.is_some());
        loop {
            self.workspace.tick(self.now);
            if !self.workspace.status().panes.iter().any(is_on_its_way) {
                break;
            }
        }
        self.workspace.count();
        self.workspace.take_events()
    }

    /// Moves the clock on a minute, and ticks until autosaves, exports and searches are done.
    pub fn wait(&mut self) -> Vec<Event> {
        self.now += Duration::from_secs(60);
        loop {
            let next = self.workspace.tick(self.now);
            let is_due_soon = next.is_some_and(|next| next < self.now + Duration::from_millis(400));
            if !is_due_soon && !self.workspace.awaits_task() {
                break;
            }
            std::thread::yield_now();
        }
        self.workspace.take_events()
    }

    /// Waits twice, since what the first wait finishes may make more work due.
    fn rest(&mut self) -> Vec<Event> {
        let mut events = self.wait();
        events.extend(self.wait());
        events
    }

    fn id(&self) -> DocumentId {
        self.workspace.status().active_id()
    }

    fn document(&mut self, id: DocumentId) -> &mut Document {
        self.workspace.documents().iter_mut().find(|document| document.id() == id).unwrap()
    }

    fn cells_in(&mut self, id: DocumentId) -> Pattern {
        self.document(id).cells().unwrap().read(Rect::EVERYWHERE).unwrap()
    }

    fn status(&self) -> CellStatus {
        self.workspace.status().cells().unwrap().clone()
    }

    fn pane(&self) -> PaneStatus {
        self.workspace.status().active().clone()
    }

    fn view(&self) -> View {
        self.pane().view
    }

    fn set_view(&mut self, view: &View) {
        let update =
            ViewUpdate { changes: self.view().changes_to(view), grouping: Grouping::NewStep, serial: 0 };
        self.tab(TabCommand::ChangeView(update));
    }

    fn population(&self) -> u128 {
        self.status().count.stats.population.0
    }

    /// The labels of all tabs, with a star for unsaved edits and the active one in brackets.
    fn labels(&self) -> Vec<String> {
        let label = |tab: &TabStatus| {
            let label = tab.label();
            if tab.id == self.id() { format!("[{label}]") } else { label }
        };
        self.workspace.status().tabs.iter().map(label).collect()
    }

    fn is_dirty(&self) -> bool {
        self.workspace.status().active().tab.is_dirty
    }

    fn tab(&mut self, command: TabCommand) -> Vec<Event> {
        self.finish(Command::Tab(self.id(), command))
    }

    fn go_to(&mut self, generation: u128) -> Vec<Event> {
        self.tab(TabCommand::GoTo(Generation(generation)))
    }

    fn edit(&mut self, operation: Operation) -> Vec<Event> {
        self.tab(TabCommand::Edit(operation))
    }

    fn draw(&mut self, cells: Pattern) -> Vec<Event> {
        let mut events = self.edit(Operation::Paint(cells, Blend::Add));
        events.extend(self.edit(Operation::EndStroke));
        events
    }

    fn place(&mut self, piece: PieceId, cells: Pattern) -> Vec<Event> {
        let area = cells.stats().bounds.unwrap();
        self.tab(TabCommand::PlacePiece(
            piece,
            Operation::Place { cells, area, placing: Placing::Or, origin: None },
        ))
    }

    /// Makes a recording of one picture.
    fn record(&mut self) {
        self.finish(Command::ToggleRecording);
        let View { look, seconds, .. } = self.view();
        let sight =
            ShownPicture { look: &look, view: Viewport::new([64, 48]), seconds, fade: 0.0, look_fades: 0 };
        self.workspace.record(Instant::now(), self.id(), sight);
        self.finish(Command::ToggleRecording);
    }

    fn start_script(&mut self, text: &str) {
        let source = Source::Text("a.lua".to_owned(), format!("local g = golly() {text}"));
        self.workspace.execute(Command::Script(ScriptCommand::Run(source)));
    }

    fn run_script(&mut self, text: &str) {
        self.start_script(text);
        while self.workspace.runs_script() {
            self.workspace.tick(self.now);
            std::thread::yield_now();
        }
        let events = self.arrive();
        assert_eq!(events.last(), Some(&Event::Script(ScriptEvent::Ended(None))));
    }

    fn open(&mut self, path: &Path) -> Vec<Event> {
        self.finish(Command::Open(path.to_owned()))
    }

    fn save(&mut self) -> Vec<Event> {
        self.finish(Command::Save(Save::of(self.id())))
    }

    fn save_as(&mut self, path: &Path) -> Vec<Event> {
        self.finish(Command::Save(Save::of(self.id()).under_new_name().to(path.to_owned())))
    }

    fn close(&mut self) -> Vec<Event> {
        self.finish(Command::Close { tab: self.id(), discards: false })
    }

    fn quit(&mut self) -> Vec<Event> {
        self.finish(Command::Quit(Quit::default()))
    }

    fn answer(&mut self, events: &[Event], choice: &str) -> Vec<Event> {
        let found = question_in(events).choices.iter().find(|(label, _)| *label == choice);
        let (_, command) = found.unwrap_or_else(|| panic!("no {choice} in {events:?}"));
        match command {
            Some(command) => self.finish(command.clone()),
            None => Vec::new(),
        }
    }

    /// What the file dialog does.
    fn choose(&mut self, events: &[Event], path: &Path) -> Vec<Event> {
        let [Event::NeedsPath(save)] = events else { panic!("wanted a file dialog, got {events:?}") };
        self.finish(Command::Save(save.clone().to(path.to_owned())))
    }
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else if entry.file_name() == "lock" {
            // It is empty, and Windows lets nobody read it while it is locked.
            fs::write(to.join("lock"), "").unwrap();
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
