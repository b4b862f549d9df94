//! Runs a rule's circuit over a tile, one gate at a time.

use bytemuck::{cast_slice, pod_read_unaligned};

use crate::engine::circuit::{Gate, MAJORITY, XOR, evaluate};
use crate::engine::simd::lanes::{Lanes, Line};
use crate::engine::synthesis::{self, INPUTS, ROW_SIGNALS};

use crate::life::table::TruthTable;

/// A word is a row of a tile, so a vector is eight rows.
pub const TILE_LINES: usize = 8;
/// With one above and one below.
const WINDOW_LINES: usize = TILE_LINES + 2;
/// The workspace holds each row signal over the window's rows, and then each gate's output.
const FIRST_OUTPUT: usize = ROW_SIGNALS.len() * WINDOW_LINES;

/// Each gate's table, and the words of the workspace at which its inputs start.
pub struct Circuit(Vec<(u8, [usize; 3])>);

impl Circuit {
    pub fn new(table: TruthTable) -> Self {
        let start = |signal: usize| match signal.checked_sub(INPUTS) {
            None => 8 * WINDOW_LINES * (signal % ROW_SIGNALS.len()) + 7 + signal / ROW_SIGNALS.len(),
            Some(gate) => 8 * (FIRST_OUTPUT + TILE_LINES * gate),
        };
        Self(
            synthesis::circuit(table)
                .iter()
                .map(|&gate| reordered(gate))
                .map(|gate| (gate.table, gate.inputs.map(start)))
                .collect(),
        )
    }

    /// The cells that live next, in the middle column of a window of three.
    #[inline(always)]
    pub fn run<V: Lanes>(&self, window: &[u64], workspace: &mut Vec<Line>) -> [Line; TILE_LINES] {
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
            // An instruction's table cannot change at run time, so there is a loop for each that can occur.
            macro_rules! by_table {
                ($($table:literal)*) => {
                    match table {
                        $($table => apply::<V, $table>(inputs, output),)*
                        _ => unreachable!("every even table is one of these with its inputs reordered"),
                    }
                };
            }
            by_table!(
                0 2 6 8 10 14 22 24 26 30 40 42 44 46 60 62 104 106 110 126 128 130
                134 136 138 142 150 152 154 158 168 170 172 174 188 190 232 234 238 254
            );
        }
        workspace[end - TILE_LINES..].as_chunks().0[0]
    }
}

/// The same gate with its inputs in the order that gives the lowest table.
fn reordered(gate: Gate) -> Gate {
    [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].into_iter().fold(
        gate,
        |best, order: [usize; 3]| {
            let mut columns = [0; 3];
            for (input, column) in order.into_iter().zip([0xf0, 0xcc, 0xaa]) {
                columns[input] = column;
            }
            let table = evaluate(gate.table, columns) as u8;
            if table < best.table {
                Gate { table, inputs: order.map(|input| gate.inputs[input]) }
            } else {
                best
            }
        },
    )
}

#[inline(always)]
fn apply<V: Lanes, const TABLE: i32>([a, b, c]: [&[u64]; 3], output: &mut [Line]) {
    for (line, output) in output.iter_mut().enumerate() {
        *output = V::gate::<TABLE>(load(a, line), load(b, line), load(c, line)).line();
    }
}

#[inline(always)]
pub fn load<V: Lanes>(words: &[u64], line: usize) -> V {
    pod_read_unaligned(cast_slice(&words[8 * line..][..8]))
}
