//! From a pattern to bytes.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::ensure;

use super::limits::would_not_reopen;
use super::{
    FileKind, Format, PatternFile, comments, draft, gzip, life_viewer, macrocell, plaintext, rle,
    save_atomically,
};
use crate::life::Generation;

/// Returns warnings about what the format cannot hold, and refuses what could not be read again.
pub fn write(pattern: &PatternFile, kind: FileKind, out: &mut dyn Write) -> anyhow::Result<Vec<String>> {
    check_reopenable(pattern, kind.format)?;
    let mut warnings = Vec::new();
    let mut write_text = |out: &mut dyn Write| {
        warnings = match kind.format {
            Format::Rle => rle::write(pattern, out)?,
            Format::Plaintext => plaintext::write(pattern, out)?,
            Format::Macrocell => {
                macrocell::write(pattern, out)?;
                Vec::new()
            }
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
    save_atomically(path, |out| {
        warnings = write(pattern, kind, out)?;
        Ok(())
    })?;
    Ok(warnings)
}

/// Refuses a generation, a position or comments that are past the limits of the readers.
fn check_reopenable(pattern: &PatternFile, format: Format) -> anyhow::Result<()> {
    let is_in_range =
        || pattern.generation <= Generation::LATEST_START && pattern.cells.stats().is_within_reach();
    ensure!(
        // A .cells file leaves such a generation or position out, with a warning.
        format == Format::Plaintext || is_in_range(),
        would_not_reopen(
            "the pattern has run past the coordinates or the generation that a file may start at",
            "save an earlier generation"
        )
    );
    if let Some(command) = life_viewer::command_that_places_cells(&pattern.comments) {
        let cause = format!("the comments hold LifeViewer's {command}, which would change the cells");
        anyhow::bail!(would_not_reopen(&cause, "take it out of the comments"));
    }
    let memory = comments::writable(&pattern.comments).iter().map(|line| draft::comment_memory(line)).sum();
    draft::check_comments(memory)
        .map_err(|cause| anyhow::anyhow!(would_not_reopen(&cause, "copy the cells into a new tab")))
}
