//! MP4 and WebM, by piping frames to ffmpeg. The pipe holds IVF, the simplest container that gives each frame a time.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, bail};

use super::codecs::{Codec, Codecs};
use super::frames::{Frames, flatten};
use super::{EncodeSettings, Medium, carried_tracks};
use crate::media::ffmpeg::{Arguments, is_recent};
use crate::media::film::FilmSchedule;
use crate::media::{Tick, TimedFrame};
use crate::picture::pixel_count;

/// Converts to BT.709, which players assume unless they are told, and tags the frames so. From 7.1 on, ffmpeg takes
/// the tags from the frames, and before that from `COMMON_OPTIONS`.
const COLOUR_FILTERS: &str = "scale=out_color_matrix=bt709:out_range=tv,\
    setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709";
/// Pads a picture to even sides, which players need.
const PAD_FILTER: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,";
const COMMON_OPTIONS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv \
    -fflags +bitexact -flags:v +bitexact";
/// The bit rate for encoders that cannot aim at a quality. It is enough for cells, whose sharp edges take more than
/// a camera's pictures.
const BITS_PER_PIXEL: f64 = 0.4;

/// Encodes the frames into `file`. ffmpeg goes back to finish its headers, so it needs a file and not a pipe.
pub fn write(settings: &EncodeSettings<'_>, frames: Frames<'_>, medium: Medium, file: &Path) -> Result<()> {
    let keeps_alpha = settings.has_alpha && medium.has_alpha();
    let mut ffmpeg = arguments(settings, medium, keeps_alpha)?.file(file).start()?;
    let mut pipe = ffmpeg.input()?;
    let header = ivf_header(settings);
    // The next frame is drawn while this one goes down the pipe.
    let (sender, receiver) = mpsc::sync_channel::<TimedFrame>(1);
    let feeder = thread::Builder::new().name("encoder".to_owned()).spawn(move || -> io::Result<()> {
        pipe.write_all(&header)?;
        for mut frame in receiver {
            if !keeps_alpha {
                flatten(&mut frame.picture);
            }
            let bytes = frame.picture.pixels.as_flattened();
            // In IVF, each frame follows its length and its time.
            let length = (bytes.len() as u32).to_le_bytes();
            let frame_header = [&length[..], &frame.start.to_le_bytes()].concat();
            pipe.write_all(&frame_header)?;
            pipe.write_all(bytes)?;
        }
        Ok(())
    })?;
    for frame in frames {
        let sent = sender.send(frame?);
        // The feeder stops only if ffmpeg has, and ffmpeg's reason is collected below.
        if sent.is_err() {
            break;
        }
    }
    drop(sender);
    let has_all_frames = feeder.join().is_ok_and(|written| written.is_ok());
    match ffmpeg.finish()? {
        // Some versions end as if all were well when the disk is full.
        Some(complaint) if !has_all_frames || complaint.contains("Error writing") => {
            bail!("ffmpeg failed: {complaint}")
        }
        None if !has_all_frames => bail!("ffmpeg failed: it ended before the last frame"),
        _ => Ok(()),
    }
}

fn arguments(settings: &EncodeSettings<'_>, medium: Medium, keeps_alpha: bool) -> Result<Arguments> {
    let codecs = Codecs::ask()?;
    let mut arguments = Arguments::new();
    // ffmpeg moves each input to begin at 0, but the pictures may begin after the sound.
    let delay = match settings.film {
        Some(film) if !film.other_tracks.is_empty() && settings.trim.is_none() => {
            settings.tick.in_seconds(film.schedule.start)
        }
        _ => 0.0,
    };
    arguments = arguments.words(&format!("-itsoffset {delay:.6} -f ivf -i pipe:0"));
    if let Some(film) = settings.film {
        arguments = carried_tracks::add(arguments, film, settings.trim.clone(), medium, &codecs)?;
        arguments = arguments.with_times_kept().words(&timing(film.schedule, settings.trim.clone(), medium));
    }
    let bits_per_second = (BITS_PER_PIXEL * pixel_count(settings.size) as f64 * settings.frames_per_second)
        .clamp(2e5, 2e8)
        .round();
    let Codec { name, options } = codecs.for_pictures(medium, keeps_alpha)?;
    log::debug!("encoding with {name}");
    let pad = if settings.size.iter().any(|side| side % 2 == 1) { PAD_FILTER } else { "" };
    let pixels = if keeps_alpha { "yuva420p" } else { "yuv420p" };
    Ok(arguments
        .words(&format!("-vf {pad}{COLOUR_FILTERS} -pix_fmt {pixels} {COMMON_OPTIONS}"))
        .words(&format!("-c:v {name} {}", options.replace("BITS", &bits_per_second.to_string())))
        .words(if medium == Medium::Mp4 { "-movflags +faststart -f mp4" } else { "-f webm" })
        // The file is there already, and empty. Windows lets nobody truncate a hidden one.
        .words("-truncate 0 -y"))
}

/// Options for a film whose frames differ in length. Reordered frames would make an MP4's stated length wrong, and IVF
/// does not say how long the last frame is.
fn timing(schedule: FilmSchedule, trim: Option<Range<u64>>, medium: Medium) -> String {
    let FilmSchedule { tick, frames, last_start, end, .. } = schedule;
    if schedule.is_steady() {
        return format!("-enc_time_base:v {}/{}", tick.seconds, tick.count);
    }
    // ffmpeg 5.1 gets the last length right only if the encoder counts as the container does.
    let is_mp4 = medium == Medium::Mp4;
    let count = if is_mp4 { 60_000 } else { 1000 };
    let mut options = format!("-bf 0 -enc_time_base:v 1/{count}");
    if is_mp4 {
        options += &format!(" -video_track_timescale {count}");
    }
    if !is_recent() {
        return options;
    }
    if let Some(trim) = trim {
        // It is not known which packet will be the last, so each lasts until the end, or until the next one begins.
        let length = tick.convert(trim.end - trim.start, Tick::one_in(count));
        options += &format!(" -bsf:v setts=duration={length}-PTS");
    } else {
        let last = frames - 1;
        let length = tick.convert(end - last_start, Tick::one_in(count));
        // This gives the packet of number `last` that length, and leaves all others as they are.
        options += &format!(" -bsf:v setts=duration=DURATION+not(N-{last})*({length}-DURATION)");
    }
    options
}

fn ivf_header(settings: &EncodeSettings<'_>) -> Vec<u8> {
    let [width, height] = settings.size.map(|side| (side as u16).to_le_bytes());
    let [count, seconds] = [settings.tick.count, settings.tick.seconds].map(u32::to_le_bytes);
    [&b"DKIF\0\0\x20\0RGBA"[..], &width, &height, &count, &seconds, &[0; 8]].concat()
}
