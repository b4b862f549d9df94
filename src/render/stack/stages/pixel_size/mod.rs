//! Large pixels. A tone or a palette that follows works on those, so a dither is as coarse as they are.

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct PixelSize {
        /// About how many large pixels fit the picture's shorter side
        rows: f32 = 180.0, "Rows", 8.0..=600.0, 0, "";
    }
}

static KIND: StageKind = StageKind {
    name: "pixel_size",
    title: "Pixel size",
    about: "Large pixels, for pixel art. Put a palette after it",
    operation: None,
};

impl Effect for PixelSize {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let side = (planner.setup.unit / self.rows).round() as u32;
        if side > 1 {
            let before = planner.picture();
            planner.coarsen(side);
            planner.mix_with(before, mix);
        }
    }

    fn breaks_lines(&self) -> bool {
        true
    }
}
