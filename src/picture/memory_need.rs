//! Refuses a picture that memory cannot hold, because an allocation that fails aborts the program.

use std::hint::black_box;

use super::{Image, Rgba, Size, pixel_count};

/// A smaller allocation is not worth asking the system about.
const MIN_CHECKED_BYTES: usize = 4 << 20;
/// This much must be left over, for the rows and tables that are not counted.
const MARGIN_BYTES: usize = 48 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "a picture of this size needs at least {:.1} GB of memory, which is more than is free",
    (*needed as f64 / 1e8).ceil() / 10.0
)]
pub struct OutOfMemory {
    needed: usize,
}

/// The bytes that the next stage of a picture takes: those that it holds already, and those that it lacks.
///
/// Add up what the stage will allocate, and call `check` before it does. Only what is lacking is asked of the
/// system. What is held counts towards the total in the error.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct MemoryNeed {
    held: usize,
    lacking: usize,
}

impl MemoryNeed {
    /// The need of a stage that reads this image.
    pub fn beside(image: &Image) -> Self {
        Self::default().plus_held(size_of_val(&image.pixels[..]))
    }

    /// Adds bytes that are yet to be allocated.
    pub fn plus(self, bytes: usize) -> Self {
        Self { lacking: self.lacking + bytes, ..self }
    }

    /// Adds bytes that are allocated already.
    pub fn plus_held(self, bytes: usize) -> Self {
        Self { held: self.held + bytes, ..self }
    }

    pub fn plus_image(self, size: Size) -> Self {
        self.plus(pixel_count(size) * size_of::<Rgba>())
    }

    /// Adds a vector that is about to be given this length.
    pub fn plus_resized<T>(self, items: &Vec<T>, length: usize) -> Self {
        let bytes = length * size_of::<T>();
        if length <= items.capacity() { self.plus_held(bytes) } else { self.plus(bytes) }
    }

    /// Does as `check`. What was lacking then counts as held, for the stages that follow.
    pub fn granted(self) -> Result<Self, OutOfMemory> {
        self.check()?;
        Ok(Self { held: self.held + self.lacking, lacking: 0 })
    }

    /// Asks the system for what is lacking, and hands it back untouched. Only the system knows how much of
    /// a limit the libraries, the threads and the other pictures have left.
    pub fn check(self) -> Result<(), OutOfMemory> {
        if self.lacking < MIN_CHECKED_BYTES {
            return Ok(());
        }
        // Threads that started later would take their stacks and heaps out of what was found free.
        let _ = rayon::ThreadPoolBuilder::new().build_global();
        let mut trial = Vec::<u8>::new();
        let outcome = trial.try_reserve_exact(self.lacking + MARGIN_BYTES);
        // The compiler may otherwise drop an allocation that is never used, and assume that it succeeded.
        black_box(&mut trial);
        outcome.map_err(|_| OutOfMemory { needed: self.held + self.lacking + MARGIN_BYTES })
    }
}
