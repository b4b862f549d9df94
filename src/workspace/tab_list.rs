//! The open documents in the order of their tabs, indexed so that a command costs the same however many there are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::TabStatus;
use crate::document::{Document, DocumentId, real_path};

/// A list of documents, with what has been noted of each: its place, its status, its file and whether it holds memory.
///
/// A document can change only while it is borrowed mutably, so each such borrow marks it as touched. The notes of all
/// other documents are known to be true. Every question looks at the notes and at the touched documents, and `catch_up`
/// writes the notes of those anew.
#[derive(Default)]
pub struct TabList {
    documents: Vec<Document>,
    places: FxHashMap<DocumentId, usize>,
    /// In the order of `documents`.
    statuses: Arc<Vec<TabStatus>>,
    /// The documents that have had each file, under its given and its real path. Some may have another file by now.
    by_file: FxHashMap<PathBuf, Vec<DocumentId>>,
    /// The documents that have an engine, or a history that takes memory.
    memory_holders: FxHashSet<DocumentId>,
    touched: FxHashSet<DocumentId>,
    /// How many times a document has been looked at.
    #[cfg(test)]
    pub visits: std::cell::Cell<usize>,
}

impl TabList {
    pub fn len(&self) -> usize {
        self.documents.len()
    }

    pub fn all(&self) -> &[Document] {
        self.count_visits(self.documents.len());
        &self.documents
    }

    pub fn all_mut(&mut self) -> &mut [Document] {
        self.count_visits(self.documents.len());
        self.touched.extend(self.places.keys());
        &mut self.documents
    }

    pub fn position(&self, id: DocumentId) -> Result<usize> {
        self.count_visits(1);
        self.places.get(&id).copied().context("that tab has been closed")
    }

    pub fn at(&self, index: usize) -> &Document {
        &self.documents[index]
    }

    pub fn get(&self, id: DocumentId) -> Result<&Document> {
        Ok(&self.documents[self.position(id)?])
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Result<&mut Document> {
        let index = self.position(id)?;
        self.touched.insert(id);
        Ok(&mut self.documents[index])
    }

    pub fn pair_mut(&mut self, first: DocumentId, second: DocumentId) -> Result<[&mut Document; 2]> {
        let indices = [self.position(first)?, self.position(second)?];
        self.touched.extend([first, second]);
        Ok(self.documents.get_disjoint_mut(indices)?)
    }

    pub fn insert(&mut self, index: usize, document: Document) {
        Arc::make_mut(&mut self.statuses).insert(index, TabStatus::of(&document));
        self.documents.insert(index, document);
        self.renumber_from(index);
        self.note_file(index);
        self.note_memory(index);
    }

    pub fn remove(&mut self, index: usize) -> Document {
        let document = self.documents.remove(index);
        let id = document.id();
        Arc::make_mut(&mut self.statuses).remove(index);
        self.places.remove(&id);
        self.memory_holders.remove(&id);
        self.touched.remove(&id);
        self.by_file.retain(|_, ids| ids[..] != [id]);
        self.renumber_from(index);
        document
    }

    pub fn move_to(&mut self, from: usize, to: usize) {
        if from == to {
            return;
        }
        let document = self.documents.remove(from);
        self.documents.insert(to, document);
        let statuses = Arc::make_mut(&mut self.statuses);
        let status = statuses.remove(from);
        statuses.insert(to, status);
        self.renumber_from(from.min(to));
    }

    /// The leftmost document whose file this is, by whatever links the paths lead to it.
    pub fn find_file(&self, path: &Path) -> Option<&Document> {
        let paths = [std::path::absolute(path).ok(), real_path(path)];
        let noted = paths.iter().flatten().filter_map(|path| self.by_file.get(path)).flatten();
        let candidates = noted.chain(&self.touched).filter_map(|&id| self.position(id).ok());
        let has_file = |&index: &usize| self.documents[index].file().is_some_and(|file| file.is_at(path));
        candidates.filter(has_file).min().map(|index| &self.documents[index])
    }

    /// The status of every tab. It is the same allocation for as long as none of them changes.
    pub fn statuses(&self) -> Arc<Vec<TabStatus>> {
        let mut statuses = self.statuses.clone();
        for index in self.touched_places() {
            let status = TabStatus::of(&self.documents[index]);
            if statuses[index] != status {
                Arc::make_mut(&mut statuses)[index] = status;
            }
        }
        statuses
    }

    /// The documents that may have changed since `catch_up`, in no order.
    pub fn touched(&self) -> Vec<DocumentId> {
        self.touched.iter().copied().collect()
    }

    /// The documents that have an engine or a history that takes memory, in no order.
    pub fn memory_holders(&self) -> Vec<DocumentId> {
        let candidates = self.memory_holders.union(&self.touched).copied();
        candidates.filter(|&id| self.get(id).is_ok_and(holds_memory)).collect()
    }

    /// Lets each touched document turn what its cells have done into steps of undo, and writes its notes anew.
    pub fn catch_up(&mut self) {
        for index in self.touched_places() {
            self.documents[index].catch_up();
            let status = TabStatus::of(&self.documents[index]);
            if self.statuses[index].file != status.file {
                self.note_file(index);
            }
            if self.statuses[index] != status {
                Arc::make_mut(&mut self.statuses)[index] = status;
            }
            self.note_memory(index);
        }
        // A set that is only cleared stays as slow to go through as it was at its largest.
        self.touched = FxHashSet::default();
    }

    fn touched_places(&self) -> Vec<usize> {
        self.touched.iter().filter_map(|&id| self.position(id).ok()).collect()
    }

    fn renumber_from(&mut self, first: usize) {
        self.count_visits(self.documents.len() - first);
        for (index, document) in (first..).zip(&self.documents[first..]) {
            self.places.insert(document.id(), index);
        }
    }

    fn note_file(&mut self, index: usize) {
        let document = &self.documents[index];
        let Some(file) = document.file() else { return };
        for path in [Some(file.path.clone()), real_path(&file.path)].into_iter().flatten() {
            let ids = self.by_file.entry(path).or_default();
            if !ids.contains(&document.id()) {
                ids.push(document.id());
            }
        }
    }

    fn note_memory(&mut self, index: usize) {
        let document = &self.documents[index];
        if holds_memory(document) {
            self.memory_holders.insert(document.id());
        } else {
            self.memory_holders.remove(&document.id());
        }
    }

    #[cfg(test)]
    fn count_visits(&self, count: usize) {
        self.visits.set(self.visits.get() + count);
    }

    #[cfg(not(test))]
    fn count_visits(&self, _count: usize) {}
}

fn holds_memory(document: &Document) -> bool {
    document.timeline().is_some_and(|timeline| timeline.universe().is_some() || timeline.memory() > 0)
}
