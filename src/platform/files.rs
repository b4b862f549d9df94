//! Files that other programs hold, that must reach the disk, or that lie on other machines.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, Prefix};
use std::time::{Duration, Instant};

/// How long a file that another program holds is waited for.
const MAX_WAIT: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Repeats an attempt to open or rename a file while another program holds it. On Windows, virus scanners, the search
/// index and sync clients all open a new file for a moment.
pub fn retry_while_locked<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry_while(is_locked, attempt)
}

fn retry_while<T>(
    is_transient: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_transient(&error) && start.elapsed() < MAX_WAIT => {
                std::thread::sleep(RETRY_INTERVAL)
            }
            outcome => return outcome,
        }
    }
}

/// A rename over a held file is refused as if for lack of rights, so that counts too.
fn is_locked(error: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const ERROR_LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION)
        )
}

/// Hides a file or a folder on Windows, if it can. Elsewhere a dot at the start of its name does that.
#[cfg_attr(windows, expect(unsafe_code, reason = "the standard library cannot change attributes"))]
pub fn set_hidden(path: &Path) {
    #[cfg(windows)]
    {
        use std::os::windows::ffi::OsStrExt as _;

        use windows_sys::Win32::Storage::FileSystem::{FILE_ATTRIBUTE_HIDDEN, SetFileAttributesW};
        let name: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
        // SAFETY: the name ends in zero, and outlives the call.
        unsafe { SetFileAttributesW(name.as_ptr(), FILE_ATTRIBUTE_HIDDEN) };
    }
    #[cfg(not(windows))]
    let _ = path;
}

/// Waits until what was written is on the disk, as far as the file system can promise that.
pub fn sync_to_disk(file: &File) -> io::Result<()> {
    let outcome = file.sync_all();
    // A Mac's `sync_all` is F_FULLFSYNC, which only some file systems have. A shared folder still takes a plain fsync.
    #[cfg(target_os = "macos")]
    let outcome = outcome.or_else(|error| match error.raw_os_error() {
        Some(libc::ENOTSUP | libc::EOPNOTSUPP | libc::ENOTTY | libc::EINVAL) => Ok(rustix::fs::fsync(file)?),
        _ => Err(error),
    });
    match outcome {
        // Some network folders cannot be asked to sync at all.
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Ok(()),
        outcome => outcome,
    }
}

/// The shared folder or the device that a path leads to, unless one of the `known` paths is there too. No file is touched.
///
/// Windows offers the user's credentials to any machine whose files are so much as looked for. So a path that a script or
/// a stranger's file names must pass this first.
pub fn foreign_host<'a>(path: &Path, known: impl IntoIterator<Item = &'a Path>) -> Option<String> {
    let host = host_of(path)?;
    let is_known = known.into_iter().filter_map(host_of).any(|other| other.eq_ignore_ascii_case(&host));
    if is_known { None } else { Some(host) }
}

fn host_of(path: &Path) -> Option<String> {
    // Rust hands the kernel's own form, as in `\??\UNC\host`, to Windows unchanged, but has no prefix for it.
    if cfg!(windows) && path.as_os_str().as_encoded_bytes().starts_with(br"\??\") {
        return Some(path.display().to_string());
    }
    // This brings each other spelling of a share, and the reserved names of devices, into their usual forms.
    let whole = std::path::absolute(path).ok()?;
    let Component::Prefix(prefix) = whole.components().next()? else { return None };
    match prefix.kind() {
        Prefix::Disk(_) | Prefix::VerbatimDisk(_) => None,
        Prefix::UNC(host, share) | Prefix::VerbatimUNC(host, share) => {
            Some(format!(r"\\{}\{}", host.display(), share.display()))
        }
        Prefix::Verbatim(_) | Prefix::DeviceNS(_) => Some(whole.display().to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_that_may_pass_is_tried_again() {
        let mut errors = vec![ErrorKind::NotFound, ErrorKind::ResourceBusy, ErrorKind::ResourceBusy];
        let is_busy = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
        let outcome: io::Result<()> = retry_while(is_busy, || Err(errors.pop().unwrap().into()));
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::NotFound);
    }
}
