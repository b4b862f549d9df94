//! What a Mac expects of an app: a menu bar, and an answer when the Finder asks it to open files.

mod finder;
mod menu_bar;

pub use finder::accept_files;
pub use menu_bar::MenuBar;
