//! What is known of a film without its frames.

use std::path::PathBuf;

use anyhow::Result;

use super::schedule::Schedule;
use crate::media::{Tick, TimedFrame};
use crate::picture::Size;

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
    pub(super) source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Animation(image::ImageFormat),
    Video(Stream),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stream {
    pub container: &'static str,
    /// That of the file's own times.
    pub unit: Tick,
    /// ffmpeg's own decoders of VP8 and VP9 leave the alpha out.
    pub decoder: Option<&'static str>,
}

impl Film {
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
    pub fn container(&self) -> Option<&'static str> {
        if let Source::Video(stream) = &self.source { Some(stream.container) } else { None }
    }
}
