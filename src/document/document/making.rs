//! The ways in which a document comes to be, other than from a file.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use super::{Document, DocumentId};
use crate::document::playback::Playback;
use crate::document::saved_state::SavedState;
use crate::document::selection_count::SelectionCount;
use crate::document::undo::UndoStack;
use crate::document::{Content, DocumentCopy, Photo, View};
use crate::formats::PatternFile;
use crate::life::{Cells, Generation, Rect, Rule, Soup, SoupSymmetry, TILE};
use crate::render::{Look, motion};
use crate::sim::{History, Simulation, Snapshot};

/// A grid up to this side is shown whole. On a larger one the cells would be lost from sight.
const LARGEST_GRID_IN_SIGHT: i64 = 256;

impl Document {
    pub fn of_copy(copy: DocumentCopy) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let DocumentCopy {
            content,
            file,
            name,
            comments,
            view,
            recording,
            missing_video,
            steps,
            has_unsaved_style,
        } = copy;
        let content = match content {
            Content::Cells(timeline) => Content::Cells(Box::new(Simulation::new(*timeline))),
            Content::Photo(photo) => Content::Photo(photo),
            Content::Unread => Content::Unread,
        };
        let saved = (!has_unsaved_style).then(|| SavedState::new(&view, recording.as_ref()));
        let mut document = Self {
            id: DocumentId(LAST_ID.fetch_add(1, Ordering::Relaxed)),
            content,
            file,
            name,
            comments,
            view,
            view_serial: 0,
            topology: None,
            recording,
            missing_video,
            undo: UndoStack::new(steps),
            saved,
            accepted_losses: Vec::new(),
            has_lost_file: false,
            piece: None,
            selected: SelectionCount::default(),
            playback: Playback::default(),
            viewer_middle: None,
        };
        document.topology = document.topology();
        document.follow_pace();
        document
    }

    pub fn of_snapshot(start: Snapshot) -> Self {
        let cells = start.expected_stats().bounds;
        let is_shown_whole =
            |grid: &Rect| cells.is_none() || grid.width().max(grid.height()) <= LARGEST_GRID_IN_SIGHT;
        let grid = start.rule.topology.grid().filter(is_shown_whole);
        let content = Content::Cells(Box::new(History::new(start).into()));
        Self::of_copy(DocumentCopy::new(content, View::of(grid.or(cells))))
    }

    pub fn of_pattern(PatternFile { cells, rule, generation, comments }: PatternFile) -> Self {
        Self {
            name: PatternFile::name_in(&comments).map(str::to_owned),
            comments: comments.into(),
            ..Self::of_snapshot(Snapshot::of_cells(rule, generation, cells))
        }
    }

    /// A document that starts from a soup, or from no cells if there is none.
    pub fn of_soup(rule: Rule, soup: Option<Soup>) -> Result<Self> {
        if let Some(Soup { area, .. }) = soup {
            let [width, height] = rule.topology.sides();
            ensure!(
                rule.topology.extent().encloses(area),
                "a soup of {}x{} does not fit the grid of {width}x{height}",
                area.width(),
                area.height()
            );
        }
        let name = soup.map(|soup| format!("Soup {}", soup.seed));
        let start = match soup.zip(rule.transition.coloured()) {
            Some((soup, coloured)) => {
                let planes = 1 + rule.transition.age_bits();
                Cells::check_expansion(planes as f64 * soup.area.grown(TILE).area() / (TILE * TILE) as f64)?;
                Snapshot::of_cells(rule, Generation::default(), soup.in_colours(coloured.colours()))
            }
            None => Snapshot::of_soup(rule, soup),
        };
        Ok(Self { name, ..Self::of_snapshot(start) })
    }

    pub fn of_symmetric_soup(rule: Rule, soup: Soup, symmetry: SoupSymmetry) -> Result<Self> {
        let plain = Self::of_soup(rule.clone(), Some(soup))?;
        if symmetry == SoupSymmetry::default() {
            return Ok(plain);
        }
        let cells = symmetry.cells(&soup).map_err(anyhow::Error::msg)?;
        let name = Some(format!("Soup {} {symmetry}", soup.seed));
        Ok(Self { name, ..Self::of_snapshot(Snapshot::of_cells(rule, Generation::default(), cells)) })
    }

    pub fn of_photo(photo: Photo, name: Option<String>) -> Self {
        let view = View::of(Some(photo.area()));
        Self::of_copy(DocumentCopy { name, ..DocumentCopy::new(Content::Photo(photo), view) })
    }

    /// Gives a document that is not on screen yet its whole view. That is no step, and no unsaved work.
    pub fn set_view(&mut self, view: View) {
        self.view = view;
        if self.saved.is_some() {
            self.saved = Some(SavedState::new(&self.view, self.recording.as_ref()));
        }
        self.follow_pace();
    }

    /// Gives a new document the look and the speed of another. A project keeps its own.
    pub fn style_like(&mut self, other: &View) {
        if !self.is_project() {
            let look = other.present_look();
            self.set_view(View {
                look,
                has_filters: other.has_filters,
                speed: other.speed,
                ..self.view.clone()
            });
        }
    }

    /// As `style_like`, for a look alone.
    pub fn start_with_look(&mut self, look: Look) {
        if !self.is_project() {
            self.set_view(View { look, ..self.view.clone() });
        }
    }

    /// The document as plain data. What was undone of the undo stack is left out.
    pub fn copy(&self) -> DocumentCopy {
        let content = match &self.content {
            Content::Cells(simulation) => {
                Content::Cells(Box::new(simulation.timeline().copy(self.lead_in())))
            }
            Content::Photo(photo) => Content::Photo(photo.clone()),
            Content::Unread => Content::Unread,
        };
        DocumentCopy {
            content,
            file: self.file.clone(),
            name: self.name.clone(),
            comments: self.comments.clone(),
            view: self.view.clone(),
            recording: self.recording.clone(),
            missing_video: self.missing_video.clone(),
            steps: self.undo.done().to_vec(),
            has_unsaved_style: self.has_unsaved_style(),
        }
    }

    /// The generations before the present that the look's ages and trails are made from.
    pub(super) fn lead_in(&self) -> u128 {
        let steps = motion::at_greatest(&self.view.look).memory_steps();
        self.view.step_size.saturating_mul(steps.into())
    }

    /// A document with no file that starts from the present moment.
    pub fn duplicate(&mut self) -> Result<Self> {
        let has_unsaved_edits = self.has_unsaved_edits();
        let content = match &mut self.content {
            Content::Cells(simulation) => {
                let mut history = History::new(simulation.timeline_mut().present()?.snapshot()?);
                if has_unsaved_edits {
                    history.mark_unsaved();
                }
                Content::Cells(Box::new(history.into()))
            }
            Content::Photo(photo) => Content::Photo(photo.clone()),
            Content::Unread => Content::Unread,
        };
        // The film starts in a past that the copy does not have.
        let view = View { film_start: None, is_timeline_open: false, ..self.view.clone() };
        Ok(Self::of_copy(DocumentCopy {
            name: Some(format!("{} copy", self.label())),
            comments: self.comments().clone(),
            ..DocumentCopy::new(content, view)
        }))
    }

    /// A copy under the same id and with no undo stack, to be changed elsewhere and then adopted.
    pub fn fork(&mut self) -> Self {
        let content = match &mut self.content {
            Content::Cells(simulation) => Content::Cells(Box::new(simulation.fork())),
            Content::Photo(photo) => Content::Photo(photo.clone()),
            Content::Unread => Content::Unread,
        };
        let shell = DocumentCopy {
            file: self.file.clone(),
            name: self.name.clone(),
            comments: self.comments.clone(),
            ..DocumentCopy::new(Content::Unread, self.view.clone())
        };
        Self { id: self.id, content, topology: self.topology, ..Self::of_copy(shell) }
    }
}
