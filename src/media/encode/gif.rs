//! GIF. Without a palette in the look, each frame gets the 256 colours that suit it.

use std::io::{BufWriter, Write};
use std::sync::Arc;

use anyhow::Context as _;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::EncodeSettings;
use super::frames::{Frames, encode_each};
use super::indexed::ColourTable;
use crate::media::{Tick, TimedFrame};
use crate::picture::{Colour, Image, MemoryNeed, Palette, Rgba};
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
    let mut encoder = Encoder::new(BufWriter::new(out), width, height, &[])?;
    match settings.plays {
        0 => encoder.set_repeat(Repeat::Infinite)?,
        1 => {}
        plays => encoder.set_repeat(Repeat::Finite(u16::try_from(plays - 1).unwrap_or(u16::MAX)))?,
    }
    let mut time = 0;
    let mut with_delay = |frame: TimedFrame| {
        // Rounding the times and not the delays keeps the length right.
        let delay = settings.tick.convert(frame.end, GIF_TICK).saturating_sub(time);
        if delay < SHORTEST_DELAY && time > 0 {
            return None;
        }
        let delay = delay.clamp(SHORTEST_DELAY, u16::MAX.into());
        time += delay;
        Some((frame.picture, delay as u16))
    };
    let compress = |(picture, delay): (Image, u16)| {
        // ffmpeg and Pillow clear a frame to an opaque colour unless it names a clear entry, even one that it does
        // not use, and that colour would show through the next frame.
        let needs_clear_entry = (settings.has_alpha && settings.frames > 1) || picture.has_alpha();
        let (table, buffer) = index_frame(settings.look, picture, needs_clear_entry)?;
        let mut frame = Frame {
            width,
            height,
            delay,
            // The last frame would otherwise show through this one.
            dispose: if settings.has_alpha { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: (table.last() == Some(&CLEAR)).then(|| (table.len() - 1) as u8),
            palette: Some(table.iter().flat_map(|&entry| Colour::of(entry).0).collect()),
            buffer: buffer.into(),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        Ok(frame)
    };
    let shown = frames.filter_map(|frame| frame.map(&mut with_delay).transpose());
    encode_each(settings.size, shown, compress, |frame| Ok(encoder.write_lzw_pre_encoded_frame(&frame)?))?;
    Ok(encoder.into_inner()?.flush()?)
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
    // A frame has far fewer colours than pixels, so each colour is matched only once.
    let (swatches, places) = swatches_of(&frame)?;
    drop(frame);
    let reducing =
        Look::of(Matching { colours: colours.clone(), metric: Metric::Rgb, ..Matching::default() });
    let size = swatches.size;
    let mut reduced = RenderPipeline::native().filter(&reducing, &Arc::new(swatches), size, 0.0)?;
    round_alpha(&mut reduced);
    let (table, indices) =
        index_exactly(&colours, &reduced, needs_clear_entry)?.context("a colour is not in the palette")?;
    Ok((table, places.into_iter().map(|place| indices[place as usize]).collect()))
}

/// A picture that has each of a frame's colours at least once, and for each pixel the place of its colour there.
fn swatches_of(frame: &Image) -> anyhow::Result<(Image, Vec<u32>)> {
    const WIDTH: usize = 1 << 10;
    const SLOT_BITS: u32 = 17;
    MemoryNeed::beside(frame).plus_image(frame.size).plus_image(frame.size).check()?;
    let mut colours = vec![frame.pixels[0]];
    // The place of the last colour that had each hash. One that was pushed out just gets a second swatch.
    let mut slots = vec![0_u32; 1 << SLOT_BITS];
    let mut place_of = |pixel: Rgba| {
        let hash = u32::from_le_bytes(pixel).wrapping_mul(0x9e37_79b9) >> (u32::BITS - SLOT_BITS);
        let slot = &mut slots[hash as usize];
        if colours[*slot as usize] != pixel {
            *slot = colours.len() as u32;
            colours.push(pixel);
        }
        *slot
    };
    let places = frame.pixels.iter().map(|&pixel| place_of(pixel)).collect();
    let height = colours.len().div_ceil(WIDTH);
    colours.resize(WIDTH * height, frame.pixels[0]);
    Ok((Image { size: [WIDTH as u32, height as u32], pixels: colours }, places))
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
    Ok(ColourTable::new(table.clone()).indices(frame)?.map(|indices| (table, indices)))
}

/// Makes each pixel clear or opaque, since a GIF has nothing in between.
fn round_alpha(frame: &mut Image) {
    for pixel in frame.pixels.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        *pixel = if pixel[3] < 128 { CLEAR } else { Colour::of(*pixel).opaque() };
    }
}
