//! Lightness through a gradient of colours.

mod native;

use crate::picture::Gradient;
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PixelOperation};
use crate::render::stack::planner::PassPlanner;

/// The gradient blends in Lab, and is followed in so many straight steps.
const STEPS: u8 = 128;

settings! {
    pub struct GradientMap {
        /// The colours that take the place of the greys, from black to white
        colours: Gradient = Gradient::even(&[0x140d2e, 0x7a2370, 0xf0604d, 0xffc46b, 0xfff8e6]), "Colours";
        /// Off, it changes only photos. A look uses that to give them the colours that its cells have anyway
        on_cells: bool = true, "On cells too";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "gradient_map", native: native::gradient_map, is_same_along_row: true };

static KIND: StageKind = StageKind {
    name: "gradient_map",
    title: "Gradient map",
    about: "Colours the picture by its lightness",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/gradient_map.cl"),
};

impl Effect for GradientMap {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let mut numbers = vec![STEPS.into()];
        for step in 0..=STEPS {
            numbers.extend(self.colours.at(f32::from(step) / f32::from(STEPS)).channels());
        }
        planner.recolour(PixelOperation::new(&OPERATION, numbers, mix));
    }

    fn reads(&self, key: &str) -> bool {
        key != "on_cells"
    }

    fn suits_cells(&self) -> bool {
        self.on_cells
    }
}
