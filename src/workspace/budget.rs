//! Shares one device and one allowance of memory among the tabs.

use super::tabs::Tabs;
use crate::document::Document;
use crate::engine::{self, Backend, EngineKind};
use crate::life::{Pattern, Rect};
use crate::memory::installed_memory;
use crate::sim::{HistoryLimits, Timeline};

/// A hidden tab with cells up to this size always gives up its engine, since it has a new one in an instant.
const SMALL_ENGINE_BYTES: f64 = 4e6;
/// The engines of hidden tabs may hold this share of the device's memory, and of the machine's.
const HIDDEN_SHARE: f64 = 0.25;

/// The backend that the tabs run on, and the memory that they may take between them.
///
/// Each document is given to `configure` when it joins the workspace, and `share` is called whenever other tabs come on
/// screen. Hidden tabs give up engines and checkpoints to those on screen. That loses no cells, since a document can
/// make them again from its history.
pub struct Budget {
    backend: Backend,
    /// The limits for the histories of all tabs together.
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

    /// Gives a document that is new to the workspace the backend and the limits of history.
    pub fn configure(&self, document: &mut Document) {
        document.set_backend(self.backend.clone());
        document.set_history_limits(self.history);
    }

    /// Configures a document and makes its universe, taking the engines of all other tabs if there is no room.
    pub fn configure_and_wake(&self, document: &mut Document, tabs: &mut Tabs) -> engine::Result<()> {
        self.configure(document);
        match document.wake() {
            Err(error) if error.is_lack_of_room() => {
                for other in tabs.all_mut() {
                    self.put_to_sleep(other);
                }
                document.wake()
            }
            outcome => outcome,
        }
    }

    /// Gives each tab its part, after a change in which of them are open or on screen.
    pub fn share(&self, tabs: &mut Tabs) {
        let hidden_history = self.trim_hidden(tabs);
        let shown = tabs.shown();
        let left_for_shown = self.history.bytes - hidden_history.min(self.history.bytes / 2);
        let bytes = left_for_shown / shown.len();
        let megabytes = match shown.len() {
            1 => self.backend.megabytes,
            _ => Some(self.backend.budget_in_megabytes().div_ceil(2)),
        };
        for id in shown {
            let Ok(document) = tabs.get_mut(id) else { continue };
            document.set_history_limits(HistoryLimits { bytes, ..self.history });
            if let Some(backend) = document.timeline().map(Timeline::backend)
                && backend.megabytes != megabytes
            {
                document.set_backend(Backend { megabytes, ..backend.clone() });
            }
        }
    }

    /// Takes the engines and checkpoints that the hidden tabs cannot keep. Returns the bytes of history that they
    /// still hold.
    fn trim_hidden(&self, tabs: &mut Tabs) -> usize {
        let needed: f64 = tabs.shown().into_iter().filter_map(|id| tabs.get(id).ok()).map(engine_bytes).sum();
        let room_in = |bytes: f64| (HIDDEN_SHARE * bytes).min((1.0 - HIDDEN_SHARE) * bytes - needed);
        let mut device_room = room_in(self.device_bytes);
        let mut host_room = room_in(self.host_bytes);
        let hidden = tabs.hidden_with_memory();
        let mut history_bytes = 0;
        for &id in &hidden {
            let Ok(document) = tabs.get_mut(id) else { continue };
            if let Some(kind) = document.engine_kind() {
                let bytes = engine_bytes(document);
                let room = if kind == EngineKind::OpenCl { &mut device_room } else { &mut host_room };
                if kind == EngineKind::HashLife || bytes <= SMALL_ENGINE_BYTES || bytes > *room {
                    self.put_to_sleep(document);
                } else {
                    *room -= bytes;
                }
            }
            document.thin_checkpoints(self.history.bytes / 4 / hidden.len());
            history_bytes += document.timeline().map_or(0, Timeline::memory);
        }
        history_bytes
    }

    /// Takes the engines of all hidden tabs. Returns whether any had one.
    pub fn evict_hidden(&self, tabs: &mut Tabs) -> bool {
        let mut has_freed = false;
        for id in tabs.hidden_with_memory() {
            if let Ok(document) = tabs.get_mut(id)
                && document.engine_kind().is_some()
            {
                self.put_to_sleep(document);
                has_freed = true;
            }
        }
        has_freed
    }

    /// Moves all tabs off the OpenCL device, and returns whether there was one. Cells that were on it come back by a replay.
    pub fn leave_device(&mut self, tabs: &mut Tabs) -> bool {
        let had_device = self.backend.compute.is_some();
        self.backend = self.backend.without_device();
        for document in tabs.all_mut() {
            if let Some(timeline) = document.timeline() {
                document.set_backend(timeline.backend().without_device());
            }
        }
        had_device
    }

    fn put_to_sleep(&self, document: &mut Document) {
        let is_tree = document.engine_kind() == Some(EngineKind::HashLife);
        let max_checkpoint_bytes = if is_tree { f64::INFINITY } else { HIDDEN_SHARE * self.host_bytes };
        document.sleep(max_checkpoint_bytes);
    }
}

/// About what two grids of a document's cells take, now or once it wakes.
fn engine_bytes(document: &Document) -> f64 {
    match document.timeline().and_then(Timeline::universe).map(|universe| universe.engine()) {
        Some(engine) if engine.kind() == EngineKind::HashLife => 0.0,
        Some(engine) => 2.0 * engine.most_tiles() * Pattern::BYTES_PER_TILE as f64,
        None => document.topology().and_then(|topology| topology.grid()).map_or(0.0, Rect::area) / 4.0,
    }
}
