//! The kinds of file that can be written.

use std::path::Path;

use anyhow::bail;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Macrocell,
}

/// How a pattern is saved: its format, and whether it is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    pub format: Format,
    pub gzipped: bool,
}

impl FileKind {
    pub const RLE: Self = Self { format: Format::Rle, gzipped: false };

    /// The kind that a file's extension asks for, in any letter case.
    pub fn of_path(path: &Path) -> anyhow::Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let without_gz = name.strip_suffix(".gz");
        let format = match without_gz.unwrap_or(&name).rsplit_once('.') {
            Some((_, "rle")) => Format::Rle,
            Some((_, "cells")) => Format::Plaintext,
            Some((_, "mc")) => Format::Macrocell,
            _ => bail!(
                "cannot tell the format of {}: end the name in .rle, .cells or .mc, and add .gz to compress",
                path.display()
            ),
        };
        Ok(Self { format, gzipped: without_gz.is_some() })
    }
}
