//! From a photo to live and dead cells.

use std::sync::Arc;

use super::stack::stages::palette::Matching;
use super::{Dither, Look, Metric, RenderPipeline};
use crate::picture::colour::stored_of;
use crate::picture::{Arithmetic, Colour, Image, Palette, Size, saturate};

/// The settings by which a photo becomes cells: it is shrunk to a pixel for each cell, and dithered to black and
/// white by its lightness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seeding {
    /// Cells along the photo's longer side.
    pub cells_across: u32,
    /// The lightness, out of 100, at which half of the cells live.
    pub threshold: f32,
    pub dither: Dither,
    /// Dark parts of the photo live, and not light ones.
    pub is_inverted: bool,
}

impl Default for Seeding {
    fn default() -> Self {
        Self { cells_across: 400, threshold: 55.0, dither: Dither::BlueNoise, is_inverted: false }
    }
}

impl Seeding {
    pub const MOST_CELLS_ACROSS: u32 = 4096;

    /// The columns and rows of cells that a photo of this size becomes.
    pub fn size(&self, photo: Size) -> Size {
        let scale = f64::from(self.cells_across) / f64::from(photo[0].max(photo[1]));
        photo.map(|side| (f64::from(side) * scale).round().max(1.0) as u32)
    }

    /// A pixel for each cell: white if it lives and black if not. `pipeline` keeps the photo's smaller copies.
    pub fn apply(&self, photo: &Arc<Image>, pipeline: &mut RenderPipeline) -> anyhow::Result<Image> {
        let mut grey = pipeline.filter(&Look::default(), photo, self.size(photo.size), 0.0)?;
        // A power keeps black and white as they are, and takes the threshold to a half.
        let power = 0.5f32.ln() / (self.threshold / 100.0).clamp(0.01, 0.99).ln();
        for pixel in &mut grey.pixels {
            let light = (Colour::of(*pixel).lab()[0] / 100.0).max(0.0).powf(power);
            let life = if self.is_inverted { 1.0 - light } else { light };
            let share = life * f32::from(pixel[3]) / 255.0;
            // A dither keeps the light, and without one the stored value decides.
            let stored =
                if self.dither == Dither::None { 255.0 * share } else { stored_of(Arithmetic::PLAIN, share) };
            *pixel = Colour([saturate::byte(stored); 3]).opaque();
        }
        let colours =
            Palette::try_from(vec![Colour([0; 3]), Colour([255; 3])]).map_err(anyhow::Error::msg)?;
        let look =
            Look::of(Matching { colours, metric: Metric::Rgb, dither: self.dither, ..Matching::default() });
        let size = grey.size;
        RenderPipeline::native().filter(&look, &Arc::new(grey), size, 0.0)
    }
}
