//! A lightness curve: a cubic through its points that never overshoots them.

use serde::{Deserialize, Serialize};

use super::Arithmetic;
use super::saturate::within;

/// A map from lightness to lightness, each from 0 to 100. The curve is level beyond its first and last points.
///
/// The points come from the user, so `check` them before use. To map many pixels, take the `pieces` once, and add
/// the rise of each to `start`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve {
    pub points: Vec<[f32; 2]>,
}

/// The part of a curve between two points. Summing every piece's rise needs no search.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct CurvePiece {
    start: f32,
    width: f32,
    /// Of the distance from `start`, of its square and of its cube.
    coefficients: [f32; 3],
}

impl CurvePiece {
    /// Adds to `height` what this piece has risen by `lightness`: nothing before its start, and all after its end.
    #[inline(always)]
    pub fn add_rise(&self, with: Arithmetic, lightness: f32, height: f32) -> f32 {
        let run = within(lightness - self.start, 0.0, self.width);
        let [linear, square, cube] = self.coefficients;
        with.polynomial(run, [height, linear, square, cube])
    }
}

impl Default for Curve {
    fn default() -> Self {
        Self { points: Self::PRESETS[0].1.to_vec() }
    }
}

impl Curve {
    pub const MOST_POINTS: usize = 16;
    /// The least step in lightness between two points. `check` allows half of it.
    pub const CLOSEST_POINTS: f32 = 0.1;
    pub const PRESETS: [(&str, &[[f32; 2]]); 7] = [
        ("Lift shadows", &[[0.0, 0.0], [0.19, 6.3], [9.8, 32.6], [27.6, 49.2], [81.6, 80.9], [100.0, 100.0]]),
        ("Straight", &[[0.0, 0.0], [100.0, 100.0]]),
        ("Contrast", &[[0.0, 0.0], [25.0, 16.0], [75.0, 84.0], [100.0, 100.0]]),
        ("Matte", &[[0.0, 14.0], [30.0, 29.0], [70.0, 73.0], [100.0, 93.0]]),
        ("Darken", &[[0.0, 0.0], [55.0, 36.0], [100.0, 100.0]]),
        ("Negative", &[[0.0, 100.0], [100.0, 0.0]]),
        ("Solarise", &[[0.0, 0.0], [50.0, 92.0], [100.0, 8.0]]),
    ];

    pub fn check(&self) -> Result<(), String> {
        let is_spaced =
            self.points.windows(2).all(|pair| pair[1][0] - pair[0][0] >= Self::CLOSEST_POINTS / 2.0);
        let is_in_range = self.points.as_flattened().iter().all(|value| (0.0..=100.0).contains(value));
        if is_spaced && is_in_range && (2..=Self::MOST_POINTS).contains(&self.points.len()) {
            return Ok(());
        }
        Err(format!(
            "needs 2 to {} points between 0 and 100, apart and from left to right",
            Self::MOST_POINTS
        ))
    }

    /// The height from which the pieces rise.
    pub fn start(&self) -> f32 {
        self.points.first().map_or(0.0, |point| point[1])
    }

    pub fn at(&self, lightness: f32) -> f32 {
        self.pieces()
            .iter()
            .fold(self.start(), |height, piece| piece.add_rise(Arithmetic::PLAIN, lightness, height))
    }

    pub fn pieces(&self) -> Vec<CurvePiece> {
        let chord = |pair: &[[f32; 2]]| {
            let width = pair[1][0] - pair[0][0];
            Chord { width, slope: (pair[1][1] - pair[0][1]) / width }
        };
        let chords: Vec<Chord> = self.points.windows(2).map(chord).collect();
        let tangent = |point: usize| match (chords.len(), point) {
            (1, _) => chords[0].slope,
            (_, 0) => end_tangent(chords[0], chords[1]),
            (count, _) if point == count => end_tangent(chords[count - 1], chords[count - 2]),
            _ => inner_tangent(chords[point - 1], chords[point]),
        };
        let piece = |(n, &Chord { width, slope }): (usize, &Chord)| {
            let start_slope = tangent(n);
            let end_slope = tangent(n + 1);
            let square = (3.0 * slope - 2.0 * start_slope - end_slope) / width;
            let cube = (start_slope + end_slope - 2.0 * slope) / width.powi(2);
            CurvePiece { start: self.points[n][0], width, coefficients: [start_slope, square, cube] }
        };
        chords.iter().enumerate().map(piece).collect()
    }
}

/// The straight line between two neighbouring points.
#[derive(Clone, Copy)]
struct Chord {
    width: f32,
    slope: f32,
}

/// The slope at a point between two chords: Fritsch and Butland's weighted harmonic mean, level at a peak.
fn inner_tangent(left: Chord, right: Chord) -> f32 {
    if left.slope * right.slope <= 0.0 {
        return 0.0;
    }
    let left_weight = left.width + 2.0 * right.width;
    let right_weight = 2.0 * left.width + right.width;
    (left_weight + right_weight) / (left_weight / left.slope + right_weight / right.slope)
}

/// The slope of a parabola through three points, limited to what cannot overshoot.
fn end_tangent(end: Chord, next: Chord) -> f32 {
    let slope = end.slope + (end.slope - next.slope) * end.width / (end.width + next.width);
    within(slope, (3.0 * end.slope).min(0.0), (3.0 * end.slope).max(0.0))
}
