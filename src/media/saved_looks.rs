//! The user's own looks: a folder with a file for each.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::look_file::{load_look, save_look};
use crate::folders;
use crate::render::Look;
use crate::render::stack::built_in_looks;

#[derive(Clone, Debug, PartialEq)]
pub enum GalleryChange {
    Keep(String, Box<Look>),
    Rename { from: String, to: String },
    Delete(String),
}

pub struct SavedLooks {
    folder: PathBuf,
}

impl SavedLooks {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn usual() -> Result<Self> {
        Ok(Self::new(folders::config().context("there is no home folder")?.join("looks")))
    }

    /// By name. A file that cannot be used is left where it is.
    pub fn list(&self) -> Vec<(String, Result<Look>)> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let named = |path: PathBuf| {
            Some((path.file_name()?.to_str()?.strip_suffix(".toml")?.to_owned(), load_look(&path)))
        };
        let mut looks: Vec<_> = paths.filter_map(named).collect();
        looks.sort_by_cached_key(|(name, _)| name.to_lowercase());
        looks
    }

    pub fn change(&self, change: &GalleryChange) -> Result<()> {
        match change {
            GalleryChange::Keep(name, look) => {
                fs::create_dir_all(&self.folder)
                    .with_context(|| format!("cannot make {}", self.folder.display()))?;
                save_look(look, &self.new_path(name, "")?)
            }
            GalleryChange::Rename { from, to } => fs::rename(self.path(from), self.new_path(to, from)?)
                .with_context(|| format!("cannot rename {from}")),
            GalleryChange::Delete(name) => {
                fs::remove_file(self.path(name)).with_context(|| format!("cannot delete {name}"))
            }
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.toml"))
    }

    /// For a name that no look but `own` has. Some file systems ignore case, so this does too.
    fn new_path(&self, name: &str, own: &str) -> Result<PathBuf> {
        const FORBIDDEN: &str = "/\\:*?\"<>|";
        ensure!(
            !name.is_empty() && !name.contains(|c: char| c.is_control() || FORBIDDEN.contains(c)),
            "a look's name is also its file's, so it cannot be empty or hold any of {FORBIDDEN}"
        );
        let mut others =
            built_in_looks().map(|look| look.0.to_owned()).chain(self.list().into_iter().map(|look| look.0));
        ensure!(
            !others.any(|other| other != own && other.to_lowercase() == name.to_lowercase()),
            "there is already a look called {name}"
        );
        Ok(self.path(name))
    }
}
