//! Launches the passes of a plan, and holds what they read besides each other's pictures.

use std::sync::Arc;

use super::memory::{MirroredBuffer, PhotoTexture, Uploads};
use super::program;
use crate::cl::{self, Argument, Buffer, Compute, Image, ImageLayers, Kernel, Program};
use crate::picture::pixel_count;
use crate::render::stack::native::batch::HalfPixel;
use crate::render::stack::plan::{Pass, PassHead, PassInput, PassPlan, PixelOperation};
use crate::render::stack::stages::kernel::{KernelCode, own_kernel};
use crate::render::stack::stages::palette::diffuse;
use crate::render::stack::stages::warp::{Mapping, Remap};
use crate::render::stack::surfaces::PassWork;

/// Where a pass's numbers start in the table.
#[derive(Clone, Copy)]
struct TableOffsets {
    head: i32,
    operations: i32,
}

/// The kernels that run the passes of a stack, with what they read on the device.
///
/// `prepare` packs the numbers of a whole plan into one table, and uploads its photos. `launch` may then be given
/// the passes of that plan, and of no other.
pub struct Passes {
    compute: Compute,
    repeat: Kernel,
    shrink: Kernel,
    convolve: Kernel,
    resample: Kernel,
    /// The user's kernels. Each is kept for as long as something else holds its code.
    own_kernels: Vec<(Arc<KernelCode>, Kernel)>,
    /// For each pass, the numbers of its head and then of its operations, as `kernels/passes.cl` reads them.
    table: MirroredBuffer<f32>,
    /// One for each pass.
    offsets: Vec<TableOffsets>,
    is_translucent: bool,
    pub uploads: Uploads,
    /// The coordinate grid whose points are in `remap_points`.
    remap: Option<Arc<Remap>>,
    remap_points: Buffer<[f32; 2]>,
    /// Stand-ins for what a kernel takes but does not read.
    no_image: Image,
    no_layers: ImageLayers,
}

impl Passes {
    pub fn new(compute: &Compute, program: &Program) -> cl::Result<Self> {
        Ok(Self {
            compute: compute.clone(),
            repeat: Kernel::new(compute, program, "repeat")?,
            shrink: Kernel::new(compute, program, "shrink")?,
            convolve: Kernel::new(compute, program, "convolve")?,
            resample: Kernel::new(compute, program, "resample")?,
            own_kernels: Vec::new(),
            table: MirroredBuffer::new(compute)?,
            offsets: Vec::new(),
            is_translucent: false,
            uploads: Uploads::new(compute),
            remap: None,
            remap_points: Buffer::new(compute, 1)?,
            no_image: Image::new(compute, [1, 1])?,
            no_layers: ImageLayers::new(compute, [1, 1], 2)?,
        })
    }

    /// Uploads a plan's numbers and photos. It comes before the launches, since an upload between two of them would
    /// drain the queue.
    pub fn prepare(&mut self, plan: &PassPlan) -> anyhow::Result<()> {
        let mut table = Vec::new();
        self.offsets.clear();
        self.is_translucent = plan.is_translucent;
        self.own_kernels.retain(|(code, _)| Arc::strong_count(code) > 1);
        self.uploads.drop_unused();
        for pass in &plan.passes {
            let head = table.len() as i32;
            match &pass.head {
                PassHead::Convolve { weights, .. } => table.extend(weights),
                PassHead::Kernel { constants, .. } => table.extend(constants),
                _ => {}
            }
            self.offsets.push(TableOffsets { head, operations: table.len() as i32 });
            for operation in &pass.operations {
                table.extend([
                    program::number_of(operation.kind) as f32,
                    operation.mix,
                    operation.numbers.len() as f32,
                ]);
                table.extend(&operation.numbers);
            }
            if let PassInput::Photo(photo) = &pass.source {
                self.uploads.add(photo)?;
            }
        }
        Ok(self.table.set(&table)?)
    }

    /// Queues one pass. `sheet` and `frame` serve where the work has no source and no target.
    pub fn launch(&mut self, work: PassWork<'_, Image>, sheet: &Image, frame: &Image) -> cl::Result<()> {
        let has_extra = work.has_extra();
        let offsets = self.offsets[work.number];
        let PassWork { pass, source, extra, target, .. } = work;
        let source = source.unwrap_or(sheet);
        if let PassHead::Diffuse(targets) = &pass.head
            && let Some(target) = &target
        {
            let mut pixels: Vec<HalfPixel> = bytemuck::zeroed_vec(pixel_count(pass.size));
            source.read(pass.size, &mut pixels)?;
            let mut dithered = bytemuck::zeroed_vec(pixels.len());
            diffuse(targets, &pixels, &mut dithered, pass.size[0] as usize, 255.0);
            return target.write(pass.size, &dithered);
        }
        // An echo's operation is always the last of its pass, so a smaller count leaves just that one out.
        let count = pass.operations.iter().filter(|operation| has_extra || !operation.reads_extra).count();
        let is_translucent = i32::from(self.is_translucent);
        let writes_bytes = i32::from(target.is_none());
        let summary = [offsets.operations, count as i32, is_translucent, writes_bytes];
        let target = target.as_deref().unwrap_or(frame);
        self.load_head(&pass.head)?;

        // These are the parameters that the macro `PASS` declares.
        let shared: [&dyn Argument; 5] =
            [extra.unwrap_or(sheet), &self.table.buffer, &summary, &pass.size, target];
        let operations = operations_per_pixel(pass);
        let launch = |kernel: &mut Kernel, own: &[&dyn Argument]| {
            kernel.limit_launches(operations);
            kernel.cover(pass.size, &[own, &shared].concat())
        };
        match &pass.head {
            PassHead::Repeat(pitch) => launch(&mut self.repeat, &[source, &[pitch.pixels, pitch.squares]]),
            PassHead::Shrink(pitch) => launch(&mut self.shrink, &[source, &[pitch.pixels, pitch.squares]]),
            PassHead::Convolve { weights, is_down } => {
                let reach = weights.len() as i32 / 2;
                let [across, down] = if *is_down { [0, 1] } else { [1, 0] };
                launch(&mut self.convolve, &[source, &[offsets.head, reach, across, down]])
            }
            PassHead::Resample(mapping) => {
                let texture =
                    if let PassInput::Photo(photo) = &pass.source { self.uploads.find(photo) } else { None };
                let (image, layers, tile) = match texture {
                    None => (source, &self.no_layers, [0; 2]),
                    Some(PhotoTexture::Whole(image)) => (image, &self.no_layers, [0; 2]),
                    Some(PhotoTexture::Tiled(layers, tile)) => (&self.no_image, layers, *tile),
                };
                let Mapping { gain, offset, borders, caps: [north, south], .. } = &**mapping;
                let layout = [mapping.source[0], mapping.source[1], tile[0], tile[1]];
                let method = [
                    mapping.sampling as u32,
                    borders[0] as u32,
                    borders[1] as u32,
                    mapping.is_premultiplied.into(),
                ];
                let averages = u32::from(mapping.averages_footprints());
                let placing = [gain[0], gain[1], offset[0], offset[1]];
                let remap_size = mapping.remap.as_ref().map_or([0; 2], |remap| remap.size);
                launch(
                    &mut self.resample,
                    &[
                        image,
                        layers,
                        &layout,
                        &method,
                        &averages,
                        &(mapping.shape as u32),
                        &mapping.parameters,
                        &mapping.canvas,
                        &mapping.origin,
                        &mapping.pixel,
                        &placing,
                        &self.remap_points,
                        &remap_size,
                        &mapping.backdrop,
                        &mapping.haze,
                        north,
                        south,
                    ],
                )
            }
            PassHead::Kernel { code, seconds, .. } => {
                let found = self.own_kernels.iter_mut().find(|(known, _)| Arc::ptr_eq(known, code));
                let Some((_, kernel)) = found else { return Ok(()) };
                kernel.limit_launches(operations);
                kernel.cover(
                    pass.size,
                    &[source, &self.table.buffer, &offsets.head, seconds, &is_translucent, target],
                )
            }
            PassHead::Diffuse(_) => Ok(()),
        }
    }

    /// Uploads a head's coordinate grid or compiles its kernel, unless that is done already.
    fn load_head(&mut self, head: &PassHead) -> cl::Result<()> {
        match head {
            PassHead::Resample(mapping) => {
                if let Some(remap) = &mapping.remap
                    && self.remap != mapping.remap
                {
                    self.remap_points.write(&remap.points)?;
                    self.remap = Some(remap.clone());
                }
            }
            PassHead::Kernel { code, .. } => {
                let is_compiled = self.own_kernels.iter().any(|(known, _)| Arc::ptr_eq(known, code));
                if !is_compiled {
                    let kernel = own_kernel(&self.compute, code)?;
                    self.own_kernels.push((code.clone(), kernel));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// About the most work that one pixel of a pass takes.
fn operations_per_pixel(pass: &Pass) -> usize {
    const READ: usize = 20;
    let head = match &pass.head {
        PassHead::Repeat(_) | PassHead::Diffuse(_) => READ,
        PassHead::Shrink(pitch) => READ * (pitch.pixels.div_ceil(pitch.squares) as usize).pow(2),
        PassHead::Convolve { weights, .. } => READ * weights.len(),
        PassHead::Resample(_) => 100 * READ,
        // Nothing is known of a user's kernel, so it is taken to be a long one.
        PassHead::Kernel { .. } => 2500 * READ,
    };
    // An operation that searches its numbers, as a palette does, has a few hundred. A longer table is only looked up in.
    let of_operation = |operation: &PixelOperation| 200 + 4 * operation.numbers.len().min(1024);
    head + pass.operations.iter().map(of_operation).sum::<usize>()
}
