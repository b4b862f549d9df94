//! Life-like rules on the plane, a torus or between walls. The plane's window is stepped as a torus.

mod launch;
mod program;
mod stepper;

#[cfg(test)]
pub use {
    launch::{LaunchShape, TileLaunch},
    program::{strip_depth, tile_rows},
};

pub use stepper::PlainStepper;
