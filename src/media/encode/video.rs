//! MP4 and WebM, by piping frames to ffmpeg. The pipe holds IVF, the simplest container that gives each frame a time.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, anyhow};

use super::codecs::{Codec, Codecs};
use super::frames::{Frames, flatten};
use super::{EncodeSettings, Medium, carried_tracks};
use crate::media::ffmpeg::{Arguments, is_recent};
use crate::media::film::Schedule;
use crate::media::{Tick, TimedFrame};
use crate::picture::pixel_count;

/// Players need even sides, and assume BT.709 unless they are told. From 7.1 on, ffmpeg takes the tags from the
/// frames, and before that from the options.
const FILTERS: &str = "scale=out_color_matrix=bt709:out_range=tv,\
    setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709";
const PAD: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,";
const COMMON: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv \
    -fflags +bitexact -flags:v +bitexact";
/// Enough for cells, whose sharp edges take more than a camera's pictures.
const BITS_PER_PIXEL: f64 = 0.4;

/// ffmpeg goes back to finish its headers, so it needs a file and not a pipe.
pub fn write(reel: &EncodeSettings<'_>, frames: Frames<'_>, medium: Medium, file: &Path) -> Result<()> {
    let keeps_alpha = reel.has_alpha && medium.has_alpha();
    let mut ffmpeg = arguments(reel, medium, keeps_alpha)?.file(file).start()?;
    let mut pipe = ffmpeg.input()?;
    let header = ivf_header(reel);
    // The next frame is drawn while this one goes down the pipe.
    let (sender, receiver) = mpsc::sync_channel::<TimedFrame>(1);
    let feeder = thread::Builder::new().name("encoder".to_owned()).spawn(move || -> io::Result<()> {
        pipe.write_all(&header)?;
        for mut frame in receiver {
            if !keeps_alpha {
                flatten(&mut frame.picture);
            }
            let bytes = frame.picture.pixels.as_flattened();
            pipe.write_all(&[&(bytes.len() as u32).to_le_bytes()[..], &frame.start.to_le_bytes()].concat())?;
            pipe.write_all(bytes)?;
        }
        Ok(())
    })?;
    for frame in frames {
        if sender.send(frame?).is_err() {
            break;
        }
    }
    drop(sender);
    let is_fed = feeder.join().is_ok_and(|fed| fed.is_ok());
    let complaint = ffmpeg.finish()?;
    // Some versions end as if all were well when the disk is full.
    match complaint.filter(|complaint| complaint.contains("Error writing") || !is_fed) {
        None if is_fed => Ok(()),
        cause => {
            Err(anyhow!("ffmpeg failed: {}", cause.as_deref().unwrap_or("it ended before the last frame")))
        }
    }
}

fn arguments(reel: &EncodeSettings<'_>, medium: Medium, keeps_alpha: bool) -> Result<Arguments> {
    let codecs = Codecs::ask()?;
    let mut arguments = Arguments::new();
    // ffmpeg moves each input to begin at 0, but the pictures may begin after the sound.
    let delay = match reel.film {
        Some(film) if !film.other_tracks.is_empty() => reel.tick.in_seconds(film.schedule.start),
        _ => 0.0,
    };
    arguments = arguments.words(&format!("-itsoffset {delay:.6} -f ivf -i pipe:0"));
    if let Some(film) = reel.film {
        arguments = carried_tracks::add(arguments, film, medium, &codecs)?;
        arguments = arguments.with_times_kept().words(&timing(film.schedule, medium));
    }
    let bits =
        (BITS_PER_PIXEL * pixel_count(reel.size) as f64 * reel.frames_per_second).clamp(2e5, 2e8).round();
    let Codec { name, options } = codecs.for_pictures(medium, keeps_alpha)?;
    log::debug!("encoding with {name}");
    let pad = if reel.size.iter().any(|side| side % 2 == 1) { PAD } else { "" };
    let pixels = if keeps_alpha { "yuva420p" } else { "yuv420p" };
    Ok(arguments
        .words(&format!("-vf {pad}{FILTERS} -pix_fmt {pixels} {COMMON}"))
        .words(&format!("-c:v {name} {}", options.replace("BITS", &bits.to_string())))
        .words(if medium == Medium::Mp4 { "-movflags +faststart -f mp4 -y" } else { "-f webm -y" }))
}

/// Options for a film whose frames differ in length. Reordered frames would make an MP4's stated length wrong, and IVF
/// does not say how long the last frame is.
fn timing(schedule: Schedule, medium: Medium) -> String {
    let Schedule { tick, frames, start, last_start, end } = schedule;
    if end - start == u64::from(frames) {
        return format!("-enc_time_base:v {}/{}", tick.seconds, tick.count);
    }
    // ffmpeg 5.1 gets the last length right only if the encoder counts as the container does.
    let (count, own) =
        if medium == Medium::Mp4 { (60_000, "-video_track_timescale 60000") } else { (1000, "") };
    let mut options = format!("-bf 0 -enc_time_base:v 1/{count} {own}");
    if is_recent() {
        let (last, length) = (frames - 1, tick.convert(end - last_start, Tick::one_in(count)));
        options += &format!(" -bsf:v setts=duration=DURATION+not(N-{last})*({length}-DURATION)");
    }
    options
}

fn ivf_header(reel: &EncodeSettings<'_>) -> Vec<u8> {
    let [width, height] = reel.size.map(|side| (side as u16).to_le_bytes());
    let [count, seconds] = [reel.tick.count, reel.tick.seconds].map(u32::to_le_bytes);
    [&b"DKIF\0\0\x20\0RGBA"[..], &width, &height, &count, &seconds, &[0; 8]].concat()
}
