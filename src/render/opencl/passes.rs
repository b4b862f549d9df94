//! Launches the passes of a plan, and holds what they read besides each other's pictures.

use std::sync::Arc;

use super::memory::{MirroredBuffer, Texture, Uploads};
use super::program;
use crate::cl::{self, Argument, Buffer, Compute, Image, Kernel, Layers, Program};
use crate::picture::pixel_count;
use crate::render::stack::native::batch::Half;
use crate::render::stack::plan::{Head, Input, Pass, Plan};
use crate::render::stack::stages::kernel::{KernelCode, own_kernel};
use crate::render::stack::stages::warp::{Mapping, Remap};
use crate::render::stack::surfaces::Work;

/// Where a pass's numbers start in the table.
#[derive(Clone, Copy)]
struct Starts {
    head: i32,
    operations: i32,
}

pub struct Passes {
    compute: Compute,
    repeat: Kernel,
    shrink: Kernel,
    convolve: Kernel,
    resample: Kernel,
    own_kernels: Vec<(Arc<KernelCode>, Kernel)>,
    table: MirroredBuffer<f32>,
    starts: Vec<Starts>,
    is_translucent: bool,
    pub uploads: Uploads,
    remap: Option<Arc<Remap>>,
    remap_points: Buffer<[f32; 2]>,
    /// Stand-ins for what a kernel takes but does not read.
    no_image: Image,
    no_layers: Layers,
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
            starts: Vec::new(),
            is_translucent: false,
            uploads: Uploads::new(compute),
            remap: None,
            remap_points: Buffer::new(compute, 1)?,
            no_image: Image::new(compute, [1, 1])?,
            no_layers: Layers::new(compute, [1, 1], 2)?,
        })
    }

    /// Comes before the launches, since an upload between two of them would drain the queue.
    pub fn prepare(&mut self, plan: &Plan) -> anyhow::Result<()> {
        let mut table = Vec::new();
        self.starts.clear();
        self.is_translucent = plan.is_translucent;
        self.own_kernels.retain(|(code, _)| Arc::strong_count(code) > 1);
        self.uploads.drop_unused();
        for pass in &plan.passes {
            let head = table.len() as i32;
            match &pass.head {
                Head::Convolve { weights: numbers, .. } | Head::Kernel { constants: numbers, .. } => {
                    table.extend(numbers)
                }
                _ => {}
            }
            self.starts.push(Starts { head, operations: table.len() as i32 });
            for operation in &pass.operations {
                table.extend([
                    program::number_of(operation.kind) as f32,
                    operation.mix,
                    operation.numbers.len() as f32,
                ]);
                table.extend(&operation.numbers);
            }
            if let Input::Photo(photo) = &pass.source {
                self.uploads.add(photo)?;
            }
        }
        Ok(self.table.set(&table)?)
    }

    /// `sheet` and `frame` serve where the work has no source and no target.
    pub fn launch(&mut self, work: Work<'_, Image>, sheet: &Image, frame: &Image) -> cl::Result<()> {
        let (has_extra, Starts { head, operations }) = (work.has_extra(), self.starts[work.number]);
        let Work { pass, source, extra, target, .. } = work;
        let source = source.unwrap_or(sheet);
        if let (Head::Diffuse(targets), Some(target)) = (&pass.head, &target) {
            let mut pixels: Vec<Half> = bytemuck::zeroed_vec(pixel_count(pass.size));
            source.read(pass.size, &mut pixels)?;
            targets.diffuse(&mut pixels, pass.size[0] as usize, 255.0);
            return target.write(pass.size, &pixels);
        }
        // An echo's operation is always the last of its pass.
        let count = pass.operations.iter().filter(|operation| has_extra || !operation.reads_extra).count();
        let about = [operations, count as i32, self.is_translucent.into(), target.is_none().into()];
        let target = target.map_or(frame, |target| target);
        self.make_ready(pass)?;
        let tail: [&dyn Argument; 5] =
            [extra.unwrap_or(sheet), &self.table.buffer, &about, &pass.size, target];
        let launch =
            |kernel: &mut Kernel, first: &[&dyn Argument]| kernel.cover(pass.size, &[first, &tail].concat());
        match &pass.head {
            Head::Repeat(factor) => launch(&mut self.repeat, &[source, factor]),
            Head::Shrink(factor) => launch(&mut self.shrink, &[source, factor]),
            Head::Convolve { weights, is_down } => launch(
                &mut self.convolve,
                &[source, &[head, weights.len() as i32 / 2, (!is_down).into(), (*is_down).into()]],
            ),
            Head::Resample(mapping) => {
                let texture =
                    if let Input::Photo(photo) = &pass.source { self.uploads.find(photo) } else { None };
                let (image, layers, tile) = match texture {
                    None => (source, &self.no_layers, [0; 2]),
                    Some(Texture::Whole(image)) => (image, &self.no_layers, [0; 2]),
                    Some(Texture::Tiled(layers, tile)) => (&self.no_image, layers, *tile),
                };
                let Mapping { origin, gain, offset, source: sides, borders, caps, .. } = &**mapping;
                launch(
                    &mut self.resample,
                    &[
                        image,
                        layers,
                        &[sides[0], sides[1], tile[0], tile[1]],
                        &[
                            mapping.sampling as u32,
                            borders[0] as u32,
                            borders[1] as u32,
                            mapping.is_premultiplied.into(),
                        ],
                        &u32::from(mapping.averages_footprints()),
                        &(mapping.shape as u32),
                        &mapping.parameters,
                        &mapping.canvas,
                        origin,
                        &mapping.pixel,
                        &[gain[0], gain[1], offset[0], offset[1]],
                        &self.remap_points,
                        &mapping.remap.as_ref().map_or([0; 2], |remap| remap.size),
                        &mapping.backdrop,
                        &mapping.haze,
                        &caps[0],
                        &caps[1],
                    ],
                )
            }
            Head::Kernel { code, seconds, .. } => {
                let mut kernels = self.own_kernels.iter_mut().filter(|(known, _)| Arc::ptr_eq(known, code));
                kernels.try_for_each(|(_, kernel)| {
                    kernel.cover(pass.size, &[source, &self.table.buffer, &head, seconds, &about[2], target])
                })
            }
            Head::Diffuse(_) => Ok(()),
        }
    }

    fn make_ready(&mut self, pass: &Pass) -> cl::Result<()> {
        match &pass.head {
            Head::Resample(mapping)
                if let Some(remap) = &mapping.remap
                    && self.remap != mapping.remap =>
            {
                self.remap_points.write(&remap.points)?;
                self.remap = Some(remap.clone());
            }
            Head::Kernel { code, .. }
                if !self.own_kernels.iter().any(|(known, _)| Arc::ptr_eq(known, code)) =>
            {
                self.own_kernels.push((code.clone(), own_kernel(&self.compute, code)?));
            }
            _ => {}
        }
        Ok(())
    }
}
