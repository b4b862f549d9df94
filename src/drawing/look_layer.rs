//! Draws the cells of a pane in one look.

use anyhow::{Context as _, Result};

use super::Shown;
use super::trails::{TrailScene, Trails};
use crate::cl::Compute;
use crate::document::Document;
use crate::export::{Export, draw_frame, timecode};
use crate::frame::Frame;
use crate::render::{FramePlan, Look, RenderPipeline, motion};

/// What one look keeps from frame to frame: a pipeline with its ages, trails and echoes, and how far those are true.
///
/// A pane has two, so that a film can fade from one look into the next.
#[derive(Default)]
pub struct LookLayer {
    /// Made for the first frame.
    pub pipeline: Option<RenderPipeline>,
    pub trails: Trails,
}

impl LookLayer {
    pub fn pipeline(&mut self, compute: Option<&Compute>) -> Result<&mut RenderPipeline> {
        made(&mut self.pipeline, compute)
    }

    /// Draws the cells at the time of `shown`, and changes its view if the look moves the camera. A camera that
    /// `drifts` keeps moving by itself.
    pub fn draw_cells(
        &mut self,
        document: &mut Document,
        look: &Look,
        drifts: bool,
        shown: &mut Shown,
        compute: Option<&Compute>,
        frame: &mut Frame,
    ) -> Result<()> {
        const NOTHING: &str = "there is nothing to draw";
        let pipeline = made(&mut self.pipeline, compute)?;
        let is_running = document.is_running();
        // The frames of a film leave the trails, and a fast one skips generations between two frames.
        let pacing = document.view().pacing().filter(|_| document.view().is_timeline_open);
        let pace = pacing.map_or(1, |pacing| pacing.generations_in_frame(Export::USUAL_FRAMES_PER_SECOND));

        let universe = document.cells_so_far().context(NOTHING)?;
        let timecode = timecode(universe, look, shown.seconds)?;
        let look = &motion::look_at(look, timecode);
        // While the playhead stands, the user is free to aim the camera for its next keyframe.
        if is_running {
            shown.view = motion::view_at(look, shown.view, timecode);
        }
        let mut frame_plan =
            FramePlan::new(look, &shown.view, universe.rule(), shown.seconds).fading(look, shown.phase);
        let moves = is_running && (drifts || look.has_motion());
        if moves {
            frame_plan = frame_plan.with_margin(self.trails.blocks());
        }
        let scene = TrailScene { look, view: shown.view, frame_plan: &frame_plan, moves, pace };
        let stepped = self.trails.prepare(document.simulation().context(NOTHING)?, scene, pipeline)?;
        let universe = document.cells_so_far().context(NOTHING)?;
        draw_frame(universe, look, &frame_plan, stepped, pipeline, frame)?;
        log::trace!("drew generation {}", universe.generation().0);
        Ok(())
    }
}

/// The pipeline, which is made if there is none yet.
fn made<'a>(
    slot: &'a mut Option<RenderPipeline>,
    compute: Option<&Compute>,
) -> Result<&'a mut RenderPipeline> {
    let pipeline = match slot.take() {
        Some(pipeline) => pipeline,
        None => RenderPipeline::new(compute)?,
    };
    Ok(slot.insert(pipeline))
}
