//! MP4 and WebM, by piping frames to ffmpeg.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Stdio};

use anyhow::{Context as _, anyhow, bail};

use super::Medium;
use super::frames::{Frames, into_rgb};
use crate::formats::scratch;

/// Players need even sides, and assume BT.709 unless they are told.
const COMMON: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -fflags +bitexact -flags:v +bitexact";
const MP4: &str = "-c:v libx264 -crf 16 -movflags +faststart -f mp4";
const WEBM: &str = "-c:v libvpx-vp9 -crf 22 -b:v 0 -cpu-used 4 -row-mt 1 -f webm";

pub fn write(frames: Frames<'_, '_>, medium: Medium, out: &mut dyn Write) -> anyhow::Result<()> {
    // ffmpeg goes back to finish its headers, so it needs a file and not a pipe.
    let folder = scratch::listed(tempfile::tempdir)?;
    let (film, log) = (folder.path().join("film"), folder.path().join("log"));
    let ([width, height], rate) = (frames.size, frames.a_second);
    let input = format!("-loglevel error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate} -i pipe:0");
    let options = [input.as_str(), COMMON, if medium == Medium::Mp4 { MP4 } else { WEBM }];
    let mut ffmpeg = Command::new("ffmpeg")
        .args(options.iter().flat_map(|options| options.split_whitespace()))
        .arg(&film)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?)
        .spawn()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("MP4 and WebM need ffmpeg, which is not installed; install it, or use .gif or .apng")
            }
            _ => anyhow!("ffmpeg did not start: {error}"),
        })?;

    let (mut pipe, mut fed) = (ffmpeg.stdin.take().context("ffmpeg has no input")?, Ok(()));
    for _ in 0..frames.count {
        let frame = (frames.next)().inspect_err(|_| drop(ffmpeg.kill().and_then(|()| ffmpeg.wait())))?;
        fed = pipe.write_all(&into_rgb(frame));
        if fed.is_err() {
            break;
        }
    }
    drop(pipe);
    let status = ffmpeg.wait()?;
    if !status.success() || fed.is_err() {
        let complaint =
            fs::read_to_string(&log)?.lines().next().map_or_else(|| status.to_string(), str::to_owned);
        bail!("ffmpeg failed: {complaint}");
    }
    io::copy(&mut File::open(&film)?, out)?;
    Ok(())
}
