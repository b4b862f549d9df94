//! Life-like rules on the plane, a torus or between walls. The plane's window is stepped as a torus.

mod launch;
mod program;
mod stepper;

#[cfg(test)]
pub use {
    launch::{Shape, Tiles},
    program::{TILE_ROWS, strip_depth},
};

use super::Form;
use super::grid::Grid;
use super::window::{Movable as _, Window};
use crate::cl::Compute;
use crate::engine::{Cancel, Engine, Kind, Result, in_passes, tiles_covering};
use crate::frame::{Coverage, Values};
use crate::life::{Edit, Pattern, Rect, Rule, Stats, Transition};
use crate::picture::Blocks;
use stepper::Stepper;

pub struct Plain {
    grid: Grid,
    stepper: Stepper,
    window: Window,
}

impl Plain {
    pub fn new(compute: &Compute, rule: Rule, form: Form) -> Result<Self> {
        let life_like = rule.plain().expect("the backend gives other rules to another engine");
        let (window, walled) = (Window::new(rule, 0), rule.topology.is_walled());
        let stepper = Stepper::new(compute, life_like, walled, form);
        let grid = Grid::new(compute, rule.topology.grid().unwrap_or(window.first_area()), walled)?;
        Ok(Self { grid, stepper, window })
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
}

impl Engine for Plain {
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
        let Self { grid, stepper, window } = self;
        let done = in_passes(generations, cancel, |left| {
            window.pass(grid, left, stepper.stride(), |grid, allowed| stepper.pass(grid, allowed))
        })?;
        stepper.backlog.drain()?;
        Ok(done)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        self.window.make_room_for(&mut self.grid, edits)?;
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => self.grid.blend(cells, *blend)?,
                Edit::Clear(area) => self.grid.clear(*area)?,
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

    fn stats(&mut self) -> Result<Stats> {
        self.grid.stats()
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        Ok(Coverage { blocks, values: Values::Device(self.grid.survey(blocks)?) })
    }
}
