//! Lua scripts, with the functions that Golly gives them.
//!
//! A script works on documents of its own, which it calls layers. A `Host` is all that it knows of the world
//! outside: the command line is one, and the window is another.

mod access;
mod algorithm;
mod cell_array;
mod cell_buffer;
mod colours;
mod golly;
mod grants;
mod host;
#[cfg(unix)]
mod interrupt;
mod layers;
mod lifelens;
mod options;
mod permission;
mod quick_cells;
mod runtime;
mod script_document;
mod session;
mod table;
mod values;

pub use access::{Folders, scripts_folder};
pub use host::{Answer, Deed, FileChoice, FileRequest, Host, Input, Message, Prompt};
pub use layers::{LayerKey, Layers};
pub use runtime::{Ending, Source, is_script, run};
pub use session::Setup;

/// Each with the name of its file. Its first line says what it does.
pub const EXAMPLES: [(&str, &str); 5] = [
    ("banner.lua", include_str!("../../assets/lua/examples/banner.lua")),
    ("collisions.lua", include_str!("../../assets/lua/examples/collisions.lua")),
    ("contact-sheet.lua", include_str!("../../assets/lua/examples/contact-sheet.lua")),
    ("phases.lua", include_str!("../../assets/lua/examples/phases.lua")),
    ("soup-search.lua", include_str!("../../assets/lua/examples/soup-search.lua")),
];
