//! A window's tabs as plain values, which is what an autosave holds.

use serde::{Deserialize, Serialize};

use crate::document::DocumentCopy;

/// What two tabs side by side have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    pub camera: bool,
    pub clock: bool,
}

/// A copy of a window's tabs, open and closed, that can be written on another thread.
///
/// `Tabs::session` makes one, and `Tabs::restore` opens it again.
#[derive(Clone, Debug, Default)]
pub struct WindowSession {
    pub tabs: Vec<DocumentCopy>,
    /// The closed tabs that hold work and can be reopened, oldest first.
    pub closed: Vec<DocumentCopy>,
    /// The active tab's index in `tabs`.
    pub active: usize,
    /// The indices in `tabs` of the left and the right pane.
    pub split: Option<[usize; 2]>,
    pub links: Links,
    /// The window has quit properly, so the user chose to keep any unsaved work that this holds.
    pub has_quit: bool,
}
