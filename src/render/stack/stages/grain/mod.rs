//! The grain of film, or the fibres of paper.

mod native;

pub use native::{LAYERS, PRIMES};

use self::native::{GrainPlan, NoiseLayer};
use crate::render::stack::choice::GrainKind;
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

/// Moving grain is new so many times a second, as a film's frames are.
const FRAMES_PER_SECOND: f64 = 24.0;
/// The noise of each layer and frame starts so many rows of its lattice further on.
const ROWS_PER_SEED: f32 = 4099.0;
/// The grain repeats after so many frames, which keeps its seeds exact as floats.
const DISTINCT_FRAMES: f64 = 1000.0;

settings! {
    pub struct Grain {
        /// How strongly the grain shows
        amount: f32 = 0.4, "Amount", 0.0..=1.0, 2, "";
        /// What it is the grain of
        texture: GrainKind = GrainKind::Film, "Texture";
        /// The size of one grain, as a share of the picture
        size: f32 = 0.15, "Size", 0.03..=1.0, 2, "%";
        /// Makes new grain for every frame, as in a cinema
        moves: bool = false, "Moves";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "grain", native: native::grain, is_same_along_row: false };

static KIND: StageKind = StageKind {
    name: "grain",
    title: "Grain",
    about: "Adds the texture of film or paper",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/grain.cl"),
};

impl Effect for Grain {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        // Each layer is a width and a height in grains, and a weight.
        let (response, shapes) = match self.texture {
            GrainKind::Film => ([10.0, 140.0, -140.0], [[1.0, 1.0, 0.8], [1.7, 1.9, 0.5]]),
            GrainKind::Paper => ([8.0, 14.0, 0.0], [[1.0, 3.7, 0.65], [4.3, 1.1, 0.65]]),
        };
        let grain_pixels = self.size / 100.0 * planner.setup.unit;
        // Grains that are smaller than a pixel partly cancel within it.
        let strength = self.amount * grain_pixels.min(1.0);
        let seconds = if self.moves { planner.setup.seconds } else { 0.0 };
        let frame = (seconds * FRAMES_PER_SECOND).floor().rem_euclid(DISTINCT_FRAMES) as f32;
        let layers = std::array::from_fn(|index| {
            let [width, height, weight] = shapes[index];
            NoiseLayer {
                frequencies: [width, height].map(|side| 1.0 / (side * grain_pixels.max(1.0))),
                weight: weight * strength,
                seed: (frame * LAYERS as f32 + index as f32) * ROWS_PER_SEED,
            }
        });
        let plan = GrainPlan { response, layers };
        planner.operate(PixelOperation::new(&OPERATION, bytemuck::cast_slice(&[plan]), mix));
    }

    fn is_animated(&self) -> bool {
        self.moves
    }
}
