//! The kinds of file that a document is saved as.

use std::path::Path;

use anyhow::Result;

use super::is_project;
use crate::formats::FileKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveFormat {
    /// Holds the whole document.
    Project,
    /// Holds the cells of one generation.
    Pattern(FileKind),
}

impl SaveFormat {
    pub fn of_path(path: &Path) -> Result<Self> {
        if is_project(path) {
            return Ok(Self::Project);
        }
        FileKind::of_path(path).map(Self::Pattern).map_err(|_| {
            anyhow::anyhow!(
                "cannot tell the format of {}: end the name in .rle, .cells or .mc, and add .gz to compress, \
                 or in .lifelens for a project",
                path.display()
            )
        })
    }
}
