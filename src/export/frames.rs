//! The frames of a universe, with what they keep of its past. The window and exports draw the same ones.

use anyhow::{Result, ensure};

use crate::analysis::next_coverage;
use crate::engine::Cancel;
use crate::frame::{Coverage, Frame, Values};
use crate::picture::{Blocks, Image, saturate};
use crate::render::{Chain, Lens, Look, Timecode, motion};
use crate::sim::{Player, Universe};

/// See `Chain::draw_cells` for `stepped`.
pub fn draw_frame(
    universe: &mut Universe,
    look: &Look,
    lens: &Lens,
    stepped: bool,
    chain: &mut Chain,
    frame: &mut Frame,
) -> Result<()> {
    foresee(universe, look, lens, chain)?;
    chain.draw_cells(look, lens, survey(universe, lens)?, stepped, frame)
}

/// Builds up ages, trails and echoes over some steps of a replay.
pub struct LeadIn<'a> {
    pub look: &'a Look,
    pub lens: &'a Lens,
    pub steps: u32,
    /// Generations in a step.
    pub pace: u128,
    /// Otherwise the chain keeps those that it has.
    pub has_echoes: bool,
}

impl LeadIn<'_> {
    /// The frame that follows is of the same generation, so it has not `stepped`. `progress` hears the steps that
    /// are done, and may end the work with an error.
    pub fn play(
        &self,
        player: &mut Player,
        chain: &mut Chain,
        cancel: &Cancel,
        progress: impl Fn(u32) -> Result<()>,
    ) -> Result<()> {
        let Self { look, lens, steps, pace, has_echoes } = *self;
        if has_echoes {
            chain.forget();
        }
        chain.forget_cells();
        player.make_edits()?;
        for step in 0..=steps {
            let has_echoes = has_echoes && step + look.echo_steps() >= steps;
            let mut remember = |universe: &mut Universe, stepped: bool| {
                if has_echoes && look.echo_steps() > 0 {
                    foresee(universe, look, lens, chain)?;
                }
                chain.remember(look, lens, survey(universe, lens)?, stepped, has_echoes)
            };
            player.advance(if step > 0 { pace } else { 0 }, cancel)?;
            ensure!(!cancel.is_set(), "it was cancelled");
            remember(player.universe(), step > 0)?;
            if player.make_edits()? {
                remember(player.universe(), false)?;
            }
            progress(step)?;
        }
        Ok(())
    }
}

fn foresee(universe: &mut Universe, look: &Look, lens: &Lens, chain: &mut Chain) -> Result<()> {
    if lens.foresees(look) {
        let mut next = |blocks: Blocks| next_coverage(universe, blocks);
        chain.foresee(match lens.torus() {
            Some(torus) => torus.repeated(lens.blocks(), next)?,
            None => next(lens.blocks())?,
        });
    }
    Ok(())
}

fn survey<'a>(universe: &'a mut Universe, lens: &Lens) -> Result<Coverage<'a>> {
    let blocks = lens.blocks();
    let Some(torus) = lens.torus() else { return Ok(universe.survey(blocks)?) };
    let values = torus.repeated(blocks, |part| anyhow::Ok(universe.survey(part)?.into_host()?))?;
    Ok(Coverage { blocks, values: Values::Host(values) })
}

/// The cells are counted only for a look that asks.
pub fn timecode(universe: &mut Universe, look: &Look, seconds: f64) -> Result<Timecode> {
    let population = if motion::reads_population(look) { universe.stats()?.population.0 as f64 } else { 0.0 };
    Ok(Timecode { seconds, population })
}

/// Takes a `share` of each pixel from `other`.
pub fn crossfade(picture: &mut Image, other: &Image, share: f32) {
    for (ours, theirs) in picture.pixels.iter_mut().zip(&other.pixels) {
        let weights = [(1.0 - share) * f32::from(ours[3]), share * f32::from(theirs[3])];
        let alpha = weights[0] + weights[1];
        let mixed = |n: usize| {
            (weights[0] * f32::from(ours[n]) + weights[1] * f32::from(theirs[n])) / alpha.max(1e-6)
        };
        *ours = [mixed(0), mixed(1), mixed(2), alpha].map(saturate::byte);
    }
}
