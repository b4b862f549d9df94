//! A strip of colour with stops to drag.

use egui::{Color32, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::controls::{colour, described, handle, labelled, painted, widest_gap};
use crate::picture::Gradient;
use crate::ui::focus;

const STOP_RADIUS: f32 = 6.0;

pub fn editor(ui: &mut Ui, label: &str, about: &str, gradient: &mut Gradient) {
    let id = ui.scope_id().with(label);
    let mut editor: Editor = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    editor.show(ui, label, about, gradient);
    ui.data_mut(|data| data.insert_temp(id, editor));
}

#[derive(Clone, Default)]
struct Editor {
    /// The stop whose colour the button edits.
    selected: usize,
}

impl Editor {
    fn show(&mut self, ui: &mut Ui, label: &str, about: &str, gradient: &mut Gradient) {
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
            colour(
                ui,
                &format!("{label} colour"),
                "The colour of the ringed stop",
                &mut gradient.stops[self.selected].1,
            );
        });
    }

    fn stops(&mut self, ui: &Ui, label: &str, track: Rect, Gradient { stops }: &mut Gradient) {
        let mut removed = None;
        for n in 0..stops.len() {
            let centre = pos2(track.left() + stops[n].0 * track.width(), track.center().y);
            let area = Rect::from_center_size(centre, vec2(2.0 * STOP_RADIUS, track.height()));
            let stop = handle(ui, area, n, &format!("{label} stop"));
            removed = removed.or(focus::is_removed(&stop).then_some(n));
            let (pointer, steps) = (stop.interact_pointer_pos(), focus::arrows(&stop).x);
            if pointer.is_some() || stop.clicked() || steps != 0.0 {
                self.selected = n;
                let dragged = pointer
                    .filter(|_| stop.dragged())
                    .map(|pointer| (pointer.x - track.left()) / track.width());
                let (low, high) = (
                    n.checked_sub(1).map_or(0.0, |n| stops[n].0),
                    stops.get(n + 1).map_or(1.0, |stop| stop.0),
                );
                stops[n].0 = dragged.unwrap_or(stops[n].0 + steps / 100.0).clamp(low, high);
            }
            let radius = if self.selected == n { STOP_RADIUS } else { STOP_RADIUS - 2.0 };
            ui.painter().circle_filled(centre, radius + 1.0, Color32::from_black_alpha(170));
            ui.painter().circle(centre, radius - 1.5, painted(stops[n].1), Stroke::new(1.5, Color32::WHITE));
        }
        if let Some(n) = removed.filter(|_| stops.len() > 1) {
            stops.remove(n);
        }
    }
}
