//! Shows the previous look for a moment, so that it can be compared with the present one.

use egui::Ui;

/// How long a comparison lasts that was not begun by holding its key.
const GLIMPSE_SECONDS: f64 = 1.5;

/// Whether the previous look is being shown. The action sets `Asked`, and `update` then finds out whether it came from
/// a key that is still held, or from a menu or a tap.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Comparison {
    #[default]
    Off,
    /// It begins with the next frame.
    Asked,
    /// It lasts while its key is down.
    Held,
    /// It lasts up to this time.
    Until(f64),
}

impl Comparison {
    /// Moves on by a frame. Returns whether the previous look is to be shown.
    pub fn update(&mut self, ui: &Ui) -> bool {
        let now = ui.input(|input| input.time);
        *self = match *self {
            Self::Off => Self::Off,
            // Whichever key it is bound to, that key is down now.
            _ if ui.input(|input| !input.keys_down.is_empty()) => Self::Held,
            Self::Asked => Self::Until(now + GLIMPSE_SECONDS),
            Self::Until(end) if now < end => Self::Until(end),
            Self::Held | Self::Until(_) => Self::Off,
        };
        if matches!(self, Self::Until(_)) {
            ui.ctx().request_repaint();
        }
        *self != Self::Off
    }
}
