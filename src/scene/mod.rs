//! What is open: a universe, its history and its pace. Commands go in; status and events come out.

mod autosave;
mod command;
mod editing;
mod fallback;
mod files;
mod forecast;
mod history;
mod identify;
mod keeper;
mod pace;
mod pictures;
mod record;
mod settings;
mod stage;
#[cfg(test)]
mod tests;
mod universe;
mod welcome;
mod worker;

pub use command::{Command, Event, Notice, Placing, Status, Timeline};
pub use files::Opening;
pub use forecast::Forecast;
pub use identify::{Identity, LONGEST_SEARCH, identify};
pub use keeper::{Answer, Question};
pub use pace::{Meter, Speed};
pub use pictures::{Export, Framed, Photo, PhotoFraming, PictureCommand, PictureEvent, Previews, Script};
pub use settings::{Settings, Store};
pub use stage::Scene;
pub use universe::{Pace, Snapshot, Universe, lens_of};
pub use welcome::{WELCOME_VIEW, welcome};
pub use worker::{Framing, Reply, Shown, Worker};
