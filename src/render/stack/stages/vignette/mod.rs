//! A colour that closes in from the corners.

mod native;

use crate::picture::Colour;
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct Vignette {
        /// How much of the colour the corners take
        strength: f32 = 0.6, "Strength", 0.0..=1.0, 2, "";
        /// How much of the way to the corners stays clear
        radius: f32 = 0.4, "Radius", 0.0..=0.9, 2, "";
        /// What the corners fade to
        colour: Colour = Colour::default(), "Colour";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "vignette", native: native::vignette, is_same_along_row: false };
static KIND: StageKind = StageKind {
    name: "vignette",
    title: "Vignette",
    about: "Darkens the corners",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/vignette.cl"),
};

impl Effect for Vignette {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let [red, green, blue] = self.colour.channels();
        planner.operate(PixelOperation::new(&OPERATION, [self.strength, self.radius, red, green, blue], mix));
    }
}
