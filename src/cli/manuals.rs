//! Man pages and shell completions, for packagers.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::{Command, Parser};
use clap_complete::Shell;

/// A parser of its own keeps the flag out of the help, the pages and the completions.
#[derive(Debug, Parser)]
#[command(disable_help_flag = true)]
pub struct Manuals {
    #[arg(long = "write-manuals")]
    folder: PathBuf,
}

impl Manuals {
    pub fn write(&self, mut program: Command) -> Result<()> {
        let mut write_all = || {
            fs::create_dir_all(&self.folder)?;
            clap_mangen::generate_to(program.clone(), &self.folder)?;
            for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
                clap_complete::generate_to(shell, &mut program, "lifelens", &self.folder)?;
            }
            anyhow::Ok(())
        };
        write_all().with_context(|| format!("cannot write the manuals to {}", self.folder.display()))
    }
}
