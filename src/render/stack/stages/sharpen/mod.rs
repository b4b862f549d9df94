//! An unsharp mask.

mod native;

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct Sharpen {
        /// How much of the detail is added again
        amount: f32 = 1.0, "Amount", 0.0..=4.0, 2, "×";
        /// The size of that detail, as a share of the picture
        radius: f32 = 0.2, "Radius", 0.05..=5.0, 2, "%";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "sharpen", native: native::sharpen, is_same_along_row: false };
static KIND: StageKind = StageKind {
    name: "sharpen",
    title: "Sharpen",
    about: "Brings out edges and fine detail",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/sharpen.cl"),
};

impl Effect for Sharpen {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let deviation_pixels = self.radius / 100.0 * planner.setup.unit;
        let blurred = planner.gaussian(deviation_pixels);
        let numbers = [blurred.factor as f32, self.amount];
        planner.operate_with(PixelOperation::new(&OPERATION, numbers, mix), blurred.picture);
    }
}
