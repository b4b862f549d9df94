//! Every rule on every grid, as a bit grid on the device for each plane of the states.
//!
//! Before each pass, a margin around the grid is filled with what is seen across its edges. An endless
//! side is a window, which is stepped only for as long as nothing can reach its edge.

mod stack;
mod stepper;

use super::Form;
use super::grid::CHUNK;
use crate::cl::Compute;
use crate::engine::{Cancel, Engine, Kind, Result, in_passes, tiles_covering};
use crate::frame::{Coverage, Values};
use crate::life::{Blend, Census, Edit, Generation, Pattern, Rect, Rule, Soup, Transition};
use crate::picture::Blocks;
use stack::Stack;
use stepper::Stepper;

pub struct Planes {
    rule: Rule,
    stack: Stack,
    stepper: Stepper,
    is_odd: bool,
    /// With an endless side, the generations for which no cell can reach the window's edge.
    headroom: u64,
}

impl Planes {
    pub fn new(compute: &Compute, rule: Rule, form: Form) -> Result<Self> {
        let stepper = Stepper::new(compute, rule, form);
        let area = window(rule, stepper.margin(), Rect::centred(2 * CHUNK, 2 * CHUNK));
        let stack = Stack::new(compute, rule, area)?;
        Ok(Self { rule, stack, stepper, is_odd: false, headroom: 0 })
    }

    /// Makes the window hold `needed` with room to grow, and returns the generations that the room lasts.
    fn surround(&mut self, needed: Rect) -> Result<u64> {
        let (range, margin) = (i64::from(self.rule.transition.range()), self.stepper.margin());
        let least = (CHUNK / 2).max(range);
        if !self.stack.holds(window(self.rule, margin, needed.grown(least))) {
            let room = 2 * least + needed.width().min(needed.height()) / 16;
            self.stack.relocate(window(self.rule, margin, needed.grown(room)))?;
        }
        let area = self.stack.area();
        let rooms = [
            (needed.left - area.left).min(area.right - needed.right),
            (needed.top - area.top).min(area.bottom - needed.bottom),
        ];
        let endless = rooms.into_iter().zip(self.rule.topology.sides()).filter(|&(_, side)| side == 0);
        Ok(endless.fold(u64::MAX, |least, (room, _)| least.min((room / range) as u64)))
    }

    fn pass(&mut self, left: u64) -> Result<u64> {
        if self.rule.topology.grid().is_some() {
            return self.stepper.pass(&mut self.stack, left, self.is_odd);
        }
        if self.headroom < left.min(self.stepper.stride()) {
            let Some(bounds) = self.census()?.bounds else { return Ok(left) };
            self.headroom = self.surround(bounds)?;
        }
        let passed = self.stepper.pass(&mut self.stack, left.min(self.headroom), self.is_odd)?;
        self.headroom -= passed;
        Ok(passed)
    }

    fn blend(&mut self, cells: &Pattern, blend: Blend) -> Result<()> {
        let cells = cells.clone().clipped(self.rule.topology.extent());
        let [filled, ages @ ..] = &mut self.stack.grids[..] else { return Ok(()) };
        let mut placed = cells.clone();
        if let Some(bounds) =
            cells.census().bounds.filter(|_| blend == Blend::Toggle && !cells.ages().is_empty())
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
                self.stack.grids[0].fill(&Soup::new(outside, 0.0, 0))?;
            }
        }
        self.stack.grids[1..].iter_mut().try_for_each(|ages| ages.fill(&Soup::new(soup.area, 0.0, 0)))
    }
}

/// In whole chunks: the grid and its margin along a bounded side, and `wanted` along an endless one.
fn window(rule: Rule, margin: i64, wanted: Rect) -> Rect {
    let ([width, height], grid) = (rule.topology.sides(), rule.topology.extent().grown(margin));
    let (across, down) = (if width == 0 { wanted } else { grid }, if height == 0 { wanted } else { grid });
    let whole_chunks = |x: i64| x.div_euclid(CHUNK) * CHUNK;
    Rect { left: whole_chunks(across.left), right: whole_chunks(across.right + CHUNK - 1), ..down }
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
        let done = in_passes(generations, cancel, |left| {
            self.pass(left).inspect(|passed| self.is_odd ^= passed % 2 == 1)
        })?;
        self.stepper.finish()?;
        Ok(done)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let births = edits.iter().filter_map(|edit| edit.births()?.intersection(self.rule.topology.extent()));
        if let Some(births) = births.reduce(Rect::union) {
            if !self.stack.holds(births) {
                let live = self.census()?.bounds;
                self.surround(live.map_or(births, |live| live.union(births)))?;
            }
            self.headroom = 0;
        }
        edits.iter().try_for_each(|edit| match edit {
            Edit::Cells(cells, blend) => self.blend(cells, *blend),
            Edit::Clear(area) => self.fill(&Soup::new(*area, 0.0, 0)),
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

    fn census(&mut self) -> Result<Census> {
        self.stack.grids[0].census()
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        Ok(Coverage {
            blocks,
            values: Values::Device(self.stack.survey(blocks, self.rule.transition.states())?),
        })
    }
}
