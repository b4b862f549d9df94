//! GIF. Without a palette in the look, each frame gets the 256 colours that suit it.

use std::io::Write;
use std::sync::Arc;

use anyhow::Context as _;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::EncodeSettings;
use super::frames::Frames;
use super::indexed::indices;
use crate::media::Tick;
use crate::picture::{Colour, Image, Palette, Rgba};
use crate::render::stages::palette::Matching;
use crate::render::{Look, Metric, RenderPipeline};

const TICK: Tick = Tick::one_in(100);
const SHORTEST_DELAY: u64 = TICK.count as u64 / EncodeSettings::FASTEST_GIF as u64;
const CLEAR: Rgba = [0; 4];

/// A frame that would be too brief for a browser is left out, and the next one takes its time.
pub fn write(reel: &EncodeSettings<'_>, frames: Frames<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let (width, height) = (u16::try_from(reel.size[0])?, u16::try_from(reel.size[1])?);
    let mut encoder = Encoder::new(out, width, height, &[])?;
    match reel.plays {
        0 => encoder.set_repeat(Repeat::Infinite)?,
        1 => {}
        plays => encoder.set_repeat(Repeat::Finite(u16::try_from(plays - 1).unwrap_or(u16::MAX)))?,
    }
    let mut time = 0;
    for frame in frames {
        let frame = frame?;
        // Rounding the times and not the delays keeps the length right.
        let delay = reel.tick.convert(frame.end, TICK).saturating_sub(time);
        if delay < SHORTEST_DELAY && time > 0 {
            continue;
        }
        let delay = delay.clamp(SHORTEST_DELAY, u16::MAX.into());
        time += delay;
        // ffmpeg and Pillow clear a frame to an opaque colour unless it names a clear entry, even one that it does
        // not use, and that colour would show through the next frame.
        let needs_clear_entry = (reel.has_alpha && reel.frames > 1) || frame.picture.has_alpha();
        let (table, buffer) = index(reel.look, frame.picture, needs_clear_entry)?;
        encoder.write_frame(&Frame {
            width,
            height,
            delay: delay as u16,
            // The last frame would otherwise show through this one.
            dispose: if reel.has_alpha { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: (table.last() == Some(&CLEAR)).then(|| (table.len() - 1) as u8),
            palette: Some(table.iter().flat_map(|&entry| Colour::of(entry).0).collect()),
            buffer: buffer.into(),
            ..Frame::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}

/// Frees the frame, which leaves more room than the encoder takes to compress the indices.
fn index(look: &Look, mut frame: Image, needs_clear_entry: bool) -> anyhow::Result<(Vec<Rgba>, Vec<u8>)> {
    let clear = needs_clear_entry.then_some(CLEAR);
    let round_alpha = |frame: &mut Image| {
        for pixel in frame.pixels.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
            *pixel = if pixel[3] < 128 { CLEAR } else { Colour::of(*pixel).opaque() };
        }
    };
    round_alpha(&mut frame);
    let exactly = |palette: Palette, frame: &Image| -> anyhow::Result<_> {
        let table: Vec<Rgba> = palette.colours().iter().map(|colour| colour.opaque()).chain(clear).collect();
        if table.len() > Palette::MOST_COLOURS {
            return Ok(None);
        }
        Ok(indices(frame, &table)?.map(|indices| (table, indices)))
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
    let colours = Palette::extracted(&frame.pixels, Palette::MOST_COLOURS - usize::from(clear.is_some()));
    let reducing =
        Look::of(Matching { colours: colours.clone(), metric: Metric::Rgb, ..Matching::default() });
    let size = frame.size;
    let mut reduced = RenderPipeline::native().filter(&reducing, &Arc::new(frame), size, 0.0)?;
    round_alpha(&mut reduced);
    exactly(colours, &reduced)?.context("a colour is not in the palette")
}
