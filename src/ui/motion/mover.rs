//! What a slider does about the movement of its number.

use std::ops::RangeInclusive;

use egui::{Color32, Painter, Pos2, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::clock::MotionClock;
use crate::render::Tracks;
use crate::render::stack::{Movement, Scale, Wave};
use crate::ui::style;

const USUAL_WAVE_SECONDS: f64 = 5.0;

/// Gives sliders access to the movements of one part of a look, such as a stage.
///
/// Movements are found by the key of their setting. A slider whose number moves shows `value` and sends its edits to
/// `set`, leaving the setting itself alone.
pub struct Mover<'a> {
    pub tracks: &'a mut Tracks,
    pub clock: MotionClock,
}

impl Mover<'_> {
    /// The width of the button, in points.
    pub const WIDTH: f32 = 14.0;

    /// Where the number is now, if it moves.
    pub fn value(&self, key: &str) -> Option<f32> {
        self.tracks.get(key).map(|movement| self.clock.value(key, movement) as f32)
    }

    /// Makes a moving number have `value` now, by setting a key or by shifting both ends of its swing.
    pub fn set(&mut self, key: &str, value: f32, scale: &Scale) {
        let Some(movement) = self.tracks.get_mut(key) else { return };
        let range = scale.wide_range();
        if let Movement::Keys(_) = movement {
            movement.set_key(self.clock.snapped(self.clock.time()), tidy(value.into(), &range));
            return;
        }
        let wanted_shift = f64::from(value) - self.clock.value(key, movement);
        let ends = movement.values_mut();
        let max_shift = range.end() - ends[0].max(*ends[1]);
        let min_shift = range.start() - ends[0].min(*ends[1]);
        let shift = wanted_shift.min(max_shift).max(min_shift);
        for end in ends {
            *end = tidy(*end + shift, &range);
        }
    }

    /// Draws the diamond beside a slider. One click sets the number swinging, and another stops it.
    pub fn button(&mut self, ui: &mut Ui, key: &str, label: &str, value: f32, scale: &Scale) {
        let (area, button) = ui.allocate_exact_size(vec2(Self::WIDTH, 18.0), Sense::click());
        let moves = self.tracks.contains_key(key);
        button.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, moves, format!("Move {}", label.to_lowercase()))
        });
        let visuals = ui.visuals();
        let colour = match (moves, button.hovered() || button.has_focus()) {
            (true, _) => style::accent(ui),
            (_, true) => visuals.strong_text_color(),
            _ => visuals.weak_text_color().gamma_multiply(0.7),
        };
        diamond(ui.painter(), area.center(), colour, moves);
        let about =
            if moves { "Stops it moving" } else { "Makes it move. The strip under the picture says how" };
        if !button.on_hover_text(about).clicked() {
            return;
        }
        if moves {
            self.tracks.remove(key);
        } else {
            let ends = swing(value.into(), &scale.wide_range());
            self.tracks.insert(key.to_owned(), Movement::wave(Wave::Sine, ends, USUAL_WAVE_SECONDS));
        }
    }
}

/// The ends of a new wave: `value`, and two fifths of the range from there towards its farther end.
pub fn swing(value: f64, range: &RangeInclusive<f64>) -> [f64; 2] {
    let distance = 0.4 * (range.end() - range.start());
    let other =
        if value > range.start().midpoint(*range.end()) { value - distance } else { value + distance };
    [value, other].map(|end| tidy(end, range))
}

/// Rounds a value to four decimals, so that it is short in a file, and clamps it to its range.
pub fn tidy(value: f64, range: &RangeInclusive<f64>) -> f64 {
    ((value * 1e4).round() / 1e4).clamp(*range.start(), *range.end())
}

/// Paints the symbol of a key.
pub fn diamond(painter: &Painter, centre: Pos2, colour: Color32, is_filled: bool) {
    let corners = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)].map(|(x, y)| centre + vec2(x, y));
    let fill = if is_filled { colour } else { Color32::TRANSPARENT };
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, colour)));
}
