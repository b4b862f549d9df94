//! One open thing, cells, a photo or a film, with its file and its view.
//!
//! A document knows no window or question, and only a film that plays has a thread. The window, the command line and the tests all call the
//! same methods.

mod clipboard;
mod copy;
mod file_link;
mod open;
mod operation;
mod photo;
mod playback;
mod reshape;
mod restarts;
mod selection_count;
mod status;
mod text;
mod view;
mod welcome;

pub use clipboard::{Pasted, copy, paste};
pub use copy::{Content, DocumentCopy};
pub use file_link::{FileLink, Stamp};
pub use open::{Document, DocumentId, Opened};
pub use operation::{Lift, Operation, Placing};
pub use photo::{Photo, Playhead};
pub use playback::Cue;
pub use reshape::{Verb, object_at, read, shrunk};
pub use status::CellStatus;
pub use text::{Font, Lettering};
pub use view::View;
pub use welcome::welcome;
