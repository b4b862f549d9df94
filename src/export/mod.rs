//! A document and a look in, frames out.

mod job;

pub use job::{Export, Framed, Subject};
