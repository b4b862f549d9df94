//! The user's folders and Golly's collection, as trees. A file is read when its card comes into view.

use std::path::{Path, PathBuf};

use egui::{CollapsingHeader, Context, Response, Ui};

use super::card::Card;
use crate::library::{self, Entry, Listed};
use crate::task::{POLL, Task, Waker};
use crate::ui::card::{self, Face};
use crate::ui::icons;

/// A search reads small files that are not in view, until their patterns take this much memory.
const MAX_SEARCH_BYTES: usize = 256 << 20;
/// One background task reads at most so many files, so that cards appear a few at a time.
const FILES_PER_BATCH: usize = 12;

pub struct LibraryFile {
    pub listed: Listed,
    /// `None` until it has been read. The error says why it cannot be.
    pub card: Option<Result<Card, String>>,
}

/// A folder at the top of the list, with everything under it.
#[derive(Clone)]
struct FolderTree {
    root: PathBuf,
    title: String,
    /// The indices of its files in `LibraryFolders::files`.
    files: std::ops::Range<usize>,
    /// A line for each part that could not be listed.
    errors: Vec<String>,
}

type FolderListing = (Vec<FolderTree>, Vec<Listed>);
/// What was read from each file of a batch, with the file's index.
type ReadBatch = Vec<(usize, Result<Entry, String>)>;

/// The pattern files on disk that the library shows.
///
/// Folders are listed and files are read by background tasks, which `refresh` starts and collects in each frame. A file
/// is known by its index in `files`, which holds until `refresh` reports that the folders have changed.
#[derive(Default)]
pub struct LibraryFolders {
    /// The user's folders that are listed, or are being listed. `None` before the first `refresh`.
    added: Option<Vec<PathBuf>>,
    listing: Option<Task<FolderListing>>,
    trees: Vec<FolderTree>,
    pub files: Vec<LibraryFile>,
    /// The indices of the files to read next, the most urgent first.
    wanted: Vec<usize>,
    reading: Option<Task<ReadBatch>>,
    /// An estimate of the memory that the files which have been read take.
    bytes_read: usize,
}

/// Lists the user's folders, and then Golly's collection unless it is one of them.
fn list(added: Vec<PathBuf>) -> FolderListing {
    let mut roots = Vec::new();
    for folder in &added {
        let title = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
        roots.push((title, folder.clone()));
    }
    if let Some(golly) = library::golly_patterns()
        && !added.contains(&golly)
    {
        roots.push(("Golly's collection".to_owned(), golly));
    }
    let mut trees = Vec::new();
    let mut all_files = Vec::new();
    for (title, root) in roots {
        let (files, errors) = library::list_folder(&root);
        let indices = all_files.len()..all_files.len() + files.len();
        trees.push(FolderTree { root, title, files: indices, errors });
        all_files.extend(files);
    }
    (trees, all_files)
}

fn repainting_waker(context: &Context) -> Waker {
    let context = context.clone();
    Waker::new(move || context.request_repaint())
}

impl LibraryFolders {
    /// Starts and collects the tasks. Returns whether the folders have changed, which voids all indices of files.
    pub fn refresh(&mut self, context: &Context, added: &[PathBuf]) -> anyhow::Result<bool> {
        let is_new = self.added.as_deref() != Some(added);
        if is_new {
            let folders = added.to_vec();
            let listing = Task::spawn_waking("library", &repainting_waker(context), |_| Ok(list(folders)))?;
            *self = Self { added: Some(added.to_vec()), listing: Some(listing), ..Self::default() };
        }
        self.collect_tasks()?;
        self.read_wanted(context)?;
        Ok(is_new)
    }

    fn collect_tasks(&mut self) -> anyhow::Result<()> {
        if let Some(outcome) = self.listing.as_mut().and_then(Task::poll) {
            self.listing = None;
            let (trees, files) = outcome?;
            self.trees = trees;
            self.files = files.into_iter().map(|listed| LibraryFile { listed, card: None }).collect();
        }
        if let Some(outcome) = self.reading.as_mut().and_then(Task::poll) {
            self.reading = None;
            for (index, entry) in outcome? {
                if let Ok(entry) = &entry {
                    self.bytes_read += entry.pattern.cells.memory() + 2 * entry.description.len();
                }
                self.files[index].card = Some(entry.map(Card::new));
            }
        }
        Ok(())
    }

    /// Starts to read the first wanted files, unless a batch is under way. The rest are forgotten, since whatever still
    /// needs a file asks for it again in the next frame.
    fn read_wanted(&mut self, context: &Context) -> anyhow::Result<()> {
        let wanted = std::mem::take(&mut self.wanted);
        let unread = wanted.into_iter().filter(|&index| self.files[index].card.is_none());
        let batch: Vec<_> =
            unread.take(FILES_PER_BATCH).map(|index| (index, self.files[index].listed.clone())).collect();
        if self.reading.is_some() || batch.is_empty() {
            return Ok(());
        }
        let read =
            |(index, listed): (usize, Listed)| (index, listed.read().map_err(|error| format!("{error:#}")));
        let waker = repainting_waker(context);
        let task = Task::spawn_waking("library", &waker, move |_| Ok(batch.into_iter().map(read).collect()))?;
        self.reading = Some(task);
        Ok(())
    }

    /// Asks for a file to be read next, however large it is.
    pub fn want(&mut self, index: usize) {
        self.wanted.insert(0, index);
    }

    /// Draws all folders. Returns the index and the card of the file that was clicked.
    pub fn show_trees(&mut self, ui: &mut Ui, chosen: Option<usize>) -> Option<(usize, Response)> {
        let mut clicked = None;
        for index in 0..self.trees.len() {
            let FolderTree { root, title, files, errors } = self.trees[index].clone();
            let header = CollapsingHeader::new(title).id_salt(&root).show_unindented(ui, |ui| {
                for error in &errors {
                    ui.colored_label(ui.visuals().warn_fg_color, error);
                }
                let indices: Vec<usize> = files.collect();
                if let Some(file) = self.show_folder(ui, &root, &indices, chosen) {
                    clicked = Some(file);
                }
            });
            header.header_response.on_hover_text(root.to_string_lossy());
        }
        clicked
    }

    /// Draws the subfolders of `folder`, and then its own cards. `indices` are those of all files in it and below it.
    fn show_folder(
        &mut self,
        ui: &mut Ui,
        folder: &Path,
        indices: &[usize],
        chosen: Option<usize>,
    ) -> Option<(usize, Response)> {
        let subfolder_of =
            |index: usize| self.files[index].listed.path.parent()?.strip_prefix(folder).ok()?.iter().next();
        let groups = indices.chunk_by(|&a, &b| subfolder_of(a) == subfolder_of(b));
        let mut groups: Vec<_> =
            groups.map(|group| (subfolder_of(group[0]).map(ToOwned::to_owned), group)).collect();
        groups.sort_by_key(|(name, _)| name.is_none());
        let mut clicked = None;
        for (name, group) in groups {
            let Some(name) = name else {
                // The files that are in no subfolder were sorted last.
                let own_file = self.show_cards(ui, group, chosen);
                return own_file.or(clicked);
            };
            let path = folder.join(&name);
            // Only the heading is indented, so that three cards still fit across.
            let depth = self
                .trees
                .iter()
                .filter_map(|tree| Some(path.strip_prefix(&tree.root).ok()?.iter().count()))
                .min();
            let mut state = egui::collapsing_header::CollapsingState::load_with_default_open(
                ui.ctx(),
                ui.make_persistent_id(&path),
                false,
            );
            ui.horizontal(|ui| {
                ui.add_space(12.0 * depth.unwrap_or(0) as f32);
                state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
                if ui.add(egui::Button::new(name.to_string_lossy()).frame(false)).clicked() {
                    state.toggle(ui);
                }
            });
            state.show_body_unindented(ui, |ui| {
                if let Some(file) = self.show_folder(ui, &path, group, chosen) {
                    clicked = Some(file);
                }
            });
        }
        clicked
    }

    /// The indices of the files that match. A file's text counts once it has been read, so this also asks for more
    /// files.
    pub fn search(&mut self, query: &str) -> Vec<usize> {
        if self.bytes_read < MAX_SEARCH_BYTES {
            let is_readable = |file: &LibraryFile| file.card.is_none() && !file.listed.is_large();
            let unread = (0..self.files.len()).filter(|&index| is_readable(&self.files[index]));
            self.wanted.extend(unread.take(FILES_PER_BATCH));
        }
        let matches = |LibraryFile { listed, card }: &LibraryFile| {
            query.split_whitespace().all(|word| listed.name.to_lowercase().contains(word))
                || matches!(card, Some(Ok(card)) if card.entry.matches(query))
        };
        (0..self.files.len()).filter(|&index| matches(&self.files[index])).collect()
    }

    /// Draws these files, and asks for the small ones in view to be read. Returns the index and the card of a clicked
    /// one.
    pub fn show_cards(
        &mut self,
        ui: &mut Ui,
        indices: &[usize],
        chosen: Option<usize>,
    ) -> Option<(usize, Response)> {
        let mut clicked = None;
        for row in indices.chunks(3) {
            ui.horizontal(|ui| {
                for &index in row {
                    let LibraryFile { listed, card } = &self.files[index];
                    let wanted = &mut self.wanted;
                    let size = format!("{:.1} MB", listed.bytes as f64 / 1e6);
                    let response = card::show(ui, &listed.name, chosen == Some(index), |ui| match card {
                        Some(Ok(card)) => card.face(ui),
                        Some(Err(_)) => Face::Text(icons::WARNING),
                        None if listed.is_large() => Face::Text(&size),
                        None => {
                            wanted.insert(0, index);
                            ui.ctx().request_repaint_after(POLL);
                            Face::Text("…")
                        }
                    });
                    let tooltip = match card {
                        Some(Err(cause)) => cause,
                        _ => &listed.name,
                    };
                    let response = response.on_hover_text(tooltip);
                    if clicked.is_none() && response.clicked() {
                        clicked = Some((index, response));
                    }
                }
            });
        }
        clicked
    }
}
