//! What passes between engines, filters and the window, on the host or on the device.

use crate::cl;
use crate::picture::{Blocks, Image, Size, holds, pixel_count};

/// All that drawing needs to know of a universe: how full each block of a view is or, where a block is one cell,
/// its state. See `Blocks::coverage_of_state`.
pub struct Coverage<'a> {
    pub blocks: Blocks,
    pub values: Values<'a>,
}

/// A byte for each block, in rows from the top.
pub enum Values<'a> {
    Host(Vec<u8>),
    Device(&'a cl::Buffer<u8>),
}

impl Coverage<'_> {
    /// The values, read back from the device if that is where they are.
    pub fn into_host(self) -> cl::Result<Vec<u8>> {
        match self.values {
            Values::Host(values) => Ok(values),
            Values::Device(buffer) => buffer.read(pixel_count(self.blocks.size)),
        }
    }
}

/// Where a finished picture goes. There is a kind for each path to the screen, and exports use `Host`.
///
/// A host image takes the size of its picture. The other two have a fixed capacity, which may be larger.
pub enum Frame {
    Host(Image),
    /// Host memory that the device fills directly.
    Pinned {
        memory: cl::Pinned,
        capacity: Size,
    },
    /// The window's texture.
    Shared(cl::Image),
}

impl Frame {
    /// What `draw` puts in a new frame on the host.
    pub fn image_of(draw: impl FnOnce(&mut Self) -> anyhow::Result<()>) -> anyhow::Result<Image> {
        let mut frame = Self::Host(Image::default());
        draw(&mut frame)?;
        match frame {
            Self::Host(image) => Ok(image),
            Self::Pinned { .. } | Self::Shared(_) => Ok(Image::default()),
        }
    }

    pub fn fits(&self, size: Size) -> bool {
        match self {
            Self::Host(_) => true,
            Self::Pinned { capacity, .. } => holds(*capacity, size),
            Self::Shared(image) => holds(image.size, size),
        }
    }
}
