//! The document itself: what it holds, where it came from, and whether that is on disk.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};

use super::playback::Playback;
use super::restarts::Restarts;
use super::selection_count::SelectionCount;
use super::{CellStatus, Content, Cue, DocumentCopy, FileLink, Operation, Photo, View};
use crate::formats::{self, FileKind, PatternFile};
use crate::life::{Blend, Generation, Label, Population, Rect, Rule, Selection, Soup, SoupSymmetry};
use crate::media;
use crate::sim::{Change, History, Simulation, Snapshot, Timeline, Universe};
use crate::task::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DocumentId(u64);

/// A document with what its reader had to say.
pub struct Opened {
    pub document: Document,
    pub warnings: Vec<String>,
}

impl From<Document> for Opened {
    fn from(document: Document) -> Self {
        Self { document, warnings: Vec::new() }
    }
}

pub struct Document {
    id: DocumentId,
    content: Content<Simulation>,
    file: Option<FileLink>,
    name: Option<String>,
    comments: Arc<Vec<String>>,
    view: View,
    /// What the pencil does in the stroke under way.
    pencil: Blend,
    selected: SelectionCount,
    playback: Playback,
    restarts: Restarts<Self>,
}

impl Document {
    pub const UNTITLED: &str = "Untitled";

    pub fn of_copy(DocumentCopy { content, file, name, comments, view }: DocumentCopy) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let content = match content {
            Content::Cells(history) => Content::Cells(Box::new(Simulation::new(*history))),
            Content::Photo(photo) => Content::Photo(photo),
            Content::Unread => Content::Unread,
        };
        let id = DocumentId(LAST_ID.fetch_add(1, Ordering::Relaxed));
        let mut document = Self {
            id,
            content,
            file,
            name,
            comments,
            view: view.clone(),
            pencil: Blend::Add,
            selected: SelectionCount::default(),
            playback: Playback::default(),
            restarts: Restarts::new(),
        };
        document.set_view(view);
        document
    }

    fn untitled(content: Content<History>, sight: Option<Rect>) -> Self {
        Self::of_copy(DocumentCopy {
            content,
            file: None,
            name: None,
            comments: Arc::default(),
            view: View::of(sight),
        })
    }

    pub fn of_snapshot(start: Snapshot) -> Self {
        // The cells are shown with their grid, unless they would be lost in it.
        let cells = start.expected_stats().bounds;
        let grid = start
            .rule
            .topology
            .grid()
            .filter(|grid| cells.is_none() || grid.width().max(grid.height()) <= 256);
        Self::untitled(Content::Cells(Box::new(History::new(start))), grid.or(cells))
    }

    pub fn of_pattern(PatternFile { cells, rule, generation, comments }: PatternFile) -> Self {
        let name = PatternFile::name_in(&comments).map(str::to_owned);
        Self {
            name,
            comments: comments.into(),
            ..Self::of_snapshot(Snapshot::of_cells(rule, generation, cells))
        }
    }

    /// With no soup, it is empty.
    pub fn of_soup(rule: Rule, soup: Option<Soup>) -> Result<Self> {
        if let Some(Soup { area, .. }) = soup {
            let [width, height] = rule.topology.sides();
            let fits = rule.topology.extent().encloses(area);
            ensure!(
                fits,
                "a soup of {}x{} does not fit the grid of {width}x{height}",
                area.width(),
                area.height()
            );
        }
        let name = soup.map(|soup| format!("Soup {}", soup.seed));
        Ok(Self { name, ..Self::of_snapshot(Snapshot::of_soup(rule, soup)) })
    }

    pub fn of_symmetric_soup(rule: Rule, soup: Soup, symmetry: SoupSymmetry) -> Result<Self> {
        let plain = Self::of_soup(rule.clone(), Some(soup))?;
        if symmetry == SoupSymmetry::default() {
            return Ok(plain);
        }
        let start = Snapshot::of_cells(
            rule,
            Generation::default(),
            symmetry.cells(&soup).map_err(anyhow::Error::msg)?,
        );
        Ok(Self { name: Some(format!("Soup {} {symmetry}", soup.seed)), ..Self::of_snapshot(start) })
    }

    pub fn of_photo(photo: Photo, name: Option<String>) -> Self {
        let sight = photo.area();
        Self { name, ..Self::untitled(Content::Photo(photo), Some(sight)) }
    }

    /// Reads a pattern or a photo. `rule` replaces the file's.
    pub fn open(path: &Path, rule: Option<Rule>) -> Result<Opened> {
        // Stamped first, so that a change during the reading is noticed later.
        let mut file = FileLink::new(path)?;
        let (mut document, warnings) = if media::holds_pictures(path) {
            (Self::of_photo(Photo::open(path)?, None), Vec::new())
        } else {
            let reading = formats::load(path, rule.clone())?;
            file.rewritable = reading.rewritable;
            file.generation = reading.pattern.generation;
            file.needs_rule_file =
                reading.pattern.rule.transition.table().is_some_and(|table| table.path.is_some());
            file.rule = rule;
            (Self::of_pattern(reading.pattern), reading.warnings)
        };
        document.file = Some(file);
        Ok(Opened { document, warnings })
    }

    /// What its file holds now, in the same view.
    pub fn reopen(&self) -> Result<Opened> {
        let file = self.file.as_ref().context("this tab has no file")?;
        let mut opened = Self::open(&file.path, file.rule.clone())?;
        opened.document.set_view(self.view.clone());
        Ok(opened)
    }

    /// Reads the file, if that is still to be done. Returns the reader's warnings.
    pub fn read(&mut self) -> Result<Vec<String>> {
        if !matches!(self.content, Content::Unread) {
            return Ok(Vec::new());
        }
        let Opened { document, warnings } = self.reopen()?;
        *self = Self { id: self.id, ..document };
        Ok(warnings)
    }

    pub fn copy(&self) -> DocumentCopy {
        let content = match &self.content {
            Content::Cells(simulation) => Content::Cells(Box::new(simulation.history().clone())),
            Content::Photo(photo) => Content::Photo(photo.clone()),
            Content::Unread => Content::Unread,
        };
        DocumentCopy {
            content,
            file: self.file.clone(),
            name: self.name.clone(),
            comments: self.comments.clone(),
            view: self.view.clone(),
        }
    }

    /// A document with no file that starts from the present moment.
    pub fn duplicate(&mut self) -> Result<Self> {
        let mut copy =
            DocumentCopy { file: None, name: Some(format!("{} copy", self.label())), ..self.copy() };
        copy.comments = self.comments().clone();
        let is_dirty = self.is_dirty();
        if let Content::Cells(simulation) = &mut self.content {
            let mut history = History::new(simulation.timeline_mut().present()?.snapshot()?);
            if is_dirty {
                history.mark_unsaved();
            }
            copy.content = Content::Cells(Box::new(history));
        }
        Ok(Self::of_copy(copy))
    }

    /// A copy under the same id, to be changed elsewhere and then adopted.
    pub fn fork(&mut self) -> Self {
        let content = match &mut self.content {
            Content::Cells(simulation) => Content::Cells(Box::new(simulation.fork())),
            Content::Photo(photo) => Content::Photo(photo.clone()),
            Content::Unread => Content::Unread,
        };
        Self {
            content,
            file: self.file.clone(),
            name: self.name.clone(),
            comments: self.comments.clone(),
            view: self.view.clone(),
            selected: SelectionCount::default(),
            playback: Playback::default(),
            restarts: Restarts::new(),
            ..*self
        }
    }

    /// Takes over all of a fork but its view.
    pub fn adopt(&mut self, fork: Self) {
        match (&mut self.content, fork.content) {
            (Content::Cells(simulation), Content::Cells(forked)) => simulation.adopt(*forked),
            (content, forked) => *content = forked,
        }
        (self.file, self.name, self.comments) = (fork.file, fork.name, fork.comments);
    }

    /// Starts from the cells of another, with its file, name and comments, and with no history.
    pub fn restart_as(&mut self, other: Self) -> Result<()> {
        let start = other.start()?.clone();
        self.simulation_mut()?.restart_from(start);
        (self.file, self.name, self.comments) = (other.file, other.name, other.comments);
        Ok(())
    }

    /// Starts from other cells, with no history.
    pub fn restart_from(&mut self, cells: Snapshot, is_saved: bool) -> Result<()> {
        self.comments = self.comments().clone();
        let simulation = self.simulation_mut()?;
        simulation.restart_from(cells);
        if !is_saved {
            simulation.timeline_mut().mark_unsaved();
        }
        Ok(())
    }

    /// Whether undo leads from this fork back to the document that it was made from, with no help.
    pub fn continues(&self, earlier: &Self) -> bool {
        let histories = self.simulation().zip(earlier.simulation());
        histories.is_some_and(|(ours, theirs)| ours.history().has_start_of(theirs.history()))
    }

    /// Lets undo lead back to a fork from before the history started anew.
    pub fn keep_for_undo(&mut self, before: Self) {
        self.restarts.forget_later();
        self.keep_earlier(before);
    }

    fn keep_earlier(&mut self, fork: Self) {
        let depth = fork.simulation().map_or(0, |simulation| simulation.history().depth());
        self.restarts.keep_earlier(fork.without_checkpoints(), depth);
    }

    /// Its last cells stay, so going back to it takes no replay.
    fn without_checkpoints(mut self) -> Self {
        self.timeline_mut().into_iter().for_each(|timeline| timeline.thin_checkpoints(0));
        self
    }

    pub fn undo(&mut self) -> Result<()> {
        if self.simulation_mut()?.history().before_gesture().is_some() {
            return self.simulation_mut()?.undo();
        }
        if let Some(earlier) = self.restarts.take_earlier() {
            let later = self.fork();
            self.adopt(earlier);
            let edition = self.edition();
            self.restarts.keep_later(later.without_checkpoints(), edition);
        }
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let history = self.simulation_mut()?.history();
        let (is_at_tip, edition) = (history.now() == history.tip(), self.edition());
        let Some(later) = is_at_tip.then(|| self.restarts.take_later(edition)).flatten() else {
            return self.simulation_mut()?.redo();
        };
        let earlier = self.fork();
        self.adopt(later);
        self.keep_earlier(earlier);
        Ok(())
    }

    pub fn cell_status(&self) -> Option<CellStatus> {
        let mut status = CellStatus::of(self.simulation()?);
        status.depth += self.restarts.depth();
        status.can_undo |= self.restarts.has_earlier();
        status.can_redo |= self.restarts.has_later(self.edition());
        Some(status)
    }

    /// It shows while there is no file.
    pub fn set_name(&mut self, name: Option<String>) {
        self.name = name;
    }

    /// For a file that is about to go away.
    pub fn forget_file(&mut self) {
        self.name = self.title();
        self.file = None;
        self.timeline_mut().into_iter().for_each(Timeline::mark_unsaved);
    }

    pub fn id(&self) -> DocumentId {
        self.id
    }

    /// Tells this document's present cells from all others.
    pub fn version(&self) -> Version {
        let revision = self.simulation().map_or(0, |simulation| simulation.timeline().revision());
        Version { document: self.id.0, revision }
    }

    /// As `version`, but the same at every moment of a timeline until it is edited.
    pub fn edition(&self) -> Version {
        Version {
            document: self.id.0,
            revision: self.simulation().map_or(0, |simulation| simulation.history().revision()),
        }
    }

    /// As last counted, if the selection is still the same.
    pub fn selected_population(&self) -> Option<Population> {
        self.selected.population_of(self.view.selection.as_ref()?)
    }

    pub fn count_selection(&mut self) -> Result<()> {
        match (self.version(), &self.view.selection, &mut self.content) {
            (version, Some(selection), Content::Cells(simulation)) => {
                self.selected.renew(version, selection, simulation)
            }
            _ => Ok(()),
        }
    }

    pub fn content(&self) -> &Content<Simulation> {
        &self.content
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        if let Content::Cells(simulation) = &self.content { Some(simulation) } else { None }
    }

    pub fn simulation_mut(&mut self) -> Result<&mut Simulation> {
        let Content::Cells(simulation) = &mut self.content else { anyhow::bail!("this tab holds no cells") };
        Ok(simulation)
    }

    pub fn timeline_mut(&mut self) -> Option<&mut Timeline> {
        if let Content::Cells(simulation) = &mut self.content {
            Some(simulation.timeline_mut())
        } else {
            None
        }
    }

    /// The present cells, for reading and drawing.
    pub fn universe(&mut self) -> Result<&mut Universe> {
        Ok(self.simulation_mut()?.timeline_mut().present()?)
    }

    /// The cells that it was opened with.
    pub fn start(&self) -> Result<&Snapshot> {
        Ok(self.simulation().context("this tab holds no cells")?.history().start())
    }

    /// A photo has the usual one.
    pub fn rule(&self) -> Rule {
        self.simulation().map(|simulation| simulation.history().rule()).unwrap_or_default()
    }

    pub fn photo(&self) -> Option<&Photo> {
        if let Content::Photo(photo) = &self.content { Some(photo) } else { None }
    }

    /// Does nothing unless it holds a film.
    pub fn cue(&mut self, cue: Cue) {
        if let Content::Photo(photo) = &mut self.content {
            self.playback.cue(cue, photo);
        }
    }

    /// Moves a film on. Returns when to call again.
    pub fn play(&mut self, now: Instant) -> Result<Option<Instant>> {
        let Content::Photo(photo) = &mut self.content else { return Ok(None) };
        self.playback.tick(photo, now)
    }

    pub fn file(&self) -> Option<&FileLink> {
        self.file.as_ref()
    }

    pub fn comments(&self) -> &Arc<Vec<String>> {
        self.simulation().and_then(|simulation| simulation.history().comments()).unwrap_or(&self.comments)
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn set_view(&mut self, view: View) {
        if let Content::Cells(simulation) = &mut self.content {
            simulation.set_speed(view.speed, view.step_size);
        }
        self.view = view;
    }

    /// The name of its file, or else the one that it was given.
    pub fn title(&self) -> Option<String> {
        let file = self.file.as_ref().and_then(|file| file.path.file_name());
        let file = file.map(|name| name.to_string_lossy().into_owned());
        file.or_else(|| self.name.clone())
    }

    pub fn label(&self) -> String {
        self.title().unwrap_or_else(|| Self::UNTITLED.to_owned())
    }

    /// Whether someone has edited its cells by hand, saved or not.
    pub fn has_drawing(&self) -> bool {
        self.simulation().is_some_and(|simulation| simulation.history().has_drawing())
    }

    /// Whether its edits differ from those on disk. Without a file, trying rules is no edit.
    pub fn is_dirty(&self) -> bool {
        let is_unsaved = self.simulation().is_some_and(|simulation| simulation.history().is_unsaved());
        is_unsaved && (self.file.is_some() || self.has_drawing())
    }

    /// Whether another program has changed its file, while there are no edits here that a reload would replace.
    pub fn has_newer_file(&self) -> bool {
        !matches!(self.content, Content::Unread)
            && !self.is_dirty()
            && self.file.as_ref().is_some_and(FileLink::has_changed)
    }

    /// The drawings that changes in the past have replaced since the last call, each as a document with no file.
    pub fn take_replaced(&mut self) -> Vec<DocumentCopy> {
        let Content::Cells(simulation) = &mut self.content else { return Vec::new() };
        let histories = simulation.take_replaced();
        let copy = |history: History| DocumentCopy {
            content: Content::Cells(Box::new(history)),
            file: None,
            name: Some(format!("{} (earlier)", self.label())),
            comments: self.comments.clone(),
            view: self.view.clone(),
        };
        histories.into_iter().map(copy).collect()
    }

    /// An edit that fails changes nothing. Returns a warning if cells were left out.
    pub fn edit(&mut self, operation: Operation) -> Result<Option<String>> {
        let (selection, lift, mut pencil) = (operation.new_selection(), operation.lift(), self.pencil);
        let warning = operation.perform(self.simulation_mut()?, &mut pencil)?;
        self.pencil = pencil;
        let comments = lift.map(|lift| Label::moved_in(self.comments(), |cell| lift.carried(cell)));
        if let Some(comments) = comments.filter(|comments| *comments != **self.comments()) {
            self.simulation_mut()?.edit_further(Change::Comments(comments.into()))?;
        }
        self.view.selection = selection.map(Selection::from).or(self.view.selection.take());
        Ok(warning)
    }

    /// The present cells, or those of another generation on the timeline, as a file holds them.
    pub fn pattern(&mut self, generation: Option<Generation>) -> Result<PatternFile> {
        let comments = self.comments().to_vec();
        let timeline = self.simulation_mut()?.timeline_mut();
        let Snapshot { cells, rule, generation, .. } = match generation {
            Some(generation) => {
                let moment =
                    timeline.history().find(generation).context("that generation is not on the timeline")?;
                timeline.replay_to(moment, 0).outcome(timeline.backend())?
            }
            None => timeline.present()?.snapshot()?,
        };
        Ok(PatternFile { cells, rule, generation, comments })
    }

    /// Writes what `pattern` gives, and makes that the document's file. Returns warnings.
    pub fn save(
        &mut self,
        path: &Path,
        kind: FileKind,
        generation: Option<Generation>,
    ) -> Result<Vec<String>> {
        let pattern = self.pattern(generation)?;
        let warnings = formats::save(&pattern, path, kind)?;
        self.file =
            Some(FileLink { rewritable: Some(kind), generation: pattern.generation, ..FileLink::new(path)? });
        let timeline = self.simulation_mut()?.timeline_mut();
        let history = timeline.history();
        timeline
            .mark_saved(generation.and_then(|generation| history.find(generation)).unwrap_or(history.now()));
        Ok(warnings)
    }
}
