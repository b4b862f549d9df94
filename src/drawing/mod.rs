//! Draws a document into the frames that the window lends. It runs on the worker thread, and only reads the document.

mod framing;
mod look_clock;
mod look_layer;
mod pane_painter;
mod trails;

pub use framing::{ClockSetting, Framing, Shown};
pub use pane_painter::PanePainter;
