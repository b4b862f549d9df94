//! Animated pictures and videos. A `Film` describes one, and its frames are decoded as they are asked for.

mod animation;
mod video;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::timing::greatest_common_divisor;
use super::{Tick, TimedFrame, read_start};
use crate::picture::Size;

/// Enough to see three packets of a transport stream.
const SIGNATURE_BYTES: usize = 512;

pub type FilmFrames = Box<dyn Iterator<Item = Result<TimedFrame>>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    pub path: PathBuf,
    pub size: Size,
    pub schedule: Schedule,
    pub has_alpha: bool,
    /// 0 is for ever.
    pub plays: u32,
    /// What ffmpeg calls the format of the first sound track.
    pub sound: Option<String>,
    source: Source,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Animation(image::ImageFormat),
    Video(video::Stream),
}

/// The times of a film's frames as a whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schedule {
    /// The longest one of which every frame's length is a multiple. At a steady rate, it is one frame.
    pub tick: Tick,
    /// A video may turn out to have a few more or fewer, once it is decoded.
    pub frames: u32,
    /// In ticks, as is the next.
    pub start: u64,
    pub last_start: u64,
    pub end: u64,
}

impl Schedule {
    pub fn seconds(&self) -> f64 {
        self.tick.in_seconds(self.end)
    }

    pub fn frames_a_second(&self) -> f64 {
        f64::from(self.frames) / self.tick.in_seconds(self.end - self.start)
    }
}

/// Makes a schedule from the times of frames, which may come in any order.
#[derive(Default)]
struct Tally {
    frames: u32,
    first_seen: u64,
    start: u64,
    last: [u64; 2],
    divisor: u64,
}

impl Tally {
    fn add(&mut self, start: u64, length: u64) {
        if self.frames == 0 {
            (self.first_seen, self.start) = (start, start);
        }
        self.frames = self.frames.saturating_add(1);
        self.divisor = greatest_common_divisor(self.divisor, start.abs_diff(self.first_seen));
        self.start = self.start.min(start);
        self.last = self.last.max([start, length]);
    }

    fn finish(self, unit: Tick) -> Schedule {
        let [last_start, last_length] = self.last;
        // A container may leave the last frame's length out, or round it.
        let is_usual = last_length == 0 || last_length.abs_diff(self.divisor) <= self.divisor / 20;
        let divisor = greatest_common_divisor(self.divisor, if is_usual { 0 } else { last_length }).max(1);
        let seconds = divisor.saturating_mul(unit.seconds.into());
        let common = greatest_common_divisor(seconds, unit.count.into());
        let count = (u64::from(unit.count) / common) as u32;
        let tick = u32::try_from(seconds / common).map_or(unit, |seconds| Tick { seconds, count });
        let [start, last_start, last_length] =
            [self.start, last_start, last_length].map(|time| unit.convert(time, tick));
        Schedule { tick, frames: self.frames, start, last_start, end: last_start + last_length.max(1) }
    }
}

/// Looks only into a plain file, because reading would empty a pipe.
pub fn holds_video(path: &Path) -> bool {
    path.is_file() && read_start(path, SIGNATURE_BYTES).is_ok_and(|start| video::container(&start).is_some())
}

impl Film {
    /// `None` for a picture that does not move.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let open = || {
            let start = read_start(path, SIGNATURE_BYTES)?;
            // The window may ask for frames long after the working folder has changed.
            let path = std::path::absolute(path)?;
            match video::container(&start) {
                Some(container) => video::open(path, container).map(Some),
                None => image::guess_format(&start).map_or(Ok(None), |format| animation::open(path, format)),
            }
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// From the frame that shows at this tick. A video begins with the first that starts there or later.
    pub fn frames_from(&self, tick: u64) -> Result<FilmFrames> {
        let frames = match &self.source {
            Source::Animation(format) => animation::frames(self, *format, tick),
            Source::Video(stream) => video::frames(self, stream, tick),
        };
        let failure = format!("cannot read {}", self.path.display());
        Ok(Box::new(
            frames.context(failure.clone())?.map(move |frame| frame.with_context(|| failure.clone())),
        ))
    }

    /// A tick from which the frames begin with the one before that which starts here.
    pub fn tick_before(&self, start: u64) -> u64 {
        let Schedule { frames, start: first, end, .. } = self.schedule;
        start.saturating_sub(if self.is_video() {
            (3 * (end - first) / (2 * u64::from(frames))).max(1)
        } else {
            1
        })
    }

    pub fn is_video(&self) -> bool {
        self.container().is_some()
    }

    /// What ffmpeg calls a video's kind of file.
    pub(super) fn container(&self) -> Option<&'static str> {
        if let Source::Video(stream) = &self.source { Some(stream.container) } else { None }
    }
}
