//! Lights the picture as a surface with heights.
//!
//! It takes three steps. Colours become heights, in a smaller picture that is then blurred to round the edges. A second
//! picture gets the slopes and the shadows of that surface. Last, each pixel of the whole picture is shaded by those, so
//! outlines stay sharp.

mod heights;
mod lighting;
mod native;

use std::f32::consts::TAU;

use heights::Heights;
use lighting::Lighting;
pub use lighting::{BAND_FREQUENCY, METAL_GLINT, RAISED_SHELTER, SLOPE_UNIT};

use crate::render::stack::choice::{HeightSource, Material};
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::pitch::Pitch;
use crate::render::stack::plan::{OperationKind, PassHead, PixelOperation};
use crate::render::stack::planner::{PassPlanner, gaussian_weights};

/// The picture of heights has at least this many pixels to one deviation of its blur, where it can, or facets would show.
const PIXELS_PER_DEVIATION: f32 = 3.0;
/// The slope in the middle of a full edge, at a depth of 1.
const EDGE_SLOPE: f32 = 1.5;
/// How high a cell stands at a depth of 1, in cells.
const CELL_HEIGHT: f32 = 0.6;
/// A shadow is wholly dark where the way to the light is a little over half blocked.
const SHADOW_GAIN: f32 = 1.7;
const MAX_SHADOW_STEPS: f32 = 12.0;

settings! {
    pub struct Relief {
        /// Where the light comes from: 0 is the right, and 90 the top
        light_angle: f32 = 125.0, "Light", -360.0..=360.0, 0, "°";
        /// How high the light stands. A low one casts long shadows
        light_height: f32 = 40.0, "Light height", 10.0..=80.0, 0, "°";
        /// What the surface is made of
        material: Material = Material::Gloss, "Material";
        /// What stands up from the ground. In a photo, the light parts do
        height: HeightSource = HeightSource::Cells, "Height";
        /// How far it stands up
        depth: f32 = 1.0, "Depth", 0.0..=3.0, 2, "";
        /// How far the rounding of an edge reaches, as a share of a cell
        bevel: f32 = 0.25, "Bevel", 0.05..=1.0, 2, "";
        /// How dark the shadows are
        shadow: f32 = 0.5, "Shadow", 0.0..=1.0, 2, "";
    }
}

static HEIGHT: OperationKind =
    OperationKind { name: "relief_height", native: native::height, is_same_along_row: true };
static SURFACE: OperationKind =
    OperationKind { name: "relief_surface", native: native::surface, is_same_along_row: false };
static SHADE: OperationKind =
    OperationKind { name: "relief_shade", native: native::shade, is_same_along_row: false };

static KIND: StageKind = StageKind {
    name: "relief",
    title: "Relief",
    about: "Raises cells from the ground under a light, or embosses a photo",
    operations: &[&HEIGHT, &SURFACE, &SHADE],
    source: include_str!("../../../../../kernels/relief.cl"),
};

impl Relief {
    /// The unit vector towards the light: right, down, and towards the viewer.
    fn light(&self) -> [f32; 3] {
        let (sin, cos) = self.light_angle.to_radians().sin_cos();
        let (height, reach) = self.light_height.to_radians().sin_cos();
        [cos * reach, -sin * reach, height]
    }

    /// The numbers of `relief_surface`. `cell` and `deviation` are in pixels of the picture of heights.
    fn surface_numbers(&self, cell: f32, deviation: f32) -> Vec<f32> {
        // A blurred edge of full height rises by 255 over about this many pixels, and a slope is measured over two.
        let edge_width = deviation.max(0.8) * TAU.sqrt();
        let slope_gain = SLOPE_UNIT * EDGE_SLOPE * self.depth * edge_width / (2.0 * 255.0);

        let [right, down, up] = self.light();
        let shadow_end = [right, down].map(|along| along / up * CELL_HEIGHT * self.depth * cell);
        let steps =
            (shadow_end[0].hypot(shadow_end[1]) / (1.5 * deviation)).ceil().clamp(2.0, MAX_SHADOW_STEPS);
        let mut taps = vec![[0.0, 0.0, 1.0 - SHADOW_GAIN]];
        for step in 1..=steps as u32 {
            // Each step is shared among the four pixels around it, so that a shadow moves smoothly with the light.
            let [x, y] = shadow_end.map(|along| along * step as f32 / steps);
            for column in [x.floor(), x.floor() + 1.0] {
                for row in [y.floor(), y.floor() + 1.0] {
                    let weight = SHADOW_GAIN / steps * (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
                    match taps.iter_mut().find(|tap| tap[..2] == [column, row]) {
                        Some(tap) => tap[2] += weight,
                        None => taps.push([column, row, weight]),
                    }
                }
            }
        }
        [&[slope_gain, taps.len() as f32], taps.as_flattened()].concat()
    }
}

impl Effect for Relief {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let cell = planner.setup.cell_pixels.clamp(3.0, 400.0);
        let factor = (self.bevel * cell / PIXELS_PER_DEVIATION).floor().max(2.0);
        let deviation = (self.bevel * cell / factor).max(0.4);
        let size = planner.size().map(|side| side.div_ceil(factor as u32));
        let heights = Heights::new(self.height, &planner.setup);
        let lighting =
            Lighting::new(self.material, self.light(), self.shadow, factor, &heights, &planner.setup);

        let picture = planner.picture();
        let sharp = planner.add_side_pass(PassHead::Shrink(Pitch::whole(factor as u32)), picture, size);
        planner
            .operate_on_side_pass(PixelOperation::new(&HEIGHT, bytemuck::cast_slice(&[heights]), 1.0), None);
        let rounded = planner.convolved(sharp, size, &gaussian_weights(deviation * deviation));
        let surface = planner.add_side_pass(PassHead::Repeat(Pitch::whole(1)), rounded.clone(), size);
        let numbers = self.surface_numbers(cell / factor, deviation);
        planner.operate_on_side_pass(PixelOperation::new(&SURFACE, numbers, 1.0), Some(rounded));
        planner.operate_with(PixelOperation::new(&SHADE, bytemuck::cast_slice(&[lighting]), mix), surface);
    }

    fn breaks_lines(&self) -> bool {
        true
    }
}
