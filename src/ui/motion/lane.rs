//! A movement along the strip: its curve, and its keys to add, drag, ease and remove.

use egui::{Key, Modifiers, Popup, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::clock::MotionClock;
use super::mover::{diamond, tidy};
use crate::render::motion::Track;
use crate::render::stack::{Easing, Movement};
use crate::render::{Choice, Timecode};
use crate::ui::look::{described, title};
use crate::ui::style;

/// Converts between seconds and positions across a lane or the ruler.
#[derive(Clone, Copy)]
pub struct TimeScale {
    pub area: Rect,
    pub clock: MotionClock,
}

impl TimeScale {
    /// Room for half a key at each end.
    const MARGIN: f32 = 7.0;

    pub fn x_of(self, seconds: f64) -> f32 {
        egui::lerp(self.area.x_range().shrink(Self::MARGIN), (seconds / self.clock.length) as f32)
    }

    pub fn time_at(self, x: f32) -> f64 {
        let share = (x - self.x_of(0.0)) / (self.area.width() - 2.0 * Self::MARGIN);
        self.clock.snapped(f64::from(share) * self.clock.length)
    }

    /// The time under the pointer, while that presses or clicks the widget.
    pub fn held(self, response: &Response) -> Option<f64> {
        let is_held = response.is_pointer_button_down_on() || response.clicked();
        response.interact_pointer_pos().filter(|_| is_held).map(|at| self.time_at(at.x))
    }
}

enum KeyChange {
    Move(f64),
    Ease(Easing),
    Remove,
}

impl KeyChange {
    /// Changes the key at `index` in each of the tracks.
    fn apply(&self, tracks: &mut [Track<'_>], index: usize) {
        for track in tracks {
            let Movement::Keys(keys) = track.movement else { continue };
            match *self {
                Self::Move(at) => keys[index].at = at,
                Self::Ease(easing) => keys[index].easing = easing,
                Self::Remove => {
                    keys.remove(index);
                }
            }
        }
    }
}

/// Draws a lane, and edits the keys of all its `tracks` together; they must have their keys at the same times. Returns
/// the time that the user has gone to.
pub fn show(ui: &mut Ui, scale: TimeScale, name: &str, tracks: &mut [Track<'_>]) -> Option<f64> {
    let lane = ui.interact(scale.area, ui.scope_id().with("lane"), Sense::CLICK | Sense::DRAG);
    ui.painter().rect_filled(scale.area, 4, ui.visuals().extreme_bg_color);
    for track in &*tracks {
        curve(ui, scale, track);
    }
    let keys = tracks[0].movement.keys().to_vec();
    let mut sought_time = scale.held(&lane);
    if let Some(at) = sought_time
        && lane.double_clicked()
        && !keys.is_empty()
    {
        let clock = MotionClock { timecode: Timecode { seconds: at, ..scale.clock.timecode }, ..scale.clock };
        for track in &mut *tracks {
            track.movement.set_key(at, tidy(clock.value(track.key, track.movement), &track.range));
        }
        return sought_time;
    }
    for (index, key) in keys.iter().enumerate() {
        let centre = pos2(scale.x_of(key.at), scale.area.center().y);
        let area = Rect::from_center_size(centre, vec2(14.0, scale.area.height()));
        let handle = described(
            ui.interact(area, ui.scope_id().with(index), Sense::click_and_drag()),
            &format!("{name} key {}", index + 1),
            &format!("At {:.1} s. Drag to move it; right-click for its easing", key.at),
        );
        let is_lit = handle.hovered() || (key.at - scale.clock.time()).abs() < 0.05;
        let colour = if is_lit { ui.visuals().strong_text_color() } else { style::accent(ui) };
        diamond(ui.painter(), centre, colour, true);
        if handle.clicked() {
            sought_time = Some(key.at);
        }
        // A key stays between its neighbours.
        let is_free = |at: &f64| {
            keys[..index].last().is_none_or(|key| key.at < *at)
                && keys.get(index + 1).is_none_or(|key| *at < key.at)
        };
        let dragged = scale.held(&handle).filter(|_| handle.dragged()).filter(is_free);
        let change = if let Some(at) = dragged {
            sought_time = Some(at);
            Some(KeyChange::Move(at))
        } else {
            menu(&handle, key.easing, keys.len() > 1)
        };
        let Some(change) = change else { continue };
        change.apply(tracks, index);
        if matches!(change, KeyChange::Remove) {
            break;
        }
    }
    if !keys.is_empty() {
        lane.on_hover_text("Double-click to add a key");
    }
    sought_time
}

/// Draws the context menu of a key. Returns what the user chose there, or asked for with Delete.
fn menu(handle: &Response, easing: Easing, can_remove: bool) -> Option<KeyChange> {
    let mut change = None;
    let take_key = |key: Key| {
        handle.has_focus() && handle.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key))
    };
    if can_remove && take_key(Key::Delete) {
        return Some(KeyChange::Remove);
    }
    Popup::context_menu(handle).show(|ui| {
        for &other in Easing::ALL {
            let entry = ui.selectable_label(other == easing, title(other.name()));
            if entry.on_hover_text(other.about()).clicked() {
                change = Some(KeyChange::Ease(other));
            }
        }
        ui.separator();
        if ui.add_enabled(can_remove, egui::Button::new("Remove this key")).clicked() {
            change = Some(KeyChange::Remove);
        }
    });
    change
}

/// Paints the values of a track over time, stretched to the height of the lane.
fn curve(ui: &Ui, scale: TimeScale, track: &Track<'_>) {
    let MotionClock { timecode, length } = scale.clock;
    let start = timecode.seconds - scale.clock.time();
    let count = (scale.area.width() / 2.0).max(2.0) as u32;
    let mut movement = track.movement.clone();
    let mut least = f64::MAX;
    let mut most = f64::MIN;
    for value in movement.values_mut() {
        least = least.min(*value);
        most = most.max(*value);
    }
    let point = |number: u32| {
        let time = length * f64::from(number) / f64::from(count);
        // Waves go on where the keys start again.
        let seconds = if movement.keys().is_empty() { start + time } else { time };
        let value = movement.value(track.key, Timecode { seconds, ..timecode }, length);
        let share = if most > least { (value - least) / (most - least) } else { 0.5 };
        pos2(scale.x_of(time), egui::lerp(scale.area.bottom() - 3.0..=scale.area.top() + 3.0, share as f32))
    };
    ui.painter().add(Shape::line(
        (0..=count).map(point).collect(),
        Stroke::new(1.0, style::accent(ui).gamma_multiply(0.5)),
    ));
}
