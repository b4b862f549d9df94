//! The cells and photos that a manifest refers to. Each is written once, however many manifests name it.

use std::any::Any;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use anyhow::{Context as _, Result, bail};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use image::ImageEncoder as _;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde::{Deserialize, Serialize};

use super::tiles;
use crate::formats::{self, FileKind, Format, PatternFile};
use crate::life::quadtree::{LeafForm, Squares as _};
use crate::life::{Cells, Pattern};
use crate::media;
use crate::picture::Image;

/// Up to this many bytes of tiles go into the manifest, or each part of a stroke would be a file.
const LARGEST_INLINE: usize = 64 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blob {
    /// Tiles, in base64.
    Inline(String),
    /// These three are the numbers of files in the slot's folder.
    Tiles(u64),
    Tree(u64),
    Photo(u64),
}

impl Blob {
    pub fn cells(&self, folder: &Path) -> Result<Cells> {
        match (self, self.path(folder)) {
            (Self::Inline(text), _) => Ok(tiles::read(&BASE64.decode(text)?[..])?.into()),
            (Self::Tiles(_), Some(path)) => Ok(tiles::read(File::open(path)?)?.into()),
            (Self::Tree(_), Some(path)) => Ok(formats::load(&path, None)?.pattern.cells),
            _ => bail!("a photo stands where cells should"),
        }
    }

    pub fn photo(&self, folder: &Path) -> Result<Image> {
        media::load_photo(&self.path(folder).context("cells stand where a photo should")?)
    }

    fn path(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.join(match self {
            Self::Inline(_) => return None,
            Self::Tiles(number) => format!("{number}.tiles"),
            Self::Tree(number) => format!("{number}.mc"),
            Self::Photo(number) => format!("{number}.png"),
        }))
    }
}

struct Written {
    blob: Blob,
    /// Keeps the address from being given to something else.
    _source: Weak<dyn Any + Send + Sync>,
    is_in_use: bool,
}

pub struct BlobStore {
    folder: PathBuf,
    /// By the address of what was written.
    written: HashMap<usize, Written>,
    last_number: u64,
}

impl BlobStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, written: HashMap::new(), last_number: 0 }
    }

    pub fn pattern(&mut self, pattern: &Arc<Pattern>) -> Result<Blob> {
        self.once(pattern, |store| {
            if pattern.memory() > LARGEST_INLINE {
                return store.write_file(Blob::Tiles, |out| tiles::write(pattern, out));
            }
            let mut bytes = Vec::new();
            tiles::write(pattern, &mut bytes)?;
            Ok(Blob::Inline(BASE64.encode(bytes)))
        })
    }

    pub fn cells(&mut self, cells: &Cells) -> Result<Blob> {
        match cells {
            Cells::Tiles(pattern) => self.pattern(pattern),
            Cells::Tree(tree) => self.once(tree, |store| {
                // Any rule will do that has room for the states.
                let rule = if tree.form() == LeafForm::Bits { "B3/S23" } else { "//256" }.parse()?;
                let file = PatternFile { cells: cells.clone(), rule, ..PatternFile::default() };
                let kind = FileKind { format: Format::Macrocell, gzipped: false };
                store.write_file(Blob::Tree, |out| formats::write(&file, kind, out).map(drop))
            }),
        }
    }

    pub fn photo(&mut self, photo: &Arc<Image>) -> Result<Blob> {
        self.once(photo, |store| {
            store.write_file(Blob::Photo, |out| {
                let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Sub);
                let [width, height] = photo.size;
                Ok(encoder.write_image(
                    photo.pixels.as_flattened(),
                    width,
                    height,
                    image::ExtendedColorType::Rgba8,
                )?)
            })
        })
    }

    /// Removes what was not asked for since the last call. The manifest that needed it must have been replaced.
    pub fn sweep(&mut self) {
        self.written.retain(|_, written| {
            if !written.is_in_use
                && let Some(path) = written.blob.path(&self.folder)
            {
                drop(fs::remove_file(path));
            }
            std::mem::take(&mut written.is_in_use)
        });
    }

    fn once<T: Any + Send + Sync>(
        &mut self,
        source: &Arc<T>,
        write: impl FnOnce(&mut Self) -> Result<Blob>,
    ) -> Result<Blob> {
        let address = Arc::as_ptr(source).addr();
        let blob = match self.written.get(&address) {
            Some(written) => written.blob.clone(),
            None => write(self)?,
        };
        let source: Weak<T> = Arc::downgrade(source);
        self.written.insert(address, Written { blob: blob.clone(), _source: source, is_in_use: true });
        Ok(blob)
    }

    fn write_file(
        &mut self,
        kind: fn(u64) -> Blob,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Blob> {
        self.last_number += 1;
        let blob = kind(self.last_number);
        formats::save_atomically(&blob.path(&self.folder).unwrap_or_default(), write)?;
        Ok(blob)
    }
}
