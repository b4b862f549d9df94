//! A rule as every engine runs it: a circuit on bit planes where it has few states, a weighted count where it has a
//! long range, or else a diagram to look up.
//!
//! `compiled` makes that choice. The engines' fastest paths, for Life-like rules, take their gates from `life_like`.

pub mod circuit;
mod coding;
pub mod colours;
mod compiled;
pub mod formula;
pub mod life_like;
mod lookup;
mod netlist;
pub mod synthesis;
mod tables;

pub use coding::PlaneCoding;
pub use compiled::{CompiledRule, CompiledStep, CountingRule, compiled, is_circuit, lookups};
pub use lookup::Lookup;
