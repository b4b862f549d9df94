//! Pattern and rule files. Patterns are recognised by content when read, chosen by extension when written.

mod apgcode;
mod atomic;
mod bundle;
mod catagolue;
mod cell_collector;
mod comments;
mod counted;
mod draft;
mod encoding;
mod gzip;
mod kind;
mod life_1_0;
pub mod life_viewer;
mod limits;
mod lines;
mod macrocell;
mod markup;
mod mcell;
mod pattern_file;
mod plaintext;
mod plaintext_notes;
mod post;
mod read;
mod recognise;
mod rle;
mod row_reader;
mod rule_end;
pub mod rule_file;
mod run_budget;
pub mod scratch;
mod states;
#[cfg(test)]
mod tests;
mod write;

pub use atomic::{
    check_writable, move_into_place, open_for_locking, save_atomically, save_atomically_by_name,
};
pub use bundle::{NoPattern, SeveralPatterns, scripts_in, unpack_around};
pub use catagolue::resembles as is_apgcode_or_link;
pub use draft::Reading;
pub use encoding::{by_byte_order_mark, decode};
pub use kind::{FileKind, Format};
pub use pattern_file::PatternFile;
pub use post::{PostedPattern, post_of, several_patterns_in};
pub use read::{load, read, read_from};
pub use rle::clipboard_text;
pub use write::{save, write};
