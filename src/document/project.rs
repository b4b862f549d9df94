//! A project: one whole document in one file, which can be sent to someone else.
//!
//! It is a zip file. `project.json` holds a version and the document in the form that an autosave has, and the other
//! entries are the blobs that this names.

use std::fs::File;
use std::io::{BufReader, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::stored::{
    BlobIndex, BlobReader, BlobSink, BlobSource, BlobWriter, Portable, ReadAllowance, StoredDocument,
};
use super::{Content, DocumentCopy};
use crate::folders;
use crate::formats::save_atomically;

pub const PROJECT_EXTENSION: &str = "lifelens";
const VERSION: u32 = 1;
const MANIFEST: &str = "project.json";

#[derive(Serialize, Deserialize)]
struct ProjectManifest {
    version: u32,
    document: StoredDocument,
}

/// What the manifest of every version has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(PROJECT_EXTENSION))
}

/// Writes a project atomically. Returns warnings.
pub fn save(mut copy: DocumentCopy, path: &Path) -> Result<Vec<String>> {
    // These name files on this machine, or hold what the user has replaced and may not want to send.
    copy.file = None;
    copy.steps.clear();
    copy.has_unsaved_style = false;
    if let Content::Cells(timeline) = &mut copy.content {
        timeline.history.mark_saved(timeline.history.tip());
    }
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut warnings = Vec::new();
    save_atomically(path, |out| {
        let mut zip = ZipWriter::new_stream(out);
        let mut index = BlobIndex::default();
        let portable = Portable { folder: &folder, kernel_folder: None };
        let mut writer = BlobWriter::new(&mut index, &mut zip, Some(portable));
        let document = StoredDocument::store(&copy, &mut writer)?;
        writer.json(MANIFEST, &ProjectManifest { version: VERSION, document })?;
        warnings = writer.finish();
        zip.finish()?;
        Ok(())
    })?;
    Ok(warnings)
}

/// Reads a project from a file. Also returns warnings.
pub fn load(path: &Path) -> Result<(DocumentCopy, Vec<String>)> {
    let load = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        let kernel_folder = folders::project_kernels();
        let portable = Portable { folder: &folder, kernel_folder: kernel_folder.as_deref() };
        read(BufReader::new(File::open(path)?), portable)
    };
    load().with_context(|| format!("cannot open the project {}", path.display()))
}

pub fn read(input: impl Read + Seek, place: Portable<'_>) -> Result<(DocumentCopy, Vec<String>)> {
    let mut zip = ZipArchive::new(input).context("it is damaged, or is not a project")?;
    // The reader counts what is really unpacked. What the zip says of itself only spares that work.
    let declared_bytes = zip.decompressed_size().unwrap_or_default();
    ReadAllowance::new(Some(place)).check(declared_bytes.try_into().unwrap_or(u64::MAX))?;
    let mut reader = BlobReader::new(&mut zip, Some(place));
    let text = reader.bytes(MANIFEST)?;
    let Versioned { version } = serde_json::from_slice(&text).context("it is damaged")?;
    ensure!(
        version <= VERSION,
        "it is of version {version}, and this lifelens reads versions up to {VERSION}"
    );
    let manifest: ProjectManifest = serde_json::from_slice(&text).context("it is damaged")?;
    let copy = manifest.document.load_project(&mut reader)?;
    Ok((copy, reader.finish()))
}

impl<W: Write> BlobSink for ZipWriter<StreamWriter<W>> {
    fn put(&mut self, name: &str, write: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()> {
        let is_compressed = name.ends_with(".png") || name.ends_with(".tiles");
        let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        self.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        write(self)
    }
}

impl<R: Read + Seek> BlobSource for ZipArchive<R> {
    fn open(&mut self, name: &str) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.by_name(name).with_context(|| format!("its part {name} cannot be read"))?))
    }
}
