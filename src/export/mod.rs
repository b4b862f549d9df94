//! A document and a look in, frames out.

mod frames;
mod job;
mod photos;
mod svg;

pub use frames::{LeadIn, draw_frame};
pub use job::{Export, Framed, Subject};
pub use photos::losses;
