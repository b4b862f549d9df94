//! How the library's tasks wake the window.

use egui::Context;

use crate::task::Waker;

/// Asks for a frame when a task has ended.
pub fn repainting_waker(context: &Context) -> Waker {
    let context = context.clone();
    Waker::new(move || context.request_repaint())
}
