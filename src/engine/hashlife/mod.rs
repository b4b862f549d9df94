//! HashLife: the unbounded plane as a quadtree that remembers the future of each of its squares.

mod collect;
mod futures;
mod intern_table;
mod step;
mod store;
mod streams;
mod survey;
#[cfg(test)]
mod tests;
mod traffic;
mod upkeep;
mod view;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use super::simd::{InstructionSet, LeafStepper};
use super::{Cancel, Engine, Error, Method, Result};
use crate::frame::{Coverage, Values};
use crate::life::quadtree::{
    self, EMPTY, Grow as _, Id, Keep, LeafForm, Root, Square, Squares as _, Summaries, TILE_LEVEL,
};
use crate::life::{
    Blend, Cells, Edit, Generation, LifeLike, Pattern, Point, Quadtree, Rect, Rule, Soup, Stats, Topology,
    Transition,
};
use crate::picture::Blocks;
use step::{Attempt, Step};
use store::SquareStore;
use survey::Vigours;
use upkeep::{Known, Upkeep};
use view::{SharedStore, View};

/// Keeps the sides of squares within `u128`.
const LONGEST_STEP: u128 = 1 << 120;

pub struct HashLife {
    known: Known,
    upkeep: Option<Upkeep>,
    /// Whether it is StreamLife.
    has_layers: bool,
    threads: usize,
    stepper: LeafStepper,
    instructions: InstructionSet,
    transition: Transition,
    /// Whether odd generations have a table of their own, and whether this is one.
    alternates: bool,
    is_odd: bool,
    summaries: Summaries,
    vigours: Vigours,
    budget: usize,
    whole_budget: usize,
    /// The size of the cells as a `Quadtree`, when they last were one.
    tree_bytes: usize,
}

impl HashLife {
    /// More would overflow the names of squares.
    const LARGEST_BUDGET: u64 = 32 << 30;
    /// Threads each keep other squares when garbage is collected, so with less they might never finish.
    const LEAST_SHARED_BUDGET: usize = 64 << 20;
    /// A step of fewer squares is over before other threads have woken.
    const SQUARES_ALONE: u64 = 1024;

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
            known: Known::new(SquareStore::new(LeafForm::under(&rule.transition), budget), Root::EMPTY),
            upkeep: None,
            has_layers: false,
            threads: if budget < Self::LEAST_SHARED_BUDGET { 1 } else { rayon::current_num_threads() },
            stepper: LeafStepper::new(&rule.transition, instructions),
            instructions,
            alternates: rule.transition.alternates(),
            is_odd: false,
            summaries: Summaries::default(),
            vigours: Vigours::default(),
            transition: rule.transition,
            budget,
            whole_budget: budget,
            tree_bytes: 0,
        })
    }

    pub fn streams(rule: &Rule) -> bool {
        Self::runs(rule) && rule.plain() == Some(LifeLike::LIFE)
    }

    /// For a rule that `streams`.
    pub fn with_layers(self) -> Self {
        Self { has_layers: true, threads: 1, ..self }
    }

    #[cfg(test)]
    pub fn on_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// `None` if cancelled.
    fn stepped(&mut self, generations: u128, cancel: &Cancel) -> Result<Option<Root>> {
        // The cells lie in the middle of the middle, and light cannot leave the middle in time.
        let level = (self.known.root.level + 2).max(generations.next_power_of_two().ilog2() + 3);
        let (mut threads, mut is_first) = (1, true);
        while self.get_ready(threads, cancel)? && (is_first || !cancel.is_set()) {
            let attempt = Attempt {
                cancel,
                budget: self.budget.saturating_sub(self.summaries.memory() + self.vigours.memory()),
                is_odd: self.alternates && self.is_odd,
                threads,
                most_squares: if threads < self.threads { Self::SQUARES_ALONE } else { u64::MAX },
                is_stopped: AtomicBool::new(false),
            };
            let root = if self.has_layers {
                self.attempt_in_layers(&attempt, level, generations)
            } else {
                self.attempt(&attempt, level, generations)
            };
            if root.is_some() {
                return Ok(root);
            }
            (threads, is_first) = (self.threads, false);
        }
        Ok(None)
    }

    /// Tries the step with HashLife, on a square of side `2^level` around the cells. `None` if it was stopped.
    #[expect(unsafe_code, reason = "the threads read squares without a check")]
    fn attempt(&mut self, attempt: &Attempt, level: u32, generations: u128) -> Option<Root> {
        let Self { known, stepper, transition, instructions, .. } = self;
        let Known { store, root, unfinished, .. } = known;
        let padded = root.grown(store, level).id;
        let all_unfinished = Mutex::new(Vec::new());
        let descend = |view: View, stepper: &mut LeafStepper, thread: usize| {
            let mut step = Step::new(view, stepper, attempt, thread);
            let result = step.advance(padded, level, generations);
            all_unfinished.lock().unwrap_or_else(PoisonError::into_inner).append(&mut step.unfinished);
            result
        };
        let work = |mut shared: SharedStore| {
            if attempt.threads == 1 {
                return descend(shared.sole_view(), stepper, 0);
            }
            let help = |thread: usize| {
                let mut stepper = LeafStepper::new(transition, *instructions);
                descend(shared.view(), &mut stepper, thread);
            };
            rayon::in_place_scope(|scope| {
                for thread in 1..attempt.threads {
                    scope.spawn(move |_| help(thread));
                }
                descend(shared.view(), stepper, 0)
            })
        };
        // SAFETY: `padded` was just made in this store. A descent takes every other id from the store, and knows by
        // the level which are leaves.
        let id = unsafe { SharedStore::lend(store, attempt.threads, work) };
        *unfinished = all_unfinished.into_inner().unwrap_or_else(PoisonError::into_inner);
        Some(Root { id: id?, level: level - 1 }.shrunk(store))
    }

    /// As `attempt`, with StreamLife. It starts from the layers of the last step, unless the cells were edited since.
    #[expect(unsafe_code, reason = "the step reads squares without a check")]
    fn attempt_in_layers(&mut self, attempt: &Attempt, level: u32, generations: u128) -> Option<Root> {
        let Known { store, root, streams, unfinished } = &mut self.known;
        let layers = match streams.last {
            Some((last_root, layers)) if last_root == *root => layers,
            _ => [root.id, EMPTY],
        };
        let padded = layers.map(|id| Root { id, ..*root }.grown(store, level).id);
        let work = |mut shared: SharedStore| {
            let mut step = Step::new(shared.sole_view(), &mut self.stepper, attempt, 0);
            let layers = streams.advance(&mut step, padded, level, generations);
            *unfinished = std::mem::take(&mut step.unfinished);
            layers
        };
        // SAFETY: as in `attempt`. The ids that `streams` remembers are renamed with the store's in every collection.
        let layers = unsafe { SharedStore::lend(store, 1, work) }?;
        let merged = quadtree::blended(store, layers, level - 1, Blend::Add);
        let merged = Root { id: merged, level: level - 1 }.shrunk(store);
        let fitted = |id: Id| Root { id, level: level - 1 }.shrunk(store).grown(store, merged.level).id;
        streams.last = Some((merged, layers.map(fitted)));
        Some(merged)
    }

    /// Makes room for a step on so many threads. Returns false if cancelled first.
    fn get_ready(&mut self, threads: usize, cancel: &Cancel) -> Result<bool> {
        let is_over = !self.fits(0.0);
        if self.upkeep.is_none()
            && cancel.is_watched()
            && (is_over || !self.known.store.is_ready_for(threads))
            && self.known.is_mostly_history()
        {
            let (roomy, threads) = (self.budget / 2, self.threads);
            (self.summaries, self.vigours) = Default::default();
            self.upkeep = Some(Upkeep::start(&mut self.known, self.budget, move |known| {
                if is_over {
                    known.collect(roomy, 1);
                }
                known.store.get_ready_for(threads, 1);
            }));
        }
        if let Some(upkeep) = &self.upkeep {
            if !upkeep.wait(cancel) {
                return Ok(false);
            }
            self.finish_upkeep();
        }
        self.make_room(0.0).map(|()| true)
    }

    fn finish_upkeep(&mut self) {
        if let Some(upkeep) = self.upkeep.take() {
            upkeep.finish(&mut self.known);
            (self.summaries, self.vigours) = Default::default();
        }
    }

    fn fits(&self, bytes: f64) -> bool {
        (self.known.memory() + self.summaries.memory() + self.vigours.memory()) as f64 + bytes
            <= self.budget as f64
    }

    /// Collects garbage unless `bytes` more fit. That renames every square.
    fn make_room(&mut self, bytes: f64) -> Result<()> {
        if self.fits(bytes) {
            return Ok(());
        }
        let available = self.budget as f64;
        (self.summaries, self.vigours) = Default::default();
        self.known.collect((available / 2.0).min(0.8 * available - bytes) as usize, self.threads);
        // With less to spare, nearly all of the time would go on collecting.
        let needed = 1.125 * self.known.memory() as f64 + bytes;
        if needed > available { Err(Error::OverBudget { megabytes: self.budget >> 20 }) } else { Ok(()) }
    }

    fn is_within_reach(&mut self, root: Root) -> bool {
        root.level < Root::level_around(Rect::WITHIN_REACH)
            || root.level <= Root::HIGHEST_PLACED_LEVEL
                && self.summaries.of(&self.known.store, root.square()).stats.is_within_reach()
    }

    fn blend(&mut self, cells: Root, blend: Blend) {
        let level = self.known.root.level.max(cells.level);
        let [old, cells] = [self.known.root, cells].map(|root| root.grown(&mut self.known.store, level).id);
        self.known.root =
            Root { id: quadtree::blended(&mut self.known.store, [old, cells], level, blend), level }
                .shrunk(&mut self.known.store);
    }

    fn clear(&mut self, area: Rect) {
        self.known.root = quadtree::masked(&mut self.known.store, self.known.root, area, Keep::Outside)
            .shrunk(&mut self.known.store);
    }

    /// Fills an empty square with its part of a soup.
    fn sown(&mut self, square: Square, soup: &Soup) -> Id {
        let Point { x, y } = square.corner;
        if soup.chance == 0 || soup.area.intersection(square.area()).is_none() {
            EMPTY
        } else if square.level == TILE_LEVEL {
            quadtree::of_tile(
                &mut self.known.store,
                &std::array::from_fn(|row| soup.bits(x, y + row as i64)).into(),
            )
        } else {
            let quarters = square.split(&self.known.store).map(|quarter| self.sown(quarter, soup));
            self.known.store.join(quarters)
        }
    }
}

impl Engine for HashLife {
    fn method(&self) -> Method {
        if self.has_layers { Method::StreamLife } else { Method::HashLife }
    }

    fn limit_memory(&mut self, share: f64) {
        self.budget = (share * self.whole_budget as f64) as usize;
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        if self.has_layers
            || !transition.is_adjacent()
            || LeafForm::under(&transition) != self.known.store.form()
        {
            return false;
        }
        self.finish_upkeep();
        self.stepper = LeafStepper::new(&transition, self.instructions);
        (self.alternates, self.vigours) = (transition.alternates(), Vigours::default());
        self.transition = transition;
        self.known.store.forget_futures();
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
                    (self.known.root, done) = (root, done + length);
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
        let bytes_a_tile = if self.known.store.form() == LeafForm::Bits { 640.0 } else { 2560.0 };
        self.make_room(bytes_a_tile * edits.iter().map(new_tiles).sum::<f64>())?;
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => {
                    let cells = quadtree::of_pattern(&mut self.known.store, cells);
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
        let part = quadtree::masked(&mut self.known.store, self.known.root, area, Keep::Inside).square();
        Cells::check_expansion(self.summaries.of(&self.known.store, part).tiles)?;
        Ok(quadtree::expanded(&self.known.store, part))
    }

    fn tree(&mut self) -> Option<Quadtree> {
        let tree = Quadtree::new(&self.known.store, self.known.root);
        self.tree_bytes = tree.memory();
        Some(tree)
    }

    fn plant(&mut self, tree: &Arc<Quadtree>) -> Result<()> {
        self.make_room(2.0 * tree.memory() as f64)?;
        self.known.root = quadtree::copied(&**tree, &mut self.known.store, tree.root());
        self.tree_bytes = tree.memory();
        Ok(())
    }

    fn most_tiles(&self) -> f64 {
        (self.tree_bytes / Pattern::BYTES_A_TILE) as f64
    }

    fn expanded_tiles(&mut self) -> f64 {
        self.summaries.of(&self.known.store, self.known.root.square()).tiles
    }

    fn stats(&mut self) -> Result<Stats> {
        Ok(self.summaries.of(&self.known.store, self.known.root.square()).stats)
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let root = self.known.root.grown(&mut self.known.store, blocks.level + TILE_LEVEL + 1);
        let values = survey::survey(
            &self.known.store,
            &mut self.vigours,
            root.square(),
            blocks,
            self.transition.fading(blocks.level),
        )?;
        Ok(Coverage { blocks, values: Values::Host(values) })
    }
}
