//! Arrays on the device. Transfers block, so the driver never outlives a borrowed slice.

use std::marker::PhantomData;

use bytemuck::Pod;
use ocl::core::{self, MapFlags, Mem, MemFlags, MemMap};

use super::{Compute, Error, NO_EVENT, NO_WAIT, Result};

/// An array in the device's memory, to pass to kernels.
///
/// Its length is only a capacity, so the owner keeps track of how much is in use. Transfers go through the queue of
/// the `Compute` that made it, and so wait for the kernels queued there.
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

    /// A buffer that starts with this content. Unlike `write`, it does not wait for the queue.
    pub fn holding(compute: &Compute, data: &[T]) -> Result<Self> {
        if data.is_empty() {
            return Self::new(compute, 0);
        }
        super::fault::check("allocate")?;
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let flags = MemFlags::READ_WRITE | MemFlags::COPY_HOST_PTR;
        // SAFETY: the driver copies the bytes before it returns, and keeps no pointer to them.
        let made = unsafe { core::create_buffer(&compute.context, flags, bytes.len(), Some(bytes)) };
        let raw = made.map_err(Error::of_allocation)?;
        Ok(Self { raw, compute: compute.clone(), length: data.len(), element: PhantomData })
    }

    fn with_flags(compute: &Compute, length: usize, flags: MemFlags) -> Result<Self> {
        super::fault::check("allocate")?;
        let bytes = length.max(1).checked_mul(size_of::<T>()).ok_or(Error::OutOfMemory)?;
        // SAFETY: no host pointer is given.
        let raw = unsafe { core::create_buffer::<_, u8>(&compute.context, flags, bytes, None) }
            .map_err(Error::of_allocation)?;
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
        self.write_from(0, data)
    }

    /// Replaces a part of the content. The driver refuses one that goes past the end.
    pub fn write_from(&mut self, start: usize, data: &[T]) -> Result<()> {
        let queue = &self.compute.queue;
        let offset = start * size_of::<T>();
        let bytes: &[u8] = bytemuck::cast_slice(data);
        if !bytes.is_empty() {
            // SAFETY: the call blocks until the slice has been read.
            unsafe { core::enqueue_write_buffer(queue, &self.raw, true, offset, bytes, NO_WAIT, NO_EVENT) }?;
        }
        Ok(())
    }

    pub fn read(&self, length: usize) -> Result<Vec<T>> {
        self.read_from(0, length)
    }

    pub fn read_from(&self, start: usize, length: usize) -> Result<Vec<T>> {
        let mut data = bytemuck::zeroed_vec(length);
        self.read_into(start, &mut data)?;
        Ok(data)
    }

    pub fn read_into(&self, start: usize, data: &mut [T]) -> Result<()> {
        let queue = &self.compute.queue;
        let offset = start * size_of::<T>();
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(data);
        if !bytes.is_empty() {
            // SAFETY: the call blocks until the slice has been filled; the driver checks the length.
            unsafe { core::enqueue_read_buffer(queue, &self.raw, true, offset, bytes, NO_WAIT, NO_EVENT) }?;
        }
        Ok(())
    }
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
        let bytes = 4 * length;
        // SAFETY: the map covers the buffer, blocks until ready, and is kept beside the buffer until dropped.
        let mut map = unsafe {
            core::enqueue_map_buffer(&compute.queue, &buffer.raw, true, access, 0, bytes, NO_WAIT, NO_EVENT)
        }
        .map_err(Error::of_allocation)?;
        // SAFETY: the map is writable, and this long.
        unsafe { std::ptr::write_bytes(map.as_mut_ptr(), 0, bytes) };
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
        let unmapped = core::enqueue_unmap_mem_object(&compute.queue, raw, &self.map, NO_WAIT, NO_EVENT);
        if let Err(error) = unmapped {
            log::warn!("pinned memory was not unmapped: {}", Error::from(error));
        }
    }
}
