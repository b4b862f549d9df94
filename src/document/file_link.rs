//! A document's file, and what it held when we last read or wrote it.

use std::fs::{self, File};
use std::io::{self, BufRead as _, BufReader};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats::FileKind;
use crate::life::{Generation, Rule};

/// The file that a document came from or was saved to, with what it takes to read it again and to notice that another
/// program has changed it.
#[derive(Clone, Debug, PartialEq)]
pub struct FileLink {
    /// An absolute path.
    pub path: PathBuf,
    /// The form in which a save may replace the file, if that loses nothing that it holds.
    pub rewritable: Option<FileKind>,
    /// The generation that the file holds.
    pub generation: Generation,
    /// The rule that it was opened under, in place of its own.
    pub rule: Option<Rule>,
    /// Its rule came from another file, which may go away.
    pub needs_rule_file: bool,
    /// What the file held when it was last read or written. `None` if it is no plain file or could not be read.
    pub stamp: Option<Stamp>,
}

impl FileLink {
    /// Links to a file that is about to be read, or has just been written.
    pub fn new(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: std::path::absolute(path)?,
            rewritable: None,
            generation: Generation::default(),
            rule: None,
            needs_rule_file: false,
            stamp: Stamp::of(path),
        })
    }

    /// Whether this is the file, by whatever links the two paths lead to it.
    pub fn is_at(&self, path: &Path) -> bool {
        let real = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
        real(&self.path) == real(path)
    }

    /// Whether the file holds something else now. One that is gone holds nothing that a save could destroy.
    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.path).is_some_and(|stamp| Some(stamp) != self.stamp)
    }
}

/// Tells one content of a file from another. Its time would not: tools both keep that and change it for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    length: u64,
    checksum: u32,
}

impl Stamp {
    /// Reads a file to stamp it. Only a plain file is read, because reading would empty a pipe.
    pub fn of(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).ok()?);
        let mut hasher = crc32fast::Hasher::new();
        let mut length = 0;
        loop {
            let bytes = file.fill_buf().ok()?;
            let count = bytes.len();
            if count == 0 {
                return Some(Self { length, checksum: hasher.finalize() });
            }
            hasher.update(bytes);
            file.consume(count);
            length += count as u64;
        }
    }
}
