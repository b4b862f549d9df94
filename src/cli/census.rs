//! `lifelens census`.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::batch;
use super::input::PatternListArgs;
use crate::analysis::{self, Limit, common_name};
use crate::life::{Generation, grouped};

#[derive(Debug, Args)]
pub struct CensusArgs {
    #[command(flatten)]
    inputs: PatternListArgs,
    /// The most generations to wait for it to settle [default: 100000, and fewer if it explodes]
    #[arg(short, long, value_name = "N", value_parser = Generation::parse_count)]
    generations: Option<u128>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct CensusReport {
    lifespan: Option<Generation>,
    population: u64,
    objects: Vec<ObjectCount>,
    /// The generation at which the census was given up, if the pattern did not settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<Generation>,
    /// How many cells do not repeat by themselves, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_cells: Option<u64>,
}

#[derive(Serialize)]
struct ObjectCount {
    #[serde(serialize_with = "as_text")]
    apgcode: Arc<str>,
    name: Option<&'static str>,
    count: usize,
}

fn as_text<S: serde::Serializer>(text: &Arc<str>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(text)
}

impl CensusArgs {
    pub fn perform(&self) -> Result<()> {
        batch::answer(&self.inputs, self.json, |source, control| {
            let start = self.inputs.present_cells(source)?;
            let census = analysis::census_summary(&start, Limit::of(self.generations), control)?;
            let entry = |(apgcode, count): (Arc<str>, usize)| ObjectCount {
                name: common_name(&apgcode),
                apgcode,
                count,
            };
            Ok(CensusReport {
                lifespan: census.lifespan,
                population: census.population,
                objects: census.counts.into_iter().map(entry).collect(),
                generation: census.given_up_at,
                other_cells: Some(census.other_cells).filter(|&cells| cells > 0),
            })
        })
    }
}

impl fmt::Display for CensusReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.lifespan.is_some() { "Settles in" } else { "Not shown to settle by" };
        let generation = self.lifespan.or(self.generation).unwrap_or_default();
        write!(out, "{verb} generation {}, with {} cells", grouped(generation.0), grouped(self.population))?;
        for ObjectCount { apgcode, name, count } in &self.objects {
            write!(out, "\n{:>9}  {:<24}{apgcode}", grouped(count), name.unwrap_or_default())?;
        }
        if let Some(cells) = self.other_cells {
            write!(out, "\n{:>9}  cells that do not repeat by themselves", grouped(cells))?;
        }
        Ok(())
    }
}
