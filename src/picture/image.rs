//! A picture in host memory.

use rayon::prelude::*;

use super::saturate;

/// sRGB channels, and an alpha that they are not multiplied by.
pub type Rgba = [u8; 4];
/// Width and height in pixels.
pub type Size = [u32; 2];

pub fn pixel_count(size: Size) -> usize {
    size[0] as usize * size[1] as usize
}

/// Whether a picture of `size` fits into one of `capacity`.
pub fn holds(capacity: Size, size: Size) -> bool {
    size[0] <= capacity[0] && size[1] <= capacity[1]
}

/// The size to allocate for a picture. It has room to spare, so that resizing the window seldom allocates.
pub fn capacity_for(size: Size) -> Size {
    size.map(|side| side.next_multiple_of(256))
}

/// A picture in host memory. `pixels` has exactly as many as `size` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    pub size: Size,
    /// Rows from the top, without padding.
    pub pixels: Vec<Rgba>,
}

impl Image {
    /// How many pixels differ from those of another picture of this size by more than `tolerance` in some channel.
    pub fn count_differing(&self, other: &Self, tolerance: u8) -> usize {
        let differs = |(own, others): &(&Rgba, &Rgba)| {
            (0..4).any(|channel| own[channel].abs_diff(others[channel]) > tolerance)
        };
        self.pixels.iter().zip(&other.pixels).filter(differs).count()
    }

    pub const LONGEST_SIDE: u32 = 32_768;
    pub const MOST_PIXELS: usize = 1 << 28;

    /// Refuses a size that is empty or past the limits.
    pub fn check_size(size: Size) -> Result<Size, String> {
        let [width, height] = size;
        if size.contains(&0)
            || width.max(height) > Self::LONGEST_SIDE
            || pixel_count(size) > Self::MOST_PIXELS
        {
            let limits = format!(
                "1 to {} pixels a side, and {} megapixels",
                Self::LONGEST_SIDE,
                Self::MOST_PIXELS / 1_000_000
            );
            return Err(format!("a picture of {width}x{height} is outside the limits: {limits}"));
        }
        Ok(size)
    }

    /// Whether any pixel lets the background through.
    pub fn has_alpha(&self) -> bool {
        // With no early exit inside a piece, the loop is vectorised.
        self.pixels
            .par_chunks(1 << 16)
            .any(|piece| piece.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) < u8::MAX)
    }

    /// Mixes a `share` of `other` into each pixel. Colours are weighted by their alpha, so a clear pixel adds none.
    pub fn crossfade(&mut self, other: &Self, share: f32) {
        self.pixels.par_iter_mut().zip(&other.pixels).for_each(|(pixel, other_pixel)| {
            let weights = [(1.0 - share) * f32::from(pixel[3]), share * f32::from(other_pixel[3])];
            let alpha = weights[0] + weights[1];
            let mixed = |channel: usize| {
                (weights[0] * f32::from(pixel[channel]) + weights[1] * f32::from(other_pixel[channel]))
                    / alpha.max(1e-6)
            };
            *pixel = [mixed(0), mixed(1), mixed(2), alpha].map(saturate::byte);
        });
    }

    /// Changes the size, keeping the allocation if it is large enough, but not the picture.
    pub fn reshape(&mut self, size: Size) {
        self.size = size;
        let count = pixel_count(size);
        if count > self.pixels.capacity() {
            // Fresh memory is zero already, so its pages are first touched by the threads that draw on them.
            self.pixels = Vec::new();
            self.pixels = vec![[0; 4]; count];
        } else {
            self.pixels.resize(count, [0; 4]);
        }
    }
}
