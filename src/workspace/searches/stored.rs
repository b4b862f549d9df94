//! The searches on disk: one JSON file for each rule and symmetry.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::subject::SearchSubject;
use crate::analysis::{SearchTotals, Soups};
use crate::formats::save_atomically;

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredSearch<T> {
    version: u32,
    rule: String,
    symmetry: String,
    root: String,
    totals: T,
}

/// The folder of searches. Without one, nothing is stored and nothing is found.
pub struct SearchStore(pub Option<PathBuf>);

impl SearchStore {
    /// The name has a hash of the rule, whose own name may be too long for a file or hold a slash.
    fn path(&self, subject: &SearchSubject) -> Option<PathBuf> {
        let digest = Sha256::digest(subject.rule.to_string());
        let hash: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        Some(self.0.as_ref()?.join(format!("{hash}-{}.json", subject.symmetry)))
    }

    pub fn load(&self, subject: &SearchSubject) -> Result<Option<(Soups, SearchTotals)>> {
        let Some(path) = self.path(subject) else { return Ok(None) };
        let read = || {
            let bytes = match std::fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                bytes => bytes?,
            };
            let Versioned { version } = serde_json::from_slice(&bytes)?;
            ensure!(version <= VERSION, "a newer lifelens wrote it");
            let stored: StoredSearch<SearchTotals> = serde_json::from_slice(&bytes)?;
            Ok(Some((Soups::new(&subject.rule, subject.symmetry, stored.root)?, stored.totals)))
        };
        read().with_context(|| format!("cannot read the search in {}", path.display()))
    }

    /// Writes nothing if another window has stored more soups meanwhile.
    pub fn save(&self, soups: &Soups, totals: &SearchTotals) -> Result<()> {
        let subject = SearchSubject::of(soups);
        let (Some(folder), Some(path)) = (&self.0, self.path(&subject)) else { return Ok(()) };
        if self.load(&subject)?.is_some_and(|(_, stored)| stored.soups >= totals.soups) {
            return Ok(());
        }
        let stored = StoredSearch {
            version: VERSION,
            rule: subject.rule.to_string(),
            symmetry: subject.symmetry.to_string(),
            root: soups.root().to_owned(),
            totals,
        };
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        save_atomically(&path, |out| Ok(serde_json::to_writer(out, &stored)?))
    }

    pub fn delete(&self, subject: &SearchSubject) -> Result<()> {
        let Some(path) = self.path(subject).filter(|path| path.exists()) else { return Ok(()) };
        std::fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))
    }
}
