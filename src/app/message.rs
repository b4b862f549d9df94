//! What other threads tell the event loop.

use std::path::PathBuf;

use egui_winit::accesskit_winit;

use crate::ui::Purpose;

#[derive(Debug)]
pub enum Message {
    /// The worker has replies.
    Replies,
    Warning(String),
    Repaint(std::time::Instant),
    Chosen(Purpose, PathBuf),
    ChooserClosed {
        is_missing: Option<Purpose>,
    },
    Accessibility(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}
