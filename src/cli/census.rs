//! `lifelens census`.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::batch;
use super::input::Inputs;
use crate::analysis::{self, Limit, common_name};
use crate::life::{Generation, grouped};

#[derive(Debug, Args)]
pub struct Census {
    #[command(flatten)]
    inputs: Inputs,
    /// The most generations to wait for it to settle [default: 100000, and fewer if it explodes]
    #[arg(short, long, value_name = "N", value_parser = Generation::parse_count)]
    generations: Option<u128>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    lifespan: Option<Generation>,
    population: u64,
    objects: Vec<Entry>,
    /// At which it was given up, if it did not settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<Generation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_cells: Option<u64>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(serialize_with = "as_text")]
    apgcode: Arc<str>,
    name: Option<&'static str>,
    count: usize,
}

fn as_text<S: serde::Serializer>(text: &Arc<str>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(text)
}

impl Census {
    pub fn perform(&self) -> Result<()> {
        batch::answer(&self.inputs, self.json, |subject, control| {
            let census =
                analysis::census(&self.inputs.start(subject)?, Limit::of(self.generations), control)?;
            let entry = |tally: &analysis::Tally| Entry {
                apgcode: tally.apgcode.clone(),
                name: common_name(&tally.apgcode),
                count: tally.objects.len(),
            };
            Ok(Report {
                lifespan: census.lifespan,
                population: census.population,
                objects: census.tallies.iter().map(entry).collect(),
                generation: census.lifespan.is_none().then_some(census.generation),
                other_cells: Some(census.other_cells).filter(|&cells| cells > 0),
            })
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.lifespan.is_some() { "Settles in" } else { "Not shown to settle by" };
        let generation = self.lifespan.or(self.generation).unwrap_or_default();
        write!(out, "{verb} generation {}, with {} cells", grouped(generation.0), grouped(self.population))?;
        for Entry { apgcode, name, count } in &self.objects {
            write!(out, "\n{:>9}  {:<24}{apgcode}", grouped(count), name.unwrap_or_default())?;
        }
        self.other_cells.map_or(Ok(()), |cells| {
            write!(out, "\n{:>9}  cells that do not repeat by themselves", grouped(cells))
        })
    }
}
