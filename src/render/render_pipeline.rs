//! Draws cells or a photo through a look, on a device or natively, and keeps what must last from one picture
//! to the next.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::cpu::NativeRenderer;
use super::drawing::{DrawingPlanner, MemoryUpdate};
use super::opencl::OpenClRenderer;
use super::reduction::Reductions;
use super::renderer::{BufferSizes, RenderJob, RenderOutput, Renderer};
use super::stack::LookBlend;
use super::stack::plan::{PassHead, PassInput, PassPlan};
use super::{FramePlan, Look, Timecode, motion};
use crate::cl::Compute;
use crate::frame::{Coverage, Frame, Values};
use crate::life::Transition;
use crate::picture::{Blocks, Image, MemoryNeed, Size, pixel_count};

/// Draws one sequence of pictures, such as those of a pane or of a film.
///
/// It makes the plans for each picture, checks that there is memory for it, and hands the work to its renderer.
/// Ages, trails and echoes carry over from each picture to the next, so call `forget` when the next one does not
/// follow from the last. `remembered` always describes the memories that the renderer holds, or is empty.
pub struct RenderPipeline {
    renderer: Box<dyn Renderer>,
    /// The blocks whose ages and trails the renderer holds.
    remembered: Blocks,
    /// The rule that those blocks were drawn under.
    pub(super) transition: Transition,
    /// The last picture redrew the same blocks without a step, so the renderer still holds the memories from
    /// before it.
    is_redrawn: bool,
    /// The coverage one generation on, which the next picture uses up.
    next_coverage: Option<Vec<u8>>,
    planner: DrawingPlanner,
    reductions: Reductions,
}

/// One picture of cells.
struct CellScene<'a> {
    look: &'a Look,
    frame_plan: &'a FramePlan,
    coverage: Coverage<'a>,
    /// Whether the generation has moved on since the last picture.
    stepped: bool,
}

/// How much of a picture of cells is made.
enum CellGoal<'a> {
    /// Only ages and trails move on.
    Memories,
    /// The passes also run, as far as the last echo.
    Echoes,
    Frame(&'a mut Frame),
}

impl RenderPipeline {
    /// Draws on the processor.
    pub fn native() -> Self {
        Self::with_renderer(NativeRenderer::default())
    }

    /// Without a device, the pipeline is native.
    pub fn new(compute: Option<&Compute>) -> Result<Self> {
        match compute {
            Some(compute) => Ok(Self::with_renderer(OpenClRenderer::new(compute)?)),
            None => Ok(Self::native()),
        }
    }

    /// A native pipeline that already holds these memories.
    pub(super) fn remembering(blocks: Blocks, memories: Vec<u32>) -> Self {
        Self { remembered: blocks, ..Self::with_renderer(NativeRenderer::with_memories(memories)) }
    }

    fn with_renderer(renderer: impl Renderer + 'static) -> Self {
        Self {
            renderer: Box::new(renderer),
            remembered: Blocks::default(),
            transition: Transition::default(),
            is_redrawn: false,
            next_coverage: None,
            planner: DrawingPlanner::default(),
            reductions: Reductions::default(),
        }
    }

    /// The blocks that were last drawn, and the memories of at most `max_rows` of their middle rows.
    pub(super) fn middle_memories(&self, max_rows: usize) -> Result<(Blocks, Vec<u32>)> {
        let [width, height] = self.remembered.size.map(|side| side as usize);
        let rows = height.min(max_rows);
        let start = (height - rows) / 2 * width;
        let count = rows * width;
        let memories = if count == 0 { Vec::new() } else { self.renderer.read_memories(start, count)? };
        Ok((self.remembered, memories))
    }

    /// Pretends that the device holds no larger photo in one image.
    #[cfg(test)]
    pub(super) fn tile_photos(&mut self, side: u32) {
        self.renderer.tile_photos(side);
    }

    /// Drops ages, trails and echoes.
    pub fn forget(&mut self) {
        self.forget_cells();
        self.renderer.forget_echoes();
    }

    /// Drops ages and trails, but keeps the echoes.
    pub fn forget_cells(&mut self) {
        self.remembered = Blocks::default();
    }

    /// Gives the next picture the coverage of the next generation, to fade towards or else to mark the changes.
    pub fn set_next_coverage(&mut self, coverage: Vec<u8>) {
        self.next_coverage = Some(coverage);
    }

    /// Moves ages and trails on as `draw_cells` would, and the echoes if asked, but makes no picture.
    pub fn advance_memories(
        &mut self,
        look: &Look,
        frame_plan: &FramePlan,
        coverage: Coverage<'_>,
        stepped: bool,
        has_echoes: bool,
    ) -> Result<()> {
        // The frame that will follow is counted, so that a refusal comes early and names the whole amount.
        let held = self.need_of_cells(frame_plan, &coverage).plus_image(frame_plan.size).granted()?;
        let goal = if has_echoes && !frame_plan.plan.echoes.is_empty() {
            CellGoal::Echoes
        } else {
            CellGoal::Memories
        };
        self.run_cells(CellScene { look, frame_plan, coverage, stepped }, goal, held)
    }

    /// Draws cells into `frame`. Unless the generation has `stepped` since the last call, this picture takes the
    /// place of that one, so that it makes no difference how often one generation is drawn.
    pub fn draw_cells(
        &mut self,
        look: &Look,
        frame_plan: &FramePlan,
        coverage: Coverage<'_>,
        stepped: bool,
        frame: &mut Frame,
    ) -> Result<()> {
        let held = size_frame(frame, frame_plan.size, self.need_of_cells(frame_plan, &coverage))?;
        self.run_cells(CellScene { look, frame_plan, coverage, stepped }, CellGoal::Frame(frame), held)
    }

    /// Like `draw_cells`, into a new image on the host.
    pub fn picture_of(
        &mut self,
        look: &Look,
        frame_plan: &FramePlan,
        coverage: Coverage<'_>,
        stepped: bool,
    ) -> Result<Image> {
        Frame::image_of(|frame| self.draw_cells(look, frame_plan, coverage, stepped, frame))
    }

    /// Like `draw_photo`, into a new image on the host, and with the fade from one look of a film to the next.
    pub fn filter(&mut self, look: &Look, photo: &Arc<Image>, size: Size, seconds: f64) -> Result<Image> {
        let LookBlend { place, next_share } = look.blend_at(seconds);
        let mut filter_by = |place: usize| {
            Frame::image_of(|frame| self.draw_photo(&look.filmed(place), photo, size, seconds, frame))
        };
        let mut picture = filter_by(place)?;
        if let Some(share) = next_share {
            picture.crossfade(&filter_by(place + 1)?, share);
        }
        Ok(picture)
    }

    /// Draws all of a photo through a look, at this size. A photo has no past, so its echoes are those of standing
    /// still for ever.
    pub fn draw_photo(
        &mut self,
        look: &Look,
        photo: &Arc<Image>,
        size: Size,
        seconds: f64,
        frame: &mut Frame,
    ) -> Result<()> {
        let moved = motion::look_at(look, Timecode { seconds, population: 0.0 });
        self.draw_plan(moved.plan_for_photo(photo, size, seconds), look.echo_steps(), frame)
    }

    /// Runs a plan that reads only photos, after `echo_steps` runs that build up its echoes.
    pub(super) fn draw_plan(&mut self, mut plan: PassPlan, echo_steps: u32, frame: &mut Frame) -> Result<()> {
        let size = plan.passes.last().map_or([0; 2], |pass| pass.size);
        let photo_need = self.use_reduced_photos(&mut plan)?;
        let longest_side = self.renderer.longest_side();
        let is_too_large = plan.passes.iter().flat_map(|pass| pass.size).any(|side| side > longest_side);
        if is_too_large {
            let has_own_kernel = plan.passes.iter().any(|pass| matches!(pass.head, PassHead::Kernel { .. }));
            ensure!(!has_own_kernel, "that is past the device's largest image, so your kernel cannot run");
            return Self::native().draw_plan(plan, echo_steps, frame);
        }
        let need =
            self.renderer.add_need(photo_need, BufferSizes { blocks: [0; 2], sheet: None, output: size });
        let held = size_frame(frame, size, need)?;
        self.forget();
        if pixel_count(size) == 0 {
            return Ok(());
        }
        self.renderer.prepare(&plan)?;
        let echo_job = || RenderJob { drawing: None, plan: &plan, stepped: true, held, output: None };
        for _ in 0..echo_steps {
            self.renderer.run(echo_job())?;
        }
        self.renderer.run(RenderJob { output: Some(RenderOutput { frame, size }), ..echo_job() })
    }

    /// Makes each pass that reads a photo read the smallest copy that will do. Returns the memory that the last
    /// such photo holds.
    fn use_reduced_photos(&mut self, plan: &mut PassPlan) -> Result<MemoryNeed> {
        let mut need = MemoryNeed::default();
        for pass in &mut plan.passes {
            if let PassInput::Photo(photo) = &mut pass.source
                && let PassHead::Resample(mapping) = &mut pass.head
            {
                need = MemoryNeed::beside(photo);
                let (copy, copy_mapping) = self.reductions.source_for(photo, mapping)?;
                *photo = copy;
                **mapping = copy_mapping;
            }
        }
        Ok(need)
    }

    fn run_cells(&mut self, scene: CellScene<'_>, goal: CellGoal<'_>, held: MemoryNeed) -> Result<()> {
        let CellScene { look, frame_plan, coverage, stepped } = scene;
        let blocks = frame_plan.blocks();
        ensure!(coverage.blocks == blocks, "the survey is of another view");
        if pixel_count(frame_plan.size) == 0 {
            return Ok(());
        }
        // The old blocks are taken, so that a failure leaves nothing half remembered.
        let old_blocks = std::mem::take(&mut self.remembered);
        let redraws = !stepped && old_blocks == blocks;
        let update = if stepped {
            MemoryUpdate::Step
        } else if redraws && self.is_redrawn {
            MemoryUpdate::RedrawAgain
        } else {
            MemoryUpdate::Redraw
        };
        self.is_redrawn = redraws;
        let drawing = self.planner.plan(look, frame_plan, old_blocks, update);
        let next = self.next_coverage.take();
        let next = next.as_deref().filter(|next| next.len() == pixel_count(blocks.size));

        if !matches!(goal, CellGoal::Memories) {
            self.renderer.prepare(&frame_plan.plan)?;
        }
        self.renderer.update_memories(coverage, next, &drawing)?;
        let job = RenderJob { drawing: Some(&drawing), plan: &frame_plan.plan, stepped, held, output: None };
        match goal {
            CellGoal::Memories => self.renderer.finish()?,
            CellGoal::Echoes => self.renderer.run(job)?,
            CellGoal::Frame(frame) => {
                let output = Some(RenderOutput { frame, size: frame_plan.size });
                self.renderer.run(RenderJob { output, ..job })?;
            }
        }
        self.remembered = blocks;
        self.transition = frame_plan.transition.clone();
        Ok(())
    }

    /// The host memory that drawing cells takes, apart from the frame and the pictures between passes.
    fn need_of_cells(&self, frame_plan: &FramePlan, coverage: &Coverage<'_>) -> MemoryNeed {
        let blocks = coverage.blocks.size;
        let coverage_need = match &coverage.values {
            Values::Host(values) => MemoryNeed::default().plus_held(values.len()),
            Values::Device(_) if self.renderer.reads_device_coverage() => MemoryNeed::default(),
            Values::Device(_) => MemoryNeed::default().plus(pixel_count(blocks)),
        };
        let sheet = if frame_plan.plan.passes.is_empty() { None } else { Some(frame_plan.sheet.size) };
        self.renderer.add_need(coverage_need, BufferSizes { blocks, sheet, output: frame_plan.size })
    }
}

/// Gives the frame its size, if there is memory for that beside `need`. Returns all the memory that is granted.
fn size_frame(frame: &mut Frame, size: Size, need: MemoryNeed) -> Result<MemoryNeed> {
    ensure!(frame.fits(size), "the frame is smaller than the picture");
    let Frame::Host(image) = frame else { return Ok(need.granted()?) };
    let held = need.plus_resized(&image.pixels, pixel_count(size)).granted()?;
    image.reshape(size);
    Ok(held)
}
