//! A document as plain data, for autosaves, closed tabs and background work.

use std::sync::Arc;

use super::{FileLink, Photo, View};
use crate::sim::History;

/// `C` is a `Simulation` in a document, and its `History` in a copy.
#[derive(Clone, Debug)]
pub enum Content<C> {
    Cells(Box<C>),
    Photo(Photo),
    /// Whatever the file holds, which is read when it is first needed.
    Unread,
}

/// All that it takes to make a document again. It shares the cells, so it is cheap.
#[derive(Clone, Debug)]
pub struct DocumentCopy {
    pub content: Content<History>,
    pub file: Option<FileLink>,
    /// For a document with no file.
    pub name: Option<String>,
    pub comments: Arc<Vec<String>>,
    pub view: View,
}

impl DocumentCopy {
    pub fn history(&self) -> Option<&History> {
        if let Content::Cells(history) = &self.content { Some(history) } else { None }
    }

    /// The same tab, but to be read from its file again. A tab stays as it is where the file alone is not enough.
    pub fn unread(self) -> Self {
        if self.file.as_ref().is_some_and(|file| file.needs_rule_file)
            && self.history().is_some_and(|history| !history.is_unsaved())
        {
            return self;
        }
        Self { content: Content::Unread, comments: Arc::default(), ..self }
    }
}
