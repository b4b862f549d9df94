//! A rule as every engine runs it: a circuit on bit planes where it has few states, or else a diagram to look up.

pub mod circuit;
mod coding;
mod compiled;
pub mod life_like;
mod lookup;
pub mod synthesis;
mod tables;

pub use coding::Coding;
pub use compiled::{Compiled, Counting, Step, compiled, is_circuit, lookups};
pub use lookup::Lookup;
