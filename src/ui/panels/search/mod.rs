//! The Search page: the census of one random soup after another, under the tab's rule.

mod finds_table;

use anyhow::Result;
use egui::{Button, Panel, Ui, vec2};

use super::soup::symmetry_list;
use crate::analysis::{ObjectClass, Soups};
use crate::formats::{self, PatternFile};
use crate::life::{Cells, SoupSymmetry, catagolue, grouped};
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::object_row::object_name;
use crate::ui::requests::Requests;
use crate::ui::widgets::named;
use crate::workspace::{Command, Notice, SearchCommand, SearchFinds, SearchSubject, Status};
use finds_table::{Find, FindsTable};

/// Shows the search of the active tab's rule and the chosen symmetry. The workspace owns the searches.
#[derive(Default)]
pub struct SearchPanel {
    symmetry: SoupSymmetry,
    /// The search that the workspace was last asked to show.
    asked: Option<SearchSubject>,
    table: FindsTable,
    /// How many soups have been opened, so that each click opens the next sample of an object.
    opened_soups: usize,
}

impl SearchPanel {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, requests: &mut Requests) {
        let subject = Soups::searched_rule(&status.active().rule())
            .map(|rule| SearchSubject { rule, symmetry: self.symmetry });
        if let Some((running, _)) = &status.search.running
            && subject.as_ref().ok() != Some(running)
        {
            other_search(ui, running, requests);
        }
        let Ok(subject) = subject else {
            ui.weak(
                "Soups can be searched under rules that have two states and look only at the nearest cells.",
            );
            return;
        };
        if self.asked.as_ref() != Some(&subject) {
            self.asked = Some(subject.clone());
            self.table.chosen = None;
            requests.command(Command::Search(SearchCommand::Show(subject.clone())));
        }
        ui.horizontal(|ui| {
            let label = ui.label("Symmetry");
            symmetry_list(ui, &mut self.symmetry).labelled_by(label.id);
        });
        let finds = status.search.shown.as_ref().filter(|finds| SearchSubject::of(&finds.soups) == subject);
        let Some(finds) = finds else { return };
        let rate =
            status.search.running.as_ref().filter(|(running, _)| *running == subject).map(|&(_, rate)| rate);
        controls(ui, finds, rate, requests);
        self.table.chosen.take_if(|find| match find {
            Find::Object(apgcode) => !finds.totals.objects.contains_key(apgcode),
            Find::Soup(index) => *index >= finds.totals.soups,
        });
        if let Some(find) = self.table.chosen.clone() {
            Panel::bottom("chosen find").frame(egui::Frame::NONE).show(ui, |ui| {
                ui.add_space(6.0);
                self.find_buttons(ui, &find, finds, requests);
            });
        }
        let is_double_clicked = self.table.show(ui, finds);
        if is_double_clicked && let Some(find) = self.table.chosen.clone() {
            match object_of(&find) {
                Some(apgcode) => open_object(apgcode, &finds.soups, requests),
                None => self.open_soup(&find, finds, requests),
            }
        }
    }

    /// What can be done with the chosen row.
    fn find_buttons(&mut self, ui: &mut Ui, find: &Find, finds: &SearchFinds, requests: &mut Requests) {
        let size = vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, 26.0);
        let button = |ui: &mut Ui, label: &str, is_possible: bool| {
            ui.add_enabled(is_possible, Button::new(label).min_size(size))
        };
        let (apgcode, link) = match find {
            Find::Object(apgcode) => {
                (Some(apgcode), catagolue::object_link(apgcode, &finds.soups.rule().transition))
            }
            Find::Soup(index) => (None, finds.soups.link(*index)),
        };
        ui.horizontal(|ui| {
            if button(ui, "Open the object", object_of(find).is_some()).clicked()
                && let Some(apgcode) = object_of(find)
            {
                open_object(apgcode, &finds.soups, requests);
            }
            let label = if apgcode.is_some() { "Open a soup with it" } else { "Open the soup" };
            if button(ui, label, true).clicked() {
                self.open_soup(find, finds, requests);
            }
        });
        ui.horizontal(|ui| {
            if button(ui, "Copy apgcode", apgcode.is_some())
                .on_hover_text("The object's name on Catagolue")
                .clicked()
            {
                ui.ctx().copy_text(apgcode.cloned().unwrap_or_default());
                requests.notice(Notice::Done("Copied the apgcode".to_owned()));
            }
            if button(ui, "Copy link", true).on_hover_text("Its page on Catagolue").clicked() {
                ui.ctx().copy_text(link);
                requests.notice(Notice::Done("Copied the link".to_owned()));
            }
        });
    }

    fn open_soup(&mut self, find: &Find, finds: &SearchFinds, requests: &mut Requests) {
        let samples = match find {
            Find::Object(apgcode) => &finds.totals.objects[apgcode].samples[..],
            Find::Soup(index) => std::slice::from_ref(index),
        };
        let Some(&index) = samples.iter().cycle().nth(self.opened_soups % samples.len().max(1)) else {
            return;
        };
        self.opened_soups += 1;
        let soups = &finds.soups;
        open(soups.cells(index).into(), soups.id(index), soups.link(index), soups, requests);
    }
}

/// The apgcode of a find whose cells it gives.
fn object_of(find: &Find) -> Option<&str> {
    match find {
        Find::Object(apgcode) if ObjectClass::of(apgcode) != ObjectClass::Growth => Some(apgcode),
        _ => None,
    }
}

fn open_object(apgcode: &str, soups: &Soups, requests: &mut Requests) {
    let reading: Result<_, _> = formats::read(apgcode.as_bytes(), Some(soups.rule().clone()));
    match reading {
        Ok(reading) => {
            let link = catagolue::object_link(apgcode, &soups.rule().transition);
            open(reading.pattern.cells, object_name(apgcode), link, soups, requests);
        }
        Err(error) => requests.notice(Notice::Warning(error.to_string())),
    }
}

fn open(cells: Cells, name: String, link: String, soups: &Soups, requests: &mut Requests) {
    let comments = vec![format!("#N {name}"), format!("#C {link}")];
    let file = PatternFile { cells, rule: soups.rule().clone(), comments, ..PatternFile::default() };
    requests.command(Command::OpenPattern(Box::new(file)));
}

/// Tells of a search that runs under another rule or symmetry than the page shows.
fn other_search(ui: &mut Ui, SearchSubject { rule, symmetry }: &SearchSubject, requests: &mut Requests) {
    ui.horizontal(|ui| {
        if ui.button("Pause it").clicked() {
            requests.command(Command::Search(SearchCommand::Pause));
        }
        ui.add(
            egui::Label::new(egui::RichText::new(format!("{rule} ({symmetry}) is being searched.")).weak())
                .wrap(),
        );
    });
}

/// Draws the button that starts and pauses, the menu, and how far the search has come. `rate` is set while it runs.
fn controls(ui: &mut Ui, finds: &SearchFinds, rate: Option<u64>, requests: &mut Requests) {
    let subject = SearchSubject::of(&finds.soups);
    let soups = finds.totals.soups;
    ui.horizontal(|ui| {
        let (label, command) = match rate {
            Some(_) => ("Pause the search", SearchCommand::Pause),
            None if soups == 0 => ("Start searching", SearchCommand::Start(subject.clone())),
            None => ("Go on searching", SearchCommand::Start(subject.clone())),
        };
        let button = Button::new(label).min_size(vec2(ui.available_width() - 40.0, 28.0));
        if ui.add_enabled(finds.fault.is_none(), button).clicked() {
            requests.command(Command::Search(command));
        }
        ui.add_enabled_ui(soups > 0 || finds.fault.is_some(), |ui| {
            let menu = ui.menu_button(icons::MORE, |ui| menu(ui, finds, requests));
            named(menu.response, "More for this search");
        });
    });
    if let Some(fault) = &finds.fault {
        ui.colored_label(ui.visuals().error_fg_color, format!("Lifelens {fault}."));
    } else if soups == 0 && rate.is_none() {
        ui.weak(format!(
            "Runs one small random start after another under {}, and lists every object that they leave. This is how \
             most new spaceships and oscillators are found.",
            subject.rule
        ));
    } else {
        let speed = rate.map(|rate| format!(", {} a second", grouped(rate))).unwrap_or_default();
        ui.add(
            egui::Label::new(egui::RichText::new(format!("{} soups{speed}", grouped(soups))).weak())
                .truncate(),
        );
    }
    if finds.totals.is_explosive() {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "Most soups do not settle under this rule, so the search is slow and finds little.",
        );
    }
}

fn menu(ui: &mut Ui, finds: &SearchFinds, requests: &mut Requests) {
    if ui.add_enabled(finds.totals.soups > 0, Button::new("Save as CSV…")).clicked() {
        requests.choose_path(Purpose::SaveCsv(finds.totals.csv(&finds.soups)));
    }
    // The second level stands in for a question, since this cannot be undone.
    ui.menu_button("Start again", |ui| {
        if ui.button("Delete all that this search has found").clicked() {
            requests.command(Command::Search(SearchCommand::Forget(SearchSubject::of(&finds.soups))));
        }
    });
}
