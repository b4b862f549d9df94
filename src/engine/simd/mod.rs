//! The native engine: bit-packed cells, the widest SIMD that the processor has, and all of its cores.
//!
//! `dense` computes every cell of a bounded grid. `sparse` keeps sleeping tiles for Life-like rules, and `patches` for
//! all others. `leaf_stepper` lends the same circuits to HashLife, and `settler` runs small universes with them.

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
mod assembler;
mod dense;
mod interpreter;
mod lanes;
mod leaf_stepper;
mod lookup;
mod patches;
mod prefetch;
mod room;
mod row_sum_rule;
mod settler;
mod slots;
mod sparse;
mod square_rule;
mod tally;
mod tile_parts;

pub use dense::Dense;
pub use leaf_stepper::{LeafStepper, life_alone};
pub use prefetch::prefetch;
pub use settler::NativeSettler;

use super::{Engine, Result};
pub use crate::instructions::InstructionSet;
use crate::life::Rule;

/// An empty universe on the processor's tiles, which run every rule on every grid.
pub fn native(rule: Rule) -> Result<Box<dyn Engine>> {
    tiles(rule, InstructionSet::best())
}

/// The name of the best instructions that the processor has.
pub fn instruction_set() -> &'static str {
    InstructionSet::best().name()
}

/// As `native`, with chosen instructions.
pub fn tiles(rule: Rule, instructions: InstructionSet) -> Result<Box<dyn Engine>> {
    if let Some(life_like) = rule.plain()
        && let Some(sparse) = sparse::Sparse::new(life_like, rule.topology, instructions)
    {
        return Ok(Box::new(sparse));
    }
    Ok(Box::new(patches::Patches::new(rule, instructions)?))
}
