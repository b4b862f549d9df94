//! Boxes that move at a steady speed, and when two of them come near each other.

use crate::life::{Motion, Rect, gcd};

/// A box whose edges may lie between cells. The arrays are indexed by axis: across, then down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatRect {
    pub start: [f64; 2],
    pub end: [f64; 2],
}

impl From<Rect> for FloatRect {
    fn from(area: Rect) -> Self {
        Self { start: [area.left as f64, area.top as f64], end: [area.right as f64, area.bottom as f64] }
    }
}

impl FloatRect {
    pub fn translated(self, [dx, dy]: [f64; 2]) -> Self {
        let moved = |[x, y]: [f64; 2]| [x + dx, y + dy];
        Self { start: moved(self.start), end: moved(self.end) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { start: self.start.map(|edge| edge - margin), end: self.end.map(|edge| edge + margin) }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].min(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| self.start[axis] < other.end[axis] && other.start[axis] < self.end[axis])
    }

    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// Where something that repeats will be: its span holds all of its cells as it moves.
#[derive(Clone, Copy, Debug)]
pub struct ShipTrack {
    pub span: FloatRect,
    pub motion: Motion,
}

impl ShipTrack {
    pub fn fixed(span: FloatRect) -> Self {
        Self { span, motion: Motion::new(0, 0, 1) }
    }

    /// The generations until the two spans first overlap along all of these axes, if they ever do.
    pub fn meeting(&self, other: &Self, axes: &[usize]) -> Option<f64> {
        let offsets = self.overlapping_offsets(other);
        let mut from = 0.0_f64;
        let mut until = f64::INFINITY;
        for &axis in axes {
            let speed = self.motion.velocity()[axis] - other.motion.velocity()[axis];
            if speed != 0.0 {
                let times = [offsets.start[axis] / speed, offsets.end[axis] / speed];
                from = from.max(times[0].min(times[1]));
                until = until.min(times[0].max(times[1]));
            } else if offsets.start[axis] >= 0.0 || offsets.end[axis] <= 0.0 {
                return None;
            }
        }
        (from < until).then_some(from)
    }

    /// Whether the spans ever overlap on a torus, where places that differ by one of the `laps` are the same.
    /// The velocities must differ.
    ///
    /// Seen from the other, this one goes round and round in a closed path, which on the plane is a set of evenly
    /// spaced lines. They meet if one of those lines passes through the offsets at which they overlap.
    pub fn meets_on_torus(&self, other: &Self, laps: [[i64; 2]; 2]) -> bool {
        let [dx, dy] = self.heading_seen_from(other);
        let sideways = |[x, y]: [i64; 2]| (dx * i128::from(y) - dy * i128::from(x)).unsigned_abs();
        let spacing = gcd(sideways(laps[0]), sideways(laps[1])) as f64;
        let offsets = self.overlapping_offsets(other);
        let downs = [offsets.start[1], offsets.end[1]].map(|y| dx as f64 * y);
        let acrosses = [offsets.start[0], offsets.end[0]].map(|x| dy as f64 * x);
        let least = downs[0].min(downs[1]) - acrosses[0].max(acrosses[1]);
        let most = downs[0].max(downs[1]) - acrosses[0].min(acrosses[1]);
        (least / spacing).ceil() * spacing <= most
    }

    /// The direction of the difference of the velocities, in the smallest whole numbers.
    fn heading_seen_from(&self, other: &Self) -> [i128; 2] {
        let difference = |ours: i64, theirs: i64| {
            i128::from(ours) * i128::from(other.motion.period)
                - i128::from(theirs) * i128::from(self.motion.period)
        };
        let heading =
            [difference(self.motion.dx, other.motion.dx), difference(self.motion.dy, other.motion.dy)];
        let factor = gcd(heading[0].unsigned_abs(), heading[1].unsigned_abs()).max(1);
        heading.map(|cells| cells / factor as i128)
    }

    /// The moves of this span after which it overlaps the other.
    fn overlapping_offsets(&self, other: &Self) -> FloatRect {
        FloatRect {
            start: [0, 1].map(|axis| other.span.start[axis] - self.span.end[axis]),
            end: [0, 1].map(|axis| other.span.end[axis] - self.span.start[axis]),
        }
    }
}
