//! What Linux, Windows and macOS each do in their own way, apart from the window.

mod files;
mod launch;

pub use files::{foreign_host, retry_while_locked, set_hidden, sync_to_disk};
pub use launch::{command, is_started_by_desktop, prepare_process};
