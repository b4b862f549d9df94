//! Copies of the open pattern that outlive a crash.
//!
//! Each window has a slot of two files: the pattern, and a note that it keeps locked while it runs. A
//! note that can be locked by someone else was left by a window that did not close.

use std::fs::{self, File};
use std::io::{Seek as _, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use crate::formats::{self, FileKind, Format, PatternFile};
use crate::life::Cells;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    /// The file that the pattern came from.
    file: Option<PathBuf>,
}

pub struct Slot {
    note_path: PathBuf,
    /// Locked for as long as the slot is held.
    note: File,
}

impl Slot {
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let (note, note_path) =
            tempfile::Builder::new().prefix("window-").suffix(".json").tempfile_in(folder)?.keep()?;
        note.lock()?;
        Ok(Self { note_path, note })
    }

    /// The latest pattern that no running window holds. Those of later releases are left alone.
    pub fn abandoned(folder: &Path) -> Option<Self> {
        let paths = fs::read_dir(folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
        let free = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
            .filter_map(|note_path| {
                let note = File::options().read(true).write(true).open(&note_path).ok()?;
                let is_later = read_note(&note).is_some_and(|note| note.version > VERSION);
                (!is_later && note.try_lock().is_ok()).then_some(Self { note_path, note })
            });
        let dated =
            free.filter_map(|slot| Some((fs::metadata(slot.pattern_path()).ok()?.modified().ok()?, slot)));
        dated.max_by_key(|(time, _)| *time).map(|(_, slot)| slot)
    }

    pub fn pattern_path(&self) -> PathBuf {
        self.note_path.with_extension("pattern")
    }

    pub fn file(&self) -> Option<PathBuf> {
        read_note(&self.note)?.file
    }

    pub fn write(&self, document: &PatternFile, file: Option<&Path>) -> Result<()> {
        let format = if matches!(document.cells, Cells::Tree(_)) { Format::Macrocell } else { Format::Rle };
        formats::save(document, &self.pattern_path(), FileKind { format, gzipped: false })?;
        // In place, since a new file would not be the locked one. A torn note loses only the name.
        let note =
            Note { version: VERSION, file: file.filter(|file| file.to_str().is_some()).map(Path::to_owned) };
        self.note.set_len(0)?;
        (&self.note).rewind()?;
        (&self.note).write_all(&serde_json::to_vec(&note)?).context("cannot write its note")
    }

    pub fn remove(&self) {
        for path in [self.pattern_path(), self.note_path.clone()] {
            fs::remove_file(path).unwrap_or_else(|error| log::info!("an autosave was not removed: {error}"));
        }
    }
}

fn read_note(mut note: &File) -> Option<Note> {
    note.rewind().ok()?;
    serde_json::from_reader(note).ok()
}
