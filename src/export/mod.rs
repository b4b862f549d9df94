//! A document and a look in, frames out.

mod filming;
mod frames;
mod framing;
mod job;
mod keying;
mod looping;
mod photos;
mod recording;
mod request;
mod schedule;
mod svg;
#[cfg(test)]
mod tests;

pub use frames::{LeadIn, draw_frame, timecode};
pub use framing::Framed;
pub use job::{Subject, picture, write};
pub use request::{Export, Looping};
