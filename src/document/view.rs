//! How a document is looked at.

use crate::life::{Rect, Selection};
use crate::render::stack::with_usual_stages;
use crate::render::{Camera, Look, PhotoMode};
use crate::sim::Speed;

/// All that is chosen about a document besides its cells.
///
/// The document owns the look, the selection, the pace and the photo mode. The camera and the clock belong to the pane
/// that shows it, and the document only keeps what it was last told of them, so that it can be stored and shown again.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// The clock that the look moves by.
    pub seconds: f64,
    pub look: Look,
    /// Without this, the look's filters are all bypassed.
    pub has_filters: bool,
    pub selection: Option<Selection>,
    pub speed: Speed,
    /// The generations in a step.
    pub step_size: u128,
    pub photo_mode: PhotoMode,
}

/// A new value for one part of a view. The window and scripts send these, so that neither overwrites what it did
/// not change.
#[derive(Clone, Debug, PartialEq)]
pub enum ViewChange {
    Camera(Camera),
    Clock { seconds: f64 },
    Look { look: Box<Look>, has_filters: bool },
    Selection(Option<Selection>),
    Pace { speed: Speed, step_size: u128 },
    PhotoMode(PhotoMode),
}

impl View {
    /// The default view, with a camera that keeps `sight` in the window.
    pub fn of(sight: Option<Rect>) -> Self {
        Self {
            camera: Camera::looking_at(sight),
            seconds: 0.0,
            look: with_usual_stages(Look::default()),
            has_filters: true,
            selection: None,
            speed: Speed::default(),
            step_size: 1,
            photo_mode: PhotoMode::default(),
        }
    }

    /// The changes that make this view into the other.
    pub fn changes_to(&self, new: &Self) -> Vec<ViewChange> {
        let mut changes = Vec::new();
        if self.camera != new.camera {
            changes.push(ViewChange::Camera(new.camera));
        }
        if self.seconds != new.seconds {
            changes.push(ViewChange::Clock { seconds: new.seconds });
        }
        if self.look != new.look || self.has_filters != new.has_filters {
            changes.push(ViewChange::Look { look: Box::new(new.look.clone()), has_filters: new.has_filters });
        }
        if self.selection != new.selection {
            changes.push(ViewChange::Selection(new.selection.clone()));
        }
        if self.speed != new.speed || self.step_size != new.step_size {
            changes.push(ViewChange::Pace { speed: new.speed, step_size: new.step_size });
        }
        if self.photo_mode != new.photo_mode {
            changes.push(ViewChange::PhotoMode(new.photo_mode));
        }
        changes
    }

    pub fn apply(&mut self, change: ViewChange) {
        match change {
            ViewChange::Camera(camera) => self.camera = camera,
            ViewChange::Clock { seconds } => self.seconds = seconds,
            ViewChange::Look { look, has_filters } => {
                self.look = *look;
                self.has_filters = has_filters;
            }
            ViewChange::Selection(selection) => self.selection = selection,
            ViewChange::Pace { speed, step_size } => {
                self.speed = speed;
                self.step_size = step_size;
            }
            ViewChange::PhotoMode(mode) => self.photo_mode = mode,
        }
    }

    pub fn filtered_look(&self) -> Look {
        if self.has_filters { self.look.clone() } else { self.look.without_filters() }
    }
}

impl ViewChange {
    /// Whether it only reports what belongs to the pane.
    pub fn is_of_pane(&self) -> bool {
        matches!(self, Self::Camera(_) | Self::Clock { .. })
    }
}
