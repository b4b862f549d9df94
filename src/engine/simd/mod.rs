//! The native engine: bit-packed cells, the widest SIMD that the processor has, and all of its cores.

mod dense;
mod dense_pass;
mod lanes;
mod leaf_step;
mod memory;
mod sparse;
mod sparse_tile;
mod tally;
mod transition;

pub use lanes::InstructionSet;
pub use leaf_step::LeafStepper;
pub use memory::{on_huge_pages, prefetch, release_spare};

use super::{Engine, Error, Result};
use crate::life::{Point, Rule, Tile};

pub fn native(rule: Rule) -> Result<Box<dyn Engine>> {
    with_instructions(rule, InstructionSet::best())
}

pub fn instruction_set() -> &'static str {
    InstructionSet::best().name()
}

pub fn with_instructions(rule: Rule, instructions: InstructionSet) -> Result<Box<dyn Engine>> {
    let life_like = rule.plain().expect("other rules are refused when read");
    Ok(match rule.topology.grid() {
        Some(grid) => Box::new(dense::Dense::new(life_like, rule.topology.is_walled(), grid, instructions)?),
        None => Box::new(sparse::Sparse::new(life_like, instructions)),
    })
}

/// Refuses a universe that would crowd everything else out of memory.
fn check_room(needed: f64) -> Result<()> {
    static AVAILABLE: std::sync::LazyLock<f64> =
        std::sync::LazyLock::new(|| 0.75 * installed_memory().unwrap_or(16e9));
    if needed > *AVAILABLE {
        Err(Error::NoRoom { place: "main", needed, available: *AVAILABLE })
    } else {
        Ok(())
    }
}

pub fn installed_memory() -> Option<f64> {
    let report = std::fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes: f64 = report.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse().ok()?;
    Some(1024.0 * kibibytes)
}

/// The 64 cells from `at` on, out of a tile that holds that row.
fn tile_row(tile: &Tile, corner: Point, at: Point) -> u64 {
    let (row, shift) = (tile[(at.y - corner.y) as usize], corner.x - at.x);
    if shift >= 0 { row.unbounded_shl(shift as u32) } else { row.unbounded_shr(-shift as u32) }
}
