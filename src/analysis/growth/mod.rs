//! Recognises guns and puffers. A population that grows steadily is the reason to look, and a `Pump` is the proof.

mod pump;

use std::cmp::Ordering;

use anyhow::Result;

use self::pump::Pump;
use super::census::{self, Effort};
use super::counted_run::CountedRun;
use crate::engine::Cancel;
use crate::life::{Blend, Generation, Motion, Pattern, Rect, Rule, Topology, lcm};

/// How many cells around the source its output must repeat too, for a period to count as the source's.
const MARGIN: i64 = 24;
/// The population may repeat sooner than the cells, as when a gun fires to each side in turn. They are given up to
/// so many times as long.
const MAX_MULTIPLES: usize = 8;

/// The way in which a gun or a puffer grows.
pub struct Growth {
    /// The motion of the part that makes new cells, with its least period.
    pub motion: Motion,
    /// The generation from which the population grows steadily.
    pub since: Generation,
    /// Whether all that it makes moves.
    pub makes_only_ships: bool,
}

/// The part of a pattern that makes new cells.
struct GrowthSource {
    motion: Motion,
    /// What must repeat for the source to have done so.
    area: Rect,
}

/// The shortest period with which the latest populations grow steadily. It proves nothing.
pub fn steady_period(run: &CountedRun) -> Option<usize> {
    let is_steady = |&period: &usize| {
        let needed = 2 * period + 60;
        run.grows_steadily(period, needed) == needed
    };
    (1..run.populations.len() / 4).find(is_steady)
}

/// `None` unless it is proved that the pattern grows in the same way for ever. This runs the copy on by an even
/// number of generations.
pub fn steady_growth(run: &mut CountedRun, cancel: &Cancel) -> Result<Option<Growth>> {
    if run.rule().topology != Topology::Unbounded {
        return Ok(None);
    }
    let Some(period) = steady_period(run) else { return Ok(None) };
    let stride = lcm(period as u128, 2) as u64;
    let mut states = vec![run.cells()?];
    for multiple in 1..=MAX_MULTIPLES {
        for _ in 0..2 {
            run.advance(stride)?;
            states.push(run.cells()?);
        }
        let spaced = [0, multiple, 2 * multiple].map(|index| &states[index]);
        let Some(source) = source_of(run.rule(), [spaced[1], spaced[2]], multiple as u64 * stride) else {
            continue;
        };
        let Motion { dx, dy, period } = source.motion;
        let seen_from_source = [0, 1, 2].map(|index| {
            let periods_ago = 2 - index as i64;
            spaced[index].translated(periods_ago * dx, periods_ago * dy)
        });
        let pumps = Pump::guesses(&seen_from_source, source.motion, &run.rule().transition);
        if !pumps.is_empty() {
            let makes_only_ships = pumps.iter().any(Pump::moves_all_output);
            let Some(motion) = prove(run, pumps, &source, cancel)? else { return Ok(None) };
            let period = period as usize;
            let steady = 2 * period + run.grows_steadily(period, usize::MAX);
            return Ok(Some(Growth {
                motion,
                since: run.generation_of(run.populations.len() - steady),
                makes_only_ships,
            }));
        }
        if cancel.is_set() {
            break;
        }
    }
    Ok(None)
}

/// Runs one period, and gives the source's least motion if one of the pumps has held throughout.
fn prove(
    run: &mut CountedRun,
    mut pumps: Vec<Pump>,
    source: &GrowthSource,
    cancel: &Cancel,
) -> Result<Option<Motion>> {
    let whole = source.motion;
    let first = run.cells()?;
    let first_view = first.clone().clipped(source.area);
    let mut least = None;
    let mut cells = first.clone();
    pumps.retain(|pump| pump.is_regular(&cells, 0));
    for generation in 1..=whole.period {
        if generation % 2 == 1 && (pumps.is_empty() || cancel.is_set()) {
            return Ok(None);
        }
        run.advance(1)?;
        cells = run.cells()?;
        pumps.retain(|pump| pump.is_regular(&cells, generation));
        if least.is_none()
            && let Some(part) = part_of(whole, generation)
            && cells.translated(-part.dx, -part.dy).clipped(source.area) == first_view
        {
            least = Some(part);
        }
    }
    let last = cells.translated(-whole.dx, -whole.dy);
    let has_grown = last.stats().population > first.stats().population;
    let is_proved = has_grown && pumps.iter().any(|pump| pump.pumped(&first) == last);
    Ok(is_proved.then_some(least.unwrap_or(whole)))
}

/// The motion in so many generations, if they divide the period and it is a whole number of cells.
fn part_of(whole: Motion, generations: u64) -> Option<Motion> {
    let parts = (whole.period / generations) as i64;
    let divides = whole.period.is_multiple_of(generations) && whole.dx % parts == 0 && whole.dy % parts == 0;
    divides.then(|| Motion::new(whole.dx / parts, whole.dy / parts, generations))
}

/// Finds the source in two states that are `period` apart, by taking the cells that do not repeat by themselves for
/// it. Its area is that in the later state.
fn source_of(rule: &Rule, states: [&Pattern; 2], period: u64) -> Option<GrowthSource> {
    let unsettled_cells = |cells: &Pattern| -> Option<Pattern> {
        let separation = census::separate(rule, cells, census::COMMON_PERIODS, Effort::Glance)?;
        Some(separation.rest.into_iter().collect())
    };
    let before = unsettled_cells(states[0])?;
    let mut after = unsettled_cells(states[1])?;
    let earlier = before.stats().bounds?;
    let later = after.stats().bounds?;
    after.blend(&before, Blend::Erase);
    if are_ships(rule, &after) {
        // The ships follow each other so closely that their stream hangs on to the gun.
        return Some(GrowthSource { motion: Motion::new(0, 0, period), area: earlier });
    }
    let (dx, [left, right]) = front([earlier.left, earlier.right], [later.left, later.right]);
    let (dy, [top, bottom]) = front([earlier.top, earlier.bottom], [later.top, later.bottom]);
    let source =
        GrowthSource { motion: Motion::new(dx, dy, period), area: Rect { left, top, right, bottom } };
    rule.transition.is_alike_after_shift([dx, dy]).then_some(source)
}

fn are_ships(rule: &Rule, cells: &Pattern) -> bool {
    let separation = census::separate(rule, cells, census::COMMON_PERIODS, Effort::Glance);
    separation.is_some_and(|separation| {
        !cells.is_empty()
            && separation.rest.is_empty()
            && separation.motions.iter().all(|motion| motion.is_moving())
    })
}

/// Along one axis, how far the source has moved, and the stretch that must repeat. A wake that hangs on to the
/// source makes its box grow, and then only the front half counts.
fn front(earlier: [i64; 2], [start, end]: [i64; 2]) -> (i64, [i64; 2]) {
    let start_move = start - earlier[0];
    let end_move = end - earlier[1];
    let middle = start.midpoint(end);
    match start_move.abs().cmp(&end_move.abs()) {
        Ordering::Equal => (start_move, [start - MARGIN, end + MARGIN]),
        Ordering::Greater => (start_move, [start - MARGIN, middle]),
        Ordering::Less => (end_move, [middle, end + MARGIN]),
    }
}
