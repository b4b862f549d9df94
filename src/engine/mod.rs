//! Universes that hold cells and step them.
//!
//! `Engine` is the interface, and `Backend` makes one for each `Method`. `simd` runs on the processor, `opencl` on a
//! device, and `hashlife` on a quadtree. `compile` turns a rule into what those three run.

mod backend;
mod background;
mod compile;
#[cfg(test)]
mod conformance;
mod hashlife;
mod method;
mod opencl;
#[cfg(test)]
pub mod reference;
mod set_bits;
pub mod settler;
mod simd;
mod tiling;

use std::sync::Arc;

pub use backend::{Backend, EnginePreference};
pub use background::Background;
pub use method::{EngineKind, Method};
pub use opencl::{DeviceSettler, KernelDialect, device_rate, usable_bytes};
pub use simd::{NativeSettler, instruction_set, native};

use crate::cl;
use crate::frame::Coverage;
use crate::life::{
    Blend, Cells, Edit, Generation, Pattern, Population, Quadtree, Rect, Rule, Stats, TILE, TooManyCells,
    Transition, grouped,
};
use crate::picture::{Blocks, MemoryNeed, OutOfMemory, pixel_count};
pub use crate::task::Cancel;

pub type Result<T> = std::result::Result<T, Error>;
/// Takes the population of one generation after another.
pub type Counter<'a> = &'a mut dyn FnMut(Population);

/// Why an engine could not do what it was asked. Sizes of memory are in bytes unless they say otherwise.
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
    /// Whether memory or space ran out. The cells are then as they were, and another engine may have room for them.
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

/// The cells of one universe, with the means to step, edit and read them.
///
/// An engine starts empty, and keeps its topology for life. It knows no history: a caller takes a snapshot with `read`,
/// and restores it with `apply`. How the cells are stored is private, and there is no call for a single cell.
///
/// Every engine must give exactly the cells that `reference` gives. The conformance suite holds them to that.
pub trait Engine: Send {
    fn method(&self) -> Method;

    fn kind(&self) -> EngineKind {
        self.method().kind()
    }

    /// Restricts the engine to a share, from 0 to 1, of its budget of memory, if it has one.
    fn limit_memory(&mut self, _share: f64) {}

    /// Whether `advance` would start at once, with no wait for a compiler.
    fn is_ready(&self) -> bool {
        true
    }

    /// The generations in one pass over the cells. Advancing by multiples of this is fastest.
    fn stride(&self) -> u64;

    /// Changes the rule and keeps the cells. Returns false, and changes nothing, if the new rule needs another engine.
    fn set_transition(&mut self, transition: Transition) -> bool;

    /// Says which generation the cells are of, since some rules step even and odd ones differently.
    fn set_generation(&mut self, _: Generation) {}

    /// Steps the cells, and returns how many generations passed: fewer than asked only when cancelled or out of
    /// room. Running out of room before the first one is an error.
    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64>;

    /// As `advance`, for counts of any size. An engine that counts in 64 bits does only a part of a larger count.
    fn advance_far(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let generations = u64::try_from(generations).unwrap_or(1 << 63);
        Ok(self.advance(generations, cancel)?.into())
    }

    /// As `advance`, and gives `count` the population after each generation.
    fn advance_counting(&mut self, generations: u64, cancel: &Cancel, count: Counter<'_>) -> Result<u64> {
        in_passes(generations, cancel, |_| {
            let passed = self.advance(1, &Cancel::default())?;
            count(self.stats()?.population);
            Ok(passed)
        })
    }

    /// Carries out the edits in order. Whatever lies outside a bounded grid is left out, so callers check first.
    fn apply(&mut self, edits: &[Edit]) -> Result<()>;

    /// A copy of the cells in `area`.
    fn read(&mut self, area: Rect) -> Result<Pattern>;

    /// All of the cells, from an engine that keeps them as a tree.
    fn tree(&mut self) -> Option<Quadtree> {
        None
    }

    /// Replaces all of the cells with those of `tree`.
    fn replace_with_tree(&mut self, tree: &Arc<Quadtree>) -> Result<()> {
        let cells = Cells::Tree(tree.clone()).expanded()?;
        self.apply(&[Edit::Clear(Rect::EVERYWHERE), Edit::Cells(cells, Blend::Add)])
    }

    /// The size of a snapshot, in tiles. It errs high, and costs nothing to ask.
    fn most_tiles(&self) -> f64;

    /// At most how many tiles `read` would give for everything.
    fn expanded_tiles(&mut self) -> f64 {
        self.most_tiles()
    }

    /// The population and the box around it.
    fn stats(&mut self) -> Result<Stats>;

    /// How full each block of a view is. This is all that drawing needs from an engine.
    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>>;
}

/// Calls `pass` until the generations are done, `cancel` is set, or room runs out after some progress. Returns how
/// many were done. `pass` is given the generations still to go, and returns how many of them it did.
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

/// At least as many tiles of a `Pattern` as `area` meets, wherever it lies among them.
fn tiles_covering(area: Rect) -> f64 {
    area.grown(TILE).area() / (TILE * TILE) as f64
}

/// A zero for each block. The memory is checked first, as an exported picture may have a billion blocks.
fn blank_coverage(blocks: Blocks) -> Result<Vec<u8>> {
    let count = pixel_count(blocks.size);
    MemoryNeed::default().plus(count).check()?;
    Ok(vec![0; count])
}

/// The cells that `blocks` cover.
fn area_of(blocks: Blocks) -> Rect {
    let (left, right) = blocks.span(0);
    let (top, bottom) = blocks.span(1);
    Rect { left, top, right, bottom }
}
