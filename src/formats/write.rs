//! From a document to bytes.

use std::io::{BufWriter, Write};
use std::path::Path;

use super::{Document, FileKind, Format, gzip, macrocell, plaintext, rle, save_atomically};
use crate::life::Generation;

/// Returns warnings about what the format cannot hold.
pub fn write(document: &Document, kind: FileKind, out: &mut dyn Write) -> anyhow::Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut write_text = |out: &mut dyn Write| {
        warnings = match kind.format {
            Format::Rle => rle::write(document, out)?,
            Format::Plaintext => plaintext::write(document, out)?,
            Format::Macrocell => macrocell::write(document, out).map(|()| Vec::new())?,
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
    if kind.format != Format::Plaintext && !starts_within_limits(document) {
        warnings.push(
            "the pattern has run past the coordinates or the generation that a file may start at".into(),
        );
    }
    Ok(warnings)
}

/// As `write`, replacing the file only once the new one is complete.
pub fn save(document: &Document, path: &Path, kind: FileKind) -> anyhow::Result<Vec<String>> {
    let mut warnings = Vec::new();
    save_atomically(path, |out| write(document, kind, out).map(|found| warnings = found))?;
    Ok(warnings)
}

fn starts_within_limits(document: &Document) -> bool {
    document.generation <= Generation::LATEST_START && document.cells.census().is_within_reach()
}
