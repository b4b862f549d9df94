//! What the user did in the window, kept as changes and not as pictures, so that it can be filmed at any size.

use std::fmt;
use std::sync::Arc;

use crate::picture::Viewport;
use crate::render::{Look, motion};
use crate::sim::{Change, Replay};

/// One picture of a recording. The fields that it shares with `ShownPicture` mean the same.
pub struct Take {
    /// Seconds from the start of the recording.
    pub at: f64,
    /// The way to its cells, unless they follow from those of the take before. The first take has one.
    pub cut: Option<Replay>,
    /// What happened to the cells since the take before.
    pub changes: Vec<Change>,
    /// Takes with the same look share it.
    pub look: Arc<Look>,
    pub view: Viewport,
    pub seconds: f64,
    pub fade: f64,
    pub look_fades: u32,
}

/// A finished recording. It never changes, and its clones are equal to it and to nothing else.
#[derive(Clone)]
pub struct Recording {
    /// In order of time. There is at least one.
    pub takes: Arc<Vec<Take>>,
    pub seconds: f64,
}

impl Recording {
    pub fn frames(&self, frames_per_second: u16) -> u32 {
        ((self.seconds * f64::from(frames_per_second)).ceil() as u32).max(1)
    }

    /// The most steps of the past that any of its looks shows.
    pub fn memory_steps(&self) -> u32 {
        let looks = self.takes.chunk_by(|first, second| Arc::ptr_eq(&first.look, &second.look));
        looks.map(|takes| motion::at_greatest(&takes[0].look).memory_steps()).max().unwrap_or(0)
    }
}

impl PartialEq for Recording {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.takes, &other.takes)
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a recording of {} s", self.seconds)
    }
}
