//! `lifelens identify`.

use anyhow::Result;
use clap::Args;

use super::input::Inputs;
use super::{Hardware, batch};
use crate::analysis::{LONGEST_SEARCH, identify};
use crate::life::Generation;

#[derive(Debug, Args)]
pub struct Identify {
    #[command(flatten)]
    inputs: Inputs,
    /// How many generations to wait for a repeat, such as 1000 or 2^22
    #[arg(short, long, value_name = "N", default_value_t = LONGEST_SEARCH, value_parser = Generation::parse_count)]
    generations: u128,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

impl Identify {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        // Every generation is read back, so a device is of use only if it is asked for.
        let backend = hardware.backend_for(0.0)?;
        batch::answer(&self.inputs, self.json, |subject, control| {
            identify(&self.inputs.start(subject)?, &backend, self.generations, control)
        })
    }
}
