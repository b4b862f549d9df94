//! The user's folders and Golly's collection.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use egui::{Context, Response, Ui};

use super::file_cards::FileCards;
use super::file_search::{FileSearch, Hits};
use super::folder_tree::FolderTree;
use super::rows::{Row, Rows};
use super::waker::repainting_waker;
use crate::library::{self, FileIndex, Listed};
use crate::life::grouped;
use crate::task::Task;

/// No more than so many of the folders that could not be listed are named.
const MAX_FAULTS_SHOWN: usize = 3;

/// The pattern files on disk that the library shows, as a tree or as the hits of a search.
///
/// Listing, searching and reading are background tasks, and a frame lays out only the rows in view, so no frame's cost
/// depends on the number of files. A file is known by its index, which holds until `set_folders` reports a change.
#[derive(Default)]
pub struct LibraryFolders {
    /// The user's folders that are listed, or are being listed. `None` before the first frame.
    added: Option<Vec<PathBuf>>,
    listing_task: Option<Task<Listing>>,
    listing: Listing,
    search: FileSearch,
    pub cards: FileCards,
}

#[derive(Default)]
struct Listing {
    files: Arc<FileIndex>,
    tree: FolderTree,
    /// The rows of `tree`, as it is unfolded now.
    rows: Rows,
    /// A line for each part that could not be listed.
    faults: Vec<String>,
}

impl Listing {
    /// Lists the user's folders, and then Golly's collection unless it is one of them.
    fn of(added: &[PathBuf]) -> Self {
        let mut roots = Vec::new();
        for folder in added {
            let title = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
            roots.push((title, folder.clone()));
        }
        if let Some(golly) = library::golly_patterns()
            && !added.contains(&golly)
        {
            roots.push(("Golly's collection".to_owned(), golly));
        }
        let mut tree = FolderTree::default();
        let mut all_files = Vec::new();
        let mut all_faults = Vec::new();
        for (title, root) in roots {
            let (files, faults) = library::list_folder(&root);
            tree.add_root(title, &root, &files, all_files.len());
            all_files.extend(files);
            all_faults.extend(faults);
        }
        Self { files: Arc::new(FileIndex::new(all_files)), rows: tree.rows(), tree, faults: all_faults }
    }
}

impl LibraryFolders {
    /// Lists the folders anew if they have changed, and returns whether they have.
    pub fn set_folders(&mut self, context: &Context, added: &[PathBuf]) -> Result<bool> {
        if self.added.as_deref() == Some(added) {
            return Ok(false);
        }
        let folders = added.to_vec();
        let waker = repainting_waker(context);
        let task = Task::spawn_waking("library", &waker, move |_| Ok(Listing::of(&folders)))?;
        *self = Self { added: Some(added.to_vec()), listing_task: Some(task), ..Self::default() };
        Ok(true)
    }

    /// Takes what the tasks have made, and goes on with the search for `query`.
    pub fn begin_frame(&mut self, context: &Context, query: &str) -> Result<()> {
        if let Some(task) = &mut self.listing_task {
            let Some(outcome) = task.poll() else { return Ok(()) };
            self.listing_task = None;
            self.listing = outcome?;
        }
        self.cards.collect()?;
        self.search.refresh(context, &self.listing.files, query)
    }

    /// Starts to read the files whose cards were missing in this frame.
    pub fn end_frame(&mut self, context: &Context) -> Result<()> {
        self.cards.end_frame(context, &self.listing.files)
    }

    pub fn listed(&self, index: usize) -> &Listed {
        self.listing.files.listed(index)
    }

    /// What has been found of this query so far. `None` until its first answer has come.
    pub fn hits(&self, query: &str) -> Option<&Hits> {
        Some(self.search.hits()).filter(|hits| hits.query == query)
    }

    /// Draws the tree, or during a search its hits. Returns the index and the card of the file that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        is_searching: bool,
        chosen: Option<usize>,
    ) -> Option<(usize, Response)> {
        let Listing { files, tree, rows, faults } = &mut self.listing;
        for fault in faults.iter().take(MAX_FAULTS_SHOWN) {
            ui.colored_label(ui.visuals().warn_fg_color, fault);
        }
        if faults.len() > MAX_FAULTS_SHOWN {
            ui.weak(format!("{} more folders cannot be listed.", grouped(faults.len() - MAX_FAULTS_SHOWN)));
        }
        let mut clicked_file = None;
        let mut clicked_folder = None;
        let shown_rows = if is_searching { &self.search.hits().rows } else { &*rows };
        shown_rows.show(ui, |ui, row| match row {
            &Row::Folder(folder) => {
                if tree.show_heading(ui, folder) {
                    clicked_folder = Some(folder);
                }
            }
            Row::Cards(indices) => {
                for &index in indices {
                    let card = self.cards.show(ui, index, files.listed(index), chosen == Some(index));
                    if card.clicked() {
                        clicked_file = Some((index, card));
                    }
                }
            }
        });
        if let Some(folder) = clicked_folder {
            tree.toggle(folder);
            *rows = tree.rows();
            ui.ctx().request_repaint();
        }
        clicked_file
    }
}
