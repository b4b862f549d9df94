//! Images on the device. Transfers block, so the driver never outlives a borrowed slice.

use std::slice;
use std::sync::Arc;

use bytemuck::Pod;
use ocl::core::{
    self, ImageChannelDataType, ImageChannelOrder, ImageDescriptor, ImageFormat, Mem, MemFlags, MemObjectType,
};

use super::{Compute, Error, NO_EVENT, NO_WAIT, Result};

/// The size of a pixel of four bytes, and of one of four half floats.
const BYTE_PIXEL: usize = 4;
const HALF_PIXEL: usize = 8;

/// An RGBA image on the device, of bytes or of half floats. It has memory of its own, or that of a GL texture.
pub struct Image {
    pub(super) raw: Mem,
    compute: Compute,
    pub size: [u32; 2],
    pixel_bytes: usize,
    /// Shared with the `TextureLoan`, for an image of a texture. It must drop after `raw`.
    _loan: Option<Arc<()>>,
}

/// Tells the owner of a GL texture whether an `Image` of it still exists, on any thread.
#[derive(Default)]
pub struct TextureLoan(Arc<()>);

impl TextureLoan {
    pub fn is_outstanding(&mut self) -> bool {
        Arc::get_mut(&mut self.0).is_none()
    }
}

impl Image {
    pub fn new(compute: &Compute, size: [u32; 2]) -> Result<Self> {
        Self::with_pixels(compute, size, BYTE_PIXEL)
    }

    pub fn of_halves(compute: &Compute, size: [u32; 2]) -> Result<Self> {
        Self::with_pixels(compute, size, HALF_PIXEL)
    }

    fn with_pixels(compute: &Compute, size: [u32; 2], pixel_bytes: usize) -> Result<Self> {
        let [width, height] = size.map(|side| side as usize);
        let longest = compute.device.limits.image_side;
        if width.max(height) > longest {
            let limit = format!("the OpenCL device's limit of {longest} a side; use --engine cpu");
            return Err(Error::Other(format!("{width}x{height} pixels is past {limit}")));
        }
        let raw = create(compute, MemObjectType::Image2d, size, 1, pixel_bytes)?;
        Ok(Self { raw, compute: compute.clone(), size, pixel_bytes, _loan: None })
    }

    /// An image that writes into a GL texture.
    ///
    /// # Safety
    /// `texture` must be a complete RGBA8 texture of this size, in the GL context that `compute`
    /// shares. It must not be deleted while `loan` is outstanding.
    pub unsafe fn of_texture(
        compute: &Compute,
        texture: u32,
        size: [u32; 2],
        loan: &TextureLoan,
    ) -> Result<Self> {
        let target = core::GlTextureTarget::GlTexture2d as u32;
        // SAFETY: the caller vouches for the texture.
        let raw = unsafe {
            core::create_from_gl_texture(&compute.context, target, 0, texture, MemFlags::WRITE_ONLY, None)
        }?;
        Ok(Self { raw, compute: compute.clone(), size, pixel_bytes: BYTE_PIXEL, _loan: Some(loan.0.clone()) })
    }

    /// Takes the texture from GL, which must have finished with it.
    pub fn acquire(&self) -> Result<()> {
        super::fault::check("acquire")?;
        core::enqueue_acquire_gl_objects(&self.compute.queue, slice::from_ref(&self.raw), NO_WAIT, NO_EVENT)?;
        self.compute.finish()
    }

    /// Hands the texture back to GL. Kernels that write it must have finished.
    pub fn release(&self) -> Result<()> {
        core::enqueue_release_gl_objects(&self.compute.queue, slice::from_ref(&self.raw), NO_WAIT, NO_EVENT)?;
        self.compute.finish()
    }

    /// Fills the top-left corner.
    pub fn write<P: Pod>(&self, size: [u32; 2], pixels: &[P]) -> Result<()> {
        assert_eq!(size_of::<P>(), self.pixel_bytes);
        write(&self.compute, &self.raw, 0, size, pixels)
    }

    /// Reads the top-left corner.
    pub fn read<P: Pod>(&self, size: [u32; 2], pixels: &mut [P]) -> Result<()> {
        assert_eq!(size_of::<P>(), self.pixel_bytes);
        let queue = &self.compute.queue;
        let region = region(size, pixels);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(pixels);
        // SAFETY: `region` checked the slice's length, and the call blocks.
        unsafe {
            core::enqueue_read_image(queue, &self.raw, true, [0; 3], region, 0, 0, bytes, NO_WAIT, NO_EVENT)
        }?;
        Ok(())
    }
}

/// RGBA images of one size, stacked in layers.
pub struct ImageLayers {
    pub(super) raw: Mem,
    compute: Compute,
}

impl ImageLayers {
    pub fn new(compute: &Compute, size: [u32; 2], count: usize) -> Result<Self> {
        let raw = create(compute, MemObjectType::Image2dArray, size, count, BYTE_PIXEL)?;
        Ok(Self { raw, compute: compute.clone() })
    }

    /// Fills the top-left corner of a layer.
    pub fn write(&mut self, layer: usize, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
        write(&self.compute, &self.raw, layer, size, pixels)
    }
}

fn create(
    compute: &Compute,
    kind: MemObjectType,
    size: [u32; 2],
    layers: usize,
    pixel_bytes: usize,
) -> Result<Mem> {
    let channel = if pixel_bytes == BYTE_PIXEL {
        ImageChannelDataType::UnormInt8
    } else {
        ImageChannelDataType::HalfFloat
    };
    let format = ImageFormat::new(ImageChannelOrder::Rgba, channel);
    let shape = ImageDescriptor::new(kind, size[0] as usize, size[1] as usize, 1, layers, 0, 0, None);
    // SAFETY: no host pointer is given.
    unsafe {
        core::create_image::<_, u8>(&compute.context, MemFlags::READ_WRITE, &format, &shape, None, None)
    }
    .map_err(super::Error::of_allocation)
}

fn write<P: Pod>(compute: &Compute, image: &Mem, layer: usize, size: [u32; 2], pixels: &[P]) -> Result<()> {
    let queue = &compute.queue;
    let start = [0, 0, layer];
    let region = region(size, pixels);
    let bytes: &[u8] = bytemuck::cast_slice(pixels);
    // SAFETY: `region` checked the slice's length, and the call blocks.
    Ok(unsafe {
        core::enqueue_write_image(queue, image, true, start, region, 0, 0, bytes, NO_WAIT, NO_EVENT)
    }?)
}

/// The extent of a transfer. It panics unless `pixels` holds that much, since the driver cannot know.
fn region<P>(size: [u32; 2], pixels: &[P]) -> [usize; 3] {
    let [width, height] = size.map(|side| side as usize);
    assert!(pixels.len() >= width * height, "the slice is smaller than the region");
    [width, height, 1]
}
