//! PNG, and APNG when there are several frames.

use std::collections::BTreeSet;
use std::io::Write;
use std::iter;

use anyhow::Context as _;
use png::{BitDepth, ColorType, Encoder};

use super::frames::{Frames, into_rgb};
use super::indexed::indices;
use crate::media::look_file;
use crate::picture::{Image, MemoryNeed, Palette, Rgba};

/// A still is compressed and written in pieces of this size.
const CHUNK_BYTES: usize = 1 << 20;

/// Only photos are translucent, and they have one frame, so the first frame decides how all are stored.
pub fn write(frames: Frames<'_, '_>, notes: &[(&str, String)], out: &mut dyn Write) -> anyhow::Result<()> {
    let first = (frames.next)()?;
    let is_opaque = first.pixels.iter().all(|pixel| pixel[3] == u8::MAX);
    let table = frames.look.final_palette().and_then(|palette| table(palette, &first));

    let mut encoder = Encoder::new(out, frames.size[0], frames.size[1]);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_color(if table.is_some() {
        ColorType::Indexed
    } else if is_opaque {
        ColorType::Rgb
    } else {
        ColorType::Rgba
    });
    if let Some(table) = &table {
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(table.iter().flat_map(|entry| &entry[..3]).copied().collect::<Vec<u8>>());
        if !is_opaque {
            encoder.set_trns(table.iter().map(|entry| entry[3]).collect::<Vec<u8>>());
        }
    }
    if frames.count > 1 {
        encoder.set_animated(frames.count, 0)?;
        encoder.set_frame_delay(1, frames.a_second)?;
    }
    let ours = [("Software", env!("CARGO_PKG_NAME").to_owned()), ("Look", look_file::text_of(frames.look)?)];
    for (keyword, text) in notes.iter().cloned().chain(ours) {
        encoder.add_itxt_chunk(keyword.to_owned(), text)?;
    }

    let mut writer = encoder.write_header()?;
    let into_bytes = |frame: Image| match &table {
        Some(table) => indices(&frame, table)?.context("a colour is not in the palette"),
        None if is_opaque => Ok(into_rgb(frame)),
        None => Ok(frame.pixels.into_flattened()),
    };
    if frames.count == 1 {
        let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
        stream.write_all(&into_bytes(first)?)?;
        stream.finish()?;
    } else {
        for frame in iter::once(Ok(first)).chain((1..frames.count).map(|_| (frames.next)())) {
            let bytes = into_bytes(frame?)?;
            // The encoder compresses a film's frame into a vector that doubles, and then copies that.
            MemoryNeed::default().plus_held(bytes.capacity()).plus(3 * bytes.len()).check()?;
            writer.write_image_data(&bytes)?;
        }
    }
    Ok(writer.finish()?)
}

/// The palette in its own order, then its colours at each other alpha in use, if those fit.
fn table(palette: &Palette, frame: &Image) -> Option<Vec<Rgba>> {
    let mut translucent = BTreeSet::new();
    for pixel in frame.pixels.iter().filter(|pixel| pixel[3] < u8::MAX) {
        if translucent.insert(*pixel) && palette.colours().len() + translucent.len() > Palette::MOST_COLOURS {
            return None;
        }
    }
    Some(palette.colours().iter().map(|colour| colour.opaque()).chain(translucent).collect())
}
