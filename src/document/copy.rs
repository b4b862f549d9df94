//! A document as plain data, for projects, autosaves, closed tabs and background work.

use std::sync::Arc;

use super::video_link::VideoLink;
use super::{FileLink, Photo, Recording, Step, View};
use crate::sim::{History, TimelineCopy};

/// What a tab holds. `C` is a `Simulation` in a document, and a `TimelineCopy` in a copy.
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
    pub content: Content<TimelineCopy>,
    pub file: Option<FileLink>,
    /// What a document with no file is called.
    pub name: Option<String>,
    /// The comments that it was opened with. Later ones are in the history.
    pub comments: Arc<Vec<String>>,
    pub view: View,
    pub recording: Option<Recording>,
    /// The film that the photo is a frame of, while that cannot be found.
    pub missing_video: Option<VideoLink>,
    /// The steps that undo can take back besides those of the history, oldest first.
    pub steps: Vec<Step>,
    /// Whether its look or its recording is work that is in no file.
    pub has_unsaved_style: bool,
}

impl DocumentCopy {
    /// A document with no file, no name and no past.
    pub fn new(content: Content<TimelineCopy>, view: View) -> Self {
        Self {
            content,
            file: None,
            name: None,
            comments: Arc::default(),
            view,
            recording: None,
            missing_video: None,
            steps: Vec::new(),
            has_unsaved_style: false,
        }
    }

    pub fn history(&self) -> Option<&History> {
        match &self.content {
            Content::Cells(timeline) => Some(&timeline.history),
            Content::Photo(_) | Content::Unread => None,
        }
    }

    /// Whether opening its file again would give all that it holds, apart from its view.
    pub fn is_all_in_file(&self) -> bool {
        let Some(file) = &self.file else { return false };
        let has_past = self.history().is_some_and(|history| history.length() > 0 || history.is_unsaved());
        let has_more =
            self.has_unsaved_style || self.recording.is_some() || self.steps.iter().any(Step::holds_work);
        !has_past && !has_more && !file.needs_rule_file
    }

    /// The same tab with nothing but its view, to be read from its file again.
    pub fn unread(self) -> Self {
        Self { file: self.file, name: self.name, ..Self::new(Content::Unread, self.view) }
    }
}
