//! Says which tab a pane shows, while two stand side by side.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, StrokeKind, Ui, vec2};

use crate::life::grouped;
use crate::ui::{comments, style};
use crate::workspace::PaneStatus;

/// The caption stays so many points from the sides of its pane.
const MARGIN: f32 = 16.0;

/// Draws the tab's name, and as many of its rule, generation and population as there is room for.
pub fn show(ui: &Ui, pane: &PaneStatus, is_active: bool) {
    let area = ui.max_rect();
    let painter = ui.painter_at(area);
    let colour = if is_active { style::ACCENT } else { Color32::from_gray(190) };
    let lay_out = |text: &str| {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(12.0), colour);
        job.wrap = TextWrapping::truncate_at_width(area.width() - 2.0 * MARGIN);
        painter.layout_job(job)
    };
    let mut text = comments::short_name(&pane.tab.label()).to_owned();
    if let Some(cells) = &pane.cells {
        let generation = format!("gen {}", grouped(cells.generation.0));
        let population = format!("{} cells", grouped(cells.count.stats.population.0));
        for figure in [cells.rule.to_string(), generation, population] {
            let longer = format!("{text}   {figure}");
            if !lay_out(&longer).elided {
                text = longer;
            }
        }
    }
    let galley = lay_out(&text);
    let place =
        egui::Align2::RIGHT_BOTTOM.anchor_size(area.right_bottom() - vec2(MARGIN, 12.0), galley.size());
    painter.rect_filled(place.expand2(vec2(8.0, 4.0)), 6, Color32::from_black_alpha(190));
    painter.galley(place.min, galley, colour);
    if is_active {
        painter.rect_stroke(area, 0, (1.0, style::ACCENT.gamma_multiply(0.6)), StrokeKind::Inside);
    }
}
