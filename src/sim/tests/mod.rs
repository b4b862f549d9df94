mod engines;
mod golly_runs;
mod periods;
mod policy;
