//! What the window is told about the tabs.

use std::sync::Arc;

use super::export_job::ExportJob;
use super::kernels::KernelStatus;
use super::studies::{Answers, Studies};
use super::tab_status::TabStatus;
use super::tabs::Tabs;
use super::{Links, SearchStatus};
use crate::document::{CellStatus, Document, DocumentId, Photo, Recording, View};
use crate::life::{Point, Population, Rule};
use crate::render::Look;

/// All that the window shows of the workspace, as plain values.
///
/// The worker sends a new one only when it differs from the last, so equal states must give equal values. `panes` is
/// never empty, and has two entries whenever `links` has anything set.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// All tabs, from the left. Statuses share this list for as long as it stays the same.
    pub tabs: Arc<Vec<TabStatus>>,
    /// The active tab's index in `tabs`.
    pub(super) active_index: usize,
    /// The one or two tabs on screen, from the left.
    pub panes: Vec<PaneStatus>,
    /// The active tab's index in `panes`.
    pub active: usize,
    pub links: Links,
    pub can_reopen: bool,
    pub has_device: bool,
    pub is_recording: bool,
    /// The share of the export that is done, while one is under way.
    pub export: Option<f32>,
    /// The kernel files that the looks on screen name.
    pub kernels: Vec<KernelStatus>,
    pub search: SearchStatus,
    /// Set while the active tab is that of a show.
    pub show: Option<ShowStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShowStatus {
    /// The centre of the cells that are changing, if any are.
    pub focus: Option<Point>,
}

/// The state of a tab that is on screen.
#[derive(Clone, Debug, PartialEq)]
pub struct PaneStatus {
    pub tab: TabStatus,
    pub view: View,
    /// The serial of the last `ViewUpdate` that `view` takes into account.
    pub view_serial: u64,
    /// The look that this one was changed from.
    pub previous_look: Option<Arc<Look>>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub recording: Option<Recording>,
    /// The tab is a project whose film cannot be found.
    pub is_missing_film: bool,
    pub cells: Option<CellStatus>,
    pub photo: Option<Photo>,
    pub comments: Arc<Vec<String>>,
    /// The cells in the selection, where they have been counted.
    pub selected: Option<Population>,
    pub answers: Answers,
}

impl Status {
    pub(super) fn of(
        tabs: &Tabs,
        export_job: &ExportJob,
        studies: &Studies,
        kernels: Vec<KernelStatus>,
        has_device: bool,
    ) -> Self {
        let shown = tabs.shown();
        let active = shown.iter().position(|&id| id == tabs.active_id()).unwrap_or_default();
        let documents = shown.iter().filter_map(|&id| tabs.get(id).ok());
        let mut panes: Vec<PaneStatus> =
            documents.map(|document| PaneStatus::of(document, studies)).collect();
        // A leader that waits for its follower has not arrived yet.
        if tabs.links().clock
            && let Some(lag) = panes[1 - active].cells.as_ref().map(|follower| follower.progress)
            && let Some(leader) = panes[active].cells.as_mut().filter(|leader| !leader.is_moving())
        {
            leader.progress = lag;
        }
        Self {
            tabs: tabs.statuses(),
            active_index: tabs.active_index(),
            panes,
            active,
            links: tabs.links(),
            can_reopen: tabs.can_reopen(),
            has_device,
            kernels,
            search: SearchStatus::default(),
            show: None,
            is_recording: false,
            export: export_job.export_progress(),
        }
    }

    pub fn active(&self) -> &PaneStatus {
        &self.panes[self.active]
    }

    /// The cells of the active tab. `None` for a photo.
    pub fn cells(&self) -> Option<&CellStatus> {
        self.active().cells.as_ref()
    }

    pub fn active_id(&self) -> DocumentId {
        self.active().tab.id
    }

    /// The active tab's place in `tabs`.
    pub fn active_index(&self) -> usize {
        self.active_index
    }
}

impl PaneStatus {
    fn of(document: &Document, studies: &Studies) -> Self {
        Self {
            tab: TabStatus::of(document),
            view: document.view().clone(),
            view_serial: document.view_serial(),
            previous_look: document.previous_look().cloned(),
            can_undo: document.can_undo(),
            can_redo: document.can_redo(),
            recording: document.recording().cloned(),
            is_missing_film: document.missing_video().is_some(),
            cells: document.cell_status(),
            photo: document.photo().cloned(),
            comments: document.comments().clone(),
            selected: document.selected_population(),
            answers: studies.answers(document),
        }
    }

    /// The rule of the cells, or for a photo the default rule.
    pub fn rule(&self) -> Rule {
        self.cells.as_ref().map(|cells| cells.rule.clone()).unwrap_or_default()
    }
}
