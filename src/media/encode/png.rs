//! PNG, and APNG when there are several frames.

use std::collections::BTreeSet;
use std::io::{Read, Seek, SeekFrom, Write};
use std::iter;

use anyhow::Context as _;
use png::{BitDepth, ColorType, Encoder, PixelDimensions, Unit};
use rustc_hash::FxHashSet;

use super::EncodeSettings;
use super::frames::{self, Frames, into_rgb};
use super::indexed::indices;
use crate::media::timing::greatest_common_divisor;
use crate::media::{Tick, TimedFrame, portable_look_text};
use crate::picture::{Image, MemoryNeed, Palette, Rgba};

/// A still is compressed and written in pieces of this size.
const CHUNK_BYTES: usize = 1 << 20;
const INCHES_PER_METRE: f64 = 1.0 / 0.0254;
/// Where a file's second chunk begins, after the signature and the header chunk.
const SECOND_CHUNK_OFFSET: u64 = 33;

pub fn write_still(settings: &EncodeSettings<'_>, picture: Image, out: &mut dyn Write) -> anyhow::Result<()> {
    let has_alpha = picture.has_alpha();
    let table = settings.look.final_palette().and_then(|palette| colour_table(palette, &picture));
    let layout = PngLayout { table, has_alpha };
    let mut encoder = encoder(settings, &layout, out)?;
    // Numbered frames are many and go on to an editor, so time counts for more than size.
    if settings.frames > 1 && layout.table.is_none() {
        encoder.set_compression(png::Compression::Fast);
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    stream.write_all(&layout.bytes(picture)?)?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub fn write_film(
    settings: &EncodeSettings<'_>,
    frames: Frames<'_>,
    out: &mut (impl Read + Write + Seek),
) -> anyhow::Result<()> {
    let first = frames::first(frames)?;
    // One table serves all frames, and it is not known which alphas or colours the later ones will bring.
    let is_fixed = !settings.has_alpha && !settings.look.is_animated();
    let table = match settings.look.final_palette() {
        Some(palette) if is_fixed => colour_table(palette, &first.picture),
        _ => None,
    };
    let layout = PngLayout { table, has_alpha: settings.has_alpha };
    let mut encoder = encoder(settings, &layout, &mut *out)?;
    // The true count of frames is written at the end.
    encoder.set_animated(u32::MAX, settings.plays)?;
    let mut writer = encoder.write_header()?;
    let mut count = 0;
    for frame in iter::once(Ok(first)).chain(frames) {
        let frame = frame?;
        let [numerator, denominator] = delay(settings.tick, &frame);
        writer.set_frame_delay(numerator, denominator)?;
        let bytes = layout.bytes(frame.picture)?;
        // The encoder compresses a film's frame into a vector that doubles, and then copies that.
        MemoryNeed::default().plus_held(bytes.capacity()).plus(3 * bytes.len()).check()?;
        writer.write_image_data(&bytes)?;
        count += 1;
    }
    writer.finish()?;
    set_frame_count(out, count, settings.plays)
}

/// Rewrites the `acTL` chunk. The count of frames stands before them, but that of a video is known only once it has
/// been decoded.
fn set_frame_count(file: &mut (impl Read + Write + Seek), count: u32, plays: u32) -> anyhow::Result<()> {
    file.seek(SeekFrom::Start(SECOND_CHUNK_OFFSET))?;
    loop {
        let mut header = [[0; 4]; 2];
        file.read_exact(header.as_flattened_mut())?;
        let [length, name] = header;
        if &name == b"acTL" {
            break;
        }
        // A checksum of four bytes follows the chunk's data.
        file.seek_relative(i64::from(u32::from_be_bytes(length)) + 4)?;
    }
    let chunk = [*b"acTL", count.to_be_bytes(), plays.to_be_bytes()];
    file.write_all(chunk[1..].as_flattened())?;
    let checksum = crc32fast::hash(chunk.as_flattened());
    file.write_all(&checksum.to_be_bytes())?;
    Ok(())
}

/// How long a frame is shown, in seconds as a numerator and a denominator. It is exact if it fits, and otherwise in
/// milliseconds or in whole seconds.
fn delay(tick: Tick, frame: &TimedFrame) -> [u16; 2] {
    let exact = [(frame.end - frame.start).saturating_mul(tick.seconds.into()), tick.count.into()];
    let divisor = greatest_common_divisor(exact[0], exact[1]);
    let rounded = |count: u32| {
        let [start, end] = [frame.start, frame.end].map(|time| tick.convert(time, Tick::one_in(count)));
        [end - start, count.into()]
    };
    [exact.map(|part| part / divisor), rounded(1000), rounded(1)]
        .into_iter()
        .find_map(|[numerator, denominator]| Some([numerator.try_into().ok()?, denominator.try_into().ok()?]))
        .unwrap_or([u16::MAX, 1])
}

/// How a file stores its pixels: as indices into `table` if there is one, and otherwise as RGBA or RGB.
struct PngLayout {
    table: Option<Vec<Rgba>>,
    has_alpha: bool,
}

impl PngLayout {
    fn bytes(&self, frame: Image) -> anyhow::Result<Vec<u8>> {
        match &self.table {
            Some(table) => indices(&frame, table)?.context("a colour is not in the palette"),
            None if self.has_alpha => Ok(frame.pixels.into_flattened()),
            None => Ok(into_rgb(frame)),
        }
    }
}

fn encoder<W: Write>(
    settings: &EncodeSettings<'_>,
    layout: &PngLayout,
    out: W,
) -> anyhow::Result<Encoder<'static, W>> {
    let PngLayout { table, has_alpha } = layout;
    let mut encoder = Encoder::new(out, settings.size[0], settings.size[1]);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_color(if table.is_some() {
        ColorType::Indexed
    } else if *has_alpha {
        ColorType::Rgba
    } else {
        ColorType::Rgb
    });
    if let Some(table) = &table {
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(table.iter().flat_map(|entry| &entry[..3]).copied().collect::<Vec<u8>>());
        if *has_alpha {
            encoder.set_trns(table.iter().map(|entry| entry[3]).collect::<Vec<u8>>());
        }
    }
    encoder.set_pixel_dims(settings.dpi.map(|dpi| {
        let [xppu, yppu] = dpi.map(|dots| (dots * INCHES_PER_METRE).round() as u32);
        PixelDimensions { xppu, yppu, unit: Unit::Meter }
    }));
    let own_notes =
        [("Software", env!("CARGO_PKG_NAME").to_owned()), ("Look", portable_look_text(settings.look)?)];
    for (keyword, text) in settings.notes.iter().cloned().chain(own_notes) {
        encoder.add_itxt_chunk(keyword.to_owned(), text)?;
    }
    Ok(encoder)
}

/// The palette in its own order, then whatever else is in use, such as its colours at other alphas, if those fit.
fn colour_table(palette: &Palette, frame: &Image) -> Option<Vec<Rgba>> {
    let opaque: FxHashSet<Rgba> = palette.colours().iter().map(|colour| colour.opaque()).collect();
    let mut others = BTreeSet::new();
    for run in frame.pixels.chunk_by(|left, right| left == right) {
        let colour = run[0];
        if opaque.contains(&colour) {
            continue;
        }
        others.insert(colour);
        if palette.colours().len() + others.len() > Palette::MOST_COLOURS {
            return None;
        }
    }
    Some(palette.colours().iter().map(|colour| colour.opaque()).chain(others).collect())
}
