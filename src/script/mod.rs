//! Lua and Python scripts, with the functions that Golly gives them.
//!
//! A script works on documents of its own, which it calls layers. A `Host` is all that it knows of the world
//! outside: the command line is one, and the window is another.

mod algorithm;
mod cell_array;
mod cell_buffer;
mod file_access;
mod function_table;
mod golly;
mod golly_options;
mod grants;
mod host;
#[cfg(unix)]
mod interrupt;
mod json;
mod layer_colours;
mod layers;
mod lifelens;
mod permission;
mod python;
mod quick_cells;
mod runtime;
mod script_document;
mod script_session;
mod values;

pub use file_access::{Folders, scripts_folder};
pub use host::{Answer, Deed, FileChoice, FileRequest, Host, Input, Message, Prompt};
pub use layers::{LayerKey, Layers};
pub use runtime::{Ending, Source, is_script, run};
pub use script_session::ScriptSetup;

/// The example scripts, each with the name of its file. The first line of each says what it does.
pub const EXAMPLES: [(&str, &str); 5] = [
    ("banner.lua", include_str!("../../assets/lua/examples/banner.lua")),
    ("collisions.lua", include_str!("../../assets/lua/examples/collisions.lua")),
    ("contact-sheet.lua", include_str!("../../assets/lua/examples/contact-sheet.lua")),
    ("phases.lua", include_str!("../../assets/lua/examples/phases.lua")),
    ("soup-search.lua", include_str!("../../assets/lua/examples/soup-search.lua")),
];
