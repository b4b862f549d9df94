//! A session as it is stored.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::blobs::{Blob, BlobStore};
use super::journal::{Journal, StoredRect, load_rect, store_rect};
use crate::document::{Content, DocumentCopy, FileLink, Photo, Stamp, View};
use crate::formats::rule_file::{rule_from_text, rule_to_text};
use crate::formats::{FileKind, Format};
use crate::life::Generation;
use crate::media;
use crate::picture::Place;
use crate::render::Camera;
use crate::sim::Speed;
use crate::workspace::session::{Links, Session};

pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    active: usize,
    split: Option<[usize; 2]>,
    links: Links,
    tabs: Vec<StoredTab>,
    closed: Vec<StoredTab>,
}

#[derive(Serialize, Deserialize)]
struct StoredTab {
    file: Option<StoredFile>,
    name: Option<String>,
    comments: Vec<String>,
    view: StoredView,
    content: StoredContent,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredContent {
    /// Whatever the file holds.
    File,
    Cells(Journal),
    Photo(Blob),
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: PathBuf,
    /// With whether it is compressed.
    rewritable: Option<(StoredFormat, bool)>,
    generation: u128,
    rule: Option<String>,
    #[serde(default)]
    needs_rule_file: bool,
    stamp: Option<Stamp>,
}

#[derive(Serialize, Deserialize)]
struct StoredFormat(#[serde(with = "FormatNames")] Format);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Format", rename_all = "snake_case")]
enum FormatNames {
    Rle,
    Plaintext,
    Macrocell,
}

#[derive(Serialize, Deserialize)]
struct StoredView {
    /// The cells to fit into the window, if the user has not moved the camera.
    sight: Option<StoredRect>,
    /// For x and y, a cell and how far into it.
    centre: [(i64, f64); 2],
    zoom: f64,
    density: f64,
    is_following: bool,
    /// As a look file holds it.
    look: String,
    has_filters: bool,
    selection: Option<StoredRect>,
    speed: usize,
    /// Absent for 1.
    #[serde(default)]
    step_size: u128,
}

impl Manifest {
    pub fn store(session: &Session, blobs: &mut BlobStore) -> Result<Self> {
        let mut store = |copies: &[DocumentCopy]| {
            copies.iter().map(|copy| StoredTab::store(copy, blobs)).collect::<Result<_>>()
        };
        Ok(Self {
            version: VERSION,
            active: session.active,
            split: session.split,
            links: session.links,
            tabs: store(&session.tabs)?,
            closed: store(&session.closed)?,
        })
    }

    /// A tab that cannot be read does not take the others with it. Also returns why each such tab is missing.
    pub fn load(self, folder: &Path) -> (Session, Vec<anyhow::Error>) {
        let mut errors = Vec::new();
        let mut load = |tabs: Vec<StoredTab>| -> Vec<DocumentCopy> {
            tabs.into_iter()
                .filter_map(|tab| tab.load(folder).map_err(|error| errors.push(error)).ok())
                .collect()
        };
        let tabs = load(self.tabs);
        let closed = load(self.closed);
        let session = Session { tabs, closed, active: self.active, split: self.split, links: self.links };
        (session, errors)
    }
}

impl StoredTab {
    fn store(copy: &DocumentCopy, blobs: &mut BlobStore) -> Result<Self> {
        // JSON holds only Unicode, so of another path only the name is kept.
        let file_name = copy.file.as_ref().and_then(|file| file.path.file_name());
        Ok(Self {
            file: copy.file.as_ref().filter(|file| file.path.to_str().is_some()).map(StoredFile::store),
            name: file_name.map(|name| name.to_string_lossy().into_owned()).or_else(|| copy.name.clone()),
            comments: copy.comments.to_vec(),
            view: StoredView::store(&copy.view)?,
            content: match &copy.content {
                Content::Unread => StoredContent::File,
                Content::Cells(history) => StoredContent::Cells(Journal::store(history, blobs)?),
                Content::Photo(photo) => StoredContent::Photo(blobs.photo(&photo.image)?),
            },
        })
    }

    fn load(self, folder: &Path) -> Result<DocumentCopy> {
        Ok(DocumentCopy {
            content: match self.content {
                StoredContent::File => Content::Unread,
                StoredContent::Cells(journal) => Content::Cells(Box::new(journal.load(folder)?)),
                StoredContent::Photo(blob) => Content::Photo(Photo::from(blob.photo(folder)?)),
            },
            file: self.file.map(StoredFile::load).transpose()?,
            name: self.name,
            comments: self.comments.into(),
            view: self.view.load()?,
        })
    }
}

impl StoredFile {
    fn store(file: &FileLink) -> Self {
        Self {
            path: file.path.clone(),
            rewritable: file.rewritable.map(|kind| (StoredFormat(kind.format), kind.gzipped)),
            generation: file.generation.0,
            rule: file.rule.as_ref().map(rule_to_text),
            needs_rule_file: file.needs_rule_file,
            stamp: file.stamp,
        }
    }

    fn load(self) -> Result<FileLink> {
        Ok(FileLink {
            path: self.path,
            rewritable: self.rewritable.map(|(format, gzipped)| FileKind { format: format.0, gzipped }),
            generation: Generation(self.generation),
            rule: self.rule.as_deref().map(rule_from_text).transpose()?,
            needs_rule_file: self.needs_rule_file,
            stamp: self.stamp,
        })
    }
}

impl StoredView {
    fn store(view: &View) -> Result<Self> {
        let camera = &view.camera;
        Ok(Self {
            sight: camera.sight().map(store_rect),
            centre: camera.view.centre.map(|place| (place.cell, place.fraction)),
            zoom: camera.view.zoom,
            density: camera.density,
            is_following: camera.is_following,
            look: media::look_text(&view.look)?,
            has_filters: view.has_filters,
            selection: view
                .selection
                .as_ref()
                .filter(|selection| selection.mask().is_none())
                .map(|selection| store_rect(selection.area)),
            step_size: view.step_size,
            speed: view.speed.notch(),
        })
    }

    fn load(self) -> Result<View> {
        let mut camera = match self.sight {
            Some(sight) => Camera::looking_at(Some(load_rect(sight))),
            None => Camera::at(
                self.centre.map(|(cell, fraction)| Place { cell, fraction }),
                self.zoom,
                self.density,
            ),
        };
        camera.is_following = self.is_following;
        Ok(View {
            camera,
            look: media::parse_look(&self.look)?,
            has_filters: self.has_filters,
            selection: self.selection.map(|area| load_rect(area).into()),
            step_size: self.step_size.clamp(1, Generation::LATEST_START.0),
            speed: Speed::at(self.speed),
            ..View::of(None)
        })
    }
}
