//! What is open: a universe, its history and its pace. Commands go in; status and events come out.

mod autosave;
mod command;
mod desk;
mod dispatch;
mod editing;
mod fallback;
mod files;
mod forecast;
mod history;
mod identify;
mod motion;
mod pace;
mod pictures;
mod questions;
mod record;
mod settings;
mod stage;
mod status;
#[cfg(test)]
mod tests;
mod welcome;
mod worker;

pub use crate::analysis::Identity;
pub use crate::sim::{Pace, Snapshot, Universe, lens_of};
pub use command::{Command, Event, Notice, Placing};
pub use files::Opening;
pub use forecast::Forecast;
pub use pace::{Meter, Speed};
pub use pictures::{Export, Framed, Photo, PhotoFraming, PictureCommand, PictureEvent, Previews, Script};
pub use questions::{Answer, Question};
pub use settings::{Settings, Store};
pub use stage::Scene;
pub use status::Status;
pub use welcome::{WELCOME_VIEW, welcome};
pub use worker::{Framing, Reply, Shown, Worker};
