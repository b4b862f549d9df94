//! The native twins of the passes. Each works on batches of pixels in loops without branches, which the
//! compiler vectorises for the processor that is found at run time.
//!
//! In these loops `n` is a lane, that is, one pixel of the batch. Conditions are joined by `&` and `|`, since `&&`
//! and `||` would branch.

pub mod batch;
pub mod blend;
mod heads;
pub mod maths;
mod pass_job;
pub mod pixels;
mod resample;
mod runner;
pub mod sampler;
mod site;
mod traces;

pub use runner::NativeRunner;
pub use site::Site;
