//! Golly's rule files: a table or a tree, with the colours, names and icons of its states.

mod assemble;
mod coloured;
mod golly;
mod install;
mod search;
mod source;
mod style;
mod symmetry;
mod table;
mod tree;

pub use assemble::coloured_rule;
pub use golly::golly_folders;
pub use install::{install, installed_path, read_rule};
pub use search::{
    RuleSearch, add_rule_folders, named_rule_folders, rule_from_text, rule_to_text, user_rule_folder,
};
pub use source::RuleSource;
