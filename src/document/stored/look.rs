//! A look as it is stored, with the grids and the kernels that a look file only refers to.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::blobs::Blob;
use super::{BlobReader, BlobWriter};
use crate::formats::save_atomically;
use crate::media;
use crate::picture::Size;
use crate::render::Look;
use crate::render::stack::{LookKeyframe, Movement};
use crate::render::stages::Variant as _;
use crate::render::stages::kernel::Kernel;
use crate::render::stages::lut::Lut;
use crate::render::stages::warp::Warp;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredLook {
    /// As a look file holds it.
    Text(String),
    WithFiles {
        text: String,
        grids: Vec<StoredGrid>,
        kernels: Vec<StoredFile>,
        #[serde(default)]
        cubes: Vec<StoredFile>,
    },
    /// A film that goes through several looks.
    Several { first: Box<StoredLook>, later: Vec<StoredLookKeyframe> },
}

#[derive(Serialize, Deserialize)]
pub struct StoredLookKeyframe {
    at: f64,
    fade_seconds: f64,
    look: StoredLook,
}

#[derive(Serialize, Deserialize)]
pub struct StoredGrid {
    /// The place of its warp among the stages.
    stage: usize,
    /// The text has the warp switched off, since it means nothing without the grid.
    is_on: bool,
    size: Size,
    points: Blob,
}

/// The text of a kernel or a colour table.
#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    stage: usize,
    source: String,
}

impl StoredLook {
    pub fn store(look: &Look, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let first = Self::store_first(look, writer)?;
        if look.later_looks.is_empty() {
            return Ok(first);
        }
        let mut later = Vec::new();
        for LookKeyframe { at, fade_seconds, look } in &look.later_looks {
            let look = Self::store_first(look, writer)?;
            later.push(StoredLookKeyframe { at: *at, fade_seconds: *fade_seconds, look });
        }
        Ok(Self::Several { first: Box::new(first), later })
    }

    /// Stores a look without the later ones.
    fn store_first(look: &Look, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let mut grids = Vec::new();
        let mut kernels = Vec::new();
        let mut cubes = Vec::new();
        for (place, stage) in look.stages.iter().enumerate() {
            if let Some(remap) = Warp::of(&stage.filter).and_then(|warp| warp.remap.as_ref()) {
                grids.push(StoredGrid {
                    stage: place,
                    is_on: stage.on,
                    size: remap.size,
                    points: writer.grid(remap)?,
                });
            }
            if writer.portable.is_some()
                && let Some(Lut { tables: Some(tables), .. }) = Lut::of(&stage.filter)
            {
                cubes.push(StoredFile { stage: place, source: media::cube_text(&tables.0) });
            }
            // On this machine a kernel stays in its own file, where the user edits it.
            if writer.portable.is_some()
                && let Some(Kernel { file, .. }) = Kernel::of(&stage.filter)
                && media::example_kernel(file).is_none()
            {
                match kernel_source(file) {
                    Ok(source) => kernels.push(StoredFile { stage: place, source }),
                    Err(error) => writer.warnings.push(format!("the kernel {file} is left out: {error:#}")),
                }
            }
        }
        let text = if writer.portable.is_some() {
            media::portable_look_text(look)?
        } else {
            media::look_text(look)?
        };
        Ok(if grids.is_empty() && kernels.is_empty() && cubes.is_empty() {
            Self::Text(text)
        } else {
            Self::WithFiles { text, grids, kernels, cubes }
        })
    }

    pub fn load(self, reader: &mut BlobReader<'_>) -> Result<Look> {
        let Self::Several { first, later } = self else { return self.load_single(reader) };
        ensure!(later.len() <= LookKeyframe::MOST, "its film has more than {} looks", LookKeyframe::MOST);
        let mut whole = first.load_single(reader)?;
        for StoredLookKeyframe { at, fade_seconds, look } in later {
            let is_in_order = whole.time_of(whole.later_looks.len()) < at && at <= Movement::LONGEST_SECONDS;
            ensure!(is_in_order && fade_seconds >= 0.0, "the keyframes of its looks are out of order");
            let look = look.load_single(reader)?.without_camera();
            whole.later_looks.push(LookKeyframe { at, fade_seconds, look });
        }
        Ok(whole)
    }

    fn load_single(self, reader: &mut BlobReader<'_>) -> Result<Look> {
        let (text, grids, kernels, cubes) = match self {
            Self::Several { .. } => bail!("a keyframe of its film holds several looks"),
            Self::Text(text) => (text, Vec::new(), Vec::new(), Vec::new()),
            Self::WithFiles { text, grids, kernels, cubes } => (text, grids, kernels, cubes),
        };
        let mut look = media::parse_look(&text).context("its look cannot be used")?;
        for grid in grids {
            let stage = look.stages.get_mut(grid.stage).context("a grid belongs to no stage")?;
            let warp = Warp::of_mut(&mut stage.filter).context("a grid belongs to no warp")?;
            warp.remap = Some(reader.grid(&grid.points, grid.size)?);
            stage.on = grid.is_on;
        }
        let Some(place) = reader.portable else {
            if let Err(error) = media::load_cubes(&mut look) {
                log::warn!("{error:#}");
            }
            return Ok(look);
        };
        // A project may be a stranger's, so it can name no file outside its own folder.
        for lut in look.all_mut::<Lut>().filter(|lut| !lut.file.is_empty()) {
            lut.file = place.folder.join(safe_file_name(&lut.file, "cube")).to_string_lossy().into_owned();
        }
        for StoredFile { stage, source } in cubes {
            let lut = look.stages.get_mut(stage).and_then(|stage| Lut::of_mut(&mut stage.filter));
            let lut = lut.context("a colour table belongs to no stage")?;
            ensure!(source.len() <= media::MAX_CUBE_BYTES, "its colour table is too large");
            lut.tables = Some(media::parse_cube(&source).context("its colour table cannot be used")?.into());
            // Autosaves and look files name the table by a path, so it needs a file.
            if let Some(folder) = place.kernel_folder {
                lut.file = unpack(&safe_file_name(&lut.file, "cube"), &source, folder)?
                    .to_string_lossy()
                    .into_owned();
            }
        }
        for (index, stage) in look.stages.iter_mut().enumerate() {
            let Some(kernel) = Kernel::of_mut(&mut stage.filter) else { continue };
            if media::example_kernel(&kernel.file).is_some() {
                continue;
            }
            let name = safe_file_name(&kernel.file, "cl");
            let stored = kernels.iter().find(|stored| stored.stage == index);
            let file = match stored.zip(place.kernel_folder) {
                Some((stored, folder)) => {
                    ensure!(
                        stored.source.len() <= media::MAX_KERNEL_BYTES,
                        "its kernel {name} is over the limit of 1 MB"
                    );
                    unpack(&name, &stored.source, folder)?
                }
                None => place.folder.join(name),
            };
            kernel.file = file.to_string_lossy().into_owned();
        }
        Ok(look)
    }
}

/// A file's name as a project gives it, made into one that leads into no other folder and that every system
/// takes.
fn safe_file_name(file: &str, extension: &str) -> String {
    let last = file.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = last.strip_suffix(&format!(".{extension}")).unwrap_or(last);
    let is_safe = |letter: &char| letter.is_alphanumeric() || ['-', '_', ' '].contains(letter);
    let stem: String = stem.chars().filter(is_safe).take(50).collect();
    format!("{}.{extension}", if stem.trim().is_empty() { "kernel" } else { stem.trim() })
}

/// Returns a file that holds this source. One that the user has edited since it was unpacked is left as it is.
fn unpack(name: &str, source: &str, kernel_folder: &Path) -> Result<PathBuf> {
    let checksum = crc32fast::hash(source.as_bytes());
    for attempt in 1.. {
        let folder = kernel_folder.join(format!("{checksum:08x}-{attempt}"));
        let file = folder.join(name);
        match fs::read(&file) {
            Ok(bytes) if bytes == source.as_bytes() => return Ok(file),
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
                save_atomically(&file, |out| Ok(out.write_all(source.as_bytes())?))?;
                return Ok(file);
            }
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", file.display())),
        }
    }
    unreachable!("there is always one more attempt")
}

/// A look or a script from someone else may give any private file as a kernel, and hope to be sent the project.
fn kernel_source(file: &str) -> Result<String> {
    let source = media::read_kernel(file)?;
    ensure!(source.contains("shade") && source.contains("image2d_t"), "it has no function shade");
    Ok(source)
}
