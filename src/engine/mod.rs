//! Universes that hold cells and step them.

mod backend;
mod circuit;
#[cfg(test)]
mod conformance;
mod opencl;
#[cfg(test)]
pub mod reference;
mod simd;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use backend::{Backend, Preference};
pub use simd::{instruction_set, native};

use crate::cl;
use crate::frame::Coverage;
use crate::life::{Census, Edit, Pattern, Rect, TILE, Transition};
use crate::picture::Blocks;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the universe needs {:.1} GB of {place} memory, and {:.1} GB can be had", needed / 1e9, available / 1e9)]
    NoRoom { place: &'static str, needed: f64, available: f64 },
    #[error("the pattern is too wide for the OpenCL engine; use --engine cpu")]
    TooWide,
    #[error(transparent)]
    Device(#[from] cl::Error),
}

impl Error {
    /// The cells are as they were, and another engine may have room for them.
    pub fn is_lack_of_room(&self) -> bool {
        matches!(self, Self::NoRoom { .. } | Self::TooWide | Self::Device(cl::Error::OutOfMemory))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Native,
    OpenCl,
}

impl Kind {
    /// As `--engine` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "cpu",
            Self::OpenCl => "opencl",
        }
    }
}

/// One universe on a fixed grid. A snapshot is `read`; restoring it is `apply`.
pub trait Engine: Send {
    fn kind(&self) -> Kind;

    /// Whether `advance` would start at once, with no wait for a compiler.
    fn is_ready(&self) -> bool {
        true
    }

    /// Advancing by multiples of this is fastest.
    fn stride(&self) -> u64;

    /// Returns false, and changes nothing, where the new rule needs another engine.
    fn set_transition(&mut self, transition: Transition) -> bool;

    /// Returns how many generations passed: fewer than asked only when cancelled or out of room.
    /// Running out of room before the first one is an error.
    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64>;

    /// Whatever lies outside a bounded grid is left out, so callers check first.
    fn apply(&mut self, edits: &[Edit]) -> Result<()>;

    fn read(&mut self, area: Rect) -> Result<Pattern>;

    /// At most how many tiles `read` would give for everything.
    fn most_tiles(&self) -> f64;

    fn census(&mut self) -> Result<Census>;

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>>;
}

/// Asks long work on another thread to stop.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Calls `pass` with the generations still to go, until they are done. It returns how many it did.
fn in_passes(generations: u64, cancel: &Cancel, mut pass: impl FnMut(u64) -> Result<u64>) -> Result<u64> {
    let mut done = 0;
    while done < generations && !cancel.is_set() {
        match pass(generations - done) {
            Ok(passed) => done += passed,
            Err(error) if error.is_lack_of_room() && done > 0 => break,
            Err(error) => return Err(error),
        }
    }
    Ok(done)
}

fn tiles_covering(area: Rect) -> f64 {
    area.grown(TILE).area() / (TILE * TILE) as f64
}

/// The cells that `blocks` cover.
fn area_of(blocks: Blocks) -> Rect {
    let ((left, right), (top, bottom)) = (blocks.span(0), blocks.span(1));
    Rect { left, top, right, bottom }
}
