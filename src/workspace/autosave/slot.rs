//! The slot that this window writes.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::slot_manifest::SlotManifest;
use crate::document::stored::{BlobIndex, BlobSink, BlobSource, BlobWriter};
use crate::formats;
use crate::workspace::window_session::WindowSession;

pub const LOCK_NAME: &str = "lock";

/// The files in which this window keeps its tabs, locked for as long as this lives.
///
/// A write adds the blobs that are new, replaces the manifest, and only then deletes the blobs that it no longer names.
/// So a crash at any moment leaves a whole session.
pub struct Slot {
    folder: PathBuf,
    blobs: BlobIndex,
    lock: File,
}

impl Slot {
    pub fn create(autosaves: &Path) -> Result<Self> {
        let create = || -> std::io::Result<Self> {
            fs::create_dir_all(autosaves)?;
            let folder = tempfile::Builder::new().prefix("window-").tempdir_in(autosaves)?;
            let lock = formats::open_for_locking(&folder.path().join(LOCK_NAME))?;
            lock.lock()?;
            let folder = folder.keep();
            Ok(Self { blobs: BlobIndex::default(), folder, lock })
        };
        create().with_context(|| format!("cannot write in {}", autosaves.display()))
    }

    /// Whether someone has cleared the folder under it.
    pub fn is_gone(&self) -> bool {
        !self.folder.join(LOCK_NAME).exists()
    }

    /// If this fails, the slot still holds the session before.
    pub fn write(&mut self, session: &WindowSession) -> Result<()> {
        let mut folder = BlobFolder(&self.folder);
        let manifest =
            SlotManifest::store(session, &mut BlobWriter::new(&mut self.blobs, &mut folder, None))?;
        formats::save_atomically(&self.folder.with_extension("json"), |out| {
            Ok(serde_json::to_writer(out, &manifest)?)
        })?;
        for name in self.blobs.sweep() {
            drop(fs::remove_file(self.folder.join(name)));
        }
        Ok(())
    }

    pub fn remove(self) {
        remove_files(&self.folder.with_extension("json"), self.lock);
    }
}

/// The folder of a slot, in which each blob is a file.
pub struct BlobFolder<'a>(pub &'a Path);

impl BlobSink for BlobFolder<'_> {
    fn put(&mut self, name: &str, write: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()> {
        formats::save_atomically(&self.0.join(name), write)
    }
}

impl BlobSource for BlobFolder<'_> {
    fn open(&mut self, name: &str) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(self.0.join(name))?))
    }
}

/// Deletes a slot of any version. The manifest goes first, so that nobody finds half a slot.
pub fn remove_files(manifest: &Path, lock: File) {
    if let Err(error) = fs::remove_file(manifest) {
        log::info!("an autosave was not removed: {error}");
    }
    drop(lock);
    drop(fs::remove_file(manifest.with_extension("pattern")));
    drop(fs::remove_dir_all(manifest.with_extension("")));
}
