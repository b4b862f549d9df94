//! What the processor and an OpenCL device each do to carry out the plans for a picture.

use anyhow::Result;

use super::drawing::DrawingPlan;
use super::stack::plan::PassPlan;
use crate::frame::{Coverage, Frame};
use crate::picture::{MemoryNeed, Size};

/// Carries out plans, either on the processor (`NativeRenderer`) or on a device (`OpenClRenderer`).
///
/// A renderer owns the large buffers: each block's memory, the sheet, and the pictures between passes. It decides
/// nothing. [`RenderPipeline`](super::Chain) makes the plans, and for one picture calls `prepare`, then `update_memories` if
/// there are cells, and then `run`. Both forms must give the same pixels, apart from rounding.
pub trait Renderer: Send {
    /// The longest side, in pixels, of a picture that a pass can fill.
    fn longest_side(&self) -> u32;

    /// Whether coverage that lies on the device is read there, with no copy on the host.
    fn reads_device_coverage(&self) -> bool;

    /// Adds the host memory that this renderer's own buffers take. The coverage, the frame and the pictures
    /// between passes are counted elsewhere.
    fn add_need(&self, need: MemoryNeed, sizes: BufferSizes) -> MemoryNeed;

    /// Uploads what the passes of `plan` read besides each other's pictures.
    fn prepare(&mut self, plan: &PassPlan) -> Result<()>;

    /// Moves each block's age or trail on, and colours the block. `next` is the coverage one generation later.
    fn update_memories(
        &mut self,
        coverage: Coverage<'_>,
        next: Option<&[u8]>,
        drawing: &DrawingPlan,
    ) -> Result<()>;

    /// Draws the cells, runs the passes, and returns when the output is complete.
    fn run(&mut self, job: RenderJob<'_>) -> Result<()>;

    /// Waits for `update_memories`, where no `run` follows it.
    fn finish(&mut self) -> Result<()>;

    /// The memories of `count` blocks from block `start` on, in reading order.
    fn read_memories(&self, start: usize, count: usize) -> Result<Vec<u32>>;

    /// Drops the pictures that feedback stages kept from earlier steps.
    fn forget_echoes(&mut self);

    /// Pretends that one image holds no photo with a side longer than this.
    #[cfg(test)]
    fn tile_photos(&mut self, _side: u32) {}
}

/// One run of a plan's passes.
pub struct RenderJob<'a> {
    /// The cells to draw first, as `update_memories` left them. `None` for a plan that reads only photos.
    pub drawing: Option<&'a DrawingPlan>,
    pub plan: &'a PassPlan,
    /// Whether time has moved on by a step, so that the last run's pictures become the echoes.
    pub stepped: bool,
    /// The memory that is already granted for this picture. A refusal of more names the whole amount.
    pub held: MemoryNeed,
    /// Without an output, only the echoes move on.
    pub output: Option<RenderOutput<'a>>,
}

/// Where a finished picture goes.
pub struct RenderOutput<'a> {
    pub frame: &'a mut Frame,
    /// The picture's size. The frame may have room for more.
    pub size: Size,
}

/// The sizes on which a renderer's need of memory depends.
#[derive(Clone, Copy)]
pub struct BufferSizes {
    /// The columns and rows of blocks. Both are 0 for a photo.
    pub blocks: Size,
    /// The flat picture of the cells, if passes read it. Otherwise cells are drawn straight into the output.
    pub sheet: Option<Size>,
    pub output: Size,
}
