//! The dark lines of a picture tube.

mod native;

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::pitch::Pitch;
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct ScanLines {
        /// How dark it is between the lines
        strength: f32 = 0.45, "Strength", 0.0..=1.0, 2, "";
        /// How many lines fit the picture's shorter side. Those under six pixels high are kept equal, and have at least two
        lines: f32 = 180.0, "Lines", 20.0..=600.0, 0, "";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "scan_lines", native: native::scan_lines, is_same_along_row: true };
static KIND: StageKind = StageKind {
    name: "scan_lines",
    title: "Scan lines",
    about: "The lines of an old screen",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/scan_lines.cl"),
};

impl Effect for ScanLines {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let period = Pitch::even_if_small(self.lines, planner.setup.unit as u32).side().max(2.0);
        planner.operate(PixelOperation::new(&OPERATION, [self.strength, period], mix));
    }

    fn breaks_lines(&self) -> bool {
        true
    }
}
