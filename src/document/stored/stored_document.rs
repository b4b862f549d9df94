//! A whole document as it is stored.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::blobs::Blob;
use super::journal::Journal;
use super::look::StoredLook;
use super::view::StoredView;
use super::{BlobReader, BlobWriter, recording};
use crate::document::undo::Part;
use crate::document::video_link::VideoLink;
use crate::document::{Content, DocumentCopy, FileLink, Photo, Stamp, Step};
use crate::formats::life_viewer::Label;
use crate::formats::rule_file::{rule_from_text, rule_to_text};
use crate::formats::{FileKind, Format};
use crate::life::Generation;
use crate::media::Dpi;

/// A `DocumentCopy` as JSON that names blobs. `store` writes the blobs as it goes, and `load` checks what it reads.
///
/// The names of the fields and variants in this module are the format. The fields that have a default are absent from
/// autosaves of version 2.
#[derive(Serialize, Deserialize)]
pub struct StoredDocument {
    file: Option<StoredFile>,
    name: Option<String>,
    comments: Vec<String>,
    view: StoredView,
    content: StoredContent,
    #[serde(default)]
    dpi: Option<Dpi>,
    /// The film that the photo is a frame of.
    #[serde(default)]
    video: Option<VideoLink>,
    #[serde(default)]
    recording: Option<Blob>,
    #[serde(default)]
    steps: Vec<StoredStep>,
    #[serde(default)]
    has_unsaved_style: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredContent {
    /// Whatever the file holds.
    File,
    Cells(Box<Journal>),
    Photo(Blob),
}

#[derive(Serialize, Deserialize)]
struct StoredStep {
    depth: usize,
    parts: Vec<StoredPart>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredPart {
    Look { look: StoredLook, has_filters: bool },
    Cells { journal: Blob, comments: Vec<String>, stamp: Option<Stamp> },
    File { file: Option<StoredFile>, name: Option<String> },
    Recording(Option<Blob>),
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: PathBuf,
    /// The format in which a save may replace the file, and whether that is compressed.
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

impl StoredDocument {
    pub fn store(copy: &DocumentCopy, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let photo = match &copy.content {
            Content::Photo(photo) => Some(photo),
            Content::Cells(_) | Content::Unread => None,
        };
        let folder = writer.portable.map(|place| place.folder);
        let video =
            photo.and_then(|photo| VideoLink::of(photo, folder)).or_else(|| copy.missing_video.clone());
        // A path that cannot be stored leaves at least its name.
        let file_name = copy.file.as_ref().and_then(|file| file.path.file_name());
        // Looks that were only tried on are not worth keeping, but what a step has replaced may be the only copy.
        let is_more_than_look =
            |step: &&Step| step.parts.iter().any(|part| !matches!(part, Part::Look { .. }));
        let steps = copy.steps.iter().filter(is_more_than_look);
        Ok(Self {
            file: copy.file.as_ref().and_then(StoredFile::store),
            name: file_name.map(|name| name.to_string_lossy().into_owned()).or_else(|| copy.name.clone()),
            comments: copy.comments.to_vec(),
            view: StoredView::store(&copy.view, writer)?,
            content: match &copy.content {
                Content::Unread => StoredContent::File,
                Content::Cells(timeline) => StoredContent::Cells(Box::new(Journal::store(timeline, writer)?)),
                Content::Photo(photo) => StoredContent::Photo(writer.photo(&photo.image)?),
            },
            dpi: photo.and_then(|photo| photo.dpi),
            video: video.filter(|video| video.path.to_str().is_some()),
            recording: copy
                .recording
                .as_ref()
                .map(|recorded| recording::store(recorded, writer))
                .transpose()?,
            steps: steps.map(|step| StoredStep::store(step, writer)).collect::<Result<_>>()?,
            has_unsaved_style: copy.has_unsaved_style,
        })
    }

    /// As `load`, but whatever would refer to a file of this machine, other than a film, is passed over.
    pub fn load_project(self, reader: &mut BlobReader<'_>) -> Result<DocumentCopy> {
        ensure!(!matches!(self.content, StoredContent::File), "it holds neither cells nor a photo");
        Self { file: None, steps: Vec::new(), has_unsaved_style: false, ..self }.load(reader)
    }

    pub fn load(self, reader: &mut BlobReader<'_>) -> Result<DocumentCopy> {
        let mut missing_video = None;
        let content = match self.content {
            StoredContent::File => Content::Unread,
            StoredContent::Cells(journal) => Content::Cells(Box::new(journal.load(reader)?)),
            StoredContent::Photo(blob) => {
                let dpi = self.dpi.filter(|dpi| dpi.iter().all(|&dots| dots > 0.0));
                let mut photo = Photo { dpi, ..reader.photo(&blob)?.into() };
                if let Some(link) = self.video {
                    match find_film(&link, &photo, reader) {
                        Some(film) => photo = film,
                        None => missing_video = Some(link),
                    }
                }
                Content::Photo(photo)
            }
        };
        Ok(DocumentCopy {
            content,
            file: self.file.map(StoredFile::load).transpose()?,
            name: self.name,
            comments: Label::upgraded_in(self.comments).into(),
            view: self.view.load(reader)?,
            recording: self.recording.map(|blob| recording::load(&blob, reader)).transpose()?,
            missing_video,
            steps: self.steps.into_iter().map(|step| step.load(reader)).collect::<Result<_>>()?,
            has_unsaved_style: self.has_unsaved_style,
        })
    }
}

/// Finds and opens a linked film, or leaves a warning that says why it cannot be had.
fn find_film(link: &VideoLink, still: &Photo, reader: &mut BlobReader<'_>) -> Option<Photo> {
    let cause = match link.find(reader.portable.map(|place| place.folder)) {
        Some(path) => match link.open(&path, still) {
            Ok(film) => return Some(film),
            Err(error) => format!("{error:#}"),
        },
        None => format!(
            "the film {} is gone; put it beside the project, or choose File > Find the film",
            link.path.display()
        ),
    };
    reader.warnings.push(format!("only one frame can be shown, because {cause}"));
    None
}

impl StoredStep {
    fn store(step: &Step, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let parts = step.parts.iter().map(|part| StoredPart::store(part, writer)).collect::<Result<_>>()?;
        Ok(Self { depth: step.depth, parts })
    }

    fn load(self, reader: &mut BlobReader<'_>) -> Result<Step> {
        let parts = self.parts.into_iter().map(|part| part.load(reader)).collect::<Result<_>>()?;
        Ok(Step { depth: self.depth, parts })
    }
}

impl StoredPart {
    fn store(part: &Part, writer: &mut BlobWriter<'_>) -> Result<Self> {
        Ok(match part {
            Part::Look { look, has_filters } => {
                Self::Look { look: StoredLook::store(look, writer)?, has_filters: *has_filters }
            }
            Part::Cells { timeline, comments, stamp } => Self::Cells {
                journal: writer.part(timeline, |writer| Journal::store(timeline, writer))?,
                comments: comments.to_vec(),
                stamp: *stamp,
            },
            Part::File { file, name } => {
                Self::File { file: file.as_deref().and_then(StoredFile::store), name: name.clone() }
            }
            Part::Recording(None) => Self::Recording(None),
            Part::Recording(Some(recorded)) => Self::Recording(Some(recording::store(recorded, writer)?)),
        })
    }

    fn load(self, reader: &mut BlobReader<'_>) -> Result<Part> {
        Ok(match self {
            Self::Look { look, has_filters } => {
                Part::Look { look: Arc::new(look.load(reader)?), has_filters }
            }
            Self::Cells { journal, comments, stamp } => {
                let journal: Journal = reader.part(&journal)?;
                Part::Cells {
                    timeline: Arc::new(journal.load(reader)?),
                    comments: Label::upgraded_in(comments).into(),
                    stamp,
                }
            }
            Self::File { file, name } => {
                Part::File { file: file.map(StoredFile::load).transpose()?.map(Box::new), name }
            }
            Self::Recording(blob) => {
                Part::Recording(blob.map(|blob| recording::load(&blob, reader)).transpose()?)
            }
        })
    }
}

impl StoredFile {
    /// `None` for a path that is not Unicode, which is all that JSON holds.
    fn store(file: &FileLink) -> Option<Self> {
        Some(Self {
            path: file.path.to_str()?.into(),
            rewritable: file.rewritable.map(|kind| (StoredFormat(kind.format), kind.gzipped)),
            generation: file.generation.0,
            rule: file.rule.as_ref().map(rule_to_text),
            needs_rule_file: file.needs_rule_file,
            stamp: file.stamp,
        })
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
