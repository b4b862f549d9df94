//! A search of the user's files, which runs beside the frames.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::Context;

use super::rows::Rows;
use super::waker::repainting_waker;
use crate::library::FileIndex;
use crate::task::Task;

/// The hits are brought up to date this often while files are being read.
const ROUND: Duration = Duration::from_millis(300);

/// What a search has found so far.
#[derive(Default)]
pub struct Hits {
    pub query: String,
    pub rows: Rows,
    /// The index of the best file.
    pub first: Option<usize>,
    /// How many files have not been looked into yet.
    pub unread_count: usize,
}

/// Searches in rounds, each of which is a task. The first round for a query reads no file, so it answers at once. Each
/// later one reads more comments and searches again, until all are read.
#[derive(Default)]
pub struct FileSearch {
    /// Those of an earlier query stay until the next are ready, or the list would flicker at each letter.
    hits: Hits,
    /// The round that is under way, with its query.
    round: Option<(String, Task<Hits>)>,
}

impl FileSearch {
    pub fn hits(&self) -> &Hits {
        &self.hits
    }

    /// Collects and starts rounds. It must be called in each frame. An empty query ends the search.
    pub fn refresh(&mut self, context: &Context, files: &Arc<FileIndex>, query: &str) -> Result<()> {
        if query.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        if let Some((_, task)) = self.round.as_mut().filter(|(searched, _)| searched == query) {
            let Some(outcome) = task.poll() else { return Ok(()) };
            // A round that has failed is not tried again.
            self.hits = Hits { query: query.to_owned(), ..Hits::default() };
            self.round = None;
            self.hits = outcome?;
        }
        self.round = None;
        let is_new_query = self.hits.query != query;
        if !is_new_query && self.hits.unread_count == 0 {
            return Ok(());
        }
        let files = files.clone();
        let searched = query.to_owned();
        let task = Task::spawn_waking("library search", &repainting_waker(context), move |control| {
            if !is_new_query {
                let cancel = control.cancel.or_at(Instant::now() + ROUND);
                files.read_while(|| !cancel.is_set());
            }
            Ok(search(&files, searched))
        })?;
        self.round = Some((query.to_owned(), task));
        Ok(())
    }
}

fn search(files: &FileIndex, query: String) -> Hits {
    // Counting first means that a file which another thread reads meanwhile gets a further round.
    let unread_count = files.unread_count();
    let found = files.search(&query);
    let mut rows = Rows::default();
    rows.add_cards(&found);
    Hits { query, rows, first: found.first().copied(), unread_count }
}
