//! A circuit's universe as tiles on the device, of which only the restless are stepped.
//!
//! A tile sleeps once a pass has left it and its halo as they were. That covers every period that divides the
//! depth of a pass.

mod table;

use std::collections::BTreeSet;

use super::{Form, OPERATIONS_A_LAUNCH, specialise};
use crate::cl::{Buffer, Compute, Kernel};
use crate::engine::compile::{self, Step};
use crate::engine::opencl::grid::{TILES_A_BATCH, edges, effect_of, stats_of};
use crate::engine::tiling::Tiling;
use crate::engine::{Background, Cancel, Engine, Error, Method, Result, in_passes};
use crate::frame::{Coverage, Values};
use crate::life::{
    Blend, Edit, Generation, Pattern, Point, Rect, Rule, StateTile, Stats, TILE, Tile, Transition, bit_span,
};
use crate::picture::{Blocks, pixel_count};
use table::{TEAM, TileTable};

/// The halo allows 32, but this puts pulsars to sleep as well.
const DEPTH: u64 = 24;
/// A key has 16 bits for each coordinate of a tile. An endless side is this long, and is centred on the first cells.
const LONGEST_SIDE: i64 = 0xfffe * TILE;

pub struct DeviceTiles {
    compute: Compute,
    rule: Rule,
    form: Form,
    tiling: Tiling,
    table: TileTable,
    step: Background<Kernel>,
    commit: Kernel,
    tiles_a_launch: usize,
    is_odd: bool,
    /// The depth of pass and the parity under which the sleepers are known to stay as they are.
    settled: Option<(u64, bool)>,
    /// The generations for which no cell can reach the end of an endless side.
    headroom: u64,
    vigours: Buffer<u64>,
    coverage: Buffer<u8>,
}

fn tiling_around(rule: &Rule, middle: Point) -> Option<Tiling> {
    let endless = Rect::centred(LONGEST_SIDE, LONGEST_SIDE).translated(middle.x & -TILE, middle.y & -TILE);
    Tiling::new(rule.topology, TILE, endless)
        .filter(|tiling| tiling.extent.width().max(tiling.extent.height()) <= LONGEST_SIDE)
}

fn key_of(place: Point) -> u32 {
    (place.x | place.y << 16) as u32 + 1
}

/// A plane's cells in an area that is at most a tile in size.
fn cut(plane: &Pattern, area: Rect) -> Tile {
    let (corner, mut tile) = (Point::new(area.left & -TILE, area.top & -TILE), [0; _]);
    let ([right, down], height) =
        ([area.left - corner.x, area.top - corner.y].map(|by| by as u32), area.height() as usize);
    for (first, below) in
        [(0, 0), (64 - down as usize, TILE)].into_iter().filter(|&(first, _)| first < height)
    {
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

    /// For a rule that it `runs`.
    pub fn new(compute: &Compute, rule: Rule, form: Form) -> Result<Self> {
        let tiling = tiling_around(&rule, Point::default()).ok_or(Error::TooWide)?;
        let (extent, [across, down]) = (tiling.extent, tiling.walls.map(i32::from));
        let grid = [extent.width() as i32, extent.height() as i32, across, down];
        let table = TileTable::new(compute, 1 + rule.transition.age_bits(), grid)?;
        let mut engine = Self {
            compute: compute.clone(),
            rule: rule.clone(),
            form,
            tiling,
            commit: table.kernel("commit")?,
            table,
            step: Background::default(),
            tiles_a_launch: 1,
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
        let settled = Some((depth, self.is_odd && self.rule.transition.alternates()));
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
        let most = (self.tiles_a_launch / self.table.counts.awake().max(1)).clamp(1, 64) as u64;
        let (passes, first) =
            (most.min(generations.min(self.headroom) / depth) as u32, self.table.counts.committed);
        if passes == 0 {
            return Err(Error::TooWide);
        }
        for pass in first..first + passes {
            let kernels = [self.step.wait()?, &mut self.commit];
            self.table.step(
                kernels,
                pass,
                self.tiles_a_launch,
                &[&(depth as i32), &u32::from(self.is_odd)],
            )?;
        }
        self.table.refresh()?;
        let done = self.table.counts.committed - first;
        if done < passes || first > i32::MAX.cast_unsigned() {
            self.settled = None;
        }
        self.headroom -= u64::from(done) * depth;
        Ok(u64::from(done) * depth)
    }

    fn measure_headroom(&mut self) -> Result<u64> {
        let (Some(bounds), extent) = (self.stats()?.bounds, self.tiling.extent) else { return Ok(u64::MAX) };
        let rooms = [
            (bounds.left - extent.left).min(extent.right - bounds.right),
            (bounds.top - extent.top).min(extent.bottom - bounds.bottom),
        ];
        let endless = rooms.into_iter().zip(self.rule.topology.sides()).filter(|&(_, side)| side == 0);
        Ok(endless.fold(u64::MAX, |least, (room, _)| least.min(room as u64)))
    }

    /// `plane` gives one plane's cells in a tile's area.
    fn blend(&mut self, places: &[Point], blend: Blend, plane: impl Fn(usize, Rect) -> Tile) -> Result<()> {
        let (mut keys, mut tiles) = (Buffer::new(&self.compute, 0)?, Buffer::new(&self.compute, 0)?);
        for batch in places.chunks(TILES_A_BATCH / self.table.planes) {
            let areas = batch.iter().map(|&place| self.tiling.area_of(place));
            let planes = areas.flat_map(|area| (0..self.table.planes).map(move |number| (number, area)));
            tiles.write(&planes.map(|(number, area)| plane(number, area)).collect::<Vec<_>>())?;
            keys.write(&batch.iter().map(|&place| key_of(place)).collect::<Vec<_>>())?;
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
        let Step::Circuits(circuits) = &compiled.step else { return false };
        if transition.states() != self.rule.transition.states() {
            return false;
        }
        let source = specialise::circuits(
            table::SOURCE,
            &compiled,
            circuits,
            self.rule.topology.is_walled(),
            self.form,
        );
        let compute = self.compute.clone();
        self.step.start(move || Kernel::new(&compute, &compute.program(&source)?, "step_tiles"));
        // The window has 128 rows of four words.
        let operations = DEPTH as f64 * 512.0 * (circuits[0].gates.len() + 6 * compiled.coding.seen) as f64;
        self.tiles_a_launch =
            (OPERATIONS_A_LAUNCH / operations).ceil() as usize * self.compute.device.compute_units as usize;
        (self.rule.transition, self.settled) = (transition, None);
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        in_passes(generations, cancel, |left| {
            self.run_passes(left).inspect(|passed| self.is_odd ^= passed % 2 == 1)
        })
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let births = edits.iter().filter_map(|edit| edit.births()?.intersection(self.rule.topology.extent()));
        (self.settled, self.headroom) = (None, 0);
        if let Some(births) =
            births.reduce(Rect::union).filter(|&births| !self.tiling.extent.encloses(births))
        {
            let tiling =
                tiling_around(&self.rule, births.middle()).filter(|tiling| tiling.extent.encloses(births));
            let is_empty = self.stats()?.bounds.is_none();
            self.tiling = tiling.filter(|_| is_empty).ok_or(Error::TooWide)?;
        }
        let places =
            |edit: &Edit| if let Edit::Cells(cells, _) = edit { self.places_of(cells) } else { Vec::new() };
        let places: Vec<Vec<Point>> = edits.iter().map(places).collect();
        let sown = |edit: &Edit| {
            if let Edit::Soup(soup) = edit { self.tiling.places_under(soup.area).area() } else { 0.0 }
        };
        let new_tiles =
            edits.iter().map(sown).sum::<f64>() as usize + places.iter().map(Vec::len).sum::<usize>();
        self.table.make_room_for(new_tiles)?;
        edits.iter().zip(places).try_for_each(|(edit, places)| match edit {
            Edit::Clear(area) => self.clear(*area),
            Edit::Cells(cells, blend) => {
                self.blend(&places, *blend, |plane, area| match plane.checked_sub(1) {
                    None => cut(cells, area),
                    Some(bit) => cells.ages().get(bit).map_or([0; _], |ages| cut(ages, area)),
                })
            }
            Edit::Soup(soup) => {
                self.clear(soup.area)?;
                let places: Vec<Point> = self.tiling.places_under(soup.area).points().collect();
                self.blend(&places, Blend::Add, |plane, area| {
                    let row = |y: i64| soup.bits(area.left, y) & bit_span(0, area.width());
                    std::array::from_fn(|y| {
                        if plane == 0 && (y as i64) < area.height() { row(area.top + y as i64) } else { 0 }
                    })
                })
            }
        })
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let (places, planes) = (self.tiling.places_under(area), self.table.planes);
        let all = self
            .table
            .keys()?
            .map(|(tile, key)| (tile, Point::new(((key - 1) & 0xffff).into(), ((key - 1) >> 16).into())));
        let wanted: Vec<(u32, Point)> = all.filter(|&(_, place)| places.contains(place)).collect();
        let (mut numbers, mut tiles, mut pattern) =
            (Buffer::new(&self.compute, 0)?, Buffer::<Tile>::new(&self.compute, 0)?, Pattern::default());
        for batch in wanted.chunks(TILES_A_BATCH / planes) {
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
        (self.table.len() * self.table.planes * if is_aligned { 1 } else { 4 }) as f64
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
        let (Self { table, vigours, coverage, .. }, Blocks { level, size, .. }) = (&*self, &blocks);
        let (fading, extent) = (self.rule.transition.fading(*level), self.tiling.extent);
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
