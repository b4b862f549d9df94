//! The side panel and its pages.

mod arrangements;
mod census;
mod edges;
mod graph;
mod identification;
mod library;
mod rule;
mod rule_list;
mod search;
mod seeding;
mod soup;
mod study;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Ui, vec2};

use super::canvas::Canvas;
use super::lesson;
use super::look::LookPanel;
use super::requests::Requests;
use super::widgets::{divider, named, scrolling};
use crate::config::Page;
use crate::render::Look;
use crate::workspace::{Command, Status};
use library::LibraryPanel;
use rule::RulePanel;
use search::SearchPanel;
use soup::SoupPanel;
use study::StudyPanel;

/// The panel to the right of the picture. It owns the panels of all its pages, so each keeps its fields while another
/// page is shown. A photo has no pages: it gets the look panel, or the controls that turn it into cells.
#[derive(Default)]
pub struct SidePanel {
    pub page: Page,
    look: LookPanel,
    rule: RulePanel,
    soup: SoupPanel,
    pub library: LibraryPanel,
    pub study: StudyPanel,
    search: SearchPanel,
}

impl SidePanel {
    pub fn new(page: Page) -> Self {
        Self { page, ..Self::default() }
    }

    /// Must be given every status, so that the graph grows while its page is hidden too.
    pub fn note(&mut self, status: &Status) {
        self.study.graph.note(status);
    }

    pub fn look(&mut self) -> &mut LookPanel {
        &mut self.look
    }

    /// The looks that need thumbnails. `None` while another page is shown.
    pub fn gallery(&self, status: &Status) -> Option<&Arc<[Look]>> {
        (self.page == Page::Look || status.active().photo.is_some()).then(|| self.look.gallery())
    }

    pub fn soups(&mut self) -> &mut SoupPanel {
        &mut self.soup
    }

    pub fn focus_rule(&mut self) {
        self.rule.focus();
    }

    pub fn focus_library(&mut self) {
        self.library.focus_search();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        canvas: &mut Canvas,
        folders: &[PathBuf],
        requests: &mut Requests,
    ) {
        let pane = status.active();
        let is_teaching = canvas.is_teaching;
        let view = canvas.view_mut();
        if let Some(photo) = &pane.photo {
            scrolling(ui, "photo", |ui| match &mut view.photo_mode.seeding {
                None => self.look.show(ui, view, status, requests),
                Some(seeding) => {
                    if seeding::show(ui, seeding, photo.image.size) {
                        requests.command(Command::Seed(pane.tab.id, *seeding));
                        view.photo_mode.seeding = None;
                    }
                }
            });
            return;
        }
        self.page_buttons(ui, is_teaching);
        divider(ui);
        match self.page {
            Page::Look if is_teaching => scrolling(ui, "lesson", |ui| lesson::show_page(ui, pane, requests)),
            Page::Look => scrolling(ui, "look", |ui| self.look.show(ui, view, status, requests)),
            Page::Rule => scrolling(ui, "rule", |ui| {
                if let Some(preset) = self.rule.show(ui, &pane.rule(), pane.tab.file.as_deref(), requests) {
                    requests.command(Command::NewSoup {
                        soup: self.soup.soup_for(&preset, &pane.rule()),
                        symmetry: self.soup.symmetry,
                        runs: true,
                    });
                }
                self.soup.show(ui, &pane.rule(), requests);
            }),
            Page::Library => self.library.show(ui, folders, requests),
            Page::Study => scrolling(ui, "study", |ui| self.study.show(ui, status, requests)),
            Page::Search => self.search.show(ui, status, requests),
        }
    }

    fn page_buttons(&mut self, ui: &mut Ui, is_teaching: bool) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let size = vec2((ui.available_width() - 8.0) / 5.0, 26.0);
            ui.spacing_mut().button_padding.x = 2.0;
            for (page, name) in [
                (Page::Look, if is_teaching { "Lesson" } else { "Look" }),
                (Page::Rule, "Rule"),
                (Page::Library, "Library"),
                (Page::Study, "Study"),
                (Page::Search, "Search"),
            ] {
                // A menu and a switch have the same words, so a screen reader is told which this is.
                let button = ui.add_sized(size, Button::selectable(self.page == page, name));
                if named(button, &format!("{name} page")).clicked() {
                    self.page = page;
                }
            }
        });
    }
}
