//! Pictures as indices into a table of colours.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::picture::{Image, MemoryNeed, OutOfMemory, Rgba};

/// The pixels that one thread looks up at a time.
const PIXELS_PER_TASK: usize = 1 << 14;

/// Each pixel's place in `table`, or `None` if a pixel is not there. The lowest index stands for a colour that is
/// there twice.
pub fn indices(picture: &Image, table: &[Rgba]) -> Result<Option<Vec<u8>>, OutOfMemory> {
    let pixels = &picture.pixels;
    MemoryNeed::beside(picture).plus(pixels.len()).check()?;
    let places: FxHashMap<Rgba, u8> =
        table.iter().zip(0..=u8::MAX).map(|(&colour, place)| (colour, place)).rev().collect();
    let mut indices = vec![0; pixels.len()];
    let tasks = indices.par_chunks_mut(PIXELS_PER_TASK).zip(pixels.par_chunks(PIXELS_PER_TASK));
    let all_found = tasks.try_for_each(|(indices, pixels)| {
        for (index, pixel) in indices.iter_mut().zip(pixels) {
            *index = *places.get(pixel)?;
        }
        Some(())
    });
    Ok(all_found.map(|()| indices))
}
