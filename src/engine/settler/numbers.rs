//! The sizes and limits that `simd::settler` and `kernels/settler.cl` share.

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
