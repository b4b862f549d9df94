//! Where results and warnings go.

use std::io::{self, BufWriter, Write as _};

use anyhow::Result;

use crate::formats::{self, FileKind, PatternFile};

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        log::warn!("{warning}");
    }
}

/// Writes an error. Unlike `eprintln!`, it survives a full disk, where there is nobody left to tell.
pub fn complain(line: impl std::fmt::Display) {
    drop(writeln!(io::stderr(), "lifelens: {line}"));
}

/// Writes a line of the result. Unlike `println!`, it survives a closed pipe.
pub fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub fn print_json(report: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(report)?)
}

/// Writes a pattern as RLE, for `-o -`.
pub fn print_pattern(pattern: &PatternFile) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let warnings = formats::write(pattern, FileKind::RLE, &mut out)?;
    warn(&warnings);
    Ok(out.flush()?)
}
