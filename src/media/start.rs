//! The first bytes of a file.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

/// Reads no further than `max_bytes` bytes, whatever the file is.
pub fn read_start(path: &Path, max_bytes: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
