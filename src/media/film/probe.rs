//! Finds out what a video file holds, by asking ffmpeg.

use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::description::{Film, PictureTrack, Source, Stream};
use super::frame_format::FrameFormat;
use super::schedule::Tally;
use super::tracks::{self, Track, TrackKind};
use crate::media::Tick;
use crate::media::ffmpeg::Arguments;
use crate::media::photo::{is_animated_avif, is_heif};
use crate::picture::{Image, Size};

/// In a packet's flags. An edit has cut it out, and it is there only because others are decoded from it.
const DISCARDED: u32 = 4;

/// ffmpeg's name for the kind of file that begins so.
pub fn container(start: &[u8]) -> Option<&'static str> {
    let has =
        |place: usize, signature: &[u8]| start.get(place..).is_some_and(|rest| rest.starts_with(signature));
    // Text could have the letter G in these places, but has no zero byte.
    let has_packets =
        |first: usize, step: usize| (0..3).all(|n| has(first + n * step, b"G")) && start.contains(&0);
    let is_still = is_heif(start) && !is_animated_avif(start);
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

/// Lists the packets without decoding them, and decodes one frame to learn its size and its colours. `start` is the
/// first bytes of the file.
pub fn open(path: PathBuf, container: &'static str, start: &[u8]) -> Result<Film> {
    let mut other_tracks = tracks::list(container, &path)?;
    // An animated AVIF file has up to four: a still picture and the film, each followed by its alpha.
    let candidate_count = if is_animated_avif(start) { usize::MAX } else { 1 };
    let is_readable_pictures = |track: &&Track| track.kind == TrackKind::Pictures && track.is_readable;
    let candidates: Vec<Track> =
        other_tracks.iter().filter(is_readable_pictures).take(candidate_count).cloned().collect();
    other_tracks.retain(|track| !candidates.contains(track));
    ensure!(!candidates.is_empty(), "it holds no pictures that ffmpeg can read");

    let mut listings = list_packets(container, &path, candidates, &other_tracks)?;
    let is_moving = |listing: &Listing| listing.tally.frames > 1;
    let has_motion = listings.iter().any(is_moving);
    if has_motion {
        listings.retain(is_moving);
    }
    let alpha_index = listings.get(1).filter(|_| has_motion).map(|listing| listing.track.index);
    let Listing { track, unit, tally, has_side_data } = listings.swap_remove(0);
    let unit = unit.filter(|_| tally.frames > 0).context("it holds no pictures")?;
    let decoder = match track.codec.as_str() {
        "vp8" if has_side_data => Some("libvpx"),
        "vp9" if has_side_data => Some("libvpx-vp9"),
        _ => None,
    };
    let pictures = PictureTrack { container, index: track.index, alpha_index, decoder };
    let (size, format) = inspect_first_frame(&pictures, &path, &track.codec)?;
    Ok(Film {
        path,
        size: Image::check_size(size).map_err(anyhow::Error::msg)?,
        schedule: tally.finish(unit),
        has_alpha: format.has_alpha,
        plays: 0,
        other_tracks,
        source: Source::Video(Stream { pictures, unit, format }),
    })
}

/// What the packets of one track of pictures show.
struct Listing {
    track: Track,
    unit: Option<Tick>,
    tally: Tally,
    /// WebM keeps a frame's alpha beside its packet.
    has_side_data: bool,
}

/// Reads ffmpeg's `framecrc` format, which has some headers and then a line for each packet.
fn list_packets(
    container: &str,
    path: &Path,
    pictures: Vec<Track>,
    others: &[Track],
) -> Result<Vec<Listing>> {
    let mut arguments = Arguments::new().input(container, path);
    // In some containers time begins with the first track in use, so the sound is used too, as it is in an export.
    let sounds = others.iter().filter(|track| track.kind == TrackKind::Sound && track.is_readable);
    for track in pictures.iter().chain(sounds) {
        arguments = arguments.words(&format!("-map 0:{}", track.index));
    }
    let mut ffmpeg = arguments.words("-c copy -f framecrc -").start()?;
    let empty = |track| Listing { track, unit: None, tally: Tally::default(), has_side_data: false };
    let mut listings: Vec<Listing> = pictures.into_iter().map(empty).collect();
    for line in BufReader::new(ffmpeg.output()?).lines() {
        let line = line?;
        let Some((place, rest)) = line.trim_start_matches("#tb ").split_once([':', ',']) else { continue };
        let Some(listing) = place.parse().ok().and_then(|place: usize| listings.get_mut(place)) else {
            continue;
        };
        if line.starts_with('#') {
            listing.unit = pair(rest.trim(), '/').map(|[seconds, count]| Tick { seconds, count });
        } else if let Some([start, length]) = packet_times(rest) {
            listing.has_side_data |= listing.tally.frames == 0 && rest.contains("S=");
            listing.tally.add(start, length);
        }
    }
    ffmpeg.finish()?;
    Ok(listings)
}

/// The start and the length of a picture that is shown.
fn packet_times(fields: &str) -> Option<[u64; 2]> {
    let mut fields = fields.split(',').map(str::trim);
    let mut number = || fields.next()?.parse::<i64>().ok();
    let decoded = number()?;
    let shown = number()?;
    let length = number()?;
    let flags = fields.find_map(|field| u32::from_str_radix(field.strip_prefix("F=0x")?, 16).ok());
    if flags.unwrap_or(0) & DISCARDED != 0 {
        return None;
    }
    let start = if shown == i64::MIN { decoded } else { shown };
    Some([start.try_into().ok()?, length.try_into().ok()?])
}

/// The size is that on a screen, upright and with square pixels.
fn inspect_first_frame(pictures: &PictureTrack, path: &Path, codec: &str) -> Result<(Size, FrameFormat)> {
    let arguments = pictures.filtered(Arguments::new(), path, "showinfo");
    let run = arguments.words("-frames:v 1 -f framecrc -").logged()?;
    let header = |name: &str| run.printed.lines().find_map(|line| line.strip_prefix(name));
    let stored_size = header("#dimensions 0: ").and_then(|value| pair(value, 'x'));
    let [width, height] = stored_size.context("ffmpeg decoded no frame of it")?;
    let pixel_shape = header("#sar 0: ").and_then(|value| pair(value, '/'));
    let [wide, tall] = pixel_shape.unwrap_or([1, 1]).map(f64::from);
    let size = [(f64::from(width) * wide / tall).round() as u32, height];
    Ok((size, FrameFormat::of_log(&run.log, codec, [width, height])?))
}

/// Two numbers, of which neither is 0.
fn pair(text: &str, between: char) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(between)?;
    Some([first.parse().ok()?, second.parse().ok()?]).filter(|pair| !pair.contains(&0))
}
