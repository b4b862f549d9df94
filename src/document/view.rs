//! How a document is looked at.

use crate::life::{Rect, Selection};
use crate::render::stack::with_usual_stages;
use crate::render::{Camera, Look, PhotoMode};
use crate::sim::Speed;

/// None of this is in the document's file, so changing it is no edit.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub look: Look,
    /// Off, the look's filters are all bypassed.
    pub has_filters: bool,
    pub selection: Option<Selection>,
    pub speed: Speed,
    /// The generations in a step.
    pub step_size: u128,
    pub photo_mode: PhotoMode,
}

impl View {
    pub fn of(sight: Option<Rect>) -> Self {
        Self {
            camera: Camera::looking_at(sight),
            look: with_usual_stages(Look::default()),
            has_filters: true,
            selection: None,
            speed: Speed::default(),
            step_size: 1,
            photo_mode: PhotoMode::default(),
        }
    }

    /// With the look and the speed of another.
    pub fn styled_like(self, other: &Self) -> Self {
        Self {
            look: other.look.clone().without_camera(),
            has_filters: other.has_filters,
            speed: other.speed,
            ..self
        }
    }

    /// With the selection of `new`, and those other parts of it that differ from `old`. The camera keeps its size.
    pub fn changed_like(mut self, old: &Self, new: &Self) -> Self {
        if old.camera != new.camera {
            let size = std::mem::replace(&mut self.camera, new.camera).view.size;
            self.camera.resize(size);
        }
        if (&old.look, old.has_filters) != (&new.look, new.has_filters) {
            (self.look, self.has_filters) = (new.look.clone(), new.has_filters);
        }
        let step_size = if old.step_size == new.step_size { self.step_size } else { new.step_size };
        Self { selection: new.selection.clone(), step_size, ..self }
    }

    pub fn filtered_look(&self) -> Look {
        if self.has_filters { self.look.clone() } else { self.look.without_filters() }
    }
}
