//! Saving that leaves either the old file or the whole new one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use tempfile::NamedTempFile;

use crate::platform::{self, retry_while_locked};

/// The longest chain of symbolic links that is followed, which is as long as Linux allows.
const MAX_LINKS: usize = 40;

/// Has `write` fill a temporary file beside the target, and renames that over the target once it is complete. A
/// symbolic link stays a link, and an old file's permissions are kept. A device or a pipe is written directly.
pub fn save_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    replace(path, write).with_context(|| format!("cannot save {}", path.display()))
}

/// As `save_atomically`, for another program that needs a path to write to. `write` is given the temporary file's.
/// That is hidden, so on Windows it can be opened only in a way that does not truncate it.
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

/// Puts a finished file on the same file system at `path`. What it replaces keeps its links and its permissions, as
/// in a save.
pub fn move_into_place(finished: &Path, path: &Path) -> anyhow::Result<()> {
    if path.symlink_metadata().is_err() {
        return retry_while_locked(|| fs::rename(finished, path))
            .with_context(|| format!("cannot save {}", path.display()));
    }
    save_atomically(path, |out| {
        io::copy(&mut File::open(finished)?, out)?;
        Ok(())
    })
}

/// Finds what would stop a save, before the work that leads up to it.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    prepare(path).with_context(|| format!("cannot save {}", path.display()))?;
    Ok(())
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
    platform::sync_to_disk(temporary.as_file())?;
    // A rename that fails hands the file back for the next attempt.
    let mut waiting = Some(temporary);
    retry_while_locked(|| {
        let temporary = waiting.take().expect("only a failed attempt is repeated");
        if let Err(failure) = temporary.persist(target) {
            waiting = Some(failure.file);
            return Err(failure.error);
        }
        Ok(())
    })?;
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
            retry_while_locked(|| OpenOptions::new().write(true).open(path))?;
            // On Windows the permissions are the attributes, and would make the temporary file visible.
            cfg!(unix).then(|| old.permissions())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let target = through_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let mut options = OpenOptions::new();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    if let Some(permissions) = &permissions {
        // The new file is never open to more people than the old one was.
        use std::os::unix::fs::{OpenOptionsExt as _, PermissionsExt as _};
        options.mode(permissions.mode());
    }
    // Opened here because tempfile's own files ignore the umask and name themselves in errors.
    let temporary = super::scratch::listed(|| {
        tempfile::Builder::new().prefix(".lifelens-").make_in(folder, |path| options.open(path))
    })?;
    platform::set_hidden(temporary.path());
    if let Some(permissions) = permissions {
        // This gives back what the umask took. A network folder may refuse, since it decides them itself.
        drop(temporary.as_file().set_permissions(permissions));
    }
    Ok(Some((temporary, target)))
}

/// Unlike `canonicalize`, follows a link whose target does not exist yet.
fn through_links(path: &Path) -> anyhow::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("too many symbolic links")
}

/// Opens a file that only serves as a lock, and makes it if need be. Windows cannot lock one that is open only for
/// appending, and may refuse to truncate one that another window has locked.
pub fn open_for_locking(path: &Path) -> io::Result<File> {
    retry_while_locked(|| File::options().read(true).write(true).create(true).truncate(false).open(path))
}
