//! One tile, and its step.
//!
//! A tile with its halo is 64 cells square and fills eight vectors, so it is stepped in registers.
//! Row r lies in lane r / 8 of vector r % 8: vertical neighbours are in the next vector, and the halo
//! above and below is exactly the first and last lane.

use bytemuck::{Pod, Zeroable};

use crate::engine::simd::lanes::{BitVector, CacheLine, Lanes, VectorJob};
use crate::engine::simd::row_sum_rule::{RowSum, RowSumRule, add, part_of, select};
use crate::engine::tiling::Tiling;
use crate::life::{Point, Rect, bit_span};

/// The halo's width, and so the most generations in a pass.
pub const DEPTH: usize = 8;
/// The cells along a side of a tile, without its halo.
pub const SIDE: i64 = 48;
const COLUMNS: u64 = ((1 << SIDE) - 1) << DEPTH;
const OWN_CELLS: CacheLine = CacheLine([0, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, 0]);

/// The slots of a tile and of those around it, in reading order.
pub type NeighbourSlots = [u32; 9];
/// The index of the tile itself in `NeighbourSlots`.
pub const ITSELF: usize = 4;

/// The sizes around a tile, which differ from the usual only near a grid's edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TileSizes {
    /// The widths of the tile to the left, of this one and of the one to the right, with 0 behind a wall.
    across: [u8; 3],
    /// Likewise the heights of the tile above, of this one and of the one below.
    down: [u8; 3],
}

impl TileSizes {
    pub const USUAL: Self = Self { across: [SIDE as u8; 3], down: [SIDE as u8; 3] };

    pub fn of(tiling: &Tiling, place: Point) -> Self {
        let size = |direction: usize, side: fn(Rect) -> i64| {
            tiling.towards(place, direction).map_or(0, |place| side(tiling.area_of(place)) as u8)
        };
        Self {
            across: [3, 4, 5].map(|way| size(way, Rect::width)),
            down: [1, 4, 7].map(|way| size(way, Rect::height)),
        }
    }

    /// The tile's own cells, and those up to `halo` cells around it that lie on the grid.
    fn mask(self, halo: u8) -> [CacheLine; 8] {
        let span = |[before, own, after]: [u8; 3]| {
            bit_span((DEPTH as u8 - before.min(halo)).into(), (DEPTH as u8 + own + after.min(halo)).into())
        };
        let columns = span(self.across);
        let rows = span(self.down);
        lines_of(|y| if rows >> y & 1 == 1 { columns } else { 0 })
    }

    /// The tile with its halo, gathered row by row from neighbours of any size.
    fn with_halo(self, cells: &[TileCells], around: &NeighbourSlots) -> [CacheLine; 8] {
        let [left, width, _] = self.across.map(usize::from);
        let [above, height, _] = self.down.map(usize::from);
        lines_of(|y| {
            let (first, y) = match y.checked_sub(DEPTH) {
                None => (0, (above + y).saturating_sub(DEPTH)),
                Some(y) if y < height => (3, y),
                Some(y) => (6, y - height),
            };
            let row = |column: usize| cells[around[first + column] as usize].row(y);
            row(0) << DEPTH >> left | row(1) << DEPTH | row(2) << (DEPTH + width)
        })
    }
}

/// 64 rows, in the order in which tiles are stepped.
#[inline(always)]
pub fn lines_of(row: impl Fn(usize) -> u64) -> [CacheLine; 8] {
    std::array::from_fn(|line| CacheLine(std::array::from_fn(|lane| row(8 * lane + line))))
}

/// The cells of a tile, in the order in which they are stepped. There is room for the halo, but it is kept empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct TileCells([CacheLine; 8]);

impl TileCells {
    #[inline]
    pub fn row(&self, y: usize) -> u64 {
        self.0[y % 8].0[1 + y / 8] >> DEPTH
    }

    pub fn set_row(&mut self, y: usize, cells: u64) {
        self.0[y % 8].0[1 + y / 8] = cells << DEPTH & COLUMNS;
    }

    pub fn rows(&self) -> [u64; 64] {
        std::array::from_fn(|y| if y < SIDE as usize { self.row(y) } else { 0 })
    }

    /// A bit for each tile in `NeighbourSlots` that sees a difference between the two.
    pub fn disturbed(&self, other: &Self) -> u16 {
        let mut differences = CacheLine::default();
        for (ours, theirs) in self.0.iter().zip(&other.0) {
            for (lane, difference) in differences.0.iter_mut().enumerate() {
                *difference |= ours.0[lane] ^ theirs.0[lane];
            }
        }
        seen_by(differences)
    }
}

/// A bit for each tile in `NeighbourSlots` that sees one of these cells in itself or its halo. The vector is the union
/// of a tile's eight.
#[inline(always)]
fn seen_by(CacheLine(lanes): CacheLine) -> u16 {
    const FIRST: u64 = 0xff << DEPTH;
    const LAST: u64 = 0xff << SIDE;
    let across = |cells: u64| {
        u16::from(cells & FIRST != 0) | u16::from(cells != 0) << 1 | u16::from(cells & LAST != 0) << 2
    };
    across(lanes[1])
        | across(lanes[1] | lanes[2] | lanes[3] | lanes[4] | lanes[5] | lanes[6]) << 3
        | across(lanes[6]) << 6
}

/// A tile's population in each generation of a pass.
pub type Populations = [u16; DEPTH];

/// What a pass found out about one tile, besides its new cells.
#[derive(Clone, Copy, Default)]
pub struct TileOutcome {
    /// A bit for each tile in `NeighbourSlots` that sees the tile change.
    pub disturbed: u16,
    /// Filled in only while populations are being counted.
    pub populations: Populations,
}

/// The job of stepping the `tiles` in these slots through a pass. `cells`, `around` and `sizes` are the store's,
/// by slot. `results` and `outcomes` get an entry for each of `tiles`.
pub struct TileBatch<'a> {
    pub generations: usize,
    pub cells: &'a [TileCells],
    pub around: &'a [NeighbourSlots],
    pub sizes: &'a [TileSizes],
    pub tiles: &'a [u32],
    pub results: &'a mut [TileCells],
    pub outcomes: &'a mut [TileOutcome],
    pub is_counting: bool,
}

impl<T: RowSumRule> VectorJob for (&T, TileBatch<'_>) {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let (rule, batch) = self;
        let TileBatch { generations, cells, around, sizes, tiles, results, outcomes, is_counting } = batch;
        for ((&tile, result), TileOutcome { disturbed, populations }) in
            tiles.iter().zip(results).zip(outcomes)
        {
            let tile_sizes = sizes[tile as usize];
            // Near the grid's edges, tiles have other sizes and walls must be kept clear in every generation.
            if tile_sizes != TileSizes::USUAL {
                let mut rows: [V; 8] = bytemuck::cast(tile_sizes.with_halo(cells, &around[tile as usize]));
                let inside = tile_sizes.mask(DEPTH as u8);
                let own = tile_sizes.mask(0);
                for left in (0..generations).rev() {
                    step(&mut rows, rule);
                    for (row, kept) in rows.iter_mut().zip(if left == 0 { &own } else { &inside }) {
                        *row = *row & V::load(kept);
                    }
                    if is_counting {
                        let rows: [u64; 64] = bytemuck::cast(rows);
                        let own: [u64; 64] = bytemuck::cast(own);
                        populations[generations - 1 - left] =
                            rows.iter().zip(own).map(|(row, own)| (row & own).count_ones() as u16).sum();
                    }
                }
                *result = bytemuck::cast(rows);
                *disturbed = result.disturbed(&cells[tile as usize]);
                continue;
            }
            let mut rows: [V; 8] = with_halo(cells, &around[tile as usize]);
            if is_counting {
                *populations = step_counting(&mut rows, rule, generations);
            } else {
                for _ in 0..generations {
                    step(&mut rows, rule);
                }
            }
            let mut changes = V::zeroed();
            for ((row, old), new) in rows.into_iter().zip(&cells[tile as usize].0).zip(&mut result.0) {
                let own = row & V::load(&OWN_CELLS);
                changes = changes | own ^ V::load(old);
                *new = own.line();
            }
            *disturbed = seen_by(changes.line());
        }
    }
}

/// Steps a tile and counts its own cells after each generation. The counts of four generations share each lane, so
/// that lanes are added up only twice.
#[inline(always)]
fn step_counting<V: BitVector>(rows: &mut [V; 8], rule: &impl RowSumRule, generations: usize) -> Populations {
    let mut counts = [V::zeroed(); 2];
    for generation in 0..generations {
        step(rows, rule);
        let mut count = V::zeroed();
        for row in *rows {
            count = count.plus_difference((row & V::load(&OWN_CELLS)).bit_counts(), V::zeroed());
        }
        counts[generation / 4] = counts[generation / 4] | count.shl(16 * (generation % 4) as i32);
    }
    bytemuck::cast([counts[0].line().0.iter().sum::<u64>(), counts[1].line().0.iter().sum()])
}

/// A tile with its halo, where all nine tiles are of the usual size.
#[inline(always)]
fn with_halo<V: BitVector>(cells: &[TileCells], around: &NeighbourSlots) -> [V; 8] {
    let first_lane = V::load(&CacheLine([u64::MAX, 0, 0, 0, 0, 0, 0, 0]));
    let last_lane = first_lane.next_lanes();
    let mut columns = [[V::zeroed(); 8]; 3];
    for (index, column) in columns.iter_mut().enumerate() {
        let above = &cells[around[index] as usize];
        let level = &cells[around[index + 3] as usize];
        let below = &cells[around[index + 6] as usize];
        for (row, vector) in column.iter_mut().enumerate() {
            let with_above = select(
                first_lane,
                V::load(&above.0[row]).previous_lanes().previous_lanes(),
                V::load(&level.0[row]),
            );
            *vector = select(last_lane, V::load(&below.0[row]).next_lanes().next_lanes(), with_above);
        }
    }
    let [left, mut rows, right] = columns;
    for (index, row) in rows.iter_mut().enumerate() {
        *row = left[index].shr(SIDE as i32) | *row | right[index].shl(SIDE as i32);
    }
    rows
}

/// One generation of 64 rows of 64 cells. It spoils the outermost cells.
#[inline(always)]
pub fn step<V: BitVector>(rows: &mut [V; 8], rule: &impl RowSumRule) {
    let first = row_sum(rows[0]);
    let last = row_sum(rows[7]);
    let top = [last[0].previous_lanes(), last[1].previous_lanes()];
    let bottom = [first[0].next_lanes(), first[1].next_lanes()];
    let registers: &mut [V::Register] = bytemuck::cast_slice_mut(rows);
    for part in 0..V::PARTS {
        let place = |row: usize| row * V::PARTS + part;
        let mut above = part_of(top, part);
        let mut upper = part_of(first, part);
        for row in [0, 2, 4, 6] {
            let lower = if row == 6 { part_of(last, part) } else { row_sum(registers[place(row + 1)]) };
            let below = if row == 6 { part_of(bottom, part) } else { row_sum(registers[place(row + 2)]) };
            registers[place(row)] = rule.next(upper, lower, above, registers[place(row)]);
            registers[place(row + 1)] = rule.next(upper, lower, below, registers[place(row + 1)]);
            above = lower;
            upper = below;
        }
    }
}

#[inline(always)]
fn row_sum<V: Lanes>(row: V) -> RowSum<V> {
    add(row.shl(1), row.shr(1), row)
}
