//! Cuts a plane, a torus or a walled grid into tiles that each have at most eight neighbours.
//!
//! Where a side is no multiple of the tiles' size, its last two tiles are shorter, though never below half.
//! `kernels/tiles.cl` holds the twin.

use crate::life::{Point, Rect, Topology};

/// The geometry of the tiles of one universe. It holds no cells.
///
/// A tile is named by its place: its column and row among the tiles. An axis is 0 for across, and 1 for down.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// The side of a whole tile, in cells.
    side: i64,
    /// The cells that the tiles cover. Places are counted from its top-left corner.
    pub extent: Rect,
    /// Whether the left and right edges are walls, and whether the top and bottom are. Otherwise they are joined.
    pub walls: [bool; 2],
}

impl Tiling {
    /// Tiles of `side` cells. Along an endless axis they cover `endless`. `None` for a grid that is twisted,
    /// shifted or narrower than a tile.
    pub fn new(topology: Topology, side: i64, endless: Rect) -> Option<Self> {
        let is_endless = topology.sides().map(|side| side == 0);
        let grid = topology.extent();
        let [across, down] = is_endless.map(|is_endless| if is_endless { endless } else { grid });
        let extent = Rect { left: across.left, right: across.right, ..down };
        let is_straight = !topology.is_twisted() && !matches!(topology, Topology::Shifted { .. });
        let walls = is_endless.map(|is_endless| is_endless || topology.is_walled());
        if !is_straight || extent.width().min(extent.height()) < side {
            return None;
        }
        Some(Self { side, extent, walls })
    }

    fn lengths(&self) -> [i64; 2] {
        [self.extent.width(), self.extent.height()]
    }

    /// The number of tiles along an axis.
    fn count(&self, axis: usize) -> i64 {
        (self.lengths()[axis] + self.side - 1) / self.side
    }

    /// The first cell of a tile along an axis, counted from the extent's edge.
    fn start(&self, axis: usize, index: i64) -> i64 {
        let length = self.lengths()[axis];
        if index * self.side >= length { length } else { (index * self.side).min(length - self.side / 2) }
    }

    /// The cells of the tile at `place`.
    pub fn area_of(&self, place: Point) -> Rect {
        let left = self.start(0, place.x);
        let right = self.start(0, place.x + 1);
        Rect { left, right, top: self.start(1, place.y), bottom: self.start(1, place.y + 1) }
            .translated(self.extent.left, self.extent.top)
    }

    /// The columns and rows of the tiles that meet an area.
    pub fn places_under(&self, area: Rect) -> Rect {
        let Some(area) = area.intersection(self.extent) else { return Rect::new(0, 0, 0, 0) };
        let index = |axis: usize, cell: i64| {
            let whole_tiles = cell / self.side;
            // The last tile may start early.
            whole_tiles + i64::from(cell >= self.start(axis, whole_tiles + 1))
        };
        let place =
            |x: i64, y: i64| Point::new(index(0, x - self.extent.left), index(1, y - self.extent.top));
        Rect::spanning(place(area.left, area.top), place(area.right - 1, area.bottom - 1))
    }

    /// The place of a tile's neighbour, or `None` behind a wall. Directions are 0 to 8 in reading order, with 4 for
    /// the tile itself.
    pub fn towards(&self, place: Point, direction: usize) -> Option<Point> {
        let wrapped = |axis: usize, index: i64| {
            let count = self.count(axis);
            if (0..count).contains(&index) {
                Some(index)
            } else if self.walls[axis] {
                None
            } else {
                Some(index.rem_euclid(count))
            }
        };
        let x = wrapped(0, place.x + direction as i64 % 3 - 1)?;
        let y = wrapped(1, place.y + direction as i64 / 3 - 1)?;
        Some(Point::new(x, y))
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
