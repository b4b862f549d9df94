//! Finds how cells repeat, and the generation from which a loop of them can be filmed.

use anyhow::{Result, ensure};

use super::Export;
use super::filming::FilmingSetup;
use super::framed::Scouting;
use super::shot_schedule::{Ship, ShotSchedule};
use crate::analysis::{Identity, LONGEST_SEARCH, identify};
use crate::life::{Rect, Rule};
use crate::picture::Viewport;
use crate::render::{FramePlan, Look, Timecode, motion};
use crate::sim::Player;
use crate::task::Control;

/// Cells that take longer than this to settle are filmed for what they do meanwhile.
const MAX_SETTLING_GENERATIONS: u128 = 100;
/// The search for a period looks at about so many cells in all.
const SEARCH_BUDGET_CELLS: u128 = 50_000_000;
/// What a gun or a puffer leaves is taken to need at most this many generations to cross a cell.
const STREAM_GENERATIONS_PER_CELL: u128 = 8;
/// The most generations that are played for such a stream to cross the picture.
const MAX_STREAM_GENERATIONS: u128 = 1 << 20;

/// How the cells repeat.
#[derive(Clone, Copy)]
pub struct PatternCycle {
    /// When they begin to, how often, and how far they move. Cells that stay in place have no displacement.
    pub motion: Ship,
    /// Whether they leave a stream behind, which must first reach the edge of the picture.
    pub grows: bool,
}

impl PatternCycle {
    fn steady(after: u128, period: u64, displacement: [i64; 2]) -> Self {
        Self { motion: Ship { after, period, displacement }, grows: false }
    }

    fn growing(after: u128, period: u64, displacement: [i64; 2]) -> Self {
        Self { motion: Ship { after, period, displacement }, grows: true }
    }
}

/// The cycle of the cells that are `ahead` generations on from the player, if they soon have one. With a `step` of
/// 0, the cells are filmed standing still.
pub fn find_cycle(
    player: &mut Player,
    ahead: u128,
    step: u64,
    setup: FilmingSetup<'_>,
) -> Result<Option<PatternCycle>> {
    const IN_PLACE: [i64; 2] = [0; 2];
    if step == 0 {
        return Ok(Some(PatternCycle::steady(0, 1, IN_PLACE)));
    }
    let mut first_frame = player.fork_ahead(ahead, setup.cancel)?;
    let population = first_frame.universe().stats()?.population.0;
    let max_generations = (SEARCH_BUDGET_CELLS / population.max(1)).clamp(300, LONGEST_SEARCH);
    let found = identify(
        &first_frame.universe().snapshot()?,
        setup.backend,
        max_generations,
        &Control::of(setup.cancel),
    )?;
    ensure!(!setup.cancel.is_set(), "the export was cancelled");
    let cycle = match found.identity {
        Identity::Empty { after: 0 } => PatternCycle::steady(0, 1, IN_PLACE),
        Identity::StillLife { after } => PatternCycle::steady(after, 1, IN_PLACE),
        Identity::Oscillator { after, period } => PatternCycle::steady(after, period, IN_PLACE),
        Identity::Spaceship { after, period, displacement } => {
            PatternCycle::steady(after, period, displacement)
        }
        Identity::Gun { after, period } => PatternCycle::growing(after, period, IN_PLACE),
        Identity::Puffer { after, period, displacement, .. } => {
            PatternCycle::growing(after, period, displacement)
        }
        Identity::Empty { .. } | Identity::Unknown { .. } => return Ok(None),
    };
    let is_usable = cycle.grows || cycle.motion.after <= MAX_SETTLING_GENERATIONS;
    Ok(is_usable.then_some(cycle))
}

/// A schedule that starts so many whole periods on that the ages, the trails and any stream in view have built up.
pub fn warmed_up_schedule(
    export: &Export,
    cycle: PatternCycle,
    player: &mut Player,
    ahead: u128,
    setup: FilmingSetup<'_>,
) -> Result<ShotSchedule> {
    let Ship { after, period, displacement } = cycle.motion;
    let ship = (displacement != [0; 2]).then_some(cycle.motion);
    let rule = player.last_rule().clone();
    let bounds = player.fork_ahead(ahead, setup.cancel)?.universe().stats()?.bounds;
    let cells = bounds.unwrap_or(Rect::centred(1, 1));

    // The view is fitted to one period, or to long enough for some of a stream to show.
    let scouted_generations = if cycle.grows { (2 * period).max(120) } else { period };
    let stride = scouted_generations.div_ceil(512);
    let scouting = Scouting {
        player,
        ahead: ahead + after,
        count: scouted_generations / stride,
        step: stride,
        ship,
        cancel: setup.cancel,
    };
    let view = export.framed.view(export.size, &export.look, scouting)?;
    let mut schedule = export.schedule_in(view);
    // On a torus the view follows a ship across the edge.
    schedule.look.cells.repeats |= ship.is_some();

    let stream_cells = if cycle.grows { widest_span(&export.look, view, &rule, cells) } else { 0 };
    let stream_generations = (STREAM_GENERATIONS_PER_CELL * stream_cells).min(MAX_STREAM_GENERATIONS);
    // Echoes may need their steps twice, once as frames that are drawn.
    let memory_generations = 2 * u128::from(setup.memory_steps) * u128::from(export.step);
    let warm_up = after + (stream_generations + memory_generations).next_multiple_of(period.into());
    Ok(ShotSchedule { warm_up, ship, seconds: 0.0, ..schedule })
}

/// The longest side of a rectangle around both `cells` and what a frame shows, sampled over the look's motion.
fn widest_span(look: &Look, view: Viewport, rule: &Rule, cells: Rect) -> u128 {
    const SAMPLES: u32 = 32;
    let mut widest = 0;
    for sample in 0..=SAMPLES {
        let share = f64::from(sample) / f64::from(SAMPLES);
        let timecode = Timecode { seconds: share * motion::length(look), population: 0.0 };
        let moved_view = motion::view_at(look, view, timecode);
        let moved_look = motion::look_at(look, timecode);
        let blocks = FramePlan::new(&moved_look, &moved_view, rule, timecode.seconds).blocks();
        let (left, right) = blocks.span(0);
        let (top, bottom) = blocks.span(1);
        let all = Rect { left, top, right, bottom }.union(cells);
        widest = widest.max(u128::from(all.width().max(all.height()).unsigned_abs()));
    }
    widest
}
