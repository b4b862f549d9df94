//! Remembers the window, the settings and the look for the next launch.

use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use crate::config::{Settings, SettingsChange, SettingsStore};
use crate::render::Look;
use crate::ui::SMALLEST_WINDOW;

const USUAL_SIZE: [u32; 2] = [1280, 800];
/// A slider changes the look on every frame.
const BETWEEN_LOOKS: Duration = Duration::from_secs(5);

/// Only a look that was edited is written, so one that was given by flags is not kept.
pub struct Memory {
    store: SettingsStore,
    unsaved_look: Option<Look>,
    last_save: Instant,
}

impl Memory {
    pub fn new(store: SettingsStore) -> Self {
        Self { store, unsaved_look: None, last_save: Instant::now() }
    }

    pub fn store(&mut self) -> &mut SettingsStore {
        &mut self.store
    }

    pub fn note_look(&mut self, look: Look) {
        self.unsaved_look = Some(look.without_camera());
    }

    /// Returns when to be called again.
    pub fn save_look_if_due(&mut self) -> Option<Instant> {
        if self.last_save.elapsed() >= BETWEEN_LOOKS {
            self.save_look();
        }
        self.unsaved_look.as_ref().map(|_| self.last_save + BETWEEN_LOOKS)
    }

    /// For a window that is closing.
    pub fn save_all(&mut self, window: &Window) {
        if window.fullscreen().is_none() && window.is_minimized() != Some(true) {
            let size = window.inner_size().to_logical::<u32>(window.scale_factor());
            self.store
                .change(SettingsChange::Window { size: (!window.is_maximized()).then_some(size.into()) });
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

/// As it was left. One too large for this screen, which may not be that of last time, is maximised.
pub fn sized(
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
