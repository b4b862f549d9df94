//! The plan for resampling: where in the source each output pixel looks.
//!
//! A pixel is first placed on the warp's plane, whose origin is the middle of the picture and whose unit is
//! half its shorter side. The warp then gives a point on that plane or, for a shape that wraps a map, a
//! point on the map from -0.5 to 0.5 each way. `gain` and `offset` turn either into source pixels.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};
use std::sync::Arc;

use super::look::Warp;
use super::{Border, Remap, Sampling, Shape};
use crate::picture::Size;

/// A pixel's footprint is averaged over at most this many samples each way.
pub const MOST_SAMPLES: f32 = 6.0;
/// How many source pixels longer than its samples a footprint may be before it gets another.
pub const SAMPLE_SLACK: f32 = 0.4;
/// Source points are kept this near the origin, where floats still tell pixels apart.
pub const FARTHEST: f32 = 1e6;
/// The radius of the torus's ring. With that of its tube, it makes 1.
pub const RING: f32 = 0.68;
/// The direction of the lamp that shades solids: right, up, and towards the viewer.
pub const LAMP: [f32; 3] = [-0.42, 0.5, 0.757];
/// The length of each fifth parallel on Robinson's map, and its distance from the equator.
pub const ROBINSON_LENGTHS: [f32; 19] = [
    1.0, 0.9986, 0.9954, 0.99, 0.9822, 0.973, 0.96, 0.9427, 0.9216, 0.8962, 0.8679, 0.835, 0.7986, 0.7597,
    0.7186, 0.6732, 0.6213, 0.5722, 0.5322,
];
pub const ROBINSON_HEIGHTS: [f32; 19] = [
    0.0, 0.062, 0.124, 0.186, 0.248, 0.31, 0.372, 0.434, 0.4958, 0.5571, 0.6176, 0.6769, 0.7346, 0.7903,
    0.8435, 0.8936, 0.9394, 0.9761, 1.0,
];
/// What those two are multiplied by.
pub const ROBINSON_SCALE: [f32; 2] = [0.8487, 1.3523];
/// Where the endless Mercator maps are cut: a little past 80 degrees.
pub const MERCATOR_REACH: f32 = 2.5;

#[derive(Clone, Debug)]
pub struct Mapping {
    pub shape: Shape,
    /// Replaces the shape, and spans `canvas`.
    pub remap: Option<Arc<Remap>>,
    /// What the shape needs to know: see `parameters`.
    pub parameters: [f32; 4],
    /// The left, top, right and bottom of the picture in output pixels. Nothing is drawn outside it.
    pub canvas: [f32; 4],
    /// The output pixel at the plane's origin.
    pub origin: [f32; 2],
    /// The side of an output pixel on the plane.
    pub pixel: f32,
    pub gain: [f32; 2],
    pub offset: [f32; 2],
    pub source: Size,
    pub borders: [Border; 2],
    pub sampling: Sampling,
    /// Whether the source's colours were multiplied by its alpha.
    pub is_premultiplied: bool,
    /// What shows off the map. Channels run from 0 to 255.
    pub backdrop: [f32; 4],
    /// The colour of the air around a solid.
    pub haze: [f32; 4],
}

impl Mapping {
    /// Copies a source of this size, pixel for pixel.
    pub fn identity(source: Size) -> Self {
        Self {
            shape: Shape::Rotate,
            remap: None,
            parameters: [1.0, 0.0, 0.0, 0.0],
            canvas: [0.0, 0.0, source[0] as f32, source[1] as f32],
            origin: [0.0; 2],
            pixel: 1.0,
            gain: [1.0; 2],
            offset: [0.0; 2],
            source,
            borders: [Border::Clamp; 2],
            sampling: Sampling::Nearest,
            is_premultiplied: false,
            backdrop: [0.0; 4],
            haze: [0.0; 4],
        }
    }

    pub fn averages_footprints(&self) -> bool {
        self.remap.is_none() && self.sampling != Sampling::Nearest
    }

    /// The same picture, for a part of the output that starts at `corner`.
    pub fn cropped(&self, corner: [u32; 2]) -> Self {
        let mut part = self.clone();
        part.origin = [0, 1].map(|axis| self.origin[axis] - corner[axis] as f32);
        part.canvas = [0, 1, 2, 3].map(|side| self.canvas[side] - corner[side % 2] as f32);
        part
    }
}

/// Half the width and height that a shape takes on its plane, and how far below the origin its middle is.
pub fn extent(shape: Shape) -> Option<([f32; 2], f32)> {
    Some(match shape {
        Shape::Globe => ([1.1, 1.1], 0.0),
        Shape::Torus => ([1.04, 0.84], 0.0),
        Shape::Orthographic => ([1.0, 1.0], 0.0),
        Shape::LambertAzimuthal => ([2.0, 2.0], 0.0),
        Shape::Stereographic => ([2.6, 2.6], 0.0),
        Shape::Albers => ([2.67, 1.77], -0.65),
        Shape::LambertConic => ([3.1, 2.2], -0.33),
        Shape::Mercator => ([PI, MERCATOR_REACH], 0.0),
        Shape::TransverseMercator => ([MERCATOR_REACH, PI], 0.0),
        Shape::Polyconic => ([PI, 2.43], 0.0),
        Shape::Robinson => ([PI * ROBINSON_SCALE[0], ROBINSON_SCALE[1]], 0.0),
        Shape::WinkelTripel => ([1.0 + FRAC_PI_2, FRAC_PI_2], 0.0),
        _ => return None,
    })
}

/// `half` is half the picture's size on the plane. `turn` and `lean` are in radians.
pub fn parameters(warp: &Warp, half: [f32; 2], turn: f32, lean: f32) -> [f32; 4] {
    let tilted = |angle: f32, third: f32| [angle.cos(), angle.sin(), third, 0.0];
    match warp.shape {
        Shape::Rotate => tilted(turn, 0.0),
        Shape::Swirl => [warp.twist.to_radians(), 1.0 / warp.radius, 0.0, 0.0],
        Shape::Fisheye => [warp.bulge, 1.0 / (half[0].powi(2) + half[1].powi(2)), 0.0, 0.0],
        Shape::Kaleidoscope => [TAU / warp.mirrors.round(), turn, half[0], half[1]],
        Shape::Tunnel => [0.0, 0.0, warp.shading, 0.0],
        Shape::Globe => tilted(warp.tilt.to_radians() + lean, warp.shading),
        // Seen from its own plane, a ring would hide its hole.
        Shape::Torus => tilted((warp.tilt + 25.0).to_radians(), warp.shading),
        Shape::Orthographic => tilted(30f32.to_radians(), 0.0),
        Shape::LambertAzimuthal | Shape::Stereographic => tilted(40f32.to_radians(), 0.0),
        Shape::Albers => albers([23.0, 29.5, 45.5].map(f32::to_radians)),
        Shape::LambertConic => lambert_conic([39.0, 33.0, 45.0].map(f32::to_radians)),
        _ => [0.0; 4],
    }
}

/// The cone's constant, the apex's height, and Snyder's C.
fn albers([origin, first, second]: [f32; 3]) -> [f32; 4] {
    let cone = (first.sin() + second.sin()) / 2.0;
    let c = first.cos().powi(2) + 2.0 * cone * first.sin();
    [cone, (c - 2.0 * cone * origin.sin()).sqrt() / cone, c, 0.0]
}

/// The cone's constant, the apex's height, and the radii of the equator and of the parallel where the map ends.
fn lambert_conic([origin, first, second]: [f32; 3]) -> [f32; 4] {
    let stretch = |latitude: f32| (FRAC_PI_4 + latitude / 2.0).tan();
    let cone = (first.cos() / second.cos()).ln() / (stretch(second) / stretch(first)).ln();
    let equator = first.cos() * stretch(first).powf(cone) / cone;
    let radius = |latitude: f32| equator / stretch(latitude).powf(cone);
    [cone, radius(origin), equator, radius(-35f32.to_radians())]
}
