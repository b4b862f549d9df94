//! The frames of a video, which ffmpeg decodes into a pipe.

use std::process::ChildStdout;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context as _, Result, ensure};

use super::film::{Film, FilmFrames};
use super::frame_reader::FrameReader;
use super::video_stream::VideoStream;
use crate::media::ffmpeg::{Arguments, Ffmpeg};
use crate::media::{Tick, TimedFrame};
use crate::picture::{Image, Size};

/// Filters that print each frame's time to the error stream, before its pixels go down the pipe.
const PRINT_TIMES: &str = r"metadata=add:lifelens:1,metadata=print:lifelens:file=pipe\\:2:direct=1";
/// A filter that makes one whole frame of each that is marked as interlaced, and passes the others on untouched.
const DEINTERLACE: &str = "bwdif=mode=send_frame:deint=interlaced";
/// The filters that turn a frame anticlockwise by 0 to 3 quarters.
const TURNS: [&str; 4] = ["", "transpose=cclock,", "hflip,vflip,", "transpose=clock,"];

/// A frame that ends at this tick or later can only come from a damaged file.
const TICK_LIMIT: u64 = (u32::MAX as u64) << 16;

/// Starts ffmpeg at the first frame that begins at the tick `from` or later.
pub fn frames(film: &Film, stream: &VideoStream, from: u64) -> Result<FilmFrames> {
    let tick = film.schedule.tick;
    let unit = stream.unit;
    let reader = FrameReader::new(film.size, stream.format)?;
    let mut arguments = Arguments::new();
    // Half a tick early, so that rounding cannot skip the frame that starts there.
    let skipped_seconds = (tick.in_seconds(from) - tick.in_seconds(1) / 2.0).max(0.0);
    if skipped_seconds > 0.0 {
        arguments = arguments.words(&format!("-ss {skipped_seconds:.6}"));
    }
    let (sender, times) = mpsc::channel();
    let mut ffmpeg = stream
        .pictures
        .filtered(arguments, &film.path, &filters(stream, film.size))
        .with_times_kept()
        .words(&format!("-enc_time_base {}/{}", unit.seconds, unit.count))
        .words(&format!("-pix_fmt {} -f rawvideo -", reader.pixel_format()))
        .start_listening(move |line| {
            let Some(time) = printed_time(line) else {
                // The filter that prints a time follows it with this line, which is no complaint either.
                return line.trim() == "lifelens=1";
            };
            let seconds = unit.in_seconds(time) + skipped_seconds;
            let start = (seconds / tick.in_seconds(1)).round() as u64;
            // Nobody listens once the frames are no longer wanted.
            let _ = sender.send(start);
            true
        })?;
    let pipe = ffmpeg.output()?;
    Ok(Box::new(VideoDecoder {
        ffmpeg,
        pipe,
        reader,
        times,
        film: film.clone(),
        pending: None,
        has_ended: false,
    }))
}

/// Reads the time from a line such as `frame:3 pts:1536 pts_time:0.1`. A time that is no number counts as 0.
fn printed_time(line: &str) -> Option<u64> {
    let (_, after_frame) = line.split_once("frame:")?;
    let (_, after_label) = after_frame.split_once(" pts:")?;
    let time = after_label.split_whitespace().next().and_then(|time| time.parse().ok());
    Some(time.unwrap_or(0))
}

fn filters(stream: &VideoStream, [width, height]: Size) -> String {
    let mut filters = String::new();
    if stream.format.may_be_interlaced {
        let turns = usize::from(stream.format.turns_of_fields);
        let as_stored = TURNS[(4 - turns) % 4];
        let upright = TURNS[turns];
        filters += &format!("{as_stored}{DEINTERLACE},{upright}");
    }
    let Tick { seconds, count } = stream.unit;
    filters += &format!("settb={seconds}/{count},{PRINT_TIMES},");
    filters += &format!("scale={width}:{height}:flags=bicubic+accurate_rnd+full_chroma_int");
    if let Some(matrix) = stream.format.assumed_matrix {
        filters += &format!(":in_color_matrix={matrix}");
    }
    filters
}

/// A running ffmpeg, as an iterator over its frames.
///
/// Pixels come down the pipe and times through the error stream, one time for each frame. Dropping it ends ffmpeg.
struct VideoDecoder {
    ffmpeg: Ffmpeg,
    pipe: ChildStdout,
    reader: FrameReader,
    /// The start of each frame, in the film's ticks.
    times: Receiver<u64>,
    film: Film,
    /// A frame waits here, with its start, until the next one says when it ends.
    pending: Option<(Image, u64)>,
    has_ended: bool,
}

impl VideoDecoder {
    /// The next picture and its start, or `None` at the end of the video.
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
        if self.pending.is_none() {
            self.pending = self.read()?;
        }
        let Some((picture, start)) = self.pending.take() else { return Ok(None) };
        // Every frame lasts at least one tick, whatever times the file gives.
        self.pending = self.read()?.map(|(picture, time)| (picture, time.max(start + 1)));
        let schedule = self.film.schedule;
        let end = match self.pending {
            Some((_, next_start)) => next_start,
            None => start + schedule.end - schedule.last_start,
        };
        ensure!(end < TICK_LIMIT, "its times are damaged");
        Ok(Some(TimedFrame { picture, start, end }))
    }
}

impl Iterator for VideoDecoder {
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
