//! StreamLife, after Adam Goucher: Life as two layers, so that streams of gliders that pass each other are
//! each stepped alone. HashLife would meet every relative phase of the two as a new square.
//!
//! Gliders that fly north go in the second layer, and all else in the first. That sorting only affects the speed.
//! The cells are exact because layers are stepped apart only where their `Traffic` proves that they cannot touch.
//!
//! A pair of layers, and the question of a square's traffic, are each stored as a branch that no square can be, and
//! the answer is that branch's future. So threads share them out, and a collection keeps them, just as it does squares.

use super::descent::{Descent, Recursion, fourths};
use super::traffic::{self, Traffic};
use crate::life::Blend;
use crate::life::quadtree::{self, EMPTY, Grow as _, Id, LEAF_FLAG, Quarters, Squares, TILE_LEVEL};

/// One square as two that lie on top of each other: all else, and the gliders that fly north.
pub type LayerPair = [Id; 2];

/// The id of the blank leaf. Every collection keeps it under this id, and no square holds it, since empty space is
/// always `EMPTY`.
const MARK: Id = LEAF_FLAG;
/// The answer for a square that holds more than gliders of one heading. Any other answer is a `Traffic` as a leaf.
const OTHER_CONTENTS: Id = MARK;

/// The branch that stands for a pair of layers.
pub fn pair_branch(layers: LayerPair) -> Quarters {
    if layers == [EMPTY; 2] { [EMPTY; 4] } else { [layers[0], layers[1], MARK, EMPTY] }
}

pub fn layers_of(store: &impl Squares, pair: Id) -> LayerPair {
    let [first, second, ..] = store.quarters(pair);
    [first, second]
}

/// The branch whose future tells what a square holds, from now up to its own full future.
fn question_branch(square: Id) -> Quarters {
    if square == EMPTY { [EMPTY; 4] } else { [square, EMPTY, MARK, MARK] }
}

fn full_future(level: u32) -> u128 {
    1 << (level - 2)
}

/// The recursion from a pair of layers to their future. The cells of the result may be sorted into the layers anew.
pub struct Layers;

impl Recursion for Layers {
    /// Work is left only where streams meet, which is in few places at once. Many threads need it in smaller tasks.
    fn task_height(threads: usize) -> u32 {
        if threads < 8 { 3 } else { 1 }
    }

    fn work_out(descent: &mut Descent, pair: Id, level: u32, generations: u128) -> Option<Id> {
        let layers = layers_of(&descent.store, pair);
        let questions = descent.store.join_all(&layers.map(question_branch));
        let future = future_of_layers(descent, layers, questions, level, generations);
        let future = future.or_else(|| descent.abandon(&questions))?;
        Some(descent.store.join(pair_branch(future)))
    }
}

fn future_of_layers(
    descent: &mut Descent,
    layers: LayerPair,
    questions: [Id; 2],
    level: u32,
    generations: u128,
) -> Option<LayerPair> {
    if let Some(first) = ask(descent, questions[0], level)?
        && let Some(second) = ask(descent, questions[1], level)?
        && let Some(order) = Traffic::order_if_apart([first, second])
    {
        return descent.advance_squares(order.map(|layer| layers[layer]), level, generations);
    }
    if level == TILE_LEVEL {
        let cells = quadtree::blended(&mut descent.store, layers, level, Blend::Add);
        let [next] = descent.advance_squares([cells], level, generations)?;
        let tile = quadtree::tile(&descent.store, cells);
        let parts = traffic::split_into_layers(&tile.filled, descent.store.leaf(next), generations);
        return Some(parts.map(|leaf| descent.store.add_leaf(&leaf)));
    }
    let first_stage = generations.min(full_future(level - 1));
    let nine = layers.map(|layer| descent.ninths(layer));
    let (nine_pairs, middles) = advance_layers(descent, nine, level - 1, first_stage)?;
    let four = middles.map(fourths);
    let mut second_stage = || {
        descent.check()?;
        if first_stage == generations {
            return Some(four.map(|four| four.map(|quarters| descent.middle(quarters, level - 1))));
        }
        let four = four.map(|four| descent.store.join_all(&four));
        let (_, quarters) = advance_layers(descent, four, level - 1, generations - first_stage)?;
        Some(quarters)
    };
    let quarters =
        second_stage().or_else(|| descent.abandon(&[nine_pairs, middles[0], middles[1]].concat()))?;
    Some(descent.store.join_all(&quarters))
}

/// Advances several squares that are given as their two layers. Returns their pairs, and the layers of their futures.
fn advance_layers<const N: usize>(
    descent: &mut Descent,
    [first, second]: [[Id; N]; 2],
    level: u32,
    generations: u128,
) -> Option<([Id; N], [[Id; N]; 2])> {
    let pairs = descent.store.join_all(&std::array::from_fn(|n| pair_branch([first[n], second[n]])));
    let futures = descent.advance_all::<Layers, N>(pairs, level, generations)?;
    let futures = futures.map(|future| layers_of(&descent.store, future));
    Some((pairs, [0, 1].map(|layer| futures.map(|layers| layers[layer]))))
}

/// The answer to a question: the square's traffic, unless it holds more than gliders of one heading. The outer `None`
/// is that of every step of a descent.
#[expect(clippy::option_option, reason = "the outer one says that there is no answer yet")]
fn ask(descent: &mut Descent, question: Id, level: u32) -> Option<Option<Traffic>> {
    let [answer] = descent.advance_all::<Contents, 1>([question], level, full_future(level))?;
    Some((answer != OTHER_CONTENTS).then(|| Traffic::of_leaf(descent.store.leaf(answer))))
}

/// The recursion that works a square's traffic out from that of its parts. The nine parts of the first stage and the
/// four of the second cover all cells that the future depends on, at all times.
struct Contents;

impl Recursion for Contents {
    fn work_out(descent: &mut Descent, question: Id, level: u32, generations: u128) -> Option<Id> {
        let [square, ..] = descent.store.quarters(question);
        let traffic = if level == TILE_LEVEL {
            let [future] = descent.advance_squares([square], level, generations)?;
            Traffic::of_tile(&quadtree::tile(&descent.store, square).filled, descent.store.leaf(future))
        } else {
            let mut survey =
                TrafficSurvey { level, sum: Some(Traffic::NONE), questions: [EMPTY; 13], asked: 0 };
            survey.cover(descent, square).or_else(|| descent.abandon(&survey.questions))?;
            survey.sum
        };
        Some(traffic.map_or(OTHER_CONTENTS, |traffic| descent.store.add_leaf(&traffic.to_leaf())))
    }
}

/// Adds up the traffic in the parts of one square.
struct TrafficSurvey {
    level: u32,
    /// `None` once a part has shown that there is more than gliders of one heading.
    sum: Option<Traffic>,
    /// The questions about its parts, of which so many have been `asked`. A collection must spare them.
    questions: [Id; 13],
    asked: usize,
}

impl TrafficSurvey {
    fn cover(&mut self, descent: &mut Descent, square: Id) -> Option<()> {
        let nine = descent.ninths(square);
        self.add(descent, nine, |index| [index % 3 * 2, index / 3 * 2])?;
        if self.sum.is_none() {
            return Some(());
        }
        let middles = descent.advance_squares(nine, self.level - 1, full_future(self.level - 1))?;
        let four = descent.store.join_all(&fourths(middles));
        self.add(descent, four, |index| [index % 2 * 2 + 1, index / 2 * 2 + 1])
    }

    /// Adds parts until one settles the matter. `corner` gives each one's place in eighths of the square's side.
    fn add<const N: usize>(
        &mut self,
        descent: &mut Descent,
        parts: [Id; N],
        corner: impl Fn(usize) -> [usize; 2],
    ) -> Option<()> {
        // Lanes are counted modulo a power of two, so a corner may wrap around.
        let eighth = 1u64.unbounded_shl(self.level - 3);
        let questions = descent.store.join_all(&parts.map(question_branch));
        self.questions[self.asked..][..N].copy_from_slice(&questions);
        self.asked += N;
        for (index, question) in questions.into_iter().enumerate() {
            let Some(sum) = self.sum else { break };
            let corner = corner(index).map(|eighths| eighth.wrapping_mul(eighths as u64));
            self.sum = ask(descent, question, self.level - 1)?.and_then(|part| sum.with(part, corner));
        }
        Some(())
    }
}
