//! The OpenCL engine: two bit grids on the device that swap roles.
//!
//! The unbounded plane is a window around the pattern. It is stepped as a torus, but only for as many
//! generations as light needs to reach its edge, and then measured again and moved or grown.

mod compilation;
mod grid;
mod launch;
mod planes;
mod program;
mod stepper;

pub use planes::Planes;
pub use program::Form;
#[cfg(test)]
pub use {
    launch::{Shape, Tiles},
    program::{TILE_ROWS, strip_depth},
};

use super::{Cancel, Engine, Kind, Result, in_passes, tiles_covering};
use crate::cl::Compute;
use crate::frame::{Coverage, Values};
use crate::life::{Census, Edit, Pattern, Rect, Rule, Soup, Topology, Transition};
use crate::picture::Blocks;
use grid::{CHUNK, Grid};
use stepper::Stepper;

pub struct OpenCl {
    topology: Topology,
    grid: Grid,
    stepper: Stepper,
    /// On the unbounded plane, the generations for which no cell can reach the window's edge.
    headroom: u64,
}

impl OpenCl {
    pub fn new(compute: &Compute, rule: Rule, form: Form) -> Result<Self> {
        let life_like = rule.plain().expect("the backend gives other rules to another engine");
        let stepper = Stepper::new(compute, life_like, rule.topology.is_walled(), form);
        let area = rule.topology.grid().unwrap_or(Rect::centred(2 * CHUNK, 2 * CHUNK));
        Ok(Self {
            topology: rule.topology,
            grid: Grid::new(compute, area, rule.topology.is_walled())?,
            stepper,
            headroom: 0,
        })
    }

    #[cfg(test)]
    pub fn with_shape(mut self, shape: Shape) -> Self {
        self.stepper.forced = Some(shape);
        self
    }

    /// Every shape that timing could choose for this grid.
    #[cfg(test)]
    pub fn candidates(mut self) -> Vec<Shape> {
        self.advance(1, &Cancel::default()).unwrap();
        self.stepper.candidates()
    }

    /// Makes the window hold `needed` with room to grow, and returns how far it is from the edge.
    fn surround(&mut self, needed: Rect) -> Result<u64> {
        if !self.grid.area().encloses(needed.grown(CHUNK / 2)) {
            let wanted = needed.grown(CHUNK + needed.width().min(needed.height()) / 16);
            let (left, right) = (wanted.left.div_euclid(CHUNK), wanted.right.div_euclid(CHUNK) + 1);
            self.grid.relocate(Rect { left: left * CHUNK, right: right * CHUNK, ..wanted })?;
        }
        let window = self.grid.area();
        let across = (needed.left - window.left).min(window.right - needed.right);
        Ok(across.min(needed.top - window.top).min(window.bottom - needed.bottom) as u64)
    }

    fn pass(&mut self, left: u64) -> Result<u64> {
        if self.topology != Topology::Unbounded {
            return self.stepper.pass(&mut self.grid, left);
        }
        if self.headroom < left.min(self.stepper.stride()) {
            let Some(bounds) = self.grid.census()?.bounds else { return Ok(left) };
            self.headroom = self.surround(bounds)?;
        }
        let passed = self.stepper.pass(&mut self.grid, left.min(self.headroom))?;
        self.headroom -= passed;
        Ok(passed)
    }
}

impl Engine for OpenCl {
    fn kind(&self) -> Kind {
        Kind::OpenCl
    }

    fn is_ready(&self) -> bool {
        self.stepper.is_ready()
    }

    fn stride(&self) -> u64 {
        self.stepper.stride()
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        transition.life_like().map(|rule| self.stepper.set_transition(rule)).is_some()
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        let done = in_passes(generations, cancel, |left| self.pass(left))?;
        self.stepper.finish()?;
        Ok(done)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        if self.topology == Topology::Unbounded
            && let Some(births) = edits.iter().filter_map(Edit::births).reduce(Rect::union)
        {
            if !self.grid.area().encloses(births) {
                let live = self.grid.census()?.bounds;
                self.surround(live.map_or(births, |live| live.union(births)))?;
            }
            self.headroom = 0;
        }
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => self.grid.blend(cells, *blend)?,
                Edit::Clear(area) => self.grid.fill(&Soup::new(*area, 0.0, 0))?,
                Edit::Soup(soup) => self.grid.fill(soup)?,
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.grid.read(area)
    }

    fn most_tiles(&self) -> f64 {
        tiles_covering(self.grid.area())
    }

    fn census(&mut self) -> Result<Census> {
        self.grid.census()
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        Ok(Coverage { blocks, values: Values::Device(self.grid.survey(blocks)?) })
    }
}
