//! What is known of a film without its frames.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::frame_format::FrameFormat;
use super::schedule::Schedule;
use super::tracks::{Track, TrackKind};
use crate::media::ffmpeg::Arguments;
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
    /// A video's sound, its subtitles, and any tracks of pictures that are not shown.
    pub(in crate::media) other_tracks: Vec<Track>,
    pub(super) source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Animation(image::ImageFormat),
    Video(Stream),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stream {
    pub pictures: PictureTrack,
    /// That of the file's own times.
    pub unit: Tick,
    pub format: FrameFormat,
}

/// Where ffmpeg finds the pictures of a video.
#[derive(Clone, Debug, PartialEq)]
pub struct PictureTrack {
    /// What ffmpeg calls the kind of file.
    pub container: &'static str,
    /// The track's place among all the streams of the file.
    pub index: u32,
    /// An animated AVIF file keeps its alpha in a track of its own.
    pub alpha_index: Option<u32>,
    /// ffmpeg's own decoders of VP8 and VP9 leave the alpha out.
    pub decoder: Option<&'static str>,
}

impl PictureTrack {
    /// Adds the file as an input, and sends these pictures through `filters` to the output that follows.
    pub fn filtered(&self, mut arguments: Arguments, path: &Path, filters: &str) -> Arguments {
        if let Some(decoder) = self.decoder {
            arguments = arguments.words(&format!("-c:v {decoder}"));
        }
        let index = self.index;
        let options = match self.alpha_index {
            Some(alpha) => format!("-filter_complex [0:{index}][0:{alpha}]alphamerge,{filters} -an"),
            None => format!("-map 0:{index} -vf {filters}"),
        };
        arguments.input(self.container, path).words(&options)
    }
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
        self.picture_track().is_some()
    }

    pub fn has_sound(&self) -> bool {
        self.other_tracks.iter().any(|track| track.kind == TrackKind::Sound)
    }

    /// `None` for an animated picture.
    pub(in crate::media) fn picture_track(&self) -> Option<&PictureTrack> {
        if let Source::Video(stream) = &self.source { Some(&stream.pictures) } else { None }
    }
}
