//! Plays cells and draws one frame after another, each with its true ages and trails.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::frames::{LeadIn, draw_frame, timecode};
use super::keying::Keying;
use crate::engine::{Backend, Cancel};
use crate::frame::Frame;
use crate::picture::{Blocks, Image, Viewport};
use crate::render::stack::LookBlend;
use crate::render::{FramePlan, Look, RenderPipeline, Timecode, motion};
use crate::sim::{Change, Pace, Player, Replay, Sequel};

/// What one frame shows.
#[derive(Clone)]
pub struct Shot {
    /// What happens to the cells after the frame before.
    pub changes: Vec<Change>,
    pub look: Look,
    pub view: Viewport,
    /// The cells by which the view has followed a ship, if it follows one.
    pub shift: Option<[f64; 2]>,
    /// The clock of the look.
    pub seconds: f64,
    /// The share of the way to the next generation.
    pub fade: f64,
}

/// What all the frames of an export have in common.
#[derive(Clone, Copy)]
pub struct FilmingSetup<'a> {
    pub backend: &'a Backend,
    pub cancel: &'a Cancel,
    pub is_transparent: bool,
    /// How many steps build up ages, trails and echoes.
    pub memory_steps: u32,
    /// Whether the view, or the part of the plane that a warp shows, may change.
    pub view_moves: bool,
}

/// What one look of a film keeps from frame to frame.
struct FilmLayer {
    pipeline: RenderPipeline,
    keying: Option<Keying>,
    /// The blocks whose ages and trails the pipeline holds.
    blocks: Option<Blocks>,
}

impl FilmLayer {
    fn new(setup: FilmingSetup<'_>) -> Result<Self> {
        let compute = setup.backend.compute.as_ref();
        let keying =
            if setup.is_transparent { Some(Keying::new(RenderPipeline::new(compute)?)) } else { None };
        Ok(Self { pipeline: RenderPipeline::new(compute)?, keying, blocks: None })
    }
}

/// Draws the shots of one film in order. It owns a player for the cells, and for each look in sight a pipeline that
/// remembers their ages, trails and echoes.
///
/// The player begins some steps before the first frame. That lead-in is played by the first `draw`, because it
/// needs the first shot's look and view. A pipeline remembers only the blocks in view, so when those change, or
/// another look fades in, their past is played again from `past`.
pub struct Filming<'a> {
    setup: FilmingSetup<'a>,
    player: Player,
    /// The edits that are made as the film comes to their generations.
    sequel: Sequel,
    /// The layers of the last frame, by the place of their look in the film.
    layers: BTreeMap<usize, FilmLayer>,
    /// The generations in the last step.
    pace: u128,
    /// The steps that the player has to go to the first frame, or `None` once it has gone them.
    lead_in: Option<u32>,
    /// The way to the present cells, for the ages and trails of what comes into view.
    past: Option<Replay>,
}

impl<'a> Filming<'a> {
    /// The first frame is at the end of `replay`.
    pub fn new(mut replay: Replay, pace: u128, setup: FilmingSetup<'a>) -> Result<Self> {
        let sequel = replay.take_sequel();
        let (player, steps) = player_before_end(replay, 0, pace, setup)?;
        Ok(Self { setup, player, sequel, layers: BTreeMap::new(), pace, lead_in: Some(steps), past: None })
    }

    /// The player, and the generations that it has to go to the first frame if that is still to be drawn.
    pub fn player(&mut self) -> (&mut Player, u128) {
        (&mut self.player, u128::from(self.lead_in.unwrap_or(0)) * self.pace)
    }

    /// Makes the shot's changes to the cells, and draws it. `progress` is told the share of the lead-in that is done.
    pub fn draw(&mut self, shot: &Shot, progress: &dyn Fn(f32)) -> Result<Image> {
        if let Some(steps) = self.lead_in {
            self.play_lead_in(steps, shot, shot.look.place_at(shot.seconds), progress)?;
        }
        let changes = self.with_later_edits(&shot.changes);
        let last_advance = changes.iter().rposition(|change| change.generations() > 0);
        let (steps, edits) = changes.split_at(last_advance.map_or(0, |index| index + 1));
        if steps.is_empty() || edits.is_empty() {
            return self.draw_after(&changes, shot);
        }
        // As in the window, a generation leaves its ages and trails before it is edited.
        self.draw_after(steps, shot)?;
        self.draw_after(edits, shot)
    }

    /// The changes, with the edits that the history holds for the generations that they pass.
    fn with_later_edits(&mut self, changes: &[Change]) -> Vec<Change> {
        let mut all = Vec::new();
        for change in changes {
            match change {
                Change::Advance(generations) => all.extend(self.sequel.take(*generations)),
                edit => all.push(edit.clone()),
            }
        }
        all
    }

    /// Makes these changes, and draws the cells in the shot's one or two looks.
    fn draw_after(&mut self, changes: &[Change], shot: &Shot) -> Result<Image> {
        let LookBlend { place, next_share } = shot.look.blend_at(shot.seconds);
        self.apply_changes(changes)?;
        let generations: u128 = changes.iter().map(Change::generations).sum();
        if generations > 0 {
            self.pace = generations;
        }
        self.layers.retain(|&other, _| other == place || (other == place + 1 && next_share.is_some()));
        let mut picture = self.draw_layer(shot, place, generations)?;
        if let Some(share) = next_share {
            picture.crossfade(&self.draw_layer(shot, place + 1, generations)?, share);
        }
        Ok(picture)
    }

    /// Draws the present cells in the look at a place. So many `generations` have passed since the last frame.
    fn draw_layer(&mut self, shot: &Shot, place: usize, generations: u128) -> Result<Image> {
        let mut layer = match self.layers.remove(&place) {
            Some(layer) => layer,
            None => FilmLayer::new(self.setup)?,
        };
        let (look, frame_plan) = self.frame_plan(shot, place, layer.blocks)?;
        if layer.blocks != Some(frame_plan.blocks()) {
            self.rebuild_memories(&mut layer, &look, &frame_plan, generations)?;
            layer.blocks = Some(frame_plan.blocks());
        }
        let universe = self.player.universe();
        let mut picture = Frame::image_of(|frame| {
            draw_frame(universe, &look, &frame_plan, generations > 0, &mut layer.pipeline, frame)
        })?;
        if let Some(keying) = &mut layer.keying {
            picture = keying.cut_out(picture, &look, &frame_plan)?;
        }
        self.layers.insert(place, layer);
        Ok(picture)
    }

    /// Plays the lead-in into the layer of the look at a place.
    fn play_lead_in(&mut self, steps: u32, shot: &Shot, place: usize, progress: &dyn Fn(f32)) -> Result<()> {
        let has_later_looks = !shot.look.later_looks.is_empty();
        if (self.setup.view_moves || has_later_looks) && self.setup.memory_steps > 0 {
            self.past = Some(self.player.rest()?);
        }
        // The plan is made first, while `timecode` still looks ahead to the first frame.
        let (look, frame_plan) = self.frame_plan(shot, place, None)?;
        self.lead_in = None;
        let mut layer = FilmLayer::new(self.setup)?;
        let lead_in =
            LeadIn { look: &look, frame_plan: &frame_plan, steps, pace: self.pace, has_echoes: true };
        lead_in.play(&mut self.player, &mut layer.pipeline, self.setup.cancel, |step| {
            progress(step as f32 / steps.max(1) as f32);
            Ok(())
        })?;
        layer.blocks = Some(frame_plan.blocks());
        self.layers.insert(place, layer);
        Ok(())
    }

    fn apply_changes(&mut self, changes: &[Change]) -> Result<()> {
        let cancel = self.setup.cancel;
        for change in changes {
            if let Change::Advance(generations) = change {
                self.player.play(*generations, cancel)?;
            } else {
                self.player.universe().apply(change, Pace::Batch, cancel)?;
            }
            if let Some(past) = &mut self.past {
                past.push(change.clone());
            }
        }
        ensure!(!cancel.is_set(), "the export was cancelled");
        Ok(())
    }

    /// The timecode of the next frame. Before the lead-in, a look that reads the population gets that of a fork
    /// which has gone ahead.
    pub fn timecode(&mut self, look: &Look, seconds: f64) -> Result<Timecode> {
        if self.lead_in.is_none() || !motion::reads_population(look) {
            return timecode(self.player.universe(), look, seconds);
        }
        let cancel = self.setup.cancel;
        let (player, ahead) = self.player();
        timecode(player.fork_ahead(ahead, cancel)?.universe(), look, seconds)
    }

    /// The look at a place as it has moved by the next frame, and the plan for that frame and for any lead-in to it.
    /// `blocks` are those that its layer remembers.
    fn frame_plan(&mut self, shot: &Shot, place: usize, blocks: Option<Blocks>) -> Result<(Look, FramePlan)> {
        let timecode = self.timecode(&shot.look, shot.seconds)?;
        let mut look = motion::look_at(&shot.look.filmed(place), timecode);
        look.grid_lines &= !self.setup.is_transparent;
        let mut view = motion::view_at(&look, shot.view, timecode);
        let shift = shot.shift.unwrap_or([0.0; 2]);
        view.centre = [0, 1].map(|axis| view.centre[axis].moved(shift[axis]));
        let mut frame_plan = FramePlan::new(&look, &view, self.player.last_rule(), shot.seconds)
            .without_edge()
            .fading(&look, shot.fade);
        if shot.shift.is_some() {
            frame_plan = frame_plan.without_bold_lines();
        }
        if self.setup.view_moves {
            frame_plan = frame_plan.with_margin(blocks);
        }
        Ok((look, frame_plan))
    }

    /// Builds the ages and trails of the plan's blocks, as they were so many generations `ago`. A new layer gets its
    /// echoes too.
    fn rebuild_memories(
        &mut self,
        layer: &mut FilmLayer,
        look: &Look,
        frame_plan: &FramePlan,
        ago: u128,
    ) -> Result<()> {
        let Some(past) = self.past.take() else { return Ok(()) };
        let (mut player, steps) = player_before_end(past, ago, self.pace, self.setup)?;
        self.past = Some(player.rest()?);
        let lead_in = LeadIn { look, frame_plan, steps, pace: self.pace, has_echoes: layer.blocks.is_none() };
        lead_in.play(&mut player, &mut layer.pipeline, self.setup.cancel, |_| Ok(()))
    }
}

/// A player that has only a lead-in to go, and the steps of that lead-in. It ends `spared` generations before the
/// replay does.
fn player_before_end(
    replay: Replay,
    spared: u128,
    pace: u128,
    setup: FilmingSetup<'_>,
) -> Result<(Player, u32)> {
    let generations = replay.generations() - spared;
    let steps = (generations / pace).min(setup.memory_steps.into());
    let mut player = Player::new(replay, setup.backend)?;
    player.play(generations - steps * pace, setup.cancel)?;
    ensure!(!setup.cancel.is_set(), "the export was cancelled");
    Ok((player, steps as u32))
}
