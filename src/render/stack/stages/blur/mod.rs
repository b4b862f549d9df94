//! A Gaussian blur.

mod native;

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct Blur {
        /// The Gaussian's deviation, as a share of the picture
        radius: f32 = 0.4, "Radius", 0.05..=5.0, 2, "%";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "blur", native: native::blur, is_same_along_row: false };
static KIND: StageKind = StageKind {
    name: "blur",
    title: "Blur",
    about: "Softens the picture. With a low mix, it is a haze",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/blur.cl"),
};

impl Effect for Blur {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let deviation_pixels = self.radius / 100.0 * planner.setup.unit;
        let blurred = planner.gaussian(deviation_pixels);
        planner.operate_with(PixelOperation::new(&OPERATION, [blurred.factor as f32], mix), blurred.picture);
    }
}
