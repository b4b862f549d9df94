//! The manual, built into the program so that Help needs neither a network nor a browser.

mod markdown;
mod pages;
mod reader;
mod typeset;

pub use reader::Reader;
