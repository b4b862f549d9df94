//! Where results and warnings go.

use std::io::{self, Write as _};

use anyhow::Result;

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        eprintln!("lifelens: warning: {warning}");
    }
}

/// Unlike `println!`, survives a closed pipe.
pub fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub fn print_json(report: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(report)?)
}

pub fn check_folder(output: &std::path::Path) -> Result<()> {
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
    folder.map_or(Ok(()), |folder| {
        anyhow::bail!("cannot save {}: there is no folder {}", output.display(), folder.display())
    })
}
