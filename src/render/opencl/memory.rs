//! Device memory that is kept from frame to frame, and filled only when its content changes.

use std::sync::Arc;

use bytemuck::Pod;

use crate::cl::{self, Buffer, Compute, Layers};
use crate::picture::{Image, Rgba, Size, holds};

/// A small buffer with a copy on the host. An upload waits for the queue, so it is worth a comparison.
pub struct MirroredBuffer<T> {
    pub buffer: Buffer<T>,
    content: Vec<T>,
}

impl<T: Pod + PartialEq> MirroredBuffer<T> {
    pub fn new(compute: &Compute) -> cl::Result<Self> {
        Ok(Self { buffer: Buffer::new(compute, 1)?, content: Vec::new() })
    }

    pub fn set(&mut self, content: &[T]) -> cl::Result<()> {
        if self.content != content {
            self.content.clear();
            self.buffer.write(content)?;
            self.content.extend(content);
        }
        Ok(())
    }
}

/// Makes an image at least this large, with room to spare for a window that is being resized.
pub fn reserve(image: &mut cl::Image, compute: &Compute, size: Size) -> cl::Result<()> {
    if !holds(image.size, size) {
        let longest = compute.device.limits.image_side as u32;
        let side =
            |axis: usize| size[axis].next_multiple_of(256).min(longest).max(size[axis]).max(image.size[axis]);
        *image = cl::Image::new(compute, [0, 1].map(side))?;
    }
    Ok(())
}

/// A photo on the device.
pub struct Upload {
    pub photo: Arc<Image>,
    pub texture: Texture,
}

pub enum Texture {
    Whole(cl::Image),
    /// Equal tiles of this size, in reading order.
    Tiled(Layers, Size),
}

impl Upload {
    pub fn new(compute: &Compute, photo: &Arc<Image>, longest_side: u32) -> cl::Result<Self> {
        let counts = photo.size.map(|side| side.div_ceil(longest_side));
        let texture = if counts == [1, 1] {
            let mut image = cl::Image::new(compute, photo.size)?;
            image.write(photo.size, &photo.pixels)?;
            Texture::Whole(image)
        } else {
            let tile = [0, 1].map(|axis| photo.size[axis].div_ceil(counts[axis]));
            let mut layers = Layers::new(compute, tile, (counts[0] * counts[1]) as usize)?;
            for (layer, (corner, size)) in tiles(photo.size, tile).enumerate() {
                let rows = photo
                    .pixels
                    .chunks(photo.size[0] as usize)
                    .skip(corner[1] as usize)
                    .take(size[1] as usize);
                let rows: Vec<&[Rgba]> =
                    rows.map(|row| &row[corner[0] as usize..][..size[0] as usize]).collect();
                layers.write(layer, size, &rows.concat())?;
            }
            Texture::Tiled(layers, tile)
        };
        Ok(Self { photo: photo.clone(), texture })
    }
}

/// The corner and size of each tile, in reading order. The last of a row or a column may be cut short.
pub fn tiles(whole: Size, tile: Size) -> impl Iterator<Item = ([u32; 2], Size)> {
    let starts = move |axis: usize| (0..whole[axis]).step_by(tile[axis] as usize);
    let corners = starts(1).flat_map(move |y| starts(0).map(move |x| [x, y]));
    corners.map(move |corner| (corner, [0, 1].map(|axis| tile[axis].min(whole[axis] - corner[axis]))))
}
