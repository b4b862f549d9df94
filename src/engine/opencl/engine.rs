//! Every rule on every grid, as a bit grid on the device for each plane of the states.

use super::KernelDialect;
use super::general::GeneralStepper;
use super::grid_window::{GridWindow, MovableCells as _};
use super::plain::PlainStepper;
use super::plane_stack::PlaneStack;
use crate::cl::Compute;
use crate::engine::{Cancel, Engine, Method, Result, in_passes, tiles_covering};
use crate::frame::{Coverage, Values};
use crate::life::{Blend, Edit, Generation, Pattern, Rect, Rule, Soup, Stats, Transition};
use crate::picture::Blocks;

/// The engine that computes every cell of a grid on an OpenCL device.
///
/// `stack` holds the cells, and `stepper` launches the kernels of the rule, which compile in the background. Along
/// an endless side the grid holds only the part with cells, and `window` moves and grows it. The cells stay on the
/// device: `survey` leaves its coverage there too.
pub struct OpenCl {
    rule: Rule,
    stack: PlaneStack,
    stepper: GridStepper,
    is_odd: bool,
    window: GridWindow,
}

/// The kernels that step the grid. An engine keeps its variant for life, since the two lay the grid out differently.
enum GridStepper {
    /// For Life-like rules on the commonest grids. Its kernels join the edges themselves.
    Plain(PlainStepper),
    /// For all else. Before each pass, a margin around the grid is filled with what is seen across its edges.
    General(GeneralStepper),
}

impl OpenCl {
    pub fn new(compute: &Compute, rule: Rule, dialect: KernelDialect) -> Result<Self> {
        let (stepper, margin) = match rule.plain() {
            Some(life_like) => (
                GridStepper::Plain(PlainStepper::new(compute, life_like, rule.topology.is_walled(), dialect)),
                0,
            ),
            None => {
                let stepper = GeneralStepper::new(compute, &rule, dialect);
                let margin = stepper.margin();
                (GridStepper::General(stepper), margin)
            }
        };
        let window = GridWindow::new(&rule, margin);
        let area = match rule.topology.grid() {
            Some(grid) if rule.plain().is_some() => grid,
            _ => window.first_area(),
        };
        Ok(Self { stack: PlaneStack::new(compute, &rule, area)?, rule, stepper, is_odd: false, window })
    }

    #[cfg(test)]
    pub fn plain_stepper(&mut self) -> &mut PlainStepper {
        let GridStepper::Plain(stepper) = &mut self.stepper else { panic!("{} is not plain", self.rule) };
        stepper
    }

    fn blend(&mut self, cells: &Pattern, blend: Blend) -> Result<()> {
        if self.rule.plain().is_some() {
            return self.stack.grids[0].blend(cells, blend);
        }
        let cells = cells.clone().clipped(self.rule.topology.extent());
        let [filled, ages @ ..] = &mut self.stack.grids[..] else { return Ok(()) };
        let mut placed = cells.clone();
        // Toggling kills the cells that are already there, so those get no ages.
        if blend == Blend::Toggle
            && !cells.ages().is_empty()
            && let Some(bounds) = cells.stats().bounds
        {
            placed.blend(&filled.read(bounds)?, Blend::Erase);
        }
        filled.blend(&cells, blend)?;
        for (bit, grid) in ages.iter_mut().enumerate() {
            grid.blend(&cells, Blend::Erase)?;
            if blend != Blend::Erase
                && let Some(set) = placed.ages().get(bit)
            {
                grid.blend(set, Blend::Add)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, soup: &Soup) -> Result<()> {
        let extent = self.rule.topology.extent();
        self.stack.grids[0].fill(soup)?;
        if !extent.encloses(soup.area) && !extent.encloses(self.stack.area()) {
            for outside in extent.outside() {
                self.stack.grids[0].clear(outside)?;
            }
        }
        for ages in &mut self.stack.grids[1..] {
            ages.clear(soup.area)?;
        }
        Ok(())
    }
}

impl Engine for OpenCl {
    fn method(&self) -> Method {
        Method::DeviceGrid
    }

    fn is_ready(&self) -> bool {
        match &self.stepper {
            GridStepper::Plain(stepper) => stepper.is_ready(),
            GridStepper::General(stepper) => stepper.is_ready(),
        }
    }

    fn stride(&self) -> u64 {
        match &self.stepper {
            GridStepper::Plain(stepper) => stepper.stride(),
            GridStepper::General(stepper) => stepper.stride(),
        }
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        let rule = Rule { transition, ..self.rule };
        match (&mut self.stepper, rule.plain()) {
            (GridStepper::Plain(stepper), Some(life_like)) => stepper.set_transition(life_like),
            (GridStepper::General(stepper), None) if stepper.can_take(&rule) => stepper.set_rule(&rule),
            _ => return false,
        }
        self.rule = rule;
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        let Self { stack, stepper, is_odd, window, .. } = self;
        let done = in_passes(generations, cancel, |left| {
            let passed = match stepper {
                GridStepper::Plain(stepper) => {
                    window.pass(stack, left, stepper.stride(), |stack, allowed| {
                        stepper.pass(&mut stack.grids[0], allowed)
                    })?
                }
                GridStepper::General(stepper) => {
                    window.pass(stack, left, stepper.stride(), |stack, allowed| {
                        stepper.pass(stack, allowed, *is_odd)
                    })?
                }
            };
            *is_odd ^= passed % 2 == 1;
            Ok(passed)
        })?;
        match stepper {
            GridStepper::Plain(stepper) => stepper.backlog.drain()?,
            GridStepper::General(stepper) => stepper.backlog.drain()?,
        }
        Ok(done)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        self.window.make_room_for(&mut self.stack, edits)?;
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => self.blend(cells, *blend)?,
                Edit::Clear(area) => {
                    for grid in &mut self.stack.grids {
                        grid.clear(*area)?;
                    }
                }
                Edit::Soup(soup) => self.fill(soup)?,
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let ages = self.stack.grids[1..].iter_mut().map(|grid| grid.read(area)).collect::<Result<_>>()?;
        Ok(Pattern::with_ages(self.stack.grids[0].read(area)?, ages))
    }

    fn most_tiles(&self) -> f64 {
        tiles_covering(self.stack.area()) * self.stack.grids.len() as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        self.stack.grids[0].stats()
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let coverage = self.stack.survey(blocks, self.rule.transition.fading(blocks.level))?;
        Ok(Coverage { blocks, values: Values::Device(coverage) })
    }
}
