//! Pictures as indices into a table of colours.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::picture::{Image, MemoryNeed, OutOfMemory, Rgba};

/// The pixels that one thread looks up at a time.
pub const PIXELS_PER_TASK: usize = 1 << 14;

/// At most 256 colours, which can be looked up by value.
pub struct ColourTable {
    colours: Vec<Rgba>,
    /// The lowest place stands for a colour that is there twice.
    places: FxHashMap<u32, u8>,
}

impl ColourTable {
    pub fn new(colours: Vec<Rgba>) -> Self {
        let entries = colours.iter().map(|&colour| u32::from_le_bytes(colour)).zip(0..=u8::MAX);
        Self { places: entries.rev().collect(), colours }
    }

    pub fn colours(&self) -> &[Rgba] {
        &self.colours
    }

    #[inline]
    pub fn place_of(&self, colour: Rgba) -> Option<u8> {
        self.places.get(&u32::from_le_bytes(colour)).copied()
    }

    /// Each pixel's place, or `None` if a pixel is not in the table.
    pub fn indices(&self, picture: &Image) -> Result<Option<Vec<u8>>, OutOfMemory> {
        let pixels = &picture.pixels;
        MemoryNeed::beside(picture).plus(pixels.len()).check()?;
        let mut indices = vec![0; pixels.len()];
        let tasks = indices.par_chunks_mut(PIXELS_PER_TASK).zip(pixels.par_chunks(PIXELS_PER_TASK));
        let all_found = tasks.try_for_each(|(indices, pixels)| {
            for (index, &pixel) in indices.iter_mut().zip(pixels) {
                *index = self.place_of(pixel)?;
            }
            Some(())
        });
        Ok(all_found.map(|()| indices))
    }
}
