//! What the open pattern is: its name and comments, its population, its period and its objects.

use std::sync::Arc;

use egui::{Grid, Label, RichText, Ui};

use super::census::CensusPanel;
use super::graph::Graph;
use crate::formats::PatternFile;
use crate::life::grouped;
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::ui::widgets::section;
use crate::workspace::{Answer, Command, PaneStatus, StudyKind};

/// Laying text out takes hundreds of bytes for each character.
const LONGEST_TEXT: usize = 20_000;
const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub struct InsightPanel {
    pub graph: Graph,
    census: CensusPanel,
    about: About,
}

/// As much of a pattern's comments as is shown.
#[derive(Default)]
struct About {
    comments: Arc<Vec<String>>,
    name: Option<String>,
    text: String,
    hidden_lines: usize,
}

impl InsightPanel {
    pub fn show(&mut self, ui: &mut Ui, pane: &PaneStatus, mut has_forecasts: bool, requests: &mut Requests) {
        let Some(cells) = &pane.cells else { return };
        section(ui, "Population");
        self.graph.show(ui, pane, cells, requests);

        section(ui, "What it is");
        identity(ui, pane, requests);

        section(ui, "What it leaves");
        ui.scope(|ui| self.census.show(ui, pane, cells, requests));

        section(ui, "Why cells live and die");
        let meaning = Action::Forecasts.with_shortcut("Shown when zoomed in");
        if ui.checkbox(&mut has_forecasts, Action::Forecasts.name()).on_hover_text(meaning).changed() {
            requests.action(Action::Forecasts);
        }
        ui.horizontal(|ui| {
            ui.colored_label(style::good(ui), "Green will be born.");
            ui.colored_label(ui.visuals().error_fg_color, "Red will die.");
        });

        section(ui, "About this pattern");
        if !Arc::ptr_eq(&self.about.comments, &pane.comments) {
            self.about = About::of(pane.comments.clone());
        }
        self.about.show(ui, pane.tab.title.as_deref());
        if ui.button("Edit comments…").clicked() {
            requests.action(Action::EditComments);
        }
    }
}

fn identity(ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
    let Answer { progress, result } = &pane.answers.identity;
    ui.horizontal_wrapped(|ui| {
        let subject = if pane.view.selection.is_some() { "Identify selection" } else { "Identify" };
        if let Some(share) = progress {
            if ui.button("Stop").clicked() {
                requests.command(Command::StopStudy(StudyKind::Identify));
            }
            ui.weak(format!("Watching for a repeat… {:.0}%", 100.0 * share));
        } else if ui
            .button(subject)
            .on_hover_text(Action::Identify.with_shortcut("Runs a copy until it repeats"))
            .clicked()
        {
            requests.action(Action::Identify);
        }
        if let Some(code) = result
            .as_ref()
            .and_then(|found| found.apgcode.clone())
            .filter(|_| ui.button("Copy apgcode").clicked())
        {
            ui.ctx().copy_text(code);
        }
    });
    let Some(found) = result else { return };
    ui.label(RichText::new(found.identity.to_string()).color(style::accent(ui)));
    Grid::new("figures").num_columns(2).spacing([12.0, 3.0]).min_row_height(14.0).show(ui, |ui| {
        for (name, value) in found.figures() {
            ui.weak(name);
            ui.add(Label::new(&value[..value.floor_char_boundary(LONGEST_NAME)]).selectable(true).wrap());
            ui.end_row();
        }
    });
}

impl About {
    fn of(comments: Arc<Vec<String>>) -> Self {
        let name = PatternFile::name_in(&comments);
        let description = PatternFile::description(&comments);
        let text = description.strip_prefix(name.unwrap_or_default()).unwrap_or(&description).trim();
        let end = text.floor_char_boundary(LONGEST_TEXT);
        let (shown, hidden) =
            text.split_at(text[..end].rfind('\n').filter(|_| end < text.len()).unwrap_or(end));
        Self {
            name: name.map(|name| name.chars().take(LONGEST_NAME).collect()),
            text: shown.to_owned(),
            hidden_lines: hidden.trim_start().lines().count(),
            comments,
        }
    }

    fn show(&self, ui: &mut Ui, title: Option<&str>) {
        if let Some(name) = self.name.as_deref().or(title) {
            ui.heading(name);
        }
        match self.text.as_str() {
            "" => ui.weak("It has no comments."),
            text => ui.add(Label::new(text).selectable(true)),
        };
        if self.hidden_lines > 0 {
            ui.weak(format!("{} more lines are not shown. Saving keeps them.", grouped(self.hidden_lines)));
        }
    }
}
