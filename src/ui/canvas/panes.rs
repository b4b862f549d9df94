//! The one or two tabs on screen.

use super::pane::Pane;
use crate::document::DocumentId;
use crate::drawing::Shown;
use crate::ui::requests::Requests;
use crate::workspace::{Links, Status};

/// The panes on screen, and which of them is active. They mirror `Status::panes` index for index, and a pane lasts for
/// as long as its tab stays on screen.
pub struct Panes {
    /// The panes from left to right. There is always at least one.
    panes: Vec<Pane>,
    active: usize,
}

impl Panes {
    pub fn new(status: &Status) -> Self {
        Self { panes: status.panes.iter().map(Pane::new).collect(), active: status.active }
    }

    pub fn all(&self) -> &[Pane] {
        &self.panes
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Pane {
        &mut self.panes[index]
    }

    pub fn active(&self) -> &Pane {
        &self.panes[self.active]
    }

    pub fn active_mut(&mut self) -> &mut Pane {
        &mut self.panes[self.active]
    }

    pub fn find_mut(&mut self, tab: DocumentId) -> Option<&mut Pane> {
        self.panes.iter_mut().find(|pane| pane.tab() == tab)
    }

    pub fn set_shown(&mut self, shown: Shown) {
        if let Some(pane) = self.find_mut(shown.tab) {
            pane.set_shown(shown);
        }
    }

    pub fn set_status(&mut self, status: &Status, requests: &mut Requests) {
        let mut old = std::mem::take(&mut self.panes);
        for status in &status.panes {
            let kept = old.iter().position(|pane| pane.tab() == status.tab.id);
            let mut pane = match kept {
                Some(index) => old.remove(index),
                None => Pane::new(status),
            };
            pane.set_status(status, requests);
            self.panes.push(pane);
        }
        self.active = status.active;
    }

    /// Gives the other pane what it has in common with the active one.
    pub fn link(&mut self, links: Links) {
        let Ok([leader, follower]) = self.panes.get_disjoint_mut([self.active, 1 - self.active]) else {
            return;
        };
        if links.camera {
            follower.view.camera.fly_to(leader.view.camera.view);
        }
        if links.clock {
            follower.view.speed = leader.view.speed;
        }
    }

    pub fn send_changes(&mut self, requests: &mut Requests) {
        for pane in &mut self.panes {
            pane.send_changes(requests);
        }
    }
}
