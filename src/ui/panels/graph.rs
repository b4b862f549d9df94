//! Population over time.

use std::collections::HashMap;

use egui::{Frame, Ui};
use egui_plot::{Line, Plot, Points, VLine};

use crate::analysis::{CSV_HEADER, PopulationSeries, Sample};
use crate::document::{CellStatus, DocumentId};
use crate::life::{Generation, grouped};
use crate::sim::Count;
use crate::ui::files::Purpose;
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::ui::widgets::named;
use crate::workspace::{Command, PaneStatus, Status, Study, StudyKind, TabCommand};

const HEIGHT: f32 = 110.0;
/// The gaps of a larger pattern are filled only on request, since that takes a second copy of it.
const MOST_CELLS_UNASKED: u128 = 2_000_000;

#[derive(Default)]
struct Chart {
    series: PopulationSeries,
    edition: u64,
    /// The end of the timeline when its gaps were last measured.
    measured: Option<Generation>,
}

#[derive(Default)]
pub struct Graph {
    charts: HashMap<DocumentId, Chart>,
    is_logarithmic: bool,
}

impl Graph {
    pub fn note(&mut self, status: &Status) {
        self.charts.retain(|&id, _| status.tabs.iter().any(|tab| tab.id == id));
        for (id, cells) in status.panes.iter().filter_map(|pane| Some((pane.tab.id, pane.cells.as_ref()?))) {
            let (chart, count) = (self.charts.entry(id).or_default(), cells.count);
            chart.series.forget_after(*cells.timeline.end());
            if std::mem::replace(&mut chart.edition, cells.edition) != cells.edition {
                chart.series.forget_after(cells.generation);
                chart.measured = None;
            }
            // Cells that have not been counted yet give no sample.
            if count != Count::default() {
                chart.series.add((count.generation, count.stats.population));
            }
        }
    }

    pub fn add(&mut self, tab: DocumentId, samples: Vec<Sample>) {
        let series = &mut self.charts.entry(tab).or_default().series;
        samples.into_iter().for_each(|sample| series.add(sample));
    }

    pub fn show(&mut self, ui: &mut Ui, pane: &PaneStatus, cells: &CellStatus, requests: &mut Requests) {
        let chart = self.charts.entry(pane.tab.id).or_default();
        let frame = Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8);
        let clicked =
            frame.show(ui, |ui| plot(ui, &chart.series, cells.generation, self.is_logarithmic)).inner;
        clicked.into_iter().for_each(|generation| requests.tab_command(TabCommand::GoTo(generation)));
        if chart.series.samples().len() < 2 {
            return;
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_logarithmic, "Log scale");
            if ui.button("Save CSV…").clicked() {
                let rows = chart
                    .series
                    .samples()
                    .iter()
                    .map(|(generation, population)| format!("{},{}\n", generation.0, population.0));
                requests.choose_path(Purpose::SaveCsv(format!("{CSV_HEADER}\n{}", rows.collect::<String>())));
            }
            let (end, is_small) =
                (*cells.timeline.end(), cells.count.stats.population.0 <= MOST_CELLS_UNASKED);
            let has_gaps = chart.series.stretches().nth(1).is_some() && !cells.is_moving();
            if let Some(share) = pane.answers.graph {
                if ui
                    .button(format!("Stop at {:.0}%", 100.0 * share))
                    .on_hover_text("The gaps are being measured")
                    .clicked()
                {
                    requests.command(Command::StopStudy(StudyKind::Graph));
                }
            } else if has_gaps
                && (is_small && chart.measured != Some(end) || ui.button("Fill gaps").clicked())
            {
                chart.measured = Some(end);
                requests.command(Command::Study(pane.tab.id, Study::Graph));
            }
        });
    }
}

/// Returns the generation that was clicked.
fn plot(ui: &mut Ui, series: &PopulationSeries, now: Generation, is_logarithmic: bool) -> Option<Generation> {
    let samples = series.samples();
    let &[(first, _), .., (last, _)] = samples else {
        let hint = egui::RichText::new("Run the pattern to see its population").small().weak();
        ui.add_sized([ui.available_width(), HEIGHT + 30.0], egui::Label::new(hint));
        return None;
    };
    // Counted from the first, since a float cannot tell late generations apart.
    let across = |generation: Generation| generation.0.saturating_sub(first.0) as f64;
    let point = |&(generation, population): &Sample| {
        [
            across(generation),
            if is_logarithmic { (population.0 as f64 + 1.0).log10() } else { population.0 as f64 },
        ]
    };
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 13.0;
    let (colour, faint) = (style::accent(ui), ui.visuals().weak_text_color());
    let plot = Plot::new("population")
        .height(HEIGHT)
        .sense(egui::Sense::click())
        .allow_zoom(false)
        .allow_scroll(false)
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .set_margin_fraction(egui::vec2(0.01, 0.04))
        .include_y(0.0);
    let shown = plot.show(ui, |plot| {
        let (lone, stretches): (Vec<_>, Vec<_>) = series.stretches().partition(|stretch| stretch.len() == 1);
        for stretch in stretches {
            plot.line(
                Line::new("", stretch.iter().map(point).collect::<Vec<_>>())
                    .color(colour)
                    .fill(0.0)
                    .fill_alpha(0.15),
            );
        }
        plot.points(
            Points::new("", lone.into_iter().flatten().map(point).collect::<Vec<_>>())
                .color(colour)
                .radius(1.5),
        );
        plot.vline(VLine::new("", across(now)).color(faint));
        let at = plot.pointer_coordinate().filter(|_| plot.response().hovered())?.x;
        let nearest =
            samples.iter().min_by(|a, b| (across(a.0) - at).abs().total_cmp(&(across(b.0) - at).abs()))?;
        plot.points(Points::new("", vec![point(nearest)]).color(colour).radius(3.5));
        Some(*nearest)
    });
    match shown.inner {
        Some((generation, population)) => {
            _ = ui.label(format!("{} cells in generation {}", grouped(population.0), grouped(generation.0)))
        }
        None => {
            let peak = samples.iter().map(|(_, population)| population.0).max().unwrap_or(0);
            let span = format!("{} to {}", grouped(first.0), grouped(last.0));
            egui::Sides::new().show(ui, |ui| ui.weak(span), |ui| ui.weak(format!("Peak {}", grouped(peak))));
        }
    }
    let is_clicked = named(shown.response, "Population graph").clicked();
    shown.inner.filter(|_| is_clicked).map(|(generation, _)| generation)
}
