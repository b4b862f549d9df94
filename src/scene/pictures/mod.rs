//! The scene's dealings with pictures: photos, looks and palettes in; exports out.

mod darkroom;
mod export;
mod job;
mod player;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

pub(super) use self::darkroom::Darkroom;
pub use self::darkroom::{PhotoFraming, Previews};
pub use self::export::{Export, Framed};
pub(super) use self::job::Job;
pub use self::player::Script;
use super::{Event, Notice, Opening, Scene, Snapshot};
use crate::life::{Generation, LIVE, Point, Rect, Rule, Run, RunWriter, Topology};
use crate::media;
use crate::picture::{Image, Palette};
use crate::render::{Chain, Look, Seeding};

#[derive(Clone)]
pub struct Photo {
    pub name: String,
    pub image: Arc<Image>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PictureCommand {
    OpenLook(PathBuf),
    SaveLook(PathBuf, Look),
    OpenPalette(PathBuf),
    /// Opens a new universe with a photo's shape in it.
    Seed(Photo, Seeding),
    /// Of the photo, or else of the universe from this generation on.
    Export(Export, Option<Photo>),
    CancelExport,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PictureEvent {
    Photo(Photo),
    Look(Look),
    Palette(Palette),
    Previews(Previews),
}

impl Photo {
    /// None if the file does not start like a photo.
    pub fn of_file(path: &Path) -> Result<Option<Self>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        media::holds_photo(path)
            .then(|| Ok(Self { name, image: Arc::new(media::load_photo(path)?) }))
            .transpose()
    }

    pub fn area(&self) -> Rect {
        Rect::new(0, 0, self.image.size[0].into(), self.image.size[1].into())
    }
}

/// By identity, because photos are compared on every frame.
impl PartialEq for Photo {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
    }
}

impl fmt::Debug for Photo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Photo({:?}, {:?})", self.name, self.image.size)
    }
}

impl Scene {
    pub(super) fn picture_command(&mut self, command: PictureCommand) -> Result<()> {
        match command {
            PictureCommand::OpenLook(path) => self.announce(PictureEvent::Look(media::load_look(&path)?)),
            PictureCommand::SaveLook(path, look) => {
                media::save_look(&look, &path)?;
                self.events.push(Event::Notice(Notice::Done(format!("Saved {}", path.display()))));
            }
            PictureCommand::OpenPalette(path) => {
                let (palette, warning) = media::load_palette(&path)?;
                self.announce(PictureEvent::Palette(palette));
                self.warn(warning.into_iter().collect());
            }
            PictureCommand::Seed(photo, seeding) => self.seed(&photo, seeding)?,
            PictureCommand::Export(export, photo) => self.start_export(export, photo)?,
            PictureCommand::CancelExport => self.export.iter().for_each(Job::cancel),
        }
        Ok(())
    }

    /// Opens a photo, a look or a palette, and says whether the file was one of those.
    pub(super) fn open_picture_file(&mut self, path: &Path) -> Result<bool> {
        if let Some(photo) = Photo::of_file(path)? {
            self.rest();
            self.announce(PictureEvent::Photo(photo));
            self.events.push(Event::UsedFile(std::path::absolute(path)?));
            return Ok(true);
        }
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "toml" => self.picture_command(PictureCommand::OpenLook(path.to_owned()))?,
            "gpl" | "hex" | "pal" | "act" => {
                self.picture_command(PictureCommand::OpenPalette(path.to_owned()))?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn announce(&mut self, event: PictureEvent) {
        self.events.push(Event::Picture(Box::new(event)));
    }

    /// The rule stays, and so does its grid if the cells fit.
    fn seed(&mut self, photo: &Photo, seeding: Seeding) -> Result<()> {
        let stencil = seeding.apply(&photo.image, &mut Chain::native())?;
        let (area, mut cells) =
            (Rect::centred(stencil.size[0].into(), stencil.size[1].into()), RunWriter::default());
        for (y, row) in (area.top..).zip(stencil.pixels.chunks(stencil.size[0] as usize)) {
            for (x, _) in (area.left..).zip(row).filter(|(_, pixel)| pixel[0] > 0) {
                cells.push(Run { start: Point::new(x, y), length: 1, state: LIVE });
            }
        }
        let mut rule = self.universe().rule();
        if !rule.topology.extent().encloses(area) {
            rule = Rule::new(rule.transition, Topology::Unbounded)?;
        }
        let snapshot = Snapshot::of_cells(rule, Generation::default(), cells.finish());
        self.replace(Opening { snapshot, ..Opening::default() }, Vec::new())?;
        self.events.push(Event::Notice(Notice::Done("Press Enter to run, or Space to step".to_owned())));
        Ok(())
    }
}
