//! Macrocell (.mc): a quadtree whose equal squares are written once.

mod node_line;
mod read;
mod shift;
mod tree;
mod write;

use crate::life::{Rule, Topology};
pub use read::read;
pub use write::write;

/// A node of level k is a square of side 2^k. A leaf is 8 by 8, a byte to a row, lowest bits first.
const LEAF_LEVEL: u32 = 3;
const TILE_LEVEL: u32 = crate::life::TILE.ilog2();
/// The column and row of each child, in the order in which they are written.
const QUARTERS: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];
/// The row at which the lower half of the root begins. Golly's y axis points up inside, which leaves the root's
/// centre at (0, 1).
const CENTRE_ROW: i64 = 1;

/// Starts each line of a rule file that is written before the `#R`. Golly takes them for comments.
const RULE_FILE: &str = "#@";

/// Whether the nodes of a file under this rule go down to single cells. Golly's algorithms for rules other than
/// those of two states and range 1 read no leaves.
fn has_states(rule: &Rule) -> bool {
    rule.transition.near().is_none_or(|near| near.states() > 2)
}

/// Whether a large pattern under this rule may stay a quadtree. Other rules need their cells as tiles.
fn is_read_as_tree(rule: &Rule) -> bool {
    rule.transition.is_adjacent() && rule.topology == Topology::Unbounded
}
