//! The moves of the plane that take cells to cells.

use super::shape::turned;
use super::track::{FloatRect, ShipTrack};
use crate::life::{Motion, Pattern, Point, Rect, Run, regions};

/// A turn or reflection about the origin, followed by a shift. It acts on the corners of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isometry {
    /// Where a step to the right goes, and where a step down goes.
    axes: [[i64; 2]; 2],
    shift: [i64; 2],
}

impl Isometry {
    pub const IDENTITY: Self = Self { axes: [[1, 0], [0, 1]], shift: [0, 0] };

    /// One of the square's eight symmetries, numbered as in `turned`, that leaves `centre` where it is.
    pub fn about(centre: Point, symmetry: u8) -> Self {
        let axis = |step| {
            let (y, x) = turned(step, symmetry);
            [x.into(), y.into()]
        };
        let turn = Self { axes: [axis((0, 1)), axis((1, 0))], shift: [0, 0] };
        let [x, y] = turn.of_vector([centre.x, centre.y]);
        turn.shifted([centre.x - x, centre.y - y])
    }

    pub fn shifted(self, [dx, dy]: [i64; 2]) -> Self {
        Self { shift: [self.shift[0] + dx, self.shift[1] + dy], ..self }
    }

    /// This move, and then the other one backwards.
    pub fn relative_to(self, other: Self) -> Self {
        // Undoing a turn or a reflection is measuring along its axes.
        let undone = |[x, y]: [i64; 2]| other.axes.map(|axis| axis[0] * x + axis[1] * y);
        let shift = [self.shift[0] - other.shift[0], self.shift[1] - other.shift[1]];
        Self { axes: self.axes.map(undone), shift: undone(shift) }
    }

    fn of_vector(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| self.axes[0][axis] * x + self.axes[1][axis] * y)
    }

    pub fn of_area(self, area: Rect) -> Rect {
        let [x0, y0] = self.of_vector([area.left, area.top]);
        let [x1, y1] = self.of_vector([area.right, area.bottom]);
        let turned = Rect { left: x0.min(x1), top: y0.min(y1), right: x0.max(x1), bottom: y0.max(y1) };
        turned.translated(self.shift[0], self.shift[1])
    }

    /// The moved cells, as runs in reading order.
    pub fn of_runs(self, runs: &[Run]) -> Vec<Run> {
        let cells = runs.iter().flat_map(|run| run.cells());
        let moved: Pattern =
            cells.map(|cell| Run { start: self.of_area(cell.area()).corner(), ..cell }).collect();
        regions::runs_of(&moved)
    }

    pub fn of_track(self, track: ShipTrack) -> ShipTrack {
        let corner = |[x, y]: [f64; 2], axis: usize| {
            self.axes[0][axis] as f64 * x + self.axes[1][axis] as f64 * y + self.shift[axis] as f64
        };
        let edges = [0, 1].map(|axis| [corner(track.span.start, axis), corner(track.span.end, axis)]);
        let span = FloatRect { start: edges.map(|[a, b]| a.min(b)), end: edges.map(|[a, b]| a.max(b)) };
        let [dx, dy] = self.of_vector([track.motion.dx, track.motion.dy]);
        ShipTrack { span, motion: Motion::new(dx, dy, track.motion.period) }
    }
}
