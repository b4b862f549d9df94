//! The document itself. Its parts are private to the files beside this one, which make it, run it, change it, give
//! it an engine, and keep it in step with its file.

mod editing;
mod files;
mod making;
mod posting;
mod resources;
mod running;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::playback::Playback;
use super::saved_state::SavedState;
use super::selection_count::SelectionCount;
use super::undo::UndoStack;
use super::video_link::VideoLink;
use super::{CellStatus, Content, Cue, FileLink, Loss, Operation, Photo, PieceId, Recording, View};
use crate::life::{Population, Rule, Topology};
use crate::sim::{CellReader, History, Simulation, Snapshot, Timeline};
use crate::task::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DocumentId(u64);

/// A document that has just been read, with the warnings of its reader.
pub struct Opened {
    pub document: Document,
    pub warnings: Vec<String>,
}

impl From<Document> for Opened {
    fn from(document: Document) -> Self {
        Self { document, warnings: Vec::new() }
    }
}

/// The whole of one piece of work: its cells with their history or else its photo, its look and keys, its comments
/// and labels, its selection and its recording.
///
/// Whatever the user has made is in here, so a `DocumentCopy` of it is all that a project file or an autosave needs.
/// Every change to that work can be undone, in the one order that `UndoStack` keeps, and gives the document a star
/// until it is saved. A method that fails changes nothing.
pub struct Document {
    id: DocumentId,
    content: Content<Simulation>,
    file: Option<FileLink>,
    /// What the document is called while it has no file.
    name: Option<String>,
    /// The comments that it was opened with. Later ones are in the history.
    comments: Arc<Vec<String>>,
    view: View,
    /// The serial number of the window's last change to the view.
    view_serial: u64,
    /// The grid that the selection was made on. The selection is dropped when the grid changes.
    topology: Option<Topology>,
    recording: Option<Recording>,
    missing_video: Option<VideoLink>,
    undo: UndoStack,
    /// The look and the recording as they were last saved. `None` if they count as unsaved whatever they are.
    saved: Option<SavedState>,
    /// What the user has agreed that its pattern file will not hold.
    accepted_losses: Vec<Loss>,
    /// Whether its file was gone when it was last looked for.
    has_lost_file: bool,
    /// The piece that was placed last, and the edit that placed it.
    piece: Option<(PieceId, Operation)>,
    selected: SelectionCount,
    playback: Playback,
    /// Where the camera of its LifeViewer script has its origin, until that script has been followed.
    viewer_middle: Option<crate::life::Point>,
}

impl Document {
    pub const UNTITLED: &str = "Untitled";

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
        Version { document: self.id.0, revision: self.history().map_or(0, History::revision) }
    }

    pub fn content(&self) -> &Content<Simulation> {
        &self.content
    }

    pub fn history(&self) -> Option<&History> {
        self.simulation().map(Simulation::history)
    }

    pub fn cell_status(&self) -> Option<CellStatus> {
        self.simulation().map(CellStatus::of)
    }

    /// The cells in the selection as they were last counted, if the selection is still the same.
    pub fn selected_population(&self) -> Option<Population> {
        self.selected.population_of(self.view.selection.as_ref()?)
    }

    fn count_selection(&mut self) -> Result<()> {
        let version = self.version();
        match (&self.view.selection, &mut self.content) {
            (Some(selection), Content::Cells(simulation)) => {
                self.selected.renew(version, selection, simulation)
            }
            _ => Ok(()),
        }
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        match &self.content {
            Content::Cells(simulation) => Some(simulation),
            Content::Photo(_) | Content::Unread => None,
        }
    }

    fn simulation_mut(&mut self) -> Result<&mut Simulation> {
        let Content::Cells(simulation) = &mut self.content else { anyhow::bail!("this tab holds no cells") };
        Ok(simulation)
    }

    fn timeline_mut(&mut self) -> Option<&mut Timeline> {
        match &mut self.content {
            Content::Cells(simulation) => Some(simulation.timeline_mut()),
            Content::Photo(_) | Content::Unread => None,
        }
    }

    /// The present cells, however long it takes to get to them.
    pub fn cells(&mut self) -> Result<&mut dyn CellReader> {
        Ok(self.simulation_mut()?.timeline_mut().present()?)
    }

    /// The cells as far as they have got, which during a replay is some moment on the way. `None` without an engine.
    pub fn cells_so_far(&mut self) -> Option<&mut dyn CellReader> {
        Some(self.timeline_mut()?.universe_mut()?)
    }

    /// The cells at the start of its history.
    pub fn start(&self) -> Result<&Snapshot> {
        Ok(self.history().context("this tab holds no cells")?.start())
    }

    /// A copy of the present cells. If nothing has happened to them, no engine is made for it.
    pub fn present(&mut self) -> Result<Snapshot> {
        if self.history().is_some_and(|history| history.length() > 0) {
            return Ok(self.cells()?.snapshot()?);
        }
        self.start().cloned()
    }

    /// The present rule, or `None` unless the document holds cells.
    pub fn rule(&self) -> Option<Rule> {
        self.history().map(History::rule)
    }

    /// The present grid, or `None` unless the document holds cells.
    pub fn topology(&self) -> Option<Topology> {
        self.rule().map(|rule| rule.topology)
    }

    pub fn photo(&self) -> Option<&Photo> {
        match &self.content {
            Content::Photo(photo) => Some(photo),
            Content::Cells(_) | Content::Unread => None,
        }
    }

    /// Plays, pauses or seeks a film. Does nothing for other content.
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

    pub fn comments(&self) -> &Arc<Vec<String>> {
        self.history().and_then(History::comments).unwrap_or(&self.comments)
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn view_serial(&self) -> u64 {
        self.view_serial
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// The name of its file, or else the one that it was given.
    pub fn title(&self) -> Option<String> {
        match self.file.as_ref().and_then(|file| file.path.file_name()) {
            Some(name) => Some(name.to_string_lossy().into_owned()),
            None => self.name.clone(),
        }
    }

    pub fn label(&self) -> String {
        self.title().unwrap_or_else(|| Self::UNTITLED.to_owned())
    }

    /// Sets the name that shows while there is no file.
    pub fn set_name(&mut self, name: Option<String>) {
        self.name = name;
    }

    /// Whether it holds nothing that the user has made or opened, so that another may take its place.
    pub fn is_spare(&self) -> bool {
        self.file.is_none() && self.photo().is_none() && !self.has_drawing() && !self.is_dirty()
    }

    /// Whether someone has edited its cells by hand, saved or not.
    pub fn has_drawing(&self) -> bool {
        self.history().is_some_and(History::has_drawing)
    }
}
