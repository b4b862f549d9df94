//! Each pixel becomes a colour of a palette.

mod diffusion;
mod native;
mod nearest_cache;
mod targets;

pub use diffusion::diffuse;
pub use native::COARSENESS;
pub use targets::Targets;

use crate::picture::Palette;
use crate::picture::thresholds::{BAYER, BLUE_NOISE};
use crate::render::stack::choice::{Dither, Metric};
use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::{OperationKind, PassHead, PixelOperation};
use crate::render::stack::planner::PassPlanner;

settings! {
    /// The settings of the palette stage.
    pub struct Matching {
        /// The colours that are left
        colours: Palette = Palette::default(), "Swatches";
        /// How the nearest colour is found
        metric: Metric = Metric::Lab, "Distance";
        /// How the colours are mixed
        dither: Dither = Dither::None, "Dither";
        /// How strongly the dither mixes colours
        dither_strength: f32 = 1.0, "Grain", 0.0..=1.0, 2, "";
    }
}

static OPERATION: OperationKind =
    OperationKind { name: "match_colours", native: native::match_colours, is_same_along_row: true };
static KIND: StageKind = StageKind {
    name: "palette",
    title: "Palette",
    about: "Keeps the picture to a few colours",
    operations: &[&OPERATION],
    source: include_str!("../../../../../kernels/palette.cl"),
};

impl Matching {
    /// Matches to these colours, with the metric that suits them.
    pub fn of_palette(colours: Palette, dither: Dither) -> Self {
        let mut matching = Self { dither, ..Self::default() };
        matching.set_palette(colours);
        matching
    }

    /// Changes the colours, and the metric if it must: a ramp is matched by lightness, and other colours are not.
    pub fn set_palette(&mut self, colours: Palette) {
        if colours.is_ramp() {
            self.metric = Metric::Lightness;
        } else if self.metric == Metric::Lightness {
            self.metric = Metric::Lab;
        }
        self.colours = colours;
    }
}

impl Effect for Matching {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let targets = Targets::new(&self.colours, self.metric, self.dither_strength);
        let thresholds = match self.dither {
            Dither::FloydSteinberg => {
                planner.recolour_by(PassHead::Diffuse(Box::new(targets)), mix);
                return;
            }
            Dither::None => &[][..],
            Dither::Bayer => BAYER.as_flattened(),
            Dither::BlueNoise => BLUE_NOISE.as_flattened(),
        };
        planner.recolour(PixelOperation::new(&OPERATION, targets.numbers(thresholds), mix));
    }

    fn reads(&self, key: &str) -> bool {
        key != "dither_strength" || self.dither != Dither::None
    }

    fn is_rare(&self, key: &str) -> bool {
        key == "metric"
    }

    fn adjust(&mut self, key: &str) {
        if key == "colours" {
            self.set_palette(self.colours.clone());
        }
    }

    fn breaks_lines(&self) -> bool {
        true
    }
}
