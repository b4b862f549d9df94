//! A Life-like universe as tiles, of which only the restless are stepped.
//!
//! A tile sleeps once a pass has left it and its halo as they were: the next pass of the same depth
//! would do so again. That covers still lifes and periods 2, 4 and 8. Sleeping empty tiles are removed.

mod store;
pub mod tile;

use rayon::prelude::*;

use self::store::TileStore;
use self::tile::{DEPTH, Populations, SIDE, TileBatch, TileCells, TileOutcome};
use super::InstructionSet;
use super::room::check_room;
use super::row_sum_rule::{Life, OutcomeTable};
use super::slots::SlotStore as _;
use super::tally::{by_rows, finish_row, tally};
use super::tile_parts::tile_row;
use crate::engine::tiling::Tiling;
use crate::engine::{Cancel, Counter, Engine, Method, Result, area_of, in_passes};
use crate::frame::Coverage;
use crate::life::{
    Blend, Edit, LifeLike, Pattern, Point, Population, Rect, Stats, TILE, Topology, Transition,
};
use crate::picture::Blocks;

/// The tiles that a thread steps in one go.
const TILES_PER_TASK: usize = 256;
/// The memory of a tile: its cells, their next generation, the links, and the slack of growing vectors.
const BYTES_PER_TILE: f64 = 1400.0;

/// The engine that runs Life-like rules on sleeping tiles, on the processor.
///
/// A pass steps every awake tile by up to `DEPTH` generations into `results`, and only then changes the store, so
/// threads share the store without locks. A tile sleeps only for passes of one depth: another depth wakes them all.
pub struct Sparse {
    /// The rule, or `None` for Life, which has a circuit of its own.
    table: Option<Box<OutcomeTable>>,
    instructions: InstructionSet,
    store: TileStore,
    /// The depth of pass under which the sleepers are known to stay as they are.
    settled_depth: Option<usize>,
    /// The slots of the last pass. They, and its results and outcomes, are kept only to use their memory again.
    stepped: Vec<u32>,
    results: Vec<TileCells>,
    outcomes: Vec<TileOutcome>,
    /// The populations, while every generation is being counted.
    population_log: Option<PopulationLog>,
}

/// The populations in each generation of the last pass, by tile and in all. A sleeping tile goes through the same
/// ones in every pass, so its entry stands.
#[derive(Default)]
struct PopulationLog {
    by_slot: Vec<Populations>,
    totals: [u64; DEPTH],
}

impl PopulationLog {
    /// Takes a tile's new populations in place of its old ones.
    fn replace(&mut self, slot: u32, populations: &[u16]) {
        if self.by_slot.len() <= slot as usize {
            self.by_slot.resize(slot as usize + 1, Populations::default());
        }
        let kept = &mut self.by_slot[slot as usize];
        for ((total, old), &new) in self.totals.iter_mut().zip(kept).zip(populations) {
            *total = *total + u64::from(new) - u64::from(*old);
            *old = new;
        }
    }

    /// Whether the totals hold any cell of the tile in this slot.
    fn counts(&self, slot: u32) -> bool {
        self.by_slot[slot as usize] != Populations::default()
    }
}

impl Sparse {
    /// An empty universe, or `None` where the grid cannot be cut into such tiles.
    pub fn new(transition: LifeLike, topology: Topology, instructions: InstructionSet) -> Option<Self> {
        Some(Self {
            table: OutcomeTable::unless_life(transition),
            instructions,
            store: TileStore::new(Tiling::new(topology, SIDE, Rect::EVERYWHERE)?),
            settled_depth: None,
            stepped: Vec::new(),
            results: Vec::new(),
            outcomes: Vec::new(),
            population_log: None,
        })
    }

    fn pass(&mut self, depth: usize) {
        if self.settled_depth != Some(depth) {
            self.settled_depth = Some(depth);
            self.store.wake_all();
            if let Some(log) = &mut self.population_log {
                *log = PopulationLog::default();
            }
        }
        let mut stepped = std::mem::take(&mut self.stepped);
        self.store.slots.take_awake(&mut stepped);
        self.step(&stepped, depth);
        if let Some(log) = &mut self.population_log {
            for (&slot, outcome) in stepped.iter().zip(&self.outcomes) {
                log.replace(slot, &outcome.populations[..depth]);
            }
        }
        self.store.put_back(&stepped, &self.results, &self.outcomes);
        for &slot in &stepped {
            // A spark may enter a tile and be gone by the end of the pass. The tile must stay to answer for it.
            let has_sparks = self.population_log.as_ref().is_some_and(|log| log.counts(slot));
            if !has_sparks {
                self.store.remove_if_unused(slot);
            }
        }
        self.stepped = stepped;
    }

    /// Fills `results` and `outcomes` for these tiles.
    fn step(&mut self, tiles: &[u32], generations: usize) {
        if self.results.len() < tiles.len() {
            self.results.resize(tiles.len(), TileCells::default());
            self.outcomes.resize(tiles.len(), TileOutcome::default());
        }
        let TileStore { cells, around, sizes, .. } = &self.store;
        let is_counting = self.population_log.is_some();
        let step = |((tiles, results), outcomes): ((&[u32], &mut [TileCells]), &mut [TileOutcome])| {
            let tiles =
                TileBatch { generations, cells, around, sizes, tiles, results, outcomes, is_counting };
            match self.table.as_deref() {
                Some(table) => self.instructions.run((table, tiles)),
                None => self.instructions.run((&Life, tiles)),
            }
        };
        if tiles.len() < 8 * TILES_PER_TASK {
            step(((tiles, &mut self.results), &mut self.outcomes));
        } else {
            let results = self.results.par_chunks_mut(TILES_PER_TASK);
            let outcomes = self.outcomes.par_chunks_mut(TILES_PER_TASK);
            tiles.par_chunks(TILES_PER_TASK).zip(results).zip(outcomes).for_each(step);
        }
    }

    fn check_room_for(&self, more_tiles: f64) -> Result<()> {
        check_room(BYTES_PER_TILE * (self.store.slots.len() as f64 + more_tiles))
    }
}

vectorised! {
    /// Fills the coverage of one row of blocks. `tiles` must be sorted from the top.
    fn survey_row(
        tiles: &[(Point, &TileCells)],
        blocks: &Blocks,
        row: usize,
        counts: &mut [u64],
        coverage: &mut [u8],
    ) {
        let top = (blocks.corner[1] + row as i64) << blocks.level;
        let bottom = top + (1 << blocks.level);
        let tiles = &tiles[tiles.partition_point(|(corner, _)| corner.y + SIDE <= top)..];
        for (corner, cells) in tiles.iter().take_while(|(corner, _)| corner.y < bottom) {
            for y in (top - corner.y).max(0)..(bottom - corner.y).min(SIDE) {
                tally(counts, blocks, corner.x, cells.row(y as usize));
            }
        }
        finish_row(counts, blocks.level, 1, coverage);
    }
}

impl Engine for Sparse {
    fn method(&self) -> Method {
        Method::Tiles
    }

    fn stride(&self) -> u64 {
        DEPTH as u64
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        self.settled_depth = None;
        let Some(rule) = transition.life_like() else { return false };
        self.table = OutcomeTable::unless_life(rule);
        true
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        self.population_log = None;
        in_passes(generations, cancel, |left| {
            let depth = left.min(DEPTH as u64);
            if self.store.slots.awake_count() == 0 && self.settled_depth == Some(depth as usize) {
                return Ok(left - left % depth);
            }
            self.check_room_for(0.0)?;
            self.pass(depth as usize);
            Ok(depth)
        })
    }

    fn advance_counting(&mut self, generations: u64, cancel: &Cancel, count: Counter<'_>) -> Result<u64> {
        if self.population_log.is_none() {
            self.population_log = Some(PopulationLog::default());
            self.settled_depth = None;
        }
        in_passes(generations, cancel, |left| {
            let depth = left.min(DEPTH as u64);
            self.check_room_for(0.0)?;
            self.pass(depth as usize);
            for &total in self.population_log.iter().flat_map(|log| &log.totals[..depth as usize]) {
                count(Population(total.into()));
            }
            Ok(depth)
        })
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let new_tiles = |edit: &Edit| match edit {
            Edit::Soup(soup) => self.store.tiling.places_under(soup.area).area(),
            Edit::Cells(cells, _) => 2.0 * cells.tiles().len() as f64,
            Edit::Clear(_) => 0.0,
        };
        self.check_room_for(edits.iter().map(new_tiles).sum())?;
        for edit in edits {
            match edit {
                Edit::Soup(soup) => self.store.modify(soup.area, |at, _| soup.bits(at.x, at.y)),
                Edit::Cells(cells, blend) => {
                    for (corner, tile) in cells.tiles() {
                        let area = Rect::new(corner.x, corner.y, TILE, TILE);
                        self.store.modify(area, |at, old| blend.apply(old, tile_row(tile, corner, at)));
                    }
                }
                Edit::Clear(area) => self.store.clear(*area),
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        for (place, cells) in self.store.tiles_in(area) {
            pattern.blend_tile(self.store.tiling.area_of(place).corner(), &cells.rows(), Blend::Add);
        }
        Ok(pattern.clipped(area))
    }

    fn most_tiles(&self) -> f64 {
        2.0 * self.store.slots.len() as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        let tiles =
            self.store.cells.par_iter().zip(self.store.slots.places()).with_min_len(4 * TILES_PER_TASK);
        Ok(tiles
            .map(|(cells, &place)| {
                let area = self.store.tiling.area_of(place);
                Stats::of_rows(area.left, area.top, &cells.rows()[..SIDE as usize])
            })
            .reduce(Stats::default, Stats::merged))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let mut tiles: Vec<_> = self
            .store
            .tiles_in(area_of(blocks))
            .map(|(place, cells)| (self.store.tiling.area_of(place).corner(), cells))
            .collect();
        tiles.sort_unstable_by_key(|(corner, _)| corner.y);
        by_rows(blocks, |row, counts, coverage| survey_row(&tiles, &blocks, row, counts, coverage))
    }
}
