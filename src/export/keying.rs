//! Takes the background out of a picture of cells.
//!
//! The background is what the look makes of empty space, pixel by pixel, so that any stage may recolour it. Laid
//! over that again, the result is the picture as it was.

use anyhow::Result;
use rayon::prelude::*;

use crate::frame::{Coverage, Values};
use crate::picture::{Image, Rgba, pixel_count, saturate};
use crate::render::{FramePlan, Look, RenderPipeline};

/// Makes the background of one export's frames transparent.
///
/// It draws empty space through a pipeline of its own, so that the ages and echoes of the real frames are not
/// disturbed. That picture is kept for as long as the look is the same and is not animated.
pub struct Keying {
    pipeline: RenderPipeline,
    /// The last picture of empty space, with the look that it was drawn in.
    background: Option<(Look, Image)>,
}

impl Keying {
    pub fn new(pipeline: RenderPipeline) -> Self {
        Self { pipeline, background: None }
    }

    pub fn cut_out(&mut self, mut picture: Image, look: &Look, frame_plan: &FramePlan) -> Result<Image> {
        let background = match self.background.take() {
            Some((known, background)) if known == *look && !look.is_animated() => background,
            _ => {
                let blocks = frame_plan.blocks();
                let nothing = Coverage { blocks, values: Values::Host(vec![0; pixel_count(blocks.size)]) };
                self.pipeline.picture_of(look, frame_plan, nothing, true)?
            }
        };
        // The faintest live cell is still opaque.
        let ground = look.theme.background.opaque();
        let solid_opacity =
            (0..=u8::MAX).map(|age| least_opacity(look.theme.live(age).opaque(), ground)).fold(1.0, f32::min);
        let solid_opacity = solid_opacity.max(0.01);
        let pixels = picture.pixels.par_iter_mut().zip(&background.pixels);
        pixels.for_each(|(pixel, &under)| *pixel = unmixed(*pixel, under, solid_opacity));
        self.background = Some((look.clone(), background));
        Ok(picture)
    }
}

/// The least opacity at which some colour over `under` gives `pixel`.
fn least_opacity(pixel: Rgba, under: Rgba) -> f32 {
    let share = |channel: usize| {
        let room = if pixel[channel] > under[channel] { u8::MAX - under[channel] } else { under[channel] };
        f32::from(pixel[channel].abs_diff(under[channel])) / f32::from(room.max(1))
    };
    (0..3).map(share).fold(0.0, f32::max)
}

/// The colour and the alpha that give `pixel` when laid over `under`. A pixel that needs `solid_opacity` or more
/// stays opaque.
fn unmixed(pixel: Rgba, under: Rgba, solid_opacity: f32) -> Rgba {
    let alpha = (255.0 * (least_opacity(pixel, under) / solid_opacity).min(1.0)).ceil();
    if alpha == 0.0 {
        return [under[0], under[1], under[2], 0];
    }
    let channel = |number: usize| {
        let under = f32::from(under[number]);
        saturate::byte(under + (f32::from(pixel[number]) - under) * 255.0 / alpha)
    };
    [channel(0), channel(1), channel(2), alpha as u8]
}
