//! A circuit's universe as tiles on the device, of which only the restless are stepped.
//!
//! A tile sleeps once a pass has left it and its halo as they were. That covers every period that divides the
//! depth of a pass.

mod table;

use std::collections::BTreeSet;

use super::{KernelDialect, specialise};
use crate::cl::OPERATIONS_PER_LAUNCH;
use crate::cl::{Buffer, Compute, Kernel};
use crate::engine::compile::{self, CompiledStep};
use crate::engine::opencl::grid::{TILES_PER_BATCH, edges, effect_of, stats_of};
use crate::engine::tiling::Tiling;
use crate::engine::{Background, Cancel, Engine, Error, Method, Result, in_passes};
use crate::frame::{Coverage, Values};
use crate::life::{
    Blend, Edit, Generation, Pattern, Point, Rect, Rule, Soup, StateTile, Stats, TILE, Tile, Transition,
    bit_span,
};
use crate::picture::{Blocks, pixel_count};
use table::{TEAM, TileTable};

/// The most generations in a pass. The halo allows 32, but a multiple of 3 puts pulsars to sleep as well.
const DEPTH: u64 = 24;
/// The most cells along a side, since a key has 16 bits for each coordinate of a tile. An endless side is this
/// long, and is centred on the first cells.
const MAX_SIDE_CELLS: i64 = 0xfffe * TILE;

/// The engine that keeps only the tiles with cells on an OpenCL device, and steps only those that are awake.
///
/// The device makes and wakes tiles by itself, so many passes can be queued at once. The host rebuilds the table
/// when it is full, and whenever a change means that the sleepers may not stay as they are.
pub struct DeviceTiles {
    compute: Compute,
    rule: Rule,
    dialect: KernelDialect,
    tiling: Tiling,
    table: TileTable,
    step: Background<Kernel>,
    commit: Kernel,
    /// The most tiles that one launch may step without exceeding `OPERATIONS_PER_LAUNCH`.
    tiles_per_launch: usize,
    is_odd: bool,
    /// The kind of pass under which the sleepers are known to stay as they are. `None` has the table rebuilt.
    settled: Option<PassKind>,
    /// The generations for which no cell can reach the end of an endless side.
    headroom: u64,
    vigours: Buffer<u64>,
    coverage: Buffer<u8>,
}

/// What decides the result of a pass, apart from the rule and the cells.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PassKind {
    depth: u64,
    /// Whether it starts on an odd generation of a rule that alternates.
    is_odd: bool,
}

/// The tiles of this rule's grid, with any endless side centred near `middle`. `None` if the keys cannot name them.
fn tiling_around(rule: &Rule, middle: Point) -> Option<Tiling> {
    let endless =
        Rect::centred(MAX_SIDE_CELLS, MAX_SIDE_CELLS).translated(middle.x & -TILE, middle.y & -TILE);
    Tiling::new(rule.topology, TILE, endless)
        .filter(|tiling| tiling.extent.width().max(tiling.extent.height()) <= MAX_SIDE_CELLS)
}

/// A tile's key in the device's hash table. No key is 0, which marks a free slot.
fn key_of(place: Point) -> u32 {
    (place.x | place.y << 16) as u32 + 1
}

fn place_of(key: u32) -> Point {
    Point::new(((key - 1) & 0xffff).into(), ((key - 1) >> 16).into())
}

/// A plane's cells in an area that is at most a tile in size.
fn cut(plane: &Pattern, area: Rect) -> Tile {
    let corner = Point::new(area.left & -TILE, area.top & -TILE);
    let mut tile = [0; _];
    let right = (area.left - corner.x) as u32;
    let down = (area.top - corner.y) as u32;
    let height = area.height() as usize;
    // The area lies across up to two rows of the pattern's tiles.
    for (first, below) in [(0, 0), (64 - down as usize, TILE)] {
        if first >= height {
            continue;
        }
        let west = plane.tile(corner.offset(0, below));
        let east = if right == 0 { west } else { plane.tile(corner.offset(TILE, below)) };
        for (row, from) in tile[first..height].iter_mut().zip((first + down as usize) % 64..64) {
            *row = (west[from] >> right | east[from].unbounded_shl(64 - right)) & bit_span(0, area.width());
        }
    }
    tile
}

impl DeviceTiles {
    pub fn runs(rule: &Rule) -> bool {
        tiling_around(rule, Point::default()).is_some() && compile::is_circuit(&rule.transition)
    }

    /// An empty universe, for a rule that `runs` accepts.
    pub fn new(compute: &Compute, rule: Rule, dialect: KernelDialect) -> Result<Self> {
        let tiling = tiling_around(&rule, Point::default()).ok_or(Error::TooWide)?;
        let extent = tiling.extent;
        let [across, down] = tiling.walls.map(i32::from);
        let grid = [extent.width() as i32, extent.height() as i32, across, down];
        let table = TileTable::new(compute, 1 + rule.transition.age_bits(), grid)?;
        let mut engine = Self {
            compute: compute.clone(),
            rule: rule.clone(),
            dialect,
            tiling,
            commit: table.kernel("commit")?,
            table,
            step: Background::default(),
            tiles_per_launch: 1,
            is_odd: false,
            settled: None,
            headroom: 0,
            vigours: Buffer::new(compute, 0)?,
            coverage: Buffer::new(compute, 0)?,
        };
        engine.set_transition(rule.transition);
        Ok(engine)
    }

    /// Queues some passes and waits for them. Returns how many of the generations passed.
    fn run_passes(&mut self, generations: u64) -> Result<u64> {
        let depth = generations.min(DEPTH);
        let settled = Some(PassKind { depth, is_odd: self.is_odd && self.rule.transition.alternates() });
        if self.settled != settled {
            self.settled = None;
            self.table.rebuild()?;
            self.settled = settled;
        } else if self.table.counts.awake() == 0 {
            return Ok(generations - generations % depth);
        }
        if self.headroom < depth {
            self.headroom = self.measure_headroom()?;
        }
        let max_passes = (self.tiles_per_launch / self.table.counts.awake().max(1)).clamp(1, 64) as u64;
        let passes = max_passes.min(generations.min(self.headroom) / depth) as u32;
        let first = self.table.counts.committed;
        if passes == 0 {
            return Err(Error::TooWide);
        }
        for pass in first..first + passes {
            let kernels = [self.step.wait()?, &mut self.commit];
            self.table.step(
                kernels,
                pass,
                self.tiles_per_launch,
                &[&(depth as i32), &u32::from(self.is_odd)],
            )?;
        }
        self.table.refresh()?;
        let done = self.table.counts.committed - first;
        // The table is full, or the count of passes must start again before it overflows.
        if done < passes || first > i32::MAX.cast_unsigned() {
            self.settled = None;
        }
        self.headroom -= u64::from(done) * depth;
        Ok(u64::from(done) * depth)
    }

    fn measure_headroom(&mut self) -> Result<u64> {
        let Some(bounds) = self.stats()?.bounds else { return Ok(u64::MAX) };
        let extent = self.tiling.extent;
        let rooms = [
            (bounds.left - extent.left).min(extent.right - bounds.right),
            (bounds.top - extent.top).min(extent.bottom - bounds.bottom),
        ];
        let endless = rooms.into_iter().zip(self.rule.topology.sides()).filter(|&(_, side)| side == 0);
        Ok(endless.fold(u64::MAX, |least, (room, _)| least.min(room as u64)))
    }

    /// Blends cells into the tiles at `places`. `plane` gives the cells of one plane in a tile's area.
    fn blend(&mut self, places: &[Point], blend: Blend, plane: impl Fn(usize, Rect) -> Tile) -> Result<()> {
        let mut keys = Buffer::new(&self.compute, 0)?;
        let mut tiles = Buffer::new(&self.compute, 0)?;
        for batch in places.chunks(TILES_PER_BATCH / self.table.planes) {
            let mut batch_tiles = Vec::with_capacity(batch.len() * self.table.planes);
            for &place in batch {
                let area = self.tiling.area_of(place);
                for number in 0..self.table.planes {
                    batch_tiles.push(plane(number, area));
                }
            }
            let batch_keys: Vec<u32> = batch.iter().map(|&place| key_of(place)).collect();
            tiles.write(&batch_tiles)?;
            keys.write(&batch_keys)?;
            self.table.run("blend_tiles", TEAM * batch.len(), &[&keys, &tiles, &effect_of(blend)])?;
        }
        self.table.refresh()
    }

    fn clear(&self, area: Rect) -> Result<()> {
        let extent = self.tiling.extent;
        let Some(area) = area.intersection(extent) else { return Ok(()) };
        self.table.run(
            "clear_area",
            TEAM * self.table.len(),
            &[&edges(area.translated(-extent.left, -extent.top))],
        )
    }

    /// Moves the tiles' endless sides so that they hold `births`. That can be done only while there are no cells.
    fn make_tiling_hold(&mut self, births: Rect) -> Result<()> {
        if self.tiling.extent.encloses(births) {
            return Ok(());
        }
        let is_empty = self.stats()?.bounds.is_none();
        match tiling_around(&self.rule, births.middle()) {
            Some(tiling) if is_empty && tiling.extent.encloses(births) => {
                self.tiling = tiling;
                Ok(())
            }
            _ => Err(Error::TooWide),
        }
    }

    fn add_soup(&mut self, soup: &Soup) -> Result<()> {
        let places: Vec<Point> = self.tiling.places_under(soup.area).points().collect();
        self.blend(&places, Blend::Add, |plane, area| {
            let mut tile = [0; _];
            if plane == 0 {
                for (row, y) in tile.iter_mut().zip(area.top..area.bottom) {
                    *row = soup.bits(area.left, y) & bit_span(0, area.width());
                }
            }
            tile
        })
    }

    /// The places of the tiles that these cells may touch, each once, in reading order.
    fn places_of(&self, cells: &Pattern) -> Vec<Point> {
        let under =
            |(at, _): (Point, _)| self.tiling.places_under(Rect::new(at.x, at.y, TILE, TILE)).points();
        let places: BTreeSet<(i64, i64)> =
            cells.tiles().flat_map(under).map(|place| (place.y, place.x)).collect();
        places.into_iter().map(|(y, x)| Point::new(x, y)).collect()
    }
}

impl Engine for DeviceTiles {
    fn method(&self) -> Method {
        Method::DeviceTiles
    }

    fn is_ready(&self) -> bool {
        self.step.is_ready()
    }

    fn stride(&self) -> u64 {
        DEPTH
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        let compiled = compile::compiled(&transition);
        let CompiledStep::Circuits(circuits) = &compiled.step else { return false };
        if transition.states() != self.rule.transition.states() {
            return false;
        }
        let source = specialise::circuits(
            table::SOURCE,
            &compiled,
            circuits,
            self.rule.topology.is_walled(),
            self.dialect,
        );
        let compute = self.compute.clone();
        self.step.start(move || Kernel::new(&compute, &compute.program(&source)?, "step_tiles"));
        // The window has 128 rows of four words.
        let operations = DEPTH as f64 * 512.0 * (circuits[0].gates.len() + 6 * compiled.coding.seen) as f64;
        self.tiles_per_launch =
            (OPERATIONS_PER_LAUNCH / operations).ceil() as usize * self.compute.device.compute_units as usize;
        self.rule.transition = transition;
        self.settled = None;
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        in_passes(generations, cancel, |left| {
            let passed = self.run_passes(left)?;
            self.is_odd ^= passed % 2 == 1;
            Ok(passed)
        })
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let births = edits.iter().filter_map(|edit| edit.births()?.intersection(self.rule.topology.extent()));
        self.settled = None;
        self.headroom = 0;
        if let Some(births) = births.reduce(Rect::union) {
            self.make_tiling_hold(births)?;
        }
        let mut places_by_edit = Vec::new();
        let mut soup_tiles = 0.0;
        for edit in edits {
            let mut places = Vec::new();
            match edit {
                Edit::Cells(cells, _) => places = self.places_of(cells),
                Edit::Soup(soup) => soup_tiles += self.tiling.places_under(soup.area).area(),
                Edit::Clear(_) => {}
            }
            places_by_edit.push(places);
        }
        let pattern_tiles: usize = places_by_edit.iter().map(Vec::len).sum();
        self.table.make_room_for(soup_tiles as usize + pattern_tiles)?;
        for (edit, places) in edits.iter().zip(places_by_edit) {
            match edit {
                Edit::Clear(area) => self.clear(*area)?,
                Edit::Cells(cells, blend) => {
                    self.blend(&places, *blend, |plane, area| match plane.checked_sub(1) {
                        None => cut(cells, area),
                        Some(bit) => cells.ages().get(bit).map_or([0; _], |ages| cut(ages, area)),
                    })?;
                }
                Edit::Soup(soup) => {
                    self.clear(soup.area)?;
                    self.add_soup(soup)?;
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let places = self.tiling.places_under(area);
        let planes = self.table.planes;
        let all = self.table.keys()?.map(|(tile, key)| (tile, place_of(key)));
        let wanted: Vec<(u32, Point)> = all.filter(|&(_, place)| places.contains(place)).collect();
        let mut numbers = Buffer::new(&self.compute, 0)?;
        let mut tiles = Buffer::<Tile>::new(&self.compute, 0)?;
        let mut pattern = Pattern::default();
        for batch in wanted.chunks(TILES_PER_BATCH / planes) {
            numbers.write(&batch.iter().map(|&(tile, _)| tile).collect::<Vec<_>>())?;
            tiles.reserve(batch.len() * planes)?;
            self.table.run("read_tiles", TEAM * batch.len(), &[&numbers, &tiles])?;
            for (&(_, place), planes) in batch.iter().zip(tiles.read(batch.len() * planes)?.chunks(planes)) {
                let tile = StateTile { filled: planes[0], ages: planes[1..].to_vec() };
                pattern.add_tile(self.tiling.area_of(place).corner(), &tile);
            }
        }
        Ok(pattern.clipped(area))
    }

    fn most_tiles(&self) -> f64 {
        let is_aligned = (self.tiling.extent.left | self.tiling.extent.top) % TILE == 0;
        // Otherwise each of these tiles lies across four of a pattern's.
        let spread = if is_aligned { 1 } else { 4 };
        (self.table.len() * self.table.planes * spread) as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        let mut totals = Buffer::new(&self.compute, 0)?;
        totals.write(&[0; 6])?;
        self.table.run("stats", self.table.len(), &[&totals])?;
        Ok(stats_of(&totals.read(6)?, self.tiling.extent.corner()))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        self.vigours.reserve(pixel_count(blocks.size))?;
        self.coverage.reserve(pixel_count(blocks.size))?;
        let Self { table, vigours, coverage, .. } = &*self;
        let Blocks { level, size, .. } = &blocks;
        let fading = self.rule.transition.fading(*level);
        let extent = self.tiling.extent;
        let corner = [blocks.span(0).0 - extent.left, blocks.span(1).0 - extent.top];
        table.kernel("clear_vigours")?.cover(*size, &[vigours, size])?;
        table.run(
            "add_vigours",
            8 * table.len(),
            &[&corner, level, size, &fading.full, &fading.ages, vigours],
        )?;
        table.kernel("find_coverage")?.cover(*size, &[vigours, level, size, &fading.full, coverage])?;
        Ok(Coverage { blocks, values: Values::Device(coverage) })
    }
}
