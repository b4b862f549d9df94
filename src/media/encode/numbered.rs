//! A PNG file for each frame, numbered from 0.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::frames::Frames;
use super::numbering::Numbering;
use super::{Reel, png};
use crate::formats::{check_writable, scratch};

/// The frames take their places only once all are made, so a failure leaves no mixture of two films.
pub fn write(reel: &Reel<'_>, frames: Frames<'_>, path: &Path) -> Result<()> {
    let numbering = Numbering::of(path).context("the name has no %d")?;
    let folder = std::path::absolute(path)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    let waiting = scratch::listed(|| tempfile::Builder::new().prefix(".lifelens-").tempdir_in(&folder))?;
    let mut count = 0;
    for frame in frames {
        let name = numbering.name(count);
        if folder.join(&name).exists() {
            check_writable(&folder.join(&name))?;
        }
        let mut out = BufWriter::new(File::create(waiting.path().join(name))?);
        png::write_still(reel, frame?.picture, &mut out)?;
        out.into_inner()?;
        count += 1;
    }
    for name in (0..count).map(|number| numbering.name(number)) {
        fs::rename(waiting.path().join(&name), folder.join(&name))?;
    }
    if folder.join(numbering.name(count)).exists() {
        log::warn!("{} and any later frames are left from before", numbering.name(count).display());
    }
    Ok(())
}
