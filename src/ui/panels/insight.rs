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
use crate::workspace::{Command, PaneStatus, StudyAnswer, StudyKind};

/// Comments are cut off here, since laying text out takes hundreds of bytes for each character.
const MAX_TEXT_BYTES: usize = 20_000;
const MAX_NAME_LENGTH: usize = 200;

/// The Insight page for a tab of cells. The workspace makes the studies; this panel asks for them and shows the answers
/// that come with the status.
#[derive(Default)]
pub struct InsightPanel {
    pub graph: Graph,
    census: CensusPanel,
    shown_comments: ShownComments,
}

/// As much of a pattern's comments as is shown. It is worked out again only when they change.
#[derive(Default)]
struct ShownComments {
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
        let tooltip = Action::Forecasts.with_shortcut("Shown when zoomed in");
        if ui.checkbox(&mut has_forecasts, Action::Forecasts.name()).on_hover_text(tooltip).changed() {
            requests.action(Action::Forecasts);
        }
        ui.horizontal(|ui| {
            ui.colored_label(style::good(ui), "Green will be born.");
            ui.colored_label(ui.visuals().error_fg_color, "Red will die.");
        });

        section(ui, "About this pattern");
        if !Arc::ptr_eq(&self.shown_comments.comments, &pane.comments) {
            self.shown_comments = ShownComments::of(pane.comments.clone());
        }
        self.shown_comments.show(ui, pane.tab.title.as_deref());
        if ui.button("Edit comments…").clicked() {
            requests.action(Action::EditComments);
        }
    }
}

/// Draws the button that identifies the pattern, and the last result.
fn identity(ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
    let StudyAnswer { progress, result } = &pane.answers.identity;
    ui.horizontal_wrapped(|ui| {
        let label = if pane.view.selection.is_some() { "Identify selection" } else { "Identify" };
        let tooltip = Action::Identify.with_shortcut("Runs a copy until it repeats");
        if let Some(share) = progress {
            if ui.button("Stop").clicked() {
                requests.command(Command::StopStudy(StudyKind::Identify));
            }
            ui.weak(format!("Watching for a repeat… {:.0}%", 100.0 * share));
        } else if ui.button(label).on_hover_text(tooltip).clicked() {
            requests.action(Action::Identify);
        }
        if let Some(found) = result
            && let Some(code) = &found.apgcode
            && ui.button("Copy apgcode").clicked()
        {
            ui.ctx().copy_text(code.clone());
        }
    });
    let Some(found) = result else { return };
    ui.label(RichText::new(found.identity.to_string()).color(style::accent(ui)));
    Grid::new("figures").num_columns(2).spacing([12.0, 3.0]).min_row_height(14.0).show(ui, |ui| {
        for (name, value) in found.figures() {
            ui.weak(name);
            ui.add(Label::new(&value[..value.floor_char_boundary(MAX_NAME_LENGTH)]).selectable(true).wrap());
            ui.end_row();
        }
    });
}

impl ShownComments {
    fn of(comments: Arc<Vec<String>>) -> Self {
        let name = PatternFile::name_in(&comments);
        let description = PatternFile::description(&comments);
        let text = description.strip_prefix(name.unwrap_or_default()).unwrap_or(&description).trim();
        let mut end = text.floor_char_boundary(MAX_TEXT_BYTES);
        if end < text.len()
            && let Some(line_end) = text[..end].rfind('\n')
        {
            end = line_end;
        }
        let (shown, hidden) = text.split_at(end);
        Self {
            name: name.map(|name| name.chars().take(MAX_NAME_LENGTH).collect()),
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
