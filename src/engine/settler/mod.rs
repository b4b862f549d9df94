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
//! the table does not know. `simd::settler` and `kernels/settler.cl` are twins.

mod endings;
mod numbers;
mod shape_table;

pub use endings::{Ending, Endings, Remnant, Report};
pub use numbers::*;
pub use shape_table::{PASS_POPULATIONS, ShapeId, ShapeTable, Track};
