//! HashLife: the unbounded plane as a quadtree that remembers the future of each of its squares.

mod collect;
mod step;
mod store;
mod survey;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::simd::{InstructionSet, LeafStepper};
use super::{Cancel, Engine, Error, Kind, Result};
use crate::frame::{Coverage, Values};
use crate::life::quadtree::{
    self, EMPTY, Grow as _, Id, Keep, LeafForm, Root, Square, Squares as _, Summaries, TILE_LEVEL,
};
use crate::life::{
    Blend, Cells, Edit, Generation, Pattern, Point, Quadtree, Rect, Rule, Soup, Stats, Topology, Transition,
};
use crate::picture::Blocks;
use step::Step;
use store::SquareStore;
use survey::Vigours;

/// Keeps the sides of squares within `u128`.
const LONGEST_STEP: u128 = 1 << 120;

pub struct HashLife {
    store: SquareStore,
    /// Always shrunk.
    root: Root,
    stepper: LeafStepper,
    instructions: InstructionSet,
    transition: Transition,
    /// Whether odd generations have a table of their own, and whether this is one.
    alternates: bool,
    is_odd: bool,
    summaries: Summaries,
    vigours: Vigours,
    budget: usize,
    /// The size of the cells as a `Quadtree`, when they last were one.
    tree_bytes: usize,
}

impl HashLife {
    /// More would overflow the names of squares.
    const LARGEST_BUDGET: u64 = 32 << 30;

    pub fn runs(rule: &Rule) -> bool {
        rule.topology == Topology::Unbounded && rule.transition.is_adjacent()
    }

    /// `budget` is in bytes.
    pub fn new(rule: Rule, budget: u64, instructions: InstructionSet) -> Result<Self> {
        if !Self::runs(&rule) {
            return Err(Error::NotForHashLife(rule.into()));
        }
        let budget = budget.min(Self::LARGEST_BUDGET).try_into().unwrap_or(usize::MAX / 4);
        Ok(Self {
            store: SquareStore::new(LeafForm::under(&rule.transition), budget),
            root: Root::EMPTY,
            stepper: LeafStepper::new(&rule.transition, instructions),
            instructions,
            alternates: rule.transition.alternates(),
            is_odd: false,
            summaries: Summaries::default(),
            vigours: Vigours::default(),
            transition: rule.transition,
            budget,
            tree_bytes: 0,
        })
    }

    /// `None` if cancelled.
    fn stepped(&mut self, generations: u128, cancel: &Cancel) -> Result<Option<Root>> {
        // The cells lie in the middle of the middle, and light cannot leave the middle in time.
        let level = (self.root.level + 2).max(generations.next_power_of_two().ilog2() + 3);
        self.make_room(0.0, Vec::new())?;
        loop {
            let padded = self.root.grown(&mut self.store, level);
            let budget = self.budget.saturating_sub(self.summaries.memory() + self.vigours.memory());
            let mut step =
                Step::new(&mut self.store, &mut self.stepper, cancel, budget, self.alternates && self.is_odd);
            if let Some(id) = step.advance(padded.id, level, generations) {
                return Ok(Some(Root { id, level: level - 1 }.shrunk(&mut self.store)));
            }
            let unfinished = step.unfinished;
            self.make_room(0.0, unfinished)?;
            if cancel.is_set() {
                return Ok(None);
            }
        }
    }

    /// Collects garbage unless `bytes` more fit. That renames every square.
    fn make_room(&mut self, bytes: f64, mut wanted: Vec<Id>) -> Result<()> {
        let available = self.budget as f64;
        if (self.store.memory() + self.summaries.memory() + self.vigours.memory()) as f64 + bytes <= available
        {
            return Ok(());
        }
        wanted.insert(0, self.root.id);
        (self.summaries, self.vigours) = Default::default();
        let roomy = (available / 2.0).min(0.8 * available - bytes);
        collect::collect(&mut self.store, &mut wanted, roomy as usize);
        self.root.id = wanted[0];
        // With less to spare, nearly all of the time would go on collecting.
        let needed = 1.125 * self.store.memory() as f64 + bytes;
        if needed > available { Err(Error::OverBudget { megabytes: self.budget >> 20 }) } else { Ok(()) }
    }

    fn is_within_reach(&mut self, root: Root) -> bool {
        root.level < Root::level_around(Rect::WITHIN_REACH)
            || root.level <= Root::HIGHEST_PLACED_LEVEL
                && self.summaries.of(&self.store, root.square()).stats.is_within_reach()
    }

    fn blend(&mut self, cells: Root, blend: Blend) {
        let level = self.root.level.max(cells.level);
        let [old, cells] = [self.root, cells].map(|root| root.grown(&mut self.store, level).id);
        self.root = Root { id: quadtree::blended(&mut self.store, [old, cells], level, blend), level }
            .shrunk(&mut self.store);
    }

    fn clear(&mut self, area: Rect) {
        self.root = quadtree::masked(&mut self.store, self.root, area, Keep::Outside).shrunk(&mut self.store);
    }

    /// Fills an empty square with its part of a soup.
    fn sown(&mut self, square: Square, soup: &Soup) -> Id {
        let Point { x, y } = square.corner;
        if soup.chance == 0 || soup.area.intersection(square.area()).is_none() {
            EMPTY
        } else if square.level == TILE_LEVEL {
            quadtree::of_tile(
                &mut self.store,
                &std::array::from_fn(|row| soup.bits(x, y + row as i64)).into(),
            )
        } else {
            let quarters = square.split(&self.store).map(|quarter| self.sown(quarter, soup));
            self.store.join(quarters)
        }
    }
}

impl Engine for HashLife {
    fn kind(&self) -> Kind {
        Kind::HashLife
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        if !transition.is_adjacent() || LeafForm::under(&transition) != self.store.form() {
            return false;
        }
        self.stepper = LeafStepper::new(&transition, self.instructions);
        (self.alternates, self.vigours) = (transition.alternates(), Vigours::default());
        self.transition = transition;
        self.store.forget_futures();
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        Ok(self.leap(generations.into(), cancel)? as u64)
    }

    /// One step if it can be. Near the edge of the plane, ever shorter ones find the last generation that fits.
    fn leap(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let (mut done, mut longest) = (0, LONGEST_STEP);
        while done < generations {
            let length = if self.alternates && self.is_odd { 1 } else { longest.min(generations - done) };
            match self.stepped(length, cancel) {
                Ok(Some(root)) if self.is_within_reach(root) => {
                    (self.root, done) = (root, done + length);
                    self.is_odd ^= length % 2 == 1;
                }
                Ok(Some(_)) if length > 1 => longest = length.next_power_of_two() / 2,
                Ok(Some(_)) if done == 0 => return Err(Error::OutOfReach),
                Err(error) if done == 0 => return Err(error),
                _ => break,
            }
        }
        Ok(done)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let new_tiles = |edit: &Edit| match edit {
            Edit::Soup(soup) if soup.chance > 0 => super::tiles_covering(soup.area),
            Edit::Cells(cells, _) => cells.tiles().len() as f64,
            Edit::Soup(_) | Edit::Clear(_) => 0.0,
        };
        // Its leaves, their branches, and a share of the branches above. Most small leaves are met again.
        let bytes_a_tile = if self.store.form() == LeafForm::Bits { 640.0 } else { 2560.0 };
        self.make_room(bytes_a_tile * edits.iter().map(new_tiles).sum::<f64>(), Vec::new())?;
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => {
                    let cells = quadtree::of_pattern(&mut self.store, cells);
                    self.blend(cells, *blend);
                }
                Edit::Clear(area) => self.clear(*area),
                Edit::Soup(soup) => {
                    self.clear(soup.area);
                    let empty = Root { id: EMPTY, level: Root::level_around(soup.area) };
                    let id = self.sown(empty.square(), soup);
                    self.blend(Root { id, ..empty }, Blend::Add);
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let part = quadtree::masked(&mut self.store, self.root, area, Keep::Inside).square();
        Cells::check_expansion(self.summaries.of(&self.store, part).tiles)?;
        Ok(quadtree::expanded(&self.store, part))
    }

    fn tree(&mut self) -> Option<Quadtree> {
        let tree = Quadtree::new(&self.store, self.root);
        self.tree_bytes = tree.memory();
        Some(tree)
    }

    fn plant(&mut self, tree: &Arc<Quadtree>) -> Result<()> {
        self.make_room(2.0 * tree.memory() as f64, Vec::new())?;
        self.root = quadtree::copied(&**tree, &mut self.store, tree.root());
        self.tree_bytes = tree.memory();
        Ok(())
    }

    fn most_tiles(&self) -> f64 {
        (self.tree_bytes / Pattern::BYTES_A_TILE) as f64
    }

    fn expanded_tiles(&mut self) -> f64 {
        self.summaries.of(&self.store, self.root.square()).tiles
    }

    fn stats(&mut self) -> Result<Stats> {
        Ok(self.summaries.of(&self.store, self.root.square()).stats)
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let root = self.root.grown(&mut self.store, blocks.level + TILE_LEVEL + 1);
        let values = survey::survey(
            &self.store,
            &mut self.vigours,
            root.square(),
            blocks,
            self.transition.fading(blocks.level),
        )?;
        Ok(Coverage { blocks, values: Values::Host(values) })
    }
}
