//! Population over time.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::{Button, Frame, Label, Popup, Response, RichText, Sides, Ui};
use egui_plot::{Line, Plot, Points, VLine};

use crate::analysis::{CSV_HEADER, PopulationSeries, Sample};
use crate::document::{CellStatus, DocumentId};
use crate::life::{Generation, grouped};
use crate::sim::Count;
use crate::ui::files::Purpose;
use crate::ui::requests::Requests;
use crate::ui::widgets::named;
use crate::ui::{icons, style};
use crate::workspace::{Command, PaneStatus, Status, Study, StudyKind, TabCommand, TabStatus};

const HEIGHT: f32 = 72.0;
/// The height of the line of figures under the plot.
const CAPTION_HEIGHT: f32 = 20.0;
/// The gaps of a larger pattern are filled only on request, since that takes a second copy of it.
const MAX_POPULATION_TO_FILL_UNASKED: u128 = 2_000_000;

/// The populations that are known of one tab.
#[derive(Default)]
struct Chart {
    series: PopulationSeries,
    /// The edition of the cells when they were last seen. An edit makes the later samples untrue.
    edition: u64,
    /// The end of the timeline when its gaps were last measured.
    measured: Option<Generation>,
}

/// The graph of population, with a series for each open tab.
///
/// Each status adds a sample, so a run in long steps leaves gaps. Once the tab stands still, a study in the workspace
/// fills them, and its samples arrive by `add`.
#[derive(Default)]
pub struct Graph {
    charts: HashMap<DocumentId, Chart>,
    /// The tabs of the last status.
    tabs: Arc<Vec<TabStatus>>,
    is_logarithmic: bool,
}

impl Graph {
    /// Adds a sample for each tab on screen, and forgets what is no longer true.
    pub fn note(&mut self, status: &Status) {
        if !Arc::ptr_eq(&self.tabs, &status.tabs) {
            self.tabs = status.tabs.clone();
            let open: HashSet<DocumentId> = self.tabs.iter().map(|tab| tab.id).collect();
            self.charts.retain(|id, _| open.contains(id));
        }
        for pane in &status.panes {
            let Some(cells) = &pane.cells else { continue };
            let chart = self.charts.entry(pane.tab.id).or_default();
            let count = cells.count;
            chart.series.forget_after(*cells.timeline.end());
            if chart.edition != cells.edition {
                chart.edition = cells.edition;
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
        for sample in samples {
            series.add(sample);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, pane: &PaneStatus, cells: &CellStatus, requests: &mut Requests) {
        let chart = self.charts.entry(pane.tab.id).or_default();
        let frame = Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if chart.series.samples().len() < 2 {
                let hint = RichText::new("Run the pattern to see how many cells are alive").small().weak();
                ui.add_sized([ui.available_width(), HEIGHT + 2.0 + CAPTION_HEIGHT], Label::new(hint));
                return;
            }
            let (plot, pointed_at) = plot(ui, &chart.series, cells.generation, self.is_logarithmic);
            if let Some((generation, _)) = pointed_at.filter(|_| plot.clicked()) {
                requests.tab_command(TabCommand::GoTo(generation));
            }
            let caption = RichText::new(caption(&chart.series, pointed_at)).small().weak();
            Sides::new().height(CAPTION_HEIGHT).shrink_left().wrap().show(
                ui,
                |ui| ui.label(caption),
                |ui| options(ui, &chart.series, &mut self.is_logarithmic, requests),
            );
        });
        chart.fill_gaps(ui, pane, cells, requests);
    }
}

impl Chart {
    /// Has the gaps of a small pattern measured at once. For a large one, it draws the buttons that start and stop that.
    fn fill_gaps(&mut self, ui: &mut Ui, pane: &PaneStatus, cells: &CellStatus, requests: &mut Requests) {
        let end = *cells.timeline.end();
        let is_small = cells.count.stats.population.0 <= MAX_POPULATION_TO_FILL_UNASKED;
        let has_gaps = self.series.stretches().nth(1).is_some() && !cells.is_moving();
        if let Some(share) = pane.answers.graph {
            if ui.button(format!("Stop measuring the gaps ({:.0}%)", 100.0 * share)).clicked() {
                requests.command(Command::StopStudy(StudyKind::Graph));
            }
        } else if has_gaps {
            let fills_unasked = is_small && self.measured != Some(end);
            if fills_unasked || ui.button("Measure the gaps").clicked() {
                self.measured = Some(end);
                requests.command(Command::Study(pane.tab.id, Study::Graph));
            }
        }
    }
}

/// The line under the plot: the sample that is pointed at, or else the span and the peak.
fn caption(series: &PopulationSeries, pointed_at: Option<Sample>) -> String {
    if let Some((generation, population)) = pointed_at {
        return format!("{} cells in generation {}", grouped(population.0), grouped(generation.0));
    }
    let samples = series.samples();
    let [first, last] = [samples[0], samples[samples.len() - 1]].map(|(generation, _)| grouped(generation.0));
    let peak = samples.iter().map(|(_, population)| population.0).max().unwrap_or(0);
    format!("Generations {first} to {last}, peak {}", grouped(peak))
}

/// Draws the button whose menu has the scale and the export.
fn options(ui: &mut Ui, series: &PopulationSeries, is_logarithmic: &mut bool, requests: &mut Requests) {
    let button =
        ui.add(Button::new(RichText::new(icons::MORE).size(16.0)).frame_when_inactive(false).small());
    let button = named(button, "Graph options").on_hover_text("Graph options");
    Popup::menu(&button).show(|ui| {
        ui.checkbox(is_logarithmic, "Logarithmic scale");
        if ui.button("Save as CSV…").clicked() {
            requests.choose_path(Purpose::SaveCsv(csv(series)));
        }
    });
}

fn csv(series: &PopulationSeries) -> String {
    let mut text = format!("{CSV_HEADER}\n");
    for (generation, population) in series.samples() {
        text += &format!("{},{}\n", generation.0, population.0);
    }
    text
}

/// Draws a series that is not empty. Also returns the sample that is pointed at.
fn plot(
    ui: &mut Ui,
    series: &PopulationSeries,
    now: Generation,
    is_logarithmic: bool,
) -> (Response, Option<Sample>) {
    let samples = series.samples();
    let (first, _) = samples[0];
    // Generations are counted from the first sample, since a float cannot tell late generations apart.
    let x_of = |generation: Generation| generation.0.saturating_sub(first.0) as f64;
    let point = |&(generation, population): &Sample| {
        let population = population.0 as f64;
        let y = if is_logarithmic { (population + 1.0).log10() } else { population };
        [x_of(generation), y]
    };
    let colour = style::accent(ui);
    let faint = ui.visuals().weak_text_color();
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
        let (lone_samples, stretches): (Vec<_>, Vec<_>) =
            series.stretches().partition(|stretch| stretch.len() == 1);
        for stretch in stretches {
            let points: Vec<_> = stretch.iter().map(point).collect();
            plot.line(Line::new("", points).color(colour).fill(0.0).fill_alpha(0.15));
        }
        let dots: Vec<_> = lone_samples.into_iter().flatten().map(point).collect();
        plot.points(Points::new("", dots).color(colour).radius(1.5));
        plot.vline(VLine::new("", x_of(now)).color(faint));
        if !plot.response().hovered() {
            return None;
        }
        let pointer_x = plot.pointer_coordinate()?.x;
        let distance = |&(generation, _): &Sample| (x_of(generation) - pointer_x).abs();
        let nearest = samples.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        plot.points(Points::new("", vec![point(nearest)]).color(colour).radius(3.5));
        Some(*nearest)
    });
    (named(shown.response, "Population graph"), shown.inner)
}
