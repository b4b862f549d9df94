//! Puts cells on a new engine, and says beforehand what that would cost.

use super::race::{EngineSource, Estimate};
use super::stepper::Stepper;
use super::{Snapshot, policy};
use crate::engine::{Backend, Engine, Method, Result};
use crate::life::{Cells, Pattern, Rect, Rule, TILE};
use crate::picture::Blocks;

/// The time to move a tile that holds cells from one engine to another.
const SECONDS_PER_FILLED_TILE: f64 = 1.5e-6;
/// The time to pass over any tile, even an empty one.
const SECONDS_PER_TILE: f64 = 0.1e-6;
/// Copying to the native tiles costs this many times as much: that engine cuts each tile up for its own, and makes
/// those around it.
const NATIVE_TILES_COST: f64 = 3.0;
/// Making a grid and warming it up take about as long as this many generations.
const WARM_UP_GENERATIONS: f64 = 256.0;

/// The real engines that a backend offers for a rule.
pub struct BackendEngines<'a> {
    pub backend: &'a Backend,
    pub rule: &'a Rule,
}

impl EngineSource for BackendEngines<'_> {
    fn estimate(&self, method: Method, current: &mut Stepper, worked_seconds: f64) -> Result<Estimate> {
        let stats = current.engine.stats()?;
        if !policy::may_try(method, self.rule, stats, worked_seconds) {
            return Ok(Estimate { copy_seconds: 0.0, highest_rate: 0.0 });
        }
        let tiles = current.engine.expanded_tiles();
        let highest_rate = self.backend.highest_rate(method, policy::area_of(self.rule, stats));
        let transfer_seconds = if method.learns() && current.engine.method().learns() {
            SECONDS_PER_FILLED_TILE * current.engine.most_tiles()
        } else {
            let cost = if method == Method::Tiles { NATIVE_TILES_COST } else { 1.0 };
            let is_grid = matches!(current.engine.method(), Method::Grid | Method::DeviceGrid);
            let filled_tiles = match stats.bounds {
                Some(bounds) if is_grid => estimate_filled_tiles(&mut *current.engine, bounds)?,
                _ => tiles.min(stats.population.0 as f64 / 4.0),
            };
            cost * SECONDS_PER_FILLED_TILE * filled_tiles + SECONDS_PER_TILE * tiles
        };
        Ok(Estimate { copy_seconds: transfer_seconds + WARM_UP_GENERATIONS / highest_rate, highest_rate })
    }

    fn copy(&self, method: Method, current: &mut Stepper) -> Result<Stepper> {
        let cells = cells_of(&mut *current.engine)?;
        let snapshot = Snapshot::of_cells(self.rule.clone(), current.generation, cells);
        let mut copy = new_stepper(self.backend, method, &snapshot)?;
        copy.populations = current.populations.is_some().then(Vec::new);
        Ok(copy)
    }
}

/// Counts the tiles that hold cells from a coarse survey, erring high. Ships that have escaped make a grid far
/// larger than that part of it.
fn estimate_filled_tiles(engine: &mut dyn Engine, bounds: Rect) -> Result<f64> {
    let longer_side = bounds.width().max(bounds.height());
    // A few hundred blocks a side, none smaller than a tile.
    let level = longer_side.ilog2().saturating_sub(8).max(TILE.ilog2());
    let size = [bounds.width(), bounds.height()].map(|side| (side >> level) as u32 + 2);
    let blocks = Blocks { level, corner: [bounds.left >> level, bounds.top >> level], size };
    let coverage = engine.survey(blocks)?.into_host()?;
    let filled_blocks = coverage.iter().filter(|&&value| value > 0).count();
    let tiles_per_block = 4_f64.powi((level - TILE.ilog2()) as i32);
    Ok(filled_blocks as f64 * tiles_per_block)
}

/// All of an engine's cells, as a tree if it keeps one.
pub fn cells_of(engine: &mut dyn Engine) -> Result<Cells> {
    if let Some(tree) = engine.tree() {
        return Ok(tree.into());
    }
    let pattern = match engine.stats()?.bounds {
        Some(bounds) => engine.read(bounds)?,
        None => Pattern::default(),
    };
    Ok(pattern.into())
}

fn new_stepper(backend: &Backend, method: Method, snapshot: &Snapshot) -> Result<Stepper> {
    let mut engine = backend.engine(method, snapshot.rule.clone())?;
    snapshot.fill(&mut *engine, None)?;
    Ok(Stepper::new(engine, snapshot.generation))
}

/// Puts the cells on the `first` method or, if that has no room, on the one that the backend falls back on. Where
/// both fail, the error is that of the first.
pub fn new_stepper_or_fallback(backend: &Backend, first: Method, snapshot: &Snapshot) -> Result<Stepper> {
    let error = match new_stepper(backend, first, snapshot) {
        Ok(stepper) => return Ok(stepper),
        Err(error) => error,
    };
    match backend.fallback(first, &snapshot.rule) {
        Some(second) if error.is_lack_of_room() => new_stepper(backend, second, snapshot).map_err(|_| error),
        _ => Err(error),
    }
}
