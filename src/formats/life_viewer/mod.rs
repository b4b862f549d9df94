//! LifeViewer's scripts: the commands between `[[` and `]]` in a pattern's comments.
//!
//! LifeViewer shows the patterns of the forum and the wiki. The comments keep its commands as they were written, and
//! this module reads them from there. Only the commands that place cells are taken out, once they have been carried out.

mod label;
mod pastes;
mod settings;
mod words;

pub use label::Label;
pub use pastes::{carry_out_pastes, command_that_places_cells};
pub use settings::{ViewerColour, ViewerSettings};
