//! What the sheet needs to know of a tab.

use std::path::PathBuf;
use std::sync::Arc;

use crate::document::{DocumentId, Photo, Recording};
use crate::export::{Annotations, Export, Framed, Reframing};
use crate::life::{Generation, Rule};
use crate::media::Film;
use crate::picture::{Size, Viewport};
use crate::render::{Camera, Look, motion};
use crate::sim::FilmPacing;
use crate::ui::canvas::Pane;
use crate::workspace::PaneStatus;

/// The active tab as it is on screen in one frame.
pub struct ExportSource {
    pub content: TabContent,
    pub look: Look,
    pub view: Viewport,
    pub rule: Rule,
    /// The clock of the look.
    pub seconds: f64,
    /// The generations in a step, and the steps a second unless it runs flat out.
    pub pace: (u128, Option<u32>),
    /// Which generation the tab's timeline has at each time, if it has a timeline.
    pub pacing: Option<FilmPacing>,
    pub is_moving: bool,
    pub recording: Option<Recording>,
    /// What the window draws over the cells to explain them.
    pub annotations: Annotations,
}

/// Tells one state of a tab's cells or photo from every other.
#[derive(Clone, PartialEq)]
pub struct TabContent {
    pub tab: DocumentId,
    pub photo: Option<Photo>,
    /// The generation and the edition of the cells.
    cells: Option<(Generation, u64)>,
}

impl ExportSource {
    pub fn of(pane: &Pane, status: &PaneStatus) -> Self {
        let cells = status.cells.as_ref();
        let is_playing = status.photo.as_ref().is_some_and(|photo| photo.playhead.is_playing);
        let pacing = pane.view.pacing().filter(|_| cells.is_some());
        let steps_per_second = match pacing {
            Some(pacing) => Some(pacing.steps_per_second),
            None => pane.view.speed.rate().map(|rate| rate as u32),
        };
        let source = Self {
            content: TabContent {
                tab: status.tab.id,
                photo: status.photo.clone(),
                cells: cells.map(|cells| (cells.generation, cells.edition)),
            },
            look: pane.whole_view().filtered_look(),
            view: pane.view.camera.view,
            rule: status.rule(),
            seconds: pane.timecode().seconds,
            pace: (pane.view.step_size, steps_per_second),
            pacing,
            is_moving: is_playing || cells.is_some_and(|cells| cells.is_moving()),
            recording: status.recording.clone(),
            annotations: Annotations::default(),
        };
        if cells.is_some() { source.with_cells_as_shown(pane) } else { source }
    }

    /// Takes over what the pane shows in place of the tab's look, such as the colours of a lesson, and over it.
    fn with_cells_as_shown(mut self, pane: &Pane) -> Self {
        if pane.is_plain || pane.other_look.is_some() {
            self.look = pane.look();
        }
        let has_counts = pane.shown().is_some_and(|shown| !shown.forecasts.is_empty());
        if has_counts {
            self.look = self.look.without_warps();
        }
        let has_legend = self.look.filmed(self.look.place_at(self.seconds)).theme.marks;
        Self { annotations: Annotations { has_counts, has_legend }, ..self }
    }

    pub fn photo(&self) -> Option<&Photo> {
        self.content.photo.as_ref()
    }

    /// The film that is open in the tab.
    pub fn film(&self) -> Option<&Arc<Film>> {
        self.photo()?.film.as_ref()
    }

    /// Shows all of a photo, since the frame's handles may lie anywhere on it.
    pub fn bring_photo_into_view(&self, camera: &mut Camera) {
        if let Some(photo) = self.photo() {
            camera.look_at(Some(photo.area()));
        }
    }

    /// The pixels within which the frame lies: those of the photo, or else those of the pane.
    pub fn extent(&self) -> Size {
        self.photo().map_or(self.view.size, |photo| photo.image.size)
    }

    /// Whether a film of the tab has a start and a length of its own, as one with a timeline or keyframes has.
    pub fn has_timeline(&self) -> bool {
        self.pacing.is_some() || motion::has_keys(&self.look)
    }

    pub fn reframing(&self) -> Reframing {
        Reframing::under(&self.look.filmed(self.look.place_at(self.seconds)), &self.rule)
    }

    /// An export of what is on screen, or of all of a photo. It has no path yet.
    pub fn still(&self) -> Export {
        let size = if self.photo().is_some() { self.look.output_size(self.extent()) } else { self.extent() };
        let still = Export::still(PathBuf::new(), self.look.for_still(self.seconds), size);
        Export {
            framed: Framed::View(self.view),
            seconds: self.seconds,
            annotations: self.annotations,
            ..still
        }
    }
}
