//! A document's file, and what it held when we last read or wrote it.

use std::io;
use std::path::{Path, PathBuf};

use super::Stamp;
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
        let path = std::path::absolute(path)?;
        Ok(Self {
            rewritable: None,
            generation: Generation::default(),
            rule: None,
            needs_rule_file: false,
            stamp: Stamp::by_reading(&path),
            path,
        })
    }

    /// Whether this is the file, by whatever links the two paths lead to it.
    pub fn is_at(&self, path: &Path) -> bool {
        real_path(&self.path) == real_path(path)
    }

    /// Whether the file holds something else now. It is not read while the file system says that it is the same.
    pub fn has_changed(&self) -> bool {
        self.differs_from(Stamp::of(&self.path))
    }

    /// As `has_changed`, but the file is always read, so that a save which would destroy a change relies on nothing else.
    pub fn has_other_contents(&self) -> bool {
        self.differs_from(Stamp::by_reading(&self.path))
    }

    /// A file that is gone holds nothing that a save could destroy.
    fn differs_from(&self, stamp: Option<Stamp>) -> bool {
        stamp.is_some() && stamp != self.stamp
    }
}

/// The path with its links followed, or only made absolute if there is no such file.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).ok()
}
