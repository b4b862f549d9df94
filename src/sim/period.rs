//! Finds out that a bounded universe repeats, so that whole periods can be skipped.
//!
//! This is Brent's method on samples: each is compared with one anchor, which moves on after ever longer spans.
//! The population and the box serve as the hash. A match counts only if the cells are the same.

use crate::engine::Result;
use crate::life::{Generation, Pattern, Stats, Topology, common_factor, common_multiple};

/// The share of the work's time that samples may take.
const SHARE: f64 = 0.02;
/// To end a leg and start the next.
const SECONDS_A_STOP: f64 = 5e-6;

pub struct PeriodSearch {
    /// Between samples. It is even, since some rules alternate, and a multiple of the commonest periods.
    interval: u128,
    /// The periods of ships that circle the grid have its factors, so the interval takes those up as it grows.
    lap: u128,
    anchor: Option<Anchor>,
    span: u128,
    /// Seconds since the interval last grew.
    worked: f64,
    sampled: f64,
    /// The universe repeats after this many generations, from now on.
    pub period: Option<u128>,
}

struct Anchor {
    generation: Generation,
    stats: Stats,
    /// Read only once the hash has recurred.
    cells: Option<Pattern>,
}

impl PeriodSearch {
    /// `None` where a side is endless.
    pub fn new(topology: Topology) -> Option<Self> {
        let grid = topology.grid()?;
        let [width, height] = [grid.width(), grid.height()].map(|side| side as u128);
        let lap = 4 * common_multiple(width, height);
        Some(Self { interval: 240, lap, anchor: None, span: 0, worked: 0.0, sampled: 0.0, period: None })
    }

    /// At least 1.
    pub fn until_sample(&self, now: Generation) -> u128 {
        self.interval - (now.0 - self.anchor.as_ref().map_or(0, |anchor| anchor.generation.0)) % self.interval
    }

    pub fn is_due(&self, now: Generation) -> bool {
        self.period.is_none() && self.until_sample(now) == self.interval
    }

    /// `read` gives `None` for cells that are too many to copy.
    pub fn sample(
        &mut self,
        generation: Generation,
        stats: Stats,
        read: impl FnOnce() -> Result<Option<Pattern>>,
    ) -> Result<()> {
        match &self.anchor {
            Some(anchor) if anchor.generation == generation => {}
            Some(Anchor { stats: hash, cells: None, .. }) if *hash == stats => {
                self.anchor = Some(Anchor { generation, stats, cells: read()? });
            }
            Some(anchor) if anchor.stats == stats && read()? == anchor.cells => {
                self.period = Some(generation.0 - anchor.generation.0);
                self.anchor = None;
            }
            Some(anchor) if generation.0 - anchor.generation.0 < self.span => {}
            _ => {
                self.span = self.span.saturating_mul(2).max(self.interval);
                self.anchor = Some(Anchor { generation, stats, cells: None });
            }
        }
        Ok(())
    }

    pub fn add_work(&mut self, seconds: f64) {
        self.worked += seconds;
    }

    /// Spaces the samples further apart if they take too much of the time.
    pub fn add_sample(&mut self, seconds: f64) {
        self.sampled += seconds + SECONDS_A_STOP;
        if self.sampled > SHARE * self.worked && self.interval < 1 << 60 {
            let missing = self.lap / common_factor(self.lap, self.interval);
            self.interval *=
                [2, 3, 5, 7].into_iter().find(|&prime| missing.is_multiple_of(prime)).unwrap_or(2);
            (self.worked, self.sampled) = (0.0, 0.0);
        }
    }
}
