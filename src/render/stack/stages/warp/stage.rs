//! A warp's place in the stack.

use super::placing::{of_picture, resizing};
use super::settings::Warp;
use crate::render::stack::choice::Shape;
use crate::render::stack::effect::{Effect, Kind};
use crate::render::stack::plan::{Head, Input};
use crate::render::stack::planner::Planner;

static KIND: Kind = Kind {
    name: "warp",
    title: "Warp",
    about: "Bends the picture, or wraps it around a shape",
    operation: None,
};

impl Effect for Warp {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut Planner) {
        let (source, size, output) = (planner.picture(), planner.size(), planner.setup.output);
        let [mut warped, mut flat] = planner.sheet_mappings.take().unwrap_or_else(|| {
            let photo = planner.setup.photo.as_deref();
            [
                of_picture(self, size, output, self.turn(planner.setup.seconds), photo),
                resizing(size, output, self.sampling),
            ]
        });
        if matches!(source, Input::Pass(_)) && planner.setup.photo.is_some() {
            (warped.is_premultiplied, flat.is_premultiplied) = (true, true);
        }
        (warped.backdrop, warped.haze, flat.backdrop) =
            (planner.setup.backdrop, planner.setup.haze, planner.setup.backdrop);
        if planner.setup.photo.is_none() {
            warped.caps = [planner.setup.background.opaque().map(f32::from); 2];
        }
        // The pointer follows whichever of the two shows more.
        planner.warps.push(if mix < 0.5 { flat.clone() } else { warped.clone() });
        let before =
            (mix < 1.0).then(|| planner.aside(Head::Resample(Box::new(flat)), source.clone(), output));
        planner.begin(Head::Resample(Box::new(warped)), source, output);
        planner.setup.unit = output[0].min(output[1]) as f32;
        before.into_iter().for_each(|before| planner.mix_with(before, mix));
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
