//! Gosper's recursion, for any number of generations in one descent.
//!
//! A square is nine overlapping squares of half its side. Their middles, some time later, make four
//! squares, whose middles make its own. Each of the two stages covers up to half of the generations.

use super::store::{SquareStore, UNKNOWN};
use super::table::Item as _;
use crate::engine::Cancel;
use crate::engine::simd::{LeafStepper, prefetch};
use crate::life::quadtree::{EMPTY, Grow as _, Id, Leaf, Quarters, Squares as _, middle};

const SQUARES_BETWEEN_CHECKS: u32 = 64;

/// One attempt at a step. It gives `None` when cancelled or short of memory. What it had worked out
/// stays in the store, so the next attempt soon catches up.
pub struct Step<'a> {
    store: &'a mut SquareStore,
    stepper: &'a mut LeafStepper,
    /// The level whose quarters are leaves.
    twig_level: u32,
    cancel: &'a Cancel,
    budget: usize,
    /// Under a rule that alternates. Such a step is one generation long, and all others start on even ones.
    is_odd: bool,
    until_check: u32,
    results: [Leaf; 9],
    /// The squares that an abandoned attempt was working with.
    pub unfinished: Vec<Id>,
}

impl<'a> Step<'a> {
    pub fn new(
        store: &'a mut SquareStore,
        stepper: &'a mut LeafStepper,
        cancel: &'a Cancel,
        budget: usize,
        is_odd: bool,
    ) -> Self {
        let until_check = 4 * SQUARES_BETWEEN_CHECKS;
        Self {
            twig_level: store.form().level() + 1,
            store,
            stepper,
            cancel,
            budget,
            is_odd,
            until_check,
            results: [Leaf::EMPTY; 9],
            unfinished: Vec::new(),
        }
    }

    /// The middle of a square after 1 up to a quarter of its side in generations.
    pub fn advance(&mut self, id: Id, level: u32, generations: u128) -> Option<Id> {
        if id == EMPTY || generations == 1 << (level - 2) {
            return self.futures([id], level).map(|[future]| future);
        }
        let key = (id, bytemuck::cast(if self.is_odd { 0 } else { generations }));
        if let Some(&known) = self.store.near_futures.get(&key) {
            return Some(known);
        }
        let result = if level == self.twig_level {
            self.step_leaves(self.store.quarters(id), generations as usize)
        } else {
            self.near_future(id, level, generations)?
        };
        self.store.near_futures.insert(key, result);
        Some(result)
    }

    fn near_future(&mut self, id: Id, level: u32, generations: u128) -> Option<Id> {
        self.check()?;
        let first = generations.min(1 << (level - 3));
        let nine = self.ninths(id);
        let middles = self.advance_all(nine, level - 1, first)?;
        let four = fourths(middles);
        let quarters = if first == generations {
            four.map(|quarters| self.middle(quarters, level - 1))
        } else {
            let four = self.store.join_all(&four);
            let quarters = self.advance_all(four, level - 1, generations - first);
            quarters.or_else(|| self.abandon(&[nine, middles].concat()))?
        };
        Some(self.store.join(quarters))
    }

    fn advance_all<const N: usize>(
        &mut self,
        ids: [Id; N],
        level: u32,
        generations: u128,
    ) -> Option<[Id; N]> {
        let mut results = [EMPTY; N];
        for index in 0..N {
            let result = self.advance(ids[index], level, generations);
            results[index] = result.or_else(|| self.abandon(&[ids, results].concat()))?;
        }
        Some(results)
    }

    fn middle(&mut self, quarters: Quarters, level: u32) -> Id {
        if quarters == [EMPTY; 4] {
            EMPTY
        } else if level == self.twig_level {
            self.step_leaves(quarters, 0)
        } else {
            self.store.join(middle(quarters.map(|quarter| self.store.quarters(quarter))))
        }
    }

    fn step_leaves(&mut self, quarters: Quarters, generations: usize) -> Id {
        self.stepper.middle(
            quarters.map(|id| self.store.leaf(id)),
            self.is_odd,
            generations,
            &mut self.results[0],
        );
        self.store.add_leaf(&self.results[0])
    }

    fn work_out_future(&mut self, id: Id, level: u32) -> Option<Id> {
        self.check()?;
        let nine = self.ninths(id);
        let middles = self.futures(nine, level - 1)?;
        let four = self.store.join_all(&fourths(middles));
        let quarters = self.futures(four, level - 1).or_else(|| self.abandon(&[nine, middles].concat()))?;
        let future = self.store.join(quarters);
        self.store.branches.items[id as usize].future = future;
        Some(future)
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, ids: [Id; N], level: u32) -> Option<[Id; N]> {
        let (mut futures, mut unknown) = ([EMPTY; N], 0);
        for index in 0..N {
            futures[index] = self.store.branches.items[ids[index] as usize].future;
            unknown |= u32::from(futures[index] == UNKNOWN) << index;
        }
        if unknown != 0 && level == self.twig_level {
            self.work_out_twigs(&ids, unknown, &mut futures);
        } else if unknown != 0 {
            for index in bits(unknown) {
                for quarter in self.store.quarters(ids[index]) {
                    prefetch(&self.store.branches.items, quarter as usize);
                }
            }
            for index in bits(unknown) {
                futures[index] = match self.store.branches.items[ids[index] as usize].future {
                    UNKNOWN => self
                        .work_out_future(ids[index], level)
                        .or_else(|| self.abandon(&[ids, futures].concat()))?,
                    known => known,
                };
            }
        }
        Some(futures)
    }

    /// Each result is looked up only after the others are stepped, by when its slot has arrived.
    fn work_out_twigs(&mut self, ids: &[Id], unknown: u32, futures: &mut [Id]) {
        for index in bits(unknown) {
            for leaf in self.store.quarters(ids[index]) {
                self.store.prefetch_leaf(leaf);
            }
        }
        let mut hashes = [0; 9];
        for index in bits(unknown) {
            let leaves = self.store.quarters(ids[index]).map(|id| self.store.leaf(id));
            self.stepper.middle(leaves, false, 1 << (self.twig_level - 2), &mut self.results[index]);
            hashes[index] = self.results[index].hash();
            self.store.leaves.prefetch_slot(hashes[index]);
        }
        for index in bits(unknown) {
            futures[index] = self.store.intern_leaf(hashes[index], &self.results[index]);
            self.store.branches.items[ids[index] as usize].future = futures[index];
        }
    }

    /// The nine overlapping squares, in reading order.
    #[inline(always)]
    fn ninths(&mut self, id: Id) -> [Id; 9] {
        let store = &mut *self.store;
        let [north_west, north_east, south_west, south_east] = store.quarters(id);
        let (a, b) = (store.quarters(north_west), store.quarters(north_east));
        let (c, d) = (store.quarters(south_west), store.quarters(south_east));
        let [north, west, centre, east, south] = store.join_all(&[
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            middle([a, b, c, d]),
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]);
        [north_west, north, north_east, west, centre, east, south_west, south, south_east]
    }

    #[inline(always)]
    fn check(&mut self) -> Option<()> {
        self.until_check -= 1;
        if self.until_check > 0 {
            return Some(());
        }
        self.until_check = SQUARES_BETWEEN_CHECKS;
        (self.store.memory() <= self.budget && !self.cancel.is_set()).then_some(())
    }

    #[cold]
    fn abandon<T>(&mut self, ids: &[Id]) -> Option<T> {
        self.unfinished.extend(ids.iter().filter(|&&id| id != UNKNOWN));
        None
    }
}

#[inline(always)]
fn fourths([a, b, c, d, e, f, g, h, i]: [Id; 9]) -> [Quarters; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// The places of the set bits.
#[inline(always)]
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        place
    })
}
