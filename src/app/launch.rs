//! How the window starts.

use std::path::PathBuf;

use crate::document::Document;
use crate::engine::EnginePreference;
use crate::render::Look;

pub struct Launch {
    /// Shown if there is nothing else.
    pub placeholder: Document,
    /// What the user named, a tab for each.
    pub documents: Vec<Document>,
    /// Rule files, and zips to choose from.
    pub others: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// In place of the one that was last used.
    pub look: Option<Look>,
    /// The files of those that the user named.
    pub trusted_kernels: Vec<String>,
    pub preference: EnginePreference,
    pub device: Option<String>,
    /// For HashLife.
    pub megabytes: Option<u32>,
    pub show: Option<ShowLaunch>,
    pub damps_flashing: bool,
}

/// What is `None` is as it was last chosen in the window.
pub struct ShowLaunch {
    pub looks: Option<Vec<Look>>,
    pub seconds_a_look: Option<u32>,
}
