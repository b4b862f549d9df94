//! Large pixels. A tone or a palette that follows works on those, so a dither is as coarse as they are.

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::pitch::Pitch;
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct PixelSize {
        /// How many large pixels fit the picture's shorter side. Over cells, those under six pixels wide are kept equal, so their count is the nearest that allows it
        rows: f32 = 180.0, "Rows", 8.0..=600.0, 0, "";
    }
}

static KIND: StageKind = StageKind {
    name: "pixel_size",
    title: "Pixel size",
    about: "Large pixels, for pixel art. Put a palette after it",
    operations: &[],
    source: "",
};

impl PixelSize {
    /// The rows that a picture with this shorter side really gets.
    pub fn rows_in(&self, shorter_side: u32, is_photo: bool) -> u32 {
        self.pitch(shorter_side, is_photo).count_in(shorter_side)
    }

    /// Cells are drawn at whatever size the window has, where small pixels of unequal size would spoil their look.
    fn pitch(&self, shorter_side: u32, is_photo: bool) -> Pitch {
        if is_photo {
            Pitch::exact(self.rows, shorter_side)
        } else {
            Pitch::even_if_small(self.rows, shorter_side)
        }
    }
}

impl Effect for PixelSize {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let pitch = self.pitch(planner.setup.unit as u32, planner.setup.photo.is_some());
        if pitch.is_coarse() {
            let before = planner.picture();
            planner.coarsen(pitch);
            planner.mix_with(before, mix);
        }
    }

    fn breaks_lines(&self) -> bool {
        true
    }
}
