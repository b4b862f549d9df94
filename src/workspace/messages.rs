//! What passes between the window and the worker thread.

use std::sync::Arc;

use super::{Command, Event, Status};
use crate::analysis::Forecast;
use crate::document::DocumentId;
use crate::frame::Frame;
use crate::picture::Viewport;
use crate::render::{Look, PhotoMode};

/// A pane is named by its place, from the left.
pub const MOST_PANES: usize = 2;

/// What the window wants to see in a pane.
#[derive(Clone, Debug, PartialEq)]
pub struct Framing {
    pub tab: DocumentId,
    pub view: Viewport,
    pub look: Look,
    pub photo_mode: PhotoMode,
    pub forecasts: bool,
    /// The looks to make thumbnails in, while the look panel is showing this tab.
    pub gallery: Option<Arc<[Look]>>,
    /// Rises with each change of look that the window should fade into.
    pub fades: u32,
    pub cue: ClockSetting,
    /// The camera keeps moving by itself.
    pub drifts: bool,
}

/// Where the user last put the clock of the look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClockSetting {
    /// Rises each time.
    pub serial: u32,
    pub seconds: f64,
}

/// What a frame holds.
pub struct Shown {
    pub tab: DocumentId,
    pub view: Viewport,
    /// The clock of the look, and the cue that it last took.
    pub seconds: f64,
    pub cue: u32,
    /// The share of the way to the next generation.
    pub phase: f64,
    pub fades: u32,
    pub forecasts: Vec<Forecast>,
}

pub enum Request {
    Command(Box<Command>),
    /// `None` for a pane that is no longer on screen.
    Framing(usize, Option<Box<Framing>>),
    Lend(usize, Frame),
    /// Starts a recording, or ends it with `Event::Recorded`.
    Record(bool),
}

pub enum Reply {
    /// A pane's lent frame: drawn, or with `None` if it did not suit or drawing failed.
    Frame(usize, Frame, Option<Shown>),
    Status(Box<Status>),
    /// The statuses before this reply take so many commands into account.
    Handled(u64),
    Event(Event),
    /// The workspace could not start, and the thread has ended.
    Failed(anyhow::Error),
}
