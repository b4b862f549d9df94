//! Runs the passes of a plan on the processor, one after another.

use anyhow::Result;

use super::batch::{self, HalfPixel, HostPicture, Pixels};
use super::pass_job::PassJob;
use super::traces::Traces;
use crate::picture::{MemoryNeed, Rgba, Size, pixel_count};
use crate::render::stack::plan::{PassHead, PassInput, PassPlan};
use crate::render::stack::stages::kernel::HostedRun;
use crate::render::stack::stages::palette::diffuse;
use crate::render::stack::surfaces::{PassWork, Surfaces};

/// A picture between two passes.
struct Surface {
    size: Size,
    pixels: Vec<HalfPixel>,
}

impl Surface {
    fn picture(&self) -> HostPicture<'_> {
        HostPicture { pixels: Pixels::Halves(&self.pixels), size: self.size }
    }
}

/// Runs plans on the processor, and keeps what one run can use of the last: the pictures between passes, the echoes
/// among them, and the traces of a globe or a map.
#[derive(Default)]
pub struct NativeRunner {
    surfaces: Surfaces<Surface>,
    traces: Traces,
}

impl NativeRunner {
    pub fn forget_echoes(&mut self) {
        self.surfaces.forget_echoes();
    }

    /// Runs `plan` into `output`. Without an output, only the echoes move on. `held` is the memory that is already
    /// granted, which a refusal of more also counts.
    pub fn run(
        &mut self,
        plan: &PassPlan,
        sheet: HostPicture<'_>,
        stepped: bool,
        held: MemoryNeed,
        output: Option<&mut [Rgba]>,
    ) -> Result<()> {
        self.traces.follow(plan);
        let mut need = held;
        let make_surface = |size: Size| {
            need = need.plus(pixel_count(size) * size_of::<HalfPixel>()).granted()?;
            Ok(Surface { size, pixels: bytemuck::zeroed_vec(pixel_count(size)) })
        };
        let has_frame = output.is_some();
        let output = output.unwrap_or_default();
        self.surfaces.run(plan, stepped, has_frame, make_surface, |work| {
            run_pass(work, plan, sheet, &self.traces, output)
        })
    }
}

/// `sheet` and `output` serve where the work has no source and no target.
fn run_pass(
    work: PassWork<'_, Surface>,
    plan: &PassPlan,
    sheet: HostPicture<'_>,
    traces: &Traces,
    output: &mut [Rgba],
) -> Result<()> {
    let has_extra = work.has_extra();
    let PassWork { number, pass, source, extra, target } = work;
    let is_translucent = plan.is_translucent;
    let extra = extra.map_or(sheet, Surface::picture);
    let mut source = match &pass.source {
        PassInput::Photo(photo) => HostPicture { pixels: Pixels::Bytes(&photo.pixels), size: photo.size },
        _ => source.map_or(sheet, Surface::picture),
    };
    // A user's kernel has no twin. It runs on a device, and the pass then only copies its result.
    let kernel_result;
    if let PassHead::Kernel { code, constants, seconds } = &pass.head {
        let run = HostedRun { code, constants, seconds: *seconds, is_translucent };
        kernel_result = run.apply(source, pass.size)?;
        source = HostPicture { pixels: Pixels::Halves(&kernel_result), size: pass.size };
    }
    let job = PassJob { pass, source, extra, has_extra, traces: traces.of_pass(number), is_translucent };
    let Some(target) = target else {
        job.fill(output, |batch, pixels| batch::store_bytes(batch, pixels));
        return Ok(());
    };
    if let PassHead::Diffuse(targets) = &pass.head
        && let Pixels::Halves(pixels) = source.pixels
    {
        diffuse(targets, pixels, &mut target.pixels, pass.size[0] as usize, 1.0);
    } else {
        job.fill(&mut target.pixels, |batch, pixels| {
            if is_translucent {
                batch::premultiply(batch);
            }
            batch::store_halves(batch, pixels);
        });
    }
    Ok(())
}
