//! Which documents are open, in what order, which are on screen, and which were closed.

use std::path::Path;

use anyhow::{Context as _, Result};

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
    open: Vec<Document>,
    /// Every open tab, from the active one to the one that has been hidden longest.
    recent: Vec<DocumentId>,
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
        Self {
            recent: vec![placeholder.id()],
            open: vec![placeholder],
            split: None,
            links: Links::default(),
            closed: Vec::new(),
            is_placeholder: true,
        }
    }

    pub fn all(&self) -> &[Document] {
        &self.open
    }

    pub fn all_mut(&mut self) -> &mut [Document] {
        &mut self.open
    }

    pub fn get(&self, id: DocumentId) -> Result<&Document> {
        Ok(&self.open[self.position(id)?])
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Result<&mut Document> {
        let index = self.position(id)?;
        Ok(&mut self.open[index])
    }

    pub fn pair_mut(&mut self, first: DocumentId, second: DocumentId) -> Result<[&mut Document; 2]> {
        let indices = [self.position(first)?, self.position(second)?];
        Ok(self.open.get_disjoint_mut(indices)?)
    }

    pub fn active_id(&self) -> DocumentId {
        self.recent[0]
    }

    pub fn active(&self) -> &Document {
        &self.open[self.position(self.active_id()).unwrap_or_default()]
    }

    /// The one or two tabs on screen, from left to right.
    pub fn shown(&self) -> Vec<DocumentId> {
        self.split.map_or_else(|| vec![self.active_id()], Vec::from)
    }

    /// The tabs that are not on screen. The one that was active last comes first.
    pub fn hidden(&self) -> Vec<DocumentId> {
        let shown = self.shown();
        self.recent.iter().copied().filter(|id| !shown.contains(id)).collect()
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
            self.recent.retain(|&other| other != id);
            self.open.remove(index)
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
        let mut simulations = self.recent.iter().filter_map(|&id| self.get(id).ok()?.simulation());
        simulations.next().map(|simulation| simulation.history().rule()).unwrap_or_default()
    }

    pub fn find_file(&self, path: &Path) -> Option<&Document> {
        self.open.iter().find(|document| document.file().is_some_and(|file| file.is_at(path)))
    }

    /// Makes a tab the active one. With two on screen, a hidden tab takes the pane of the one that was active.
    pub fn activate(&mut self, id: DocumentId) -> Result<()> {
        self.position(id)?;
        if let Some(pair) = self.split.filter(|pair| !pair.contains(&id)) {
            self.set_split(Some(pair.map(|shown| if shown == self.active_id() { id } else { shown })));
        }
        self.recent.retain(|&other| other != id);
        self.recent.insert(0, id);
        Ok(())
    }

    pub fn move_to(&mut self, id: DocumentId, index: usize) -> Result<()> {
        let document = self.open.remove(self.position(id)?);
        self.open.insert(index.min(self.open.len()), document);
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
        let kept: &[Document] = if self.has_only_placeholder() { &[] } else { &self.open };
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
        session.active = self.recent.iter().find_map(|&id| place(id)).unwrap_or_default();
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

    fn position(&self, id: DocumentId) -> Result<usize> {
        self.open.iter().position(|document| document.id() == id).context("that tab has been closed")
    }

    fn insert(&mut self, index: usize, document: Document) {
        let id = document.id();
        self.open.insert(index, document);
        self.is_placeholder = false;
        let active = self.active_id();
        self.set_split(self.split.map(|pair| pair.map(|shown| if shown == active { id } else { shown })));
        self.recent.insert(0, id);
    }

    /// Puts a document in the place of the one at this index, on screen too, and returns the old one.
    fn replace_at(&mut self, index: usize, document: Document) -> Document {
        let new = document.id();
        let old = std::mem::replace(&mut self.open[index], document);
        let renamed = |id: DocumentId| if id == old.id() { new } else { id };
        self.recent = self.recent.iter().copied().map(renamed).collect();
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
