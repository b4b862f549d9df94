//! `lifelens identify`.

use anyhow::Result;
use clap::Args;

use super::input::Input;
use super::{print, print_json};
use crate::analysis::{LONGEST_SEARCH, identify};
use crate::engine::Cancel;

#[derive(Debug, Args)]
pub struct Identify {
    #[command(flatten)]
    input: Input,
    /// How many generations to wait for a repeat
    #[arg(short, long, value_name = "N", default_value_t = LONGEST_SEARCH)]
    generations: u64,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

impl Identify {
    pub fn perform(&self) -> Result<()> {
        let identity = identify(self.input.open()?.start()?, self.generations, &Cancel::default())?;
        if self.json { print_json(&identity) } else { print(identity) }
    }
}
