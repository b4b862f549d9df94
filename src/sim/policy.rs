//! The choice of engine: every rule and every number of it.
//!
//! 1. The cells start on the method that `first_method` guesses from their look.
//! 2. Each other method is a candidate. It is tried on a copy of the cells, within its `RunState::allowance` of time.
//! 3. A candidate takes over once it is ahead, and `MIN_SPEED_UP` times as fast.
//!
//! `race` carries this out, and `tests::policy` holds whole runs to 1.5 times the best method's time.

use super::{Pace, Snapshot};
use crate::engine::{Backend, EngineKind, Method};
use crate::life::{Cells, Rect, Rule, Stats};

/// Cells are dense if at least this share of their box is live, which is about one in each tile.
const MIN_DENSITY: f64 = 1.0 / 4096.0;
/// The processor finishes a pass over so many cells before a device has started one.
const SMALL_GRID_CELLS: f64 = 512.0 * 512.0;
/// About how long it takes to open a GPU. A run that will end sooner leaves it asleep.
pub const GPU_WAKE_SECONDS: f64 = 0.4;

pub const MIN_SPEED_UP: f64 = 1.2;
/// A method that learns is hopeless if it is this many times slower, and has stopped getting faster.
pub const HOPELESS_SLOWDOWN: f64 = 4.0;
/// It is gaining if its last step was this many times as fast as the one before.
pub const GAINING_SPEED_UP: f64 = 2.5;
/// A method that has lost is tried again once the time worked has grown by this factor.
pub const RETRY_GROWTH: f64 = 1.25;
/// Any candidate may have this long, and this share of the time worked, whatever its outlook.
const BASE_TRIAL_SECONDS: f64 = 0.02;
const BASE_SHARE_OF_WORK: f64 = 0.04;
/// A watched run has no goal. If it makes fewer generations a second than this, it is taken to go on for so long.
const FLUID_RATE: f64 = 30.0;
const CRAWLING_SECONDS: f64 = 20.0;

fn is_dense(rule: &Rule, stats: Stats) -> bool {
    stats.population.0 as f64 >= MIN_DENSITY * area_of(rule, stats)
}

/// The cells that a grid would compute.
pub fn area_of(rule: &Rule, stats: Stats) -> f64 {
    rule.topology.grid().or(stats.bounds).map_or(0.0, Rect::area)
}

/// The method to start on, before any has been timed.
pub fn first_method(backend: &Backend, snapshot: &Snapshot) -> Method {
    // The patterns of tables are mostly machines, and cell by cell they are slow on tiles.
    let is_table = snapshot.rule.transition.table().is_some_and(|table| table.coloured.is_none());
    let is_machine = is_table && snapshot.soup.is_none();
    let is_regular = matches!(snapshot.cells, Cells::Tree(_)) || is_machine;
    method_for(backend, &snapshot.rule, snapshot.expected_stats(), is_regular)
}

pub fn method_for(backend: &Backend, rule: &Rule, stats: Stats, is_regular: bool) -> Method {
    let is_dense = is_dense(rule, stats);
    let is_small = area_of(rule, stats) <= SMALL_GRID_CELLS;
    let is_on_device = backend.pinned == Some(EngineKind::OpenCl);
    let choices = [
        (Method::HashLife, is_regular || backend.pinned == Some(EngineKind::HashLife)),
        (Method::DeviceGrid, if is_on_device { is_dense || is_small } else { is_dense && !is_small }),
        (Method::DeviceTiles, is_on_device),
        (Method::Grid, is_dense || is_small),
    ];
    let methods = backend.methods(rule);
    let best = choices.into_iter().find(|(method, suits)| *suits && methods.contains(method));
    match (best, backend.pinned) {
        (Some((method, _)), _) => method,
        // A pinned engine that cannot run the rule is still asked, so that it can say why.
        (None, Some(EngineKind::HashLife)) => Method::HashLife,
        (None, Some(EngineKind::OpenCl)) => Method::DeviceGrid,
        (None, _) => Method::Tiles,
    }
}

/// Whether a method is worth a trial at all. StreamLife gains only on sparse machines, and only in long runs.
pub fn may_try(method: Method, rule: &Rule, stats: Stats, worked_seconds: f64) -> bool {
    method != Method::StreamLife || (!is_dense(rule, stats) && worked_seconds > GPU_WAKE_SECONDS / 2.0)
}

/// How likely a candidate is to win, by what it has shown so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialOutlook {
    Hopeless,
    /// It learns, and has not finished a step yet.
    Unknown,
    Fair,
    /// It is steady, so one short trial will settle the matter.
    Measurable,
    Gaining,
}

/// How the method that holds the cells is doing.
pub struct RunState {
    pub worked_seconds: f64,
    /// Its generations a second, and the time that it would take to reach the goal at those.
    pub rate: f64,
    pub forecast_seconds: f64,
    /// Whether it is still getting faster, so that the forecast may be far too high.
    pub is_learning: bool,
    pub pace: Pace,
}

impl RunState {
    /// The seconds that all trials of one candidate may have taken by now, with their copies.
    pub fn allowance(&self, outlook: TrialOutlook) -> f64 {
        // A long run has more to gain, but forecasts err high, so trials also stay in proportion to the work done.
        let (share_of_forecast, times_work) = match outlook {
            TrialOutlook::Hopeless => (0.0, 0.0),
            TrialOutlook::Unknown => (0.05, 1.0),
            TrialOutlook::Fair => (0.15, 1.0),
            TrialOutlook::Measurable => (0.2, 6.0),
            TrialOutlook::Gaining => (0.5, 6.0),
        };
        let times_work = if self.is_learning { 0.1 } else { times_work };
        let forecast_seconds = match self.pace {
            Pace::Watched if self.rate < FLUID_RATE => CRAWLING_SECONDS,
            Pace::Watched => 0.0,
            Pace::Skipping | Pace::Batch => self.forecast_seconds,
        };
        let base = BASE_TRIAL_SECONDS.min(forecast_seconds / 2.0) + BASE_SHARE_OF_WORK * self.worked_seconds;
        base + (share_of_forecast * forecast_seconds).min(times_work * self.worked_seconds)
    }
}
