//! Closes a tab or the window, once the user has decided about its unsaved edits.

use anyhow::Result;

use super::budget::Budget;
use super::session::Session;
use super::tabs::Tabs;
use super::{Command, Event, Quit, questions};
use crate::document::{Document, DocumentId};
use crate::life::Rule;

pub fn close(
    tabs: &mut Tabs,
    budget: &Budget,
    tab: DocumentId,
    discards: bool,
    events: &mut Vec<Event>,
) -> Result<()> {
    let document = tabs.get(tab)?;
    if document.is_dirty() && !discards {
        let question = questions::unsaved_edits(
            document,
            Command::Close { tab, discards },
            Command::Close { tab, discards: true },
        );
        events.push(Event::Question(question));
        return tabs.activate(tab);
    }
    let mut placeholder = Document::of_soup(Rule::default(), None)?;
    placeholder.set_view(placeholder.view().clone().styled_like(document.view()));
    budget.equip(&mut placeholder);
    tabs.close(tab, discards, placeholder)
}

/// Returns what the next launch should bring back, once there is nothing left to ask.
pub fn quit(
    tabs: &mut Tabs,
    quit: Quit,
    is_exporting: bool,
    events: &mut Vec<Event>,
) -> Result<Option<Session>> {
    let edits = |document: &Document| {
        (document.id(), document.simulation().map_or(0, |simulation| simulation.history().revision()))
    };
    let is_undecided =
        |document: &&Document| document.is_dirty() && !quit.discarded.contains(&edits(document));
    let undecided = [tabs.active()].into_iter().chain(tabs.all()).find(is_undecided);
    if let Some(document) = undecided {
        let mut discarding = quit.clone();
        discarding.discarded.push(edits(document));
        events.push(Event::Question(questions::unsaved_edits(
            document,
            Command::Quit(quit),
            Command::Quit(discarding),
        )));
        let tab = document.id();
        return tabs.activate(tab).map(|()| None);
    }
    if is_exporting && !quit.stops_export {
        events.push(Event::Question(questions::running_export(quit)));
        return Ok(None);
    }
    let discarded: Vec<DocumentId> =
        tabs.all().iter().filter(|document| document.is_dirty()).map(Document::id).collect();
    Ok(Some(tabs.session(Some(&discarded))))
}
