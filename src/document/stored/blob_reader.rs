//! Reads the blobs that a stored document names.

use std::collections::HashMap;
use std::io::{Cursor, Read as _};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use image::ImageDecoder as _;
use image::codecs::png::PngDecoder;
use serde::de::DeserializeOwned;

use super::blobs::{Blob, BlobSource, Portable, ReadAllowance};
use super::tiles;
use crate::formats;
use crate::life::Cells;
use crate::picture::{Image, Size, pixel_count};
use crate::render::stages::warp::Remap;

/// Reads the blobs of some documents from one source, within one `ReadAllowance`, and collects warnings.
pub struct BlobReader<'a> {
    source: &'a mut dyn BlobSource,
    pub(super) portable: Option<Portable<'a>>,
    allowance: ReadAllowance,
    /// The cells and the grids that have been read, by the name of their file, since many parts may name the same
    /// one.
    known_cells: HashMap<String, Cells>,
    known_grids: HashMap<String, Arc<Remap>>,
    pub(super) warnings: Vec<String>,
}

impl<'a> BlobReader<'a> {
    pub fn new(source: &'a mut dyn BlobSource, portable: Option<Portable<'a>>) -> Self {
        Self {
            source,
            portable,
            allowance: ReadAllowance::new(portable),
            known_cells: HashMap::new(),
            known_grids: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Ends the reading, and returns its warnings.
    pub fn finish(self) -> Vec<String> {
        self.warnings
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let bytes = self.read_within_allowance(name)?;
        self.allowance.take(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Reads at most one byte more than the allowance, so that a longer file is known for one.
    fn read_within_allowance(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut file = self.source.open(name)?.take(self.allowance.left().saturating_add(1));
        file.read_to_end(&mut bytes).with_context(|| format!("its part {name} is damaged"))?;
        Ok(bytes)
    }

    pub(super) fn cells(&mut self, blob: &Blob) -> Result<Cells> {
        if let Blob::Inline(text) = blob {
            return Ok(tiles::read(&BASE64.decode(text)?[..], &mut self.allowance)?.into());
        }
        let name = blob.file_name().unwrap_or_default();
        if let Some(cells) = self.known_cells.get(&name) {
            return Ok(cells.clone());
        }
        let cells: Cells = match blob {
            Blob::Tiles(_) => tiles::read(self.source.open(&name)?, &mut self.allowance)?.into(),
            Blob::Tree(_) => formats::read(&self.bytes(&name)?, None)?.pattern.cells,
            _ => bail!("{name} stands where cells should"),
        };
        self.known_cells.insert(name, cells.clone());
        Ok(cells)
    }

    pub(super) fn photo(&mut self, blob: &Blob) -> Result<Image> {
        let name = blob.file_name().context("cells stand where a photo should")?;
        let decoder = PngDecoder::new(Cursor::new(self.read_within_allowance(&name)?))?;
        let size = Image::check_size(decoder.dimensions().into()).map_err(anyhow::Error::msg)?;
        ensure!(
            decoder.color_type() == image::ColorType::Rgba8,
            "{name} is not a photo that lifelens stored"
        );
        self.allowance.take(decoder.total_bytes())?;
        let mut pixels = vec![[0; 4]; pixel_count(size)];
        decoder.read_image(pixels.as_flattened_mut())?;
        Ok(Image { size, pixels })
    }

    pub(super) fn grid(&mut self, blob: &Blob, size: Size) -> Result<Arc<Remap>> {
        let name = blob.file_name().context("cells stand where a grid should")?;
        if let Some(remap) = self.known_grids.get(&name) {
            return Ok(remap.clone());
        }
        let size = Image::check_size(size).map_err(anyhow::Error::msg)?;
        let bytes = self.bytes(&name)?;
        ensure!(bytes.len() == size_of::<[f32; 2]>() * pixel_count(size), "{name} is not a grid of its size");
        let numbers: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect();
        let remap = Arc::new(Remap { size, points: numbers.as_chunks().0.to_vec() });
        self.known_grids.insert(name, remap.clone());
        Ok(remap)
    }

    pub(super) fn part<S: DeserializeOwned>(&mut self, blob: &Blob) -> Result<S> {
        let name = blob.file_name().context("cells stand where a part should")?;
        serde_json::from_slice(&self.bytes(&name)?).with_context(|| format!("its part {name} is damaged"))
    }
}
