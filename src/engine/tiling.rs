//! Cuts a plane, a torus or a walled grid into tiles that each have at most eight neighbours.
//!
//! Where a side is no multiple of the tiles' size, its last two tiles are shorter, though never below half.
//! `kernels/tiles.cl` holds the twin.

use crate::life::{Point, Rect, Topology};

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    side: i64,
    /// Tiles are counted from its top-left corner.
    pub extent: Rect,
    /// Whether the left and right edges are walls, and whether the top and bottom are. Otherwise they are joined.
    pub walls: [bool; 2],
}

impl Tiling {
    /// An endless side is taken from `endless`. `None` for a grid that is twisted, shifted or narrower than a tile.
    pub fn new(topology: Topology, side: i64, endless: Rect) -> Option<Self> {
        let (is_endless, grid) = (topology.sides().map(|side| side == 0), topology.extent());
        let [across, down] = is_endless.map(|is_endless| if is_endless { endless } else { grid });
        let extent = Rect { left: across.left, right: across.right, ..down };
        let is_straight = !topology.is_twisted() && !matches!(topology, Topology::Shifted { .. });
        let walls = is_endless.map(|is_endless| is_endless || topology.is_walled());
        (is_straight && extent.width().min(extent.height()) >= side).then_some(Self { side, extent, walls })
    }

    fn lengths(&self) -> [i64; 2] {
        [self.extent.width(), self.extent.height()]
    }

    fn count(&self, axis: usize) -> i64 {
        (self.lengths()[axis] + self.side - 1) / self.side
    }

    fn start(&self, axis: usize, index: i64) -> i64 {
        let length = self.lengths()[axis];
        if index * self.side >= length { length } else { (index * self.side).min(length - self.side / 2) }
    }

    pub fn area_of(&self, place: Point) -> Rect {
        let (left, right) = (self.start(0, place.x), self.start(0, place.x + 1));
        Rect { left, right, top: self.start(1, place.y), bottom: self.start(1, place.y + 1) }
            .translated(self.extent.left, self.extent.top)
    }

    /// The columns and rows of the tiles that meet an area.
    pub fn places_under(&self, area: Rect) -> Rect {
        let Some(area) = area.intersection(self.extent) else { return Rect::new(0, 0, 0, 0) };
        let index = |axis: usize, cell: i64| {
            cell / self.side + i64::from(cell >= self.start(axis, cell / self.side + 1))
        };
        let place =
            |x: i64, y: i64| Point::new(index(0, x - self.extent.left), index(1, y - self.extent.top));
        Rect::spanning(place(area.left, area.top), place(area.right - 1, area.bottom - 1))
    }

    /// Directions are in reading order, with 4 for the tile itself. `None` behind a wall.
    pub fn towards(&self, place: Point, direction: usize) -> Option<Point> {
        let moved = |axis: usize, index: i64| match self.count(axis) {
            count if (0..count).contains(&index) => Some(index),
            count => (!self.walls[axis]).then(|| index.rem_euclid(count)),
        };
        Some(Point::new(
            moved(0, place.x + direction as i64 % 3 - 1)?,
            moved(1, place.y + direction as i64 / 3 - 1)?,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_a_side_once_and_none_is_under_half_the_size() {
        for width in 48..200 {
            let tiling = Tiling::new(Topology::Torus { width, height: 48 }, 48, Rect::EVERYWHERE).unwrap();
            let mut x = tiling.extent.left;
            for place in tiling.places_under(Rect::EVERYWHERE).points() {
                let area = tiling.area_of(place);
                assert!(area.left == x && (24..=48).contains(&area.width()), "{area:?} of {width}");
                assert_eq!(tiling.places_under(area), Rect::spanning(place, place));
                x = area.right;
            }
            assert_eq!(x, tiling.extent.right);
        }
    }
}
