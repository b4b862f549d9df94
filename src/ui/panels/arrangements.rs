//! Switches for the arrangements of each count of neighbours, with a picture of each.

use egui::{Align2, CollapsingHeader, FontId, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use crate::life::Near;
use crate::life::table::{Arrangement, CENTRE, TruthTable};
use crate::ui::style;

/// Edits a rule by Hensel's letters: each switch is one arrangement of neighbours, with its turns and reflections. It
/// shows one count of neighbours at a time, and owns only that count.
pub struct ArrangementSwitches {
    count: u32,
}

impl Default for ArrangementSwitches {
    fn default() -> Self {
        Self { count: 3 }
    }
}

impl ArrangementSwitches {
    /// Draws the switches for a rule with all eight neighbours. After a click, returns the new rule or why it is
    /// refused.
    pub fn show(&mut self, ui: &mut Ui, rule: Near) -> Option<Result<Near, String>> {
        let body = CollapsingHeader::new("Arrangements of neighbours").show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            ui.horizontal(|ui| {
                for count in 1..8 {
                    ui.selectable_value(&mut self.count, count, count.to_string());
                }
            });
            let birth = self.switches(ui, rule, 0, "Birth");
            let survival = self.switches(ui, rule, CENTRE, "Survival");
            birth.or(survival)
        });
        body.body_returned.flatten().map(|table| Near::new(table, rule.neighbourhood(), rule.states()))
    }

    /// Draws the switches for a dead or a live `centre`. After a click, returns the new table.
    fn switches(&self, ui: &mut Ui, rule: Near, centre: Arrangement, name: &str) -> Option<TruthTable> {
        let mut table = None;
        ui.weak(name);
        ui.horizontal_wrapped(|ui| {
            for (letter, class) in crate::life::arrangements(self.count) {
                let cases = *class & TruthTable::from_fn(|cells| cells & CENTRE == centre);
                let is_on = (cases & !rule.table()).is_empty();
                let label = format!("{}{letter}", self.count);
                let example = (0..512).rfind(|&cells| cases.at(cells)).unwrap_or_default();
                if switch(ui, name, &label, example, is_on).clicked() {
                    table = Some(if is_on { rule.table() & !cases } else { rule.table() | cases });
                }
            }
        });
        table
    }
}

/// Draws one switch: the nine cells of `example`, above its label.
fn switch(ui: &mut Ui, row_name: &str, label: &str, example: Arrangement, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(36.0, 48.0), Sense::click());
    response
        .widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, format!("{row_name} on {label}")));
    let colour = if is_on { style::accent(ui) } else { ui.visuals().weak_text_color() };
    let edge = colour.gamma_multiply(if is_on || response.hovered() { 1.0 } else { 0.0 });
    let painter = ui.painter();
    painter.rect(rect, 4.0, ui.visuals().extreme_bg_color, (1.0, edge), StrokeKind::Inside);
    for place in 0..9_u8 {
        let offset = 9.0 * vec2((place % 3).into(), (place / 3).into());
        let cell = Rect::from_min_size(rect.min + vec2(5.0, 5.0) + offset, vec2(8.0, 8.0));
        // The top-left cell is the highest of the nine bits.
        let is_live = (example << place) & 256 != 0;
        painter.rect_filled(cell, 1.0, colour.gamma_multiply(if is_live { 1.0 } else { 0.15 }));
    }
    let label_centre = rect.center_bottom() - vec2(0.0, 9.0);
    painter.text(label_centre, Align2::CENTER_CENTER, label, FontId::proportional(11.0), colour);
    response
}
