//! Pictures as indices into a table of colours.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::picture::Rgba;

/// None if a pixel is not in the table. The lowest index stands for a colour that is there twice.
pub fn indices(pixels: &[Rgba], table: &[Rgba]) -> Option<Vec<u8>> {
    let places: FxHashMap<Rgba, u8> =
        table.iter().zip(0..=u8::MAX).map(|(&colour, place)| (colour, place)).rev().collect();
    let mut indices = vec![0; pixels.len()];
    indices.par_chunks_mut(1 << 14).zip(pixels.par_chunks(1 << 14)).try_for_each(|(indices, pixels)| {
        indices
            .iter_mut()
            .zip(pixels)
            .try_for_each(|(index, pixel)| places.get(pixel).map(|&place| *index = place))
    })?;
    Some(indices)
}
