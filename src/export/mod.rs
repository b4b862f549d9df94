//! A document and a look in, frames out.

mod job;
#[cfg(test)]
mod tests;

pub use job::{Export, Framed, Subject};
