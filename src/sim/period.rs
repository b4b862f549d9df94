//! Finds out that a bounded universe repeats, so that whole periods can be skipped.

use crate::engine::Result;
use crate::life::{Generation, Pattern, Stats, Topology, gcd, lcm};

/// The share of the time spent stepping that samples may take.
const MAX_SAMPLING_SHARE: f64 = 0.02;
/// The cost of ending a leg for a sample, and starting the next.
const SECONDS_PER_STOP: f64 = 5e-6;
/// The generations between the first samples. It is even, since some rules alternate, and a multiple of the
/// commonest periods.
const FIRST_INTERVAL: u128 = 240;
const MAX_INTERVAL: u128 = 1 << 60;

/// A search for a period of the whole universe, by Brent's method on samples.
///
/// Each sample is compared with one anchor, which moves on after ever longer spans. The population and the box
/// serve as a hash, and a match counts only if the cells are the same too. What is found may be a multiple of the
/// least period.
///
/// The owner steps by at most `until_sample`, and calls `sample` whenever one `is_due`. It must start a new search
/// when it edits the cells or changes the rule.
pub struct PeriodSearch {
    /// The generations between samples. It only grows, by whole factors.
    interval: u128,
    /// The generations in which a glider would come back to its place on a torus of this size. The periods of ships
    /// that circle the grid have its factors, so the interval takes those up as it grows.
    glider_lap: u128,
    anchor: Option<PeriodAnchor>,
    /// The generations after which the anchor moves on.
    anchor_span: u128,
    /// The time spent on stepping since the interval last grew.
    worked_seconds: f64,
    /// The time spent on samples since the interval last grew.
    sampled_seconds: f64,
    /// The universe repeats after this many generations, from now on.
    pub period: Option<u128>,
}

/// The sample with which later ones are compared.
struct PeriodAnchor {
    generation: Generation,
    stats: Stats,
    /// Read only once the stats have recurred, since a copy is costly.
    cells: Option<Pattern>,
}

impl PeriodSearch {
    /// `None` where a side is endless.
    pub fn new(topology: Topology) -> Option<Self> {
        let grid = topology.grid()?;
        Some(Self {
            interval: FIRST_INTERVAL,
            glider_lap: 4 * lcm(grid.width() as u128, grid.height() as u128),
            anchor: None,
            anchor_span: 0,
            worked_seconds: 0.0,
            sampled_seconds: 0.0,
            period: None,
        })
    }

    /// The generations from `now` to the next sample after it, so at least 1.
    pub fn until_sample(&self, now: Generation) -> u128 {
        let origin = self.anchor.as_ref().map_or(0, |anchor| anchor.generation.0);
        self.interval - (now.0 - origin) % self.interval
    }

    pub fn is_due(&self, now: Generation) -> bool {
        self.period.is_none() && self.until_sample(now) == self.interval
    }

    /// Compares the universe with the anchor. `read` is called only if the stats match, and gives `None` for cells
    /// that are too many to copy.
    pub fn sample(
        &mut self,
        generation: Generation,
        stats: Stats,
        read: impl FnOnce() -> Result<Option<Pattern>>,
    ) -> Result<()> {
        if let Some(anchor) = &self.anchor {
            if anchor.generation == generation {
                return Ok(());
            }
            if anchor.stats == stats {
                let cells = read()?;
                if anchor.cells.is_none() {
                    self.anchor = Some(PeriodAnchor { generation, stats, cells });
                    return Ok(());
                }
                if cells == anchor.cells {
                    self.period = Some(generation.0 - anchor.generation.0);
                    self.anchor = None;
                    return Ok(());
                }
            }
            if generation.0 - anchor.generation.0 < self.anchor_span {
                return Ok(());
            }
        }
        self.anchor_span = self.anchor_span.saturating_mul(2).max(self.interval);
        self.anchor = Some(PeriodAnchor { generation, stats, cells: None });
        Ok(())
    }

    /// Records time spent on stepping.
    pub fn add_work(&mut self, seconds: f64) {
        self.worked_seconds += seconds;
    }

    /// Records the time that a sample took, and spaces the samples further apart if they take too much.
    pub fn add_sample(&mut self, seconds: f64) {
        self.sampled_seconds += seconds + SECONDS_PER_STOP;
        if self.sampled_seconds > MAX_SAMPLING_SHARE * self.worked_seconds && self.interval < MAX_INTERVAL {
            let missing_factors = self.glider_lap / gcd(self.glider_lap, self.interval);
            let prime = [2, 3, 5, 7].into_iter().find(|&prime| missing_factors.is_multiple_of(prime));
            self.interval *= prime.unwrap_or(2);
            self.worked_seconds = 0.0;
            self.sampled_seconds = 0.0;
        }
    }
}
