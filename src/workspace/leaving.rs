//! Closes a tab or the window, once the user has decided about its unsaved work.

use anyhow::Result;

use super::budget::Budget;
use super::session::Session;
use super::tabs::Tabs;
use super::{Command, Event, Quit, Save, UnsavedWork, questions};
use crate::document::{Document, DocumentId};
use crate::life::Rule;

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
    budget.equip(&mut placeholder);
    tabs.close(tab, discards, placeholder)
}

/// What a wish to quit comes to.
pub enum Leaving {
    /// The window may close, and the next launch is to bring this back.
    Now(Session),
    /// This save comes first, and carries the wish on.
    AfterSaving(Save),
    Ask(super::Question),
}

/// One question covers all the tabs with unsaved work.
pub fn quit(tabs: &mut Tabs, quit: Quit) -> Leaving {
    for document in tabs.all_mut() {
        document.look_for_file();
    }
    let dirty: Vec<&Document> = tabs.all().iter().filter(|document| document.is_dirty()).collect();
    let Some(first) = dirty.first() else { return Leaving::Now(tabs.last_session(&[])) };
    match &quit.unsaved {
        Some(UnsavedWork::Save) => Leaving::AfterSaving(Save::of_all_edits(first, Command::Quit(quit))),
        Some(UnsavedWork::Keep) => Leaving::Now(tabs.last_session(&[])),
        // The user has given up only what there was when the question was asked.
        Some(UnsavedWork::Discard(known))
            if dirty.iter().all(|document| known.contains(&document.edition())) =>
        {
            let discarded: Vec<DocumentId> = dirty.iter().map(|document| document.id()).collect();
            Leaving::Now(tabs.last_session(&discarded))
        }
        Some(UnsavedWork::Discard(_)) | None => Leaving::Ask(questions::quitting_unsaved(&dirty, &quit)),
    }
}
