//! Any rule that is a circuit, interpreted over a strip eight rows at a time.

use super::pass::{Recoding, Strip, StripRule};
use crate::engine::compile::{self, CompiledStep};
use crate::engine::simd::interpreter::{Interpreter, TILE_LINES, WINDOW_LINES, load};
use crate::engine::simd::lanes::{BitVector, CacheLine};
use crate::instructions::InstructionSet;
use crate::life::Transition;

/// A rule's circuits, ready to run on the strips of a dense grid.
pub struct StripCircuits {
    /// The circuits for even and for odd generations.
    steps: [Interpreter; 2],
    /// The circuits from the stored planes to the coded ones, and back.
    recoders: [Interpreter; 2],
    /// How many planes the grid keeps. `coded` are stepped, and neighbours see the first `seen` of those.
    stored: usize,
    coded: usize,
    seen: usize,
}

impl StripCircuits {
    pub fn new(transition: &Transition, instructions: InstructionSet) -> Option<Self> {
        let compiled = compile::compiled(transition);
        let CompiledStep::Circuits(circuits) = &compiled.step else { return None };
        let coding = &compiled.coding;
        Some(Self {
            steps: circuits
                .each_ref()
                .map(|circuit| Interpreter::seeing(circuit, coding.seen, 8, instructions)),
            recoders: [&compiled.encode, &compiled.decode].map(Interpreter::new),
            stored: compiled.encode.inputs,
            coded: coding.planes(),
            seen: coding.seen,
        })
    }
}

impl StripRule for StripCircuits {
    fn planes<V: BitVector>(&self) -> usize {
        self.stored.max(self.coded)
    }

    fn coded_planes(&self) -> usize {
        self.coded
    }

    #[inline(always)]
    fn recode<V: BitVector>(
        &self,
        planes: &mut [Strip],
        rows: usize,
        direction: Recoding,
        space: &mut Vec<CacheLine>,
    ) {
        let (circuit, from, to) = match direction {
            Recoding::Encode => (&self.recoders[0], self.stored, self.coded),
            Recoding::Decode => (&self.recoders[1], self.coded, self.stored),
        };
        circuit.prepare(space);
        for first in (0..rows).step_by(TILE_LINES) {
            set_inputs::<V>(circuit, space, &planes[..from], first);
            circuit.run::<V>(space);
            take_outputs(circuit, space, &mut planes[..to], first, !V::zeroed());
        }
    }

    #[inline(always)]
    fn step<V: BitVector>(
        &self,
        planes: &mut [Strip],
        rows: usize,
        is_odd: bool,
        inside: Option<V>,
        space: &mut Vec<CacheLine>,
    ) {
        let circuit = &self.steps[usize::from(is_odd)];
        let inside = inside.unwrap_or(!V::zeroed());
        circuit.prepare(space);
        for first in (0..rows - 2).step_by(TILE_LINES) {
            for (plane, lines) in planes[..self.seen].iter().enumerate() {
                for (line, cells) in lines[first..][..WINDOW_LINES].iter().enumerate() {
                    let cells = V::load(cells);
                    let [west, east] = cells.neighbours();
                    Interpreter::set_row(space, plane, line, [west, cells, east]);
                }
            }
            set_inputs::<V>(circuit, space, &planes[self.seen..self.coded], first + 1);
            circuit.run::<V>(space);
            take_outputs(circuit, space, &mut planes[..self.coded], first, inside);
        }
    }
}

/// Copies eight rows of each plane, from row `first` on, to the circuit's inputs after its row signals.
#[inline(always)]
fn set_inputs<V: BitVector>(circuit: &Interpreter, space: &mut [CacheLine], planes: &[Strip], first: usize) {
    for (input, lines) in circuit.planes_in(space).iter_mut().zip(planes) {
        for (input, line) in input.iter_mut().zip(&lines[first..][..TILE_LINES]) {
            *input = V::load(line).line();
        }
    }
}

/// Copies the circuit's outputs to eight rows of each plane, from row `first` on, with only the columns in `kept`.
#[inline(always)]
fn take_outputs<V: BitVector>(
    circuit: &Interpreter,
    space: &[CacheLine],
    planes: &mut [Strip],
    first: usize,
    kept: V,
) {
    for (plane, lines) in planes.iter_mut().enumerate() {
        let output = circuit.output(space, plane);
        for (index, line) in lines[first..][..TILE_LINES].iter_mut().enumerate() {
            *line = (load::<V>(output, index) & kept).line();
        }
    }
}
