//! The pattern library: search, thumbnails, and the user's own folders.

mod card;
mod details;
mod file_cards;
mod file_search;
mod folder_tree;
mod folders;
mod rows;
mod starter;
mod waker;

use std::cell::LazyCell;
use std::path::PathBuf;

use anyhow::Result;
use egui::text::CCursorRange;
use egui::{ComboBox, Context, Response, TextEdit, Ui};

use crate::config::SettingsChange;
use crate::library::{self, Group, Match};
use crate::life::grouped;
use crate::ui::action::Action;
use crate::ui::card::CARDS_ACROSS;
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::requests::{Request, Requests};
use crate::ui::tool::Tool;
use crate::ui::widgets::{entered, icon_button, named, scrolling, section};
use crate::workspace::{Command, Notice};
use card::Card;
use details::PatternUse;
use folders::LibraryFolders;
use starter::Starter;

/// Names a card by its index among the built-in patterns, or among the files.
#[derive(Clone, Copy, PartialEq)]
enum CardId {
    BuiltIn(usize),
    File(usize),
}

/// A stamp that was asked for before a background task had what it takes.
#[derive(Clone, Copy, PartialEq)]
enum AwaitedStamp {
    FirstHit,
    Chosen,
}

/// The Library page: cards for the built-in patterns and for those on disk, and the details of the chosen one. A click
/// takes a pattern up as the stamp, and a double click opens it. Nothing is loaded until it is first needed.
pub struct LibraryPanel {
    /// The built-in patterns.
    cards: LazyCell<Vec<Card>>,
    starters: Vec<Starter>,
    folders: LibraryFolders,
    query: String,
    /// The built-in patterns that match `query`, best first.
    hits: Vec<(Match, usize)>,
    /// The kind of pattern to show. `None` shows all kinds.
    group: Option<Group>,
    chosen: Option<CardId>,
    awaited: Option<AwaitedStamp>,
    wants_focus: bool,
}

impl Default for LibraryPanel {
    fn default() -> Self {
        Self {
            cards: LazyCell::new(|| library::built_in().into_iter().map(Card::new).collect()),
            starters: Vec::new(),
            folders: LibraryFolders::default(),
            query: String::new(),
            hits: Vec::new(),
            group: None,
            chosen: None,
            awaited: None,
            wants_focus: false,
        }
    }
}

impl LibraryPanel {
    /// Puts the focus in the search field with its text selected, so that typing starts a new search.
    pub fn focus_search(&mut self) {
        self.wants_focus = true;
    }

    /// Takes up the built-in pattern of this name as the stamp, as a click on its card does.
    pub fn take_as_stamp(&mut self, name: &str, requests: &mut Requests) {
        if let Some(index) = self.cards.iter().position(|card| card.entry.name == name) {
            self.use_pattern(CardId::BuiltIn(index), PatternUse::Stamp, requests);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, folders: &[PathBuf], requests: &mut Requests) {
        let is_new_search = ui.horizontal(|ui| self.search_fields(ui)).inner;
        let begun = self.begin_frame(ui.ctx(), folders);
        self.take_awaited_stamp(requests);
        // The height of the details does not follow their text, or the first click of a double click could cover the
        // card.
        let height = (0.22 * ui.available_height()).clamp(112.0, 180.0);
        let details = egui::Panel::bottom("chosen pattern")
            .frame(egui::Frame::NONE)
            .resizable(false)
            .exact_size(height);
        details.show(ui, |ui| self.details(ui, requests));
        scrolling(ui, "library", |ui| {
            if is_new_search {
                ui.scroll_to_cursor_animation(Some(egui::Align::Min), egui::style::ScrollAnimation::none());
            }
            self.all_cards(ui, requests);
            if !self.is_searching() {
                folder_list(ui, folders, requests);
            }
        });
        if let Some(CardId::File(index)) = self.chosen {
            self.folders.cards.want(index);
        }
        let ended = self.folders.end_frame(ui.ctx());
        if let Err(error) = begun.and(ended) {
            requests.notice(Notice::Warning(format!("{error:#}")));
        }
    }

    fn begin_frame(&mut self, context: &Context, folders: &[PathBuf]) -> Result<()> {
        if self.starters.is_empty() {
            self.starters = Starter::all(&self.cards);
        }
        let have_folders_changed = self.folders.set_folders(context, folders)?;
        if have_folders_changed && matches!(self.chosen, Some(CardId::File(_))) {
            self.chosen = None;
        }
        let query = if self.shows(Group::Own) { self.query.trim() } else { "" };
        self.folders.begin_frame(context, query)
    }

    fn is_searching(&self) -> bool {
        !self.query.trim().is_empty()
    }

    fn shows(&self, group: Group) -> bool {
        self.group.is_none_or(|shown| shown == group)
    }

    fn search_built_in(&self) -> Vec<(Match, usize)> {
        let cards = self.cards.iter().enumerate().filter(|(_, card)| self.shows(card.entry.group));
        let hit = |(index, card): (usize, &Card)| Some((card.entry.search(&self.query)?, index));
        let mut hits: Vec<_> = cards.filter_map(hit).collect();
        hits.sort_unstable();
        hits
    }

    /// Draws the search field and the choice of kind. Returns whether either has changed.
    fn search_fields(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.query).hint_text("Search");
        let mut field = field.desired_width(ui.available_width() - 128.0).margin(4).show(ui);
        let search = named(field.response.response, "Search the library");
        if self.wants_focus {
            self.wants_focus = false;
            search.request_focus();
            field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), search.id);
        }
        let old_group = self.group;
        let name = |group: Option<Group>| group.map_or("All kinds", Group::label);
        let list = ComboBox::from_id_salt("kinds")
            .width(ui.available_width())
            .height(300.0)
            .truncate()
            .selected_text(name(self.group));
        let list = list.show_ui(ui, |ui| {
            for group in [None].into_iter().chain(Group::ALL.map(Some)) {
                ui.selectable_value(&mut self.group, group, name(group));
            }
        });
        named(list.response, "Kind of pattern");

        let has_changed = search.changed() || self.group != old_group;
        if has_changed {
            self.hits = self.search_built_in();
            self.chosen = None;
            self.awaited = None;
        }
        if entered(&search) && self.is_searching() {
            self.awaited = Some(AwaitedStamp::FirstHit);
        }
        has_changed
    }

    /// The card that stands first among the hits so far.
    fn first_hit(&self) -> Option<CardId> {
        if !self.is_searching() {
            return None;
        }
        match self.hits.first() {
            Some(&(_, index)) => Some(CardId::BuiltIn(index)),
            None => self.folders.hits(self.query.trim())?.first.map(CardId::File),
        }
    }

    fn take_awaited_stamp(&mut self, requests: &mut Requests) {
        let card = match self.awaited {
            Some(AwaitedStamp::FirstHit) => self.first_hit(),
            Some(AwaitedStamp::Chosen) => self.chosen,
            None => None,
        };
        if let Some(id) = card {
            self.use_pattern(id, PatternUse::Stamp, requests);
        }
    }

    /// Draws the cards that pass the search, and acts on a click.
    fn all_cards(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let mut clicked = None;
        if self.is_searching() {
            let (by_name, by_text): (Vec<_>, Vec<_>) =
                self.hits.iter().partition(|&&(place, _)| place < Match::Text);
            for (title, hits) in [("By name", by_name), ("By description", by_text)] {
                let indices: Vec<usize> = hits.into_iter().map(|(_, index)| index).collect();
                clicked = self.built_in_cards(ui, title, &indices).or(clicked);
            }
        } else {
            if self.group.is_none() {
                clicked = self.starter_cards(ui);
            }
            for group in Group::ALL.into_iter().filter(|&group| self.shows(group)) {
                let indices: Vec<usize> =
                    (0..self.cards.len()).filter(|&index| self.cards[index].entry.group == group).collect();
                clicked = self.built_in_cards(ui, group.label(), &indices).or(clicked);
            }
        }
        clicked = self.file_cards(ui).or(clicked);
        if let Some((id, card)) = clicked {
            let usage = if card.double_clicked() { PatternUse::Open } else { PatternUse::Stamp };
            self.use_pattern(id, usage, requests);
        }
    }

    /// The card with an outline: the chosen one, or else the one that Enter would take.
    fn outlined(&self) -> Option<CardId> {
        self.chosen.or_else(|| self.first_hit())
    }

    /// Draws the section "Start here". Returns the card that was clicked.
    fn starter_cards(&mut self, ui: &mut Ui) -> Option<(CardId, Response)> {
        section(ui, "Start here");
        let mut clicked = None;
        for row in self.starters.chunks_mut(CARDS_ACROSS) {
            ui.horizontal(|ui| {
                for starter in row {
                    let id = CardId::BuiltIn(starter.index);
                    let card =
                        starter.show(ui, &self.cards[starter.index].entry.name, self.chosen == Some(id));
                    if card.clicked() {
                        clicked = Some((id, card));
                    }
                }
            });
        }
        clicked
    }

    /// Draws a section of built-in cards, unless it has none. Returns the card that was clicked.
    fn built_in_cards(&self, ui: &mut Ui, title: &str, indices: &[usize]) -> Option<(CardId, Response)> {
        if !indices.is_empty() {
            section(ui, title);
        }
        let outlined = self.outlined();
        let mut clicked = None;
        for row in indices.chunks(CARDS_ACROSS) {
            ui.horizontal(|ui| {
                for &index in row {
                    let id = CardId::BuiltIn(index);
                    let card = &self.cards[index];
                    let face = |response: &Response| card.face(&response.ctx);
                    let response = crate::ui::card::show(ui, &card.entry.name, outlined == Some(id), face);
                    if response.clicked() {
                        clicked = Some((id, response));
                    }
                }
            });
        }
        clicked
    }

    /// Draws the section of folders, unless a search has found nothing there. Returns the card that was clicked.
    fn file_cards(&mut self, ui: &mut Ui) -> Option<(CardId, Response)> {
        let has_no_hits = self.folders.hits(self.query.trim()).is_some_and(|hits| hits.first.is_none());
        if !self.shows(Group::Own) || (self.is_searching() && has_no_hits) {
            return None;
        }
        section(ui, Group::Own.label());
        let outlined = match self.outlined() {
            Some(CardId::File(index)) => Some(index),
            _ => None,
        };
        let (index, card) = self.folders.show(ui, self.is_searching(), outlined)?;
        Some((CardId::File(index), card))
    }

    /// A card, or why its file cannot be read. `None` while the file has not been read.
    fn card(&self, id: CardId) -> Option<Result<&Card, &String>> {
        match id {
            CardId::BuiltIn(index) => Some(Ok(&self.cards[index])),
            CardId::File(index) => self.folders.cards.get(index).map(Result::as_ref),
        }
    }

    fn use_pattern(&mut self, id: CardId, usage: PatternUse, requests: &mut Requests) {
        self.chosen = Some(id);
        self.awaited = None;
        match usage {
            PatternUse::Open => {
                requests.action(Action::Use(Tool::Pencil));
                requests.command(match id {
                    CardId::BuiltIn(index) => {
                        Command::OpenPattern(Box::new(self.cards[index].entry.pattern.clone()))
                    }
                    CardId::File(index) => Command::Open(self.folders.listed(index).path.clone()),
                });
            }
            PatternUse::Stamp => match self.card(id) {
                Some(Ok(card)) => {
                    if let Some(clip) = card.clip() {
                        requests.push(Request::Stamp(clip, card.entry.pattern.rule.clone()));
                    }
                }
                // The details say why the file cannot be read.
                Some(Err(_)) => {}
                None => self.awaited = Some(AwaitedStamp::Chosen),
            },
        }
    }

    /// Draws the details of the chosen pattern, or else says what to do and how the search stands.
    fn details(&mut self, ui: &mut Ui, requests: &mut Requests) {
        ui.add_space(8.0);
        if let Some(id) = self.chosen {
            if let Some(usage) = details::show(ui, self.card(id)) {
                self.use_pattern(id, usage, requests);
            }
            return;
        }
        let file_hits = self.folders.hits(self.query.trim());
        let unread_count = file_hits.map_or(0, |hits| hits.unread_count);
        let is_search_over = !self.shows(Group::Own) || (file_hits.is_some() && unread_count == 0);
        if !self.is_searching() {
            ui.weak("Click a pattern, and then click in the picture to place it. Double-click to open it in a tab.");
        } else if self.first_hit().is_some() {
            ui.weak("Press Enter to take the first pattern, and then click in the picture to place it.");
        } else if is_search_over {
            ui.weak("No pattern matches.");
        }
        if unread_count > 0 {
            ui.weak(format!("Searching the comments of {} more files…", grouped(unread_count)));
        }
    }
}

fn folder_list(ui: &mut Ui, folders: &[PathBuf], requests: &mut Requests) {
    for folder in folders {
        ui.horizontal(|ui| {
            let remove = icon_button(ui, icons::CLOSE, "Remove from the library", false);
            if remove.on_hover_text("Remove from the library. The files stay where they are").clicked() {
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
