//! Runs a rule's circuit over a tile, one gate at a time.

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::engine::circuit::{MAJORITY, XOR};
use crate::engine::simd::lanes::{Lanes, Line};
use crate::engine::synthesis::{self, INPUTS, ROW_SIGNALS};
use crate::life::Tile;
use crate::life::table::Table;

/// A word is a row of a tile, so a vector is eight rows.
const TILE_LINES: usize = 8;
/// With the rows above and below.
const WINDOW_LINES: usize = TILE_LINES + 1;
/// The workspace holds each row signal over the window's rows, and then each gate's output.
const FIRST_OUTPUT: usize = ROW_SIGNALS.len() * WINDOW_LINES;

/// Each gate's table, and the words of the workspace at which its inputs start.
pub struct Circuit(Vec<(u8, [usize; 3])>);

impl Circuit {
    pub fn new(table: Table) -> Self {
        let start = |signal: usize| match signal.checked_sub(INPUTS) {
            None => 8 * WINDOW_LINES * (signal % ROW_SIGNALS.len()) + signal / ROW_SIGNALS.len(),
            Some(gate) => 8 * (FIRST_OUTPUT + TILE_LINES * gate),
        };
        Self(synthesis::circuit(table).iter().map(|gate| (gate.table, gate.inputs.map(start))).collect())
    }

    /// The cells that live next, in the middle column of a window of three.
    #[inline(always)]
    pub fn run<V: Lanes>(&self, window: &[u64], workspace: &mut Vec<Line>) -> Tile {
        let end = FIRST_OUTPUT + TILE_LINES * self.0.len();
        workspace.resize(workspace.len().max(end), Line::default());
        let (window, rows) =
            (&cast_slice::<_, Line>(window)[..3 * WINDOW_LINES], &mut workspace[..FIRST_OUTPUT]);
        for line in 0..WINDOW_LINES {
            let cell = V::load(&window[WINDOW_LINES + line]);
            let west = cell.shl(1) | V::load(&window[line]).shr(63);
            let east = cell.shr(1) | V::load(&window[2 * WINDOW_LINES + line]).shl(63);
            let (ones, twos) = (
                V::gate::<{ XOR as i32 }>(west, cell, east),
                V::gate::<{ MAJORITY as i32 }>(west, cell, east),
            );
            for (signal, value) in [west, cell, east, ones, twos].into_iter().enumerate() {
                rows[signal * WINDOW_LINES + line] = value.line();
            }
        }
        for (index, &(table, [a, b, c])) in self.0.iter().enumerate() {
            let (known, rest) = workspace.split_at_mut(FIRST_OUTPUT + TILE_LINES * index);
            let known: &[u64] = cast_slice(known);
            let (inputs, output) =
                ([&known[a..][..64], &known[b..][..64], &known[c..][..64]], &mut rest[..TILE_LINES]);
            // An instruction's table cannot change at run time, so there is a loop for each even one.
            macro_rules! by_table {
                ($($high:literal)*) => {
                    match table >> 4 {
                        $($high => by_table!($high: 0 2 4 6 8 10 12 14),)*
                        _ => {}
                    }
                };
                ($high:literal: $($low:literal)*) => {
                    match table & 15 {
                        $($low => apply::<V, { 16 * $high + $low }>(inputs, output),)*
                        _ => unreachable!("synthesised gates have even tables"),
                    }
                };
            }
            by_table!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
        cast_slice_mut::<_, Tile>(&mut workspace[end - TILE_LINES..end])[0]
    }
}

#[inline(always)]
fn apply<V: Lanes, const TABLE: i32>([a, b, c]: [&[u64]; 3], output: &mut [Line]) {
    for (line, output) in output.iter_mut().enumerate() {
        *output = V::gate::<TABLE>(load(a, line), load(b, line), load(c, line)).line();
    }
}

#[inline(always)]
fn load<V: Lanes>(words: &[u64], line: usize) -> V {
    pod_read_unaligned(cast_slice(&words[8 * line..][..8]))
}
