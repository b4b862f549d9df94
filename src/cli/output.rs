//! Where results and warnings go.

use std::io::{self, Write as _};

use anyhow::Result;

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        log::warn!("{warning}");
    }
}

/// Unlike `eprintln!`, survives a full disk, where there is nobody left to tell.
pub fn complain(line: impl std::fmt::Display) {
    drop(writeln!(io::stderr(), "lifelens: {line}"));
}

/// Unlike `println!`, survives a closed pipe.
pub fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub fn print_json(report: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(report)?)
}
