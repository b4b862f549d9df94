//! How a project refers to a film, which is too large to be copied into it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Photo, Playhead};
use crate::{media, platform};

/// A film's file, and the frame of it that was on screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VideoLink {
    pub path: PathBuf,
    /// The way to it from the project's folder, if it lies below that.
    relative: Option<PathBuf>,
    /// The file's length, which tells it from another of the same name.
    bytes: u64,
    /// The ticks at which the frame starts and ends.
    frame: [u64; 2],
}

impl VideoLink {
    /// Links to a photo's film. Gives `None` for a still photo.
    pub fn of(photo: &Photo, project_folder: Option<&Path>) -> Option<Self> {
        let path = std::path::absolute(&photo.film.as_ref()?.path).ok()?;
        let relative = project_folder.and_then(|folder| path.strip_prefix(folder).ok()).map(Path::to_owned);
        let bytes = path.metadata().map_or(0, |file| file.len());
        Some(Self { path, relative, bytes, frame: [photo.playhead.start, photo.playhead.end] })
    }

    /// Looks for the film where it was, where it would be had it moved with the project, and beside the project. A project
    /// may be a stranger's, so no other machine than its own is asked.
    pub fn find(&self, project_folder: Option<&Path>) -> Option<PathBuf> {
        let mut places = vec![self.path.clone()];
        if let Some(folder) = project_folder {
            if let Some(relative) = &self.relative {
                places.push(folder.join(relative));
            }
            if let Some(name) = self.path.file_name() {
                places.push(folder.join(name));
            }
        }
        if let Some(folder) = project_folder {
            places.retain(|place| platform::foreign_host(place, [folder]).is_none());
        }
        places
            .into_iter()
            .find(|place| place.metadata().is_ok_and(|file| file.is_file() && file.len() == self.bytes))
    }

    /// The film in this file, paused at the linked frame. `still` is that frame's picture.
    pub fn open(&self, path: &Path, still: &Photo) -> anyhow::Result<Photo> {
        let Some(film) = media::open_film(path)? else { anyhow::bail!("{} is not a film", path.display()) };
        anyhow::ensure!(
            film.size == still.image.size,
            "{} has frames of another size, so it is not this project's film",
            path.display()
        );
        let start = self.frame[0].min(film.schedule.last_start);
        let end = self.frame[1].min(film.schedule.end).max(start + 1);
        let playhead = Playhead { start, end, is_playing: false };
        Ok(Photo { film: Some(film.into()), playhead, ..still.clone() })
    }
}
