//! Which files a script may read and write.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context as _, Result};
use tempfile::TempDir;

use super::grants::{FileUse, Grant, GrantScope};
use crate::folders;
use crate::formats::rule_file::{
    RuleSearch, RuleSource, golly_folders, named_rule_folders, user_rule_folder,
};
use crate::formats::{scratch, unpack_around};
use crate::library::golly_patterns;
use crate::platform;

/// Where the user keeps the scripts of the menu.
pub fn scripts_folder() -> Option<PathBuf> {
    Some(folders::config()?.join("scripts"))
}

/// The user's folders that scripts work with. Tests give others.
#[derive(Clone, Debug, PartialEq)]
pub struct Folders {
    /// Where scripts keep files from one run to the next.
    pub data: PathBuf,
    pub rules: PathBuf,
    /// The folders that the user has added to the library.
    pub patterns: Vec<PathBuf>,
}

impl Folders {
    pub const DATA: &str = "script-data";

    pub fn usual(patterns: Vec<PathBuf>) -> Result<Self> {
        Ok(Self {
            data: folders::data().context("there is no home folder")?.join(Self::DATA),
            rules: user_rule_folder().context("there is no home folder")?,
            patterns,
        })
    }
}

/// The folders of one run of a script, and the grants that it holds.
///
/// A path is always judged by where it really leads, so neither a link nor `..` takes a script further. This type
/// only decides. `permission` asks the user about whatever it does not allow.
pub struct FileAccess {
    pub is_trusted: bool,
    pub folders: Folders,
    /// Where Golly is installed, or else the data folder.
    pub application: PathBuf,
    /// Where relative paths start.
    pub current: PathBuf,
    temporary: TempDir,
    grants: Vec<Grant>,
}

impl FileAccess {
    /// `own` is the folder that the script lies in. A script that is in no file has none.
    pub fn new(folders: Folders, own: Option<&Path>, is_trusted: bool) -> Result<Self> {
        let temporary = scratch::listed(tempfile::tempdir).context("cannot make a temporary folder")?;
        let golly = golly_patterns().map(|patterns| patterns.with_file_name(""));
        let mut access = Self {
            is_trusted,
            application: golly.clone().unwrap_or_else(|| folders.data.clone()),
            current: own.unwrap_or(&folders.data).to_owned(),
            folders: folders.clone(),
            temporary,
            grants: Vec::new(),
        };
        let temporary = access.temporary().to_owned();
        access.grant(&temporary, GrantScope::Scratch);
        access.grant(&folders.data, GrantScope::Scratch);
        access.grant(&folders.rules, GrantScope::Patterns);
        if let Some(own) = own {
            access.grant(own, GrantScope::Beside);
        }
        for folder in folders.patterns.iter().chain(&named_rule_folders()) {
            access.grant(folder, GrantScope::Patterns);
        }
        for folder in golly_folders() {
            access.grant(&folder, GrantScope::Installed);
        }
        if let Some(golly) = golly {
            access.grant(&golly.join("Patterns"), GrantScope::Installed);
            access.grant(&golly.join("Scripts"), GrantScope::Installed);
        }
        Ok(access)
    }

    pub fn temporary(&self) -> &Path {
        self.temporary.path()
    }

    /// The file to run. A script whose path goes on into a zip runs from a temporary copy of all that the zip holds.
    pub fn unpacked(&mut self, script: PathBuf) -> Result<PathBuf> {
        let Some(copy) = unpack_around(&script, &self.temporary().join("zip"))? else { return Ok(script) };
        self.current = copy.with_file_name("");
        Ok(copy)
    }

    pub fn grant(&mut self, path: &Path, scope: GrantScope) {
        if let Some(place) = real_path_of(path) {
            self.grants.push(Grant { place, scope });
        }
    }

    /// Lets the script go on changing a file that it is about to make.
    pub fn note_new_file(&mut self, path: &Path) {
        // A script may make thousands of scratch files, and those need no grant each.
        if !path.exists() && !self.allows(path, FileUse::Remove) {
            self.grant(path, GrantScope::File);
        }
    }

    /// The other machine that a path leads to, unless the script already has leave to use something there.
    pub fn foreign_host(&self, path: &Path) -> Option<String> {
        platform::foreign_host(path, self.grants.iter().map(|grant| grant.place.as_path()))
    }

    /// Whether the script may use this absolute path in this way, without a question to the user.
    pub fn allows(&self, path: &Path, wanted: FileUse) -> bool {
        if self.is_trusted {
            return true;
        }
        let Some(path) = affected_by(path, wanted) else { return false };
        self.grants.iter().any(|grant| grant.allows(&path, wanted))
            || wanted == FileUse::Write && self.is_new_rule(&path)
    }

    /// Whether a listing of a folder may name this entry of it.
    pub fn shows(&self, folder: &Path, entry: &Path) -> bool {
        let wanted = if entry.is_dir() { FileUse::List } else { FileUse::Read };
        if self.allows(entry, wanted) {
            return true;
        }
        let Some(folder) = real_path_of(folder) else { return false };
        self.grants.iter().any(|grant| grant.shows_all_in(&folder))
    }

    /// The name of the rule that a file would hold, if the file is in the user's rule folder.
    pub fn rule_at(&self, real_path: &Path) -> Option<String> {
        let is_in_folder = real_path.parent() == Some(&real_path_of(&self.folders.rules)?);
        let name = real_path.file_stem()?.to_string_lossy().into_owned();
        (is_in_folder && RuleSource::is_named_as_one(real_path)).then_some(name)
    }

    /// Whether the file would add a rule to the user's folder. One that would take the place of a rule from elsewhere,
    /// such as `WireWorld`, does not count.
    fn is_new_rule(&self, real_path: &Path) -> bool {
        let Some(name) = self.rule_at(real_path) else { return false };
        let mut search = RuleSearch::default();
        search.add_folder(self.folders.rules.clone());
        !real_path.exists() && !search.knows(&name)
    }
}

/// The real path of what this use of `path` reads or changes. Removing a link removes the link and not its target.
pub fn affected_by(path: &Path, wanted: FileUse) -> Option<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if wanted == FileUse::Remove && path.is_symlink() => {
            Some(real_path_of(folder)?.join(name))
        }
        _ => real_path_of(path),
    }
}

/// Where a path really leads, although its end may not exist yet. `None` where that cannot be told.
fn real_path_of(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| fs::symlink_metadata(part).is_ok())?;
    let mut real = dunce::canonicalize(existing).ok()?;
    for part in path.strip_prefix(existing).ok()?.components() {
        let Component::Normal(name) = part else { return None };
        real.push(name);
    }
    Some(real)
}
