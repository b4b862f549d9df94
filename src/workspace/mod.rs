//! The open documents, and all that they share: the worker thread, the memory budget, autosave and tasks.
//!
//! Commands go into a `Workspace`, and a status and events come out. A `Worker` runs one on a thread of its own.

mod autosave;
mod budget;
mod clock_link;
mod command;
mod dispatch;
mod event;
mod export_job;
mod export_previews;
mod kernel_trust;
mod kernels;
mod leaving;
mod messages;
mod next_tick;
mod opener;
mod opening;
mod paste_namer;
mod questions;
mod rule_files;
mod saving;
mod script_runner;
mod script_tabs;
mod searches;
mod show;
mod status;
mod studies;
mod tab_list;
mod tab_status;
mod tabs;
mod task_backend;
#[cfg(test)]
pub mod tests;
mod window_host;
mod window_session;
mod worker;
mod worker_loop;
#[expect(clippy::module_inception, reason = "a type lives in the file of its name")]
mod workspace;

pub use command::{
    Command, Find, Quit, Reach, Save, ScriptCommand, Study, StudyKind, TabCommand, UnsavedWork, ViewUpdate,
};
pub use event::{Event, Notice, PostChoice, Question, ScriptEvent};
pub use kernels::{KernelState, KernelStatus};
pub use messages::{MAX_PANES, PROJECTOR_PANE, Reply};
pub use opening::Opening;
pub use searches::{SearchCommand, SearchFinds, SearchStatus, SearchSubject};
pub use status::{PaneStatus, ShowStatus, Status};
pub use studies::StudyAnswer;
pub use tab_status::TabStatus;
pub use window_session::Links;
pub use worker::Worker;
pub use workspace::Workspace;
