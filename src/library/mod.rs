//! Patterns to browse: the built-in classics and the user's own files.

mod catalogue;
mod claim;
mod entry;
mod file_index;
mod folder;
#[cfg(test)]
mod proofs;

pub use catalogue::{built_in, file_named};
pub use claim::Claim;
pub use entry::{Entry, Group, Match};
pub use file_index::FileIndex;
pub use folder::{Listed, golly_patterns, list_folder, pattern_name};
