//! Knows guns and puffers by a population that grows steadily, and an engine that comes back.

use std::cmp::Ordering;

use anyhow::Result;

use super::census::{self, Separator};
use super::counted_run::CountedRun;
use crate::life::{Generation, Motion, Pattern, Rect, RunWriter, Topology};

/// How far around the engine its output must repeat too.
const MARGIN: i64 = 24;

/// The engine's least motion, and the generation from which the growth is steady. It runs the copy on to find out.
pub fn steady_growth(run: &mut CountedRun) -> Result<Option<(Motion, Generation)>> {
    let is_steady = |period: &usize| run.grows_steadily(*period, 2 * period + 60) == 2 * period + 60;
    let Some(period) =
        (1..run.populations.len() / 4).find(is_steady).filter(|_| run.rule.topology == Topology::Unbounded)
    else {
        return Ok(None);
    };
    let since =
        run.generation_of(run.populations.len() - 2 * period - run.grows_steadily(period, usize::MAX));
    // The population may repeat sooner than the cells, as when a gun fires to each side in turn.
    let (period, before) = ((period << (period % 2)) as u64, run.cells()?);
    let Some(engine) = engine_of(run, &before) else { return Ok(None) };
    for times in 1..=8 {
        run.advance(period)?;
        let cells = run.cells()?;
        let Some(later) = engine_of(run, &cells) else { continue };
        let (dx, [left, right]) = front([engine.left, engine.right], [later.left, later.right]);
        let (dy, [top, bottom]) = front([engine.top, engine.bottom], [later.top, later.bottom]);
        let view = |cells: Pattern, Motion { dx, dy, .. }: Motion| {
            cells.clipped(Rect { left, top, right, bottom }.translated(dx, dy)).translated(-dx, -dy)
        };
        let (whole, wanted) =
            (Motion::new(dx, dy, times * period), view(before.clone(), Motion::new(0, 0, 0)));
        if view(cells, whole) != wanted {
            continue;
        }
        let (mut now, divides) = (0, |cells: i64, part: u64| cells * part as i64 % whole.period as i64 == 0);
        for part in (1..=whole.period).filter(|&part| {
            whole.period.is_multiple_of(part) && divides(whole.dx, part) && divides(whole.dy, part)
        }) {
            run.advance(part - std::mem::replace(&mut now, part))?;
            let [dx, dy] = [whole.dx, whole.dy].map(|cells| cells * part as i64 / whole.period as i64);
            if view(run.cells()?, Motion::new(whole.dx + dx, whole.dy + dy, 0)) == wanted {
                return Ok(Some((Motion::new(dx, dy, part), since)));
            }
        }
    }
    Ok(None)
}

/// Along one axis, how far the engine has moved, and the span that must repeat. A wake that hangs on to the engine
/// makes its box grow, and then only the front half counts.
fn front([start, end]: [i64; 2], later: [i64; 2]) -> (i64, [i64; 2]) {
    let ([first, last], middle) = ([later[0] - start, later[1] - end], start.midpoint(end));
    match first.abs().cmp(&last.abs()) {
        Ordering::Equal => (first, [start - MARGIN, end + MARGIN]),
        Ordering::Greater => (first, [start - MARGIN, middle]),
        Ordering::Less => (last, [middle, end + MARGIN]),
    }
}

/// The box of the cells that do not repeat by themselves.
fn engine_of(run: &CountedRun, cells: &Pattern) -> Option<Rect> {
    let mut engine = RunWriter::default();
    census::separate(&run.rule, cells, 60, &Separator::QUICK[..1])?
        .rest
        .into_iter()
        .for_each(|cells| engine.push(cells));
    engine.finish().stats().bounds
}
