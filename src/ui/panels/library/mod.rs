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
use folders::Folders;

/// A place among the built-in cards, or among the files.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    BuiltIn(usize),
    File(usize),
}

#[derive(Default)]
pub struct LibraryPanel {
    cards: Vec<Card>,
    folders: Folders,
    query: String,
    /// `None` for all of them.
    group: Option<Group>,
    chosen: Option<Choice>,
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
        if std::mem::take(&mut self.wants_focus) {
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
            Ok(is_new) => _ = self.chosen.take_if(|chosen| is_new && matches!(chosen, Choice::File(_))),
            Err(error) => requests.notice(Notice::Warning(format!("{error:#}"))),
        }
        ui.horizontal(|ui| self.search_fields(ui));
        // It does not follow its text, or the first click of a double click could cover the card.
        let height = (0.22 * ui.available_height()).clamp(124.0, 180.0);
        let details = egui::Panel::bottom("chosen pattern")
            .frame(egui::Frame::NONE)
            .resizable(false)
            .exact_size(height);
        details.show(ui, |ui| self.chosen_pattern(ui, requests));
        scrolling(ui, "library", |ui| {
            let query = self.query.trim().to_lowercase();
            let (built_in, has_any) = self.built_in_cards(ui, &query);
            let chosen = if let Some(Choice::File(place)) = self.chosen { Some(place) } else { None };
            let found = if query.is_empty() { Vec::new() } else { self.folders.search(&query) };
            let file = self.group.is_none_or(|group| group == Group::Own).then(|| {
                section(ui, Group::Own.label());
                if query.is_empty() {
                    self.folders.show_trees(ui, chosen)
                } else {
                    self.folders.show_cards(ui, &found, chosen)
                }
            });
            if !has_any && found.is_empty() && !query.is_empty() {
                ui.weak("No pattern matches.");
            }
            let file = file.flatten().map(|(place, card)| (Choice::File(place), card));
            if let Some((choice, card)) = built_in.or(file) {
                self.chosen = Some(choice);
                self.use_pattern(choice, card.double_clicked(), requests);
            }
            folder_list(ui, folders, requests);
        });
    }

    /// Returns the one that was clicked, and whether any is shown.
    fn built_in_cards(&self, ui: &mut Ui, query: &str) -> (Option<(Choice, Response)>, bool) {
        let (mut clicked, mut any) = (None, false);
        let is_wanted =
            |entry: &Entry| self.group.is_none_or(|kind| kind == entry.group) && entry.matches(query);
        // What has the words in its name comes before what only mentions them.
        let shelf = |entry: &Entry| {
            Some(entry.group).filter(|_| query.is_empty() || !entry.name.to_lowercase().contains(query))
        };
        for group in [None].into_iter().chain(Group::ALL.map(Some)) {
            let is_shown = |(_, card): &(usize, &Card)| shelf(&card.entry) == group && is_wanted(&card.entry);
            let cards: Vec<_> = self.cards.iter().enumerate().filter(is_shown).collect();
            if !cards.is_empty() {
                section(ui, group.map_or("By name", Group::label));
                any = true;
            }
            for row in cards.chunks(3) {
                ui.horizontal(|ui| {
                    for &(place, card) in row {
                        let (choice, name) = (Choice::BuiltIn(place), &card.entry.name);
                        let response =
                            crate::ui::card::show(ui, name, self.chosen == Some(choice), |ui| card.face(ui))
                                .on_hover_text(name);
                        clicked = clicked.take().or(response.clicked().then_some((choice, response)));
                    }
                });
            }
        }
        (clicked, any)
    }

    /// `None` while its file has not been read.
    fn card(&self, choice: Choice) -> Option<Result<&Card, &String>> {
        match choice {
            Choice::BuiltIn(place) => Some(Ok(&self.cards[place])),
            Choice::File(place) => self.folders.files[place].card.as_ref().map(Result::as_ref),
        }
    }

    fn use_pattern(&self, choice: Choice, opens: bool, requests: &mut Requests) {
        let card = self.card(choice).and_then(Result::ok);
        if opens {
            requests.action(Action::Use(Tool::Pencil));
            requests.command(match choice {
                Choice::BuiltIn(place) => {
                    Command::OpenPattern(Box::new(self.cards[place].entry.pattern.clone()))
                }
                Choice::File(place) => Command::Open(self.folders.files[place].listed.path.clone()),
            });
        } else if let Some((clip, card)) = card.and_then(Card::clip).zip(card) {
            requests.push(Request::Stamp(clip, card.entry.pattern.rule.clone()));
        }
    }

    fn chosen_pattern(&mut self, ui: &mut Ui, requests: &mut Requests) {
        ui.add_space(8.0);
        let Some(choice) = self.chosen else {
            return drop(ui.weak("Click a pattern to stamp it. Double-click to open it."));
        };
        if let (Choice::File(place), None) = (choice, self.card(choice)) {
            self.folders.want(place);
            ui.ctx().request_repaint_after(POLL);
        }
        let card = self.card(choice);
        ui.horizontal(|ui| {
            let can_stamp = matches!(card, Some(Ok(card)) if card.can_be_stamped());
            for (name, opens) in [("Use as stamp", false), ("Open in a tab", true)] {
                if ui.add_enabled(opens || can_stamp, Button::new(name)).clicked() {
                    self.use_pattern(choice, opens, requests);
                }
            }
        });
        let entry = match card {
            None => return drop(ui.weak("Reading…")),
            Some(Err(cause)) => {
                return scrolling(ui, "fault", |ui| {
                    _ = ui.colored_label(ui.visuals().error_fg_color, sentence(cause))
                });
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
            if icon_button(ui, icons::CLOSE, "Remove from the library", false)
                .on_hover_text("The files stay where they are")
                .clicked()
            {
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
