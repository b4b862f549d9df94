//! Closes a tab or the window, once the user has decided about its unsaved work.

use anyhow::Result;

use super::budget::Budget;
use super::tabs::Tabs;
use super::window_session::WindowSession;
use super::{Command, Event, Quit, Save, UnsavedWork, questions};
use crate::document::{Document, DocumentId};
use crate::life::Rule;

/// Closes a tab. If it has unsaved work that the user has not discarded, shows it and asks instead.
pub fn close(
    tabs: &mut Tabs,
    budget: &Budget,
    tab: DocumentId,
    discards: bool,
    events: &mut Vec<Event>,
) -> Result<()> {
    let document = tabs.get_mut(tab)?;
    document.look_for_file();
    if document.is_dirty() && !discards {
        events.push(Event::Question(questions::closing_unsaved(document)));
        return tabs.activate(tab);
    }
    let mut placeholder = Document::of_soup(Rule::default(), None)?;
    placeholder.style_like(document.view());
    budget.configure(&mut placeholder);
    tabs.close(tab, discards, placeholder)
}

/// What must happen next when the user wants to quit.
pub enum QuitStep {
    /// The window may close, and the next launch is to bring this back.
    Now(WindowSession),
    /// This save comes first, and repeats the command to quit once it has succeeded.
    AfterSaving(Save),
    Ask(super::Question),
}

/// Decides the next step of quitting. One question covers all the tabs with unsaved work.
pub fn quit(tabs: &mut Tabs, quit: Quit) -> QuitStep {
    for document in tabs.all_mut() {
        document.look_for_file();
    }
    let dirty: Vec<&Document> = tabs.all().iter().filter(|document| document.is_dirty()).collect();
    let Some(first) = dirty.first() else { return QuitStep::Now(tabs.last_session(&[])) };
    match &quit.unsaved {
        Some(UnsavedWork::Save) => QuitStep::AfterSaving(Save::of_all_edits(first, Command::Quit(quit))),
        Some(UnsavedWork::Keep) => QuitStep::Now(tabs.last_session(&[])),
        // The user has given up only what there was when the question was asked.
        Some(UnsavedWork::Discard(known))
            if dirty.iter().all(|document| known.contains(&document.edition())) =>
        {
            let discarded: Vec<DocumentId> = dirty.iter().map(|document| document.id()).collect();
            QuitStep::Now(tabs.last_session(&discarded))
        }
        Some(UnsavedWork::Discard(_)) | None => QuitStep::Ask(questions::quitting_unsaved(&dirty, &quit)),
    }
}
