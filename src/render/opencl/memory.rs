//! Device memory that is kept from frame to frame, and filled only when its content changes.

use std::sync::{Arc, Weak};

use bytemuck::Pod;

use crate::cl::{self, Buffer, Compute, Layers};
use crate::picture::{Image, MemoryNeed, Rgba, Size};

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

/// Photos on the device. Each stays for as long as the host keeps it, so that zooming uploads each size once.
pub struct Uploads {
    compute: Compute,
    photos: Vec<(Weak<Image>, Texture)>,
    /// Of an image.
    pub longest_side: u32,
}

impl Uploads {
    pub fn new(compute: &Compute) -> Self {
        let longest_side = compute.device.limits.image_side.min(Image::LONGEST_SIDE as usize) as u32;
        Self { compute: compute.clone(), photos: Vec::new(), longest_side }
    }

    pub fn drop_unused(&mut self) {
        self.photos.retain(|(photo, _)| photo.strong_count() > 0);
    }

    pub fn add(&mut self, photo: &Arc<Image>) -> anyhow::Result<()> {
        if self.find(photo).is_none() {
            if !self.compute.device.is_gpu {
                MemoryNeed::beside(photo).plus_image(photo.size).check()?;
            }
            self.photos.push((Arc::downgrade(photo), Texture::new(&self.compute, photo, self.longest_side)?));
        }
        Ok(())
    }

    pub fn find(&self, photo: &Arc<Image>) -> Option<&Texture> {
        self.photos.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(photo)).map(|(_, texture)| texture)
    }
}

pub enum Texture {
    Whole(cl::Image),
    /// Equal tiles of this size, in reading order.
    Tiled(Layers, Size),
}

impl Texture {
    fn new(compute: &Compute, photo: &Image, longest_side: u32) -> cl::Result<Self> {
        let counts = photo.size.map(|side| side.div_ceil(longest_side));
        Ok(if counts == [1, 1] {
            let image = cl::Image::new(compute, photo.size)?;
            image.write(photo.size, &photo.pixels)?;
            Self::Whole(image)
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
            Self::Tiled(layers, tile)
        })
    }
}

/// The corner and size of each tile, in reading order. The last of a row or a column may be cut short.
fn tiles(whole: Size, tile: Size) -> impl Iterator<Item = ([u32; 2], Size)> {
    let starts = move |axis: usize| (0..whole[axis]).step_by(tile[axis] as usize);
    let corners = starts(1).flat_map(move |y| starts(0).map(move |x| [x, y]));
    corners.map(move |corner| (corner, [0, 1].map(|axis| tile[axis].min(whole[axis] - corner[axis]))))
}
