//! A history as it is stored: its start and its changes. A run is only a count, so it costs nothing to keep.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::blobs::Blob;
use super::{BlobReader, BlobWriter};
use crate::formats::life_viewer::Label;
use crate::formats::rule_file::{rule_from_text, rule_to_text};
use crate::life::{Blend, Cells, Edit, Generation, Pattern, Point, Rect, Rule, Soup, Turn};
use crate::sim::{Change, Checkpoint, History, Moment, Snapshot, TimelineCopy};

/// No run that starts within the limit of files can go further, so sums up to this never overflow.
const LAST_GENERATION: u128 = 2 * Generation::LATEST_START.0;

/// Left, top, right and bottom.
pub type StoredRect = [i64; 4];

/// How many changes lead to a moment, and how many generations of the last of them.
type StoredMoment = (usize, u128);

pub fn store_rect(area: Rect) -> StoredRect {
    [area.left, area.top, area.right, area.bottom]
}

pub fn load_rect([left, top, right, bottom]: StoredRect) -> Result<Rect> {
    let area = Rect { left, top, right, bottom };
    ensure!(
        left <= right && top <= bottom && Rect::EVERYWHERE.encloses(area),
        "it has an area that is out of reach"
    );
    Ok(area)
}

/// A `TimelineCopy` as it is stored. The first four fields are those of a `StoredSnapshot` of its start. Those that
/// have a default are absent from autosaves of version 2.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    rule: String,
    generation: u128,
    cells: Blob,
    soup: Option<StoredSoup>,
    /// The changes, each with whether undo takes it back together with the one before.
    changes: Vec<(StoredChange, bool)>,
    /// How many of the changes are in the tab's file. `None` if no number of them gives what that holds.
    saved: Option<usize>,
    /// The moment that was on screen.
    #[serde(default)]
    now: Option<StoredMoment>,
    /// Copies of the cells near that moment, which spare a long replay.
    #[serde(default)]
    checkpoints: Vec<StoredCheckpoint>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSnapshot {
    rule: String,
    generation: u128,
    cells: Blob,
    soup: Option<StoredSoup>,
}

#[derive(Serialize, Deserialize)]
struct StoredCheckpoint {
    moment: StoredMoment,
    cells: StoredSnapshot,
    /// The work that it took to get there.
    milliseconds: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredChange {
    Advance(u128),
    Edit(Vec<StoredEdit>),
    Move { area: StoredRect, turn: Option<StoredTurn>, corner: [i64; 2] },
    SetRule(String),
    Comments(Vec<String>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredEdit {
    Add(Blob),
    Erase(Blob),
    Toggle(Blob),
    Clear(StoredRect),
    Soup(StoredSoup),
}

#[derive(Serialize, Deserialize)]
pub struct StoredSoup {
    area: StoredRect,
    seed: u64,
    chance: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredTurn(#[serde(with = "TurnNames")] Turn);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Turn", rename_all = "snake_case")]
enum TurnNames {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Journal {
    /// Stores a timeline up to its tip, so what was undone is left out.
    pub fn store(timeline: &TimelineCopy, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let history = &timeline.history;
        let StoredSnapshot { rule, generation, cells, soup } =
            StoredSnapshot::store(history.start(), writer)?;
        let mut changes = Vec::new();
        for (change, is_joined) in history.changes(Moment::default(), history.tip()) {
            changes.push((StoredChange::store(&change, writer)?, is_joined));
        }
        let mut checkpoints = Vec::new();
        for checkpoint in &timeline.checkpoints {
            checkpoints.push(StoredCheckpoint {
                moment: checkpoint.moment.place(),
                cells: StoredSnapshot::store(&checkpoint.cells, writer)?,
                milliseconds: checkpoint.effort.as_millis().try_into().unwrap_or(u32::MAX),
            });
        }
        let saved = history.saved_moment().map(|saved| history.changes(Moment::default(), saved).count());
        Ok(Self {
            rule,
            generation,
            cells,
            soup,
            changes,
            saved,
            now: Some(history.now().place()),
            checkpoints,
        })
    }

    pub fn load(self, reader: &mut BlobReader<'_>) -> Result<TimelineCopy> {
        let Self { rule, generation, cells, soup, changes, saved, now, checkpoints } = self;
        let start = StoredSnapshot { rule, generation, cells, soup }.load(reader)?;
        let mut loader = ChangeLoader::new(&start);
        let mut history = History::new(start);
        for (count, (change, is_joined)) in (1..).zip(changes) {
            history.record(loader.load(change, reader)?, is_joined);
            if saved == Some(count) {
                history.mark_saved(history.now());
            }
        }
        if saved.is_none() {
            history.mark_unsaved();
        }
        let now = match now {
            Some(place) => history.moment_at(place).context("its present is not in its history")?,
            None => first_unsaved_drawing(&history),
        };
        history.move_to(now);
        let checkpoints = checkpoints
            .into_iter()
            .map(|checkpoint| checkpoint.load(&history, reader))
            .collect::<Result<_>>()?;
        Ok(TimelineCopy { history, checkpoints })
    }
}

/// The present of a history that was stored without one: its first unsaved drawing as it was drawn, or else where it
/// was last saved or opened.
fn first_unsaved_drawing(history: &History) -> Moment {
    let saved = history.saved_moment().unwrap_or_default();
    history.drawing_after(saved).or(history.find(history.generation_at(saved))).unwrap_or(saved)
}

impl StoredCheckpoint {
    fn load(self, history: &History, reader: &mut BlobReader<'_>) -> Result<Checkpoint> {
        let cells = self.cells.load(reader)?;
        let moment = history.moment_at(self.moment).filter(|&moment| {
            history.generation_at(moment) == cells.generation
                && rule_to_text(&history.rule_at(moment)) == rule_to_text(&cells.rule)
        });
        let moment = moment.context("it has a copy of cells that are not in its history")?;
        Ok(Checkpoint { moment, cells, effort: Duration::from_millis(self.milliseconds.into()) })
    }
}

impl StoredSnapshot {
    pub fn store(snapshot: &Snapshot, writer: &mut BlobWriter<'_>) -> Result<Self> {
        Ok(Self {
            rule: rule_to_text(&snapshot.rule),
            generation: snapshot.generation.0,
            cells: writer.cells(&snapshot.cells)?,
            soup: snapshot.soup.map(StoredSoup::store),
        })
    }

    pub fn load(self, reader: &mut BlobReader<'_>) -> Result<Snapshot> {
        ensure!(self.generation <= LAST_GENERATION, "it has too many generations");
        let rule = rule_from_text(&self.rule)?;
        let cells = match reader.cells(&self.cells)? {
            Cells::Tiles(pattern) => Cells::Tiles(within_states(pattern, &rule)),
            tree @ Cells::Tree(_) if rule.transition.states() > u8::MAX.into() => tree,
            tree => {
                let is_known = |state: usize| state < rule.transition.states().into();
                tree.mapped(&std::array::from_fn(|state| if is_known(state) { state as u8 } else { 0 }))
            }
        };
        let soup = self.soup.map(StoredSoup::load).transpose()?;
        Ok(Snapshot { rule, generation: Generation(self.generation), cells, soup })
    }
}

/// Drops the states that the rule lacks, since the engines must never be given one.
fn within_states(pattern: Arc<Pattern>, rule: &Rule) -> Arc<Pattern> {
    if pattern.ages().is_empty() {
        return pattern;
    }
    Arc::new(Arc::unwrap_or_clone(pattern).within_states(rule.transition.states()))
}

impl StoredChange {
    pub fn store(change: &Change, writer: &mut BlobWriter<'_>) -> Result<Self> {
        Ok(match change {
            Change::Advance(generations) => Self::Advance(*generations),
            Change::Edit(edits) => {
                Self::Edit(edits.iter().map(|edit| StoredEdit::store(edit, writer)).collect::<Result<_>>()?)
            }
            Change::Move { area, turn, corner } => Self::Move {
                area: store_rect(*area),
                turn: turn.map(StoredTurn),
                corner: [corner.x, corner.y],
            },
            Change::SetRule(rule) => Self::SetRule(rule_to_text(rule)),
            Change::Comments(comments) => Self::Comments(comments.to_vec()),
        })
    }
}

/// Loads the changes that follow one start, in order, and holds each against the rule and the generation by then.
pub struct ChangeLoader {
    rule: Rule,
    generation: u128,
}

impl ChangeLoader {
    pub fn new(start: &Snapshot) -> Self {
        Self { rule: start.rule.clone(), generation: start.generation.0 }
    }

    pub fn load_all(
        &mut self,
        changes: Vec<StoredChange>,
        reader: &mut BlobReader<'_>,
    ) -> Result<Vec<Change>> {
        changes.into_iter().map(|change| self.load(change, reader)).collect()
    }

    fn load(&mut self, change: StoredChange, reader: &mut BlobReader<'_>) -> Result<Change> {
        Ok(match change {
            StoredChange::Advance(generations) => {
                ensure!(generations <= LAST_GENERATION - self.generation, "it has too many generations");
                self.generation += generations;
                Change::Advance(generations)
            }
            StoredChange::Edit(edits) => Change::Edit(
                edits.into_iter().map(|edit| edit.load(&self.rule, reader)).collect::<Result<_>>()?,
            ),
            StoredChange::Move { area, turn, corner: [x, y] } => {
                let corner = Point::new(x, y);
                ensure!(Rect::EVERYWHERE.contains(corner), "it moves cells out of reach");
                Change::Move { area: load_rect(area)?, turn: turn.map(|turn| turn.0), corner }
            }
            StoredChange::SetRule(text) => {
                self.rule = rule_from_text(&text)?;
                Change::SetRule(self.rule.clone())
            }
            StoredChange::Comments(comments) => Change::Comments(Label::upgraded_in(comments).into()),
        })
    }
}

impl StoredEdit {
    fn store(edit: &Edit, writer: &mut BlobWriter<'_>) -> Result<Self> {
        Ok(match edit {
            Edit::Cells(cells, Blend::Add) => Self::Add(writer.pattern(cells)?),
            Edit::Cells(cells, Blend::Erase) => Self::Erase(writer.pattern(cells)?),
            Edit::Cells(cells, Blend::Toggle) => Self::Toggle(writer.pattern(cells)?),
            Edit::Clear(area) => Self::Clear(store_rect(*area)),
            Edit::Soup(soup) => Self::Soup(StoredSoup::store(*soup)),
        })
    }

    fn load(self, rule: &Rule, reader: &mut BlobReader<'_>) -> Result<Edit> {
        let (blob, blend) = match self {
            Self::Add(blob) => (blob, Blend::Add),
            Self::Erase(blob) => (blob, Blend::Erase),
            Self::Toggle(blob) => (blob, Blend::Toggle),
            Self::Clear(area) => return Ok(Edit::Clear(load_rect(area)?)),
            Self::Soup(soup) => return Ok(Edit::Soup(soup.load()?)),
        };
        let Cells::Tiles(cells) = reader.cells(&blob)? else {
            anyhow::bail!("a tree stands where an edit should")
        };
        Ok(Edit::Cells(within_states(cells, rule), blend))
    }
}

impl StoredSoup {
    fn store(Soup { area, seed, chance }: Soup) -> Self {
        Self { area: store_rect(area), seed, chance }
    }

    fn load(self) -> Result<Soup> {
        ensure!(self.chance <= Soup::CERTAIN, "it has a soup that is more than full");
        Ok(Soup { area: load_rect(self.area)?, seed: self.seed, chance: self.chance })
    }
}
