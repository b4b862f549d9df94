//! What a warp is set to.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::sync::Arc;

use super::mapping::Remap;
use crate::render::stack::choice::{Border, Sampling, Shape};

settings! {
    /// The settings of the warp stage. It keeps those of every shape, and each shape reads only its own.
    pub struct Warp {
        /// A warp or a map projection
        shape: Shape = Shape::Swirl, "Kind";
        /// How far the very middle is turned
        twist: f32 = 180.0, "Twist", -720.0..=720.0, 0, "°";
        /// How far the swirl reaches; 1 touches the nearer edges
        radius: f32 = 1.0, "Radius", 0.2..=2.5, 2, "";
        /// How much the middle is magnified
        bulge: f32 = 0.6, "Bulge", 0.0..=0.9, 2, "";
        /// How many times the pattern repeats around the centre
        mirrors: f32 = 6.0, "Mirrors", 2.0..=16.0, 0, "";
        /// How far it is turned
        angle: f32 = 0.0, "Angle", -180.0..=180.0, 0, "°";
        /// Keeps it turning while the cells run
        spin: f32 = 0.0, "Spin", -90.0..=90.0, 0, "°/s";
        /// Leans the top towards you
        tilt: f32 = 20.0, "Tilt", -90.0..=90.0, 0, "°";
        /// Light and shadow that show the depth
        shading: f32 = 0.8, "Shading", 0.0..=1.0, 2, "";
        /// Magnifies the result
        scale: f32 = 1.0, "Scale", 0.25..=4.0, 2, "×";
        /// How the source is read between its pixels
        sampling: Sampling = Sampling::Bilinear, "Sampling";
        /// What lies outside a photo, or outside the picture of an earlier warp
        border: Border = Border::Transparent, "Border";
        unstored {
            /// A coordinate grid, which takes the place of the shape.
            remap: Option<Arc<Remap>>,
        }
    }
}

impl Warp {
    pub fn of_shape(shape: Shape) -> Self {
        let mut warp = Self::default();
        warp.choose(shape);
        warp
    }

    /// Switches to a shape. A rotation by nothing would look broken, so it starts turned.
    pub fn choose(&mut self, shape: Shape) {
        self.shape = shape;
        self.remap = None;
        if shape == Shape::Rotate && self.angle == 0.0 {
            self.angle = 30.0;
        }
    }

    /// The shape, unless a coordinate grid takes its place.
    pub fn active_shape(&self) -> Option<Shape> {
        self.remap.is_none().then_some(self.shape)
    }

    pub fn wraps_a_map(&self) -> bool {
        self.active_shape().is_some_and(|shape| !shape.is_flat())
    }

    pub fn spins(&self) -> bool {
        self.spin != 0.0 && self.active_shape().is_some_and(Shape::can_turn)
    }

    /// How far the warp is turned after it has spun for so long, in radians.
    pub(super) fn turn(&self, seconds: f64) -> f64 {
        (f64::from(self.angle) + f64::from(self.spin) * seconds).to_radians() % std::f64::consts::TAU
    }

    /// The four numbers that the shape's function takes; see its twin in `native` or `projections`. `half` is half the
    /// picture's size on the plane, and `turn` and `lean` are in radians.
    pub fn parameters(&self, half: [f32; 2], turn: f32, lean: f32) -> [f32; 4] {
        let tilted = |angle: f32, third: f32| [angle.cos(), angle.sin(), third, 0.0];
        match self.shape {
            Shape::Rotate => tilted(turn, 0.0),
            Shape::Swirl => [self.twist.to_radians(), 1.0 / self.radius, 0.0, 0.0],
            Shape::Fisheye => [self.bulge, 1.0 / (half[0].powi(2) + half[1].powi(2)), 0.0, 0.0],
            Shape::Kaleidoscope => [TAU / self.mirrors.round(), turn, half[0], half[1]],
            Shape::Tunnel => [0.0, 0.0, self.shading, 0.0],
            Shape::Globe => tilted(self.tilt.to_radians() + lean, self.shading),
            // Seen from its own plane, a ring would hide its hole.
            Shape::Torus => tilted((self.tilt + 25.0).to_radians(), self.shading),
            Shape::Orthographic => tilted(30f32.to_radians(), 0.0),
            Shape::LambertAzimuthal | Shape::Stereographic => tilted(40f32.to_radians(), 0.0),
            Shape::Albers => albers([23.0, 29.5, 45.5].map(f32::to_radians)),
            Shape::LambertConic => lambert_conic([39.0, 33.0, 45.0].map(f32::to_radians)),
            _ => [0.0; 4],
        }
    }
}

/// From the latitudes of the origin and the two standard parallels: the cone's constant, the apex's height, and
/// Snyder's C.
fn albers([origin, first, second]: [f32; 3]) -> [f32; 4] {
    let cone = (first.sin() + second.sin()) / 2.0;
    let c = first.cos().powi(2) + 2.0 * cone * first.sin();
    [cone, (c - 2.0 * cone * origin.sin()).sqrt() / cone, c, 0.0]
}

/// From the same three latitudes as `albers`: the cone's constant, the apex's height, and the radii of the equator
/// and of the parallel where the map ends.
fn lambert_conic([origin, first, second]: [f32; 3]) -> [f32; 4] {
    let stretch = |latitude: f32| (FRAC_PI_4 + latitude / 2.0).tan();
    let cone = (first.cos() / second.cos()).ln() / (stretch(second) / stretch(first)).ln();
    let equator = first.cos() * stretch(first).powf(cone) / cone;
    let radius = |latitude: f32| equator / stretch(latitude).powf(cone);
    [cone, radius(origin), equator, radius(-35f32.to_radians())]
}
