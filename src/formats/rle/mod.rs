//! Run-length encoding, the usual format for exchanging patterns.

mod body;
mod header;
mod read;
mod short_runs;
mod spelling;
mod write;

pub use body::{BodyReader, Dialect, resembles_body};
pub use header::is_header;
pub use read::read;
pub use write::{clipboard_text, write};
