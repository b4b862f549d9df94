//! How a document is looked at.

use crate::life::{Rect, Selection};
use crate::render::stack::with_usual_stages;
use crate::render::{Camera, Look, PhotoMode, motion};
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
            look: motion::without_camera(other.look.clone()),
            has_filters: other.has_filters,
            speed: other.speed,
            ..self
        }
    }

    pub fn filtered_look(&self) -> Look {
        if self.has_filters { self.look.clone() } else { self.look.without_filters() }
    }
}
