//! GIF. Without a palette in the look, each frame gets the 256 colours that suit it.

use std::io::Write;
use std::sync::Arc;

use anyhow::Context as _;
use gif::{Encoder, Frame, Repeat};

use super::frames::{Frames, over_black};
use super::indexed::indices;
use crate::picture::{Colour, Image, Palette, Rgba};
use crate::render::stages::palette::Matching;
use crate::render::{Chain, Look, Metric};

/// In frames a second. Browsers slow anything faster down to ten.
pub const FASTEST: u16 = 50;

pub fn write(frames: Frames<'_, '_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let (width, height) = (u16::try_from(frames.size[0])?, u16::try_from(frames.size[1])?);
    let mut encoder = Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    // Rounding the times and not the delays keeps the length right.
    let time = |frame: u32| (u64::from(frame) * 200 / u64::from(frames.a_second)).div_ceil(2);
    for number in 0..frames.count {
        let (palette, buffer) = index(frames.look, (frames.next)()?)?;
        encoder.write_frame(&Frame {
            width,
            height,
            delay: (time(number + 1) - time(number)) as u16,
            palette: Some(palette.colours().iter().flat_map(|colour| colour.0).collect()),
            buffer: buffer.into(),
            ..Frame::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}

/// Frees the frame, which leaves more room than the encoder takes to compress the indices.
fn index(look: &Look, mut frame: Image) -> anyhow::Result<(Palette, Vec<u8>)> {
    frame.pixels.iter_mut().for_each(|pixel| *pixel = Colour(over_black(*pixel)).opaque());
    let exactly = |palette: Palette, frame: &Image| -> anyhow::Result<_> {
        let table: Vec<Rgba> = palette.colours().iter().map(|colour| colour.opaque()).collect();
        Ok(indices(frame, &table)?.map(|indices| (palette, indices)))
    };
    if let Some(palette) = look.final_palette()
        && let Some(exact) = exactly(palette.clone(), &frame)?
    {
        return Ok(exact);
    }
    if let Some(distinct) = Palette::distinct(&frame.pixels)
        && let Some(exact) = exactly(distinct, &frame)?
    {
        return Ok(exact);
    }
    let colours = Palette::extracted(&frame.pixels, Palette::MOST_COLOURS);
    let reducing =
        Look::of(Matching { colours: colours.clone(), metric: Metric::Rgb, ..Matching::default() });
    let size = frame.size;
    let reduced = Chain::native().filter(&reducing, &Arc::new(frame), size, 0.0)?;
    exactly(colours, &reduced)?.context("a colour is not in the palette")
}
