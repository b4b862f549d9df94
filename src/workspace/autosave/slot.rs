//! The slot that this window writes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::blobs::BlobStore;
use super::manifest::Manifest;
use crate::formats;
use crate::workspace::session::Session;

pub const LOCK_NAME: &str = "lock";

pub struct Slot {
    folder: PathBuf,
    blobs: BlobStore,
    lock: File,
}

impl Slot {
    pub fn create(autosaves: &Path) -> Result<Self> {
        let create = || -> std::io::Result<Self> {
            fs::create_dir_all(autosaves)?;
            let folder = tempfile::Builder::new().prefix("window-").tempdir_in(autosaves)?;
            let lock = File::create(folder.path().join(LOCK_NAME))?;
            lock.lock()?;
            let folder = folder.keep();
            Ok(Self { blobs: BlobStore::new(folder.clone()), folder, lock })
        };
        create().with_context(|| format!("cannot write in {}", autosaves.display()))
    }

    /// Whether someone has cleared the folder under it.
    pub fn is_gone(&self) -> bool {
        !self.folder.join(LOCK_NAME).exists()
    }

    /// If this fails, the slot still holds the session before.
    pub fn write(&mut self, session: &Session) -> Result<()> {
        let manifest = Manifest::store(session, &mut self.blobs)?;
        formats::save_atomically(&self.folder.with_extension("json"), |out| {
            Ok(serde_json::to_writer(out, &manifest)?)
        })?;
        self.blobs.sweep();
        Ok(())
    }

    pub fn remove(self) {
        remove_files(&self.folder.with_extension("json"), self.lock);
    }
}

/// Of a slot in either version. The manifest goes first, so that nobody finds half a slot.
pub fn remove_files(manifest: &Path, lock: File) {
    fs::remove_file(manifest).unwrap_or_else(|error| log::info!("an autosave was not removed: {error}"));
    drop(lock);
    drop(fs::remove_file(manifest.with_extension("pattern")));
    drop(fs::remove_dir_all(manifest.with_extension("")));
}
