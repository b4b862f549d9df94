//! A picture in host memory.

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
            .chunks(1 << 12)
            .any(|piece| piece.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) < u8::MAX)
    }

    /// Changes the size, keeping the allocation but not the picture.
    pub fn reshape(&mut self, size: Size) {
        self.size = size;
        self.pixels.resize(pixel_count(size), [0; 4]);
    }
}
