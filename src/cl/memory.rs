//! Memory on the device. Transfers block, so the driver never outlives a borrowed slice.

use std::marker::PhantomData;

use bytemuck::Pod;
use ocl::core::{
    self, Event, ImageChannelDataType, ImageChannelOrder, ImageDescriptor, ImageFormat, MapFlags, Mem,
    MemFlags, MemMap, MemObjectType,
};

use super::{Compute, Error, Result};

const NO_WAIT: Option<&Event> = None;
const NO_EVENT: Option<&mut Event> = None;

pub struct Buffer<T> {
    pub(super) raw: Mem,
    compute: Compute,
    length: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// The content starts undefined.
    pub fn new(compute: &Compute, length: usize) -> Result<Self> {
        Self::with_flags(compute, length, MemFlags::READ_WRITE)
    }

    fn with_flags(compute: &Compute, length: usize, flags: MemFlags) -> Result<Self> {
        super::fault::check("allocate")?;
        let bytes = length.max(1).checked_mul(size_of::<T>()).ok_or(Error::OutOfMemory)?;
        // SAFETY: no host pointer is given.
        let raw = unsafe { core::create_buffer::<_, u8>(&compute.context, flags, bytes, None) }?;
        Ok(Self { raw, compute: compute.clone(), length, element: PhantomData })
    }

    /// Makes room for `length` elements. Growing loses the content.
    pub fn reserve(&mut self, length: usize) -> Result<()> {
        if length > self.length {
            *self = Self::new(&self.compute, length + length / 4)?;
        }
        Ok(())
    }

    /// Replaces the start of the content, growing as needed.
    pub fn write(&mut self, data: &[T]) -> Result<()> {
        self.reserve(data.len())?;
        let bytes: &[u8] = bytemuck::cast_slice(data);
        if !bytes.is_empty() {
            // SAFETY: the call blocks until the slice has been read.
            unsafe {
                core::enqueue_write_buffer(&self.compute.queue, &self.raw, true, 0, bytes, NO_WAIT, NO_EVENT)
            }?;
        }
        Ok(())
    }

    pub fn read(&self, length: usize) -> Result<Vec<T>> {
        self.read_from(0, length)
    }

    pub fn read_from(&self, start: usize, length: usize) -> Result<Vec<T>> {
        let start = start * size_of::<T>();
        let mut data = bytemuck::zeroed_vec(length);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut data);
        if !bytes.is_empty() {
            // SAFETY: the call blocks until the slice has been filled; the driver checks the length.
            unsafe {
                core::enqueue_read_buffer(
                    &self.compute.queue,
                    &self.raw,
                    true,
                    start,
                    bytes,
                    NO_WAIT,
                    NO_EVENT,
                )
            }?;
        }
        Ok(data)
    }
}

/// An RGBA image of 8-bit channels.
pub struct Image {
    pub(super) raw: Mem,
    compute: Compute,
    pub size: [u32; 2],
}

impl Image {
    pub fn new(compute: &Compute, size: [u32; 2]) -> Result<Self> {
        let [width, height] = size.map(|side| side as usize);
        let longest = compute.device.limits.image_side;
        if width.max(height) > longest {
            let limit = format!("the OpenCL device's limit of {longest} a side; use --engine cpu");
            return Err(Error::Other(format!("{width}x{height} pixels is past {limit}")));
        }
        let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
        let shape = ImageDescriptor::new(MemObjectType::Image2d, width, height, 1, 1, 0, 0, None);
        // SAFETY: no host pointer is given.
        let raw = unsafe {
            core::create_image::<_, u8>(&compute.context, MemFlags::READ_WRITE, &format, &shape, None, None)
        }?;
        Ok(Self { raw, compute: compute.clone(), size })
    }

    /// # Safety
    /// `texture` must be a complete RGBA8 texture of this size, in the GL context that `compute`
    /// shares, and must outlive the image.
    pub unsafe fn of_texture(compute: &Compute, texture: u32, size: [u32; 2]) -> Result<Self> {
        let target = core::GlTextureTarget::GlTexture2d as u32;
        // SAFETY: the caller vouches for the texture.
        let raw = unsafe {
            core::create_from_gl_texture(&compute.context, target, 0, texture, MemFlags::WRITE_ONLY, None)
        }?;
        Ok(Self { raw, compute: compute.clone(), size })
    }

    /// Takes the texture from GL, which must have finished with it.
    pub fn acquire(&self) -> Result<()> {
        super::fault::check("acquire")?;
        core::enqueue_acquire_gl_objects(
            &self.compute.queue,
            std::slice::from_ref(&self.raw),
            NO_WAIT,
            NO_EVENT,
        )?;
        self.compute.finish()
    }

    /// Hands the texture back to GL. Kernels that write it must have finished.
    pub fn release(&self) -> Result<()> {
        core::enqueue_release_gl_objects(
            &self.compute.queue,
            std::slice::from_ref(&self.raw),
            NO_WAIT,
            NO_EVENT,
        )?;
        self.compute.finish()
    }

    /// Fills the top-left corner.
    pub fn write(&mut self, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
        let (queue, region) = (&self.compute.queue, region(size, pixels));
        // SAFETY: `region` checked the slice's length, and the call blocks.
        unsafe {
            core::enqueue_write_image(
                queue,
                &self.raw,
                true,
                [0; 3],
                region,
                0,
                0,
                pixels.as_flattened(),
                NO_WAIT,
                NO_EVENT,
            )
        }?;
        Ok(())
    }

    /// Reads the top-left corner.
    pub fn read(&self, size: [u32; 2], pixels: &mut [[u8; 4]]) -> Result<()> {
        let (queue, region, bytes) = (&self.compute.queue, region(size, pixels), pixels.as_flattened_mut());
        // SAFETY: `region` checked the slice's length, and the call blocks.
        unsafe {
            core::enqueue_read_image(queue, &self.raw, true, [0; 3], region, 0, 0, bytes, NO_WAIT, NO_EVENT)
        }?;
        Ok(())
    }
}

/// RGBA images of one size, stacked in layers.
pub struct Layers {
    pub(super) raw: Mem,
    compute: Compute,
}

impl Layers {
    pub fn new(compute: &Compute, size: [u32; 2], count: usize) -> Result<Self> {
        let [width, height] = size.map(|side| side as usize);
        let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
        let shape = ImageDescriptor::new(MemObjectType::Image2dArray, width, height, 1, count, 0, 0, None);
        // SAFETY: no host pointer is given.
        let raw = unsafe {
            core::create_image::<_, u8>(&compute.context, MemFlags::READ_ONLY, &format, &shape, None, None)
        }?;
        Ok(Self { raw, compute: compute.clone() })
    }

    /// Fills the top-left corner of a layer.
    pub fn write(&mut self, layer: usize, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
        let (queue, region, bytes) = (&self.compute.queue, region(size, pixels), pixels.as_flattened());
        // SAFETY: `region` checked the slice's length, and the call blocks.
        unsafe {
            core::enqueue_write_image(
                queue,
                &self.raw,
                true,
                [0, 0, layer],
                region,
                0,
                0,
                bytes,
                NO_WAIT,
                NO_EVENT,
            )
        }?;
        Ok(())
    }
}

fn region(size: [u32; 2], pixels: &[[u8; 4]]) -> [usize; 3] {
    let [width, height] = size.map(|side| side as usize);
    assert!(pixels.len() >= width * height, "the slice is smaller than the region");
    [width, height, 1]
}

/// Host pixels in page-locked memory, which a device can fill at the full speed of its bus.
pub struct Pinned {
    buffer: Buffer<[u8; 4]>,
    map: MemMap<u8>,
}

impl Pinned {
    pub fn new(compute: &Compute, length: usize) -> Result<Self> {
        let buffer = Buffer::with_flags(compute, length, MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR)?;
        let access = MapFlags::READ | MapFlags::WRITE;
        // SAFETY: the map covers the buffer, blocks until ready, and is kept beside the buffer until dropped.
        let map = unsafe {
            let mut map = core::enqueue_map_buffer(
                &compute.queue,
                &buffer.raw,
                true,
                access,
                0,
                4 * length,
                NO_WAIT,
                NO_EVENT,
            )?;
            std::ptr::write_bytes(map.as_mut_ptr(), 0, 4 * length);
            map
        };
        Ok(Self { buffer, map })
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        // SAFETY: the map is initialised, this long, and never used by a kernel.
        unsafe { self.map.as_slice(4 * self.buffer.length) }.as_chunks().0
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        // SAFETY: as in `pixels`, and `self` is borrowed exclusively.
        unsafe { self.map.as_slice_mut(4 * self.buffer.length) }.as_chunks_mut().0
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let Buffer { raw, compute, .. } = &self.buffer;
        if let Err(error) = core::enqueue_unmap_mem_object(&compute.queue, raw, &self.map, NO_WAIT, NO_EVENT)
        {
            log::warn!("pinned memory was not unmapped: {}", Error::from(error));
        }
    }
}
