//! The picture's difference from the background, blurred and laid back over it.

mod native;

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

/// How many pixels of the shrunken picture the blur reaches to each side.
const REACH: i32 = 10;

settings! {
    pub struct Glow {
        /// How strongly cells light their surroundings
        strength: f32 = 1.0, "Brightness", 0.0..=4.0, 2, "";
        /// How far the light reaches, as a share of the picture
        radius: f32 = 2.5, "Spread", 0.5..=10.0, 1, "%";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "glow", native: native::glow, is_same_along_row: false };
static KIND: StageKind = StageKind {
    name: "glow",
    title: "Glow",
    about: "Live cells light their surroundings",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/glow.cl"),
};

impl Effect for Glow {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let reach_pixels = 2.0 * self.radius / 100.0 * planner.setup.unit;
        let factor = (reach_pixels / REACH as f32).ceil().max(2.0);
        let bell = |texels: i32, width: f32| (-(texels as f32 * factor / reach_pixels / width).powi(2)).exp();
        // A bright core inside a wide halo.
        let weights: Vec<f32> = (-REACH..=REACH).map(|n| 2.0 * bell(n, 0.15) + bell(n, 0.52)).collect();
        let blurred = planner.blurred(factor as u32, &weights);
        let [red, green, blue] = planner.setup.background.channels();
        let numbers = [factor, self.strength / 255.0, red, green, blue];
        planner.operate_with(PixelOperation::new(&OPERATION, numbers, mix), blurred.picture);
    }

    fn suits_photos(&self) -> bool {
        false
    }
}
