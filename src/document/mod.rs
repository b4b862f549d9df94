//! One piece of work: cells, a photo or a film, with its look, its undo and its file.
//!
//! A document knows no window or question, and only a film that plays has a thread. The window, the command line,
//! scripts and the tests all call the same methods.

mod clipboard;
mod copy;
#[expect(clippy::module_inception, reason = "a type lives in the file of its name")]
mod document;
mod file_link;
mod operation;
mod photo;
mod playback;
pub mod project;
mod recorder;
mod recording;
mod reshape;
mod save_format;
mod saved_state;
mod selection_count;
mod stamp;
mod status;
pub mod stored;
mod text;
mod undo;
mod video_link;
mod view;
mod viewer_view;
mod welcome;

pub use clipboard::{Pasted, copy, paste};
pub use copy::{Content, DocumentCopy};
pub use document::{Document, DocumentId, Opened};
pub use file_link::{FileLink, real_path};
pub use operation::{Lift, Operation, PieceId, Placing};
pub use photo::{Photo, Playhead};
pub use playback::Cue;
pub use project::{PROJECT_EXTENSION, is_project};
pub use recorder::{Recorder, ShownPicture};
pub use recording::{Recording, Take};
pub use reshape::{Verb, object_at, read, shrunk};
pub use save_format::SaveFormat;
pub use saved_state::Loss;
pub use stamp::Stamp;
pub use status::CellStatus;
pub use text::{Font, Lettering};
pub use undo::{Grouping, Step};
pub use view::{View, ViewChange};
pub use welcome::welcome;
