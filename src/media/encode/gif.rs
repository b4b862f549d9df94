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

/// The unit of a GIF's delays.
const GIF_TICK: Tick = Tick::one_in(100);
const SHORTEST_DELAY: u64 = GIF_TICK.count as u64 / EncodeSettings::MAX_GIF_FRAMES_PER_SECOND as u64;
const CLEAR: Rgba = [0; 4];

/// Writes a GIF. A frame that would be too brief for a browser is left out, and the next one takes its time.
pub fn write(settings: &EncodeSettings<'_>, frames: Frames<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let width = u16::try_from(settings.size[0])?;
    let height = u16::try_from(settings.size[1])?;
    let mut encoder = Encoder::new(out, width, height, &[])?;
    match settings.plays {
        0 => encoder.set_repeat(Repeat::Infinite)?,
        1 => {}
        plays => encoder.set_repeat(Repeat::Finite(u16::try_from(plays - 1).unwrap_or(u16::MAX)))?,
    }
    let mut time = 0;
    for frame in frames {
        let frame = frame?;
        // Rounding the times and not the delays keeps the length right.
        let delay = settings.tick.convert(frame.end, GIF_TICK).saturating_sub(time);
        if delay < SHORTEST_DELAY && time > 0 {
            continue;
        }
        let delay = delay.clamp(SHORTEST_DELAY, u16::MAX.into());
        time += delay;
        // ffmpeg and Pillow clear a frame to an opaque colour unless it names a clear entry, even one that it does
        // not use, and that colour would show through the next frame.
        let needs_clear_entry = (settings.has_alpha && settings.frames > 1) || frame.picture.has_alpha();
        let (table, buffer) = index_frame(settings.look, frame.picture, needs_clear_entry)?;
        encoder.write_frame(&Frame {
            width,
            height,
            delay: delay as u16,
            // The last frame would otherwise show through this one.
            dispose: if settings.has_alpha { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: (table.last() == Some(&CLEAR)).then(|| (table.len() - 1) as u8),
            palette: Some(table.iter().flat_map(|&entry| Colour::of(entry).0).collect()),
            buffer: buffer.into(),
            ..Frame::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}

/// A table of at most 256 colours for a frame, and each pixel's index into it. The look's palette is tried first,
/// then the frame's own colours, and only then are they reduced.
///
/// The frame is freed, which leaves more room than the encoder takes to compress the indices.
fn index_frame(
    look: &Look,
    mut frame: Image,
    needs_clear_entry: bool,
) -> anyhow::Result<(Vec<Rgba>, Vec<u8>)> {
    round_alpha(&mut frame);
    if let Some(palette) = look.final_palette()
        && let Some(exact) = index_exactly(palette, &frame, needs_clear_entry)?
    {
        return Ok(exact);
    }
    if let Some(distinct) = Palette::distinct(&frame.pixels)
        && let Some(exact) = index_exactly(&distinct, &frame, needs_clear_entry)?
    {
        return Ok(exact);
    }
    let colours = Palette::extracted(&frame.pixels, Palette::MOST_COLOURS - usize::from(needs_clear_entry));
    let reducing =
        Look::of(Matching { colours: colours.clone(), metric: Metric::Rgb, ..Matching::default() });
    let size = frame.size;
    let mut reduced = RenderPipeline::native().filter(&reducing, &Arc::new(frame), size, 0.0)?;
    round_alpha(&mut reduced);
    index_exactly(&colours, &reduced, needs_clear_entry)?.context("a colour is not in the palette")
}

/// The table and the indices for this palette, or `None` if it lacks a colour or has no room for the clear entry.
fn index_exactly(
    palette: &Palette,
    frame: &Image,
    needs_clear_entry: bool,
) -> anyhow::Result<Option<(Vec<Rgba>, Vec<u8>)>> {
    let mut table: Vec<Rgba> = palette.colours().iter().map(|colour| colour.opaque()).collect();
    if needs_clear_entry {
        table.push(CLEAR);
    }
    if table.len() > Palette::MOST_COLOURS {
        return Ok(None);
    }
    Ok(indices(frame, &table)?.map(|indices| (table, indices)))
}

/// Makes each pixel clear or opaque, since a GIF has nothing in between.
fn round_alpha(frame: &mut Image) {
    for pixel in frame.pixels.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        *pixel = if pixel[3] < 128 { CLEAR } else { Colour::of(*pixel).opaque() };
    }
}
