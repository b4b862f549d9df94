//! What the window is told of every tab.

use std::path::PathBuf;

use crate::document::{Document, DocumentId};

/// What the bar of tabs shows of a tab, on screen or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabStatus {
    pub id: DocumentId,
    pub title: Option<String>,
    pub file: Option<PathBuf>,
    pub is_dirty: bool,
}

impl TabStatus {
    pub(super) fn of(document: &Document) -> Self {
        Self {
            id: document.id(),
            title: document.title(),
            file: document.file().map(|file| file.path.clone()),
            is_dirty: document.is_dirty(),
        }
    }

    /// The title, with a star for unsaved edits.
    pub fn label(&self) -> String {
        let star = if self.is_dirty { "*" } else { "" };
        let title = self.title.as_deref().unwrap_or(Document::UNTITLED);
        format!("{star}{title}")
    }
}
