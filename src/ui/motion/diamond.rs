//! The symbol of a keyframe, and the button that sets one.

use egui::{Color32, Painter, Pos2, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use crate::ui::style;

/// The width of the button, in points.
pub const WIDTH: f32 = 14.0;

/// What a diamond says of the thing that it stands beside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyframed {
    /// It does not move. The diamond is grey and hollow.
    Never,
    /// It moves, and has no keyframe at the playhead. The diamond is hollow, in the accent colour.
    Elsewhere,
    /// It has a keyframe at the playhead. The diamond is filled.
    Here,
}

impl Keyframed {
    /// What a click on the diamond does.
    pub fn tooltip(self) -> &'static str {
        match self {
            Self::Never => "Sets a keyframe, so that this can change over time",
            Self::Elsewhere => "Sets a keyframe at the playhead",
            Self::Here => "Removes the keyframe at the playhead",
        }
    }
}

/// Draws the button that sets or removes the keyframe of `subject` at the playhead. The caller adds its tooltip.
pub fn button(ui: &mut Ui, subject: &str, keyframed: Keyframed) -> Response {
    let (area, button) = ui.allocate_exact_size(vec2(WIDTH, 18.0), Sense::click());
    let is_here = keyframed == Keyframed::Here;
    let name = format!("Keyframe for {}", subject.to_lowercase());
    button.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_here, &name));
    let colour = match keyframed {
        Keyframed::Elsewhere | Keyframed::Here => style::accent(ui),
        Keyframed::Never if button.hovered() || button.has_focus() => ui.visuals().strong_text_color(),
        Keyframed::Never => ui.visuals().weak_text_color(),
    };
    paint(ui.painter(), area.center(), colour, is_here);
    button
}

pub fn paint(painter: &Painter, centre: Pos2, colour: Color32, is_filled: bool) {
    let corners = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)].map(|(x, y)| centre + vec2(x, y));
    let fill = if is_filled { colour } else { Color32::TRANSPARENT };
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, colour)));
}
