//! The vocabulary of cellular automata: places, rules, patterns and edits.

mod arithmetic;
mod blend;
pub mod catagolue;
mod cells;
mod clip;
mod coordinates;
mod counts;
mod edit;
mod motion;
mod pattern;
pub mod quadtree;
pub mod regions;
mod rule;
mod run;
mod selection;
pub mod shapes;
mod small_pattern;
mod soup;
mod soup_symmetry;
mod state_tile;
mod symmetry;
mod tile;
mod topology;
mod turn;

pub use blend::Blend;
pub use cells::{Cells, TooManyCells};
pub use clip::Clip;
pub use coordinates::{Point, Rect};
pub use counts::{Generation, Population, Stats, gcd, grouped, lcm};
pub use edit::Edit;
pub use motion::Motion;
pub use pattern::{Pattern, PatternRow, PatternRows, RunWriter};
pub use quadtree::Quadtree;
pub use rule::{
    Coloured, Fading, Larger, LifeLike, MOST_STATES, Marked, Marks, Near, Neighbourhood, Preset, Rule,
    RuleError, RuleName, RuleTable, Totals, Transition, VonNeumann, arrangements, diagram, explore, names,
    style, table,
};
pub use run::Run;
pub use selection::{Combining, Selection};
pub use small_pattern::SmallPattern;
pub use soup::Soup;
pub use soup_symmetry::SoupSymmetry;
pub use state_tile::StateTile;
pub use symmetry::{Mirrors, Symmetry};
pub use tile::{TILE, Tile, bit_span};
pub use topology::{Edges, Topology};
pub use turn::Turn;

/// A cell's state. Zero is dead under every rule.
pub type State = u8;
pub const DEAD: State = 0;
pub const LIVE: State = 1;

/// A new state for each old one.
pub type StateMap = [State; 256];
