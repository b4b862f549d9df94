//! What Linux, Windows and macOS each do in their own way, apart from the window.

mod files;
mod launch;

pub use files::{foreign_host, hide, patiently, sync};
pub use launch::{attach_console, command, is_started_by_desktop};
