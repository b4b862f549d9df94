//! Cells that are looked at together.

use std::sync::Arc;

use super::behaviour::Behaviour;
use super::isometry::Isometry;
use super::track::ShipTrack;
use crate::life::{Motion, Point, Rect, Run};

/// Cells that a `Separator` treats as one thing, because they are near enough to act on each other.
///
/// A cluster that lies across a seam is kept whole, so some of its cells lie beyond the grid's edge.
pub struct Cluster {
    /// The cells, in reading order.
    pub runs: Vec<Run>,
    pub area: Rect,
    /// What the cells do, counted from the corner of `area`. `None` unless they are known to repeat by themselves.
    pub behaviour: Option<Arc<Behaviour>>,
    /// Whether it is a ship that is on its way to something.
    pub is_threatened: bool,
    /// The clusters that were joined on trial to make this one, kept for as long as it does not repeat.
    pub pieces: Vec<Cluster>,
}

impl Cluster {
    pub fn new(runs: Vec<Run>) -> Self {
        let area = runs.iter().map(|run| run.area()).reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0));
        Self { runs, area, behaviour: None, is_threatened: false, pieces: Vec::new() }
    }

    pub fn motion(&self) -> Option<Motion> {
        self.behaviour.as_ref().map(|behaviour| behaviour.track.motion)
    }

    pub fn is_still(&self) -> bool {
        self.motion() == Some(Motion::new(0, 0, 1))
    }

    /// Whether it may be a part of a larger object.
    pub fn may_be_incomplete(&self) -> bool {
        self.behaviour.is_none() || self.is_threatened
    }

    /// Where the cluster will be, counted from `origin`, since floats cannot tell far cells apart. Cells that do not
    /// repeat are taken to stay where they are.
    pub fn track(&self, origin: Point) -> ShipTrack {
        let area = self.area.translated(-origin.x, -origin.y);
        let Some(behaviour) = &self.behaviour else { return ShipTrack::fixed(area.into()) };
        ShipTrack {
            span: behaviour.track.span.translated([area.left as f64, area.top as f64]),
            ..behaviour.track
        }
    }

    /// Whether a cell of the other, once it is moved, is at most `distance` from a cell of this one.
    pub fn touches(&self, other: &Self, isometry: Isometry, distance: i64) -> bool {
        let reaches = |a: Rect, b: Rect| a.grown(distance).intersection(b).is_some();
        let their_area = isometry.of_area(other.area);
        let ours: Vec<Rect> =
            self.runs.iter().map(|run| run.area()).filter(|&run| reaches(run, their_area)).collect();
        let theirs = other.runs.iter().map(|run| isometry.of_area(run.area()));
        theirs
            .filter(|&run| reaches(run, self.area))
            .any(|theirs| ours.iter().any(|&run| reaches(run, theirs)))
    }
}
