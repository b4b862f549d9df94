//! StreamLife, after Adam Goucher: Life as two layers, so that streams of gliders that pass each other are
//! each stepped alone. HashLife would meet every relative phase of the two as a new square.
//!
//! Gliders that fly north go in the second layer, and all else in the first. That sorting only affects the speed.
//! The cells are exact because layers are stepped apart only where their `Traffic` proves that they cannot touch.

use rustc_hash::FxHashMap;

use super::descent::{Descent, fourths};
use super::futures::UNKNOWN;
use super::traffic::{self, Traffic};
use crate::life::Blend;
use crate::life::quadtree::{self, EMPTY, Grow as _, Id, Root, Squares as _, TILE_LEVEL};

/// One square as two that lie on top of each other: all else, and the gliders that fly north.
pub type LayerPair = [Id; 2];

/// What is known of the gliders in a square.
#[derive(Clone, Copy)]
enum SquareContents {
    /// Nothing but gliders of one heading, or nothing at all.
    Gliders(Traffic),
    Other,
}

impl SquareContents {
    fn traffic(self) -> Option<Traffic> {
        match self {
            Self::Gliders(traffic) => Some(traffic),
            Self::Other => None,
        }
    }
}

/// The entry in `StreamMemory::entries` of a square that has not been examined.
const NOT_EXAMINED: u32 = 0;
/// The entry of a square that holds more than gliders of one heading.
const OTHER_CONTENTS: u32 = 1;
/// Entries from this one on stand for the items of `StreamMemory::traffic`.
const FIRST_TRAFFIC: u32 = 2;

/// What StreamLife remembers beside the store: the futures of pairs of layers, and the traffic in squares.
///
/// Its recursion is that of `Descent`, on two layers at once. Where the layers cannot touch, it hands each to
/// `Descent`. It holds ids, so `rename` must follow every garbage collection.
#[derive(Default)]
pub struct StreamMemory {
    /// The cells after the last step, and their layers at the same level.
    pub last: Option<(Root, LayerPair)>,
    /// The future of a pair of layers, by the pair and the generations.
    results: FxHashMap<(LayerPair, [u32; 4]), LayerPair>,
    /// The `SquareContents` of each branch by its id, packed into a number.
    entries: Vec<u32>,
    traffic: Vec<Traffic>,
}

impl StreamMemory {
    pub fn memory(&self) -> usize {
        // A map that doubles holds its old and its new entries for a moment.
        3 * self.results.len() * size_of::<((LayerPair, [u32; 4]), LayerPair)>()
            + size_of_val(&self.entries[..])
            + size_of_val(&self.traffic[..])
    }

    /// Follows a garbage collection, and drops what is known of the squares that did not survive it.
    pub fn rename(&mut self, renamed: impl Fn(Id) -> Id) {
        let renamed_layers = |layers: LayerPair| {
            let layers = layers.map(&renamed);
            if layers.contains(&UNKNOWN) { None } else { Some(layers) }
        };
        let mut old = std::mem::take(self);
        if let Some((root, layers)) = old.last
            && let Some(layers) = renamed_layers(layers)
        {
            self.last = Some((Root { id: renamed(root.id), ..root }, layers));
        }
        for ((layers, generations), result) in std::mem::take(&mut old.results) {
            if let Some(layers) = renamed_layers(layers)
                && let Some(result) = renamed_layers(result)
            {
                self.results.insert((layers, generations), result);
            }
        }
        for id in 0..old.entries.len() as Id {
            if let Some(contents) = old.recall(id)
                && renamed(id) != UNKNOWN
            {
                self.remember(renamed(id), contents);
            }
        }
    }

    /// As `Descent::advance`, for both layers. The cells of the result may be sorted into the layers anew.
    pub fn advance(
        &mut self,
        descent: &mut Descent,
        layers: LayerPair,
        level: u32,
        generations: u128,
    ) -> Option<LayerPair> {
        if layers == [EMPTY; 2] {
            return Some(layers);
        }
        let key = (layers, bytemuck::cast(generations));
        if let Some(&known) = self.results.get(&key) {
            return Some(known);
        }
        if let Some(first) = self.contents_of(descent, layers[0], level)?.traffic()
            && let Some(second) = self.contents_of(descent, layers[1], level)?.traffic()
            && let Some(order) = Traffic::order_if_apart([first, second])
        {
            let first = descent.advance(layers[order[0]], level, generations)?;
            let second = descent.advance(layers[order[1]], level, generations);
            let second = second.or_else(|| descent.abandon(&[first]))?;
            return Some([first, second]);
        }
        descent.other_memory = self.memory();
        descent.check()?;
        let result = if level == TILE_LEVEL {
            let cells = quadtree::blended(&mut descent.store, layers, level, Blend::Add);
            let next = descent.advance(cells, level, generations)?;
            let tile = quadtree::tile(&descent.store, cells);
            let parts = traffic::split_into_layers(&tile.filled, descent.store.leaf(next), generations);
            parts.map(|leaf| descent.store.add_leaf(&leaf))
        } else {
            self.work_out(descent, layers, level, generations)?
        };
        self.results.insert(key, result);
        Some(result)
    }

    fn work_out(
        &mut self,
        descent: &mut Descent,
        layers: LayerPair,
        level: u32,
        generations: u128,
    ) -> Option<LayerPair> {
        let first = generations.min(1 << (level - 3));
        let nine = layers.map(|layer| descent.ninths(layer));
        let middles = self.advance_all(descent, nine, level - 1, first)?;
        let four = middles.map(fourths);
        let quarters = if first == generations {
            four.map(|four| four.map(|quarters| descent.middle(quarters, level - 1)))
        } else {
            let four = four.map(|four| descent.store.join_all(&four));
            let quarters = self.advance_all(descent, four, level - 1, generations - first);
            quarters.or_else(|| descent.abandon([nine, middles].as_flattened().as_flattened()))?
        };
        Some(descent.store.join_all(&quarters))
    }

    fn advance_all<const N: usize>(
        &mut self,
        descent: &mut Descent,
        ids: [[Id; N]; 2],
        level: u32,
        generations: u128,
    ) -> Option<[[Id; N]; 2]> {
        let mut results = [[EMPTY; N]; 2];
        for index in 0..N {
            let result = self.advance(descent, [ids[0][index], ids[1][index]], level, generations);
            let [first, second] =
                result.or_else(|| descent.abandon([ids, results].as_flattened().as_flattened()))?;
            results[0][index] = first;
            results[1][index] = second;
        }
        Some(results)
    }

    /// What a square holds from now up to its full future. `None` if the attempt is stopped.
    #[inline]
    fn contents_of(&mut self, descent: &mut Descent, id: Id, level: u32) -> Option<SquareContents> {
        if id == EMPTY {
            return Some(SquareContents::Gliders(Traffic::NONE));
        }
        if let Some(known) = self.recall(id) {
            return Some(known);
        }
        let contents = self.examine(descent, id, level)?;
        self.remember(id, contents);
        Some(contents)
    }

    #[inline(always)]
    fn recall(&self, id: Id) -> Option<SquareContents> {
        match self.entries.get(id as usize).copied().unwrap_or(NOT_EXAMINED) {
            NOT_EXAMINED => None,
            OTHER_CONTENTS => Some(SquareContents::Other),
            entry => Some(SquareContents::Gliders(self.traffic[(entry - FIRST_TRAFFIC) as usize])),
        }
    }

    fn remember(&mut self, id: Id, contents: SquareContents) {
        if self.entries.len() <= id as usize {
            self.entries.resize(id as usize + 1, NOT_EXAMINED);
        }
        match contents {
            SquareContents::Gliders(traffic) => {
                self.entries[id as usize] = FIRST_TRAFFIC + self.traffic.len() as u32;
                self.traffic.push(traffic);
            }
            SquareContents::Other => self.entries[id as usize] = OTHER_CONTENTS,
        }
    }

    /// Works a square's contents out from those of its parts. The nine parts of the recursion's first stage and the
    /// four of its second cover all cells that the future depends on, at all times.
    fn examine(&mut self, descent: &mut Descent, id: Id, level: u32) -> Option<SquareContents> {
        descent.check()?;
        if level == TILE_LEVEL {
            let future = descent.advance(id, level, 1 << (level - 2))?;
            let traffic =
                Traffic::of_tile(&quadtree::tile(&descent.store, id).filled, descent.store.leaf(future));
            return Some(traffic.map_or(SquareContents::Other, SquareContents::Gliders));
        }
        // Lanes are counted modulo a power of two, so a corner may wrap around.
        let eighth = 1u64.unbounded_shl(level - 3);
        let added = |sum: Traffic, part: SquareContents, eighths: [usize; 2]| {
            let corner = eighths.map(|eighths| eighth.wrapping_mul(eighths as u64));
            sum.with(part.traffic()?, corner)
        };
        let mut all = Traffic::NONE;
        let nine = descent.ninths(id);
        for (index, part) in nine.into_iter().enumerate() {
            let contents = self.contents_of(descent, part, level - 1).or_else(|| descent.abandon(&nine))?;
            match added(all, contents, [index % 3 * 2, index / 3 * 2]) {
                Some(sum) => all = sum,
                None => return Some(SquareContents::Other),
            }
        }
        let mut middles = [EMPTY; 9];
        for index in 0..9 {
            let middle = descent.advance(nine[index], level - 1, 1 << (level - 3));
            middles[index] = middle.or_else(|| descent.abandon(&[nine, middles].concat()))?;
        }
        let four = descent.store.join_all(&fourths(middles));
        for (index, part) in four.into_iter().enumerate() {
            let contents = self.contents_of(descent, part, level - 1);
            let contents = contents.or_else(|| descent.abandon(&[&nine[..], &middles, &four].concat()))?;
            match added(all, contents, [index % 2 * 2 + 1, index / 2 * 2 + 1]) {
                Some(sum) => all = sum,
                None => return Some(SquareContents::Other),
            }
        }
        Some(SquareContents::Gliders(all))
    }
}
