//! Pictures as indices into a table of colours.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::picture::{Image, MemoryNeed, OutOfMemory, Rgba};

/// None if a pixel is not in the table. The lowest index stands for a colour that is there twice.
pub fn indices(picture: &Image, table: &[Rgba]) -> Result<Option<Vec<u8>>, OutOfMemory> {
    let pixels = &picture.pixels;
    MemoryNeed::beside(picture).plus(pixels.len()).check()?;
    let places: FxHashMap<Rgba, u8> =
        table.iter().zip(0..=u8::MAX).map(|(&colour, place)| (colour, place)).rev().collect();
    let mut indices = vec![0; pixels.len()];
    let all_found =
        indices.par_chunks_mut(1 << 14).zip(pixels.par_chunks(1 << 14)).try_for_each(|(indices, pixels)| {
            indices
                .iter_mut()
                .zip(pixels)
                .try_for_each(|(index, pixel)| places.get(pixel).map(|&place| *index = place))
        });
    Ok(all_found.map(|()| indices))
}
