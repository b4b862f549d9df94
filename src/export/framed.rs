//! Which cells an export shows.

use anyhow::{Result, ensure};

use super::reframing::Reframing;
use super::shot_schedule::Ship;
use crate::engine::Cancel;
use crate::life::Rect;
use crate::picture::{Place, Size, Viewport};
use crate::render::Look;
use crate::sim::Player;

/// The most pixels that a cell gets when the view is fitted to a small pattern, in a picture whose shorter side has
/// up to `CLOSEST_FIT_SIDE` pixels. It grows with a larger picture, so that a drawing fills a poster as it does a screen.
const CLOSEST_FIT: f64 = 64.0;
const CLOSEST_FIT_SIDE: f64 = 1080.0;

/// The part of the plane, or of a photo, that an export shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framed {
    /// Every cell that lives in any frame.
    Whole,
    /// These cells, with no margin, or these pixels of a photo.
    Area(Rect),
    /// All that this view shows.
    View(Viewport),
}

/// The generations whose cells must be in view. They are played on a fork, so the player stays where it is.
pub struct Scouting<'a> {
    pub player: &'a mut Player,
    /// The generations from the player to the first of them.
    pub ahead: u128,
    /// How many generations are looked at, `step` apart.
    pub count: u64,
    pub step: u64,
    /// The ship that the view follows, whose own motion needs no room.
    pub ship: Option<Ship>,
    pub cancel: &'a Cancel,
}

impl Framed {
    /// The view for a picture of this size.
    pub fn view(self, size: Size, look: &Look, mut scouting: Scouting<'_>) -> Result<Viewport> {
        let fitted = |area: Rect, closest: f64| {
            Viewport::fitted(size, [area.left, area.top], [area.right, area.bottom], closest)
        };
        let exactly =
            |area: Rect| filling(size, fitted(area, 1.0).centre, [area.width() as f64, area.height() as f64]);
        // The player is still before the first frame, and the rule or the grid may change on the way there.
        let rule = scouting.player.last_rule().clone();
        let reframing = Reframing::under(look, &rule);
        let view = match (self, rule.topology.grid()) {
            (Self::View(view), _) => reframing.resized(view, size),
            (Self::Area(area), _) => exactly(area),
            (Self::Whole, _) if let Some(view) = reframing.whole_shape(size) => view,
            (Self::Whole, Some(grid)) if scouting.fills_grid(grid)? => exactly(grid),
            (Self::Whole, _) => {
                // A ship's trail needs room.
                let trail_room =
                    if scouting.ship.is_some() { (look.theme.trail_length / 6.0).min(8.0) as i64 } else { 0 };
                let largeness = (f64::from(size[0].min(size[1])) / CLOSEST_FIT_SIDE).max(1.0);
                match scouting.cell_bounds()? {
                    Some(bounds) => fitted(bounds.grown(2 + trail_room), CLOSEST_FIT * largeness),
                    None => Viewport::new(size),
                }
            }
        };
        Ok(view.on_tiling(crate::render::tiling_of(&rule)))
    }
}

impl Scouting<'_> {
    /// Whether the cells of the first frame would not be lost in a picture of their whole grid.
    fn fills_grid(&mut self, grid: Rect) -> Result<bool> {
        if grid.width().max(grid.height()) <= 256 {
            return Ok(true);
        }
        let cells = self.player.fork_ahead(self.ahead, self.cancel)?.universe().stats()?.bounds;
        Ok(cells.is_none_or(|cells| cells.area() >= grid.area() / 4.0))
    }

    /// The rectangle around the cells of all the generations, as it is seen from the ship if there is one.
    fn cell_bounds(self) -> Result<Option<Rect>> {
        let mut scout = self.player.fork()?;
        let mut all_bounds: Option<Rect> = None;
        for number in 0..self.count {
            let generations = if number > 0 { self.step.into() } else { self.ahead };
            scout.play(generations, self.cancel)?;
            ensure!(!self.cancel.is_set(), "the export was cancelled");
            let flown = match self.ship {
                Some(ship) => ship.shift(ship.after + u128::from(number) * u128::from(self.step), 0.0),
                None => [0.0; 2],
            };
            let [x, y] = flown.map(|cells| cells.round() as i64);
            let Some(area) = scout.universe().stats()?.bounds else { continue };
            let bounds = Rect::new(area.left - x, area.top - y, area.width(), area.height());
            all_bounds = Some(all_bounds.map_or(bounds, |earlier| earlier.union(bounds)));
        }
        Ok(all_bounds)
    }
}

/// A view of another size that shows all of the plane that `view` does.
pub fn resized(view: Viewport, size: Size) -> Viewport {
    Reframing::default().resized(view, size)
}

/// The closest view of this size that shows so many `cells` across and down.
fn filling(size: Size, centre: [Place; 2], cells: [f64; 2]) -> Viewport {
    let zoom = (f64::from(size[0]) / cells[0]).min(f64::from(size[1]) / cells[1]);
    Viewport { size, centre, zoom: zoom.max(Viewport::FARTHEST_ZOOM), tiling: Default::default() }
}
