//! An unsharp mask.

mod native;

use crate::render::stack::effect::{Effect, Kind};
use crate::render::stack::plan::{Operation, OperationKind};
use crate::render::stack::planner::Planner;

settings! {
    pub struct Sharpen {
        /// How much of the detail is added again
        amount: f32 = 1.0, "Amount", 0.0..=4.0, 2, "×";
        /// The size of that detail, as a share of the picture
        radius: f32 = 0.2, "Radius", 0.05..=5.0, 2, "%";
    }
}

static OPERATION: OperationKind = OperationKind { name: "sharpen", native: native::sharpen, repeats: false };
static KIND: Kind = Kind {
    name: "sharpen",
    title: "Sharpen",
    about: "Brings out edges and fine detail",
    operation: Some((&OPERATION, include_str!("../../../../../kernels/sharpen.cl"))),
};

impl Effect for Sharpen {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut Planner) {
        let deviation_pixels = self.radius / 100.0 * planner.setup.unit;
        let blurred = planner.gaussian(deviation_pixels);
        let numbers = [blurred.factor as f32, self.amount];
        planner.operate_with(Operation::new(&OPERATION, numbers, mix), blurred.picture);
    }
}
