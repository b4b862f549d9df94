//! What the open pattern is: its name and comments, its population, its period.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Label, RichText, Ui};

use super::graph;
use crate::analysis::PopulationSeries;
use crate::document::DocumentId;
use crate::formats::PatternFile;
use crate::life::grouped;
use crate::sim::Count;
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::ui::widgets::section;
use crate::workspace::{PaneStatus, Status, TabCommand};

/// Laying text out takes hundreds of bytes for each character.
const LONGEST_TEXT: usize = 20_000;
const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub struct InsightPanel {
    populations: HashMap<DocumentId, PopulationSeries>,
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
    pub fn note(&mut self, status: &Status) {
        self.populations.retain(|&id, _| status.tabs.iter().any(|tab| tab.id == id));
        for pane in &status.panes {
            // Cells that have not been counted yet give no sample.
            if let Some(count) =
                pane.cells.as_ref().map(|cells| cells.count).filter(|&count| count != Count::default())
            {
                self.populations
                    .entry(pane.tab.id)
                    .or_default()
                    .add(count.generation, count.stats.population);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, pane: &PaneStatus, mut has_forecasts: bool, requests: &mut Requests) {
        section(ui, "Population");
        graph::show(ui, self.populations.entry(pane.tab.id).or_default());

        section(ui, "Period and speed");
        ui.horizontal_wrapped(|ui| identity(ui, pane, requests));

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
    }
}

fn identity(ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
    if pane.is_identifying {
        if ui.button("Stop").clicked() {
            requests.tab_command(TabCommand::Pause);
        }
        return drop(ui.weak("Watching for a repeat…"));
    }
    let subject = if pane.view.selection.is_some() { "Identify selection" } else { "Identify" };
    if ui
        .button(subject)
        .on_hover_text(Action::Identify.with_shortcut("Runs a copy until it repeats"))
        .clicked()
    {
        requests.action(Action::Identify);
    }
    if let Some(identity) = pane.identity {
        ui.label(RichText::new(identity.to_string()).color(style::accent(ui)));
    }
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
