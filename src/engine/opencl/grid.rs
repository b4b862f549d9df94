//! The two grids in device memory, and the host's side of `kernels/grid.cl`.

use super::chunks::{CHUNK, CHUNKS_SOURCE};
use super::grid_window::MovableCells;
use crate::cl::{Buffer, Compute, Kernel, LocalBytes, Program, ProgramSource};
use crate::engine::{Error, Result};
use crate::life::{Blend, Pattern, Point, Population, Rect, Soup, Stats, TILE, Tile, Topology};
use crate::picture::{Blocks, pixel_count};

/// Patterns cross the bus in batches of 16 MB.
pub const TILES_PER_BATCH: usize = 32_768;

pub type ChunkBuffer = Buffer<[u32; 4]>;

/// One bit plane on the device, as rows of chunks, with a spare of the same size for a pass to write.
///
/// A pass calls `before_pass`, launches its kernel from the one buffer into the other, and calls `swap`. Everything
/// else here works on the current cells, in the coordinates of the universe, and ignores what lies outside `area`.
pub struct Grid {
    compute: Compute,
    program: Program,
    wrap_margins: Kernel,
    area: Rect,
    /// Whether the ends of a row are walls. Otherwise they are joined.
    walled: bool,
    cells: ChunkBuffer,
    spare: ChunkBuffer,
    coverage: Buffer<u8>,
    /// The six words of the `stats` kernel.
    totals: Buffer<u32>,
}

impl Grid {
    pub fn new(compute: &Compute, area: Rect, walled: bool) -> Result<Self> {
        let source = ProgramSource::new(&[CHUNKS_SOURCE, include_str!("../../../kernels/grid.cl")]);
        let program = compute.program(&source.define("CHANCE_BITS", Soup::CHANCE_BITS))?;
        let mut grid = Self {
            compute: compute.clone(),
            wrap_margins: Kernel::new(compute, &program, "wrap_margins")?,
            program,
            area: Rect::new(0, 0, 0, 0),
            walled,
            cells: Buffer::new(compute, 0)?,
            spare: Buffer::new(compute, 0)?,
            coverage: Buffer::new(compute, 0)?,
            totals: Buffer::new(compute, 0)?,
        };
        grid.relocate(area)?;
        Ok(grid)
    }

    /// Width, height and chunks a row, as kernels take them.
    pub fn shape(&self) -> [i32; 4] {
        [self.area.width() as i32, self.area.height() as i32, self.columns_for(self.area) as i32, 0]
    }

    /// The chunks in a row. Kernels see a row as a ring, so a wall needs a dead column in it, and a torus that ends
    /// inside a chunk needs its margins.
    fn columns_for(&self, area: Rect) -> i64 {
        let width = area.width();
        width / CHUNK + if self.walled { 1 } else { 2 * i64::from(width % CHUNK != 0) }
    }

    fn kernel(&self, name: &str) -> Result<Kernel> {
        Ok(Kernel::new(&self.compute, &self.program, name)?)
    }

    /// The part of `area` on the grid, counted from the grid's corner.
    fn local(&self, area: Rect) -> Option<Rect> {
        Some(area.intersection(self.area)?.translated(-self.area.left, -self.area.top))
    }

    /// The grid to read and the grid to write, ready for a pass.
    pub fn before_pass(&mut self) -> Result<(&ChunkBuffer, &ChunkBuffer)> {
        if !self.walled && self.area.width() % CHUNK != 0 {
            let group = self.wrap_margins.largest_group.min(64);
            let shape = self.shape();
            self.wrap_margins.launch([self.area.height() as usize, 1], [group, 1], &[&self.cells, &shape])?;
        }
        Ok((&self.cells, &self.spare))
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.cells, &mut self.spare);
    }

    pub fn clear(&mut self, area: Rect) -> Result<()> {
        self.fill(&Soup::new(area, 0.0, 0))
    }

    /// Replaces the cells in the soup's area with the soup.
    pub fn fill(&mut self, soup: &Soup) -> Result<()> {
        let Some(area) = self.local(soup.area) else { return Ok(()) };
        let corner = [soup.area.left - self.area.left, soup.area.top - self.area.top];
        let items = [area.width() as u32 / 64 + 2, area.height() as u32];
        let mut kernel = self.kernel("fill")?;
        kernel
            .cover(items, &[&self.cells, &self.shape(), &edges(area), &corner, &soup.seed, &soup.chance])?;
        Ok(())
    }

    pub fn blend(&mut self, cells: &Pattern, blend: Blend) -> Result<()> {
        let left = self.area.left;
        let top = self.area.top;
        let local = cells.translated(-left, -top).clipped(self.area.translated(-left, -top));
        let effect = effect_of(blend);
        let mut places = Buffer::<[i32; 2]>::new(&self.compute, 0)?;
        let mut rows = Buffer::<Tile>::new(&self.compute, 0)?;
        for batch in local.tiles().collect::<Vec<_>>().chunks(TILES_PER_BATCH) {
            let batch_places: Vec<[i32; 2]> =
                batch.iter().map(|(at, _)| [(at.x / TILE) as i32, (at.y / TILE) as i32]).collect();
            let batch_tiles: Vec<Tile> = batch.iter().map(|(_, tile)| **tile).collect();
            places.write(&batch_places)?;
            rows.write(&batch_tiles)?;
            let count = batch.len() as u32;
            self.kernel("blend_tiles")?
                .cover([64, count], &[&self.cells, &self.shape(), &places, &rows, &count, &effect])?;
        }
        Ok(())
    }

    pub fn read(&mut self, area: Rect) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        let Some(area) = self.local(area) else { return Ok(pattern) };
        let first = Point::new(area.left / TILE, area.top / TILE);
        let last = Point::new((area.right - 1) / TILE, (area.bottom - 1) / TILE);
        let columns = last.x - first.x + 1;
        let most_rows = (TILES_PER_BATCH as i64 / columns).clamp(1, last.y - first.y + 1);
        let tiles = Buffer::<Tile>::new(&self.compute, (columns * most_rows) as usize)?;
        for top in (first.y..=last.y).step_by(most_rows as usize) {
            let rows = most_rows.min(last.y + 1 - top);
            let batch = [first.x, top, columns, rows].map(|number| number as i32);
            let items = [columns as u32, (rows * TILE) as u32];
            self.kernel("read_tiles")?
                .cover(items, &[&self.cells, &self.shape(), &edges(area), &batch, &tiles])?;
            for (index, tile) in (0..).zip(&tiles.read((columns * rows) as usize)?) {
                let column = first.x + index % columns;
                let row = top + index / columns;
                let at = self.area.corner().offset(TILE * column, TILE * row);
                pattern.blend_tile(at, tile, Blend::Add);
            }
        }
        Ok(pattern)
    }

    pub fn stats(&mut self) -> Result<Stats> {
        let [_, height, columns, _] = self.shape().map(|number| number as u32);
        // Enough work-items to fill the device, and few enough cells in a group for a 32-bit count.
        let items = u64::from(self.compute.device.compute_units) * 8192;
        let rows = (u64::from(height) * u64::from(columns) / items).clamp(8, 4096) as u32;
        self.totals.write(&[0; 6])?;
        self.kernel("stats")?
            .cover([columns, height.div_ceil(rows)], &[&self.cells, &self.shape(), &rows, &self.totals])?;
        Ok(stats_of(&self.totals.read(6)?, self.area.corner()))
    }

    pub fn survey(&mut self, blocks: Blocks) -> Result<&Buffer<u8>> {
        self.coverage.reserve(pixel_count(blocks.size))?;
        let mut kernel = self.kernel("survey")?;
        let group = 1 << kernel.largest_group.min(128).ilog2();
        // The rows of a large block are shared among so many work-items, and its chunks among so many lanes.
        let sharers = group.min(1 << blocks.level.saturating_sub(5).min(2));
        // Neighbouring work-items read neighbouring chunks.
        let lanes = (group / sharers).min(1 << blocks.level.saturating_sub(CHUNK.ilog2()).min(5));
        let corner = [blocks.span(0).0 - self.area.left, blocks.span(1).0 - self.area.top];
        kernel.launch(
            [blocks.size[0] as usize * lanes, blocks.size[1] as usize * sharers],
            [group / sharers, sharers],
            &[
                &self.cells,
                &self.shape(),
                &corner,
                &blocks.level,
                &blocks.size,
                &(lanes as u32),
                &self.coverage,
                &LocalBytes(8 * group),
            ],
        )?;
        Ok(&self.coverage)
    }
}

impl MovableCells for Grid {
    fn area(&self) -> Rect {
        self.area
    }

    fn live_bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.stats()?.bounds)
    }

    fn relocate(&mut self, area: Rect) -> Result<()> {
        let device = self.compute.device;
        let columns = self.columns_for(area);
        let needed = 2.0 * 16.0 * columns as f64 * area.height() as f64;
        let available = (2.0 * device.limits.buffer_bytes as f64).min(super::usable_bytes(device));
        if needed > available {
            return Err(Error::NoRoom { place: "device", needed, available });
        }
        if area.width().max(area.height()) > Topology::LONGEST_SIDE.into() {
            return Err(Error::TooWide);
        }
        let length = (columns * area.height()) as usize;
        let old_shape = if self.area.width() == 0 { [0; 4] } else { self.shape() };
        let cells = Buffer::new(&self.compute, length)?;
        let spare = Buffer::new(&self.compute, length)?;
        let offset = [(area.left - self.area.left) / CHUNK, area.top - self.area.top];
        let shape = [area.width() as i32, area.height() as i32, columns as i32, 0];
        self.kernel("relocate")?.cover(
            [columns as u32, area.height() as u32],
            &[&cells, &shape, &self.cells, &old_shape, &offset],
        )?;
        self.compute.finish()?;
        self.cells = cells;
        self.spare = spare;
        self.area = area;
        Ok(())
    }
}

/// A blend as the kernels take it: whether the cells under the pattern are cleared, and whether they are then flipped.
pub fn effect_of(blend: Blend) -> [u32; 2] {
    [u32::from(blend != Blend::Toggle), u32::from(blend != Blend::Erase)]
}

/// Decodes the six words that a `stats` kernel leaves, whose coordinates count from `corner`.
pub fn stats_of(totals: &[u32], corner: Point) -> Stats {
    let population = u128::from(totals[0]) | u128::from(totals[1]) << 32;
    let [left, top, right, bottom] = [!totals[2], !totals[3], totals[4], totals[5]].map(i64::from);
    let bounds = (population > 0).then(|| Rect { left, top, right, bottom }.translated(corner.x, corner.y));
    Stats { population: Population(population), bounds }
}

/// A rectangle as the kernels take it.
pub fn edges(area: Rect) -> [i32; 4] {
    [area.left, area.top, area.right, area.bottom].map(|edge| edge as i32)
}
