//! The native engine: bit-packed cells, the widest SIMD that the processor has, and all of its cores.

mod dense;
mod interpreter;
mod lanes;
mod leaf_step;
mod lookup;
mod memory;
mod patches;
mod room;
mod sparse;
mod tally;
mod tile_parts;
mod transition;

pub use lanes::InstructionSet;
pub use leaf_step::LeafStepper;
pub use memory::{on_huge_pages, prefetch, release_spare};
pub use room::installed_memory;

use super::{Engine, Result};
use crate::life::Rule;
use room::check_room;

pub fn native(rule: Rule) -> Result<Box<dyn Engine>> {
    with_instructions(rule, InstructionSet::best())
}

pub fn instruction_set() -> &'static str {
    InstructionSet::best().name()
}

pub fn with_instructions(rule: Rule, instructions: InstructionSet) -> Result<Box<dyn Engine>> {
    let Some(life_like) = rule.plain() else {
        return Ok(Box::new(patches::Patches::new(rule, instructions)?));
    };
    Ok(match rule.topology.grid() {
        Some(grid) => Box::new(dense::Dense::new(life_like, rule.topology.is_walled(), grid, instructions)?),
        None => Box::new(sparse::Sparse::new(life_like, instructions)),
    })
}
