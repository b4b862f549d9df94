//! A warp's place in the stack.

use super::mapping::WarpMappings;
use super::placing::{of_picture, resizing};
use super::settings::Warp;
use crate::render::stack::choice::Shape;
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{PassHead, PassInput};
use crate::render::stack::planner::PassPlanner;

static KIND: StageKind = StageKind {
    name: "warp",
    title: "Warp",
    about: "Bends the picture, or wraps it around a shape",
    operations: &[],
    source: "",
};

impl Effect for Warp {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let source = planner.picture();
        let size = planner.size();
        let setup = &planner.setup;
        let output = setup.output;
        let WarpMappings { mut warped, mut flat } = match planner.sheet_mappings.take() {
            Some(mappings) => mappings,
            None => WarpMappings {
                warped: of_picture(self, size, output, self.turn(setup.seconds), setup.photo.as_deref()),
                flat: resizing(size, output, self.sampling),
            },
        };
        // A pass stores its colours multiplied by alpha, which matters only where alpha can vary.
        if matches!(source, PassInput::Pass(_)) && setup.photo.is_some() {
            warped.is_premultiplied = true;
            flat.is_premultiplied = true;
        }
        warped.backdrop = setup.backdrop;
        warped.haze = setup.haze;
        flat.backdrop = setup.backdrop;
        if setup.photo.is_none() {
            warped.caps = [setup.background.opaque().map(f32::from); 2];
        }
        // The pointer follows whichever of the two shows more.
        planner.warps.push(if mix < 0.5 { flat.clone() } else { warped.clone() });
        let mut unwarped = None;
        if mix < 1.0 {
            unwarped =
                Some(planner.add_side_pass(PassHead::Resample(Box::new(flat)), source.clone(), output));
        }
        planner.begin_pass(PassHead::Resample(Box::new(warped)), source, output);
        planner.setup.unit = output[0].min(output[1]) as f32;
        if let Some(unwarped) = unwarped {
            planner.mix_with(unwarped, mix);
        }
    }

    fn reads(&self, key: &str) -> bool {
        let Some(shape) = self.active_shape() else { return matches!(key, "shape" | "sampling" | "border") };
        match key {
            "twist" | "radius" => shape == Shape::Swirl,
            "bulge" => shape == Shape::Fisheye,
            "mirrors" => shape == Shape::Kaleidoscope,
            "angle" | "spin" => shape.can_turn(),
            "tilt" => matches!(shape, Shape::Globe | Shape::Torus),
            "shading" => matches!(shape, Shape::Globe | Shape::Torus | Shape::Tunnel),
            "border" => shape.is_flat(),
            _ => true,
        }
    }

    fn is_rare(&self, key: &str) -> bool {
        matches!(key, "sampling" | "border")
    }

    fn adjust(&mut self, key: &str) {
        if key == "shape" {
            self.choose(self.shape);
        }
    }

    fn is_animated(&self) -> bool {
        self.spins()
    }

    fn breaks_lines(&self) -> bool {
        true
    }
}
