//! A history as it is stored: its start and its changes. A run is only a count, so it costs nothing to keep.
//!
//! These types mirror those in memory, so that those can change while this format stays.

use std::path::Path;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::blobs::{Blob, BlobStore};
use crate::formats::rule_file::{rule_from_text, rule_to_text};
use crate::life::{Blend, Edit, Generation, Point, Rect, Soup, Turn};
use crate::sim::{Change, History, Moment, Snapshot};

/// Left, top, right and bottom.
pub type StoredRect = [i64; 4];

pub fn store_rect(area: Rect) -> StoredRect {
    [area.left, area.top, area.right, area.bottom]
}

pub fn load_rect([left, top, right, bottom]: StoredRect) -> Rect {
    Rect { left, top, right, bottom }
}

#[derive(Serialize, Deserialize)]
pub struct Journal {
    rule: String,
    generation: u128,
    cells: Blob,
    soup: Option<StoredSoup>,
    /// Each with whether undo takes it back together with the one before.
    changes: Vec<(StoredChange, bool)>,
    /// How many of the changes are in the tab's file. `None` if no number of them gives what that holds.
    saved: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredChange {
    Advance(u128),
    Edit(Vec<StoredEdit>),
    Move { area: StoredRect, turn: Option<StoredTurn>, corner: [i64; 2] },
    SetRule(String),
    Comments(Vec<String>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredEdit {
    Add(Blob),
    Erase(Blob),
    Toggle(Blob),
    Clear(StoredRect),
    Soup(StoredSoup),
}

#[derive(Serialize, Deserialize)]
struct StoredSoup {
    area: StoredRect,
    seed: u64,
    chance: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredTurn(#[serde(with = "TurnNames")] Turn);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Turn", rename_all = "snake_case")]
enum TurnNames {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Journal {
    pub fn store(history: &History, blobs: &mut BlobStore) -> Result<Self> {
        let start = history.start();
        let changes = history.changes(Moment::default(), history.tip());
        Ok(Self {
            rule: rule_to_text(&start.rule),
            generation: start.generation.0,
            cells: blobs.cells(&start.cells)?,
            soup: start.soup.map(StoredSoup::store),
            changes: changes
                .map(|(change, is_joined)| Ok((StoredChange::store(change, blobs)?, is_joined)))
                .collect::<Result<_>>()?,
            saved: history.saved_moment().map(|saved| history.changes(Moment::default(), saved).count()),
        })
    }

    /// It stands at the first unsaved drawing, as that was drawn, or else where it was last saved or opened.
    pub fn load(self, folder: &Path) -> Result<History> {
        let mut history = History::new(Snapshot {
            rule: rule_from_text(&self.rule)?,
            generation: Generation(self.generation),
            cells: self.cells.cells(folder)?,
            soup: self.soup.map(StoredSoup::load),
        });
        for (count, (change, is_joined)) in (1..).zip(self.changes) {
            let change = change.load(folder)?;
            history
                .generation()
                .0
                .checked_add(change.generations())
                .context("it has too many generations")?;
            history.record(change, is_joined);
            if self.saved == Some(count) {
                history.mark_saved(history.now());
            }
        }
        if self.saved.is_none() {
            history.mark_unsaved();
        }
        let saved = history.saved_moment().unwrap_or_default();
        let start = history.find(history.generation_at(saved)).unwrap_or(saved);
        history.move_to(history.drawing_after(saved).unwrap_or(start));
        Ok(history)
    }
}

impl StoredChange {
    fn store(change: Change, blobs: &mut BlobStore) -> Result<Self> {
        Ok(match change {
            Change::Advance(generations) => Self::Advance(generations),
            Change::Edit(edits) => {
                Self::Edit(edits.iter().map(|edit| StoredEdit::store(edit, blobs)).collect::<Result<_>>()?)
            }
            Change::Move { area, turn, corner } => Self::Move {
                area: store_rect(area),
                turn: turn.map(StoredTurn),
                corner: [corner.x, corner.y],
            },
            Change::SetRule(rule) => Self::SetRule(rule_to_text(&rule)),
            Change::Comments(comments) => Self::Comments(comments.to_vec()),
        })
    }

    fn load(self, folder: &Path) -> Result<Change> {
        Ok(match self {
            Self::Advance(generations) => Change::Advance(generations),
            Self::Edit(edits) => {
                Change::Edit(edits.into_iter().map(|edit| edit.load(folder)).collect::<Result<_>>()?)
            }
            Self::Move { area, turn, corner: [x, y] } => Change::Move {
                area: load_rect(area),
                turn: turn.map(|turn| turn.0),
                corner: Point::new(x, y),
            },
            Self::SetRule(rule) => Change::SetRule(rule_from_text(&rule)?),
            Self::Comments(comments) => Change::Comments(comments.into()),
        })
    }
}

impl StoredEdit {
    fn store(edit: &Edit, blobs: &mut BlobStore) -> Result<Self> {
        Ok(match edit {
            Edit::Cells(cells, Blend::Add) => Self::Add(blobs.pattern(cells)?),
            Edit::Cells(cells, Blend::Erase) => Self::Erase(blobs.pattern(cells)?),
            Edit::Cells(cells, Blend::Toggle) => Self::Toggle(blobs.pattern(cells)?),
            Edit::Clear(area) => Self::Clear(store_rect(*area)),
            Edit::Soup(soup) => Self::Soup(StoredSoup::store(*soup)),
        })
    }

    fn load(self, folder: &Path) -> Result<Edit> {
        let cells = |blob: Blob, blend: Blend| Ok(Edit::Cells(blob.cells(folder)?.expanded()?, blend));
        match self {
            Self::Add(blob) => cells(blob, Blend::Add),
            Self::Erase(blob) => cells(blob, Blend::Erase),
            Self::Toggle(blob) => cells(blob, Blend::Toggle),
            Self::Clear(area) => Ok(Edit::Clear(load_rect(area))),
            Self::Soup(soup) => Ok(Edit::Soup(soup.load())),
        }
    }
}

impl StoredSoup {
    fn store(Soup { area, seed, chance }: Soup) -> Self {
        Self { area: store_rect(area), seed, chance }
    }

    fn load(self) -> Soup {
        Soup { area: load_rect(self.area), seed: self.seed, chance: self.chance }
    }
}
