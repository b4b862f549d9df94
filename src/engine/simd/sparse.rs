//! The unbounded plane as tiles, of which only the restless are stepped.
//!
//! A tile sleeps once a pass has left it and its halo as they were: the next pass of the same depth
//! would do so again. That covers still lifes and periods 2, 4 and 8. Sleeping empty tiles are removed.

use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::sparse_tile::{Around, Cells, DEPTH, ITSELF, SIDE, Tiles};
use super::tally::{settle, tally};
use super::transition::{Life, Table};
use super::{InstructionSet, check_room, tile_row};
use crate::engine::{Cancel, Engine, Kind, Result, area_of, in_passes};
use crate::frame::{Coverage, Values};
use crate::life::{Blend, Census, Edit, LifeLike, Pattern, Point, Rect, TILE, Transition, bit_span};
use crate::picture::{Blocks, pixel_count};

/// The slot of a tile that is always empty, and stands for every missing one.
const VOID: u32 = 0;
const TILES_FOR_A_THREAD: usize = 256;
/// The cells, their next generation, the links, and the slack of growing vectors.
const BYTES_A_TILE: f64 = 1400.0;

pub struct Sparse {
    table: Option<Box<Table>>,
    instructions: InstructionSet,
    /// The slot of each tile, by column and row of tiles.
    slots: FxHashMap<Point, u32>,
    free: Vec<u32>,
    // These four are indexed by slot.
    places: Vec<Point>,
    cells: Vec<Cells>,
    around: Vec<Around>,
    is_awake: Vec<bool>,
    awake: Vec<u32>,
    /// The depth of pass under which the sleepers are known to stay as they are.
    settled_depth: Option<usize>,
    results: Vec<Cells>,
    disturbed: Vec<u16>,
}

impl Sparse {
    pub fn new(transition: LifeLike, instructions: InstructionSet) -> Self {
        Self {
            table: Table::unless_life(transition),
            instructions,
            slots: FxHashMap::default(),
            free: Vec::new(),
            places: vec![Point::default()],
            cells: vec![Cells::default()],
            around: vec![[VOID; 9]],
            is_awake: vec![false],
            awake: Vec::new(),
            settled_depth: None,
            results: Vec::new(),
            disturbed: Vec::new(),
        }
    }

    fn insert(&mut self, place: Point) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.places.push(place);
            self.cells.push(Cells::default());
            self.around.push([VOID; 9]);
            self.is_awake.push(false);
            self.places.len() as u32 - 1
        });
        self.places[slot as usize] = place;
        self.slots.insert(place, slot);
        for direction in 0..9 {
            let neighbour = self.slots.get(&towards(place, direction)).copied().unwrap_or(VOID);
            self.around[slot as usize][direction] = neighbour;
            self.around[neighbour as usize][8 - direction] = slot;
        }
        slot
    }

    fn remove(&mut self, slot: u32) {
        for (direction, neighbour) in self.around[slot as usize].into_iter().enumerate() {
            self.around[neighbour as usize][8 - direction] = VOID;
        }
        self.slots.remove(&self.places[slot as usize]);
        self.free.push(slot);
    }

    /// Wakes the tiles around `slot` whose bits are set, making those that are missing.
    fn wake(&mut self, slot: u32, mut directions: u16) {
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let neighbour = match self.around[slot as usize][direction] {
                VOID => self.insert(towards(self.places[slot as usize], direction)),
                neighbour => neighbour,
            };
            if !std::mem::replace(&mut self.is_awake[neighbour as usize], true) {
                self.awake.push(neighbour);
            }
        }
    }

    fn pass(&mut self, depth: usize) {
        if self.settled_depth.replace(depth) != Some(depth) {
            for slot in 1..self.cells.len() {
                self.wake(slot as u32, self.cells[slot].disturbed(&Cells::default()));
            }
        }
        let room = Vec::with_capacity(self.awake.len() + 16);
        let stepped = std::mem::replace(&mut self.awake, room);
        self.step(&stepped, depth);
        for &slot in &stepped {
            self.is_awake[slot as usize] = false;
        }
        for (index, &slot) in stepped.iter().enumerate() {
            if self.disturbed[index] != 0 {
                self.cells[slot as usize] = self.results[index];
                self.wake(slot, self.disturbed[index]);
            }
        }
        for slot in stepped {
            if !self.is_awake[slot as usize] && self.cells[slot as usize] == Cells::default() {
                self.remove(slot);
            }
        }
    }

    /// Fills `results` and `disturbed` for these tiles.
    fn step(&mut self, tiles: &[u32], generations: usize) {
        if self.results.len() < tiles.len() {
            self.results.resize(tiles.len(), Cells::default());
            self.disturbed.resize(tiles.len(), 0);
        }
        let (cells, around) = (&self.cells[..], &self.around[..]);
        let step =
            |((tiles, results), disturbed): ((&[u32], &mut [Cells]), &mut [u16])| match self.table.as_deref()
            {
                Some(transition) => self.instructions.run(Tiles {
                    transition,
                    generations,
                    cells,
                    around,
                    tiles,
                    results,
                    disturbed,
                }),
                None => self.instructions.run(Tiles {
                    transition: &Life,
                    generations,
                    cells,
                    around,
                    tiles,
                    results,
                    disturbed,
                }),
            };
        if tiles.len() < 8 * TILES_FOR_A_THREAD {
            step(((tiles, &mut self.results), &mut self.disturbed));
        } else {
            let results = self.results.par_chunks_mut(TILES_FOR_A_THREAD);
            let disturbed = self.disturbed.par_chunks_mut(TILES_FOR_A_THREAD);
            tiles.par_chunks(TILES_FOR_A_THREAD).zip(results).zip(disturbed).for_each(step);
        }
    }

    /// `change` maps the cells from a point on to their new values, in every tile that `area` touches.
    fn modify(&mut self, area: Rect, change: impl Fn(Point, u64) -> u64) {
        let tiles = tiles_under(area);
        for y in tiles.top..tiles.bottom {
            for x in tiles.left..tiles.right {
                self.modify_tile(Point::new(x, y), area, &change);
            }
        }
    }

    fn modify_tile(&mut self, place: Point, area: Rect, change: &impl Fn(Point, u64) -> u64) {
        let Some(part) = area.intersection(extent(place)) else { return };
        let (corner, slot) = (extent(place).corner(), self.slots.get(&place).copied());
        let old = self.cells[slot.unwrap_or(VOID) as usize];
        let mut new = old;
        for y in part.top..part.bottom {
            let row = old.row((y - corner.y) as usize);
            let flipped = (row ^ change(Point::new(corner.x, y), row))
                & bit_span(part.left - corner.x, part.right - corner.x);
            new.set_row((y - corner.y) as usize, row ^ flipped);
        }
        if new != old {
            let slot = slot.unwrap_or_else(|| self.insert(place));
            self.cells[slot as usize] = new;
            self.wake(slot, new.disturbed(&old) | 1 << ITSELF);
        }
    }

    fn tiles_in(&self, area: Rect) -> impl Iterator<Item = (Point, &Cells)> {
        let tiles = tiles_under(area);
        self.slots
            .iter()
            .filter(move |(place, _)| tiles.contains(**place))
            .map(|(&place, &slot)| (place, &self.cells[slot as usize]))
    }

    fn check_room_for(&self, more_tiles: f64) -> Result<()> {
        check_room(BYTES_A_TILE * (self.slots.len() as f64 + more_tiles))
    }
}

fn towards(place: Point, direction: usize) -> Point {
    place.offset(direction as i64 % 3 - 1, direction as i64 / 3 - 1)
}

fn extent(place: Point) -> Rect {
    Rect::new(place.x * SIDE, place.y * SIDE, SIDE, SIDE)
}

fn tiles_under(area: Rect) -> Rect {
    let tile = |cell: i64| cell.div_euclid(SIDE);
    Rect {
        left: tile(area.left),
        top: tile(area.top),
        right: tile(area.right - 1) + 1,
        bottom: tile(area.bottom - 1) + 1,
    }
}

/// `tiles` are in order from the top.
#[multiversion(targets("x86_64+avx2+popcnt+lzcnt+bmi1+bmi2"))]
fn survey_row(
    tiles: &[(Point, &Cells)],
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
    settle(counts, blocks.level, coverage);
}

impl Engine for Sparse {
    fn kind(&self) -> Kind {
        Kind::Native
    }

    fn stride(&self) -> u64 {
        DEPTH as u64
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        self.settled_depth = None;
        transition.life_like().map(|rule| self.table = Table::unless_life(rule)).is_some()
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        in_passes(generations, cancel, |left| {
            let depth = left.min(DEPTH as u64);
            if self.awake.is_empty() && self.settled_depth == Some(depth as usize) {
                return Ok(left - left % depth);
            }
            self.check_room_for(0.0)?;
            self.pass(depth as usize);
            Ok(depth)
        })
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let new_tiles = |edit: &Edit| match edit {
            Edit::Soup(soup) => tiles_under(soup.area).area(),
            Edit::Cells(cells, _) => 2.0 * cells.tiles().len() as f64,
            Edit::Clear(_) => 0.0,
        };
        self.check_room_for(edits.iter().map(new_tiles).sum())?;
        for edit in edits {
            match edit {
                Edit::Soup(soup) => self.modify(soup.area, |at, _| soup.bits(at.x, at.y)),
                Edit::Cells(cells, blend) => {
                    for (corner, tile) in cells.tiles() {
                        let area = Rect::new(corner.x, corner.y, TILE, TILE);
                        self.modify(area, |at, old| blend.apply(old, tile_row(tile, corner, at)));
                    }
                }
                Edit::Clear(area) => {
                    for place in self.tiles_in(*area).map(|(place, _)| place).collect::<Vec<_>>() {
                        self.modify_tile(place, *area, &|_, _| 0);
                    }
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        for (place, cells) in self.tiles_in(area) {
            pattern.blend_tile(extent(place).corner(), &cells.rows(), Blend::Add);
        }
        Ok(pattern.clipped(area))
    }

    fn most_tiles(&self) -> f64 {
        2.0 * self.slots.len() as f64
    }

    fn census(&mut self) -> Result<Census> {
        let tiles = self.cells.par_iter().zip(&self.places).with_min_len(4 * TILES_FOR_A_THREAD);
        Ok(tiles
            .map(|(cells, place)| {
                Census::of_rows(place.x * SIDE, place.y * SIDE, &cells.rows()[..SIDE as usize])
            })
            .reduce(Census::default, Census::merged))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let mut tiles: Vec<_> =
            self.tiles_in(area_of(blocks)).map(|(place, cells)| (extent(place).corner(), cells)).collect();
        tiles.sort_unstable_by_key(|(corner, _)| corner.y);
        let (mut values, width) = (vec![0; pixel_count(blocks.size)], blocks.size[0] as usize);
        values.par_chunks_mut(width).enumerate().for_each_init(
            || vec![0; width],
            |counts, (row, coverage)| survey_row(&tiles, &blocks, row, counts, coverage),
        );
        Ok(Coverage { blocks, values: Values::Host(values) })
    }
}
