//! `lifelens identify`.

use anyhow::Result;
use clap::Args;

use super::input::Input;
use super::{Hardware, print, print_json};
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
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        // Every generation is read back, so a device is of use only if it is asked for.
        let backend = hardware.backend_for(0.0)?;
        let identity = identify(self.input.open()?.start()?, &backend, self.generations, &Cancel::default())?;
        if self.json { print_json(&identity) } else { print(identity) }
    }
}
