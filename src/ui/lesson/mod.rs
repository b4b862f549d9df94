//! What teaches Life to someone who has never heard of it: the welcome, and the lesson.

#[expect(clippy::module_inception, reason = "a type lives in the file of its name")]
mod lesson;
mod page;
mod welcome;

pub use lesson::{Example, Lesson};
pub use page::show_page;
pub use welcome::Welcome;
