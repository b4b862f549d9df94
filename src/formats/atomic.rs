//! Saving that leaves either the old file or the whole new one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub fn save_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    replace(path, write).with_context(|| format!("cannot save {}", path.display()))
}

/// For another program, which writes to the path that it is given: that of a temporary file beside the target.
pub fn save_atomically_by_name(
    path: &Path,
    write: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let replace = || {
        let (temporary, target) = prepare(path)?.context("it is not a plain file")?;
        write(temporary.path())?;
        commit(temporary, &target)
    };
    replace().with_context(|| format!("cannot save {}", path.display()))
}

/// Finds what would stop a save, before the work that leads up to it.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    prepare(path).map(drop).with_context(|| format!("cannot save {}", path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let fill = |file: &File| -> anyhow::Result<()> {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    let Some((temporary, target)) = prepare(path)? else {
        return fill(&OpenOptions::new().write(true).open(path)?);
    };
    fill(temporary.as_file())?;
    commit(temporary, &target)
}

fn commit(temporary: NamedTempFile, target: &Path) -> anyhow::Result<()> {
    temporary.as_file().sync_all()?;
    temporary.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}

/// A temporary file and the path that it will replace. `None` for a device or a pipe, which a rename would destroy.
fn prepare(path: &Path) -> anyhow::Result<Option<(NamedTempFile, PathBuf)>> {
    let permissions = match fs::metadata(path) {
        Ok(old) if old.is_dir() => bail!("it is a folder"),
        Ok(old) if !old.is_file() => return Ok(None),
        Ok(old) => {
            ensure!(!old.permissions().readonly(), "the file is read-only");
            // A rename asks only the folder, so ask whether this user may write the file itself.
            OpenOptions::new().write(true).open(path)?;
            Some(old.permissions())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let target = through_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    // Opened here because tempfile's own files ignore the umask and name themselves in errors.
    let temporary = super::scratch::listed(|| {
        tempfile::Builder::new().prefix(".lifelens-").make_in(folder, |path| File::create_new(path))
    })?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(Some((temporary, target)))
}

/// Unlike `canonicalize`, follows a link whose target does not exist yet.
fn through_links(path: &Path) -> anyhow::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("too many symbolic links")
}
