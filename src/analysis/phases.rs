//! The figures of a pattern that repeats, from all of its phases. They hold under any rule.

use anyhow::Result;
use serde::Serialize;

use crate::engine::{Backend, Cancel};
use crate::life::{Blend, Clip, LIVE, Pattern, Point, Rect, Turn};
use crate::sim::{Snapshot, Universe};

/// The figures are left out if the phases take more memory than this.
const MAX_PHASE_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PhaseFigures {
    /// The first generation in which it has its shape again, in any turn or reflection.
    #[serde(rename = "mod")]
    pub modulus: Option<u64>,
    /// Of the cells that ever live, the share that change. Only what stays in place has one.
    pub volatility: Option<f64>,
    /// The share that change with the full period.
    pub strict_volatility: Option<f64>,
    pub population_range: Option<[u128; 2]>,
    /// x, y, width and height. It holds all phases of what stays in place, and a ship's widest and tallest.
    pub bbox: Option<[i64; 4]>,
    #[serde(skip)]
    pub period_map: Option<PeriodMap>,
}

/// The cells of an oscillator by their own periods, the shortest first.
#[derive(Clone, Debug, PartialEq)]
pub struct PeriodMap(pub Vec<(u64, Pattern)>);

impl PhaseFigures {
    /// For cells that do not repeat, which have only their present box.
    pub fn of_box(area: Option<Rect>) -> Self {
        let bbox = area.map(|area| [area.left, area.top, area.width(), area.height()]);
        Self {
            modulus: None,
            volatility: None,
            strict_volatility: None,
            population_range: None,
            bbox,
            period_map: None,
        }
    }

    /// `start` must repeat with this period. `None` if there are too many cells, or the work is cancelled.
    pub fn of(start: &Snapshot, period: u64, is_ship: bool, cancel: &Cancel) -> Result<Option<Self>> {
        let mut universe = Universe::new(&Backend::default(), start)?;
        let mut phases = Vec::new();
        let mut bytes = 0;
        for _ in 0..period {
            let phase = universe.read(Rect::EVERYWHERE)?;
            bytes += phase.memory() + size_of::<Pattern>();
            if bytes > MAX_PHASE_BYTES || cancel.is_set() {
                return Ok(None);
            }
            phases.push(phase);
            universe.run(1, cancel)?;
        }
        let stats: Vec<_> = phases.iter().map(Pattern::stats).collect();
        let largest =
            |a: Rect, b: Rect| Rect::new(a.left, a.top, a.width().max(b.width()), a.height().max(b.height()));
        let area =
            stats.iter().filter_map(|stats| stats.bounds).reduce(if is_ship { largest } else { Rect::union });
        let populations = || stats.iter().map(|stats| stats.population.0);
        let transition = &start.rule.transition;
        let is_square = !transition.is_hexagonal() && !transition.is_triangular();
        let period_map = (!is_ship).then(|| PeriodMap::of(&phases));
        let share = |is_counted: &dyn Fn(u64) -> bool| period_map.as_ref().map(|map| map.share(is_counted));
        Ok(Some(Self {
            modulus: is_square.then(|| modulus(&phases)),
            volatility: share(&|own| own > 1),
            strict_volatility: share(&|own| own > 1 && own == period),
            population_range: populations().min().zip(populations().max()).map(Into::into),
            period_map: period_map.filter(|_| period > 1),
            ..Self::of_box(area)
        }))
    }
}

/// A turn or a reflection comes back after two or four repeats, so only a half and a quarter of the period can have one.
fn modulus(phases: &[Pattern]) -> u64 {
    let shape = |clip: &Clip| clip.cells_from(Point::default());
    let mut images = Vec::new();
    if let Some(mut clip) = Clip::tight(phases[0].clone()) {
        for orientation in 1..=8 {
            images.push(shape(&clip));
            clip = clip.turned(if orientation == 4 { Turn::FlipLeftRight } else { Turn::Clockwise });
        }
    }
    let is_image =
        |&time: &usize| Clip::tight(phases[time].clone()).is_some_and(|clip| images.contains(&shape(&clip)));
    let parts = [4, 2].into_iter().filter(|&parts| phases.len().is_multiple_of(parts));
    parts.map(|parts| phases.len() / parts).find(is_image).unwrap_or(phases.len()) as u64
}

impl PeriodMap {
    fn of(phases: &[Pattern]) -> Self {
        let mut unsorted = Pattern::default();
        for phase in phases {
            unsorted.blend(&phase.in_state(LIVE), Blend::Add);
        }
        let mut periods = Vec::new();
        for period in (1..=phases.len()).filter(|&period| phases.len().is_multiple_of(period)) {
            let mut repeating = unsorted.clone();
            for (phase, later) in phases.iter().zip(&phases[period..]) {
                repeating.blend(&differences(phase, later), Blend::Erase);
                if repeating.is_empty() {
                    break;
                }
            }
            if !repeating.is_empty() {
                unsorted.blend(&repeating, Blend::Erase);
                periods.push((period as u64, repeating));
            }
        }
        Self(periods)
    }

    /// The share of all cells whose period counts, to two places.
    fn share(&self, is_counted: &dyn Fn(u64) -> bool) -> f64 {
        let count = |is_wanted: &dyn Fn(u64) -> bool| -> f64 {
            self.0
                .iter()
                .filter(|(period, _)| is_wanted(*period))
                .map(|(_, cells)| cells.stats().population.0 as f64)
                .sum()
        };
        (100.0 * count(is_counted) / count(&|_| true).max(1.0)).round() / 100.0 + 0.0
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.0.iter().filter_map(|(_, cells)| cells.stats().bounds).reduce(Rect::union)
    }

    /// How many cells have each period, such as `24 of period 1, 8 of period 3`.
    pub fn summary(&self) -> String {
        let part =
            |(period, cells): &(u64, Pattern)| format!("{} of period {period}", cells.stats().population.0);
        self.0.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    /// Rows of each cell's period, with a dot where nothing ever lives. `None` if that would be too long to read.
    pub fn text(&self) -> Option<String> {
        let area = self.bounds().filter(|area| area.area() <= 1e6)?;
        let mut rows = vec![vec![".".to_owned(); area.width() as usize]; area.height() as usize];
        for (period, cells) in &self.0 {
            for cell in cells.points() {
                rows[(cell.y - area.top) as usize][(cell.x - area.left) as usize] = period.to_string();
            }
        }
        let width = self.0.last()?.0.to_string().len();
        let line = |row: &Vec<String>| {
            row.iter().map(|entry| format!("{entry:>width$}")).collect::<Vec<_>>().join(" ") + "\n"
        };
        Some(rows.iter().map(line).collect())
    }
}

/// The cells whose states differ.
fn differences(a: &Pattern, b: &Pattern) -> Pattern {
    let mut all = a.in_state(LIVE);
    all.blend(&b.in_state(LIVE), Blend::Toggle);
    for bit in 0..a.ages().len().max(b.ages().len()) {
        let plane = |cells: &Pattern| cells.ages().get(bit).cloned().unwrap_or_default();
        let mut differing = plane(a);
        differing.blend(&plane(b), Blend::Toggle);
        all.blend(&differing, Blend::Add);
    }
    all
}
