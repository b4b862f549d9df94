//! The panel that edits a look.

mod card_inputs;
mod cells;
mod colour;
mod controls;
mod curve;
mod filter_card;
mod filter_list;
mod gallery;
mod gradient;
mod kernel;
mod lut;
mod palette;
mod panel;
mod settings;

pub use controls::{described, labelled, painted, title};
pub use panel::LookPanel;
pub use settings::choice;
