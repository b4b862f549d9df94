//! Text that floats over the picture.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Vec2, vec2};

use crate::ui::comments;

/// Text on a dark plate, which can be read over any picture.
pub struct Plate {
    galley: Arc<Galley>,
    colour: Color32,
    pub rect: egui::Rect,
}

impl Plate {
    const PADDING: Vec2 = vec2(6.0, 3.0);

    /// A plate that stands on `foot`.
    pub fn new(painter: &Painter, foot: Pos2, text: &str, colour: Color32) -> Self {
        let galley =
            painter.layout(comments::short_name(text).to_owned(), FontId::proportional(12.0), colour, 240.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size() + 2.0 * Self::PADDING);
        Self { galley, colour, rect }
    }

    pub fn paint(self, painter: &Painter) {
        painter.rect_filled(self.rect, 5, Color32::from_black_alpha(200));
        painter.galley(self.rect.min + Self::PADDING, self.galley, self.colour);
    }
}
