//! Says which tab a pane shows, while two stand side by side.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, StrokeKind, Ui, vec2};

use crate::life::grouped;
use crate::ui::style;
use crate::workspace::PaneStatus;

pub fn show(ui: &Ui, pane: &PaneStatus, is_active: bool) {
    let area = ui.max_rect();
    let painter = ui.painter_at(area);
    let mut text = pane.tab.label();
    if let Some(cells) = &pane.cells {
        let population = grouped(cells.count.stats.population.0);
        text += &format!("   {}   gen {}   {population} cells", cells.rule, grouped(cells.generation.0));
    }
    let colour = if is_active { style::ACCENT } else { Color32::from_gray(190) };
    let mut job = LayoutJob::simple_singleline(text, FontId::proportional(12.0), colour);
    job.wrap = TextWrapping::truncate_at_width(area.width() - 32.0);
    let galley = painter.layout_job(job);
    let place = egui::Align2::RIGHT_BOTTOM.anchor_size(area.right_bottom() - vec2(16.0, 12.0), galley.size());
    painter.rect_filled(place.expand2(vec2(8.0, 4.0)), 6, Color32::from_black_alpha(190));
    painter.galley(place.min, galley, colour);
    if is_active {
        painter.rect_stroke(area, 0, (1.0, style::ACCENT.gamma_multiply(0.6)), StrokeKind::Inside);
    }
}
