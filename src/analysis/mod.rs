//! What can be found out from a copy of the cells. Nothing here changes a universe.

mod identify;

pub use identify::{Identity, LONGEST_SEARCH, identify};
