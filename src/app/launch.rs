//! How the window starts.

use std::path::PathBuf;

use crate::document::Document;
use crate::engine::EnginePreference;
use crate::render::Look;
use crate::ui::ShowOptions;

/// What the command line asks of the window. The window takes it apart as it opens.
pub struct Launch {
    /// The document that is shown if there is no other.
    pub placeholder: Document,
    /// What the user named, a tab for each.
    pub documents: Vec<Document>,
    /// Rule files, and zips to choose from.
    pub others: Vec<PathBuf>,
    /// Warnings from before the window opened, which it shows.
    pub warnings: Vec<String>,
    /// The look to use in place of the one that was last used.
    pub look: Option<Look>,
    /// The files of the kernels that the user named, which run without a question.
    pub trusted_kernels: Vec<String>,
    pub preference: EnginePreference,
    pub device: Option<String>,
    /// The memory that HashLife may use.
    pub megabytes: Option<u32>,
    /// A show that starts as the window opens.
    pub show: Option<ShowOptions>,
    pub damps_flashing: bool,
}
