//! StreamLife, after Adam Goucher: Life as two layers, so that streams of gliders that pass each other are
//! each stepped alone. HashLife would meet every relative phase of the two as a new square.
//!
//! Gliders that fly north go in the second layer, and all else in the first. That sorting only affects the speed.
//! The cells are exact because layers are stepped apart only where their `Traffic` proves that they cannot touch.

use rustc_hash::FxHashMap;

use super::futures::UNKNOWN;
use super::step::{Step, fourths};
use super::traffic::{self, Traffic};
use crate::life::Blend;
use crate::life::quadtree::{self, EMPTY, Grow as _, Id, Root, Squares as _, TILE_LEVEL};

pub type Layers = [Id; 2];

#[derive(Default)]
pub struct Streams {
    /// The cells after the last step, and their layers at the same level.
    pub last: Option<(Root, Layers)>,
    results: FxHashMap<(Layers, [u32; 4]), Layers>,
    /// By square: 0 if not known, 1 if it holds more than gliders of one heading, else 2 more than its place in `kinds`.
    traffic: Vec<u32>,
    kinds: Vec<Traffic>,
}

impl Streams {
    pub fn memory(&self) -> usize {
        // A map that doubles holds its old and its new entries for a moment.
        3 * self.results.len() * size_of::<((Layers, [u32; 4]), Layers)>()
            + size_of_val(&self.traffic[..])
            + size_of_val(&self.kinds[..])
    }

    /// Keeps what is known of the squares that get a name.
    pub fn rename(&mut self, renamed: impl Fn(Id) -> Id) {
        let both = |layers: Layers| Some(layers.map(&renamed)).filter(|layers| !layers.contains(&UNKNOWN));
        let old = std::mem::take(self);
        self.last =
            old.last.and_then(|(root, layers)| Some((Root { id: renamed(root.id), ..root }, both(layers)?)));
        let results = old.results.into_iter();
        self.results = results
            .filter_map(|((layers, generations), result)| Some(((both(layers)?, generations), both(result)?)))
            .collect();
        for (id, entry) in (0..).zip(old.traffic).filter(|&(id, entry)| entry != 0 && renamed(id) != UNKNOWN)
        {
            self.note(renamed(id), entry.checked_sub(2).map(|kind| old.kinds[kind as usize]));
        }
    }

    /// As `Step::advance`.
    pub fn advance(
        &mut self,
        step: &mut Step,
        layers: Layers,
        level: u32,
        generations: u128,
    ) -> Option<Layers> {
        if layers == [EMPTY; 2] {
            return Some(layers);
        }
        let key = (layers, bytemuck::cast(generations));
        if let Some(&known) = self.results.get(&key) {
            return Some(known);
        }
        if let Some(first) = self.traffic_in(step, layers[0], level)?
            && let Some(second) = self.traffic_in(step, layers[1], level)?
            && let Some(order) = Traffic::order_if_apart([first, second])
        {
            let first = step.advance(layers[order[0]], level, generations)?;
            let second = step.advance(layers[order[1]], level, generations);
            return Some([first, second.or_else(|| step.abandon(&[first]))?]);
        }
        step.other_memory = self.memory();
        step.check()?;
        let result = if level == TILE_LEVEL {
            let cells = quadtree::blended(&mut step.store, layers, level, Blend::Add);
            let next = step.advance(cells, level, generations)?;
            let parts = traffic::sorted(
                &quadtree::tile(&step.store, cells).filled,
                step.store.leaf(next),
                generations,
            );
            parts.map(|leaf| step.store.add_leaf(&leaf))
        } else {
            self.work_out(step, layers, level, generations)?
        };
        self.results.insert(key, result);
        Some(result)
    }

    fn work_out(&mut self, step: &mut Step, layers: Layers, level: u32, generations: u128) -> Option<Layers> {
        let (first, nine) = (generations.min(1 << (level - 3)), layers.map(|layer| step.ninths(layer)));
        let middles = self.advance_all(step, nine, level - 1, first)?;
        let four = middles.map(fourths);
        let quarters = if first == generations {
            four.map(|four| four.map(|quarters| step.middle(quarters, level - 1)))
        } else {
            let four = four.map(|four| step.store.join_all(&four));
            let quarters = self.advance_all(step, four, level - 1, generations - first);
            quarters.or_else(|| step.abandon([nine, middles].as_flattened().as_flattened()))?
        };
        Some(step.store.join_all(&quarters))
    }

    fn advance_all<const N: usize>(
        &mut self,
        step: &mut Step,
        ids: [[Id; N]; 2],
        level: u32,
        generations: u128,
    ) -> Option<[[Id; N]; 2]> {
        let mut results = [[EMPTY; N]; 2];
        for index in 0..N {
            let result = self.advance(step, [ids[0][index], ids[1][index]], level, generations);
            [results[0][index], results[1][index]] =
                result.or_else(|| step.abandon([ids, results].as_flattened().as_flattened()))?;
        }
        Some(results)
    }

    /// Up to the square's full future. The inner `None` says that it holds more than gliders of one heading.
    #[inline]
    fn traffic_in(&mut self, step: &mut Step, id: Id, level: u32) -> Option<Option<Traffic>> {
        match self.traffic.get(id as usize).copied().unwrap_or(0) {
            _ if id == EMPTY => Some(Some(Traffic::NONE)),
            0 => self.survey(step, id, level).inspect(|&traffic| self.note(id, traffic)),
            entry => Some(entry.checked_sub(2).map(|kind| self.kinds[kind as usize])),
        }
    }

    fn note(&mut self, id: Id, traffic: Option<Traffic>) {
        self.traffic.resize(self.traffic.len().max(id as usize + 1), 0);
        self.kinds.extend(traffic);
        self.traffic[id as usize] = if traffic.is_some() { self.kinds.len() as u32 + 1 } else { 1 };
    }

    /// The thirteen parts of the recursion cover all cells that the future depends on, at all times.
    fn survey(&mut self, step: &mut Step, id: Id, level: u32) -> Option<Option<Traffic>> {
        step.check()?;
        if level == TILE_LEVEL {
            let future = step.advance(id, level, 1 << (level - 2))?;
            return Some(Traffic::of_tile(&quadtree::tile(&step.store, id).filled, step.store.leaf(future)));
        }
        let (nine, eighth, mut all) = (step.ninths(id), 1u64.unbounded_shl(level - 3), Traffic::NONE);
        let mut add = |streams: &mut Self, step: &mut Step, part: Id, [x, y]: [usize; 2]| {
            let corner = [x, y].map(|eighths| eighth.wrapping_mul(eighths as u64));
            let sum = streams.traffic_in(step, part, level - 1)?.and_then(|part| all.with(part, corner));
            Some(sum.inspect(|&sum| all = sum).is_some())
        };
        for (index, part) in nine.into_iter().enumerate() {
            if !add(self, step, part, [index % 3 * 2, index / 3 * 2]).or_else(|| step.abandon(&nine))? {
                return Some(None);
            }
        }
        let mut middles = [EMPTY; 9];
        for index in 0..9 {
            let middle = step.advance(nine[index], level - 1, 1 << (level - 3));
            middles[index] = middle.or_else(|| step.abandon(&[nine, middles].concat()))?;
        }
        let four = step.store.join_all(&fourths(middles));
        for (index, part) in four.into_iter().enumerate() {
            let corner = [index % 2 * 2 + 1, index / 2 * 2 + 1];
            if !add(self, step, part, corner)
                .or_else(|| step.abandon(&[&nine[..], &middles, &four].concat()))?
            {
                return Some(None);
            }
        }
        Some(Some(all))
    }
}
