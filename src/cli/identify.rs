//! `lifelens identify`.

use anyhow::Result;
use clap::Args;

use super::input::PatternListArgs;
use super::{Hardware, batch};
use crate::analysis::{LONGEST_SEARCH, identify};
use crate::life::Generation;

#[derive(Debug, Args)]
pub struct IdentifyArgs {
    #[command(flatten)]
    inputs: PatternListArgs,
    /// How many generations to wait for a repeat, such as 1000 or 2^22
    #[arg(short, long, value_name = "N", default_value_t = LONGEST_SEARCH, value_parser = Generation::parse_count)]
    generations: u128,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

impl IdentifyArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        // Every generation is read back, so a device is of use only if it is asked for.
        let backend = hardware.backend_for(0.0)?;
        batch::answer(&self.inputs, self.json, |source, control| {
            identify(&self.inputs.present_cells(source)?, &backend, self.generations, control)
        })
    }
}
