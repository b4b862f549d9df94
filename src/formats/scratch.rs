//! Temporary files and folders, listed so that they can be removed when a signal ends the program.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// `make` must choose a name that nothing else will ever have.
pub fn listed<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    paths.retain(|path| path.exists());
    make().inspect(|made| paths.push(made.as_ref().to_owned()))
}

/// No more can be made while `end` runs.
#[cfg(unix)]
pub fn remove_all_then(end: impl FnOnce()) {
    let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    for path in paths.iter() {
        drop(std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path)));
    }
    end();
}
