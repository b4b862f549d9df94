//! The native engine: bit-packed cells, the widest SIMD that the processor has, and all of its cores.

mod dense;
mod lanes;
mod leaf_step;
mod memory;
mod patches;
mod room;
mod sparse;
mod tally;
mod transition;

pub use lanes::InstructionSet;
pub use leaf_step::LeafStepper;
pub use memory::{on_huge_pages, prefetch, release_spare};
pub use room::installed_memory;

use super::{Engine, Result};
use crate::life::{Point, Rule, Tile};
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

/// The 64 cells from `at` on, out of a tile that holds that row.
fn tile_row(tile: &Tile, corner: Point, at: Point) -> u64 {
    let (row, shift) = (tile[(at.y - corner.y) as usize], corner.x - at.x);
    if shift >= 0 { row.unbounded_shl(shift as u32) } else { row.unbounded_shr(-shift as u32) }
}
