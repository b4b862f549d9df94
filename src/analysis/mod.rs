//! What can be found out from a copy of the cells. Nothing here changes a universe.

mod forecast;
mod identify;
mod next_coverage;
mod population;
mod shape;

pub use forecast::Forecast;
pub use identify::{Identity, LONGEST_SEARCH, identify};
pub use next_coverage::next_coverage;
pub use population::PopulationSeries;
