//! The frames of a universe, with what they keep of its past. The window and exports draw the same ones.

use anyhow::{Result, ensure};

use crate::analysis::next_coverage;
use crate::engine::Cancel;
use crate::frame::{Coverage, Frame, Values};
use crate::picture::Blocks;
use crate::render::{FramePlan, Look, RenderPipeline, Timecode, motion};
use crate::sim::{CellReader, Player};

/// Draws the present cells into `frame`. `stepped` says whether the generation has moved on since the last frame,
/// as for `RenderPipeline::draw_cells`.
pub fn draw_frame(
    universe: &mut dyn CellReader,
    look: &Look,
    frame_plan: &FramePlan,
    stepped: bool,
    pipeline: &mut RenderPipeline,
    frame: &mut Frame,
) -> Result<()> {
    supply_next_coverage(universe, look, frame_plan, pipeline)?;
    pipeline.draw_cells(look, frame_plan, survey(universe, frame_plan)?, stepped, frame)
}

/// The steps that are played before a frame, without being drawn, to build up its ages, trails and echoes.
pub struct LeadIn<'a> {
    pub look: &'a Look,
    pub frame_plan: &'a FramePlan,
    pub steps: u32,
    /// Generations in a step.
    pub pace: u128,
    /// Whether the echoes are built up anew too. Otherwise the pipeline keeps those that it has.
    pub has_echoes: bool,
}

impl LeadIn<'_> {
    /// Plays the steps, in place of the ages and trails that the pipeline had. The frame that follows is of the
    /// last step's generation, so it has not `stepped`. `progress` is told the steps that are done, and may end the
    /// work with an error.
    pub fn play(
        &self,
        player: &mut Player,
        pipeline: &mut RenderPipeline,
        cancel: &Cancel,
        progress: impl Fn(u32) -> Result<()>,
    ) -> Result<()> {
        let Self { look, frame_plan, steps, pace, has_echoes } = *self;
        if has_echoes {
            pipeline.forget();
        }
        pipeline.forget_cells();
        player.make_edits()?;
        for step in 0..=steps {
            // Earlier steps leave no echo that lasts until the frame.
            let leaves_echoes = has_echoes && step + look.echo_steps() >= steps;
            let mut remember = |universe: &mut dyn CellReader, stepped: bool| {
                if leaves_echoes && look.echo_steps() > 0 {
                    supply_next_coverage(universe, look, frame_plan, pipeline)?;
                }
                let coverage = survey(universe, frame_plan)?;
                pipeline.advance_memories(look, frame_plan, coverage, stepped, leaves_echoes)
            };
            player.advance(if step > 0 { pace } else { 0 }, cancel)?;
            ensure!(!cancel.is_set(), "it was cancelled");
            remember(player.universe(), step > 0)?;
            let was_edited = player.make_edits()?;
            if was_edited {
                remember(player.universe(), false)?;
            }
            progress(step)?;
        }
        Ok(())
    }
}

/// Gives the pipeline the cells of the next generation, if the look fades towards them or marks what will change.
fn supply_next_coverage(
    universe: &mut dyn CellReader,
    look: &Look,
    frame_plan: &FramePlan,
    pipeline: &mut RenderPipeline,
) -> Result<()> {
    if frame_plan.needs_next_coverage(look) {
        let mut next = |blocks: Blocks| next_coverage(universe, blocks);
        let coverage = match frame_plan.torus() {
            Some(torus) => torus.repeated(frame_plan.blocks(), next)?,
            None => next(frame_plan.blocks())?,
        };
        pipeline.set_next_coverage(coverage);
    }
    Ok(())
}

/// The coverage of the blocks that the frame shows, with the grid repeated if the plan shows a torus so.
fn survey<'a>(universe: &'a mut dyn CellReader, frame_plan: &FramePlan) -> Result<Coverage<'a>> {
    let blocks = frame_plan.blocks();
    let Some(torus) = frame_plan.torus() else { return Ok(universe.survey(blocks)?) };
    let values = torus.repeated(blocks, |part| anyhow::Ok(universe.survey(part)?.into_host()?))?;
    Ok(Coverage { blocks, values: Values::Host(values) })
}

/// What the look's motion depends on. The cells are counted only for a look that asks.
pub fn timecode(universe: &mut dyn CellReader, look: &Look, seconds: f64) -> Result<Timecode> {
    let population = if motion::reads_population(look) { universe.stats()?.population.0 as f64 } else { 0.0 };
    Ok(Timecode { seconds, population })
}
