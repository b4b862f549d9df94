//! A user's kernel on an OpenCL device.

use anyhow::{anyhow, bail};
use rayon::prelude::*;

use super::KernelCode;
use crate::cl::{self, Buffer, Compute, Image, Kernel, ProgramSource};
use crate::picture::{Size, pixel_count};
use crate::render::stack::native::batch::{HalfPixel, HostPicture, Pixels, half, of_half};

const AROUND_OWN_KERNEL: &str = include_str!("../../../../../kernels/own_kernel.cl");
/// The line of `AROUND_OWN_KERNEL` that the user's text replaces.
const PLACEHOLDER: &str = "THE USER'S FILE";

/// Compiles a user's kernel. It is a program of its own, so that the user's names cannot clash with ours.
pub fn own_kernel(compute: &Compute, code: &KernelCode) -> cl::Result<Kernel> {
    let text = AROUND_OWN_KERNEL.replace(PLACEHOLDER, &code.text);
    Kernel::new(compute, &compute.program(&ProgramSource::of_user(text))?, "lifelens_own_kernel")
}

/// Gives the code ready to run on the device that is in use, or on any driver if none is. A fault names its line.
pub fn compile_kernel(in_use: Option<&Compute>, code: KernelCode) -> anyhow::Result<KernelCode> {
    let compute = match in_use {
        Some(compute) => compute.clone(),
        None => Compute::for_own_kernels().map_err(|cause| anyhow!(needs_driver(&cause)))?,
    };
    match own_kernel(&compute, &code) {
        Ok(_) => Ok(KernelCode { compute: Some(compute), ..code }),
        Err(cl::Error::Compilation(log)) => bail!(explain_fault(&log, code.text.lines().count())),
        Err(error) => Err(error.into()),
    }
}

/// Words the first fault in a compiler's log for the author of a file that ends at `last_line`.
fn explain_fault(log: &str, last_line: usize) -> String {
    let fault = log.lines().find(|line| line.contains("error")).unwrap_or(log);
    match locate_fault(fault) {
        Some((line, rest)) if line <= last_line => {
            let after_column = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
            let cause = after_column.trim().trim_start_matches("error: ");
            // A macro's expansion is told in angle brackets before the cause.
            format!("line {line}: {}", cause.rsplit(">: ").next().unwrap_or(cause))
        }
        _ if log.contains("shade_with") => {
            "it needs the function float4 shade(read_only image2d_t source, float2 position, float time)"
                .to_owned()
        }
        Some(_) => format!("line {last_line}: the file ends in the middle of something"),
        None => fault.trim().to_owned(),
    }
}

/// Finds `:LINE:` in a compiler's message. Returns that line as the user's file counts it, and the text after it.
fn locate_fault(fault: &str) -> Option<(usize, &str)> {
    // NVIDIA's compiler ignores `#line`, so lines are counted from the top of the whole source.
    let lines_before = AROUND_OWN_KERNEL.lines().take_while(|line| *line != PLACEHOLDER).count();
    fault.match_indices(':').find_map(|(colon, _)| {
        let (line, rest) = fault[colon + 1..].split_once(':')?;
        let line: usize = line.parse().ok()?;
        Some((line.checked_sub(lines_before)?, rest))
    })
}

/// What to tell the user when no device could be opened for a kernel.
fn needs_driver(cause: &cl::Error) -> String {
    format!("it needs OpenCL, but {cause}; install your GPU's driver, or PoCL to run it on the processor")
}

/// One use of a kernel, among stages that run on the processor.
pub struct HostedRun<'a> {
    pub code: &'a KernelCode,
    pub constants: &'a [f32],
    pub seconds: f32,
    pub is_translucent: bool,
}

impl HostedRun<'_> {
    /// Sends the picture to the device that compiled the code, and fetches the result. Channels go up to 255 on the
    /// host, and up to 1 on the device.
    pub fn apply(&self, source: HostPicture<'_>, size: Size) -> cl::Result<Vec<HalfPixel>> {
        let not_compiled = || cl::Error::Other("the kernel has not been compiled".to_owned());
        let compute = self.code.compute.as_ref().ok_or_else(not_compiled)?;
        let to_device = |channel: f32| half(channel / 255.0) as u16;
        let pixels: Vec<HalfPixel> = match source.pixels {
            Pixels::Bytes(pixels) => {
                pixels.par_iter().map(|pixel| pixel.map(f32::from).map(to_device)).collect()
            }
            Pixels::Halves(pixels) => {
                pixels.par_iter().map(|pixel| pixel.map(|bits| to_device(of_half(bits.into())))).collect()
            }
        };
        let input = Image::of_halves(compute, source.size)?;
        input.write(source.size, &pixels)?;
        let mut constants = Buffer::new(compute, self.constants.len().max(1))?;
        if !self.constants.is_empty() {
            constants.write(self.constants)?;
        }
        let output = Image::of_halves(compute, size)?;
        let is_translucent = i32::from(self.is_translucent);
        let table_start = 0_i32;
        let mut kernel = own_kernel(compute, self.code)?;
        kernel.cover(size, &[&input, &constants, &table_start, &self.seconds, &is_translucent, &output])?;
        let mut result = pixels;
        result.resize(pixel_count(size), HalfPixel::default());
        output.read(size, &mut result)?;
        let to_host = |bits: u16| half(255.0 * of_half(bits.into())) as u16;
        result.par_iter_mut().for_each(|pixel| *pixel = pixel.map(to_host));
        Ok(result)
    }
}
