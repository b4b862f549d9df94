//! Shares one device and one allowance of memory among the tabs.

use super::tabs::Tabs;
use crate::document::Document;
use crate::engine::{self, Backend, Kind, installed_memory};
use crate::life::{Pattern, Rect};
use crate::sim::{HistoryLimits, Timeline};

/// A hidden tab with cells up to this size always gives up its engine, since it has a new one in an instant.
const SMALL: f64 = 4e6;
/// The engines of hidden tabs may hold this share of the device's memory, and of the machine's.
const HIDDEN_SHARE: f64 = 0.25;

pub struct Budget {
    backend: Backend,
    /// For all tabs together.
    history: HistoryLimits,
    device_bytes: f64,
    host_bytes: f64,
}

impl Budget {
    pub fn new(backend: Backend, history: HistoryLimits) -> Self {
        let device = backend.compute.as_ref().map(|compute| compute.device);
        let device_bytes = device.map_or(0.0, engine::usable_bytes);
        // An integrated GPU's memory is part of the machine's.
        let shared = if device.is_some_and(|device| device.shares_host_memory) { device_bytes } else { 0.0 };
        Self { backend, history, device_bytes, host_bytes: installed_memory().unwrap_or(4e9) - shared }
    }

    #[cfg(test)]
    pub fn with_memory(self, device_bytes: f64, host_bytes: f64) -> Self {
        Self { device_bytes, host_bytes, ..self }
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// For a document that is new to the workspace.
    pub fn equip(&self, document: &mut Document) {
        if let Some(timeline) = document.timeline_mut() {
            timeline.set_backend(self.backend.clone());
            timeline.set_limits(self.history);
        }
    }

    /// Equips a document and makes its universe, at the other tabs' cost if need be.
    pub fn admit(&self, document: &mut Document, tabs: &mut Tabs) -> engine::Result<()> {
        self.equip(document);
        let Some(timeline) = document.timeline_mut() else { return Ok(()) };
        match timeline.wake().map(drop) {
            Err(error) if error.is_lack_of_room() => {
                timelines(tabs).for_each(|other| self.put_to_sleep(other));
                timeline.wake().map(drop)
            }
            outcome => outcome,
        }
    }

    /// Gives each tab its part, after a change in which of them are open or on screen.
    pub fn share(&self, tabs: &mut Tabs) {
        let shown = tabs.shown();
        let hidden = tabs.hidden();
        let mut needed = 0.0;
        for &id in &shown {
            needed += tabs
                .get_mut(id)
                .ok()
                .and_then(Document::timeline_mut)
                .map_or(0.0, |timeline| engine_bytes(timeline));
        }
        let room = |bytes: f64| (HIDDEN_SHARE * bytes).min((1.0 - HIDDEN_SHARE) * bytes - needed);
        let mut device_room = room(self.device_bytes);
        let mut host_room = room(self.host_bytes);
        let mut hidden_history = 0;
        for &id in &hidden {
            let Some(timeline) = tabs.get_mut(id).ok().and_then(Document::timeline_mut) else { continue };
            if let Some(kind) = timeline.universe().map(|universe| universe.engine().kind()) {
                let bytes = engine_bytes(timeline);
                let room = if kind == Kind::OpenCl { &mut device_room } else { &mut host_room };
                if kind == Kind::HashLife || bytes <= SMALL || bytes > *room {
                    self.put_to_sleep(timeline);
                } else {
                    *room -= bytes;
                }
            }
            timeline.thin_checkpoints(self.history.bytes / 4 / hidden.len());
            hidden_history += timeline.memory();
        }

        let bytes = (self.history.bytes - hidden_history.min(self.history.bytes / 2)) / shown.len();
        let megabytes = match shown.len() {
            1 => self.backend.megabytes,
            _ => Some(self.backend.budget_in_megabytes().div_ceil(2)),
        };
        for id in shown {
            let Some(timeline) = tabs.get_mut(id).ok().and_then(Document::timeline_mut) else { continue };
            timeline.set_limits(HistoryLimits { bytes, ..self.history });
            if timeline.backend().megabytes != megabytes {
                timeline.set_backend(Backend { megabytes, ..timeline.backend().clone() });
            }
        }
    }

    /// Takes the engines of all hidden tabs. Returns whether any had one.
    pub fn evict_hidden(&self, tabs: &mut Tabs) -> bool {
        let mut has_freed = false;
        for id in tabs.hidden() {
            let timeline = tabs.get_mut(id).ok().and_then(Document::timeline_mut);
            if let Some(timeline) = timeline.filter(|timeline| timeline.universe().is_some()) {
                self.put_to_sleep(timeline);
                has_freed = true;
            }
        }
        has_freed
    }

    /// Returns whether there was a device. Cells that were on it come back by a replay.
    pub fn leave_device(&mut self, tabs: &mut Tabs) -> bool {
        let had_device = self.backend.compute.is_some();
        self.backend = self.backend.without_device();
        timelines(tabs).for_each(|timeline| timeline.set_backend(timeline.backend().without_device()));
        had_device
    }

    fn put_to_sleep(&self, timeline: &mut Timeline) {
        let is_tree = timeline.universe().is_some_and(|universe| universe.engine().kind() == Kind::HashLife);
        timeline.sleep(if is_tree { f64::INFINITY } else { HIDDEN_SHARE * self.host_bytes });
    }
}

fn timelines(tabs: &mut Tabs) -> impl Iterator<Item = &mut Timeline> {
    tabs.all_mut().iter_mut().filter_map(Document::timeline_mut)
}

/// About what two grids of its cells take, now or once it wakes.
fn engine_bytes(timeline: &Timeline) -> f64 {
    match timeline.universe().map(|universe| universe.engine()) {
        Some(engine) if engine.kind() == Kind::HashLife => 0.0,
        Some(engine) => 2.0 * engine.most_tiles() * Pattern::BYTES_A_TILE as f64,
        None => timeline.history().rule().topology.grid().map_or(0.0, Rect::area) / 4.0,
    }
}
