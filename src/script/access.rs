//! Which files a script may read and write.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context as _, Result};
use etcetera::BaseStrategy as _;
use tempfile::TempDir;

use crate::formats::rule_file::{golly_folders, named_rule_folders, user_rule_folder};
use crate::formats::{scratch, unpack_around};
use crate::library::golly_patterns;

/// Where the user keeps the scripts of the menu.
pub fn scripts_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("lifelens").join("scripts"))
}

/// The user's own, which differ in tests.
#[derive(Clone, Debug, PartialEq)]
pub struct Folders {
    pub data: PathBuf,
    pub rules: PathBuf,
    pub patterns: Vec<PathBuf>,
}

impl Folders {
    pub const DATA: &str = "script-data";

    pub fn usual(patterns: Vec<PathBuf>) -> Result<Self> {
        Ok(Self {
            data: etcetera::choose_base_strategy()?.data_dir().join("lifelens").join(Self::DATA),
            rules: user_rule_folder().context("there is no home folder")?,
            patterns,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
}

pub struct Access {
    pub is_trusted: bool,
    pub folders: Folders,
    /// Where Golly is installed, or else the data folder.
    pub application: PathBuf,
    /// Where relative paths start.
    pub current: PathBuf,
    temporary: TempDir,
    /// Files and whole folders, with their links followed.
    granted: Vec<(PathBuf, Use)>,
}

impl Access {
    /// A script that is in no file has no folder of its own.
    pub fn new(folders: Folders, own: Option<&Path>, is_trusted: bool) -> Result<Self> {
        let temporary = scratch::listed(tempfile::tempdir).context("cannot make a temporary folder")?;
        let golly = golly_patterns().map(|patterns| patterns.with_file_name(""));
        let mut readable = folders.patterns.clone();
        readable.extend(own.map(Path::to_owned));
        readable.extend(golly.iter().flat_map(|golly| [golly.join("Patterns"), golly.join("Scripts")]));
        readable.extend(golly_folders());
        readable.extend(named_rule_folders());
        let writable = [folders.data.clone(), folders.rules.clone(), temporary.path().to_owned()];
        let mut access = Self {
            is_trusted,
            application: golly.unwrap_or_else(|| folders.data.clone()),
            current: own.unwrap_or(&folders.data).to_owned(),
            folders,
            temporary,
            granted: Vec::new(),
        };
        readable.iter().for_each(|folder| access.grant(folder, Use::Read));
        writable.iter().for_each(|folder| access.grant(folder, Use::Write));
        Ok(access)
    }

    pub fn temporary(&self) -> &Path {
        self.temporary.path()
    }

    /// A script whose path goes on into a zip runs from a temporary copy of all that the zip holds.
    pub fn unpacked(&mut self, script: PathBuf) -> Result<PathBuf> {
        let Some(copy) = unpack_around(&script, &self.temporary().join("zip"))? else { return Ok(script) };
        self.current = copy.with_file_name("");
        Ok(copy)
    }

    pub fn grant(&mut self, path: &Path, way: Use) {
        self.granted.extend(followed(path).map(|path| (path, way)));
    }

    /// `path` is absolute.
    pub fn allows(&self, path: &Path, way: Use) -> bool {
        let covers = |path: PathBuf| {
            self.granted
                .iter()
                .any(|(place, most)| path.starts_with(place) && (way == Use::Read || *most == way))
        };
        self.is_trusted || followed(path).is_some_and(covers)
    }

    /// Whether the path is that of a granted folder itself, which is not the script's to move or remove.
    pub fn is_granted_folder(&self, path: &Path) -> bool {
        path.is_dir()
            && followed(path).is_some_and(|path| self.granted.iter().any(|granted| granted.0 == path))
    }
}

/// Where a path really leads, although its end may not exist yet. `None` where that cannot be told.
fn followed(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| fs::symlink_metadata(part).is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
    Some(fs::canonicalize(existing).ok().filter(|_| is_plain)?.join(rest))
}
