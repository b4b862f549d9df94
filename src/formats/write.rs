//! From a pattern to bytes.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::ensure;

use super::limits::would_not_reopen;
use super::{
    FileKind, Format, PatternFile, comments, draft, gzip, macrocell, plaintext, rle, save_atomically,
};
use crate::life::Generation;

/// Returns warnings about what the format cannot hold, and refuses what could not be read again.
pub fn write(pattern: &PatternFile, kind: FileKind, out: &mut dyn Write) -> anyhow::Result<Vec<String>> {
    check_start(pattern, kind.format)?;
    let mut warnings = Vec::new();
    let mut write_text = |out: &mut dyn Write| {
        warnings = match kind.format {
            Format::Rle => rle::write(pattern, out)?,
            Format::Plaintext => plaintext::write(pattern, out)?,
            Format::Macrocell => macrocell::write(pattern, out).map(|()| Vec::new())?,
        };
        Ok(())
    };
    let mut out = BufWriter::with_capacity(1 << 16, out);
    if kind.gzipped {
        gzip::deflate(&mut out, write_text)?
    } else {
        write_text(&mut out)?
    }
    out.flush()?;
    Ok(warnings)
}

/// As `write`, replacing the file only once the new one is complete.
pub fn save(pattern: &PatternFile, path: &Path, kind: FileKind) -> anyhow::Result<Vec<String>> {
    let mut warnings = Vec::new();
    save_atomically(path, |out| write(pattern, kind, out).map(|found| warnings = found))?;
    Ok(warnings)
}

fn check_start(pattern: &PatternFile, format: Format) -> anyhow::Result<()> {
    ensure!(
        format == Format::Plaintext
            || pattern.generation <= Generation::LATEST_START && pattern.cells.stats().is_within_reach(),
        would_not_reopen(
            "the pattern has run past the coordinates or the generation that a file may start at",
            "save an earlier generation"
        )
    );
    let memory = comments::writable(&pattern.comments).iter().map(|line| draft::comment_memory(line)).sum();
    draft::check_comments(memory)
        .map_err(|cause| anyhow::anyhow!(would_not_reopen(&cause, "copy the cells into a new tab")))
}
