//! What can be found out from a copy of the cells. Nothing here changes a universe.

mod activity;
mod census;
mod count;
mod counted_run;
mod explore;
mod forecast;
mod growth;
mod identify;
mod nearby;
mod next_coverage;
mod population;
mod population_cycle;
mod recurrence;
mod repeat;
mod settle;
mod shape;
#[cfg(test)]
mod tests;

pub use activity::Activity;
pub use census::{Object, ObjectTally, common_name};
pub use count::{Census, census};
pub use explore::{Findings, SoupRecipe, explore};
pub use forecast::Forecast;
pub use identify::{Identification, identify};
pub use nearby::{Lane, Preview, name_of_object, object_at, stepped, stepped_back};
pub use next_coverage::next_coverage;
pub use population::{CSV_HEADER, PopulationSeries, Sample, measure};
pub use repeat::{Identity, LONGEST_SEARCH};
pub use settle::{Limit, lifespan};
