//! What actions work on.

use super::bars::Machine;
use super::canvas::Canvas;
use super::dialogs::Dialogs;
use super::export::ExportSource;
use super::layout::Layout;
use super::lesson::{Lesson, Welcome};
use super::notices::Notices;
use super::requests::Requests;
use super::scripts::ScriptUi;
use crate::config::Settings;
use crate::workspace::Status;

/// The parts of the interface, and what it was last told by the workspace. The handler of an action gets all of them.
pub struct Parts {
    pub status: Status,
    pub settings: Settings,
    pub canvas: Canvas,
    pub layout: Layout,
    pub dialogs: Dialogs,
    pub welcome: Welcome,
    pub lesson: Lesson,
    pub notices: Notices,
    pub scripts: ScriptUi,
    /// Whether to damp flashing, in place of the setting, until the user changes that.
    pub damping: Option<bool>,
    pub has_second_monitor: bool,
    pub requests: Requests,
}

impl Parts {
    pub fn new(status: Status, settings: Settings, machine: Machine) -> Self {
        // Whoever comes with a file of their own knows what Life is.
        let is_newcomer = !settings.is_welcomed && status.active().tab.file.is_none();
        Self {
            welcome: Welcome { is_open: is_newcomer },
            lesson: Lesson::default(),
            layout: Layout::new(machine, settings.side_page),
            canvas: Canvas::new(&status),
            requests: Requests::new(status.active_id()),
            status,
            settings,
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            scripts: ScriptUi::default(),
            damping: None,
            has_second_monitor: false,
        }
    }

    pub fn damps_flashing(&self) -> bool {
        self.damping.unwrap_or(self.settings.damps_flashing)
    }

    pub fn export_source(&self) -> ExportSource {
        ExportSource::of(self.canvas.active(), self.status.active())
    }
}
