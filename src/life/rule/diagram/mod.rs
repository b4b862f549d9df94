//! Rules of range 1 in a form that is looked up, and the ways to make one.

mod builder;
mod form;
mod rows;
mod summaries;

pub use builder::{DiagramBuilder, Node, StateSet, TooLarge};
pub use form::{Diagram, MIDDLE, Surroundings};
pub use rows::RowsBuilder;
pub use summaries::of_summaries;
