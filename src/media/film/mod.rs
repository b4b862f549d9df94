//! Animated pictures and videos. A `Film` describes one, and its frames are decoded as they are asked for.

mod animation;
mod description;
mod frame_format;
mod frame_reader;
mod probe;
mod schedule;
mod tracks;
mod video;

use std::path::Path;

use anyhow::{Context as _, Result};

pub use self::description::Film;
use self::description::{FilmFrames, Source};
pub use self::schedule::Schedule;
pub use self::tracks::{Track, TrackKind};
use super::read_start;

/// Enough to see three packets of a transport stream.
const SIGNATURE_BYTES: usize = 512;

/// Looks only into a plain file, because reading would empty a pipe.
pub fn holds_video(path: &Path) -> bool {
    path.is_file() && read_start(path, SIGNATURE_BYTES).is_ok_and(|start| probe::container(&start).is_some())
}

/// `None` for a picture that does not move.
pub fn open_film(path: &Path) -> Result<Option<Film>> {
    let open = || {
        let start = read_start(path, SIGNATURE_BYTES)?;
        // The window may ask for frames long after the working folder has changed.
        let path = std::path::absolute(path)?;
        match probe::container(&start) {
            Some(container) => probe::open(path, container, &start).map(Some),
            None => image::guess_format(&start).map_or(Ok(None), |format| animation::open(path, format)),
        }
    };
    open().with_context(|| format!("cannot open {}", path.display()))
}

/// From the frame that shows at this tick. A video begins with the first that starts there or later.
pub fn frames_from(film: &Film, tick: u64) -> Result<FilmFrames> {
    let frames = match &film.source {
        Source::Animation(format) => animation::frames(film, *format, tick),
        Source::Video(stream) => video::frames(film, stream, tick),
    };
    let failure = format!("cannot read {}", film.path.display());
    Ok(Box::new(frames.context(failure.clone())?.map(move |frame| frame.with_context(|| failure.clone()))))
}
