//! What the open pattern is: its population, its period, its objects, and its name and comments.

use std::sync::Arc;

use egui::{CollapsingHeader, Label, ProgressBar, RichText, Ui};

use super::census::CensusPanel;
use super::graph::Graph;
use crate::formats::PatternFile;
use crate::ui::action::Action;
use crate::ui::comments;
use crate::ui::requests::Requests;
use crate::ui::widgets::{divider, section};
use crate::workspace::{Command, PaneStatus, Status, StudyAnswer, StudyKind};

/// The Study page for a tab of cells. The workspace makes the studies; this panel asks for them and shows the answers
/// that come with the status. What only experts need is folded.
#[derive(Default)]
pub struct StudyPanel {
    pub graph: Graph,
    census: CensusPanel,
    about: About,
}

/// A pattern's name and description. They are worked out again only when its comments change.
#[derive(Default)]
struct About {
    comments: Arc<Vec<String>>,
    name: Option<String>,
    description: String,
}

impl StudyPanel {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, requests: &mut Requests) {
        let pane = status.active();
        let Some(cells) = &pane.cells else { return };
        section(ui, "Population");
        self.graph.show(ui, pane, cells, requests);

        section(ui, "What it is");
        identity(ui, pane, requests);

        section(ui, "What it leaves");
        self.census(ui, pane, requests);

        ui.add_space(2.0);
        divider(ui);
        if !Arc::ptr_eq(&self.about.comments, &pane.comments) {
            self.about = About::of(pane.comments.clone());
        }
        // A pattern that says nothing of itself starts folded. Each of the two cases remembers its own fold.
        let has_text = self.about.name.is_some() || !self.about.description.is_empty();
        let about = CollapsingHeader::new("About this pattern").id_salt(("about", has_text));
        about.default_open(has_text).show_unindented(ui, |ui| self.about.show(ui, requests));
    }

    fn census(&mut self, ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
        let answer = &pane.answers.census;
        if let Some(share) = answer.progress {
            progress(ui, "Waiting for it to settle", share, StudyKind::Census, requests);
        } else if answer.result.is_none() {
            let label = if pane.view.selection.is_some() { "Count selection" } else { "Count objects" };
            offer(ui, label, "Lists what is left once it has settled.", Action::Census, requests);
        }
        ui.scope(|ui| self.census.show(ui, pane, requests));
    }
}

/// Draws the button that starts a study, beside a few words on what it finds.
fn offer(ui: &mut Ui, label: &str, purpose: &str, action: Action, requests: &mut Requests) {
    ui.horizontal(|ui| {
        let button = ui.add(egui::Button::new(label).min_size(egui::vec2(116.0, 26.0)));
        let tooltip = action.tooltip(ui, "Runs a copy, so your pattern stays as it is");
        if button.on_hover_text(tooltip).clicked() {
            requests.action(action);
        }
        ui.add(Label::new(RichText::new(purpose).small().weak()).wrap());
    });
}

/// Draws how far a study has got, and the button that stops it.
fn progress(ui: &mut Ui, doing: &str, share: f32, kind: StudyKind, requests: &mut Requests) {
    ui.horizontal(|ui| {
        ui.set_min_height(26.0);
        if ui.button("Stop").clicked() {
            requests.command(Command::StopStudy(kind));
        }
        ui.add(ProgressBar::new(share).corner_radius(5).text(format!("{doing}…")));
    });
}

/// Draws the button that identifies the pattern, and the last result.
fn identity(ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
    let StudyAnswer { progress: share, result } = &pane.answers.identity;
    if let Some(share) = *share {
        progress(ui, "Watching for a repeat", share, StudyKind::Identify, requests);
        return;
    }
    let label = if pane.view.selection.is_some() { "Identify selection" } else { "Identify" };
    offer(ui, label, "Tells whether it repeats, travels or grows.", Action::Identify, requests);
    if let Some(found) = result {
        super::identification::show(ui, found, pane, requests);
    }
}

impl About {
    fn of(comments: Arc<Vec<String>>) -> Self {
        let name = PatternFile::name_in(&comments).map(str::to_owned);
        let description = PatternFile::description(&comments);
        // Many files repeat their name in their first comment.
        let repeated_name = format!("{}\n", name.as_deref().unwrap_or_default());
        let description = description.strip_prefix(&repeated_name).unwrap_or(&description).to_owned();
        Self { comments, name, description }
    }

    fn show(&self, ui: &mut Ui, requests: &mut Requests) {
        if let Some(name) = &self.name {
            ui.strong(comments::short_name(name));
        }
        if !self.description.is_empty() {
            comments::show(ui, &self.description);
        }
        if ui.button("Edit name and comments…").clicked() {
            requests.action(Action::EditComments);
        }
    }
}
