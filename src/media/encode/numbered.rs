//! A PNG file for each frame, numbered from 0.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::frames::Frames;
use super::{Reel, png};
use crate::formats::{check_writable, scratch};

/// A file name with a place for a number: `%d`, or `%04d` for at least four digits.
pub struct Numbering<'a> {
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    /// A letter after the `d` makes it an ordinary name, as in `50%done.png`.
    pub fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(place, _)| {
            let (width, after) = name[place + 1..].split_once('d')?;
            let digits = match width.as_bytes() {
                [] => 0,
                [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                _ => return None,
            };
            (!after.starts_with(char::is_alphabetic)).then_some(Self {
                before: &name[..place],
                digits,
                after,
            })
        })
    }

    fn name(&self, number: u32) -> PathBuf {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }
}

/// Whether saving numbered frames under `pattern` could replace this file.
pub fn is_frame_of(pattern: &Path, file: &Path) -> bool {
    let frame = || {
        let (numbering, file) = (Numbering::of(pattern)?, file.canonicalize().ok()?);
        let number =
            file.file_name()?.to_str()?.strip_prefix(numbering.before)?.strip_suffix(numbering.after)?;
        Some(pattern.with_file_name(numbering.name(number.parse().ok()?)).canonicalize().ok()? == file)
    };
    frame().unwrap_or(false)
}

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
