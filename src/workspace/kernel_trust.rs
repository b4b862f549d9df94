//! Which of the user's kernels may run. A kernel is a program, and a bad one can take the driver down with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{Read as _, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::formats::save_atomically;
use crate::media::{example_kernel, read_kernel};
use crate::platform;

/// A marker is a locked file that holds the path of a kernel for as long as that kernel may be running.
const MARKER_PREFIX: &str = ".running-";

/// What `trust.json` holds.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct TrustRecords {
    version: u32,
    /// The text that the user agreed to run, by its file. Version 1 had only a list of files, which vouches for
    /// nothing that is in them now.
    texts: BTreeMap<String, String>,
    /// The kernel files that were running when lifelens crashed or the device failed.
    blamed: BTreeSet<String>,
}

/// Remembers what the user has agreed to run, and what was running at a crash.
///
/// Trust goes by a kernel's text, since another file can come to lie under a trusted name. The exceptions are the
/// examples, and the files that lifelens starts for the user, which lie where nothing else arrives.
pub struct KernelTrust {
    /// Holds the records, the markers, and the kernels that lifelens starts for the user.
    folder: Option<PathBuf>,
    records: TrustRecords,
}

/// The kernel file that a marker names, unless a window still has the marker locked.
fn read_abandoned_marker(path: &Path) -> Option<String> {
    let mut marker = File::open(path).ok()?;
    marker.try_lock().ok()?;
    let mut file = String::new();
    marker.read_to_string(&mut file).ok()?;
    Some(file)
}

impl KernelTrust {
    /// Reads the records. A marker that no window has locked was left by a crash, so its kernel is blamed.
    pub fn new(folder: Option<PathBuf>) -> Self {
        let entries = folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let markers: Vec<PathBuf> = entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(MARKER_PREFIX))
            .map(|entry| entry.path())
            .collect();
        let mut trust = Self { folder, records: TrustRecords::default() };
        trust.records = trust.stored().unwrap_or_default();
        for path in markers {
            if let Some(file) = read_abandoned_marker(&path) {
                trust.blame(&file);
                drop(fs::remove_file(path));
            }
        }
        trust
    }

    pub fn is_blamed(&self, file: &str) -> bool {
        self.records.blamed.contains(file)
    }

    /// Whether this text, read from this file, may run.
    pub fn allows(&self, file: &str, text: &str) -> bool {
        let is_own = self.folder.as_deref().is_some_and(|folder| Path::new(file).parent() == Some(folder));
        is_own || example_kernel(file).is_some() || self.records.texts.values().any(|trusted| trusted == text)
    }

    /// Trusts what the file holds now. If it cannot be read there is nothing to trust, and its stage says why.
    pub fn trust(&mut self, file: &str) {
        if let Ok(text) = read_kernel(file) {
            self.trust_text(file, &text);
        }
    }

    pub fn trust_text(&mut self, file: &str, text: &str) {
        self.change(|records| {
            records.blamed.remove(file);
            records.texts.insert(file.to_owned(), text.to_owned());
        });
    }

    pub fn blame(&mut self, file: &str) {
        self.change(|records| {
            records.blamed.insert(file.to_owned());
        });
    }

    /// The marker goes when it is dropped, which a crash does not do.
    pub fn mark_running(&self, file: &str) -> Result<NamedTempFile> {
        let mut marker = tempfile::Builder::new().prefix(MARKER_PREFIX).tempfile_in(self.create_folder()?)?;
        marker.as_file().lock()?;
        marker.write_all(file.as_bytes())?;
        // A bad kernel can stop the whole machine.
        platform::sync_to_disk(marker.as_file())?;
        Ok(marker)
    }

    /// Writes a new file that the user may edit, and returns its path.
    pub fn start_kernel(&mut self, text: &str) -> Result<String> {
        let folder = self.create_folder()?;
        let path = (1..)
            .map(|number: u32| folder.join(format!("kernel-{number}.cl")))
            .find(|path| !path.exists())
            .unwrap_or_default();
        save_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
        let file = path.to_string_lossy().into_owned();
        self.trust(&file);
        Ok(file)
    }

    fn create_folder(&self) -> Result<PathBuf> {
        let folder = self.folder.clone().context("there is no folder for kernels")?;
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder)
    }

    /// The records on disk. If they cannot be read, the user is only asked again.
    fn stored(&self) -> Option<TrustRecords> {
        let bytes = fs::read(self.folder.as_ref()?.join("trust.json")).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    /// Changes the records in memory, and those on disk, where other windows may have added their own.
    fn change(&mut self, change: impl Fn(&mut TrustRecords)) {
        change(&mut self.records);
        let mut stored = TrustRecords { version: 2, ..self.stored().unwrap_or_default() };
        change(&mut stored);
        if let Err(error) = self.store(&stored) {
            log::warn!("the kernel will be asked about again: {error:#}");
        }
    }

    fn store(&self, records: &TrustRecords) -> Result<()> {
        let path = self.create_folder()?.join("trust.json");
        save_atomically(&path, |out| Ok(serde_json::to_writer_pretty(out, records)?))
    }
}
