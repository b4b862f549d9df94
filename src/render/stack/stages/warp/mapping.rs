//! The plan for resampling: where in the source each output pixel looks.
//!
//! A pixel is first placed on the warp's plane, whose origin is the middle of the picture and whose unit is
//! half its shorter side. The warp then gives a point on that plane or, for a shape that wraps a map, a
//! point on the map from -0.5 to 0.5 each way. `gain` and `offset` turn either into source pixels.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use crate::picture::Size;
use crate::render::stack::choice::{Border, Sampling, Shape};
use crate::render::stack::native::sampler::Sampler;

/// A pixel's footprint is averaged over at most this many samples each way.
pub const MOST_SAMPLES: f32 = 6.0;
/// How many source pixels longer than its samples a footprint may be before it gets another.
pub const SAMPLE_SLACK: f32 = 0.4;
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
/// What Robinson's lengths and heights are multiplied by.
pub const ROBINSON_SCALE: [f32; 2] = [0.8487, 1.3523];
/// Where the endless Mercator maps are cut: a little past 80 degrees.
pub const MERCATOR_REACH: f32 = 2.5;

/// The sines of the latitudes between which a globe fades into its polar caps, since a map pinches there.
pub const CAP_EDGES: [f32; 2] = [0.9, 0.985];

/// A coordinate grid: the source point of each output pixel, with pixel centres at whole numbers.
#[derive(Debug)]
pub struct Remap {
    pub size: Size,
    pub points: Vec<[f32; 2]>,
}

/// A grid is equal only to itself. Looks are compared on every frame, and a grid is large and may hold NaN.
impl PartialEq for Remap {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// All that one resampling pass needs to find and read the source of each output pixel.
///
/// `placing` makes one for a photo or an earlier picture, and `sheet_for` for cells. Both renderers draw from it,
/// and the pointer goes back through it to find its cell.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub shape: Shape,
    /// A coordinate grid, which replaces the shape and spans `canvas`.
    pub remap: Option<Arc<Remap>>,
    /// What the shape needs to know: see `Warp::parameters`.
    pub parameters: [f32; 4],
    /// The left, top, right and bottom of the picture in output pixels. Nothing is drawn outside it.
    pub canvas: [f32; 4],
    /// The output pixel at the plane's origin.
    pub origin: [f32; 2],
    /// The side of an output pixel on the plane.
    pub pixel: f32,
    /// Source pixels to one unit of the warp's result.
    pub gain: [f32; 2],
    /// The source pixel at the origin of the warp's result.
    pub offset: [f32; 2],
    /// The size of the source.
    pub source: Size,
    /// What lies beyond the source's left and right, and beyond its top and bottom.
    pub borders: [Border; 2],
    pub sampling: Sampling,
    /// Whether the source's colours were multiplied by its alpha.
    pub is_premultiplied: bool,
    /// What shows off the map. Channels run from 0 to 255.
    pub backdrop: [f32; 4],
    /// What the air around a solid adds to the backdrop.
    pub haze: [f32; 4],
    /// The colours of a globe's north and south poles.
    pub caps: [[f32; 4]; 2],
}

/// The two mappings that a warp stage's mix blends between.
pub struct WarpMappings {
    pub warped: Mapping,
    /// The same source, as the output would show it without the warp.
    pub flat: Mapping,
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
            caps: [[0.0; 4]; 2],
        }
    }

    /// Whether each pixel is the mean of the patch of source that it covers, and not one sample.
    pub fn averages_footprints(&self) -> bool {
        self.remap.is_none() && self.sampling != Sampling::Nearest
    }

    pub fn sampler(&self) -> Sampler {
        Sampler { size: self.source, sampling: self.sampling, borders: self.borders }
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
