//! What a workspace starts with.

use std::path::PathBuf;

use anyhow::Result;

use super::Event;
use super::tabs::Tabs;
use super::window_session::WindowSession;
use crate::config::MAX_RECENT_FILES;
use crate::document::{Document, FileLink, Grouping, ViewChange};
use crate::render::Look;

/// What the command line and the platform's folders give a new workspace.
pub struct Opening {
    /// The tab that is shown if there is nothing else.
    pub placeholder: Document,
    /// What the user named. These come after the tabs of last time.
    pub documents: Vec<Document>,
    /// The look that the user named, for the tab that ends up active.
    pub look: Option<Look>,
    /// The folder of autosaves. Those of kernels and of scripts' data lie beside it.
    pub autosaves: Option<PathBuf>,
    /// Where rule files are installed.
    pub rule_folder: Option<PathBuf>,
}

impl Opening {
    /// The tabs of earlier sessions, and then the named ones. What is named again takes its old tab's place.
    pub(super) fn into_tabs(self, earlier: Vec<WindowSession>, events: &mut Vec<Event>) -> Result<Tabs> {
        let Self { placeholder, documents, look, .. } = self;
        let mut tabs = Tabs::new(placeholder);
        for session in earlier {
            tabs.restore(session)?;
        }
        let first = documents.first().map(Document::id);
        let last_active = tabs.active_id();
        // The window saves its settings for each file that it hears of, and would keep only the last few anyway.
        let files: Vec<&FileLink> = documents.iter().filter_map(Document::file).collect();
        for file in &files[files.len().saturating_sub(MAX_RECENT_FILES)..] {
            events.push(Event::UsedFile(file.path.clone()));
        }
        for document in documents {
            let earlier = match document.file() {
                Some(file) => tabs.find_file(&file.path).filter(|twin| !twin.is_dirty()),
                None => tabs.get(last_active).ok().filter(|active| is_soup(&document) && is_soup(active)),
            };
            match earlier.map(Document::id) {
                Some(earlier) => tabs.replace(earlier, document)?,
                None => tabs.open(document),
            }
        }
        tabs.activate(first.unwrap_or(tabs.active_id()))?;
        if let Some(look) = look {
            let change = ViewChange::Look { look: Box::new(look), has_filters: true };
            tabs.get_mut(tabs.active_id())?.change_view(change, Grouping::NewStep);
        }
        Ok(tabs)
    }
}

/// Whether a document is an untouched soup, which a new one may replace.
fn is_soup(document: &Document) -> bool {
    document.is_spare() && document.history().is_some_and(|history| history.start().soup.is_some())
}
