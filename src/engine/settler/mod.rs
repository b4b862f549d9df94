//! Runs many small universes until they have settled, under a two-state rule of range 1 on the plane.
//!
//! A universe lies on a *board* of bits. What differs from two generations before is kept as a few *active areas*, and
//! each pass steps one *window* of 64 by 64 cells around each of them. Still lifes and blinkers therefore cost nothing.
//!
//! A ship or an oscillator that the `ShapeTable` knows, and that has a clear way, is *lifted* off the board and
//! followed in the table. It is put back when an active area comes near its way. So once no area is active, it is proved
//! that nothing will ever meet again. The cells left on the board are then cut into clusters that have no neighbour in
//! common, and looked up.
//!
//! A settler names nothing and guesses nothing. It gives up on a universe that outgrows the board, or keeps doing what
//! the table does not know. `simd::settler` and `kernels/settler.cl` are twins, and share the numbers here.

mod endings;
mod shape_table;

pub use endings::{Ending, Endings, Remnant, Report};
pub use shape_table::{PASS_POPULATIONS, ShapeId, ShapeTable, Track};

use super::Result;
use crate::life::SmallPattern;

/// The generations in a pass.
pub const PASS: i64 = 8;
/// The cells along a side of the board.
pub const BOARD_SIDE: i64 = 1024;
/// The cells along a side of a window.
pub const WINDOW_SIDE: i64 = 64;
/// Cells that are at most so far apart have a neighbour in common.
pub const CONTACT: i64 = 2;
/// A universe with more active areas is exploding.
pub const MAX_AREAS: usize = 64;
pub const MAX_LIFTED: usize = 128;
/// The windows that one universe may take. On a weak GPU they last a few tenths of a second.
pub const MAX_WINDOWS: u32 = 40_000;
/// Every so many passes, the areas of up to `SHIP_SIDE` cells a side are searched for something to lift.
pub const LIFT_INTERVAL: u32 = 4;
pub const SHIP_SIDE: i64 = 9;
/// Every so many passes, all areas are searched. The number is a prime, so that the searches see different phases.
pub const STRETCH: u32 = 29;
/// A universe is given up if its active areas have spanned the same box in so many stretches in a row.
pub const MAX_STALLED_STRETCHES: u32 = 3;

/// Hardware that settles small universes under one rule.
pub trait Settler: Send {
    /// Runs each start, which is of an even generation, for at most so many, and replaces the `endings` with theirs.
    /// Every call must give the same table, which may have grown.
    fn settle(
        &mut self,
        starts: &[SmallPattern],
        shapes: &ShapeTable,
        generations: u32,
        endings: &mut Endings,
    ) -> Result<()>;
}
