//! What teaches Life to someone who has never heard of it: the welcome, and the lesson.

mod example;
#[expect(clippy::module_inception, reason = "a type lives in the file of its name")]
mod lesson;
mod page;
mod welcome;

pub use example::Example;
pub use lesson::Lesson;
pub use page::show_page;
pub use welcome::Welcome;
