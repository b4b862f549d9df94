//! The panel that edits a look.

mod controls;
mod curve;
mod gallery;
mod gradient;
mod history;
mod kernel;
mod palette;
mod panel;
mod settings;
mod stack;

pub use controls::{described, labelled, painted, title};
pub use history::LookHistory;
pub use panel::LookPanel;
pub use settings::choice;
