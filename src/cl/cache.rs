//! Compiled programs on disk. A damaged binary can crash a driver, so each carries a checksum.

use crate::folders;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher as _};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

const SIGNATURE: &[u8] = b"lifelens kernel 1\n";

/// One file of the cache, named by a hash of its key. It holds a signature, a CRC-32 and the bytes.
///
/// A file is replaced whole, so several processes may share the cache.
pub struct CacheEntry {
    folder: PathBuf,
    name: String,
}

impl CacheEntry {
    /// `None` if the user has no folder for caches.
    pub fn in_user_folder(key: &impl Hash) -> Option<Self> {
        let folder = folders::cache()?.join("kernels");
        Some(Self::new(&folder, key))
    }

    fn new(folder: &Path, key: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        Self { folder: folder.to_owned(), name: format!("{:016x}.bin", hasher.finish()) }
    }

    /// `None` if there is no such file. A damaged one is set aside, and the error is a warning for the user.
    pub fn load(&self) -> Result<Option<Vec<u8>>, String> {
        let path = self.folder.join(&self.name);
        let Ok(bytes) = fs::read(&path) else { return Ok(None) };
        if let Some(rest) = bytes.strip_prefix(SIGNATURE)
            && let Some((checksum, binary)) = rest.split_first_chunk()
            && crc32fast::hash(binary).to_le_bytes() == *checksum
        {
            return Ok(Some(binary.to_vec()));
        }
        let fate = match fs::rename(&path, path.with_extension("damaged")) {
            Ok(()) => "set aside",
            Err(_) => "ignored",
        };
        Err(format!("the cached kernel {} was damaged; it is {fate} and compiled again", path.display()))
    }

    pub fn store(&self, binary: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&[SIGNATURE, &crc32fast::hash(binary).to_le_bytes(), binary].concat())?;
        file.persist(self.folder.join(&self.name))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_entry_with_the_same_key_is_loaded() {
        let folder = tempfile::tempdir().unwrap();
        let entry = CacheEntry::new(folder.path(), &"key");
        entry.store(b"machine code").unwrap();
        assert_eq!(entry.load().unwrap().unwrap(), b"machine code");
        assert_eq!(CacheEntry::new(folder.path(), &"other key").load(), Ok(None));

        let path = folder.path().join(&entry.name);
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert!(entry.load().unwrap_err().contains("set aside"));
            assert_eq!(fs::read(path.with_extension("damaged")).unwrap(), whole[..length]);
        }
    }
}
