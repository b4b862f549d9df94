//! A grid as the plane sees it.

use super::isometry::Isometry;
use super::track::{FloatRect, ShipTrack};
use crate::life::{Edges, Point, Rect, Topology};

/// These are symmetries of the square, numbered as in `shape::turned`.
const FLIP_ACROSS: u8 = 1;
const FLIP_DOWN: u8 = 2;
const HALF_TURN: u8 = 3;
const QUARTER_TURNS: [u8; 2] = [5, 6];

/// What the edges of a grid mean for objects that are known from the plane.
///
/// A grid with joined edges behaves as the plane does when it is paved with copies of the grid, some of them
/// mirrored or turned. So an object may lie across a seam, and may meet the images of others and of itself. That
/// holds only if the rule has those symmetries. Otherwise a seam is, like a wall, a place to keep clear of.
pub struct Cover {
    /// Width and height. An endless side is 0.
    sides: [u32; 2],
    /// The grid's own area, which is infinite along an endless side.
    grid: FloatRect,
    /// `None` if the grid has no seams, or the rule lacks a symmetry that they need.
    paving: Option<Paving>,
    /// How far from an edge that is not paved over an object must stay, to do what it does on the plane.
    clearance: f64,
}

/// The copies of a grid that cover the plane.
struct Paving {
    /// The grid itself, and those of its copies that are mirrored or turned.
    copies: Vec<Isometry>,
    /// The shifts by which `copies` repeat. That along an endless side is zero.
    laps: [[i64; 2]; 2],
    /// The moves to the copies around the grid.
    neighbours: Vec<Isometry>,
}

impl Cover {
    pub fn new(topology: Topology, range: u32, has_symmetry: impl Fn(u8) -> bool) -> Self {
        let sides = topology.sides();
        let mut grid = FloatRect::from(topology.extent());
        for axis in (0..2).filter(|&axis| sides[axis] == 0) {
            grid.start[axis] = f64::NEG_INFINITY;
            grid.end[axis] = f64::INFINITY;
        }
        let has_seams = topology != Topology::Unbounded && !topology.is_walled();
        let paving = if has_seams { Paving::of(topology, has_symmetry) } else { None };
        Self { sides, grid, paving, clearance: if has_seams { range.into() } else { 0.0 } }
    }

    /// A place near this cell to count tracks from. Along a bounded side they must be counted from 0, as edges are.
    pub fn origin_near(&self, cell: Point) -> Point {
        let [width, height] = self.sides;
        Point::new(if width == 0 { cell.x } else { 0 }, if height == 0 { cell.y } else { 0 })
    }

    pub fn has_seams(&self) -> bool {
        self.paving.is_some()
    }

    /// Whether cells that stay within this span are left alone by walls.
    pub fn has_room_for(&self, span: FloatRect) -> bool {
        self.has_seams() || self.grid.encloses(span.grown(self.clearance))
    }

    /// Whether `images` finds all the images of this span.
    pub fn is_near(&self, span: FloatRect) -> bool {
        let shortest = self.sides.into_iter().filter(|&side| side > 0).min().unwrap_or(0);
        !self.has_seams() || self.grid.grown(shortest.into()).encloses(span)
    }

    /// The images of a track that reach the grid across a seam, each with the move that makes it.
    pub fn images(&self, track: ShipTrack) -> impl Iterator<Item = (Isometry, ShipTrack)> {
        let moves: &[Isometry] = match &self.paving {
            Some(paving) if !self.grid.encloses(track.span) => &paving.neighbours,
            _ => &[],
        };
        let images = moves.iter().map(move |&isometry| (isometry, isometry.of_track(track)));
        images.filter(|(_, image)| image.span.overlaps(self.grid))
    }

    /// The generations until a ship leaves the room between the walls, if it ever does.
    pub fn time_to_wall(&self, ship: &ShipTrack) -> Option<f64> {
        if self.has_seams() {
            return None;
        }
        let time = |axis: usize| {
            let speed = ship.motion.velocity()[axis];
            let before = ship.span.start[axis] - self.grid.start[axis];
            let after = self.grid.end[axis] - ship.span.end[axis];
            let distance = if speed < 0.0 { before } else { after };
            distance.max(0.0) / speed.abs()
        };
        (0..2).map(time).filter(|time| time.is_finite()).reduce(f64::min)
    }

    /// Generations within which a ship will not touch the other or an image of it that moves differently.
    /// `None` if it never will.
    pub fn meeting(&self, ship: &ShipTrack, other: &ShipTrack) -> Option<f64> {
        let moves_differently = |other: &ShipTrack| other.motion.velocity() != ship.motion.velocity();
        let Some(paving) = &self.paving else {
            return if moves_differently(other) { ship.meeting(other, &[0, 1]) } else { None };
        };
        let mut images = paving.copies.iter().map(|copy| copy.of_track(*other)).filter(moves_differently);
        match self.sides.iter().position(|&side| side == 0) {
            // Around a tube, anything that is level with the ship may be in its way.
            Some(endless) => ship.meeting(&images.next()?, &[endless]),
            None => images.any(|image| ship.meets_on_torus(&image, paving.laps)).then_some(0.0),
        }
    }
}

impl Paving {
    /// `None` if the rule lacks a symmetry that it needs.
    fn of(topology: Topology, has_symmetry: impl Fn(u8) -> bool) -> Option<Self> {
        let [width, height] = topology.sides().map(i64::from);
        let [across, down] = topology.seams().map(|seam| seam.shift);
        let mirrored_below = (FLIP_ACROSS, [width + across, height]);
        let mirrored_beside = (FLIP_DOWN, [width, height + down]);
        let (turns, laps) = match topology {
            Topology::Klein { edges: Edges::TopAndBottom, .. } => {
                (vec![mirrored_below], [[width, 0], [0, 2 * height]])
            }
            Topology::Klein { .. } => (vec![mirrored_beside], [[2 * width, 0], [0, height]]),
            Topology::CrossSurface { .. } => (
                vec![mirrored_below, mirrored_beside, (HALF_TURN, [0, 0])],
                [[2 * width, 0], [0, 2 * height]],
            ),
            Topology::Sphere { .. } => {
                let turns = [QUARTER_TURNS[0], QUARTER_TURNS[1], HALF_TURN].map(|turn| (turn, [0, 0]));
                (turns.to_vec(), [[2 * width, 0], [0, 2 * height]])
            }
            _ => (Vec::new(), [[width, -down], [-across, height]]),
        };
        let mut copies = vec![Isometry::IDENTITY];
        for (symmetry, shift) in turns {
            if !has_symmetry(symmetry) {
                return None;
            }
            copies.push(Isometry::about(topology.extent().corner(), symmetry).shifted(shift));
        }
        let mut neighbours = Vec::new();
        // A shifted seam can put a neighbour two laps away.
        for count in Rect::centred(5, 5).points() {
            let shift = [0, 1].map(|axis| count.x * laps[0][axis] + count.y * laps[1][axis]);
            for isometry in copies.iter().map(|copy| copy.shifted(shift)) {
                if isometry != Isometry::IDENTITY && !neighbours.contains(&isometry) {
                    neighbours.push(isometry);
                }
            }
        }
        Some(Self { copies, laps, neighbours })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    #[test]
    fn the_paving_shows_beyond_each_edge_what_the_grid_does() {
        for grid in ["T7,5", "T7+3,5", "T7,5-4", "K7*,5", "K6*+1,5", "K7,5*", "K7,4*+1", "C7,5", "S6"] {
            let topology = format!("B3/S23:{grid}").parse::<Rule>().unwrap().topology;
            let paving = Paving::of(topology, |_| true).unwrap();
            let extent = topology.extent();
            for place in extent.grown(1).points().filter(|&place| !extent.contains(place)) {
                let images = paving.neighbours.iter().map(|copy| copy.of_area(Rect::spanning(place, place)));
                let seen: Vec<_> = images.map(Rect::corner).filter(|&cell| extent.contains(cell)).collect();
                assert_eq!(seen, [topology.cell_seen_at(place).unwrap()], "{grid} at {place:?}");
            }
        }
    }
}
