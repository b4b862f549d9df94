//! Kernels, and their launch.

use bytemuck::Pod;
use ocl::core::{self, ArgVal, KernelWorkGroupInfo, KernelWorkGroupInfoResult};

use super::{Buffer, Compute, Image, Layers, NO_EVENT, NO_WAIT, Program, Result};

#[cfg(test)]
thread_local!(pub static SPLITS_ALL: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

pub struct Kernel {
    raw: core::Kernel,
    compute: Compute,
    pub largest_group: usize,
    most_items: usize,
}

impl Kernel {
    pub fn new(compute: &Compute, program: &Program, name: &str) -> Result<Self> {
        let raw = core::create_kernel(&program.0, name)?;
        let info =
            core::get_kernel_work_group_info(&raw, compute.device.ids.1, KernelWorkGroupInfo::WorkGroupSize)?;
        let largest_group = if let KernelWorkGroupInfoResult::WorkGroupSize(size) = info { size } else { 1 };
        Ok(Self { raw, compute: compute.clone(), largest_group, most_items: usize::MAX })
    }

    /// Has larger launches made in parts of so many work-items for each compute unit. The kernel must then take
    /// its place along its last axis from `get_global_id`, as `get_group_id` starts from 0 in each part.
    pub fn limit_launches(&mut self, items_a_unit: f64) {
        self.most_items = (items_a_unit * f64::from(self.compute.device.compute_units)) as usize;
        #[cfg(test)]
        if SPLITS_ALL.get() {
            self.most_items = 1;
        }
    }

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
        let (axis, queue) = (usize::from(whole[1] > 1), &self.compute.queue);
        let share = (self.most_items / whole[1 - axis]).clamp(1, whole[axis]).next_multiple_of(group[axis]);
        for first in (0..whole[axis]).step_by(share) {
            let (mut offset, mut part, group) = ([0; 3], whole, Some([group[0], group[1], 1]));
            (offset[axis], part[axis]) = (first, share.min(whole[axis] - first));
            // SAFETY: kernels come from this project's `kernels` folder, and touch only device memory, within
            // the sizes that they are given. A user's own kernel runs only with their consent.
            unsafe {
                core::enqueue_kernel(queue, &self.raw, 2, Some(offset), &part, group, NO_WAIT, NO_EVENT)
            }?;
            if share < whole[axis] {
                // A watchdog times all that the driver has sent as one batch.
                core::flush(queue)?;
            }
        }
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
    u32, i32, u64, i64, f32, [u32; 2], [i32; 2], [i64; 2], [f32; 2], [u32; 4], [i32; 4], [i64; 4], [f32; 4],
    [u32; 8]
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
