//! The frames of a universe, with what they keep of its past. The window and exports draw the same ones.

use anyhow::{Result, ensure};

use crate::analysis::next_coverage;
use crate::engine::Cancel;
use crate::frame::Frame;
use crate::render::{Chain, Lens, Look};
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
    chain.draw_cells(look, lens, universe.survey(lens.blocks())?, stepped, frame)
}

/// Builds up ages, trails and echoes over some steps of a replay.
pub struct LeadIn<'a> {
    pub look: &'a Look,
    pub lens: &'a Lens,
    pub steps: u32,
    /// Generations in a step.
    pub pace: u128,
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
        let Self { look, lens, steps, pace } = *self;
        chain.forget();
        player.make_edits()?;
        for step in 0..=steps {
            let has_echoes = step + look.echo_steps() >= steps;
            let mut remember = |universe: &mut Universe, stepped: bool| {
                if has_echoes && look.echo_steps() > 0 {
                    foresee(universe, look, lens, chain)?;
                }
                chain.remember(look, lens, universe.survey(lens.blocks())?, stepped, has_echoes)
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
    if look.theme.marks && lens.blocks().level == 0 {
        chain.foresee(next_coverage(universe, lens.blocks())?);
    }
    Ok(())
}
