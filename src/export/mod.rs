//! A document and a look in, frames out.
//!
//! An `Export` says what is wanted, and a `ExportSubject` is a copy of what it is made from. `write` chooses the way.
//! For cells, a `ShotSchedule` or a recording says what each frame shows, as a `Shot`, and `Filming` plays the cells
//! and draws it. The encoders in `media` ask for one frame at a time.

mod annotation_shape;
mod annotations;
#[expect(clippy::module_inception, reason = "a type lives in the file of its name")]
mod export;
mod export_subject;
mod filming;
mod framed;
mod frames;
mod job;
mod keying;
mod loop_search;
mod looped_film;
mod photos;
mod preview;
mod recording_film;
mod reframing;
mod scheduled_film;
mod shot_schedule;
mod svg_picture;
#[cfg(test)]
mod tests;

pub use annotations::Annotations;
pub use export::{Export, Looping};
pub use export_subject::ExportSubject;
pub use framed::Framed;
pub use frames::{LeadIn, draw_frame, timecode};
pub use job::write;
pub use preview::{ExportPreview, PreviewRequest, picture};
pub use reframing::Reframing;
