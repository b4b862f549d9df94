//! What other threads tell the event loop.

use std::path::PathBuf;

use egui_winit::accesskit_winit;

use crate::ui::Purpose;

/// What wakes the event loop from outside the window system. Any thread can send one through the loop's proxy.
#[derive(Debug)]
pub enum AppMessage {
    /// The worker has replies.
    Replies,
    Warning(String),
    /// egui wants a frame at this time.
    Repaint(std::time::Instant),
    /// The user has picked a path in a file dialog.
    Chosen(Purpose, PathBuf),
    /// A file dialog has closed, with or without a path.
    ChooserClosed {
        /// What the dialog was for, if the desktop seems to have none. The window then asks for the path itself.
        unanswered: Option<Purpose>,
    },
    Accessibility(accesskit_winit::Event),
    /// A choice in the menu bar at the top of the screen.
    #[cfg(target_os = "macos")]
    Menu(crate::ui::Action),
}

impl From<accesskit_winit::Event> for AppMessage {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}
