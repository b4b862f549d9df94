//! The part of an endless universe that the device holds.
//!
//! It is stepped only for as many generations as light needs to reach its edge, and then measured again
//! and moved or grown.

use super::chunks::CHUNK;
use crate::engine::Result;
use crate::life::{Edit, Rect, Rule, Topology};

/// Cells on the device, in a rectangle that can be moved and resized.
pub trait MovableCells {
    fn area(&self) -> Rect;
    fn live_bounds(&mut self) -> Result<Option<Rect>>;
    /// Moves a whole number of chunks to the side, keeping the cells that both areas hold.
    fn relocate(&mut self, area: Rect) -> Result<()>;
}

/// Keeps the area of some `MovableCells` cells large enough along each endless side. It holds no cells itself.
///
/// Every pass and every edit must go through it, so that it knows how long the room around the cells will last.
pub struct GridWindow {
    topology: Topology,
    range: i64,
    margin: i64,
    /// The generations for which no cell can reach the edge.
    headroom: u64,
}

impl GridWindow {
    /// A window that keeps `margin` cells outside each bounded side.
    pub fn new(rule: &Rule, margin: i64) -> Self {
        Self { topology: rule.topology, range: rule.transition.range().into(), margin, headroom: 0 }
    }

    pub fn first_area(&self) -> Rect {
        self.around(Rect::centred(2 * CHUNK, 2 * CHUNK))
    }

    /// Calls `step` with as many of the `wanted` generations as there is room for. Returns how many passed.
    pub fn pass<C: MovableCells>(
        &mut self,
        cells: &mut C,
        wanted: u64,
        stride: u64,
        step: impl FnOnce(&mut C, u64) -> Result<u64>,
    ) -> Result<u64> {
        if self.topology.grid().is_some() {
            return step(cells, wanted);
        }
        if self.headroom < wanted.min(stride) {
            let Some(bounds) = cells.live_bounds()? else { return Ok(wanted) };
            self.headroom = self.surround(cells, bounds)?;
        }
        let passed = step(cells, wanted.min(self.headroom))?;
        self.headroom -= passed;
        Ok(passed)
    }

    /// Makes the cells' area hold all that these edits may bring to life.
    pub fn make_room_for(&mut self, cells: &mut impl MovableCells, edits: &[Edit]) -> Result<()> {
        let births = edits.iter().filter_map(|edit| edit.births()?.intersection(self.topology.extent()));
        let Some(births) = births.reduce(Rect::union) else { return Ok(()) };
        if !cells.area().encloses(births) {
            let live = cells.live_bounds()?;
            self.surround(cells, live.map_or(births, |live| live.union(births)))?;
        }
        self.headroom = 0;
        Ok(())
    }

    /// Makes the cells' area hold `needed` with room to grow, and returns the generations that the room lasts.
    fn surround(&self, cells: &mut impl MovableCells, needed: Rect) -> Result<u64> {
        let least = (CHUNK / 2).max(self.range);
        if !cells.area().encloses(self.around(needed.grown(least))) {
            let room = 2 * least + needed.width().min(needed.height()) / 16;
            cells.relocate(self.around(needed.grown(room)))?;
        }
        let area = cells.area();
        let rooms = [
            (needed.left - area.left).min(area.right - needed.right),
            (needed.top - area.top).min(area.bottom - needed.bottom),
        ];
        let endless = rooms.into_iter().zip(self.topology.sides()).filter(|&(_, side)| side == 0);
        Ok(endless.fold(u64::MAX, |least, (room, _)| least.min((room / self.range) as u64)))
    }

    /// An area in whole chunks: the grid and its margin along a bounded side, and `wanted` along an endless one.
    fn around(&self, wanted: Rect) -> Rect {
        let [width, height] = self.topology.sides();
        let grid = self.topology.extent().grown(self.margin);
        let across = if width == 0 { wanted } else { grid };
        let down = if height == 0 { wanted } else { grid };
        let whole_chunks = |x: i64| x.div_euclid(CHUNK) * CHUNK;
        Rect { left: whole_chunks(across.left), right: whole_chunks(across.right + CHUNK - 1), ..down }
    }
}
