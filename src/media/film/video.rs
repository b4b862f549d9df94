//! Videos, which ffmpeg decodes into a pipe.

use std::io::{BufRead as _, BufReader, Read as _};
use std::path::{Path, PathBuf};
use std::process::ChildStdout;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context as _, Result, ensure};

use super::description::{Film, FilmFrames, Source, Stream};
use super::schedule::Tally;
use crate::media::ffmpeg::{Arguments, Ffmpeg};
use crate::media::{Tick, TimedFrame};
use crate::picture::{Image, MemoryNeed, Size, pixel_count};

/// The capital leaves out cover pictures.
const PICTURES: &str = "-map 0:V:0";
/// Prints each frame's time to the error stream, before its pixels go down the pipe.
const PRINT_TIMES: &str = r"metadata=add:lifelens:1,metadata=print:lifelens:file=pipe\\:2:direct=1";
/// In a packet's flags. An edit has cut it out, and it is there only because others are decoded from it.
const DISCARDED: u32 = 4;

/// ffmpeg's name for the kind of file that begins so.
pub fn container(start: &[u8]) -> Option<&'static str> {
    let has =
        |place: usize, signature: &[u8]| start.get(place..).is_some_and(|rest| rest.starts_with(signature));
    // Text could have the letter G in these places, but has no zero byte.
    let has_packets =
        |first: usize, step: usize| (0..3).all(|n| has(first + n * step, b"G")) && start.contains(&0);
    let is_still = [b"heic", b"heix", b"mif1", b"avif"].iter().any(|brand| has(8, *brand));
    let has_box = [b"ftyp", b"moov", b"mdat", b"wide"].iter().any(|name| has(4, *name));
    let kinds = [
        (has_box && !is_still && start.contains(&0), "mov"),
        (has(0, b"\x1a\x45\xdf\xa3"), "matroska"),
        (has(0, b"RIFF") && has(8, b"AVI "), "avi"),
        (has(0, b"OggS\0"), "ogg"),
        (has(0, b"FLV\x01"), "flv"),
        (has(0, b"\x30\x26\xb2\x75\x8e\x66"), "asf"),
        (has(0, b"\0\0\x01\xba"), "mpeg"),
        (has(0, b"YUV4MPEG2 "), "yuv4mpegpipe"),
        (!has(0, b"GIF8") && (has_packets(0, 188) || has_packets(4, 192)), "mpegts"),
    ];
    kinds.into_iter().find_map(|(matches, name)| matches.then_some(name))
}

/// Lists the packets without decoding them, and decodes one frame to learn its size as it is shown.
pub fn open(path: PathBuf, container: &'static str) -> Result<Film> {
    let (mut unit, mut codec, mut sound) = (None, String::new(), None);
    let (mut tally, mut has_side_data) = (Tally::default(), false);
    let options = format!("{PICTURES}? -map 0:a:0? -c copy");
    list(container, &path, &options, |line| match line.split_once(": ") {
        Some(("#tb 0", value)) => unit = pair(value, '/').map(|[seconds, count]| Tick { seconds, count }),
        Some(("#media_type 0", kind)) if kind != "video" => unit = None,
        Some(("#codec_id 0", name)) => name.clone_into(&mut codec),
        Some(("#codec_id 1", name)) => sound = Some(name.to_owned()),
        _ => {
            if let Some([start, length]) = packet_times(line) {
                has_side_data |= tally.frames == 0 && line.contains("S=");
                tally.add(start, length);
            }
        }
    })?;
    let unit = unit.filter(|_| tally.frames > 0).context("it holds no pictures")?;
    let decoder = match codec.as_str() {
        "vp8" if has_side_data => Some("libvpx"),
        "vp9" if has_side_data => Some("libvpx-vp9"),
        _ => None,
    };
    let (mut size, mut shape) = (None, None);
    list(container, &path, &format!("{PICTURES} -frames:v 1"), |line| match line.split_once(": ") {
        Some(("#dimensions 0", value)) => size = pair(value, 'x'),
        Some(("#sar 0", value)) => shape = pair(value, '/'),
        _ => {}
    })?;
    let [width, height] = size.context("ffmpeg decoded no frame of it")?;
    let [wide, tall] = shape.unwrap_or([1, 1]).map(f64::from);
    let size = [(f64::from(width) * wide / tall).round() as u32, height];
    let stream = Stream { container, unit, decoder };
    let mut film = Film {
        path,
        size: Image::check_size(size).map_err(anyhow::Error::msg)?,
        schedule: tally.finish(unit),
        has_alpha: false,
        plays: 0,
        sound,
        source: Source::Video(stream.clone()),
    };
    let first = frames(&film, &stream, 0)?.next().context("ffmpeg decoded no frame of it")??;
    film.has_alpha = first.picture.has_alpha();
    Ok(film)
}

/// Passes on the lines of ffmpeg's `framecrc` format: some headers, and then one for each packet.
fn list(container: &str, path: &Path, options: &str, mut take: impl FnMut(&str)) -> Result<()> {
    let mut ffmpeg = Arguments::new().input(container, path).words(options).words("-f framecrc -").start()?;
    for line in BufReader::new(ffmpeg.output()?).lines() {
        take(&line?);
    }
    ffmpeg.finish().map(drop)
}

fn pair(text: &str, between: char) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(between)?;
    Some([first.parse().ok()?, second.parse().ok()?]).filter(|pair| !pair.contains(&0))
}

/// The start and the length of a picture that is shown.
fn packet_times(line: &str) -> Option<[u64; 2]> {
    let mut fields = line.strip_prefix("0,")?.split(',').map(str::trim);
    let mut number = || fields.next()?.parse::<i64>().ok();
    let (decoded, shown, length) = (number()?, number()?, number()?);
    let flags = fields.find_map(|field| u32::from_str_radix(field.strip_prefix("F=0x")?, 16).ok());
    let start = if shown == i64::MIN { decoded } else { shown };
    Some([start.try_into().ok()?, length.try_into().ok()?]).filter(|_| flags.unwrap_or(0) & DISCARDED == 0)
}

pub fn frames(film: &Film, stream: &Stream, from: u64) -> Result<FilmFrames> {
    let (tick, [width, height]) = (film.schedule.tick, film.size);
    let mut arguments = Arguments::new();
    // Half a tick early, so that rounding cannot skip the frame that starts there.
    let skipped = (tick.in_seconds(from) - tick.in_seconds(1) / 2.0).max(0.0);
    if skipped > 0.0 {
        arguments = arguments.words(&format!("-ss {skipped:.6}"));
    }
    if let Some(decoder) = stream.decoder {
        arguments = arguments.words(&format!("-c:v {decoder}"));
    }
    let Tick { seconds, count } = stream.unit;
    let scale = format!("scale={width}:{height}:flags=bicubic+accurate_rnd+full_chroma_int");
    let (sender, times) = mpsc::channel();
    let unit = stream.unit;
    let mut ffmpeg = arguments
        .input(stream.container, &film.path)
        .words(&format!("{PICTURES} -vf settb={seconds}/{count},{PRINT_TIMES},{scale}"))
        .with_times_kept()
        .words(&format!("-enc_time_base {seconds}/{count} -pix_fmt rgba -f rawvideo -"))
        .start_listening(move |line| {
            let Some((_, time)) = line.split_once("frame:").and_then(|(_, rest)| rest.split_once(" pts:"))
            else {
                return line.trim() == "lifelens=1";
            };
            let time = time.split_whitespace().next().and_then(|time| time.parse().ok()).unwrap_or(0);
            // Nobody listens once the frames are no longer wanted.
            let _ = sender.send(((unit.in_seconds(time) + skipped) / tick.in_seconds(1)).round() as u64);
            true
        })?;
    let pipe = ffmpeg.output()?;
    Ok(Box::new(Decoding { ffmpeg, pipe, times, film: film.clone(), held: None, has_ended: false }))
}

struct Decoding {
    ffmpeg: Ffmpeg,
    pipe: ChildStdout,
    times: Receiver<u64>,
    film: Film,
    /// A frame waits here until the next one says when it ends.
    held: Option<(Image, u64)>,
    has_ended: bool,
}

impl Decoding {
    fn read(&mut self) -> Result<Option<(Image, u64)>> {
        let size: Size = self.film.size;
        MemoryNeed::default().plus_image(size).check()?;
        let mut pixels = vec![[0; 4]; pixel_count(size)];
        if self.pipe.read_exact(pixels.as_flattened_mut()).is_err() {
            self.has_ended = true;
            if let Some(complaint) = self.ffmpeg.finish()? {
                log::warn!("{} is damaged, and frames may be missing: {complaint}", self.film.path.display());
            }
            return Ok(None);
        }
        Ok(Some((Image { size, pixels }, self.times.recv().context("ffmpeg gave a frame no time")?)))
    }

    fn next_frame(&mut self) -> Result<Option<TimedFrame>> {
        let Some((picture, start)) = self.held.take().map_or_else(|| self.read(), |held| Ok(Some(held)))?
        else {
            return Ok(None);
        };
        self.held = self.read()?.map(|(picture, time)| (picture, time.max(start + 1)));
        let schedule = self.film.schedule;
        let end = self.held.as_ref().map_or(start + schedule.end - schedule.last_start, |held| held.1);
        ensure!(end < u64::from(u32::MAX) << 16, "its times are damaged");
        Ok(Some(TimedFrame { picture, start, end }))
    }
}

impl Iterator for Decoding {
    type Item = Result<TimedFrame>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        self.next_frame().inspect_err(|_| self.has_ended = true).transpose()
    }
}
