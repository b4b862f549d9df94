//! HashLife: the unbounded plane as a quadtree that remembers the future of each of its squares.
//!
//! A square of level n has a side of 2^n cells. The smallest are leaves, and every other is a branch of four quarters.

mod collect;
mod descent;
mod futures;
mod intern_table;
mod layers;
mod square_store;
mod store_view;
mod survey;
#[cfg(test)]
mod tests;
mod traffic;
mod tree_state;
mod upkeep;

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
use descent::{Descent, PlainSquares, Recursion, StepAttempt};
use layers::{Layers, layers_of, pair_branch};
use square_store::SquareStore;
use store_view::{SharedStore, StoreView};
use survey::VigourCache;
use tree_state::TreeState;
use upkeep::Upkeep;

/// The most generations in one step. It keeps the sides of squares within `u128`.
const MAX_STEP_GENERATIONS: u128 = 1 << 120;

/// The HashLife engine, and with layers StreamLife.
///
/// It owns a store of squares, the root that names the present cells, and caches of what has been counted in
/// squares. A step is a series of attempts. One stops when a table is full, the budget is spent or the caller
/// cancels. The engine then makes room and tries again, and loses little, since the futures that were found are in
/// the store. The root changes only when an attempt succeeds.
///
/// Collecting garbage gives every square a new id. So whatever holds ids is either in `TreeState`, which renames them,
/// or among the caches, which are emptied.
pub struct HashLife {
    state: TreeState,
    /// Set while another thread is tending the store. `state` is then a stand-in that holds only the present cells.
    upkeep: Option<Upkeep>,
    /// Whether this is StreamLife.
    has_layers: bool,
    threads: usize,
    stepper: LeafStepper,
    instructions: InstructionSet,
    transition: Transition,
    /// Whether the rule has another table for odd generations.
    alternates: bool,
    /// Whether the present generation is odd.
    is_odd: bool,
    summaries: Summaries,
    vigours: VigourCache,
    /// The share of `whole_budget_bytes` that `limit_memory` allows.
    budget_bytes: usize,
    whole_budget_bytes: usize,
    /// The size of the cells as a `Quadtree`, when they last were one.
    tree_bytes: usize,
}

impl HashLife {
    /// With more memory than this, the ids of squares would overflow.
    const MAX_BUDGET_BYTES: u64 = 32 << 30;
    /// With a smaller budget only one thread steps. Each thread keeps its own unfinished squares through a
    /// collection, so several might never finish.
    const MIN_BUDGET_BYTES_FOR_THREADS: usize = 64 << 20;
    /// The first attempt at a step runs on one thread, for about so many squares. A shorter step is over before
    /// other threads would have woken.
    const SQUARES_ON_ONE_THREAD: u64 = 1024;

    pub fn runs(rule: &Rule) -> bool {
        rule.topology == Topology::Unbounded && rule.transition.is_adjacent()
    }

    /// An empty universe, or an error if HashLife cannot run the rule.
    pub fn new(rule: Rule, budget_bytes: u64, instructions: InstructionSet) -> Result<Self> {
        if !Self::runs(&rule) {
            return Err(Error::NotForHashLife(rule.into()));
        }
        let budget_bytes = budget_bytes.min(Self::MAX_BUDGET_BYTES).try_into().unwrap_or(usize::MAX / 4);
        let store = SquareStore::new(LeafForm::under(&rule.transition), budget_bytes);
        Ok(Self {
            state: TreeState::new(store, Root::EMPTY),
            upkeep: None,
            has_layers: false,
            threads: if budget_bytes < Self::MIN_BUDGET_BYTES_FOR_THREADS {
                1
            } else {
                rayon::current_num_threads()
            },
            stepper: LeafStepper::new(&rule.transition, instructions),
            instructions,
            alternates: rule.transition.alternates(),
            is_odd: false,
            summaries: Summaries::default(),
            vigours: VigourCache::default(),
            transition: rule.transition,
            budget_bytes,
            whole_budget_bytes: budget_bytes,
            tree_bytes: 0,
        })
    }

    /// Whether StreamLife can run this rule.
    pub fn runs_in_layers(rule: &Rule) -> bool {
        Self::runs(rule) && rule.plain() == Some(LifeLike::LIFE)
    }

    /// Turns a new engine into StreamLife. The rule must be one that `runs_in_layers` accepts.
    pub fn with_layers(self) -> Self {
        Self { has_layers: true, ..self }
    }

    #[cfg(test)]
    pub fn on_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The root after so many generations, or `None` if cancelled. The first attempt is made even if `cancel` is
    /// already set, so that a caller whose deadlines are very short still gets on.
    fn step_root(&mut self, generations: u128, cancel: &Cancel) -> Result<Option<Root>> {
        // The cells lie in the middle of the middle, and light cannot leave the middle in time.
        let level = (self.state.root.level + 2).max(generations.next_power_of_two().ilog2() + 3);
        let mut threads = 1;
        let mut is_first = true;
        loop {
            let is_ready = self.prepare_attempt(threads, cancel)?;
            if !is_ready || !is_first && cancel.is_set() {
                return Ok(None);
            }
            let attempt = StepAttempt {
                cancel,
                budget_bytes: self.budget_bytes.saturating_sub(self.cache_bytes()),
                is_odd: self.alternates && self.is_odd,
                threads,
                max_squares: if threads < self.threads { Self::SQUARES_ON_ONE_THREAD } else { u64::MAX },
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
            threads = self.threads;
            is_first = false;
        }
    }

    /// Tries the step with HashLife, on a square of side `2^level` around the cells. `None` if it was stopped.
    fn attempt(&mut self, attempt: &StepAttempt, level: u32, generations: u128) -> Option<Root> {
        let padded = self.state.root.grown(&mut self.state.store, level).id;
        let id = self.descend::<PlainSquares>(attempt, padded, level, generations)?;
        Some(Root { id, level: level - 1 }.shrunk(&mut self.state.store))
    }

    /// Works out the future of `top` on all of the attempt's threads. It must have just been made in the store, as a
    /// branch of the kind that `R` takes.
    #[expect(unsafe_code, reason = "the threads read squares without a check")]
    fn descend<R: Recursion>(
        &mut self,
        attempt: &StepAttempt,
        top: Id,
        level: u32,
        generations: u128,
    ) -> Option<Id> {
        let Self { state, stepper, transition, instructions, .. } = self;
        let TreeState { store, unfinished, .. } = state;
        let all_unfinished = Mutex::new(Vec::new());
        let descend = |view: StoreView, stepper: &mut LeafStepper, thread: usize| {
            let mut descent = Descent::new(view, stepper, attempt, thread);
            let result = descent.advance::<R>(top, level, generations);
            all_unfinished.lock().unwrap_or_else(PoisonError::into_inner).append(&mut descent.unfinished);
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
        // SAFETY: `top` was just made in this store. A descent takes every other id from the store, and knows by
        // the level which are leaves.
        let id = unsafe { SharedStore::lend(store, attempt.threads, work) };
        *unfinished = all_unfinished.into_inner().unwrap_or_else(PoisonError::into_inner);
        id
    }

    /// As `attempt`, with StreamLife. It starts from the layers of the last step, unless the cells were edited since.
    fn attempt_in_layers(&mut self, attempt: &StepAttempt, level: u32, generations: u128) -> Option<Root> {
        let TreeState { store, root, layered, .. } = &mut self.state;
        let layers = match *layered {
            Some((last_root, layers)) if last_root == *root => layers,
            _ => [root.id, EMPTY],
        };
        let padded = layers.map(|id| Root { id, ..*root }.grown(store, level).id);
        let pair = store.join(pair_branch(padded));
        let future = self.descend::<Layers>(attempt, pair, level, generations)?;
        let TreeState { store, layered, .. } = &mut self.state;
        let layers = layers_of(store, future);
        let merged = quadtree::blended(store, layers, level - 1, Blend::Add);
        let merged = Root { id: merged, level: level - 1 }.shrunk(store);
        let fitted = |id: Id| Root { id, level: level - 1 }.shrunk(store).grown(store, merged.level).id;
        *layered = Some((merged, layers.map(fitted)));
        Some(merged)
    }

    /// Makes room for a step on so many threads. Returns false if cancelled first.
    fn prepare_attempt(&mut self, threads: usize, cancel: &Cancel) -> Result<bool> {
        let is_over_budget = !self.fits(0.0);
        // A window should not wait while a large store is collected or grown, so that is done on another thread.
        let needs_upkeep = is_over_budget || !self.state.store.has_room_for_step(threads);
        if self.upkeep.is_none() && cancel.is_watched() && needs_upkeep && self.state.is_mostly_history() {
            let max_kept_bytes = self.budget_bytes / 2;
            let threads = self.threads;
            self.clear_caches();
            self.upkeep = Some(Upkeep::start(&mut self.state, self.budget_bytes, move |state| {
                if is_over_budget {
                    state.collect(max_kept_bytes, 1);
                }
                state.store.reserve_for(threads, 1);
            }));
        }
        if let Some(upkeep) = &self.upkeep {
            if !upkeep.wait(cancel) {
                return Ok(false);
            }
            self.finish_upkeep();
        }
        self.make_room(0.0)?;
        Ok(true)
    }

    /// Waits for the thread that is tending the store, if there is one, and takes the store back.
    fn finish_upkeep(&mut self) {
        if let Some(upkeep) = self.upkeep.take() {
            upkeep.finish(&mut self.state);
            self.clear_caches();
        }
    }

    fn clear_caches(&mut self) {
        self.summaries = Summaries::default();
        self.vigours = VigourCache::default();
    }

    fn cache_bytes(&self) -> usize {
        self.summaries.memory() + self.vigours.memory()
    }

    /// Whether so many more bytes would stay within the budget.
    fn fits(&self, bytes: f64) -> bool {
        let used = self.state.memory() + self.cache_bytes();
        used as f64 + bytes <= self.budget_bytes as f64
    }

    /// Collects garbage unless `bytes` more fit. That renames every square.
    fn make_room(&mut self, bytes: f64) -> Result<()> {
        if self.fits(bytes) {
            return Ok(());
        }
        let available = self.budget_bytes as f64;
        self.clear_caches();
        let max_kept_bytes = (available / 2.0).min(0.8 * available - bytes) as usize;
        self.state.collect(max_kept_bytes, self.threads);
        // With less to spare, nearly all of the time would go on collecting.
        let needed = 1.125 * self.state.memory() as f64 + bytes;
        if needed > available {
            return Err(Error::OverBudget { megabytes: self.budget_bytes >> 20 });
        }
        Ok(())
    }

    /// Whether all cells under `root` lie within `Rect::REACH`. They are measured only if the root reaches that far.
    fn is_within_reach(&mut self, root: Root) -> bool {
        root.level < Root::level_around(Rect::WITHIN_REACH)
            || root.level <= Root::HIGHEST_PLACED_LEVEL
                && self.summaries.of(&self.state.store, root.square()).stats.is_within_reach()
    }

    fn blend(&mut self, cells: Root, blend: Blend) {
        let TreeState { store, root, .. } = &mut self.state;
        let level = root.level.max(cells.level);
        let both = [*root, cells].map(|root| root.grown(store, level).id);
        let id = quadtree::blended(store, both, level, blend);
        *root = Root { id, level }.shrunk(store);
    }

    fn clear(&mut self, area: Rect) {
        let TreeState { store, root, .. } = &mut self.state;
        *root = quadtree::masked(store, *root, area, Keep::Outside).shrunk(store);
    }

    /// Makes the square that holds the part of a soup where the empty `square` lies.
    fn soup_square(&mut self, square: Square, soup: &Soup) -> Id {
        let Point { x, y } = square.corner;
        if soup.chance == 0 || soup.area.intersection(square.area()).is_none() {
            EMPTY
        } else if square.level == TILE_LEVEL {
            let rows = std::array::from_fn(|row| soup.bits(x, y + row as i64));
            quadtree::of_tile(&mut self.state.store, &rows.into())
        } else {
            let quarters = square.split(&self.state.store).map(|quarter| self.soup_square(quarter, soup));
            self.state.store.join(quarters)
        }
    }
}

impl Engine for HashLife {
    fn method(&self) -> Method {
        if self.has_layers { Method::StreamLife } else { Method::HashLife }
    }

    fn limit_memory(&mut self, share: f64) {
        self.budget_bytes = (share * self.whole_budget_bytes as f64) as usize;
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        if self.has_layers
            || !transition.is_adjacent()
            || LeafForm::under(&transition) != self.state.store.form()
        {
            return false;
        }
        self.finish_upkeep();
        self.stepper = LeafStepper::new(&transition, self.instructions);
        self.alternates = transition.alternates();
        self.vigours = VigourCache::default();
        self.transition = transition;
        self.state.store.forget_futures();
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        Ok(self.advance_far(generations.into(), cancel)? as u64)
    }

    /// Takes one step if it can. Near the edge of the plane, ever shorter steps find the last generation that fits.
    fn advance_far(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let mut done = 0;
        let mut longest = MAX_STEP_GENERATIONS;
        while done < generations {
            // Under a rule that alternates, long steps start only from even generations.
            let length = if self.alternates && self.is_odd { 1 } else { longest.min(generations - done) };
            let root = match self.step_root(length, cancel) {
                Ok(Some(root)) => root,
                Err(error) if done == 0 => return Err(error),
                Ok(None) | Err(_) => break,
            };
            if self.is_within_reach(root) {
                self.state.root = root;
                self.is_odd ^= length % 2 == 1;
                done += length;
            } else if length > 1 {
                longest = length.next_power_of_two() / 2;
            } else if done == 0 {
                return Err(Error::OutOfReach);
            } else {
                break;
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
        // A tile takes its leaves, their branches, and a share of the branches above. Most small leaves are
        // already in the store.
        let bytes_per_tile = if self.state.store.form() == LeafForm::Bits { 640.0 } else { 2560.0 };
        self.make_room(bytes_per_tile * edits.iter().map(new_tiles).sum::<f64>())?;
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => {
                    let cells = quadtree::of_pattern(&mut self.state.store, cells);
                    self.blend(cells, *blend);
                }
                Edit::Clear(area) => self.clear(*area),
                Edit::Soup(soup) => {
                    self.clear(soup.area);
                    let empty = Root { id: EMPTY, level: Root::level_around(soup.area) };
                    let id = self.soup_square(empty.square(), soup);
                    self.blend(Root { id, ..empty }, Blend::Add);
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let part = quadtree::masked(&mut self.state.store, self.state.root, area, Keep::Inside).square();
        Cells::check_expansion(self.summaries.of(&self.state.store, part).tiles)?;
        Ok(quadtree::expanded(&self.state.store, part))
    }

    fn tree(&mut self) -> Option<Quadtree> {
        let tree = Quadtree::new(&self.state.store, self.state.root);
        self.tree_bytes = tree.memory();
        Some(tree)
    }

    fn replace_with_tree(&mut self, tree: &Arc<Quadtree>) -> Result<()> {
        self.make_room(2.0 * tree.memory() as f64)?;
        self.state.root = quadtree::copied(&**tree, &mut self.state.store, tree.root());
        self.tree_bytes = tree.memory();
        Ok(())
    }

    fn most_tiles(&self) -> f64 {
        (self.tree_bytes / Pattern::BYTES_PER_TILE) as f64
    }

    fn expanded_tiles(&mut self) -> f64 {
        self.summaries.of(&self.state.store, self.state.root.square()).tiles
    }

    fn stats(&mut self) -> Result<Stats> {
        Ok(self.summaries.of(&self.state.store, self.state.root.square()).stats)
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let root = self.state.root.grown(&mut self.state.store, blocks.level + TILE_LEVEL + 1);
        let fading = self.transition.fading(blocks.level);
        let values = survey::survey(&self.state.store, &mut self.vigours, root.square(), blocks, fading)?;
        Ok(Coverage { blocks, values: Values::Host(values) })
    }
}
