//! What can be found out from a copy of the cells. Nothing here changes a universe.

mod activity;
mod census;
mod count;
mod counted_run;
mod forecast;
mod growth;
mod identify;
mod known_shapes;
mod nearby;
mod next_coverage;
mod phases;
mod placements;
mod population;
mod population_cycle;
mod preview;
mod recurrence;
mod repeat;
mod search;
mod settle;
mod shape;
mod summary;
#[cfg(test)]
mod tests;

pub use activity::Activity;
pub use census::{Object, ObjectClass, ObjectTally, common_name, description};
pub use count::{Census, census};
pub use forecast::Forecast;
pub use identify::{Identification, identify};
pub use nearby::{name_of_object, object_at, stepped, stepped_back};
pub use next_coverage::next_coverage;
pub use phases::PeriodMap;
pub use placements::{PlacementOutcome, PlacementTrials, try_placements};
pub use population::{CSV_HEADER, PopulationSeries, Sample, measure};
pub use preview::{Lane, Preview};
pub use repeat::{Identity, LONGEST_SEARCH};
pub use search::{MachineShare, SearchTotals, SoupSearch, Soups};
pub use settle::Limit;
pub use summary::{census_summary, lifespan};
