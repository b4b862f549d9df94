//! The twin of `kernels/warp.cl`. `mapping` explains the plane, whose y runs downwards.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::mapping::{CAP_EDGES, LAMP, Mapping, RING, Remap};
use super::projections::{self, Position};
use crate::picture::saturate::{small_index, within};
use crate::render::stack::choice::Shape;
use crate::render::stack::native::maths::{atan2, length, max, min, past_whole, sin_cos};
use crate::render::stack::native::pixels::{BATCH, Floats};

/// What a pixel shows.
struct WarpSpot {
    /// A point on the warp's plane, or on the map.
    point: [f32; 2],
    /// About how far inside the shape's outline it is, on the plane.
    margin: f32,
    /// What the colour is multiplied by.
    light: f32,
    /// The share of the air's colour that is added.
    haze: f32,
    /// The share that a polar cap has. It is negative for the southern one.
    cap: f32,
}

/// A batch of spots, with their points in source pixels.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct WarpSpots {
    pub points: [Floats; 2],
    /// The share of the pixel that the shape covers.
    pub cover: Floats,
    pub light: Floats,
    pub haze: Floats,
    pub cap: Floats,
}

impl WarpSpots {
    pub const EMPTY: Self = Self {
        points: [[0.0; BATCH]; 2],
        cover: [0.0; BATCH],
        light: [0.0; BATCH],
        haze: [0.0; BATCH],
        cap: [0.0; BATCH],
    };

    /// Whether the shape covers any of them.
    #[inline(always)]
    pub fn is_shown(&self) -> bool {
        self.cover.iter().fold(0, |any, cover| any | cover.to_bits()) != 0
    }
}

/// The source point that one output pixel shows, if any. Pixel centres lie at whole numbers in both.
pub fn source_point(mapping: &Mapping, pixel: [f32; 2]) -> Option<[f32; 2]> {
    let mut spots = WarpSpots::EMPTY;
    trace(mapping, pixel, &mut spots);
    (spots.cover[0] > 0.0).then(|| spots.points.map(|lanes| lanes[0]))
}

vectorised! {
    /// Traces a batch of pixels, rightwards from `first`.
    pub fn trace(mapping: &Mapping, first: [f32; 2], spots: &mut WarpSpots) {
        let &Mapping { origin, pixel, parameters, gain, offset, canvas: [left, top, right, bottom], .. } =
            mapping;
        let y = (first[1] - origin[1]) * pixel;
        let sharpness = 1.0 / pixel;
        let is_row_shown = (top..bottom).contains(&(first[1] + 0.5));
        // Each shape gets a loop of its own, so that no loop has a branch in it.
        macro_rules! each {
            (|$column:ident| $spot:expr) => {
                for n in 0..BATCH {
                    let $column = first[0] + n as i32 as f32;
                    let spot: WarpSpot = $spot;
                    let is_shown = is_row_shown & ($column + 0.5 >= left) & ($column + 0.5 < right);
                    spots.points[0][n] = spot.point[0] * gain[0] + offset[0];
                    spots.points[1][n] = spot.point[1] * gain[1] + offset[1];
                    spots.cover[n] =
                        if is_shown { within(spot.margin * sharpness + 0.5, 0.0, 1.0) } else { 0.0 };
                    spots.light[n] = spot.light;
                    spots.haze[n] = spot.haze;
                    spots.cap[n] = spot.cap;
                }
            };
            (map $inverse:ident) => {
                each!(|column| on_map(projections::$inverse((column - origin[0]) * pixel, -y, parameters)))
            };
            ($warp:ident) => {
                each!(|column| $warp((column - origin[0]) * pixel, y, parameters))
            };
        }
        if let Some(remap) = &mapping.remap {
            each!(|column| look_up(remap, mapping.canvas, column, first[1]));
            return;
        }
        match mapping.shape {
            Shape::Rotate => each!(rotate),
            Shape::Swirl => each!(swirl),
            Shape::Fisheye => each!(fisheye),
            Shape::Kaleidoscope => each!(kaleidoscope),
            Shape::Tunnel => each!(tunnel),
            Shape::LittlePlanet => each!(little_planet),
            Shape::Torus => each!(torus),
            Shape::Globe => each!(globe),
            Shape::Albers => each!(map albers),
            Shape::LambertAzimuthal => each!(map lambert_azimuthal),
            Shape::LambertConic => each!(map lambert_conic),
            Shape::Mercator => each!(map mercator),
            Shape::Orthographic => each!(map orthographic),
            Shape::Polyconic => each!(map polyconic),
            Shape::Robinson => each!(map robinson),
            Shape::Stereographic => each!(map stereographic),
            Shape::TransverseMercator => each!(map transverse_mercator),
            Shape::WinkelTripel => each!(map winkel_tripel),
        }
    }
}

/// A spot that is fully shown, unlit and without haze.
#[inline(always)]
fn plain(x: f32, y: f32) -> WarpSpot {
    WarpSpot { point: [x, y], margin: f32::MAX, light: 1.0, haze: 0.0, cap: 0.0 }
}

#[inline(always)]
fn on_map(position: Position) -> WarpSpot {
    WarpSpot {
        margin: position.margin,
        ..plain(position.longitude * (1.0 / TAU), position.latitude * (-1.0 / PI))
    }
}

/// The coordinate grid's point for an output pixel. One that is not finite shows nothing.
#[inline(always)]
fn look_up(remap: &Remap, [left, top, right, bottom]: [f32; 4], x: f32, y: f32) -> WarpSpot {
    let entry = |along: f32, span: f32, count: u32| {
        small_index(((along + 0.5) * (count as f32 / span)).floor(), (count - 1) as f32) as usize
    };
    let column = entry(x - left, right - left, remap.size[0]);
    let row = entry(y - top, bottom - top, remap.size[1]);
    let [x, y] = remap.points[row * remap.size[0] as usize + column];
    if x.is_finite() && y.is_finite() {
        plain(x, y)
    } else {
        WarpSpot { margin: f32::MIN, ..plain(0.0, 0.0) }
    }
}

#[inline(always)]
fn rotate(x: f32, y: f32, [cos, sin, ..]: [f32; 4]) -> WarpSpot {
    plain(x * cos + y * sin, y * cos - x * sin)
}

#[inline(always)]
fn swirl(x: f32, y: f32, [twist, inverse_radius, ..]: [f32; 4]) -> WarpSpot {
    let depth = max(1.0 - length(x, y) * inverse_radius, 0.0);
    let (sin, cos) = sin_cos(twist * depth * depth);
    rotate(x, y, [cos, sin, 0.0, 0.0])
}

#[inline(always)]
fn fisheye(x: f32, y: f32, [bulge, inverse_square_reach, ..]: [f32; 4]) -> WarpSpot {
    let scale = 1.0 - bulge + bulge * (x * x + y * y) * inverse_square_reach;
    plain(x * scale, y * scale)
}

#[inline(always)]
fn kaleidoscope(x: f32, y: f32, [wedge, turn, half_width, half_height]: [f32; 4]) -> WarpSpot {
    let radius = length(x, y);
    let angle_in_wedge = past_whole(atan2(x, -y) / wedge).abs() * wedge;
    let (sin, cos) = sin_cos(angle_in_wedge + turn);
    plain(reflect(radius * cos, half_width), reflect(radius * sin, half_height))
}

/// Bounces between two mirrors, each `reach` from the origin.
#[inline(always)]
fn reflect(along: f32, reach: f32) -> f32 {
    (4.0 * past_whole(along / (4.0 * reach) + 0.25).abs() - 1.0) * reach
}

#[inline(always)]
fn tunnel(x: f32, y: f32, [_, _, shading, _]: [f32; 4]) -> WarpSpot {
    let radius = max(length(x, y), 1e-3);
    let nearness = min(radius * 1.5, 1.0);
    let light = 1.0 - shading * (1.0 - nearness * nearness * (3.0 - 2.0 * nearness));
    WarpSpot { light, margin: radius - 0.02, ..plain(atan2(x, -y) * (1.0 / TAU), 0.25 / radius) }
}

#[inline(always)]
fn little_planet(x: f32, y: f32, _: [f32; 4]) -> WarpSpot {
    on_map(Position {
        longitude: atan2(x, -y),
        latitude: 2.0 * atan2(length(x, y), 0.6) - FRAC_PI_2,
        margin: f32::MAX,
    })
}

#[inline(always)]
fn globe(x: f32, y: f32, parameters: [f32; 4]) -> WarpSpot {
    let [cos, sin, shading, _] = parameters;
    let normal = [x, -y, max(1.0 - x * x - y * y, 0.0).sqrt()];
    let north = normal[1] * cos + normal[2] * sin;
    let depth = within((north.abs() - CAP_EDGES[0]) * (1.0 / (CAP_EDGES[1] - CAP_EDGES[0])), 0.0, 1.0);
    let cap = (depth * depth * (3.0 - 2.0 * depth)).copysign(north);
    let position = projections::on_sphere(normal, parameters, 1.0 - length(x, y));
    lit(WarpSpot { cap, ..on_map(position) }, normal, shading)
}

/// Along a line of sight the torus is a quartic in depth, negative inside. Newton's method finds the
/// quartic's two dips, and bisection the surface in front of the nearest that is inside.
#[inline(always)]
fn torus(x: f32, y: f32, [cos, sin, shading, _]: [f32; 4]) -> WarpSpot {
    const TUBE: f32 = 1.0 - RING;
    const GIRTH: f32 = 4.0 * RING * RING;
    let y = -y;
    let base = x * x + y * y + RING * RING - TUBE * TUBE;
    let terms = [
        base * base - GIRTH * (x * x + y * y * sin * sin),
        2.0 * GIRTH * cos * sin * y,
        2.0 * base - GIRTH * cos * cos,
    ];
    let near = dip(terms[1], terms[2]);
    let far = -dip(-terms[1], terms[2]);
    let near_value = quartic(terms, near);
    let far_value = quartic(terms, far);
    let mut z = if near_value < max(far_value, 0.0) { near } else { far };
    let mut step = 1.0 - z;
    for _ in 0..16 {
        step *= 0.5;
        z += if quartic(terms, z + step) < 0.0 { step } else { 0.0 };
    }
    // The point on the surface, in the ring's own axes.
    let up = y * cos + z * sin;
    let front = z * cos - y * sin;
    let spoke = max(length(x, front), 1e-6);
    let outwards = (spoke - RING) / spoke;
    let normal_up = up / TUBE;
    let normal_front = front * outwards / TUBE;
    let normal =
        [x * outwards / TUBE, normal_up * cos - normal_front * sin, normal_up * sin + normal_front * cos];
    let margin = -min(near_value, far_value) / (2.0 * GIRTH * TUBE);
    let around_ring = atan2(x, front) * (1.0 / TAU);
    let around_tube = atan2(up, spoke - RING) * (-1.0 / TAU);
    lit(WarpSpot { margin, ..plain(around_ring, around_tube) }, normal, shading)
}

#[inline(always)]
fn quartic([constant, linear, square]: [f32; 3], z: f32) -> f32 {
    constant + z * (linear + z * (square + z * z))
}

/// The quartic's dip in front of its middle, if it has one.
#[inline(always)]
fn dip(linear: f32, square: f32) -> f32 {
    let mut z = 1.0;
    for _ in 0..8 {
        let slope = linear + z * (2.0 * square + 4.0 * z * z);
        let bend = 2.0 * square + 12.0 * z * z;
        z = within(z - slope / max(bend, 1e-3), 0.0, 1.0);
    }
    z
}

/// Shades a solid, and wraps it in air that is thickest at its outline.
#[inline(always)]
fn lit(spot: WarpSpot, [x, y, z]: [f32; 3], shading: f32) -> WarpSpot {
    let facing = max(x * LAMP[0] + y * LAMP[1] + z * LAMP[2], 0.0);
    let thickness =
        if spot.margin > 0.0 { within(1.0 - z, 0.0, 1.0) } else { 1.0 / (1.0 - 9.0 * spot.margin) };
    let haze = shading * (0.42 * thickness * thickness * thickness * thickness);
    let sheen = if spot.margin > 0.0 { shading * 0.1 * facing * facing * facing } else { 0.0 };
    WarpSpot { light: 1.0 + shading * (1.15 * facing - 0.9), haze: haze + sheen, ..spot }
}
