//! Universes that hold cells and step them.

mod backend;
mod background;
pub mod clock;
mod compile;
#[cfg(test)]
mod conformance;
mod hashlife;
mod method;
mod opencl;
#[cfg(test)]
pub mod reference;
mod simd;
mod tiling;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

pub use backend::{Backend, Preference};
pub use background::Background;
pub use method::{Kind, Method};
pub use opencl::{device_rate, usable_bytes};
pub use simd::{installed_memory, instruction_set, native};

use crate::cl;
use crate::frame::Coverage;
use crate::life::{
    Blend, Cells, Edit, Generation, Pattern, Quadtree, Rect, Rule, Stats, TILE, TooManyCells, Transition,
    grouped,
};
use crate::picture::{Blocks, MemoryNeed, OutOfMemory, pixel_count};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the universe needs {:.1} GB of {place} memory, which is over the limit of {:.1} GB", needed / 1e9, available / 1e9)]
    NoRoom { place: &'static str, needed: f64, available: f64 },
    #[error("the pattern is too wide for the OpenCL engine; use --engine cpu")]
    TooWide,
    #[error("HashLife needs more than its {} MB of memory; give it more with --memory", grouped(megabytes))]
    OverBudget { megabytes: usize },
    #[error(
        "one more generation would take cells past the limit of {} from the origin",
        grouped(Rect::REACH)
    )]
    OutOfReach,
    #[error(
        "HashLife runs rules of range 1, other than triangular ones, on the unbounded plane, and {0} is not one"
    )]
    NotForHashLife(Box<Rule>),
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    #[error(transparent)]
    NoRoomForView(#[from] OutOfMemory),
    #[error(transparent)]
    Device(#[from] cl::Error),
}

impl Error {
    /// The cells are as they were, and another engine may have room for them.
    pub fn is_lack_of_room(&self) -> bool {
        matches!(
            self,
            Self::NoRoom { .. }
                | Self::TooWide
                | Self::OverBudget { .. }
                | Self::Device(cl::Error::OutOfMemory)
        )
    }
}

/// Whether the work might succeed without the OpenCL device.
pub fn is_device_fault(error: &anyhow::Error) -> bool {
    error
        .chain()
        .any(|cause| cause.is::<cl::Error>() || matches!(cause.downcast_ref(), Some(Error::Device(_))))
}

/// One universe on a fixed grid. A snapshot is `read`; restoring it is `apply`.
pub trait Engine: Send {
    fn method(&self) -> Method;

    fn kind(&self) -> Kind {
        self.method().kind()
    }

    /// Keeps to this share of its budget of memory, if it has one.
    fn limit_memory(&mut self, _share: f64) {}

    /// Whether `advance` would start at once, with no wait for a compiler.
    fn is_ready(&self) -> bool {
        true
    }

    /// Advancing by multiples of this is fastest.
    fn stride(&self) -> u64;

    /// Returns false, and changes nothing, where the new rule needs another engine.
    fn set_transition(&mut self, transition: Transition) -> bool;

    /// Says which generation the cells are of, since some rules step even and odd ones differently.
    fn set_generation(&mut self, _: Generation) {}

    /// Returns how many generations passed: fewer than asked only when cancelled or out of room.
    /// Running out of room before the first one is an error.
    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64>;

    /// As `advance`, for counts of any size.
    fn leap(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        Ok(self.advance(generations.try_into().unwrap_or(1 << 63), cancel)?.into())
    }

    /// Does all of so many generations, and notes the population of each.
    fn advance_counting(&mut self, generations: u64, populations: &mut Vec<u64>) -> Result<()> {
        for _ in 0..generations {
            self.advance(1, &Cancel::default())?;
            populations.push(self.stats()?.population.0 as u64);
        }
        Ok(())
    }

    /// Whatever lies outside a bounded grid is left out, so callers check first.
    fn apply(&mut self, edits: &[Edit]) -> Result<()>;

    fn read(&mut self, area: Rect) -> Result<Pattern>;

    /// All of the cells, from an engine that keeps them as a tree.
    fn tree(&mut self) -> Option<Quadtree> {
        None
    }

    /// Replaces all of the cells.
    fn plant(&mut self, tree: &Arc<Quadtree>) -> Result<()> {
        let cells = Cells::Tree(tree.clone()).expanded()?;
        self.apply(&[Edit::Clear(Rect::EVERYWHERE), Edit::Cells(cells, Blend::Add)])
    }

    /// The size of a snapshot, in tiles. It errs high, and costs nothing to ask.
    fn most_tiles(&self) -> f64;

    /// At most how many tiles `read` would give for everything.
    fn expanded_tiles(&mut self) -> f64 {
        self.most_tiles()
    }

    fn stats(&mut self) -> Result<Stats>;

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>>;
}

/// Asks long work on another thread to stop.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    deadline: Option<Instant>,
    is_watched: bool,
}

impl Cancel {
    /// Is set when this is, and from `deadline` on.
    pub fn or_at(&self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self.clone() }
    }

    /// Says whether a window waits for the work, so that stopping on time matters more than speed.
    pub fn watched(self, is_watched: bool) -> Self {
        Self { is_watched, ..self }
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    pub fn set(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| clock::now() >= deadline)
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

/// A zero for each block. An exported picture may have a billion of them.
fn blank_coverage(blocks: Blocks) -> Result<Vec<u8>> {
    let count = pixel_count(blocks.size);
    MemoryNeed::default().plus(count).check()?;
    Ok(vec![0; count])
}

/// The cells that `blocks` cover.
fn area_of(blocks: Blocks) -> Rect {
    let ((left, right), (top, bottom)) = (blocks.span(0), blocks.span(1));
    Rect { left, top, right, bottom }
}
