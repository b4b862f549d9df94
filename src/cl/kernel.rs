//! Programs, and the launch of their kernels.

use std::ffi::CString;
use std::fmt::{Display, Write as _};

use bytemuck::Pod;
use ocl::core::{
    self, ArgVal, KernelWorkGroupInfo, KernelWorkGroupInfoResult, ProgramInfo, ProgramInfoResult,
};

use super::{Buffer, Compute, Error, Image, Layers, NO_EVENT, NO_WAIT, Result};

/// Kernel files, after the constants that the host gives them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProgramSource {
    definitions: String,
    files: Vec<&'static str>,
}

impl ProgramSource {
    pub fn new(files: &[&'static str]) -> Self {
        Self { definitions: String::new(), files: files.to_vec() }
    }

    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        let _ = writeln!(self.definitions, "#define {name} {value}");
        self
    }

    /// Defines a list of floats, to stand between braces.
    pub fn define_floats(self, name: &str, values: &[f32]) -> Self {
        self.define(name, values.iter().map(|value| format!("{value:e}f")).collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone)]
pub struct Program(core::Program);

impl Program {
    pub(super) fn compile(compute: &Compute, source: &ProgramSource) -> Result<Self> {
        let text = CString::new(source.definitions.clone() + &source.files.concat())
            .map_err(|error| Error::Other(error.to_string()))?;
        Self::build(compute, core::create_program_with_source(&compute.context, &[text])?)
    }

    pub(super) fn from_binary(compute: &Compute, binary: &[u8]) -> Result<Self> {
        Self::build(
            compute,
            core::create_program_with_binary(&compute.context, &[compute.device.ids.1], &[binary])?,
        )
    }

    fn build(compute: &Compute, program: core::Program) -> Result<Self> {
        core::build_program(
            &program,
            Some(&[compute.device.ids.1]),
            &c"-cl-std=CL1.2 -w".to_owned(),
            None,
            None,
        )
        .map_err(|error| Error::Other(format!("a kernel did not compile: {}", Error::from(error))))?;
        Ok(Self(program))
    }

    pub(super) fn binary(&self) -> Option<Vec<u8>> {
        match core::get_program_info(&self.0, ProgramInfo::Binaries).ok()? {
            ProgramInfoResult::Binaries(binaries) => {
                binaries.into_iter().next().filter(|bytes| !bytes.is_empty())
            }
            _ => None,
        }
    }

    pub fn kernel(&self, compute: &Compute, name: &str) -> Result<Kernel> {
        let raw = core::create_kernel(&self.0, name)?;
        let info =
            core::get_kernel_work_group_info(&raw, compute.device.ids.1, KernelWorkGroupInfo::WorkGroupSize)?;
        let largest_group = if let KernelWorkGroupInfoResult::WorkGroupSize(size) = info { size } else { 1 };
        Ok(Kernel { raw, compute: compute.clone(), largest_group })
    }
}

pub struct Kernel {
    raw: core::Kernel,
    compute: Compute,
    pub largest_group: usize,
}

impl Kernel {
    /// Queues at least `items` work-items, in whole groups. Kernels ignore the surplus.
    pub fn launch(
        &mut self,
        items: [usize; 2],
        group: [usize; 2],
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        super::fault::check("launch")?;
        if items.contains(&0) {
            return Ok(());
        }
        for (index, argument) in (0..).zip(arguments) {
            core::set_kernel_arg(&self.raw, index, argument.value())?;
        }
        let whole = [items[0].next_multiple_of(group[0]), items[1].next_multiple_of(group[1]), 1];
        let (group, queue) = (Some([group[0], group[1], 1]), &self.compute.queue);
        // SAFETY: kernels come from this project's `kernels` folder, and touch only device memory, within
        // the sizes that they are given.
        unsafe { core::enqueue_kernel(queue, &self.raw, 2, None, &whole, group, NO_WAIT, NO_EVENT) }?;
        Ok(())
    }

    /// One work-item for each place in a rectangle.
    pub fn cover(&mut self, size: [u32; 2], arguments: &[&dyn Argument]) -> Result<()> {
        let across = self.largest_group.min(32);
        let group = [across, (self.largest_group / across).min(4)];
        self.launch(size.map(|side| side as usize), group, arguments)
    }
}

pub trait Argument {
    fn value(&self) -> ArgVal<'_>;
}

macro_rules! plain_arguments {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn value(&self) -> ArgVal<'_> {
                // SAFETY: the pointer and size describe `self`, which outlives the result.
                unsafe { ArgVal::from_raw(size_of::<Self>(), std::ptr::from_ref(self).cast(), false) }
            }
        }
    )*};
}

plain_arguments!(
    u32, i32, u64, i64, f32, [u32; 2], [i32; 2], [i64; 2], [f32; 2], [u32; 4], [i32; 4], [i64; 4], [f32; 4]
);

/// Memory that the work-items of a group share.
pub struct LocalBytes(pub usize);

impl Argument for LocalBytes {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::local::<u8>(&self.0)
    }
}

impl<T: Pod> Argument for Buffer<T> {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::mem(&self.raw)
    }
}

impl Argument for Image {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::mem(&self.raw)
    }
}

impl Argument for Layers {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::mem(&self.raw)
    }
}
