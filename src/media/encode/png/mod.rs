//! PNG, and APNG when there are several frames.

mod image_data;
mod layout;
mod row_filter;

use std::io::{Read, Seek, SeekFrom, Write};
use std::iter;

use png::{Encoder, PixelDimensions, Unit, Writer, chunk};

use self::image_data::image_data;
use self::layout::PngLayout;
use super::EncodeSettings;
use super::frames::{self, Frames, encode_each};
use crate::media::timing::greatest_common_divisor;
use crate::media::{Tick, TimedFrame, portable_look_text};
use crate::picture::{Image, Size};

const INCHES_PER_METRE: f64 = 1.0 / 0.0254;
/// Where a file's second chunk begins, after the signature and the header chunk.
const SECOND_CHUNK_OFFSET: u64 = 33;

pub fn write_still(
    settings: &EncodeSettings<'_>,
    picture: &Image,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let indexed = settings.look.final_palette().and_then(|palette| PngLayout::indexed(palette, picture));
    let layout = indexed.unwrap_or_else(|| PngLayout::direct(picture.has_alpha()));
    let mut writer = write_header(settings, &layout, out)?;
    for piece in image_data(picture, &layout)? {
        writer.write_chunk(chunk::IDAT, &piece)?;
    }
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
    let indexed = match settings.look.final_palette() {
        Some(palette) if is_fixed => PngLayout::indexed(palette, &first.picture),
        _ => None,
    };
    let layout = indexed.unwrap_or(PngLayout::direct(settings.has_alpha));
    let mut film = FilmWriter { writer: write_header(settings, &layout, &mut *out)?, frames: 0, sequence: 0 };
    // The count of frames is filled in at the end.
    film.writer.write_chunk(chunk::acTL, &[0; 8])?;
    encode_each(
        settings.size,
        iter::once(Ok(first)).chain(frames),
        |frame| Ok((delay(settings.tick, &frame), image_data(&frame.picture, &layout)?)),
        |(delay, pieces)| film.write_frame(settings.size, delay, &pieces),
    )?;
    let count = film.finish()?;
    set_frame_count(out, count, settings.plays)
}

/// Writes the chunks of an APNG's frames, which are numbered in one sequence.
struct FilmWriter<W: Write> {
    writer: Writer<W>,
    frames: u32,
    /// The number of the next chunk.
    sequence: u32,
}

impl<W: Write> FilmWriter<W> {
    fn write_frame(&mut self, size: Size, delay: [u16; 2], pieces: &[Vec<u8>]) -> anyhow::Result<()> {
        // The frame covers the whole picture, replaces its pixels, and is left as it is for the next.
        const CORNER: [u8; 8] = [0; 8];
        const DISPOSAL_AND_BLEND: [u8; 2] = [0; 2];
        let size = size.map(u32::to_be_bytes);
        let delay = delay.map(u16::to_be_bytes);
        let control = [size.as_flattened(), &CORNER, delay.as_flattened(), &DISPOSAL_AND_BLEND].concat();
        self.write_numbered(chunk::fcTL, &control)?;
        for piece in pieces {
            // The first frame is also the still picture, for programs that know no APNG.
            if self.frames == 0 {
                self.writer.write_chunk(chunk::IDAT, piece)?;
            } else {
                self.write_numbered(chunk::fdAT, piece)?;
            }
        }
        self.frames += 1;
        Ok(())
    }

    /// Ends the file, and returns how many frames it has.
    fn finish(self) -> anyhow::Result<u32> {
        self.writer.finish()?;
        Ok(self.frames)
    }

    fn write_numbered(&mut self, name: chunk::ChunkType, data: &[u8]) -> anyhow::Result<()> {
        self.writer.write_chunk(name, &[&self.sequence.to_be_bytes(), data].concat())?;
        self.sequence += 1;
        Ok(())
    }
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

fn write_header<W: Write>(
    settings: &EncodeSettings<'_>,
    layout: &PngLayout,
    out: W,
) -> anyhow::Result<Writer<W>> {
    let mut encoder = Encoder::new(out, settings.size[0], settings.size[1]);
    encoder.set_depth(layout.depth());
    encoder.set_color(layout.colour_type());
    if let PngLayout::Indexed(table) = layout {
        let colours = table.colours();
        encoder.set_palette(colours.iter().flat_map(|entry| &entry[..3]).copied().collect::<Vec<u8>>());
        if colours.iter().any(|entry| entry[3] < u8::MAX) {
            encoder.set_trns(colours.iter().map(|entry| entry[3]).collect::<Vec<u8>>());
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
    Ok(encoder.write_header()?)
}
