//! Run-length encoding, the usual format for exchanging patterns.

mod body;
mod header;
mod read;
mod resemblance;
mod short_runs;
mod spelling;
mod write;

pub use body::{BodyReader, Dialect};
pub use header::is_header;
pub use read::read;
pub use resemblance::resembles_body;
pub use write::{clipboard_text, write};
