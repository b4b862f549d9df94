//! The frames of a video, which ffmpeg decodes into a pipe.

use std::process::ChildStdout;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context as _, Result, ensure};

use super::description::{Film, FilmFrames, Stream};
use super::frame_reader::FrameReader;
use crate::media::ffmpeg::{Arguments, Ffmpeg};
use crate::media::{Tick, TimedFrame};
use crate::picture::{Image, Size};

/// Prints each frame's time to the error stream, before its pixels go down the pipe.
const PRINT_TIMES: &str = r"metadata=add:lifelens:1,metadata=print:lifelens:file=pipe\\:2:direct=1";
/// Makes one whole frame of each that is marked as interlaced, and passes the others on untouched.
const DEINTERLACE: &str = "bwdif=mode=send_frame:deint=interlaced";

pub fn frames(film: &Film, stream: &Stream, from: u64) -> Result<FilmFrames> {
    let tick = film.schedule.tick;
    let unit = stream.unit;
    let reader = FrameReader::new(film.size, stream.format)?;
    let mut arguments = Arguments::new();
    // Half a tick early, so that rounding cannot skip the frame that starts there.
    let skipped = (tick.in_seconds(from) - tick.in_seconds(1) / 2.0).max(0.0);
    if skipped > 0.0 {
        arguments = arguments.words(&format!("-ss {skipped:.6}"));
    }
    let (sender, times) = mpsc::channel();
    let mut ffmpeg = stream
        .pictures
        .filtered(arguments, &film.path, &filters(stream, film.size))
        .with_times_kept()
        .words(&format!("-enc_time_base {}/{}", unit.seconds, unit.count))
        .words(&format!("-pix_fmt {} -f rawvideo -", reader.pixel_format()))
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
    Ok(Box::new(Decoding { ffmpeg, pipe, reader, times, film: film.clone(), held: None, has_ended: false }))
}

fn filters(stream: &Stream, [width, height]: Size) -> String {
    let mut filters = String::new();
    if stream.format.may_be_interlaced {
        filters += &format!("{DEINTERLACE},");
    }
    let Tick { seconds, count } = stream.unit;
    filters += &format!("settb={seconds}/{count},{PRINT_TIMES},");
    filters += &format!("scale={width}:{height}:flags=bicubic+accurate_rnd+full_chroma_int");
    if let Some(matrix) = stream.format.assumed_matrix {
        filters += &format!(":in_color_matrix={matrix}");
    }
    filters
}

/// A running decoder, as an iterator over its frames.
struct Decoding {
    ffmpeg: Ffmpeg,
    pipe: ChildStdout,
    reader: FrameReader,
    times: Receiver<u64>,
    film: Film,
    /// A frame waits here, with its start, until the next one says when it ends.
    held: Option<(Image, u64)>,
    has_ended: bool,
}

impl Decoding {
    fn read(&mut self) -> Result<Option<(Image, u64)>> {
        let Some(picture) = self.reader.read(&mut self.pipe)? else {
            self.has_ended = true;
            if let Some(complaint) = self.ffmpeg.finish()? {
                log::warn!("{} is damaged, and frames may be missing: {complaint}", self.film.path.display());
            }
            return Ok(None);
        };
        let start = self.times.recv().context("ffmpeg gave a frame no time")?;
        Ok(Some((picture, start)))
    }

    fn next_frame(&mut self) -> Result<Option<TimedFrame>> {
        if self.held.is_none() {
            self.held = self.read()?;
        }
        let Some((picture, start)) = self.held.take() else { return Ok(None) };
        self.held = self.read()?.map(|(picture, time)| (picture, time.max(start + 1)));
        let schedule = self.film.schedule;
        let end = match self.held {
            Some((_, next_start)) => next_start,
            None => start + schedule.end - schedule.last_start,
        };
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
        let frame = self.next_frame();
        self.has_ended |= frame.is_err();
        frame.transpose()
    }
}
