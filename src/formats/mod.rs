//! Pattern and rule files. Patterns are recognised by content when read, chosen by extension when written.

mod apgcode;
mod atomic;
mod bundle;
mod cell_collector;
mod comments;
mod counted;
mod draft;
mod encoding;
mod gzip;
mod kind;
mod life_1_0;
mod limits;
mod lines;
mod macrocell;
mod mcell;
mod pattern_file;
mod plaintext;
mod plaintext_notes;
mod read;
mod recognise;
mod rle;
mod row_reader;
pub mod rule_file;
mod run_budget;
pub mod scratch;
mod states;
#[cfg(test)]
mod tests;
mod write;

pub use apgcode::resembles as is_apgcode;
pub use atomic::{check_writable, move_into_place, save_atomically, save_atomically_by_name};
pub use bundle::{NoPattern, SeveralPatterns, scripts_in, unpack_around};
pub use encoding::{by_byte_order_mark, decode};
pub use kind::{FileKind, Format};
pub use pattern_file::PatternFile;
pub use read::{load, read, read_from};
pub use rle::clipboard_text;
pub use write::{save, write};
