//! What passes between the window and the worker thread.

use super::{Command, Event, Status};
use crate::drawing::{Framing, Shown};
use crate::frame::Frame;

/// A pane is named by its place, from the left.
/// After the two of the first window comes the projector's.
pub const MAX_PANES: usize = 3;
/// The pane that a projector shows. It is a second view of the tab in the first.
pub const PROJECTOR_PANE: usize = 2;

/// What the window, or a task that has ended, sends to the worker thread.
pub enum WorkerRequest {
    Command(Box<Command>),
    /// What a pane should show. `None` for a pane that is no longer on screen, whose frame then comes back.
    Framing(usize, Option<Box<Framing>>),
    /// Frames to draw into, each with its pane. Each comes back as `Reply::Frame`.
    Lend(Vec<(usize, Frame)>),
    /// Only wakes the thread.
    TaskEnded,
}

/// What the worker thread sends to the window.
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
