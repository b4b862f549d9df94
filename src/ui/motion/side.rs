//! What a slider does about the movement of its number.

use std::ops::RangeInclusive;

use egui::{Color32, Painter, Pos2, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use crate::render::stack::{Movement, Scale, Wave, within};
use crate::render::{Look, Timecode, Tracks, motion};
use crate::ui::style;

const USUAL_WAVE_SECONDS: f64 = 5.0;

/// Where the motion of a look stands.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub timecode: Timecode,
    /// Of the keys.
    pub length: f64,
}

impl Clock {
    pub fn of(look: &Look, timecode: Timecode) -> Self {
        Self { timecode, length: motion::length(look) }
    }

    /// Along the keys.
    pub fn time(self) -> f64 {
        within(self.timecode.seconds, self.length)
    }

    /// Keys lie on tenths of a second, so that one can be found again.
    pub fn snapped(self, seconds: f64) -> f64 {
        ((10.0 * seconds).round() / 10.0).clamp(0.0, self.length)
    }

    pub fn value(self, key: &str, movement: &Movement) -> f64 {
        movement.value(key, self.timecode, self.length)
    }
}

/// The movements of one part of a look.
pub struct Mover<'a> {
    pub tracks: &'a mut Tracks,
    pub clock: Clock,
}

impl Mover<'_> {
    pub const WIDTH: f32 = 14.0;

    /// Where the number is now, if it moves.
    pub fn value(&self, key: &str) -> Option<f32> {
        self.tracks.get(key).map(|movement| self.clock.value(key, movement) as f32)
    }

    /// For a number that moves: sets a key, or shifts all of a wave.
    pub fn set(&mut self, key: &str, value: f32, scale: &Scale) {
        let Some(movement) = self.tracks.get_mut(key) else { return };
        let (range, shift) = (scale.wide_range(), f64::from(value) - self.clock.value(key, movement));
        if let Movement::Keys(_) = movement {
            return movement.set_key(self.clock.snapped(self.clock.time()), tidy(value.into(), &range));
        }
        let mut ends = movement.values_mut();
        let shift = shift.min(range.end() - ends[0].max(*ends[1])).max(range.start() - ends[0].min(*ends[1]));
        ends.iter_mut().for_each(|end| **end = tidy(**end + shift, &range));
    }

    /// One click sets the number swinging, and another stops it.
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
        if button.on_hover_text(about).clicked() && self.tracks.remove(key).is_none() {
            let movement =
                Movement::wave(Wave::Sine, swing(value.into(), &scale.wide_range()), USUAL_WAVE_SECONDS);
            self.tracks.insert(key.to_owned(), movement);
        }
    }
}

/// From a value, two fifths of its range towards the farther end.
pub fn swing(value: f64, range: &RangeInclusive<f64>) -> [f64; 2] {
    let way = 0.4 * (range.end() - range.start());
    let other = if value > range.start().midpoint(*range.end()) { value - way } else { value + way };
    [value, other].map(|end| tidy(end, range))
}

/// In range, and short in a file.
pub fn tidy(value: f64, range: &RangeInclusive<f64>) -> f64 {
    ((value * 1e4).round() / 1e4).clamp(*range.start(), *range.end())
}

pub fn diamond(painter: &Painter, centre: Pos2, colour: Color32, is_filled: bool) {
    let corners = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)].map(|(x, y)| centre + vec2(x, y));
    let fill = if is_filled { colour } else { Color32::TRANSPARENT };
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, colour)));
}
