//! Turns the large parts of a document into blobs.

use std::any::Any;
use std::io::Write;
use std::sync::{Arc, Weak};

use anyhow::Result;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use image::ImageEncoder as _;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde::Serialize;

use super::blobs::{Blob, BlobIndex, BlobSink, Portable, ReadAllowance, Written};
use super::tiles;
use crate::formats::{self, FileKind, Format, PatternFile};
use crate::life::quadtree::{LeafForm, Squares as _};
use crate::life::{Cells, Pattern};
use crate::picture::Image;
use crate::render::stages::warp::Remap;

/// Up to this many bytes of tiles go into the JSON, or each part of a stroke would be a file.
const MAX_INLINE_BYTES: usize = 64 << 10;

/// Writes the blobs of some documents to one sink, and collects warnings. Whatever the `BlobIndex` knows already is
/// named and not written again.
pub struct BlobWriter<'a> {
    index: &'a mut BlobIndex,
    sink: &'a mut dyn BlobSink,
    pub(super) portable: Option<Portable<'a>>,
    allowance: ReadAllowance,
    /// The addresses of the blobs that the part being stored has named so far.
    named: Vec<usize>,
    pub(super) warnings: Vec<String>,
}

impl<'a> BlobWriter<'a> {
    pub fn new(index: &'a mut BlobIndex, sink: &'a mut dyn BlobSink, portable: Option<Portable<'a>>) -> Self {
        Self {
            index,
            sink,
            portable,
            allowance: ReadAllowance::new(portable),
            named: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Ends the writing, and returns its warnings.
    pub fn finish(self) -> Vec<String> {
        self.warnings
    }

    pub fn json(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_vec(value)?;
        self.allowance.take(text.len() as u64)?;
        self.sink.put(name, &mut |out| Ok(out.write_all(&text)?))
    }

    pub(super) fn pattern(&mut self, pattern: &Arc<Pattern>) -> Result<Blob> {
        self.once(pattern, |writer| {
            writer.allowance.take(pattern.memory() as u64)?;
            if pattern.memory() > MAX_INLINE_BYTES {
                return writer.file(Blob::Tiles, |out| tiles::write(pattern, out));
            }
            let mut bytes = Vec::new();
            tiles::write(pattern, &mut bytes)?;
            Ok(Blob::Inline(BASE64.encode(bytes)))
        })
    }

    pub(super) fn cells(&mut self, cells: &Cells) -> Result<Blob> {
        let tree = match cells {
            Cells::Tiles(pattern) => return self.pattern(pattern),
            Cells::Tree(tree) => tree,
        };
        self.once(tree, |writer| {
            // Any rule will do that has room for the states.
            let rule = if tree.form() == LeafForm::Bits { "B3/S23" } else { "//256" }.parse()?;
            let file = PatternFile { cells: cells.clone(), rule, ..PatternFile::default() };
            let mut text = Vec::new();
            formats::write(&file, FileKind { format: Format::Macrocell, gzipped: false }, &mut text)?;
            writer.allowance.take(text.len() as u64)?;
            writer.file(Blob::Tree, |out| Ok(out.write_all(&text)?))
        })
    }

    pub(super) fn photo(&mut self, photo: &Arc<Image>) -> Result<Blob> {
        self.once(photo, |writer| {
            let [width, height] = photo.size;
            let bytes = photo.pixels.as_flattened();
            writer.allowance.take(bytes.len() as u64)?;
            writer.file(Blob::Photo, |out| {
                let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Sub);
                Ok(encoder.write_image(bytes, width, height, image::ExtendedColorType::Rgba8)?)
            })
        })
    }

    /// Writes a warp's grid. Each coordinate is a float of 32 bits, with its lowest byte first.
    pub(super) fn grid(&mut self, remap: &Arc<Remap>) -> Result<Blob> {
        self.once(remap, |writer| {
            let bytes: Vec<u8> =
                remap.points.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
            writer.allowance.take(bytes.len() as u64)?;
            writer.file(Blob::Grid, |out| Ok(out.write_all(&bytes)?))
        })
    }

    /// Writes something that is large and never changes as JSON of its own. `store` gives its stored form.
    pub(super) fn part<T: Any + Send + Sync, S: Serialize>(
        &mut self,
        source: &Arc<T>,
        store: impl FnOnce(&mut Self) -> Result<S>,
    ) -> Result<Blob> {
        self.once(source, |writer| {
            let stored = store(writer)?;
            let blob = writer.new_blob(Blob::Part);
            writer.json(&blob.file_name().unwrap_or_default(), &stored)?;
            Ok(blob)
        })
    }

    /// The blob of `source`. `write` is called only if the index does not know that very allocation.
    fn once<T: Any + Send + Sync>(
        &mut self,
        source: &Arc<T>,
        write: impl FnOnce(&mut Self) -> Result<Blob>,
    ) -> Result<Blob> {
        let address = Arc::as_ptr(source).addr();
        let blob = match self.index.written.get(&address) {
            Some(written) => written.blob.clone(),
            None => {
                let first_child = self.named.len();
                let blob = write(self)?;
                let source: Weak<T> = Arc::downgrade(source);
                let children = self.named.split_off(first_child);
                let written = Written { blob: blob.clone(), _source: source, children, is_in_use: true };
                self.index.written.insert(address, written);
                blob
            }
        };
        self.index.mark_in_use(address);
        self.named.push(address);
        Ok(blob)
    }

    fn new_blob(&mut self, kind: fn(u64) -> Blob) -> Blob {
        self.index.last_number += 1;
        kind(self.index.last_number)
    }

    fn file(
        &mut self,
        kind: fn(u64) -> Blob,
        mut write: impl FnMut(&mut dyn Write) -> Result<()>,
    ) -> Result<Blob> {
        let blob = self.new_blob(kind);
        self.sink.put(&blob.file_name().unwrap_or_default(), &mut write)?;
        Ok(blob)
    }
}
