//! The pattern library: search, thumbnails, and the user's own folders.

mod card;
mod folders;

use std::path::PathBuf;

use egui::{Button, ComboBox, Response, RichText, TextEdit, Ui};

use crate::config::SettingsChange;
use crate::library::{self, Entry, Group};
use crate::task::POLL;
use crate::ui::action::Action;
use crate::ui::files::Purpose;
use crate::ui::notices::sentence;
use crate::ui::requests::{Request, Requests};
use crate::ui::tool::Tool;
use crate::ui::widgets::{icon_button, named, scrolling, section};
use crate::ui::{icons, style};
use crate::workspace::{Command, Notice};
use card::Card;
use folders::LibraryFolders;

/// Names a card by its index among the built-in patterns, or among the files.
#[derive(Clone, Copy, PartialEq)]
enum CardId {
    BuiltIn(usize),
    File(usize),
}

/// What to do with a pattern.
#[derive(Clone, Copy, PartialEq)]
enum PatternUse {
    Stamp,
    Open,
}

/// The Library page: cards for the built-in patterns and for those on disk, and the details of the chosen one. A click
/// takes a pattern up as the stamp, and a double click opens it. Nothing is loaded until the page is first shown.
#[derive(Default)]
pub struct LibraryPanel {
    /// The built-in patterns.
    cards: Vec<Card>,
    folders: LibraryFolders,
    query: String,
    /// The kind of pattern to show. `None` shows all kinds.
    group: Option<Group>,
    chosen: Option<CardId>,
    wants_focus: bool,
}

impl LibraryPanel {
    pub fn focus_search(&mut self) {
        self.wants_focus = true;
    }

    fn search_fields(&mut self, ui: &mut Ui) {
        let search = ui.add(
            TextEdit::singleline(&mut self.query)
                .hint_text("Search")
                .desired_width(ui.available_width() - 128.0)
                .margin(4),
        );
        if self.wants_focus {
            self.wants_focus = false;
            search.request_focus();
        }
        named(search, "Search the library");
        let name = |group: Option<Group>| group.map_or("All kinds", Group::label);
        let list = ComboBox::from_id_salt("kinds")
            .width(ui.available_width())
            .height(300.0)
            .selected_text(name(self.group));
        let list = list.show_ui(ui, |ui| {
            for group in [None].into_iter().chain(Group::ALL.map(Some)) {
                ui.selectable_value(&mut self.group, group, name(group));
            }
        });
        named(list.response, "Kind of pattern");
    }

    pub fn show(&mut self, ui: &mut Ui, folders: &[PathBuf], requests: &mut Requests) {
        if self.cards.is_empty() {
            self.cards = library::built_in().into_iter().map(Card::new).collect();
        }
        match self.folders.refresh(ui.ctx(), folders) {
            Ok(have_changed) => {
                if have_changed && matches!(self.chosen, Some(CardId::File(_))) {
                    self.chosen = None;
                }
            }
            Err(error) => requests.notice(Notice::Warning(format!("{error:#}"))),
        }
        ui.horizontal(|ui| self.search_fields(ui));
        // The height of the details does not follow their text, or the first click of a double click could cover the
        // card.
        let height = (0.22 * ui.available_height()).clamp(124.0, 180.0);
        let details = egui::Panel::bottom("chosen pattern")
            .frame(egui::Frame::NONE)
            .resizable(false)
            .exact_size(height);
        details.show(ui, |ui| self.chosen_pattern(ui, requests));
        scrolling(ui, "library", |ui| {
            self.all_cards(ui, requests);
            folder_list(ui, folders, requests);
        });
    }

    /// Draws the cards that pass the search, and acts on a click.
    fn all_cards(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let query = self.query.trim().to_lowercase();
        let (mut clicked, has_built_in) = self.built_in_cards(ui, &query);
        let found_files = if query.is_empty() { Vec::new() } else { self.folders.search(&query) };
        if self.group.is_none_or(|group| group == Group::Own) {
            section(ui, Group::Own.label());
            let chosen_file = match self.chosen {
                Some(CardId::File(index)) => Some(index),
                _ => None,
            };
            let clicked_file = if query.is_empty() {
                self.folders.show_trees(ui, chosen_file)
            } else {
                self.folders.show_cards(ui, &found_files, chosen_file)
            };
            if let Some((index, card)) = clicked_file {
                clicked.get_or_insert((CardId::File(index), card));
            }
        }
        if !has_built_in && found_files.is_empty() && !query.is_empty() {
            ui.weak("No pattern matches.");
        }
        if let Some((id, card)) = clicked {
            self.chosen = Some(id);
            let usage = if card.double_clicked() { PatternUse::Open } else { PatternUse::Stamp };
            self.use_pattern(id, usage, requests);
        }
    }

    /// Draws the built-in cards that pass the search. Returns the one that was clicked, and whether any was drawn.
    fn built_in_cards(&self, ui: &mut Ui, query: &str) -> (Option<(CardId, Response)>, bool) {
        let mut clicked = None;
        let mut has_any = false;
        let is_wanted =
            |entry: &Entry| self.group.is_none_or(|kind| kind == entry.group) && entry.matches(query);
        // What has the words in its name comes before what only mentions them.
        let section_of = |entry: &Entry| {
            let matches_by_name = !query.is_empty() && entry.name.to_lowercase().contains(query);
            if matches_by_name { None } else { Some(entry.group) }
        };
        for group in [None].into_iter().chain(Group::ALL.map(Some)) {
            let is_shown =
                |(_, card): &(usize, &Card)| section_of(&card.entry) == group && is_wanted(&card.entry);
            let cards: Vec<_> = self.cards.iter().enumerate().filter(is_shown).collect();
            if !cards.is_empty() {
                section(ui, group.map_or("By name", Group::label));
                has_any = true;
            }
            for row in cards.chunks(3) {
                ui.horizontal(|ui| {
                    for &(index, card) in row {
                        let id = CardId::BuiltIn(index);
                        let name = &card.entry.name;
                        let response =
                            crate::ui::card::show(ui, name, self.chosen == Some(id), |ui| card.face(ui));
                        let response = response.on_hover_text(name);
                        if clicked.is_none() && response.clicked() {
                            clicked = Some((id, response));
                        }
                    }
                });
            }
        }
        (clicked, has_any)
    }

    /// A card, or why its file cannot be read. `None` while the file has not been read.
    fn card(&self, id: CardId) -> Option<Result<&Card, &String>> {
        match id {
            CardId::BuiltIn(index) => Some(Ok(&self.cards[index])),
            CardId::File(index) => self.folders.files[index].card.as_ref().map(Result::as_ref),
        }
    }

    fn use_pattern(&self, id: CardId, usage: PatternUse, requests: &mut Requests) {
        match usage {
            PatternUse::Open => {
                requests.action(Action::Use(Tool::Pencil));
                requests.command(match id {
                    CardId::BuiltIn(index) => {
                        Command::OpenPattern(Box::new(self.cards[index].entry.pattern.clone()))
                    }
                    CardId::File(index) => Command::Open(self.folders.files[index].listed.path.clone()),
                });
            }
            PatternUse::Stamp => {
                if let Some(Ok(card)) = self.card(id)
                    && let Some(clip) = card.clip()
                {
                    requests.push(Request::Stamp(clip, card.entry.pattern.rule.clone()));
                }
            }
        }
    }

    fn chosen_pattern(&mut self, ui: &mut Ui, requests: &mut Requests) {
        ui.add_space(8.0);
        let Some(id) = self.chosen else {
            ui.weak("Click a pattern to stamp it. Double-click to open it.");
            return;
        };
        if let CardId::File(index) = id
            && self.card(id).is_none()
        {
            self.folders.want(index);
            ui.ctx().request_repaint_after(POLL);
        }
        let card = self.card(id);
        ui.horizontal(|ui| {
            let can_stamp = matches!(card, Some(Ok(card)) if card.can_be_stamped());
            if ui.add_enabled(can_stamp, Button::new("Use as stamp")).clicked() {
                self.use_pattern(id, PatternUse::Stamp, requests);
            }
            if ui.button("Open in a tab").clicked() {
                self.use_pattern(id, PatternUse::Open, requests);
            }
        });
        let entry = match card {
            None => {
                ui.weak("Reading…");
                return;
            }
            Some(Err(cause)) => {
                scrolling(ui, "fault", |ui| {
                    ui.colored_label(ui.visuals().error_fg_color, sentence(cause));
                });
                return;
            }
            Some(Ok(card)) => &card.entry,
        };
        scrolling(ui, &entry.name, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.horizontal_wrapped(|ui| {
                ui.strong(&entry.name);
                if let Some(claim) = &entry.claim {
                    ui.label(RichText::new(claim.to_string()).color(style::accent(ui)));
                }
            });
            ui.label(entry.description.chars().take(4000).collect::<String>());
            if let Some(credit) = &entry.credit {
                ui.weak(credit);
            }
        });
    }
}

fn folder_list(ui: &mut Ui, folders: &[PathBuf], requests: &mut Requests) {
    ui.add_space(8.0);
    for folder in folders {
        ui.horizontal(|ui| {
            let remove = icon_button(ui, icons::CLOSE, "Remove from the library", false);
            if remove.on_hover_text("The files stay where they are").clicked() {
                requests.setting(SettingsChange::RemoveFolder(folder.clone()));
            }
            ui.add(egui::Label::new(folder.to_string_lossy()).truncate());
        });
    }
    if ui.button("Add a folder…").clicked() {
        requests.choose_path(Purpose::LibraryFolder);
    }
    ui.add_space(8.0);
}
