//! Which cells an export shows.

use anyhow::{Result, ensure};

use super::schedule::Ship;
use crate::engine::Cancel;
use crate::life::Rect;
use crate::picture::{Place, Size, Viewport};
use crate::render::Look;
use crate::render::stages::warp::Warp;
use crate::sim::Player;

const CLOSEST_FIT: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framed {
    /// All that live in any frame.
    Whole,
    /// These, with no margin.
    Area(Rect),
    /// All that this view shows.
    View(Viewport),
}

/// The generations whose cells must be in view.
pub struct Scouting<'a> {
    pub player: &'a mut Player,
    /// From the player to the first of them.
    pub ahead: u128,
    pub count: u64,
    pub step: u64,
    /// The view moves with it.
    pub ship: Option<Ship>,
    pub cancel: &'a Cancel,
}

impl Framed {
    pub fn view(self, size: Size, look: &Look, mut scouting: Scouting<'_>) -> Result<Viewport> {
        let fitted = |area: Rect, closest: f64| {
            Viewport::fitted(size, [area.left, area.top], [area.right, area.bottom], closest)
        };
        let exactly =
            |area: Rect| filling(size, fitted(area, 1.0).centre, [area.width() as f64, area.height() as f64]);
        // The player is still before the first frame, and the rule or the grid may change on the way there.
        let rule = scouting.player.last_rule().clone();
        let view = match (self, rule.topology.grid()) {
            (Self::View(view), _) => resized(view, size),
            (Self::Area(area), _) => exactly(area),
            (Self::Whole, Some(grid)) if look.active::<Warp>().next().is_some_and(Warp::wraps_a_map) => {
                fitted(grid, Viewport::CLOSEST_ZOOM)
            }
            (Self::Whole, Some(grid)) if scouting.is_lively(grid)? => exactly(grid),
            (Self::Whole, _) => {
                // A ship's trail needs room.
                let room = if scouting.ship.is_some() {
                    2 + (look.theme.trail_length / 6.0).min(8.0) as i64
                } else {
                    2
                };
                scouting.reach()?.map_or(Viewport::new(size), |reach| fitted(reach.grown(room), CLOSEST_FIT))
            }
        };
        Ok(view.on_lattice(rule.transition.is_hexagonal()))
    }
}

impl Scouting<'_> {
    /// Whether the cells of the first frame would not be lost in a picture of their whole grid.
    fn is_lively(&mut self, grid: Rect) -> Result<bool> {
        if grid.width().max(grid.height()) <= 256 {
            return Ok(true);
        }
        let cells = self.player.fork_ahead(self.ahead, self.cancel)?.universe().stats()?.bounds;
        Ok(cells.is_none_or(|cells| cells.area() >= grid.area() / 4.0))
    }

    fn reach(self) -> Result<Option<Rect>> {
        let (mut scout, mut reach) = (self.player.fork()?, None::<Rect>);
        for number in 0..self.count {
            scout.play(if number > 0 { self.step.into() } else { self.ahead }, self.cancel)?;
            ensure!(!self.cancel.is_set(), "the export was cancelled");
            let flown = |ship: Ship| ship.shift(ship.after + u128::from(number * self.step), 0.0);
            let [x, y] = self.ship.map_or([0.0; 2], flown).map(|cells| cells.round() as i64);
            let bounds = scout.universe().stats()?.bounds;
            let bounds =
                bounds.map(|area| Rect::new(area.left - x, area.top - y, area.width(), area.height()));
            reach = reach.into_iter().chain(bounds).reduce(Rect::union);
        }
        Ok(reach)
    }
}

/// Shows all that `view` does.
pub fn resized(view: Viewport, size: Size) -> Viewport {
    let cells = view.size.map(|side| f64::from(side) / view.zoom);
    Viewport { is_hexagonal: view.is_hexagonal, ..filling(size, view.centre, cells) }
}

fn filling(size: Size, centre: [Place; 2], cells: [f64; 2]) -> Viewport {
    let zoom = (f64::from(size[0]) / cells[0]).min(f64::from(size[1]) / cells[1]);
    Viewport { size, centre, zoom: zoom.max(Viewport::FARTHEST_ZOOM), is_hexagonal: false }
}
