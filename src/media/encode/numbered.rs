//! A PNG file for each frame, numbered from 0.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::frames::{Frames, encode_each};
use super::numbering::Numbering;
use super::{EncodeSettings, Medium, png};
use crate::formats::{check_writable, move_into_place, scratch};
use crate::media::TimedFrame;

/// Writes the frames into a hidden folder, and moves them to their places only once all are made, so that a failure
/// leaves no mixture of two films.
pub fn write(settings: &EncodeSettings<'_>, frames: Frames<'_>, path: &Path) -> Result<()> {
    let numbering = Numbering::of(path).context("the name has no %d")?;
    let folder = std::path::absolute(path)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    let staging = scratch::listed(|| tempfile::Builder::new().prefix(".lifelens-").tempdir_in(&folder))?;
    crate::platform::set_hidden(staging.path());
    let write_frame = |(number, frame): (u32, TimedFrame)| {
        let name = numbering.name(number);
        if folder.join(&name).exists() {
            check_writable(&folder.join(&name))?;
        }
        let mut out = BufWriter::new(File::create(staging.path().join(name))?);
        png::write_still(settings, &frame.picture, &mut out)?;
        out.into_inner()?;
        Ok(())
    };
    let mut count = 0;
    let numbered = (0..).zip(frames).map(|(number, frame)| Ok((number, frame?)));
    encode_each(settings.size, numbered, write_frame, |()| {
        count += 1;
        Ok(())
    })?;
    for name in (0..count).map(|number| numbering.name(number)) {
        move_into_place(&staging.path().join(&name), &folder.join(&name))?;
    }
    if folder.join(numbering.name(count)).exists() {
        log::warn!("{} and any later frames are left from before", numbering.name(count).display());
    }
    Ok(())
}

/// The files that have the names of numbered frames under `pattern`, in order. There are none for an ordinary name.
pub fn existing_frames(pattern: &Path) -> Vec<PathBuf> {
    if !matches!(Medium::of(pattern), Ok(Medium::NumberedPng)) {
        return Vec::new();
    }
    let Some(numbering) = Numbering::of(pattern) else { return Vec::new() };
    let folder = pattern.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let numbers: BTreeSet<u32> =
        entries.flatten().filter_map(|entry| numbering.number_in(entry.file_name().to_str()?)).collect();
    let frames = numbers.into_iter().map(|number| pattern.with_file_name(numbering.name(number)));
    // The file system decides whether names that differ in case are the same.
    frames.filter(|frame| frame.symlink_metadata().is_ok()).collect()
}
