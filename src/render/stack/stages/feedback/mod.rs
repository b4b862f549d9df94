//! The picture of one step ago, moved and faded, shows through wherever it stands out more than the new one.

mod native;

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    pub struct Feedback {
        /// How much of the last picture is left after a step
        persistence: f32 = 0.8, "Persistence", 0.1..=0.92, 2, "";
        /// How much it grows in a step
        zoom: f32 = 1.5, "Zoom", -10.0..=10.0, 1, "%";
        /// How far it turns in a step
        turn: f32 = 0.0, "Turn", -15.0..=15.0, 1, "°";
        /// How far it moves up in a step, as a share of the picture
        rise: f32 = 0.0, "Rise", -5.0..=5.0, 2, "%";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "feedback", native: native::feedback, is_same_along_row: false };
static KIND: StageKind = StageKind {
    name: "feedback",
    title: "Feedback",
    about: "The last picture, moved and faded, behind the new one",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/feedback.cl"),
};

impl Effect for Feedback {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let (sin, cos) = self.turn.to_radians().sin_cos();
        let scale = 1.0 + self.zoom / 100.0;
        let rise_pixels = self.rise / 100.0 * planner.setup.unit;
        let [red, green, blue] = planner.setup.background.channels();
        let numbers = [self.persistence, cos / scale, sin / scale, rise_pixels, red, green, blue];
        planner.feed_back(PixelOperation::new(&OPERATION, numbers, mix));
    }

    fn breaks_lines(&self) -> bool {
        true
    }

    /// An echo lingers until less than half of a byte's smallest step is left of it.
    fn echo_steps(&self) -> u32 {
        (1.0f32 / 512.0).log(self.persistence).ceil() as u32
    }
}
