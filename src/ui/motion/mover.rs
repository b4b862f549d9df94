//! What a slider does about the movement of its number.

use std::ops::RangeInclusive;

use egui::Ui;

use super::clock::MotionClock;
use super::diamond::{self, Keyframed};
use crate::render::Tracks;
use crate::render::stack::{Movement, Scale};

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
    pub const WIDTH: f32 = diamond::WIDTH;

    /// Where the number is now, if it moves.
    pub fn value(&self, key: &str) -> Option<f32> {
        self.tracks.get(key).map(|movement| self.clock.value(key, movement) as f32)
    }

    /// Makes a moving number have `value` now, by setting a keyframe or by shifting both ends of its swing.
    pub fn set(&mut self, key: &str, value: f32, scale: &Scale) {
        let Some(movement) = self.tracks.get_mut(key) else { return };
        let range = scale.wide_range();
        if let Movement::Keys(_) = movement {
            self.clock.set_keyframe(movement, tidy(value.into(), &range));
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

    /// Draws the diamond beside a slider. A click sets a keyframe with `value` at the playhead, or removes the one
    /// that is there.
    pub fn button(&mut self, ui: &mut Ui, key: &str, label: &str, value: f32, scale: &Scale) {
        let movement = self.tracks.get_mut(key);
        let here = movement.as_deref().and_then(|movement| self.clock.keyframe_in(movement));
        let keyframed = match (&movement, here) {
            (None, _) => Keyframed::Never,
            (Some(_), None) => Keyframed::Elsewhere,
            (Some(_), Some(_)) => Keyframed::Here,
        };
        if !diamond::button(ui, label, keyframed).on_hover_text(keyframed.tooltip()).clicked() {
            return;
        }
        let value = tidy(value.into(), &scale.wide_range());
        match (movement, here) {
            (Some(Movement::Keys(keys)), Some(index)) if keys.len() > 1 => {
                keys.remove(index);
            }
            (Some(_), Some(_)) => {
                self.tracks.remove(key);
            }
            (Some(movement), None) => self.clock.set_keyframe(movement, value),
            (None, _) => {
                let at = MotionClock::snapped(self.clock.time());
                self.tracks.insert(key.to_owned(), Movement::key(at, value));
            }
        }
    }
}

/// Rounds a value to four decimals, so that it is short in a file, and clamps it to its range.
pub fn tidy(value: f64, range: &RangeInclusive<f64>) -> f64 {
    ((value * 1e4).round() / 1e4).clamp(*range.start(), *range.end())
}
