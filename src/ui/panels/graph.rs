//! Population over time.

use egui::{Frame, Ui};
use egui_plot::{HoverPosition, Line, Plot};

use crate::analysis::PopulationSeries;
use crate::life::grouped;
use crate::ui::style;
use crate::ui::widgets::named;

const HEIGHT: f32 = 110.0;

pub fn show(ui: &mut Ui, series: &PopulationSeries) {
    Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8).show(ui, |ui| {
        let samples = series.samples();
        let &[(first, _), .., (last, _)] = samples else {
            let hint = egui::RichText::new("Run the pattern to see its population").small().weak();
            return drop(ui.add_sized([ui.available_width(), HEIGHT + 30.0], egui::Label::new(hint)));
        };
        let peak = samples.iter().map(|(_, population)| population.0).max().unwrap_or(0);
        // Counted from the first, since a float cannot tell late generations apart.
        let points: Vec<[f64; 2]> = samples
            .iter()
            .map(|(generation, population)| [(generation.0 - first.0) as f64, population.0 as f64])
            .collect();
        let line = Line::new("Population", points).color(style::accent(ui)).fill(0.0).fill_alpha(0.15);
        let label = |position: &HoverPosition<'_>| {
            let HoverPosition::NearDataPoint { index, .. } = *position else { return None };
            let (generation, population) = samples.get(index)?;
            Some(format!("{} cells in generation {}", grouped(population.0), grouped(generation.0)))
        };
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 13.0;
        ui.weak(format!("Peak {}", grouped(peak)));
        let plot = Plot::new("population")
            .height(HEIGHT)
            .sense(egui::Sense::hover())
            .allow_zoom(false)
            .allow_scroll(false)
            .show_axes(false)
            .show_grid(false)
            .show_background(false)
            .set_margin_fraction(egui::vec2(0.0, 0.02))
            .include_y(0.0)
            .label_formatter(label);
        named(plot.show(ui, |plot| plot.line(line)).response, "Population graph");
        egui::Sides::new().show(ui, |ui| ui.weak(grouped(first.0)), |ui| ui.weak(grouped(last.0)));
    });
}
