//! Temporary files and folders, listed so that they can be removed when a signal ends the program.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has `make` create a temporary file or folder, and lists its path. Whatever is at a listed path may be removed, so
/// `make` must choose a name that nothing else will ever have.
pub fn listed<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    paths.retain(|path| path.exists());
    let made = make()?;
    paths.push(made.as_ref().to_owned());
    Ok(made)
}

/// Removes all that is listed, and calls `end`. Nothing more can be made until that returns.
pub fn remove_all_then(end: impl FnOnce()) {
    let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    for path in paths.iter() {
        if std::fs::remove_file(path).is_err() {
            // The program is ending, so nothing can be done about a failure.
            drop(std::fs::remove_dir_all(path));
        }
    }
    end();
}
