//! The large parts of a stored document, and where they go.

use std::any::Any;
use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Weak;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// How the JSON refers to a large part. Each variant but the first holds the number of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blob {
    /// A few tiles, in base64.
    Inline(String),
    Tiles(u64),
    Tree(u64),
    Photo(u64),
    /// The points of a warp's coordinate grid.
    Grid(u64),
    /// A part that seldom changes, in JSON. It may name other blobs.
    Part(u64),
}

impl Blob {
    pub fn file_name(&self) -> Option<String> {
        Some(match self {
            Self::Inline(_) => return None,
            Self::Tiles(number) => format!("{number}.tiles"),
            Self::Tree(number) => format!("{number}.mc"),
            Self::Photo(number) => format!("{number}.png"),
            Self::Grid(number) => format!("{number}.grid"),
            Self::Part(number) => format!("{number}.part"),
        })
    }
}

/// Where blobs are written: an autosave's folder, or a project's zip.
pub trait BlobSink {
    fn put(&mut self, name: &str, write: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()>;
}

/// Where blobs are read from.
pub trait BlobSource {
    fn open(&mut self, name: &str) -> Result<Box<dyn Read + '_>>;
}

/// Says that a document is a project, which must work on another machine and may come from one.
#[derive(Clone, Copy)]
pub struct Portable<'a> {
    /// The folder that the project lies in.
    pub folder: &'a Path,
    /// Where its kernels are unpacked when it is read. Without it, they are left out.
    pub kernel_folder: Option<&'a Path>,
}

/// The memory that the parts of a document may still take. Writing and reading count alike, so that no project is
/// saved which would be refused.
pub struct ReadAllowance {
    bytes: u64,
}

impl ReadAllowance {
    const OF_A_PROJECT: u64 = 2_000_000_000;

    /// The allowance of a project, or no limit for an autosave, since all of that has been in memory.
    pub fn new(portable: Option<Portable<'_>>) -> Self {
        Self { bytes: if portable.is_some() { Self::OF_A_PROJECT } else { u64::MAX } }
    }

    pub fn left(&self) -> u64 {
        self.bytes
    }

    pub fn take(&mut self, bytes: u64) -> Result<()> {
        self.check(bytes)?;
        self.bytes -= bytes;
        Ok(())
    }

    pub fn check(&self, bytes: u64) -> Result<()> {
        ensure!(
            bytes <= self.bytes,
            "it holds more than the limit of {} GB",
            Self::OF_A_PROJECT / 1_000_000_000
        );
        Ok(())
    }
}

/// A blob that is in the sink already.
pub(super) struct Written {
    pub blob: Blob,
    /// Keeps the address from being given to something else.
    pub _source: Weak<dyn Any + Send + Sync>,
    /// The addresses of the blobs that this one names.
    pub children: Vec<usize>,
    pub is_in_use: bool,
}

/// Remembers what has been written to one sink, so that each part is written once however often it is stored.
#[derive(Default)]
pub struct BlobIndex {
    /// The blobs, by the address of what was written.
    pub(super) written: HashMap<usize, Written>,
    pub(super) last_number: u64,
}

impl BlobIndex {
    pub(super) fn mark_in_use(&mut self, address: usize) {
        let Some(written) = self.written.get_mut(&address) else { return };
        written.is_in_use = true;
        for child in written.children.clone() {
            self.mark_in_use(child);
        }
    }

    /// Forgets the blobs that were not stored since the last call, and returns the names of their files.
    pub fn sweep(&mut self) -> Vec<String> {
        let unused = self.written.extract_if(|_, written| !written.is_in_use);
        let names = unused.filter_map(|(_, written)| written.blob.file_name()).collect();
        for written in self.written.values_mut() {
            written.is_in_use = false;
        }
        names
    }
}
