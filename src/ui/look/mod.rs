//! The panel that edits a look.

mod controls;
mod curve;
mod gallery;
mod gradient;
mod kernel;
mod palette;
mod panel;
mod settings;
mod stack;

pub use controls::{described, labelled, painted, title};
pub use panel::LookPanel;
pub use settings::choice;
