//! The user's own looks: a folder with a file for each.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::look_file::{load_look, save_look};
use crate::folders;
use crate::render::Look;
use crate::render::stack::built_in_looks;

/// What the user can do to their own looks, each of which is known by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum GalleryChange {
    Keep(String, Box<Look>),
    Rename { from: String, to: String },
    Delete(String),
}

/// The folder of the user's own looks, where the look `NAME` is the file `NAME.toml`.
///
/// Nothing is cached, so looks that another window has saved are seen. A look is never saved or renamed over
/// another, nor under the name of a built-in one.
pub struct SavedLooks {
    folder: PathBuf,
}

impl SavedLooks {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The folder `looks` among the user's settings.
    pub fn usual() -> Result<Self> {
        Ok(Self::new(folders::config().context("there is no home folder")?.join("looks")))
    }

    /// Every look in order of name. A file that cannot be used is listed with its error, and left where it is.
    pub fn list(&self) -> Vec<(String, Result<Look>)> {
        let Ok(entries) = fs::read_dir(&self.folder) else { return Vec::new() };
        let mut looks = Vec::new();
        for entry in entries.flatten() {
            let file_name = entry.file_name();
            if let Some(name) = file_name.to_str().and_then(|name| name.strip_suffix(".toml")) {
                looks.push((name.to_owned(), load_look(&entry.path())));
            }
        }
        looks.sort_by_cached_key(|(name, _)| name.to_lowercase());
        looks
    }

    pub fn change(&self, change: &GalleryChange) -> Result<()> {
        match change {
            GalleryChange::Keep(name, look) => {
                fs::create_dir_all(&self.folder)
                    .with_context(|| format!("cannot make {}", self.folder.display()))?;
                save_look(look, &self.new_path(name, None)?)
            }
            GalleryChange::Rename { from, to } => {
                let new_path = self.new_path(to, Some(from))?;
                fs::rename(self.path(from), new_path).with_context(|| format!("cannot rename {from}"))
            }
            GalleryChange::Delete(name) => {
                fs::remove_file(self.path(name)).with_context(|| format!("cannot delete {name}"))
            }
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.toml"))
    }

    /// The file for a new name, which no look may have but the one that is renamed from `old_name`. Some file
    /// systems ignore case, so this does too.
    fn new_path(&self, name: &str, old_name: Option<&str>) -> Result<PathBuf> {
        const FORBIDDEN: &str = "/\\:*?\"<>|";
        ensure!(
            !name.is_empty() && !name.contains(|c: char| c.is_control() || FORBIDDEN.contains(c)),
            "a look's name is also its file's, so it cannot be empty or hold any of {FORBIDDEN}"
        );
        let built_in_names = built_in_looks().map(|(name, _)| name.to_owned());
        let saved_names = self.list().into_iter().map(|(name, _)| name);
        let is_taken = built_in_names
            .chain(saved_names)
            .any(|other| Some(other.as_str()) != old_name && other.to_lowercase() == name.to_lowercase());
        ensure!(!is_taken, "there is already a look called {name}");
        Ok(self.path(name))
    }
}
