//! The pattern library: search, thumbnails, and the user's own folders.

mod card;

use std::path::PathBuf;

use egui::{ComboBox, Context, RichText, TextEdit, Ui};

use crate::library::{self, Entry, Group};
use crate::life::Clip;
use crate::task::{POLL, Task};
use crate::ui::action::Action;
use crate::ui::files::Purpose;
use crate::ui::requests::{Request, Requests};
use crate::ui::tool::Tool;
use crate::ui::widgets::{icon_button, named, scrolling, section};
use crate::ui::{icons, style};
use crate::workspace::{Command, Notice, SettingsChange};
use card::Card;

#[derive(Default)]
pub struct LibraryPanel {
    cards: Vec<Card>,
    /// The folders that `cards` are from, or are being read from.
    folders: Option<Vec<PathBuf>>,
    reading: Option<Task<(Vec<Entry>, Vec<String>)>>,
    query: String,
    /// `None` for all of them.
    group: Option<Group>,
    chosen: Option<usize>,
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

    /// Folders are read by a task. Returns the complaints, once they are known.
    fn refresh(&mut self, context: &Context, folders: &[PathBuf]) -> anyhow::Result<Vec<String>> {
        if self.folders.as_deref() != Some(folders) {
            self.cards = library::built_in().into_iter().map(Card::new).collect();
            self.chosen = None;
            let folders = self.folders.insert(folders.to_vec()).clone();
            self.reading = (!folders.is_empty())
                .then(|| Task::spawn("library", move |_| Ok(read_folders(&folders))))
                .transpose()?;
        }
        let Some(reading) = &mut self.reading else { return Ok(Vec::new()) };
        let Some(outcome) = reading.poll() else {
            context.request_repaint_after(POLL);
            return Ok(Vec::new());
        };
        self.reading = None;
        let (entries, complaints) = outcome?;
        self.cards.extend(entries.into_iter().map(Card::new));
        Ok(complaints)
    }

    pub fn show(&mut self, ui: &mut Ui, folders: &[PathBuf], requests: &mut Requests) {
        let complaints = self.refresh(ui.ctx(), folders).unwrap_or_else(|error| vec![format!("{error:#}")]);
        if let [first, rest @ ..] = &complaints[..] {
            let others = if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
            requests.notice(Notice::Warning(format!("left out of the library: {first}{others}")));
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
            self.cards(ui, requests);
            folder_list(ui, folders, requests);
        });
    }

    fn cards(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let mut clicked = None;
        let mut any = false;
        let query = self.query.trim().to_lowercase();
        let kind = self.group;
        let is_wanted = |entry: &Entry| kind.is_none_or(|kind| kind == entry.group) && entry.matches(&query);
        // What has the words in its name comes before what only mentions them.
        let shelf = |entry: &Entry| {
            Some(entry.group).filter(|_| query.is_empty() || !entry.name.to_lowercase().contains(&query))
        };
        for group in [None].into_iter().chain(Group::ALL.map(Some)) {
            let is_shown =
                |(_, card): &(usize, &mut Card)| shelf(&card.entry) == group && is_wanted(&card.entry);
            let mut cards: Vec<_> = self.cards.iter_mut().enumerate().filter(is_shown).collect();
            if !cards.is_empty() {
                section(ui, group.map_or("By name", Group::label));
                any = true;
            }
            for row in cards.chunks_mut(3) {
                ui.horizontal(|ui| {
                    for (index, card) in row {
                        let response = card.show(ui, self.chosen == Some(*index));
                        clicked =
                            clicked.or(response.clicked().then_some((*index, response.double_clicked())));
                    }
                });
            }
        }
        if !any {
            ui.weak("No pattern matches.");
        }
        if let Some((index, opens)) = clicked {
            self.chosen = Some(index);
            self.use_pattern(index, opens, requests);
        }
    }

    fn use_pattern(&self, index: usize, opens: bool, requests: &mut Requests) {
        let pattern = self.cards[index].entry.pattern.clone();
        if opens {
            requests.action(Action::Use(Tool::Pencil));
            requests.command(Command::OpenPattern(Box::new(pattern)));
        } else if let Some(clip) = pattern.cells.to_pattern().ok().and_then(Clip::tight) {
            requests.push(Request::Stamp(clip, pattern.rule));
        }
    }

    fn chosen_pattern(&self, ui: &mut Ui, requests: &mut Requests) {
        ui.add_space(8.0);
        let Some(index) = self.chosen else {
            return drop(ui.weak("Click a pattern to stamp it. Double-click to open it."));
        };
        ui.horizontal(|ui| {
            for (name, opens) in [("Use as stamp", false), ("Open in a tab", true)] {
                if ui.button(name).clicked() {
                    self.use_pattern(index, opens, requests);
                }
            }
        });
        let entry = &self.cards[index].entry;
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
    section(ui, "Your folders");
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

/// Also returns the complaints.
fn read_folders(folders: &[PathBuf]) -> (Vec<Entry>, Vec<String>) {
    let read = |folder: &PathBuf| {
        library::from_folder(folder).unwrap_or_else(|error| (Vec::new(), vec![format!("{error:#}")]))
    };
    let (entries, complaints): (Vec<_>, Vec<_>) = folders.iter().map(read).unzip();
    (entries.into_iter().flatten().collect(), complaints.concat())
}
