//! Device memory that is kept from frame to frame, and filled only when its content changes.

use std::sync::{Arc, Weak};

use bytemuck::Pod;

use crate::cl::{self, Buffer, Compute, ImageLayers};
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

    /// Uploads `content`, unless the device has it already.
    pub fn set(&mut self, content: &[T]) -> cl::Result<()> {
        if self.content != content {
            // The copy is empty while the upload runs, so that one that fails is tried again.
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
    photos: Vec<(Weak<Image>, PhotoTexture)>,
    /// The longest side, in pixels, of one image. A larger photo is cut into tiles.
    pub longest_side: u32,
}

impl Uploads {
    pub fn new(compute: &Compute) -> Self {
        let longest_side = compute.device.limits.image_side.min(Image::LONGEST_SIDE as usize) as u32;
        Self { compute: compute.clone(), photos: Vec::new(), longest_side }
    }

    /// Frees the photos that the host has dropped.
    pub fn drop_unused(&mut self) {
        self.photos.retain(|(photo, _)| photo.strong_count() > 0);
    }

    /// Uploads a photo, unless the device has it already.
    pub fn add(&mut self, photo: &Arc<Image>) -> anyhow::Result<()> {
        if self.find(photo).is_some() {
            return Ok(());
        }
        // A device other than a GPU keeps its copy in the host's memory.
        if !self.compute.device.is_gpu {
            MemoryNeed::beside(photo).plus_image(photo.size).check()?;
        }
        let texture = PhotoTexture::new(&self.compute, photo, self.longest_side)?;
        self.photos.push((Arc::downgrade(photo), texture));
        Ok(())
    }

    pub fn find(&self, photo: &Arc<Image>) -> Option<&PhotoTexture> {
        self.photos.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(photo)).map(|(_, texture)| texture)
    }
}

/// One photo on the device.
pub enum PhotoTexture {
    Whole(cl::Image),
    /// Equal tiles of this size, in reading order.
    Tiled(ImageLayers, Size),
}

impl PhotoTexture {
    fn new(compute: &Compute, photo: &Image, longest_side: u32) -> cl::Result<Self> {
        let counts = photo.size.map(|side| side.div_ceil(longest_side));
        if counts == [1, 1] {
            let image = cl::Image::new(compute, photo.size)?;
            image.write(photo.size, &photo.pixels)?;
            return Ok(Self::Whole(image));
        }
        let tile = [0, 1].map(|axis| photo.size[axis].div_ceil(counts[axis]));
        let mut layers = ImageLayers::new(compute, tile, (counts[0] * counts[1]) as usize)?;
        for (layer, (corner, size)) in tiles(photo.size, tile).enumerate() {
            let [left, top] = corner.map(|along| along as usize);
            let [width, height] = size.map(|side| side as usize);
            let photo_rows = photo.pixels.chunks(photo.size[0] as usize).skip(top).take(height);
            let tile_rows: Vec<&[Rgba]> = photo_rows.map(|row| &row[left..][..width]).collect();
            layers.write(layer, size, &tile_rows.concat())?;
        }
        Ok(Self::Tiled(layers, tile))
    }
}

/// The corner and size of each tile, in reading order. The last of a row or a column may be cut short.
fn tiles(whole: Size, tile: Size) -> impl Iterator<Item = ([u32; 2], Size)> {
    let starts = move |axis: usize| (0..whole[axis]).step_by(tile[axis] as usize);
    let corners = starts(1).flat_map(move |y| starts(0).map(move |x| [x, y]));
    corners.map(move |corner| (corner, [0, 1].map(|axis| tile[axis].min(whole[axis] - corner[axis]))))
}
