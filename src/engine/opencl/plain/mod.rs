//! Life-like rules on the plane, a torus or between walls. The plane's window is stepped as a torus.

mod launch;
mod program;
mod stepper;

#[cfg(test)]
pub use {
    launch::{Shape, Tiles},
    program::{TILE_ROWS, strip_depth},
};

pub use stepper::Stepper;
