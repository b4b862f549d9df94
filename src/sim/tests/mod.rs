mod engines;
mod golly_runs;
