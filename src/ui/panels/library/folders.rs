//! The user's folders and Golly's collection, as trees. A file is read when its card comes into view.

use std::path::{Path, PathBuf};

use egui::{CollapsingHeader, Context, Response, Ui};

use super::card::Card;
use crate::library::{self, Entry, Listed};
use crate::task::{POLL, Task, Waker};
use crate::ui::card::{self, Face};
use crate::ui::icons;

/// A search reads small files that are not in view, up to this much.
const MOST_BYTES: usize = 256 << 20;

pub struct File {
    pub listed: Listed,
    /// `None` until it has been read. The error says why it cannot be.
    pub card: Option<Result<Card, String>>,
}

struct Tree {
    root: PathBuf,
    title: String,
    /// Its place among the files.
    files: std::ops::Range<usize>,
    faults: Vec<String>,
}

type Listing = (Vec<Tree>, Vec<Listed>);
/// With each file's place.
type Reading = Vec<(usize, Result<Entry, String>)>;

#[derive(Default)]
pub struct Folders {
    /// Those of the user that are listed, or are being listed.
    added: Option<Vec<PathBuf>>,
    listing: Option<Task<Listing>>,
    trees: Vec<Tree>,
    pub files: Vec<File>,
    /// The places of the files to be read next.
    wanted: Vec<usize>,
    reading: Option<Task<Reading>>,
    bytes: usize,
}

fn list(added: Vec<PathBuf>) -> Listing {
    let title =
        |folder: &PathBuf| folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
    let golly = library::golly_patterns()
        .filter(|golly| !added.contains(golly))
        .map(|golly| ("Golly's collection".to_owned(), golly));
    let (mut trees, mut all) = (Vec::new(), Vec::new());
    for (title, root) in added.iter().map(|folder| (title(folder), folder.clone())).chain(golly) {
        let (files, faults) = library::list_folder(&root);
        trees.push(Tree { root, title, files: all.len()..all.len() + files.len(), faults });
        all.extend(files);
    }
    (trees, all)
}

fn repaint(context: &Context) -> Waker {
    let context = context.clone();
    Waker::new(move || context.request_repaint())
}

impl Folders {
    /// Starts and collects the tasks. Returns whether the list of files was given up.
    pub fn refresh(&mut self, context: &Context, added: &[PathBuf]) -> anyhow::Result<bool> {
        let is_new = self.added.as_deref() != Some(added);
        if is_new {
            let added = added.to_vec();
            *self = Self {
                added: Some(added.clone()),
                listing: Some(Task::spawn_waking("library", &repaint(context), |_| Ok(list(added)))?),
                ..Self::default()
            };
        }
        if let Some(outcome) = self.listing.as_mut().and_then(Task::poll) {
            self.listing = None;
            let (trees, files) = outcome?;
            (self.trees, self.files) =
                (trees, files.into_iter().map(|listed| File { listed, card: None }).collect());
        }
        if let Some(outcome) = self.reading.as_mut().and_then(Task::poll) {
            self.reading = None;
            for (place, entry) in outcome? {
                self.bytes += entry
                    .as_ref()
                    .map_or(0, |entry| entry.pattern.cells.memory() + 2 * entry.description.len());
                self.files[place].card = Some(entry.map(Card::new));
            }
        }
        let unread =
            std::mem::take(&mut self.wanted).into_iter().filter(|&place| self.files[place].card.is_none());
        let batch: Vec<(usize, Listed)> =
            unread.take(12).map(|place| (place, self.files[place].listed.clone())).collect();
        if self.reading.is_none() && !batch.is_empty() {
            let read = |(place, listed): (usize, Listed)| {
                (place, listed.read().map_err(|error| format!("{error:#}")))
            };
            self.reading = Some(Task::spawn_waking("library", &repaint(context), move |_| {
                Ok(batch.into_iter().map(read).collect())
            })?);
        }
        Ok(is_new)
    }

    /// Has a file read, however large.
    pub fn want(&mut self, place: usize) {
        self.wanted.insert(0, place);
    }

    /// Returns the place and the card of the file that was clicked.
    pub fn show_trees(&mut self, ui: &mut Ui, chosen: Option<usize>) -> Option<(usize, Response)> {
        let mut clicked = None;
        for index in 0..self.trees.len() {
            let Tree { root, title, files, faults } = &self.trees[index];
            let (root, title, files, faults) = (root.clone(), title.clone(), files.clone(), faults.clone());
            let header = CollapsingHeader::new(title).id_salt(&root).show_unindented(ui, |ui| {
                faults.iter().for_each(|fault| _ = ui.colored_label(ui.visuals().warn_fg_color, fault));
                clicked = self.show_folder(ui, &root, &files.collect::<Vec<_>>(), chosen).or(clicked.take());
            });
            header.header_response.on_hover_text(root.to_string_lossy());
        }
        clicked
    }

    /// `places` are those of the files in it and in its folders.
    fn show_folder(
        &mut self,
        ui: &mut Ui,
        folder: &Path,
        places: &[usize],
        chosen: Option<usize>,
    ) -> Option<(usize, Response)> {
        let inner =
            |place: usize| self.files[place].listed.path.parent()?.strip_prefix(folder).ok()?.iter().next();
        let parts = places.chunk_by(|&a, &b| inner(a) == inner(b));
        let mut parts: Vec<_> = parts.map(|part| (inner(part[0]).map(ToOwned::to_owned), part)).collect();
        parts.sort_by_key(|(name, _)| name.is_none());
        let mut clicked = None;
        for (name, part) in parts {
            let Some(name) = name else { return self.show_cards(ui, part, chosen).or(clicked) };
            let path = folder.join(&name);
            // Only the heading is set in, so that three cards still fit across.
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
                clicked = self.show_folder(ui, &path, part, chosen).or(clicked.take())
            });
        }
        clicked
    }

    /// The places of the files that match. Their text counts too, once they have been read.
    pub fn search(&mut self, query: &str) -> Vec<usize> {
        let unread = (0..self.files.len())
            .filter(|&place| self.files[place].card.is_none() && !self.files[place].listed.is_large());
        self.wanted.extend(unread.take(if self.bytes < MOST_BYTES { 12 } else { 0 }));
        let matches = |File { listed, card }: &File| {
            query.split_whitespace().all(|word| listed.name.to_lowercase().contains(word))
                || matches!(card, Some(Ok(card)) if card.entry.matches(query))
        };
        (0..self.files.len()).filter(|&place| matches(&self.files[place])).collect()
    }

    pub fn show_cards(
        &mut self,
        ui: &mut Ui,
        places: &[usize],
        chosen: Option<usize>,
    ) -> Option<(usize, Response)> {
        let mut clicked = None;
        for row in places.chunks(3) {
            ui.horizontal(|ui| {
                for &place in row {
                    let (File { listed, card }, wanted) = (&self.files[place], &mut self.wanted);
                    let size = format!("{:.1} MB", listed.bytes as f64 / 1e6);
                    let response = card::show(ui, &listed.name, chosen == Some(place), |ui| match card {
                        Some(Ok(card)) => card.face(ui),
                        Some(Err(_)) => Face::Text(icons::WARNING),
                        None if listed.is_large() => Face::Text(&size),
                        None => {
                            wanted.insert(0, place);
                            ui.ctx().request_repaint_after(POLL);
                            Face::Text("…")
                        }
                    });
                    let response = response.on_hover_text(if let Some(Err(cause)) = card {
                        cause
                    } else {
                        &listed.name
                    });
                    clicked = clicked.take().or(response.clicked().then_some((place, response)));
                }
            });
        }
        clicked
    }
}
