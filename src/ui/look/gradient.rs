//! A strip of colour with stops to drag.

use egui::{Color32, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::colour::ColourPicker;
use super::controls::{described, handle, labelled, painted, widest_gap};
use crate::picture::Gradient;
use crate::ui::focus;

const STOP_RADIUS: f32 = 6.0;

pub fn editor(ui: &mut Ui, label: &str, about: &str, gradient: &mut Gradient, picker: &mut ColourPicker) {
    let id = ui.scope_id().with(label);
    let mut editor: GradientEditor = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    editor.show(ui, label, about, gradient, picker);
    ui.data_mut(|data| data.insert_temp(id, editor));
}

/// What the editor of one gradient remembers between frames. It is kept in egui's memory under the gradient's label, so
/// that callers need no state.
#[derive(Clone, Default)]
struct GradientEditor {
    /// The stop whose colour the button edits.
    selected: usize,
}

impl GradientEditor {
    fn show(
        &mut self,
        ui: &mut Ui,
        label: &str,
        about: &str,
        gradient: &mut Gradient,
        picker: &mut ColourPicker,
    ) {
        labelled(ui, label, |ui| {
            let button = ui.spacing().interact_size;
            let size = vec2(ui.available_width() - button.x - ui.spacing().item_spacing.x, button.y);
            let (area, strip) = ui.allocate_exact_size(size, Sense::click());
            let track = area.shrink2(vec2(STOP_RADIUS, 0.0));
            let position = |x: f32| ((x - track.left()) / track.width()).clamp(0.0, 1.0);
            for step in (0..area.width() as usize).step_by(2) {
                let left = area.left() + step as f32;
                let slice = Rect::from_x_y_ranges(left..=area.right().min(left + 4.0), area.y_range());
                ui.painter().rect_filled(slice, 0, painted(gradient.at(position(left))));
            }
            let strip = described(strip, label, &format!("{about}. Click to add a colour"));
            if strip.clicked() && gradient.stops.len() < Gradient::MOST_STOPS {
                let gap = widest_gap(gradient.stops.iter().map(|stop| stop.0), 1.0);
                let at = strip.interact_pointer_pos().map_or(gap, |pointer| position(pointer.x));
                self.selected = gradient.stops.partition_point(|stop| stop.0 <= at);
                gradient.stops.insert(self.selected, (at, gradient.at(at)));
            }
            self.stops(ui, label, track, gradient);
            self.selected = self.selected.min(gradient.stops.len() - 1);
            let (_, stop_colour) = &mut gradient.stops[self.selected];
            picker.swatch(ui, &format!("{label} colour"), "The colour of the ringed stop", stop_colour);
        });
    }

    /// Draws the stops, and moves or removes them. A stop stays between its neighbours, and one always remains.
    fn stops(&mut self, ui: &Ui, label: &str, track: Rect, Gradient { stops }: &mut Gradient) {
        let mut removed = None;
        for index in 0..stops.len() {
            let centre = pos2(track.left() + stops[index].0 * track.width(), track.center().y);
            let area = Rect::from_center_size(centre, vec2(2.0 * STOP_RADIUS, track.height()));
            let stop = handle(ui, area, index, &format!("{label} stop"));
            if focus::is_removed(&stop) {
                removed.get_or_insert(index);
            }
            let pointer = stop.interact_pointer_pos();
            let steps = focus::arrows(&stop).x;
            if pointer.is_some() || stop.clicked() || steps != 0.0 {
                self.selected = index;
                let wanted = match pointer {
                    Some(pointer) if stop.dragged() => (pointer.x - track.left()) / track.width(),
                    _ => stops[index].0 + steps / 100.0,
                };
                let low = index.checked_sub(1).map_or(0.0, |previous| stops[previous].0);
                let high = stops.get(index + 1).map_or(1.0, |next| next.0);
                stops[index].0 = wanted.clamp(low, high);
            }
            let radius = if self.selected == index { STOP_RADIUS } else { STOP_RADIUS - 2.0 };
            ui.painter().circle_filled(centre, radius + 1.0, Color32::from_black_alpha(170));
            let (_, stop_colour) = stops[index];
            ui.painter().circle(centre, radius - 1.5, painted(stop_colour), Stroke::new(1.5, Color32::WHITE));
        }
        if let Some(index) = removed
            && stops.len() > 1
        {
            stops.remove(index);
        }
    }
}
