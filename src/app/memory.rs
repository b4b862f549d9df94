//! Remembers the window, the settings and the look for the next launch.

use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use crate::render::Look;
use crate::scene::{Settings, Store};
use crate::ui::{Interface, SMALLEST_WINDOW};

const USUAL_SIZE: [u32; 2] = [1280, 800];
/// A slider changes the look on every frame.
const BETWEEN_LOOKS: Duration = Duration::from_secs(5);

/// Only what has changed is written, so a look that was given by flags is not kept unless it is edited.
pub struct Memory {
    store: Store,
    settings: Settings,
    look: Look,
    last_save: Instant,
}

impl Memory {
    pub fn new(store: Store, settings: Settings, look: Look) -> Self {
        Self { store, settings, look, last_save: Instant::now() }
    }

    pub fn is_due(&self, interface: &Interface) -> bool {
        !self.store.warnings.is_empty()
            || interface.settings != self.settings
            || (self.last_save.elapsed() > BETWEEN_LOOKS && interface.look != self.look)
    }

    /// Returns what the user should be told.
    pub fn save(&mut self, window: &Window, interface: &mut Interface) -> Vec<String> {
        let settings = &mut interface.settings;
        if window.fullscreen().is_none() && window.is_minimized() != Some(true) {
            settings.is_maximised = window.is_maximized();
            let size = window.inner_size().to_logical::<u32>(window.scale_factor());
            settings.window_size =
                if settings.is_maximised { settings.window_size } else { Some(size.into()) };
        }
        if *settings != self.settings {
            self.settings = settings.clone();
            self.store.save_settings(settings.clone());
        }
        if interface.look != self.look {
            self.look = interface.look.clone();
            self.store.save_look(&self.look);
        }
        self.last_save = Instant::now();
        std::mem::take(&mut self.store.warnings)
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
