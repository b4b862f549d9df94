//! Lightness through a curve, and chroma scaled and turned, in CIE Lab.

mod native;

use crate::picture::Curve;
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct Tone {
        /// Blends from the original lightness to the curve
        strength: f32 = 1.0, "Strength", 0.0..=1.0, 2, "";
        /// Lightness in and out
        curve: Curve = Curve::default(), "Curve";
        /// From grey to vivid
        chroma: f32 = 1.0, "Chroma", 0.0..=3.0, 2, "×";
        /// Turns every colour around the colour wheel
        hue: f32 = 0.0, "Hue", -180.0..=180.0, 0, "°";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "tone", native: native::tone, is_same_along_row: true };
static KIND: StageKind = StageKind {
    name: "tone",
    title: "Lab tone",
    about: "Changes lightness and colour separately",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/tone.cl"),
};

impl Effect for Tone {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let (sin, cos) = self.hue.to_radians().sin_cos();
        let pieces = self.curve.pieces();
        let mut numbers = vec![
            self.curve.start(),
            self.strength,
            self.chroma * cos,
            self.chroma * sin,
            pieces.len() as f32,
        ];
        numbers.extend_from_slice(bytemuck::cast_slice(&pieces));
        planner.recolour(PixelOperation::new(&OPERATION, numbers, mix));
    }
}
