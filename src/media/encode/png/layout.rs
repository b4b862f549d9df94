//! How a PNG file stores its pixels.

use std::collections::BTreeSet;

use png::{BitDepth, ColorType};
use rayon::prelude::*;

use crate::media::encode::frames::over_black;
use crate::media::encode::indexed::{ColourTable, PIXELS_PER_TASK};
use crate::picture::{Image, Palette, Rgba};

/// The form of a file's pixels.
pub enum PngLayout {
    Rgb,
    Rgba,
    /// Places in a table, in as few bits as that allows.
    Indexed(ColourTable),
}

impl PngLayout {
    pub fn direct(has_alpha: bool) -> Self {
        if has_alpha { Self::Rgba } else { Self::Rgb }
    }

    /// The palette in its own order, then whatever else is in use, such as its colours at other alphas, if those fit.
    pub fn indexed(palette: &Palette, picture: &Image) -> Option<Self> {
        let mut colours: Vec<Rgba> = palette.colours().iter().map(|colour| colour.opaque()).collect();
        let opaque = ColourTable::new(colours.clone());
        let room = Palette::MOST_COLOURS - colours.len();
        let others_in = |pixels: &[Rgba]| {
            let mut others = BTreeSet::new();
            for &pixel in pixels.iter().filter(|&&pixel| opaque.place_of(pixel).is_none()) {
                others.insert(pixel);
                if others.len() > room {
                    return None;
                }
            }
            Some(others)
        };
        let merged = |mut first: BTreeSet<Rgba>, second: BTreeSet<Rgba>| {
            first.extend(second);
            (first.len() <= room).then_some(first)
        };
        let pieces = picture.pixels.par_chunks(PIXELS_PER_TASK);
        colours.extend(pieces.map(others_in).try_reduce(BTreeSet::new, merged)?);
        Some(Self::Indexed(ColourTable::new(colours)))
    }

    pub fn colour_type(&self) -> ColorType {
        match self {
            Self::Rgb => ColorType::Rgb,
            Self::Rgba => ColorType::Rgba,
            Self::Indexed(_) => ColorType::Indexed,
        }
    }

    pub fn depth(&self) -> BitDepth {
        let Self::Indexed(table) = self else { return BitDepth::Eight };
        match table.colours().len() {
            ..=2 => BitDepth::One,
            3..=4 => BitDepth::Two,
            5..=16 => BitDepth::Four,
            _ => BitDepth::Eight,
        }
    }

    pub fn row_bytes(&self, width: usize) -> usize {
        (width * self.colour_type().samples() * self.depth() as usize).div_ceil(8)
    }

    /// Stores a row of pixels in `row_bytes` bytes. Returns `None` if the table lacks one of them.
    pub fn store(&self, pixels: &[Rgba], bytes: &mut [u8]) -> Option<()> {
        match self {
            Self::Rgb => store_rgb(pixels, bytes.as_chunks_mut().0),
            Self::Rgba => bytes.copy_from_slice(pixels.as_flattened()),
            Self::Indexed(table) => {
                let bits = self.depth() as usize;
                for (byte, pixels) in bytes.iter_mut().zip(pixels.chunks(8 / bits)) {
                    let mut packed = 0;
                    // The leftmost pixel takes the highest bits.
                    for (number, &pixel) in (1..).zip(pixels) {
                        packed |= table.place_of(pixel)? << (8 - number * bits);
                    }
                    *byte = packed;
                }
            }
        }
        Some(())
    }
}

vectorised! {
    fn store_rgb(pixels: &[Rgba], stored: &mut [[u8; 3]]) {
        for (stored, &pixel) in stored.iter_mut().zip(pixels) {
            *stored = over_black(pixel);
        }
    }
}
