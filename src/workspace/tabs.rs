//! Which documents are open, in what order, which are on screen, and which were closed.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::TabStatus;
use super::tab_list::TabList;
use super::window_session::{Links, WindowSession};
use crate::document::{Content, Document, DocumentCopy, DocumentId};
use crate::life::Rule;

/// Beyond so many, the closed tabs that are worth least are forgotten. Those with unsaved work never are.
const MAX_CLOSED_TABS: usize = 20;

struct ClosedTab {
    copy: DocumentCopy,
    worth: Worth,
}

/// What would be missed if a closed tab were forgotten, from the least up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// It can be made again, or the user has given it up.
    Nothing,
    /// Its file may lack a drawing that undo or Reset leads to. From here on, a closed tab is autosaved.
    History,
    /// It was closed with no question, as by a script.
    UnsavedWork,
}

impl Worth {
    fn of(document: &Document) -> Self {
        if document.is_dirty() {
            Self::UnsavedWork
        } else if document.has_replaced_work() || document.has_drawing() && !document.is_project() {
            Self::History
        } else {
            Self::Nothing
        }
    }
}

/// The open documents in the order of their tabs, and copies of those that were closed.
///
/// There is always at least one tab, and exactly one is active. A second may be on screen beside it. Nothing here asks
/// the user: a tab that is closed or replaced is kept to be reopened, and `leaving` asks before that.
pub struct Tabs {
    open: TabList,
    active: DocumentId,
    /// For each open tab, what `activations` was when it last became the active one.
    activated_at: FxHashMap<DocumentId, u64>,
    activations: u64,
    /// Left and right. One of the two is the active tab.
    split: Option<[DocumentId; 2]>,
    links: Links,
    /// Oldest first.
    closed: Vec<ClosedTab>,
    /// The only tab is there just because there must be one.
    is_placeholder: bool,
}

impl Tabs {
    pub fn new(placeholder: Document) -> Self {
        let active = placeholder.id();
        let mut open = TabList::default();
        open.insert(0, placeholder);
        Self {
            open,
            active,
            activated_at: FxHashMap::from_iter([(active, 0)]),
            activations: 0,
            split: None,
            links: Links::default(),
            closed: Vec::new(),
            is_placeholder: true,
        }
    }

    pub fn all(&self) -> &[Document] {
        self.open.all()
    }

    pub fn all_mut(&mut self) -> &mut [Document] {
        self.open.all_mut()
    }

    pub fn get(&self, id: DocumentId) -> Result<&Document> {
        self.open.get(id)
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Result<&mut Document> {
        self.open.get_mut(id)
    }

    pub fn pair_mut(&mut self, first: DocumentId, second: DocumentId) -> Result<[&mut Document; 2]> {
        self.open.pair_mut(first, second)
    }

    pub fn active_id(&self) -> DocumentId {
        self.active
    }

    pub fn active_index(&self) -> usize {
        self.position(self.active).unwrap_or_default()
    }

    pub fn active(&self) -> &Document {
        self.open.at(self.active_index())
    }

    pub fn last_id(&self) -> DocumentId {
        self.open.at(self.open.len() - 1).id()
    }

    pub fn statuses(&self) -> Arc<Vec<TabStatus>> {
        self.open.statuses()
    }

    #[cfg(test)]
    pub fn visits(&self) -> usize {
        self.open.visits.get()
    }

    /// Lets each document that may have changed turn what its cells have done meanwhile into steps of undo.
    pub fn catch_up(&mut self) {
        self.open.catch_up();
    }

    /// Ends the strokes of all tabs but the active one. Only a tab that `was_shown` or has been changed can have one.
    pub fn end_inactive_strokes(&mut self, was_shown: &[DocumentId]) {
        for &id in self.open.touched().iter().chain(was_shown) {
            if id != self.active
                && let Ok(document) = self.open.get_mut(id)
            {
                document.end_stroke();
            }
        }
    }

    /// The one or two tabs on screen, from left to right.
    pub fn shown(&self) -> Vec<DocumentId> {
        self.split.map_or_else(|| vec![self.active_id()], Vec::from)
    }

    /// The tabs that are not on screen. The one that was active last comes first.
    pub fn hidden(&self) -> Vec<DocumentId> {
        self.hidden_among(self.all().iter().map(Document::id).collect())
    }

    /// As `hidden`, but only those with an engine or with a history that takes memory.
    pub fn hidden_with_memory(&self) -> Vec<DocumentId> {
        self.hidden_among(self.open.memory_holders())
    }

    fn hidden_among(&self, mut ids: Vec<DocumentId>) -> Vec<DocumentId> {
        let shown = self.shown();
        ids.retain(|id| !shown.contains(id));
        ids.sort_unstable_by_key(|id| Reverse(self.activated_at[id]));
        ids
    }

    /// The one of these tabs that was active last.
    fn most_recent(&self, ids: impl Iterator<Item = DocumentId>) -> Option<DocumentId> {
        ids.max_by_key(|id| self.activated_at[id])
    }

    /// The tab that is shown beside the active one.
    pub fn beside(&self) -> Option<DocumentId> {
        self.split?.into_iter().find(|&id| id != self.active_id())
    }

    pub fn links(&self) -> Links {
        self.links
    }

    pub fn set_links(&mut self, links: Links) {
        self.links = if self.split.is_some() { links } else { Links::default() };
    }

    pub fn can_reopen(&self) -> bool {
        !self.closed.is_empty()
    }

    /// Whether nothing would be missed if the first thing to be opened took the only tab's place.
    pub fn has_only_placeholder(&self) -> bool {
        self.is_placeholder && self.active().is_spare()
    }

    /// Adds a tab at the end, or in the place of the placeholder, and makes it active.
    pub fn open(&mut self, document: Document) {
        if self.has_only_placeholder() {
            self.replace_at(0, document);
        } else {
            self.insert(self.open.len(), document);
        }
    }

    /// Adds a tab after another, and makes it active.
    pub fn insert_after(&mut self, id: DocumentId, document: Document) -> Result<()> {
        self.insert(self.position(id)? + 1, document);
        Ok(())
    }

    /// Puts a document in a tab's place, on screen too. The old one can be reopened.
    pub fn replace(&mut self, id: DocumentId, document: Document) -> Result<()> {
        let is_placeholder = self.has_only_placeholder();
        let old = self.replace_at(self.position(id)?, document);
        if !is_placeholder && !matches!(old.content(), Content::Unread) {
            self.remember_closed(&old, Worth::of(&old));
        }
        Ok(())
    }

    /// Closes a tab without a question. `discards` says that the user has given up its work, which is then not autosaved. If
    /// it is the only tab, `placeholder` takes its place.
    pub fn close(&mut self, id: DocumentId, discards: bool, placeholder: Document) -> Result<()> {
        let index = self.position(id)?;
        let was_placeholder = self.has_only_placeholder();
        if self.split.is_some_and(|pair| pair.contains(&id)) {
            let other = self.shown().into_iter().find(|&shown| shown != id).unwrap_or(id);
            self.activate(other)?;
            self.set_split(None);
        }
        let old = if self.open.len() == 1 {
            let old = self.replace_at(0, placeholder);
            self.is_placeholder = true;
            old
        } else {
            let old = self.open.remove(index);
            self.activated_at.remove(&id);
            self.active = self.most_recent(self.all().iter().map(Document::id)).unwrap_or(self.active);
            old
        };
        if !was_placeholder {
            let worth = if discards { Worth::Nothing } else { Worth::of(&old) };
            self.remember_closed(&old, worth);
        }
        Ok(())
    }

    /// The tab that was closed last. If its file is open again and it holds work, it comes back without a file.
    pub fn take_closed(&mut self) -> Option<Document> {
        let document = Document::of_copy(self.closed.pop()?.copy);
        let is_file_open = document.file().is_some_and(|file| self.find_file(&file.path).is_some());
        let holds_work = document.has_drawing() || Worth::of(&document) > Worth::Nothing;
        if !is_file_open || !holds_work {
            return Some(document);
        }
        let name = Some(format!("{} (earlier)", document.label()));
        Some(Document::of_copy(DocumentCopy { file: None, name, ..document.copy() }))
    }

    /// The rule of the pattern that was active last, since a photo has none.
    pub fn last_rule(&self) -> Rule {
        let last_pattern = || {
            let patterns = self.all().iter().filter(|document| document.simulation().is_some());
            self.get(self.most_recent(patterns.map(Document::id))?).ok()?.rule()
        };
        self.active().rule().or_else(last_pattern).unwrap_or_default()
    }

    pub fn find_file(&self, path: &Path) -> Option<&Document> {
        self.open.find_file(path)
    }

    /// Makes a tab the active one. With two on screen, a hidden tab takes the pane of the one that was active.
    pub fn activate(&mut self, id: DocumentId) -> Result<()> {
        self.position(id)?;
        if let Some(pair) = self.split.filter(|pair| !pair.contains(&id)) {
            self.set_split(Some(pair.map(|shown| if shown == self.active_id() { id } else { shown })));
        }
        self.note_active(id);
        Ok(())
    }

    pub fn move_to(&mut self, id: DocumentId, index: usize) -> Result<()> {
        self.open.move_to(self.position(id)?, index.min(self.open.len() - 1));
        Ok(())
    }

    /// Shows a tab beside the active one. The two stand in the order of their tabs.
    pub fn show_beside(&mut self, id: DocumentId) -> Result<()> {
        let active = self.active_id();
        if id != active {
            let is_before = self.position(id)? < self.position(active)?;
            self.set_split(Some(if is_before { [id, active] } else { [active, id] }));
        }
        Ok(())
    }

    pub fn show_one(&mut self) {
        self.set_split(None);
    }

    /// What the next launch should bring back, should the window go now.
    pub fn session(&self) -> WindowSession {
        self.session_without(&[])
    }

    /// What the next launch should bring back after a proper exit. The unsaved work of the `discarded` tabs is left out.
    pub fn last_session(&self, discarded: &[DocumentId]) -> WindowSession {
        WindowSession { has_quit: true, ..self.session_without(discarded) }
    }

    fn session_without(&self, discarded: &[DocumentId]) -> WindowSession {
        let mut session = WindowSession { links: self.links, ..WindowSession::default() };
        let worthy = self.closed.iter().filter(|closed| closed.worth > Worth::Nothing);
        session.closed.extend(worthy.map(|closed| closed.copy.clone()));
        let mut ids = Vec::new();
        let kept: &[Document] = if self.has_only_placeholder() { &[] } else { self.all() };
        for document in kept {
            // JSON holds only Unicode.
            let has_file = document.file().is_some_and(|file| file.path.to_str().is_some());
            let mut copy = document.copy();
            if discarded.contains(&document.id()) {
                if !has_file || document.file().is_some_and(|file| !file.path.exists()) {
                    continue;
                }
                copy.view.look = copy.view.present_look();
                copy = copy.unread();
            } else if has_file && !document.is_dirty() && copy.is_all_in_file() {
                copy = copy.unread();
            }
            session.tabs.push(copy);
            ids.push(document.id());
        }
        let place = |id: DocumentId| ids.iter().position(|&other| other == id);
        session.active = self.most_recent(ids.iter().copied()).and_then(place).unwrap_or_default();
        session.split = self.split.and_then(|[left, right]| Some([place(left)?, place(right)?]));
        session
    }

    /// Adds a session's tabs, and shows what it showed. One file gets one tab, unless both have unsaved edits.
    pub fn restore(&mut self, session: WindowSession) -> Result<()> {
        for copy in session.closed {
            let document = Document::of_copy(copy);
            self.remember_closed(&document, Worth::of(&document));
        }
        let mut ids = Vec::new();
        for mut document in session.tabs.into_iter().map(Document::of_copy) {
            // If its file is gone, the next autosave must keep the cells and not only the path.
            document.look_for_file();
            let twin = document.file().and_then(|file| self.find_file(&file.path));
            match twin {
                Some(twin) if !document.is_dirty() => {
                    ids.push(twin.id());
                    if Worth::of(&document) > Worth::Nothing {
                        self.remember_closed(&document, Worth::History);
                    }
                }
                Some(twin) if !twin.is_dirty() => {
                    ids.push(document.id());
                    self.replace(twin.id(), document)?;
                }
                _ => {
                    ids.push(document.id());
                    self.open(document);
                }
            }
        }
        let Some(&active) = ids.get(session.active) else { return Ok(()) };
        self.set_split(None);
        self.activate(active)?;
        let pair = session.split.and_then(|[left, right]| Some([*ids.get(left)?, *ids.get(right)?]));
        self.set_split(pair.filter(|pair| pair[0] != pair[1] && pair.contains(&active)));
        self.set_links(session.links);
        Ok(())
    }

    pub fn position(&self, id: DocumentId) -> Result<usize> {
        self.open.position(id)
    }

    fn note_active(&mut self, id: DocumentId) {
        self.active = id;
        self.activations += 1;
        self.activated_at.insert(id, self.activations);
    }

    fn insert(&mut self, index: usize, document: Document) {
        let id = document.id();
        self.open.insert(index, document);
        self.is_placeholder = false;
        let active = self.active_id();
        self.set_split(self.split.map(|pair| pair.map(|shown| if shown == active { id } else { shown })));
        self.note_active(id);
    }

    /// Puts a document in the place of the one at this index, on screen too, and returns the old one.
    fn replace_at(&mut self, index: usize, document: Document) -> Document {
        let new = document.id();
        let old = self.open.remove(index);
        self.open.insert(index, document);
        if self.active == old.id() {
            self.active = new;
        }
        let activated_at = self.activated_at.remove(&old.id()).unwrap_or_default();
        self.activated_at.insert(new, activated_at);
        let renamed = |id: DocumentId| if id == old.id() { new } else { id };
        self.set_split(self.split.map(|pair| pair.map(renamed)));
        self.is_placeholder = false;
        old
    }

    /// Links end with their pair, or a tab would start to run just because it was looked at.
    fn set_split(&mut self, split: Option<[DocumentId; 2]>) {
        if self.split != split {
            self.split = split;
            self.links = Links::default();
        }
    }

    /// Keeps a copy of a document to be reopened. One that its file holds in full is kept without its cells.
    fn remember_closed(&mut self, document: &Document, worth: Worth) {
        let mut copy = document.copy();
        if !document.is_dirty() && copy.is_all_in_file() {
            copy = copy.unread();
        }
        if self.closed.len() >= MAX_CLOSED_TABS {
            let forgettable =
                (0..self.closed.len()).filter(|&index| self.closed[index].worth < Worth::UnsavedWork);
            if let Some(cheapest) = forgettable.min_by_key(|&index| self.closed[index].worth) {
                self.closed.remove(cheapest);
            }
        }
        self.closed.push(ClosedTab { copy, worth });
    }
}
