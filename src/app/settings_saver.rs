//! Remembers the window, the settings and the look for the next launch.

use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use crate::config::{Settings, SettingsChange, SettingsStore};
use crate::render::Look;
use crate::ui::SMALLEST_WINDOW;

const USUAL_SIZE: [u32; 2] = [1280, 800];
/// The least time between two saves of the look, which a slider changes on every frame.
const LOOK_SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// Owns the settings store while the window is open, and decides when the look and the window's size are written.
///
/// Only a look that was given to `note_look` is written, so one that came from flags and was never edited is not
/// kept. `save_all` must be called before the window goes, or the last edits of the look are lost.
pub struct SettingsSaver {
    store: SettingsStore,
    unsaved_look: Option<Look>,
    last_save: Instant,
}

impl SettingsSaver {
    pub fn new(store: SettingsStore) -> Self {
        Self { store, unsaved_look: None, last_save: Instant::now() }
    }

    pub fn store(&mut self) -> &mut SettingsStore {
        &mut self.store
    }

    pub fn note_look(&mut self, look: Look) {
        self.unsaved_look = Some(look.without_camera());
    }

    /// Saves the look, unless one was saved just now. Returns when to call again, if it still waits.
    pub fn save_look_if_due(&mut self) -> Option<Instant> {
        if self.last_save.elapsed() >= LOOK_SAVE_INTERVAL {
            self.save_look();
        }
        self.unsaved_look.as_ref().map(|_| self.last_save + LOOK_SAVE_INTERVAL)
    }

    /// Saves the size of a window that is closing, and any look that still waits.
    pub fn save_all(&mut self, window: &Window) {
        if window.fullscreen().is_none() && window.is_minimized() != Some(true) {
            let logical_size = window.inner_size().to_logical::<u32>(window.scale_factor());
            let size = if window.is_maximized() { None } else { Some(logical_size.into()) };
            self.store.change(SettingsChange::Window { size });
        }
        self.save_look();
    }

    fn save_look(&mut self) {
        if let Some(look) = self.unsaved_look.take() {
            self.store.save_look(&look);
            self.last_save = Instant::now();
        }
    }
}

/// Gives the window the size that it was left at. One too large for this screen, which may not be that of last
/// time, is maximised.
pub fn with_saved_size(
    attributes: WindowAttributes,
    event_loop: &ActiveEventLoop,
    settings: &Settings,
) -> WindowAttributes {
    let [width, height] = settings.window_size.filter(|size| !size.contains(&0)).unwrap_or(USUAL_SIZE);
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = monitor
        .map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()))
        .filter(|screen| screen.width > 0);
    let screen = screen.unwrap_or(LogicalSize::new(8192, 8192));
    // The title bar needs room too.
    let size = LogicalSize::new(width.min(screen.width), height.min(screen.height / 25 * 23));
    attributes
        .with_inner_size(size)
        .with_min_inner_size(LogicalSize::<u32>::from(SMALLEST_WINDOW))
        .with_maximized(settings.is_maximised || width > screen.width || height > screen.height)
}
