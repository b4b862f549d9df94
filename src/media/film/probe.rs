//! Finds out what a video file holds, by asking ffmpeg.

use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::container_track::{self, ContainerTrack, TrackKind};
use super::film::{Film, FilmSource};
use super::frame_format::FrameFormat;
use super::schedule_builder::ScheduleBuilder;
use super::video_stream::{PictureTrack, VideoStream};
use crate::media::Tick;
use crate::media::ffmpeg::Arguments;
use crate::media::photo::{is_animated_avif, is_heif};
use crate::picture::{Image, Size};

/// Marks a packet that an edit has cut out. It is there only because others are decoded from it.
const DISCARDED_FLAG: u32 = 4;

/// ffmpeg's name for the kind of file that begins so.
pub fn container(start: &[u8]) -> Option<&'static str> {
    let has =
        |place: usize, signature: &[u8]| start.get(place..).is_some_and(|rest| rest.starts_with(signature));
    // Each packet of a transport stream begins with the letter G. Text could have it in these places too, but
    // has no zero byte.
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
    let mut other_tracks = container_track::list(container, &path)?;
    // An animated AVIF file has up to four: a still picture and the film, each followed by its alpha.
    let candidate_count = if is_animated_avif(start) { usize::MAX } else { 1 };
    let is_readable_pictures =
        |track: &&ContainerTrack| track.kind == TrackKind::Pictures && track.is_readable;
    let candidates: Vec<ContainerTrack> =
        other_tracks.iter().filter(is_readable_pictures).take(candidate_count).cloned().collect();
    other_tracks.retain(|track| !candidates.contains(track));
    ensure!(!candidates.is_empty(), "it holds no pictures that ffmpeg can read");

    let mut listings = list_packets(container, &path, candidates, &other_tracks)?;
    let is_moving = |listing: &PacketListing| listing.times.frames > 1;
    let has_motion = listings.iter().any(is_moving);
    if has_motion {
        listings.retain(is_moving);
    }
    let alpha_index = if has_motion { listings.get(1).map(|listing| listing.track.index) } else { None };
    let PacketListing { track, unit, times, has_side_data } = listings.swap_remove(0);
    let unit = unit.filter(|_| times.frames > 0).context("it holds no pictures")?;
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
        schedule: times.finish(unit),
        has_alpha: format.has_alpha,
        plays: 0,
        other_tracks,
        source: FilmSource::Video(VideoStream { pictures, unit, format }),
    })
}

/// What the packets of one track of pictures show.
struct PacketListing {
    track: ContainerTrack,
    /// The unit of the packets' times, once its header has been read.
    unit: Option<Tick>,
    times: ScheduleBuilder,
    /// Whether the first packet has data beside it, which is where WebM keeps a frame's alpha.
    has_side_data: bool,
}

/// Reads ffmpeg's `framecrc` format, which has some headers and then a line for each packet.
fn list_packets(
    container: &str,
    path: &Path,
    pictures: Vec<ContainerTrack>,
    others: &[ContainerTrack],
) -> Result<Vec<PacketListing>> {
    let mut arguments = Arguments::new().input(container, path);
    // In some containers time begins with the first track in use, so the sound is used too, as it is in an export.
    let sounds = others.iter().filter(|track| track.kind == TrackKind::Sound && track.is_readable);
    for track in pictures.iter().chain(sounds) {
        arguments = arguments.words(&format!("-map 0:{}", track.index));
    }
    let mut ffmpeg = arguments.words("-c copy -f framecrc -").start()?;
    let empty =
        |track| PacketListing { track, unit: None, times: ScheduleBuilder::default(), has_side_data: false };
    let mut listings: Vec<PacketListing> = pictures.into_iter().map(empty).collect();
    for line in BufReader::new(ffmpeg.output()?).lines() {
        let line = line?;
        // A header is like `#tb 0: 1/25`, and a packet like `0, 12, 12, 1, ...`. Both begin with the stream's place.
        let Some((place, rest)) = line.trim_start_matches("#tb ").split_once([':', ',']) else { continue };
        let Some(listing) = place.parse().ok().and_then(|place: usize| listings.get_mut(place)) else {
            continue;
        };
        if line.starts_with('#') {
            listing.unit = nonzero_pair(rest.trim(), '/').map(|[seconds, count]| Tick { seconds, count });
        } else if let Some([start, length]) = packet_times(rest) {
            listing.has_side_data |= listing.times.frames == 0 && rest.contains("S=");
            listing.times.add(start, length);
        }
    }
    ffmpeg.finish()?;
    Ok(listings)
}

/// The start and the length of a picture that is shown.
fn packet_times(fields: &str) -> Option<[u64; 2]> {
    let mut fields = fields.split(',').map(str::trim);
    let mut number = || fields.next()?.parse::<i64>().ok();
    let decoding_time = number()?;
    let showing_time = number()?;
    let length = number()?;
    let flags = fields.find_map(|field| u32::from_str_radix(field.strip_prefix("F=0x")?, 16).ok());
    if flags.unwrap_or(0) & DISCARDED_FLAG != 0 {
        return None;
    }
    // ffmpeg prints the least number for a time that the file leaves out.
    let start = if showing_time == i64::MIN { decoding_time } else { showing_time };
    Some([start.try_into().ok()?, length.try_into().ok()?])
}

/// Decodes one frame for its size and its format. The size is that on a screen, upright and with square pixels.
fn inspect_first_frame(pictures: &PictureTrack, path: &Path, codec: &str) -> Result<(Size, FrameFormat)> {
    let arguments = pictures.filtered(Arguments::new(), path, "showinfo");
    let run = arguments.words("-frames:v 1 -f framecrc -").logged()?;
    let header = |name: &str| run.printed.lines().find_map(|line| line.strip_prefix(name));
    let stored_size = header("#dimensions 0: ").and_then(|value| nonzero_pair(value, 'x'));
    let [width, height] = stored_size.context("ffmpeg decoded no frame of it")?;
    let pixel_shape = header("#sar 0: ").and_then(|value| nonzero_pair(value, '/'));
    let [wide, tall] = pixel_shape.unwrap_or([1, 1]).map(f64::from);
    let size = [(f64::from(width) * wide / tall).round() as u32, height];
    Ok((size, FrameFormat::of_log(&run.log, codec, [width, height])?))
}

/// Reads two numbers such as `16/9` or `640x480`, of which neither may be 0.
fn nonzero_pair(text: &str, separator: char) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separator)?;
    let numbers = [first.parse().ok()?, second.parse().ok()?];
    (!numbers.contains(&0)).then_some(numbers)
}
