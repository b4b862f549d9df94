//! A window's tabs as plain values, which is what an autosave holds.

use serde::{Deserialize, Serialize};

use crate::document::DocumentCopy;

/// What two tabs side by side have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    pub camera: bool,
    pub clock: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub tabs: Vec<DocumentCopy>,
    /// Those that hold drawings and can be reopened, oldest first.
    pub closed: Vec<DocumentCopy>,
    /// These two are places in `tabs`.
    pub active: usize,
    pub split: Option<[usize; 2]>,
    pub links: Links,
    /// The window has quit properly, so the user chose to keep any unsaved work that this holds.
    pub has_quit: bool,
}
