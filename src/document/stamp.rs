//! Tells whether a file still holds what it did, and reads it for that only when it may not.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// Beyond so many files, all known stamps are forgotten. That only costs a reading of each.
const MAX_KNOWN_FILES: usize = 100_000;

/// Tells one content of a file from another. Its time would not: tools both keep that and change it for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    length: u64,
    checksum: u32,
}

/// What the file system says of a file. While this stays the same, so do the file's contents.
#[derive(Clone, Copy, PartialEq)]
struct Attributes {
    length: u64,
    modified: SystemTime,
    /// When anything about the file last changed. On Unix, no tool can set this back.
    changed: SystemTime,
    /// The device and the inode, where the system has those.
    identity: [u64; 2],
}

#[cfg(test)]
thread_local!(static READINGS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

/// The stamp of each file that has been read, with its attributes at that time.
fn known_stamps() -> MutexGuard<'static, HashMap<PathBuf, (Attributes, Stamp)>> {
    static KNOWN: LazyLock<Mutex<HashMap<PathBuf, (Attributes, Stamp)>>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stamp {
    /// The stamp of a file, which is read only if its attributes have changed since it last was.
    pub fn of(path: &Path) -> Option<Self> {
        let attributes = Attributes::of(&path.metadata().ok()?);
        let known = known_stamps().get(path).copied();
        match known {
            Some((known_attributes, stamp)) if Some(known_attributes) == attributes => Some(stamp),
            _ => Self::by_reading(path),
        }
    }

    /// Reads a file to stamp it. Only a plain file is read, because reading would empty a pipe.
    pub fn by_reading(path: &Path) -> Option<Self> {
        let start = SystemTime::now();
        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        let stamp = Self::of_contents(File::open(path).ok()?)?;
        let mut known = known_stamps();
        if known.len() >= MAX_KNOWN_FILES {
            known.clear();
        }
        match Attributes::of(&metadata).filter(|attributes| attributes.show_writes_after(start)) {
            Some(attributes) => known.insert(path.to_owned(), (attributes, stamp)),
            None => known.remove(path),
        };
        Some(stamp)
    }

    /// How many files this thread has read.
    #[cfg(all(test, unix))]
    pub fn readings() -> usize {
        READINGS.get()
    }

    fn of_contents(file: File) -> Option<Self> {
        #[cfg(test)]
        READINGS.set(READINGS.get() + 1);
        let mut file = BufReader::with_capacity(1 << 16, file);
        let mut hasher = crc32fast::Hasher::new();
        let mut length = 0;
        loop {
            let bytes = file.fill_buf().ok()?;
            let count = bytes.len();
            if count == 0 {
                return Some(Self { length, checksum: hasher.finalize() });
            }
            hasher.update(bytes);
            file.consume(count);
            length += count as u64;
        }
    }
}

impl Attributes {
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt as _;

        let seconds = metadata.ctime().try_into().ok()?;
        let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok()?,
            changed: SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))?,
            identity: [metadata.dev(), metadata.ino()],
        })
    }

    /// Here a tool can set every time back, so a file that is quick to read is given no attributes to be trusted.
    #[cfg(not(unix))]
    fn of(metadata: &Metadata) -> Option<Self> {
        const MAX_BYTES_ALWAYS_READ: u64 = 1 << 20;
        let modified = metadata.modified().ok()?;
        let length = metadata.len();
        (length > MAX_BYTES_ALWAYS_READ).then_some(Self {
            length,
            modified,
            changed: modified,
            identity: [0; 2],
        })
    }

    /// Whether any write after `time` would give other attributes. A file system's clock moves in ticks, and a second
    /// write within the tick of the last one leaves the times as they were.
    fn show_writes_after(&self, time: SystemTime) -> bool {
        let since_epoch = self.changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let counts_whole_seconds = since_epoch.subsec_nanos() == 0;
        let tick = if counts_whole_seconds { Duration::from_secs(2) } else { Duration::from_millis(50) };
        time.duration_since(self.changed).is_ok_and(|age| age > tick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_are_trusted_only_once_the_clock_of_the_file_system_has_moved_on() {
        let at = |milliseconds| SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds);
        for (changed, read, is_trusted) in [
            (5001, 5010, false),
            (5001, 5100, true),
            (5000, 6900, false),
            (5000, 7100, true),
            (9001, 5000, false),
        ] {
            let attributes =
                Attributes { length: 1, modified: at(0), changed: at(changed), identity: [0; 2] };
            assert_eq!(attributes.show_writes_after(at(read)), is_trusted, "{changed}, {read}");
        }
    }
}
