//! From a photo to live and dead cells.

use std::sync::Arc;

use super::stack::stages::palette::Matching;
use super::{Dither, Look, Metric, RenderPipeline};
use crate::life::{Coloured, DEAD, LIVE, State};
use crate::picture::colour::stored_of;
use crate::picture::{Arithmetic, Colour, Image, Palette, Rgba, Size, saturate};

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
    /// With this, the cells take the photo's colours, and `threshold` and `is_inverted` play no part.
    pub painting: Option<Painting>,
}

/// How a photo becomes cells in its own colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Painting {
    pub colours: u8,
    /// The percentage of cells that live. If all did, they would die of crowding in the first step.
    pub fill: f32,
}

impl Default for Painting {
    fn default() -> Self {
        Self { colours: Coloured::MOST_COLOURS, fill: 65.0 }
    }
}

/// The cells that a photo has become.
pub struct SeededCells {
    pub size: Size,
    /// In reading order.
    pub states: Vec<State>,
    /// The colour of each state from 1 on.
    pub paints: Vec<Colour>,
}

impl SeededCells {
    /// A pixel for each cell, on black.
    pub fn picture(&self) -> Image {
        let colour = |&state: &State| {
            state
                .checked_sub(LIVE)
                .map_or(Colour::default(), |index| self.paints[usize::from(index)])
                .opaque()
        };
        Image { size: self.size, pixels: self.states.iter().map(colour).collect() }
    }
}

impl Default for Seeding {
    fn default() -> Self {
        Self {
            cells_across: 400,
            threshold: 55.0,
            dither: Dither::BlueNoise,
            is_inverted: false,
            painting: None,
        }
    }
}

impl Seeding {
    pub const MOST_CELLS_ACROSS: u32 = 4096;

    /// The columns and rows of cells that a photo of this size becomes.
    pub fn size(&self, photo: Size) -> Size {
        let scale = f64::from(self.cells_across) / f64::from(photo[0].max(photo[1]));
        photo.map(|side| (f64::from(side) * scale).round().max(1.0) as u32)
    }

    /// Cells in colours are made from the photo as `look` shows it. `pipeline` keeps the photo's smaller copies.
    pub fn apply(
        &self,
        photo: &Arc<Image>,
        look: &Look,
        pipeline: &mut RenderPipeline,
    ) -> anyhow::Result<SeededCells> {
        if let Some(painting) = self.painting {
            return self.paint(pipeline.filter(look, photo, self.size(photo.size), 0.0)?, painting);
        }
        let Image { size, pixels } = self.black_and_white(photo, pipeline)?;
        let states = pixels.iter().map(|pixel| State::from(pixel[0] > 0)).collect();
        Ok(SeededCells { size, states, paints: vec![Colour([255; 3])] })
    }

    /// Each cell's state is its place in a palette of the picture's colours, from dark to light.
    fn paint(&self, picture: Image, Painting { colours, fill }: Painting) -> anyhow::Result<SeededCells> {
        let exact =
            Palette::distinct(&picture.pixels).filter(|palette| palette.colours().len() <= colours.into());
        let palette = exact.unwrap_or_else(|| Palette::extracted(&picture.pixels, colours.into()));
        let mut paints = palette.colours().to_vec();
        paints.sort_by(|a, b| a.lab()[0].total_cmp(&b.lab()[0]));
        // A rule in colours has at least two.
        paints.resize(paints.len().min(colours.into()).max(2), paints[0]);
        let size = picture.size;
        let look = Look::of(Matching { colours: palette, dither: self.dither, ..Matching::default() });
        let matched = RenderPipeline::native().filter(&look, &Arc::new(picture), size, 0.0)?;
        let mut random = fastrand::Rng::with_seed(1);
        let state = |pixel: &Rgba| {
            let lives = 100.0 * 255.0 * random.f32() < fill * f32::from(pixel[3]);
            let place = paints.iter().position(|&paint| paint == Colour::of(*pixel));
            place.filter(|_| lives).map_or(DEAD, |place| place as State + LIVE)
        };
        let states = matched.pixels.iter().map(state).collect();
        Ok(SeededCells { size, states, paints })
    }

    fn black_and_white(&self, photo: &Arc<Image>, pipeline: &mut RenderPipeline) -> anyhow::Result<Image> {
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
