//! Puts cells on a new engine, and says beforehand what that would cost.

use super::Snapshot;
use super::race::{Entrants, Estimate};
use super::stepper::Stepper;
use crate::engine::{Backend, Engine, Method, Result};
use crate::life::{Cells, Pattern, Rect, Rule, TILE};
use crate::picture::Blocks;

/// To move a tile from one engine to another, and to pass over an empty one.
const SECONDS_A_TILE: [f64; 2] = [1.5e-6, 0.1e-6];
/// The native engine cuts each tile up for its own, and makes those around it.
const TO_NATIVE_TILES: f64 = 3.0;

pub struct Engines<'a> {
    pub backend: &'a Backend,
    pub rule: &'a Rule,
}

impl Entrants for Engines<'_> {
    fn estimate(&self, method: Method, holder: &mut Stepper) -> Result<Estimate> {
        // It is slower than HashLife on all but a few machines, so it is tried only against that, on long, slow runs.
        if method == Method::StreamLife
            && (holder.engine.method() != Method::HashLife || holder.seconds() < 0.3 || holder.rate() > 1e9)
        {
            return Ok(Estimate { copying: 0.0, highest_rate: 0.0 });
        }
        let (stats, tiles) = (holder.engine.stats()?, holder.engine.expanded_tiles());
        let area = self.rule.topology.grid().or(stats.bounds).map_or(0.0, Rect::area);
        let highest_rate = self.backend.highest_rate(method, area);
        let copying = if method.learns() && holder.engine.method().learns() {
            SECONDS_A_TILE[0] * holder.engine.most_tiles()
        } else {
            let effort = if method == Method::Tiles { TO_NATIVE_TILES } else { 1.0 };
            let is_grid = matches!(holder.engine.method(), Method::Grid | Method::DeviceGrid);
            let filled = match stats.bounds {
                Some(bounds) if is_grid => filled_tiles(&mut *holder.engine, bounds)?,
                _ => tiles.min(stats.population.0 as f64 / 4.0),
            };
            effort * SECONDS_A_TILE[0] * filled + SECONDS_A_TILE[1] * tiles
        };
        // Making a grid and warming it up take about as long as this many generations.
        Ok(Estimate { copying: copying + 256.0 / highest_rate, highest_rate })
    }

    fn copy(&self, method: Method, holder: &mut Stepper) -> Result<Stepper> {
        let cells = cells_of(&mut *holder.engine)?;
        filled(self.backend, method, &Snapshot::of_cells(self.rule.clone(), holder.generation, cells))
    }
}

/// Ships that have escaped make a grid far larger than the part that holds cells.
fn filled_tiles(engine: &mut dyn Engine, bounds: Rect) -> Result<f64> {
    let level = (bounds.width().max(bounds.height()).ilog2().saturating_sub(8)).max(TILE.ilog2());
    let size = [bounds.width(), bounds.height()].map(|side| (side >> level) as u32 + 2);
    let blocks = Blocks { level, corner: [bounds.left >> level, bounds.top >> level], size };
    let filled = engine.survey(blocks)?.into_host()?.iter().filter(|&&coverage| coverage > 0).count();
    Ok(filled as f64 * 4_f64.powi((level - TILE.ilog2()) as i32))
}

pub fn cells_of(engine: &mut dyn Engine) -> Result<Cells> {
    if let Some(tree) = engine.tree() {
        return Ok(tree.into());
    }
    Ok(engine.stats()?.bounds.map_or(Ok(Pattern::default()), |bounds| engine.read(bounds))?.into())
}

fn filled(backend: &Backend, method: Method, snapshot: &Snapshot) -> Result<Stepper> {
    let mut engine = backend.engine(method, snapshot.rule.clone())?;
    snapshot.fill(&mut *engine, None)?;
    Ok(Stepper::new(engine, snapshot.generation))
}

/// With `first` or, if that has no room, with the method that the backend falls back on.
pub fn filled_somewhere(backend: &Backend, first: Method, snapshot: &Snapshot) -> Result<Stepper> {
    filled(backend, first, snapshot).or_else(|error| match backend.fallback(first, &snapshot.rule) {
        Some(second) if error.is_lack_of_room() => filled(backend, second, snapshot).map_err(|_| error),
        _ => Err(error),
    })
}
