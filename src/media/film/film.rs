//! What is known of a film without its frames.

use std::path::PathBuf;

use anyhow::Result;

use super::container_track::{ContainerTrack, TrackKind};
use super::film_schedule::FilmSchedule;
use super::video_stream::{PictureTrack, VideoStream};
use crate::media::TimedFrame;
use crate::picture::Size;

/// A running decoder, which makes each frame when it is asked for.
pub type FilmFrames = Box<dyn Iterator<Item = Result<TimedFrame>>>;

/// A video or an animated picture, without its pixels.
///
/// `open_film` makes one, and `frames_from` decodes its frames. It holds no open file, so the window and an export
/// can each decode it at their own pace. The file is read again each time, and may have changed since.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    /// Absolute, so that it holds whatever the working folder is.
    pub path: PathBuf,
    pub size: Size,
    pub schedule: FilmSchedule,
    pub has_alpha: bool,
    /// How often the film is meant to play. 0 is for ever.
    pub plays: u32,
    /// A video's sound, its subtitles, and any tracks of pictures that are not shown.
    pub(in crate::media) other_tracks: Vec<ContainerTrack>,
    pub(super) source: FilmSource,
}

/// What decodes a film: the `image` crate, or ffmpeg.
#[derive(Clone, Debug, PartialEq)]
pub enum FilmSource {
    Animation(image::ImageFormat),
    Video(VideoStream),
}

impl Film {
    /// The tick to give `frames_from` in order to step back from the frame that begins at `start`.
    pub fn tick_before(&self, start: u64) -> u64 {
        if !self.is_video() {
            return start.saturating_sub(1);
        }
        // A video begins with the first frame at or after the tick, so this goes back one and a half average frames.
        let length = self.schedule.end - self.schedule.start;
        let step_back = 3 * length / (2 * u64::from(self.schedule.frames));
        start.saturating_sub(step_back.max(1))
    }

    pub fn is_video(&self) -> bool {
        self.picture_track().is_some()
    }

    pub fn has_sound(&self) -> bool {
        self.other_tracks.iter().any(|track| track.kind == TrackKind::Sound)
    }

    /// `None` for an animated picture.
    pub(in crate::media) fn picture_track(&self) -> Option<&PictureTrack> {
        if let FilmSource::Video(stream) = &self.source { Some(&stream.pictures) } else { None }
    }
}
