//! The twin of `kernels/projections.cl`: inverse map projections of the unit sphere, with y northwards.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::mapping::{MERCATOR_REACH, ROBINSON_HEIGHTS, ROBINSON_LENGTHS, ROBINSON_SCALE};
use crate::picture::saturate::within;
use crate::render::stack::native::maths::{atan2, exp, length, ln, max, min, sin_cos};

/// A place on the sphere, in radians.
#[derive(Clone, Copy)]
pub struct Position {
    pub longitude: f32,
    pub latitude: f32,
    /// About how far inside the map's outline the point is; negative outside.
    pub margin: f32,
}

/// A point of the sphere as seen from above the latitude whose cosine and sine lead `tilt`.
#[inline(always)]
pub fn on_sphere([x, y, z]: [f32; 3], tilt: [f32; 4], margin: f32) -> Position {
    let north = y * tilt[0] + z * tilt[1];
    let front = z * tilt[0] - y * tilt[1];
    Position { longitude: atan2(x, front), latitude: atan2(north, length(x, front)), margin }
}

#[inline(always)]
pub fn orthographic(x: f32, y: f32, tilt: [f32; 4]) -> Position {
    on_sphere([x, y, max(1.0 - x * x - y * y, 0.0).sqrt()], tilt, 1.0 - length(x, y))
}

#[inline(always)]
pub fn lambert_azimuthal(x: f32, y: f32, tilt: [f32; 4]) -> Position {
    let square = x * x + y * y;
    let scale = max(1.0 - square / 4.0, 0.0).sqrt();
    on_sphere([x * scale, y * scale, 1.0 - square / 2.0], tilt, 2.0 - square.sqrt())
}

#[inline(always)]
pub fn stereographic(x: f32, y: f32, tilt: [f32; 4]) -> Position {
    on_sphere([x, y, 1.0 - (x * x + y * y) / 4.0], tilt, f32::MAX)
}

#[inline(always)]
pub fn albers(x: f32, y: f32, [cone, apex, c, _]: [f32; 4]) -> Position {
    let radius = length(x, apex - y);
    let angle = atan2(x, apex - y);
    let sine = (c - radius * radius * cone * cone) / (2.0 * cone);
    let margin = min((PI * cone - angle.abs()) * radius, (1.0 - sine.abs()) / max(radius * cone, 0.1));
    Position { longitude: angle / cone, latitude: atan2(sine, max(1.0 - sine * sine, 0.0).sqrt()), margin }
}

#[inline(always)]
pub fn lambert_conic(x: f32, y: f32, [cone, apex, equator, rim]: [f32; 4]) -> Position {
    let radius = max(length(x, apex - y), 1e-9);
    let angle = atan2(x, apex - y);
    let margin = min((PI * cone - angle.abs()) * radius, rim - radius);
    Position { longitude: angle / cone, latitude: gudermannian(ln(equator / radius) / cone), margin }
}

#[inline(always)]
pub fn mercator(x: f32, y: f32, _: [f32; 4]) -> Position {
    Position { longitude: x, latitude: gudermannian(y), margin: min(PI - x.abs(), MERCATOR_REACH - y.abs()) }
}

#[inline(always)]
pub fn transverse_mercator(x: f32, y: f32, _: [f32; 4]) -> Position {
    let growth = exp(x);
    let (sin, cos) = sin_cos(y);
    let margin = min(MERCATOR_REACH - x.abs(), PI - y.abs());
    on_sphere([(growth - 1.0 / growth) / 2.0, sin, cos], [1.0, 0.0, 0.0, 0.0], margin)
}

/// The latitude at this height on Mercator's map.
#[inline(always)]
fn gudermannian(value: f32) -> f32 {
    2.0 * atan2(exp(value), 1.0) - FRAC_PI_2
}

/// Repeats a statement without a loop, which would keep the loop around it from being vectorised.
macro_rules! six_times {
    ($step:stmt) => { $step $step $step $step $step $step };
}

/// Newton's method finds the parallel, a circle, that passes through the point.
#[inline(always)]
pub fn polyconic(x: f32, y: f32, _: [f32; 4]) -> Position {
    let north = max(y.abs(), 1e-4);
    let mut latitude = min(north / (1.0 + x * x / 2.0), 1.0);
    six_times!(latitude = nearer_parallel(x, north, latitude));
    let (sin, cos) = sin_cos(latitude);
    let longitude = atan2(x * sin, cos - (north - latitude) * sin) / sin;
    Position { longitude, latitude: latitude.copysign(y), margin: (PI - longitude.abs()) * cos }
}

/// One step of Newton's method for `polyconic`.
#[inline(always)]
fn nearer_parallel(x: f32, y: f32, latitude: f32) -> f32 {
    let rise = y - latitude;
    let (sin, cos) = sin_cos(latitude);
    let square = x * x + rise * rise;
    within(latitude - (square * sin - 2.0 * rise * cos) / ((square + 2.0) * cos), 1e-6, FRAC_PI_2 - 1e-3)
}

/// Interpolates along straight lines in Robinson's table, which has a parallel every five degrees.
#[inline(always)]
pub fn robinson(x: f32, y: f32, _: [f32; 4]) -> Position {
    let height = y.abs() / ROBINSON_SCALE[1];
    let mut parallels = 0.0;
    let mut width = 1.0;
    for n in 1..ROBINSON_HEIGHTS.len() {
        let rise = ROBINSON_HEIGHTS[n] - ROBINSON_HEIGHTS[n - 1];
        let share = within((height - ROBINSON_HEIGHTS[n - 1]) * (1.0 / rise), 0.0, 1.0);
        parallels += share;
        width += share * (ROBINSON_LENGTHS[n] - ROBINSON_LENGTHS[n - 1]);
    }
    let width = width * ROBINSON_SCALE[0];
    let margin = min(PI * width - x.abs(), ROBINSON_SCALE[1] - y.abs());
    Position { longitude: x / width, latitude: (parallels * (PI / 36.0)).copysign(y), margin }
}

#[inline(always)]
pub fn winkel_tripel(x: f32, y: f32, _: [f32; 4]) -> Position {
    let mut guess = [within(x * 1.25, -PI, PI), within(y * 0.9, -1.4, 1.4)];
    six_times!(guess = nearer_on_winkel(x, y, guess));
    let [longitude, latitude] = guess;
    Position { longitude, latitude, margin: min((PI - longitude.abs()) * 0.6, FRAC_PI_2 - latitude.abs()) }
}

/// A step of Newton's method. The limits lie a little outside the map, where points off it come to rest.
#[inline(always)]
fn nearer_on_winkel(x: f32, y: f32, [longitude, latitude]: [f32; 2]) -> [f32; 2] {
    let (sin, cos) = sin_cos(latitude);
    let (mid_sin, mid_cos) = sin_cos(longitude / 2.0);
    let arc_cos = cos * mid_cos;
    let arc_sin = max(length(sin, cos * mid_sin), 1e-3);
    let stretch = atan2(arc_sin, arc_cos) / arc_sin;
    let growth = within((1.0 - stretch * arc_cos) / (arc_sin * arc_sin), 0.0, 2.0);
    let by_longitude = growth * cos * mid_sin / 2.0;
    let by_latitude = growth * sin * mid_cos;
    let x_error = longitude * FRAC_2_PI + 2.0 * stretch * cos * mid_sin - 2.0 * x;
    let y_error = latitude + stretch * sin - 2.0 * y;
    let x_slopes = [
        FRAC_2_PI + 2.0 * cos * mid_sin * by_longitude + stretch * arc_cos,
        2.0 * mid_sin * (cos * by_latitude - stretch * sin),
    ];
    let y_slopes = [sin * by_longitude, 1.0 + stretch * cos + sin * by_latitude];
    let scale = 1.0 / (x_slopes[0] * y_slopes[1] - x_slopes[1] * y_slopes[0]);
    [
        within(longitude - (x_error * y_slopes[1] - y_error * x_slopes[1]) * scale, -3.3, 3.3),
        within(latitude - (y_error * x_slopes[0] - x_error * y_slopes[0]) * scale, -1.62, 1.62),
    ]
}
