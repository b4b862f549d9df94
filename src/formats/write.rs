//! From a pattern to bytes.

use std::io::{BufWriter, Write};
use std::path::Path;

use super::{FileKind, Format, PatternFile, gzip, macrocell, plaintext, rle, save_atomically};
use crate::life::Generation;

/// Returns warnings about what the format cannot hold.
pub fn write(pattern: &PatternFile, kind: FileKind, out: &mut dyn Write) -> anyhow::Result<Vec<String>> {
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
    let too_compressed = if kind.gzipped {
        gzip::deflate(&mut out, write_text)?
    } else {
        write_text(&mut out).map(|()| None)?
    };
    out.flush()?;
    warnings.extend(too_compressed);
    if kind.format != Format::Plaintext && !starts_within_limits(pattern) {
        warnings.push(
            "the pattern has run past the coordinates or the generation that a file may start at".into(),
        );
    }
    Ok(warnings)
}

/// As `write`, replacing the file only once the new one is complete.
pub fn save(pattern: &PatternFile, path: &Path, kind: FileKind) -> anyhow::Result<Vec<String>> {
    let mut warnings = Vec::new();
    save_atomically(path, |out| write(pattern, kind, out).map(|found| warnings = found))?;
    Ok(warnings)
}

fn starts_within_limits(pattern: &PatternFile) -> bool {
    pattern.generation <= Generation::LATEST_START && pattern.cells.stats().is_within_reach()
}
