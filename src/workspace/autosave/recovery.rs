//! Reads the slots that other windows have left.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read as _};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::slot::{BlobFolder, LOCK_NAME, remove_files};
use super::slot_manifest::{SlotManifest, VERSION};
use crate::document::stored::BlobReader;
use crate::document::{Content, Document, DocumentCopy, FileLink};
use crate::formats;
use crate::workspace::event::Event;
use crate::workspace::window_session::WindowSession;

/// What every version's manifest has, and all that version 1's has.
#[derive(Default, Deserialize)]
struct ManifestHeader {
    version: u32,
    file: Option<PathBuf>,
}

/// A slot that no window writes. It stays locked, so that no second window restores it too.
pub struct Recovery {
    manifest: PathBuf,
    lock: File,
    session: WindowSession,
}

impl Recovery {
    /// The slots that have no window, oldest first. Those of later releases are left alone, and damaged ones are set aside
    /// with a warning.
    pub fn find_all(autosaves: &Path, events: &mut Vec<Event>) -> Vec<Self> {
        let paths =
            fs::read_dir(autosaves).into_iter().flatten().filter_map(|entry| Some(entry.ok()?.path()));
        let mut manifests: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
        manifests.sort_by_cached_key(|path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok());
        let mut recoveries = Vec::new();
        for manifest in manifests {
            if let Some(recovery) = Self::open(manifest, events) {
                recoveries.push(recovery);
            }
        }
        recoveries
    }

    /// The labels of the tabs whose unsaved work a crash has left. What the user chose to keep is not among them.
    pub fn unsaved(&self) -> Vec<String> {
        if self.session.has_quit {
            return Vec::new();
        }
        let unsaved_among = |copies: &[DocumentCopy]| -> Vec<String> {
            let documents = copies.iter().cloned().map(Document::of_copy);
            documents.filter(Document::is_dirty).map(|document| document.label()).collect()
        };
        let mut labels = unsaved_among(&self.session.tabs);
        // Closed tabs come back unasked, but a question must name all that its answer could delete.
        if !labels.is_empty() {
            labels.extend(unsaved_among(&self.session.closed));
        }
        labels
    }

    pub(super) fn take_session(&mut self) -> WindowSession {
        std::mem::take(&mut self.session)
    }

    pub fn remove(self) {
        remove_files(&self.manifest, self.lock);
    }

    /// Locks and reads a slot. `None` if a window holds it, or it must be left as it is.
    fn open(manifest: PathBuf, events: &mut Vec<Event>) -> Option<Self> {
        // Version 1 locks the manifest itself, and has one pattern file beside it.
        let pattern = Some(manifest.with_extension("pattern")).filter(|pattern| pattern.exists());
        let folder = manifest.with_extension("");
        let (lock, text) = match lock_and_read(&manifest, pattern.is_some()) {
            Ok(opened) => opened,
            // Another window holds the slot, or has just removed it.
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::NotFound) => return None,
            Err(error) => {
                let place = manifest.display();
                events.push(Event::warning(format!(
                    "the autosave {place} cannot be opened ({error}). It is left as it is"
                )));
                return None;
            }
        };
        let header: ManifestHeader = serde_json::from_slice(&text).unwrap_or_default();
        if header.version > VERSION {
            return None;
        }
        let loaded = match pattern {
            Some(pattern) => load_version_1(&pattern, header.file).map(|session| (session, Vec::new())),
            None => load_manifest(&text, &folder, events),
        };
        let (session, errors) = loaded.unwrap_or_else(|error| (WindowSession::default(), vec![error]));
        if let Some(error) = errors.first() {
            let aside = set_aside(&manifest);
            let place = aside.as_deref().unwrap_or(&manifest).display();
            events.push(Event::warning(format!(
                "an autosave could not be read in full ({}). It is kept as {place}",
                error.root_cause()
            )));
            // With no copy of it, the slot itself must stay.
            aside.ok()?;
        }
        Some(Self { manifest, lock, session })
    }
}

/// Returns a slot's lock, and the text of its manifest.
fn lock_and_read(manifest: &Path, is_version_1: bool) -> io::Result<(File, Vec<u8>)> {
    let mut lock = if is_version_1 {
        File::options().read(true).write(true).open(manifest)?
    } else {
        formats::open_for_locking(&manifest.with_extension("").join(LOCK_NAME))?
    };
    lock.try_lock()?;
    let mut text = Vec::new();
    if is_version_1 {
        lock.read_to_end(&mut text)?;
    } else {
        text = fs::read(manifest)?;
    }
    Ok((lock, text))
}

/// Reads a slot of version 2 or later. Also returns why each missing tab is missing.
fn load_manifest(
    text: &[u8],
    folder: &Path,
    events: &mut Vec<Event>,
) -> Result<(WindowSession, Vec<anyhow::Error>)> {
    let manifest: SlotManifest = serde_json::from_slice(text)?;
    let mut blobs = BlobFolder(folder);
    let mut reader = BlobReader::new(&mut blobs, None);
    let loaded = manifest.load(&mut reader);
    events.extend(reader.finish().into_iter().map(Event::warning));
    Ok(loaded)
}

fn load_version_1(pattern: &Path, file: Option<PathBuf>) -> Result<WindowSession> {
    let mut copy: DocumentCopy = Document::open(pattern, None)?.document.copy();
    if let Content::Cells(timeline) = &mut copy.content {
        timeline.history.mark_unsaved();
    }
    // What that file held is not known, so a save does not go to it unasked.
    copy.file =
        copy.file.zip(file).map(|(link, path)| FileLink { path, rewritable: None, stamp: None, ..link });
    Ok(WindowSession { tabs: vec![copy], ..WindowSession::default() })
}

/// Copies all files of a slot into a folder where no launch looks, and returns that.
fn set_aside(manifest: &Path) -> io::Result<PathBuf> {
    let aside = manifest.with_extension("unread");
    fs::create_dir_all(&aside)?;
    let blobs = fs::read_dir(manifest.with_extension(""))
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()));
    for path in blobs.chain([manifest.to_owned(), manifest.with_extension("pattern")]) {
        if let Some(name) = path.file_name().filter(|&name| name != LOCK_NAME && path.is_file()) {
            fs::copy(&path, aside.join(name))?;
        }
    }
    Ok(aside)
}
