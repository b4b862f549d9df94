//! Compiled programs on disk. A damaged binary can crash a driver, so each carries a checksum.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher as _};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy as _;

const SIGNATURE: &[u8] = b"lifelens kernel 1\n";

pub struct Entry {
    folder: PathBuf,
    name: String,
}

impl Entry {
    pub fn in_user_folder(key: &impl Hash) -> Option<Self> {
        Some(Self::new(&etcetera::choose_base_strategy().ok()?.cache_dir().join("lifelens/kernels"), key))
    }

    fn new(folder: &Path, key: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        Self { folder: folder.to_owned(), name: format!("{:016x}.bin", hasher.finish()) }
    }

    pub fn load(&self) -> Option<Vec<u8>> {
        let path = self.folder.join(&self.name);
        let bytes = fs::read(&path).ok()?;
        let parts = bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
        let binary = parts.filter(|(checksum, binary)| crc32fast::hash(binary).to_le_bytes() == **checksum);
        if binary.is_none() && fs::rename(&path, path.with_extension("damaged")).is_ok() {
            log::warn!(
                "the cached kernel {} was damaged; it is set aside and compiled again",
                path.display()
            );
        }
        binary.map(|(_, binary)| binary.to_vec())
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
        let entry = Entry::new(folder.path(), &"key");
        entry.store(b"machine code").unwrap();
        assert_eq!(entry.load().unwrap(), b"machine code");
        assert_eq!(Entry::new(folder.path(), &"other key").load(), None);

        let path = folder.path().join(&entry.name);
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert_eq!(entry.load(), None);
            assert_eq!(fs::read(path.with_extension("damaged")).unwrap(), whole[..length]);
        }
    }
}
