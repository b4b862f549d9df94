//! Animated pictures and videos. A `Film` describes one, and its frames are decoded as they are asked for.

mod animation;
mod container_track;
#[expect(clippy::module_inception, reason = "a type lives in the file of its name")]
mod film;
mod film_schedule;
mod frame_format;
mod frame_reader;
mod probe;
mod schedule_builder;
mod video;
mod video_stream;

use std::path::Path;

use anyhow::{Context as _, Result};

pub use self::container_track::{ContainerTrack, TrackKind};
pub use self::film::Film;
use self::film::{FilmFrames, FilmSource};
pub use self::film_schedule::FilmSchedule;
use super::read_start;

/// Enough to see three packets of a transport stream.
const SIGNATURE_BYTES: usize = 512;

/// Whether a file begins as a video does. Looks only into a plain file, because reading would empty a pipe.
pub fn holds_video(path: &Path) -> bool {
    path.is_file() && read_start(path, SIGNATURE_BYTES).is_ok_and(|start| probe::container(&start).is_some())
}

/// Describes the video or the animated picture in a file. Returns `None` for any other file, such as a still photo.
pub fn open_film(path: &Path) -> Result<Option<Film>> {
    describe(path).with_context(|| format!("cannot open {}", path.display()))
}

fn describe(path: &Path) -> Result<Option<Film>> {
    let start = read_start(path, SIGNATURE_BYTES)?;
    // The window may ask for frames long after the working folder has changed.
    let path = std::path::absolute(path)?;
    if let Some(container) = probe::container(&start) {
        return probe::open(path, container, &start).map(Some);
    }
    match image::guess_format(&start) {
        Ok(format) => animation::open(path, format),
        Err(_) => Ok(None),
    }
}

/// Decodes a film's frames in order. An animated picture begins with the frame that shows at `tick`, and a video
/// with the first that starts there or later.
pub fn frames_from(film: &Film, tick: u64) -> Result<FilmFrames> {
    let frames = match &film.source {
        FilmSource::Animation(format) => animation::frames(film, *format, tick),
        FilmSource::Video(stream) => video::frames(film, stream, tick),
    };
    let failure = format!("cannot read {}", film.path.display());
    let frames = frames.context(failure.clone())?;
    Ok(Box::new(frames.map(move |frame| frame.with_context(|| failure.clone()))))
}
