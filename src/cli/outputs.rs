//! The one check, before any work, that a command's results destroy nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use crate::formats::check_writable;
use crate::media::{self, Medium};

#[derive(Clone, Copy, Debug, Args)]
pub struct Overwrite {
    /// Let a result replace an input, or a file whose name lifelens chose, as in a folder or numbered frames
    #[arg(long)]
    overwrite: bool,
}

impl Overwrite {
    /// A guard for a command that reads `inputs`. Those that name no file, such as apgcodes, do no harm.
    pub fn protecting<'a>(self, inputs: impl IntoIterator<Item = &'a Path>) -> OutputGuard {
        let file_of = |input: &'a Path| if input == "-" { Path::new("/dev/stdin") } else { input };
        let inputs = inputs.into_iter().map(file_of).filter_map(plain_file).collect();
        OutputGuard { inputs, may_overwrite: self.overwrite }
    }
}

/// Decides where a command may write.
///
/// A file that the user has named as the output is replaced, as a shell would replace it, unless the command also
/// reads it. A file whose name lifelens chose is not, since the user never said that it could go.
pub struct OutputGuard {
    /// The files that the command reads, each as `plain_file` gives it.
    inputs: HashSet<PathBuf>,
    may_overwrite: bool,
}

impl OutputGuard {
    /// Checks a name that the user gave.
    pub fn check_named(&self, path: &Path) -> Result<()> {
        ensure!(
            self.may_overwrite || !self.is_input(path),
            "{} is an input, and the result would replace it; choose another name, or add --overwrite",
            path.display()
        );
        check_writable(path)
    }

    /// Checks a name that lifelens chose.
    pub fn check_chosen(&self, path: &Path) -> Result<()> {
        if !self.may_overwrite && path.symlink_metadata().is_ok() {
            bail!("{} would be replaced; choose another name or folder, or add --overwrite", path.display());
        }
        Ok(())
    }

    /// Checks the name that the user gave to a picture or a film. It may stand for numbered frames.
    pub fn check_picture(&self, path: &Path) -> Result<Medium> {
        let medium = Medium::prepare(path)?;
        match media::existing_frames(path).first() {
            Some(frame) => self.check_chosen(frame)?,
            None => self.check_named(path)?,
        }
        Ok(medium)
    }

    pub fn is_input(&self, path: &Path) -> bool {
        plain_file(path).is_some_and(|file| self.inputs.contains(&file))
    }
}

/// The one name of a file, whatever links lead to it. `None` for a terminal or a pipe, which writing does not destroy.
fn plain_file(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|file| file.is_file())
}

/// Whether the two would be saved in one place. Neither need exist.
pub fn is_same_place(first: &Path, second: &Path) -> bool {
    let place = place_of(first);
    place.is_some() && place == place_of(second)
}

/// The real path of a file or, if it does not exist yet, its name in the real path of its folder.
fn place_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    if let Ok(existing) = path.canonicalize() {
        return Some(existing);
    }
    let folder = path.parent()?.canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}
