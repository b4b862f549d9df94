//! The open documents, and all that they share: the worker thread, the memory budget, autosave and tasks.
//!
//! Commands go into a `Workspace`, and a status and events come out. A `Worker` runs one on a thread of its own.

mod autosave;
mod budget;
mod clock;
mod clock_link;
mod command;
mod dispatch;
mod event;
mod executor;
mod jobs;
mod kernel_trust;
mod kernels;
mod leaving;
mod messages;
mod opener;
mod opening;
mod pane;
mod questions;
mod rule_files;
mod saving;
mod script_host;
mod script_tabs;
mod scripts;
mod session;
mod settings;
mod show;
mod status;
mod studies;
mod tabs;
#[cfg(test)]
pub mod tests;
mod trails;
mod worker;
mod worker_loop;

pub use command::{Command, Find, Quit, Save, ScriptCommand, Study, StudyKind, TabCommand};
pub use event::{Event, Notice, Question, ScriptEvent};
pub use executor::Workspace;
pub use kernels::{KernelState, KernelStatus};
pub use messages::{ClockSetting, Framing, MOST_PANES, Reply, Shown};
pub use opening::Opening;
pub use session::Links;
pub use settings::{Settings, SettingsChange, SettingsStore, ShowSettings};
pub use status::{PaneStatus, Status, TabStatus};
pub use studies::{Answer, Exploration};
pub use worker::Worker;
