//! Gosper's recursion, for any number of generations in one descent, on any number of threads.
//!
//! A square is nine overlapping squares of half its side. Their middles, some time later, make four
//! squares, whose middles make its own. Each of the two stages covers up to half of the generations.
//!
//! There is no queue of tasks. Every thread descends from the root, and claims the large squares that it enters.
//! It takes unclaimed squares first, and then looks inside those that others have claimed. A square that has
//! to wait is left, for whichever thread comes by once its parts are known.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::futures::{CLAIMED, FutureKey, UNKNOWN};
use super::store_view::StoreView;
use crate::engine::Cancel;
use crate::engine::set_bits::set_bits;
use crate::engine::simd::LeafStepper;
use crate::life::quadtree::{EMPTY, Grow as _, Id, LEAF_FLAG, Leaf, Quarters, Squares as _, middle};

/// How often a thread asks whether memory or time has run out.
const SQUARES_BETWEEN_CHECKS: u32 = 64;
/// After so many searches in a row that found no work, a thread sleeps between them.
const MAX_IDLE_ROUNDS: u32 = 64;

/// What the threads of one attempt at a step have in common.
pub struct StepAttempt<'a> {
    pub cancel: &'a Cancel,
    pub budget_bytes: usize,
    /// Whether the step starts on an odd generation of a rule that alternates. Such a step is one generation long.
    pub is_odd: bool,
    pub threads: usize,
    /// The attempt stops once a thread has worked on about so many squares.
    pub max_squares: u64,
    /// Set by the first thread that finds a reason to stop, so that the others follow.
    pub is_stopped: AtomicBool,
}

/// A way to work out the future of a branch from those of smaller ones.
pub trait Recursion {
    /// Whether the branches are plain squares, whose full futures have a quicker path.
    const IS_OF_SQUARES: bool = false;

    /// Branches this many levels above the twigs, whose quarters are leaves, are worth claiming.
    fn task_height(_threads: usize) -> u32 {
        3
    }

    /// Gives `None` if the attempt is stopped, or if a part waits for another thread.
    fn work_out(descent: &mut Descent, id: Id, level: u32, generations: u128) -> Option<Id>;
}

/// Gosper's own recursion, in two stages.
pub struct PlainSquares;

impl Recursion for PlainSquares {
    const IS_OF_SQUARES: bool = true;

    fn work_out(descent: &mut Descent, id: Id, level: u32, generations: u128) -> Option<Id> {
        if level == descent.twig_level {
            return Some(descent.step_leaves(descent.store.quarters(id), generations as usize));
        }
        let first_stage = generations.min(1 << (level - 3));
        let nine = descent.ninths(id);
        let middles = descent.advance_squares(nine, level - 1, first_stage)?;
        let four = fourths(middles);
        let quarters = if first_stage == generations {
            four.map(|quarters| descent.middle(quarters, level - 1))
        } else {
            let four = descent.store.join_all(&four);
            let quarters = descent.advance_squares(four, level - 1, generations - first_stage);
            quarters.or_else(|| descent.abandon(&[nine, middles].concat()))?
        };
        Some(descent.store.join(quarters))
    }
}

/// One thread's part in an attempt at a step: its view of the store, and the state of its recursion.
///
/// `advance` is the way in. Every method that returns an `Option` gives `None` when the attempt is stopped, and on
/// the way up notes in `unfinished` the squares that it was using, so that a collection spares them. What was
/// worked out stays in the store, so the next attempt soon catches up.
pub struct Descent<'a> {
    pub store: StoreView<'a>,
    stepper: &'a mut LeafStepper,
    attempt: &'a StepAttempt<'a>,
    /// This thread's number, from 0.
    thread: usize,
    /// The level whose quarters are leaves.
    twig_level: u32,
    /// The lowest level at which squares are claimed. A square of this level is a task, which one thread does alone.
    task_level: u32,
    tasks_done: u64,
    /// The futures that were found to wait for other threads, since this thread last finished a task.
    waiting: FxHashSet<FutureKey>,
    /// How many squares this thread has worked on.
    squares: u64,
    /// Room for the stepped middles of up to nine twigs.
    results: [Leaf; 9],
    /// The squares that a stopped attempt was working with.
    pub unfinished: Vec<Id>,
}

impl<'a> Descent<'a> {
    pub fn new(
        store: StoreView<'a>,
        stepper: &'a mut LeafStepper,
        attempt: &'a StepAttempt,
        thread: usize,
    ) -> Self {
        let twig_level = store.form().level() + 1;
        Self {
            store,
            stepper,
            attempt,
            thread,
            twig_level,
            task_level: u32::MAX,
            tasks_done: 0,
            waiting: FxHashSet::default(),
            squares: 0,
            results: [Leaf::EMPTY; 9],
            unfinished: Vec::new(),
        }
    }

    /// The middle of a square after 1 up to a quarter of its side in generations.
    pub fn advance<R: Recursion>(&mut self, id: Id, level: u32, generations: u128) -> Option<Id> {
        if self.attempt.threads > 1 {
            self.task_level = self.twig_level + R::task_height(self.attempt.threads);
        }
        let mut idle_rounds = 0;
        loop {
            let tasks_before = self.tasks_done;
            if let Some([result]) = self.advance_all::<R, 1>([id], level, generations) {
                return Some(result);
            }
            self.check()?;
            self.waiting.clear();
            // Searching where there is no work only takes cache lines from the threads that have some.
            idle_rounds = if self.tasks_done == tasks_before { idle_rounds + 1 } else { 0 };
            if idle_rounds > MAX_IDLE_ROUNDS {
                std::thread::sleep(Duration::from_micros(50));
            }
        }
    }

    /// The name under which this future is stored. Empty space has only its full future, which is empty.
    #[inline(always)]
    fn future_of(&self, id: Id, level: u32, generations: u128) -> FutureKey {
        if id == EMPTY || generations == 1 << (level - 2) {
            FutureKey::Full(id)
        } else {
            let key = if self.attempt.is_odd { 0 } else { generations };
            FutureKey::Near((id, bytemuck::cast(key)))
        }
    }

    pub fn advance_squares<const N: usize>(
        &mut self,
        ids: [Id; N],
        level: u32,
        generations: u128,
    ) -> Option<[Id; N]> {
        self.advance_all::<PlainSquares, N>(ids, level, generations)
    }

    /// The futures of several branches of one level, each looked up or else worked out.
    pub fn advance_all<R: Recursion, const N: usize>(
        &mut self,
        ids: [Id; N],
        level: u32,
        generations: u128,
    ) -> Option<[Id; N]> {
        if level >= self.task_level {
            return self.share_out::<R, N>(ids, level, generations);
        }
        if R::IS_OF_SQUARES && generations == 1 << (level - 2) {
            return self.futures(ids, level);
        }
        self.prefetch_parts(&ids, level, generations);
        let mut results = [EMPTY; N];
        for index in 0..N {
            let future = self.future_of(ids[index], level, generations);
            results[index] = match self.store.get(future) {
                UNKNOWN => self
                    .work_out::<R>(ids[index], level, generations)
                    .or_else(|| self.abandon(&[ids, results].concat()))?,
                known => known,
            };
        }
        Some(results)
    }

    /// Starts to fetch the quarters of each branch whose full future is wanted and unknown.
    #[inline(always)]
    fn prefetch_parts(&self, ids: &[Id], level: u32, generations: u128) {
        if level == self.twig_level || generations != 1 << (level - 2) {
            return;
        }
        for &id in ids.iter().filter(|&&id| self.store.get(FutureKey::Full(id)) == UNKNOWN) {
            // The branches of `layers` hold a leaf as a mark.
            for quarter in self.store.quarters(id).into_iter().filter(|quarter| quarter & LEAF_FLAG == 0) {
                self.store.prefetch_branch(quarter);
            }
        }
    }

    /// `advance_all` for squares that are large enough to claim. The first round takes those that nobody has
    /// claimed, and later rounds help inside the others. Also gives `None` if some square waits for another thread.
    fn share_out<R: Recursion, const N: usize>(
        &mut self,
        ids: [Id; N],
        level: u32,
        generations: u128,
    ) -> Option<[Id; N]> {
        self.prefetch_parts(&ids, level, generations);
        let mut results = [UNKNOWN; N];
        let mut missing = N;
        let mut may_help = false;
        // Threads that start at different squares seldom meet.
        let first = self.thread * (2 * level as usize + 1) / 2;
        loop {
            let tasks_before = self.tasks_done;
            for index in (first..first + N).map(|index| index % N) {
                if results[index] != UNKNOWN {
                    continue;
                }
                let future = self.future_of(ids[index], level, generations);
                let is_waiting = !self.waiting.is_empty() && self.waiting.contains(&future);
                let found = if is_waiting { self.store.get(future) } else { self.store.claim(future) };
                let result = match found {
                    UNKNOWN | CLAIMED if is_waiting => continue,
                    CLAIMED if !may_help || level == self.task_level => continue,
                    CLAIMED => self.work_out::<R>(ids[index], level, generations),
                    UNKNOWN => self.work_out_claimed::<R>(future, ids[index], level, generations),
                    known => Some(known),
                };
                match result {
                    Some(result) => {
                        results[index] = result;
                        missing -= 1;
                    }
                    None if self.attempt.is_stopped.load(Relaxed) => {
                        return self.abandon(&[ids, results].concat());
                    }
                    None => {
                        self.waiting.insert(future);
                    }
                }
            }
            if missing == 0 {
                return Some(results);
            }
            if may_help && self.tasks_done == tasks_before {
                return None;
            }
            may_help = true;
        }
    }

    /// `work_out` for a future that this thread has claimed. The claim is given up if the work cannot be finished.
    fn work_out_claimed<R: Recursion>(
        &mut self,
        future: FutureKey,
        id: Id,
        level: u32,
        generations: u128,
    ) -> Option<Id> {
        let result = self.work_out::<R>(id, level, generations);
        if result.is_none() {
            self.store.release(future);
        } else if level == self.task_level {
            self.tasks_done += 1;
            self.waiting.clear();
        }
        result
    }

    /// Computes a future, and stores it.
    fn work_out<R: Recursion>(&mut self, id: Id, level: u32, generations: u128) -> Option<Id> {
        self.check()?;
        let result = R::work_out(self, id, level, generations)?;
        self.store.set(self.future_of(id, level, generations), result);
        Some(result)
    }

    /// The middle of the square of `level` that these quarters make, with no time passing.
    pub fn middle(&mut self, quarters: Quarters, level: u32) -> Id {
        if quarters == [EMPTY; 4] {
            EMPTY
        } else if level == self.twig_level {
            self.step_leaves(quarters, 0)
        } else {
            self.store.join(middle(quarters.map(|quarter| self.store.quarters(quarter))))
        }
    }

    /// The middle of four leaves after so many generations.
    fn step_leaves(&mut self, quarters: Quarters, generations: usize) -> Id {
        let leaves = quarters.map(|id| self.store.leaf(id));
        self.stepper.middle(leaves, self.attempt.is_odd, generations, &mut self.results[0]);
        self.store.add_leaf(&self.results[0])
    }

    /// `work_out` for a full future within one task, which is where the time goes.
    fn work_out_future(&mut self, id: Id, level: u32) -> Option<Id> {
        self.check()?;
        let nine = self.ninths(id);
        let middles = self.futures(nine, level - 1)?;
        let four = self.store.join_all(&fourths(middles));
        let quarters = self.futures(four, level - 1).or_else(|| self.abandon(&[nine, middles].concat()))?;
        let future = self.store.join(quarters);
        self.store.set(FutureKey::Full(id), future);
        Some(future)
    }

    /// The full futures of several squares. What the unknown ones will need is prefetched before any is worked out.
    #[inline(always)]
    fn futures<const N: usize>(&mut self, ids: [Id; N], level: u32) -> Option<[Id; N]> {
        let mut futures = [EMPTY; N];
        let mut unknown = 0;
        for index in 0..N {
            futures[index] = self.store.get(FutureKey::Full(ids[index]));
            unknown |= u32::from(futures[index] == UNKNOWN) << index;
        }
        if unknown != 0 && level == self.twig_level {
            self.work_out_twigs(&ids, unknown, &mut futures);
        } else if unknown != 0 {
            for index in set_bits(unknown) {
                for quarter in self.store.quarters(ids[index]) {
                    self.store.prefetch_branch(quarter);
                }
            }
            for index in set_bits(unknown) {
                futures[index] = match self.store.get(FutureKey::Full(ids[index])) {
                    UNKNOWN => self
                        .work_out_future(ids[index], level)
                        .or_else(|| self.abandon(&[ids, futures].concat()))?,
                    known => known,
                };
            }
        }
        Some(futures)
    }

    /// Fills in the full futures of the twigs whose bits are set in `unknown`. Each result is looked up only after
    /// the others are stepped, by when its slot has arrived from memory.
    fn work_out_twigs(&mut self, ids: &[Id], unknown: u32, futures: &mut [Id]) {
        for index in set_bits(unknown) {
            for leaf in self.store.quarters(ids[index]) {
                self.store.prefetch_leaf(leaf);
            }
        }
        let mut hashes = [0; 9];
        for index in set_bits(unknown) {
            let leaves = self.store.quarters(ids[index]).map(|id| self.store.leaf(id));
            self.stepper.middle(leaves, false, 1 << (self.twig_level - 2), &mut self.results[index]);
            hashes[index] = self.store.prefetch_slot_of(&self.results[index]);
        }
        for index in set_bits(unknown) {
            futures[index] = self.store.intern_leaf(hashes[index], &self.results[index]);
            self.store.set(FutureKey::Full(ids[index]), futures[index]);
        }
    }

    /// The nine overlapping squares of half a square's side, in reading order.
    #[inline(always)]
    pub fn ninths(&mut self, id: Id) -> [Id; 9] {
        let store = &mut self.store;
        let [north_west, north_east, south_west, south_east] = store.quarters(id);
        let a = store.quarters(north_west);
        let b = store.quarters(north_east);
        let c = store.quarters(south_west);
        let d = store.quarters(south_east);
        let [north, west, centre, east, south] = store.join_all(&[
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            middle([a, b, c, d]),
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]);
        [north_west, north, north_east, west, centre, east, south_west, south, south_east]
    }

    /// Counts a square, and gives `None` if the attempt must stop. It comes before the work on each square.
    #[inline(always)]
    pub fn check(&mut self) -> Option<()> {
        self.squares += 1;
        let is_due = self.store.is_full() || self.squares.is_multiple_of(SQUARES_BETWEEN_CHECKS.into());
        if is_due && self.must_stop() {
            return None;
        }
        if self.attempt.is_stopped.load(Relaxed) { None } else { Some(()) }
    }

    /// Stops the attempt if a table is full or a limit is passed, and returns whether it is stopped.
    #[cold]
    fn must_stop(&mut self) -> bool {
        let StepAttempt { cancel, budget_bytes, max_squares, is_stopped, .. } = self.attempt;
        // The first squares only lead down to where the last attempt stopped. Stopping among them would gain nothing.
        let has_started = self.squares >= u64::from(4 * SQUARES_BETWEEN_CHECKS);
        if self.store.is_full()
            || has_started
                && (self.store.memory() > *budget_bytes || self.squares > *max_squares || cancel.is_set())
        {
            is_stopped.store(true, Relaxed);
        }
        is_stopped.load(Relaxed)
    }

    /// Gives `None`. If the attempt is stopped, it first notes these squares as unfinished.
    #[cold]
    pub fn abandon<T>(&mut self, ids: &[Id]) -> Option<T> {
        if self.attempt.is_stopped.load(Relaxed) {
            self.unfinished.extend(ids.iter().filter(|&&id| id != UNKNOWN));
        }
        None
    }
}

/// The quarters of the four overlapping squares that nine squares make.
#[inline(always)]
pub fn fourths([a, b, c, d, e, f, g, h, i]: [Id; 9]) -> [Quarters; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}
