//! Runs a circuit over a tile, one gate at a time.

use std::cell::Cell;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::InstructionSet;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
use super::assembler::Assembled;
use super::lanes::{BitVector, CacheLine};
use super::row_sum_rule::add;
use crate::engine::compile::circuit::{Circuit, Gate};
use crate::engine::compile::synthesis::{INPUTS, ROW_SIGNALS};

/// The vectors in one plane of a tile. A word is a row, so a vector is eight rows.
pub const TILE_LINES: usize = 8;
/// The vectors of a tile, with one above it and one below.
pub const WINDOW_LINES: usize = TILE_LINES + 2;
/// The vectors that the row signals of one seen plane take.
const SEEN_LINES: usize = ROW_SIGNALS.len() * WINDOW_LINES;

pub type Plane = [CacheLine; TILE_LINES];

/// A gate, with its signals' places in the space.
#[derive(Clone, Copy)]
struct PlacedGate {
    table: u8,
    /// The word at which each input starts.
    inputs: [usize; 3],
    output_line: usize,
}

/// A circuit that is ready to run on one tile's worth of cells at a time.
///
/// It works in a space that the caller owns, so that threads can share one interpreter. The space holds the row signals
/// of each seen plane, then each other input, and then the gates' outputs. Call `prepare` on it, give the inputs
/// through `set_row` and `planes_in`, `run`, and read each `output`.
pub struct Interpreter {
    gates: Vec<PlacedGate>,
    /// The word at which each output starts.
    outputs: Vec<usize>,
    seen: usize,
    /// The size of the space.
    lines: usize,
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
    assembled: Option<Assembled>,
}

impl Interpreter {
    /// For a circuit whose inputs are plain planes.
    pub fn new(circuit: &Circuit) -> Self {
        Self::seeing(circuit, 0, 0, InstructionSet::best())
    }

    /// For a circuit whose first inputs are the row signals of `seen` planes. A row lies `row_step` words after the
    /// one above it.
    pub fn seeing(circuit: &Circuit, seen: usize, row_step: usize, instructions: InstructionSet) -> Self {
        #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", unix))))]
        let _ = instructions;
        let start = |input: usize| match input.checked_sub(seen * INPUTS) {
            Some(plane) => 8 * (seen * SEEN_LINES + plane * TILE_LINES),
            None => {
                let row = input % INPUTS / ROW_SIGNALS.len();
                let signal = input % ROW_SIGNALS.len();
                8 * (input / INPUTS * SEEN_LINES + signal * WINDOW_LINES + 1) + row * row_step - row_step
            }
        };
        let mut starts: Vec<usize> = (0..circuit.inputs).map(start).collect();
        let mut last_uses = vec![0; circuit.inputs + circuit.gates.len()];
        for (index, gate) in circuit.gates.iter().enumerate() {
            for input in gate.inputs {
                last_uses[input] = index;
            }
        }
        for &output in &circuit.outputs {
            last_uses[output] = usize::MAX;
        }
        // Room is used again, so that a long circuit stays in the nearest cache.
        let mut lines = start(circuit.inputs) / 8;
        let mut free = Vec::new();
        let mut gates = Vec::new();
        for (index, Gate { table, inputs }) in circuit.gates.iter().map(|&gate| reordered(gate)).enumerate() {
            for input in inputs.into_iter().filter(|&input| input >= circuit.inputs) {
                if last_uses[input] == index && !free.contains(&(starts[input] / 8)) {
                    free.push(starts[input] / 8);
                }
            }
            let line = free.pop().unwrap_or(lines);
            lines = lines.max(line + TILE_LINES);
            gates.push(PlacedGate { table, inputs: inputs.map(|input| starts[input]), output_line: line });
            starts.push(8 * line);
        }
        Self {
            gates,
            outputs: circuit.outputs.iter().map(|&output| starts[output]).collect(),
            seen,
            lines,
            // Only the circuits of a step run often enough to repay assembling.
            #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
            assembled: if seen > 0 {
                Assembled::new(circuit, &starts, TILE_LINES, instructions)
            } else {
                None
            },
        }
    }

    /// Makes the space large enough.
    #[inline(always)]
    pub fn prepare(&self, space: &mut Vec<CacheLine>) {
        space.resize(space.len().max(self.lines), CacheLine::default());
    }

    /// Sets the row signals of a seen plane from its cells and their neighbours to each side. Line 0 is the one
    /// above the tile.
    #[inline(always)]
    pub fn set_row<V: BitVector>(
        space: &mut [CacheLine],
        plane: usize,
        line: usize,
        [west, cell, east]: [V; 3],
    ) {
        let [ones, twos] = add(west, cell, east);
        let rows = &mut space[plane * SEEN_LINES..][..SEEN_LINES];
        for (signal, value) in [west, cell, east, ones, twos].into_iter().enumerate() {
            rows[signal * WINDOW_LINES + line] = value.line();
        }
    }

    /// The inputs after the row signals.
    #[inline(always)]
    pub fn planes_in<'a>(&self, space: &'a mut [CacheLine]) -> &'a mut [Plane] {
        space[self.seen * SEEN_LINES..].as_chunks_mut().0
    }

    #[inline(always)]
    pub fn output<'a>(&self, space: &'a [CacheLine], number: usize) -> &'a [u64] {
        &cast_slice(space)[self.outputs[number]..][..8 * TILE_LINES]
    }

    #[inline(always)]
    pub fn run<V: BitVector>(&self, space: &mut [CacheLine]) {
        #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
        if let Some(code) = &self.assembled {
            code.run(space);
            return;
        }
        // A gate may write over an input of its own.
        let words = Cell::from_mut(cast_slice_mut::<_, u64>(space)).as_slice_of_cells();
        for &PlacedGate { table, inputs: [a, b, c], output_line } in &self.gates {
            let inputs = [&words[a..][..64], &words[b..][..64], &words[c..][..64]];
            let output = &words[8 * output_line..][..64];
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
    }
}

/// The same gate with its inputs in the order that gives the lowest table.
fn reordered(gate: Gate) -> Gate {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    orders.into_iter().map(|order| gate.reordered(order)).min_by_key(|gate| gate.table).unwrap_or(gate)
}

/// One gate over all lines of a tile.
#[inline(always)]
fn apply<V: BitVector, const TABLE: i32>([a, b, c]: [&[Cell<u64>]; 3], output: &[Cell<u64>]) {
    for line in 0..TILE_LINES {
        let CacheLine(words) =
            V::gate::<TABLE>(load_cells(a, line), load_cells(b, line), load_cells(c, line)).line();
        for (kept, word) in output[8 * line..][..8].iter().zip(words) {
            kept.set(word);
        }
    }
}

#[inline(always)]
fn load_cells<V: BitVector>(cells: &[Cell<u64>], line: usize) -> V {
    let mut words = CacheLine::default();
    for (word, cell) in words.0.iter_mut().zip(&cells[8 * line..][..8]) {
        *word = cell.get();
    }
    V::load(&words)
}

/// The vector at one line of some words, which need not be aligned.
#[inline(always)]
pub fn load<V: BitVector>(words: &[u64], line: usize) -> V {
    pod_read_unaligned(cast_slice(&words[8 * line..][..8]))
}
