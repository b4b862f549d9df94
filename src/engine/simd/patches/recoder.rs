//! Tiles from the planes of a `StateTile` to those of a rule's coding, or back.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::engine::compile::circuit::Circuit;
use crate::engine::simd::InstructionSet;
use crate::engine::simd::interpreter::Interpreter;
use crate::engine::simd::lanes::{BitVector, CacheLine, VectorJob};
use crate::life::{StateTile, Tile};

/// Runs a rule's `encode` or `decode` circuit on one tile at a time. It owns the space that the circuit works in,
/// so each thread needs its own.
pub struct Recoder {
    circuit: Interpreter,
    input_planes: usize,
    output_planes: usize,
    instructions: InstructionSet,
    space: Vec<CacheLine>,
}

impl Recoder {
    pub fn new(circuit: &Circuit, instructions: InstructionSet) -> Self {
        let mut recoder = Self {
            circuit: Interpreter::new(circuit),
            input_planes: circuit.inputs,
            output_planes: circuit.outputs.len(),
            instructions,
            space: Vec::new(),
        };
        recoder.circuit.prepare(&mut recoder.space);
        recoder
    }

    /// Converts the planes of one tile. Planes that are not given are empty.
    pub fn recode<'a>(&mut self, mut planes: impl Iterator<Item = &'a Tile>) -> impl Iterator<Item = &Tile> {
        for input in &mut cast_slice_mut::<_, Tile>(&mut self.space)[..self.input_planes] {
            *input = *planes.next().unwrap_or(&[0; _]);
        }
        self.instructions.run(&mut *self);
        (0..self.output_planes).map(|plane| &cast_slice(self.circuit.output(&self.space, plane))[0])
    }

    /// Decodes a tile. The recoder's circuit must be one that decodes.
    pub fn state_tile(&mut self, planes: &[Tile]) -> StateTile {
        let mut planes = self.recode(planes.iter()).copied();
        StateTile { filled: planes.next().unwrap_or([0; _]), ages: planes.collect() }
    }
}

impl VectorJob for &mut Recoder {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        self.circuit.run::<V>(&mut self.space);
    }
}
