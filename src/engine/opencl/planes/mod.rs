//! Every rule on every grid, as a bit grid on the device for each plane of the states.
//!
//! Before each pass, a margin around the grid is filled with what is seen across its edges.

mod stack;
mod stepper;

use super::Form;
use super::window::{Movable as _, Window};
use crate::cl::Compute;
use crate::engine::{Cancel, Engine, Kind, Result, in_passes, tiles_covering};
use crate::frame::{Coverage, Values};
use crate::life::{Blend, Edit, Generation, Pattern, Rect, Rule, Soup, Stats, Transition};
use crate::picture::Blocks;
use stack::Stack;
use stepper::Stepper;

pub struct Planes {
    rule: Rule,
    stack: Stack,
    stepper: Stepper,
    is_odd: bool,
    window: Window,
}

impl Planes {
    pub fn new(compute: &Compute, rule: Rule, form: Form) -> Result<Self> {
        let stepper = Stepper::new(compute, rule, form);
        let window = Window::new(rule, stepper.margin());
        Ok(Self {
            rule,
            stack: Stack::new(compute, rule, window.first_area())?,
            stepper,
            is_odd: false,
            window,
        })
    }

    fn blend(&mut self, cells: &Pattern, blend: Blend) -> Result<()> {
        let cells = cells.clone().clipped(self.rule.topology.extent());
        let [filled, ages @ ..] = &mut self.stack.grids[..] else { return Ok(()) };
        let mut placed = cells.clone();
        if let Some(bounds) =
            cells.stats().bounds.filter(|_| blend == Blend::Toggle && !cells.ages().is_empty())
        {
            placed.blend(&filled.read(bounds)?, Blend::Erase);
        }
        filled.blend(&cells, blend)?;
        for (bit, grid) in ages.iter_mut().enumerate() {
            grid.blend(&cells, Blend::Erase)?;
            if let Some(set) = placed.ages().get(bit).filter(|_| blend != Blend::Erase) {
                grid.blend(set, Blend::Add)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, soup: &Soup) -> Result<()> {
        let extent = self.rule.topology.extent();
        self.stack.grids[0].fill(soup)?;
        if !extent.encloses(soup.area) {
            for outside in extent.outside() {
                self.stack.grids[0].clear(outside)?;
            }
        }
        self.stack.grids[1..].iter_mut().try_for_each(|ages| ages.clear(soup.area))
    }
}

impl Engine for Planes {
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
        let needs =
            |transition: Transition| (transition.states(), transition.range(), transition.near().is_some());
        let rule = Rule { transition, ..self.rule };
        let fits = rule.plain().is_none() && needs(transition) == needs(self.rule.transition);
        if fits {
            self.rule = rule;
            self.stepper.set_rule(rule);
        }
        fits
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        let Self { stack, stepper, is_odd, window, .. } = self;
        let done = in_passes(generations, cancel, |left| {
            let passed = window.pass(stack, left, stepper.stride(), |stack, allowed| {
                stepper.pass(stack, allowed, *is_odd)
            })?;
            *is_odd ^= passed % 2 == 1;
            Ok(passed)
        })?;
        stepper.backlog.drain()?;
        Ok(done)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        self.window.make_room_for(&mut self.stack, edits)?;
        edits.iter().try_for_each(|edit| match edit {
            Edit::Cells(cells, blend) => self.blend(cells, *blend),
            Edit::Clear(area) => self.stack.grids.iter_mut().try_for_each(|grid| grid.clear(*area)),
            Edit::Soup(soup) => self.fill(soup),
        })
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
        Ok(Coverage {
            blocks,
            values: Values::Device(self.stack.survey(blocks, self.rule.transition.states())?),
        })
    }
}
