//! Switches for the arrangements of each count of neighbours, with a picture of each.

use egui::{CollapsingHeader, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::life::Near;
use crate::life::table::{Arrangement, CENTRE, TruthTable};
use crate::ui::style;

/// Owns the count whose arrangements are on show.
pub struct ArrangementSwitches {
    count: u32,
}

impl Default for ArrangementSwitches {
    fn default() -> Self {
        Self { count: 3 }
    }
}

impl ArrangementSwitches {
    /// For a rule with all eight neighbours.
    pub fn show(&mut self, ui: &mut Ui, rule: Near) -> Option<Result<Near, String>> {
        let body = CollapsingHeader::new("Arrangements of neighbours").show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            ui.horizontal(|ui| {
                (1..8).for_each(|count| _ = ui.selectable_value(&mut self.count, count, count.to_string()))
            });
            let [birth, survival] = [(0, "Birth"), (CENTRE, "Survival")].map(|(centre, name)| {
                ui.weak(name);
                ui.horizontal_wrapped(|ui| self.switches(ui, rule, centre, name)).inner
            });
            birth.or(survival)
        });
        body.body_returned.flatten().map(|table| Near::new(table, rule.neighbourhood(), rule.states()))
    }

    fn switches(&self, ui: &mut Ui, rule: Near, centre: Arrangement, name: &str) -> Option<TruthTable> {
        let mut table = None;
        for (letter, class) in crate::life::arrangements(self.count) {
            let cases = *class & TruthTable::from_fn(|cells| cells & CENTRE == centre);
            let (is_on, label) = ((cases & !rule.table()).is_empty(), format!("{}{letter}", self.count));
            let (rect, response) = ui.allocate_exact_size(vec2(36.0, 48.0), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(Role::CheckBox, true, is_on, format!("{name} on {label}"))
            });
            let colour = if is_on { style::accent(ui) } else { ui.visuals().weak_text_color() };
            let edge = colour.gamma_multiply(if is_on || response.hovered() { 1.0 } else { 0.0 });
            ui.painter().rect(
                rect,
                4.0,
                ui.visuals().extreme_bg_color,
                (1.0, edge),
                egui::StrokeKind::Inside,
            );
            let example = (0..512).rfind(|&cells| cases.at(cells)).unwrap_or_default();
            for place in 0..9_u8 {
                let cell = Rect::from_min_size(
                    rect.min + vec2(5.0, 5.0) + 9.0 * vec2((place % 3).into(), (place / 3).into()),
                    vec2(8.0, 8.0),
                );
                ui.painter().rect_filled(
                    cell,
                    1.0,
                    colour.gamma_multiply(if example << place & 256 != 0 { 1.0 } else { 0.15 }),
                );
            }
            ui.painter().text(
                rect.center_bottom() - vec2(0.0, 9.0),
                egui::Align2::CENTER_CENTER,
                label,
                egui::FontId::proportional(11.0),
                colour,
            );
            if response.clicked() {
                table = Some(if is_on { rule.table() & !cases } else { rule.table() | cases });
            }
        }
        table
    }
}
