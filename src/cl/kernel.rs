//! Kernels, and their launch.

use ocl::core::{self, KernelInfo, KernelInfoResult, KernelWorkGroupInfo, KernelWorkGroupInfoResult};

use super::{Argument, Compute, Error, NO_EVENT, NO_WAIT, Program, Result};

/// The work for each compute unit in one launch, in operations on words. The weakest GPUs take a tenth of a second
/// over it, and a desktop's driver resets a GPU that is busy for two seconds.
pub const OPERATIONS_PER_LAUNCH: f64 = 1e9;

#[cfg(test)]
thread_local!(pub static SPLITS_ALL: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// One function of a compiled program, bound to the queue on which it runs.
///
/// The driver remembers a kernel's arguments without keeping their memory alive. So each launch must give every
/// argument anew, and borrows the kernel exclusively from setting them until the work is queued.
///
/// The kernel's text is trusted as an `unsafe` block is. Nothing here can tell whether it stays within its
/// buffers, or whether each argument has the type that the text declares.
pub struct Kernel {
    raw: core::Kernel,
    compute: Compute,
    /// The most work-items that one group of this kernel can have.
    pub largest_group: usize,
    argument_count: usize,
    /// A launch of more work-items than this is queued in parts.
    max_items_per_part: usize,
}

impl Kernel {
    pub fn new(compute: &Compute, program: &Program, name: &str) -> Result<Self> {
        let raw = core::create_kernel(&program.0, name)?;
        let info = core::get_kernel_work_group_info(
            &raw,
            compute.device.ids.device,
            KernelWorkGroupInfo::WorkGroupSize,
        )?;
        let largest_group = if let KernelWorkGroupInfoResult::WorkGroupSize(size) = info { size } else { 1 };
        let KernelInfoResult::NumArgs(argument_count) = core::get_kernel_info(&raw, KernelInfo::NumArgs)?
        else {
            return Err(Error::Other(format!("the kernel {name} did not report its arguments")));
        };
        Ok(Self {
            raw,
            compute: compute.clone(),
            largest_group,
            argument_count: argument_count as usize,
            max_items_per_part: usize::MAX,
        })
    }

    /// Splits later launches into parts of about `OPERATIONS_PER_LAUNCH`, so that a driver's watchdog does not end them. The
    /// kernel must then take its place along its last axis from `get_global_id`, as `get_group_id` starts from 0 in each part.
    pub fn limit_launches(&mut self, operations_per_item: usize) {
        let items_per_unit = OPERATIONS_PER_LAUNCH / operations_per_item.max(1) as f64;
        self.max_items_per_part = (items_per_unit * f64::from(self.compute.device.compute_units)) as usize;
        #[cfg(test)]
        if SPLITS_ALL.get() {
            self.max_items_per_part = 1;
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
        self.set_arguments(arguments)?;

        let queue = &self.compute.queue;
        let whole = [items[0].next_multiple_of(group[0]), items[1].next_multiple_of(group[1]), 1];
        let group = [group[0], group[1], 1];
        // Parts are cut along the last axis that has more than one item.
        let axis = usize::from(whole[1] > 1);
        let lines_that_fit = self.max_items_per_part / whole[1 - axis];
        let part_length = lines_that_fit.clamp(1, whole[axis]).next_multiple_of(group[axis]);
        for first in (0..whole[axis]).step_by(part_length) {
            let mut offset = [0; 3];
            offset[axis] = first;
            let mut part = whole;
            part[axis] = part_length.min(whole[axis] - first);
            // SAFETY: every argument was just set from a value that is still borrowed. The kernels of this
            // project's `kernels` folder touch only device memory, within the sizes that they are given, and a
            // user's own kernel runs only with their consent.
            unsafe {
                core::enqueue_kernel(queue, &self.raw, 2, Some(offset), &part, Some(group), NO_WAIT, NO_EVENT)
            }?;
            if part_length < whole[axis] {
                // A watchdog times all that the driver has sent as one batch.
                core::flush(queue)?;
            }
        }
        Ok(())
    }

    /// Queues one work-item for each place in a rectangle.
    pub fn cover(&mut self, size: [u32; 2], arguments: &[&dyn Argument]) -> Result<()> {
        let across = self.largest_group.min(32);
        let group = [across, (self.largest_group / across).min(4)];
        self.launch(size.map(|side| side as usize), group, arguments)
    }

    fn set_arguments(&mut self, arguments: &[&dyn Argument]) -> Result<()> {
        // An argument that was left out would keep its value from the last launch, which may have been freed.
        if arguments.len() != self.argument_count {
            let given = arguments.len();
            return Err(Error::Other(format!(
                "a kernel takes {} arguments, not {given}",
                self.argument_count
            )));
        }
        for (index, argument) in (0..).zip(arguments) {
            core::set_kernel_arg(&self.raw, index, argument.value())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl::{Buffer, ProgramSource};

    #[test]
    #[ignore = "needs an OpenCL device"]
    fn a_launch_cannot_use_a_buffer_left_from_the_one_before() {
        let compute = Compute::for_tests();
        let source = ProgramSource::new(&["kernel void put(uint value, global uint *to) { *to = value; }"]);
        let mut kernel = Kernel::new(&compute, &compute.program(&source).unwrap(), "put").unwrap();
        let buffer = Buffer::<u32>::new(&compute, 1).unwrap();
        kernel.launch([1, 1], [1, 1], &[&7_u32, &buffer]).unwrap();
        assert_eq!(buffer.read(1).unwrap(), [7]);

        drop(buffer);
        let error = kernel.launch([1, 1], [1, 1], &[&8_u32]).unwrap_err();
        assert_eq!(error.to_string(), "a kernel takes 2 arguments, not 1");
    }
}
