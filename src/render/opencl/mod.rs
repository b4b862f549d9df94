//! Runs the stages as kernels. The last one writes the frame itself.

mod memory;
mod passes;
pub(super) mod program;

use std::sync::Arc;

use self::memory::{Upload, reserve, tiles};
use self::passes::{Passes, Source};
use super::Lens;
use super::drawing::Drawing;
use super::mapping::Mapping;
use super::stages::{Colouring, GlowPlan};
use crate::cl::{self, Compute};
use crate::frame::{Frame, Values};
use crate::picture::{Image, MemoryNeed, Rgba, Size, capacity_for, holds, pixel_count, thresholds};

/// A photo at the size that suits a mapping, and that mapping.
type View = (Arc<Image>, Mapping);

pub struct DeviceRenderer {
    compute: Compute,
    passes: Passes,
    /// Stages write these in turn.
    scratch: [cl::Image; 2],
    uploads: Vec<Upload>,
    pub longest_side: u32,
}

/// Hands each stage the image that the one before wrote, and one to write.
struct Relay<'a> {
    scratch: &'a [cl::Image; 2],
    last: &'a cl::Image,
    stages_left: usize,
}

impl<'a> Relay<'a> {
    /// Without a shared image, the result is left in the first of `scratch`.
    fn new(
        scratch: &'a [cl::Image; 2],
        frame: &'a Frame,
        earlier_stages: usize,
        colouring: &Colouring,
    ) -> Self {
        let last = if let Frame::Shared(image) = frame { image } else { &scratch[0] };
        let later_stages = usize::from(colouring.tone.is_some()) + usize::from(colouring.palette.is_some());
        Self { scratch, last, stages_left: earlier_stages + later_stages }
    }

    fn next(&mut self) -> (&'a cl::Image, &'a cl::Image) {
        let source = &self.scratch[self.stages_left % 2];
        self.stages_left -= 1;
        (source, if self.stages_left == 0 { self.last } else { &self.scratch[self.stages_left % 2] })
    }

    fn colour(&mut self, passes: &mut Passes, colouring: &Colouring, size: Size) -> cl::Result<()> {
        if let Some(plan) = &colouring.tone {
            let (source, target) = self.next();
            passes.tone(plan, size, source, target)?;
        }
        if let Some(plan) = &colouring.palette {
            let (source, target) = self.next();
            passes.palette(plan, size, source, target)?;
        }
        Ok(())
    }
}

impl DeviceRenderer {
    pub fn new(compute: &Compute) -> cl::Result<Self> {
        Ok(Self {
            compute: compute.clone(),
            passes: Passes::new(compute)?,
            scratch: [cl::Image::new(compute, [1, 1])?, cl::Image::new(compute, [1, 1])?],
            uploads: Vec::new(),
            longest_side: compute.device.limits.image_side.min(Image::LONGEST_SIDE as usize) as u32,
        })
    }

    pub fn read_memory(&self, start: usize, length: usize) -> cl::Result<Vec<u32>> {
        self.passes.memory.read_from(start, length)
    }

    /// Adds what `draw_cells` takes of the host's memory. A device other than a GPU has no memory of its own.
    pub fn add_need_of_cells(&self, need: MemoryNeed, lens: &Lens, glow: Option<&GlowPlan>) -> MemoryNeed {
        /// Its coverage, two memories and a colour.
        const BYTES_A_BLOCK: usize = 13;
        if self.compute.device.is_gpu {
            return need;
        }
        let buffers = BYTES_A_BLOCK * pixel_count(lens.blocks().size) + glow.map_or(0, GlowPlan::bytes);
        let size = [0, 1].map(|axis| lens.size[axis].max(lens.sheet.size[axis]));
        self.add_device_memory(need, lens, size, buffers)
    }

    /// The same for `draw_photo`, which also cuts what is past the device's limit into parts on the host.
    pub fn add_need_of_photo(&self, mut need: MemoryNeed, lens: &Lens, photo: &Arc<Image>) -> MemoryNeed {
        let part = |size: Size| size.map(|side| side.min(self.longest_side));
        let is_uploaded = self.uploads.iter().any(|upload| Arc::ptr_eq(photo, &upload.photo));
        if !is_uploaded && part(photo.size) != photo.size {
            need = need.plus_image(part(photo.size));
        }
        if part(lens.size) != lens.size {
            need = need.plus_image(part(lens.size));
        }
        if self.compute.device.is_gpu {
            return need;
        }
        let need = if is_uploaded { need } else { need.plus_image(photo.size) };
        self.add_device_memory(need, lens, part(lens.size), 0)
    }

    /// Adds scratch images of this size, and the buffers that are made along with them.
    fn add_device_memory(&self, need: MemoryNeed, lens: &Lens, size: Size, buffers: usize) -> MemoryNeed {
        let remap = lens.mapping.as_ref().and_then(|mapping| mapping.remap.as_ref());
        let buffers = buffers + remap.map_or(0, |remap| size_of_val(&remap.points[..]));
        let images = self.scratch.len() * pixel_count(capacity_for(size)) * size_of::<Rgba>();
        // A buffer is made a quarter larger than it was asked for.
        let bytes = images + buffers + buffers / 4;
        if holds(self.scratch[0].size, size) { need.plus_held(bytes) } else { need.plus(bytes) }
    }

    pub fn remember(&mut self, coverage: &Values<'_>, drawing: &Drawing) -> cl::Result<()> {
        self.passes.remember(coverage, drawing)?;
        self.compute.finish()
    }

    pub fn draw_cells(
        &mut self,
        coverage: Values<'_>,
        drawing: &Drawing,
        glow: Option<&GlowPlan>,
        warp: Option<(&Mapping, Size)>,
        colouring: &Colouring,
        frame: &mut Frame,
    ) -> cl::Result<()> {
        self.uploads.clear();
        let size = warp.map_or(drawing.size, |(_, size)| size);
        self.reserve([0, 1].map(|axis| size[axis].max(drawing.size[axis])))?;
        self.passes.upload_tables(glow, warp.map(|(mapping, _)| mapping), colouring)?;
        let stages = 1 + usize::from(glow.is_some()) + usize::from(warp.is_some());
        let mut relay = Relay::new(&self.scratch, frame, stages, colouring);
        self.passes.remember(&coverage, drawing)?;
        self.passes.draw(drawing, relay.next().1)?;
        if let Some(plan) = glow {
            let (source, target) = relay.next();
            self.passes.glow(plan, drawing.size, source, target)?;
        }
        if let Some((mapping, _)) = warp {
            let (source, target) = relay.next();
            self.passes.resample(mapping, size, Source::Sheet(source), target)?;
        }
        relay.colour(&mut self.passes, colouring, size)?;
        self.deliver(frame, size, [0, 0], size)
    }

    /// An output past the device's limit is drawn in parts.
    pub fn draw_photo(
        &mut self,
        after: &View,
        before: Option<&(u32, View)>,
        colouring: &Colouring,
        size: Size,
        frame: &mut Frame,
    ) -> cl::Result<()> {
        let photos = [&after.0, before.map_or(&after.0, |(_, view)| &view.0)];
        // Other sizes of the photo stay for as long as the host keeps them, so that zooming uploads each once.
        self.uploads.retain(|upload| Arc::strong_count(&upload.photo) > 1);
        let [after_upload, before_upload] = [self.upload(photos[0])?, self.upload(photos[1])?];
        self.passes.upload_tables(None, Some(&after.1), colouring)?;
        // Parts start where the dither's tile does.
        let side =
            (self.longest_side - self.longest_side % thresholds::SIDE as u32).max(thresholds::SIDE as u32);
        for (corner, part) in tiles(size, if matches!(frame, Frame::Shared(_)) { size } else { [side; 2] }) {
            self.reserve(part)?;
            let source = |upload: usize| Source::Photo(&self.uploads[upload].texture);
            let mut relay = Relay::new(&self.scratch, frame, 1, colouring);
            self.passes.resample(&after.1.cropped(corner), part, source(after_upload), relay.next().1)?;
            relay.colour(&mut self.passes, colouring, part)?;
            if let Some((columns, (_, mapping))) = before {
                let left_side = [columns.saturating_sub(corner[0]).min(part[0]), part[1]];
                self.passes.resample(
                    &mapping.cropped(corner),
                    left_side,
                    source(before_upload),
                    relay.last,
                )?;
            }
            self.deliver(frame, size, corner, part)?;
        }
        Ok(())
    }

    fn reserve(&mut self, size: Size) -> cl::Result<()> {
        self.scratch.iter_mut().try_for_each(|image| reserve(image, &self.compute, size))
    }

    /// Returns the photo's place among the uploads.
    fn upload(&mut self, photo: &Arc<Image>) -> cl::Result<usize> {
        if let Some(place) = self.uploads.iter().position(|upload| Arc::ptr_eq(photo, &upload.photo)) {
            return Ok(place);
        }
        self.uploads.push(Upload::new(&self.compute, photo, self.longest_side)?);
        Ok(self.uploads.len() - 1)
    }

    /// Waits for a part of the picture, and brings it to the host if the frame is there.
    fn deliver(&self, frame: &mut Frame, size: Size, corner: [u32; 2], part: Size) -> cl::Result<()> {
        let pixels: &mut [Rgba] = match frame {
            Frame::Shared(_) => return self.compute.finish(),
            Frame::Host(image) => &mut image.pixels,
            Frame::Pinned { memory, .. } => memory.pixels_mut(),
        };
        let below = &mut pixels[pixel_count([size[0], corner[1]])..];
        if part[0] == size[0] {
            return self.scratch[0].read(part, below);
        }
        let mut read = vec![[0; 4]; pixel_count(part)];
        self.scratch[0].read(part, &mut read)?;
        for (row, read) in below.chunks_mut(size[0] as usize).zip(read.chunks(part[0] as usize)) {
            row[corner[0] as usize..][..read.len()].copy_from_slice(read);
        }
        Ok(())
    }
}
