//! The pattern library: search, thumbnails, and the user's own folders.

mod card;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use egui::{ComboBox, Context, RichText, TextEdit, Ui};

use crate::library::{self, Entry, Group};
use crate::life::{Clip, Rule};
use crate::scene::{Command, Notice};
use crate::ui::widgets::{icon_button, named, scrolling, section};
use crate::ui::{Interface, Purpose, Request, icons, style};
use card::Card;

#[derive(Default)]
pub struct LibraryPanel {
    cards: Vec<Card>,
    /// The folders that `cards` are from, or are being read from.
    folders: Option<Vec<PathBuf>>,
    reading: Option<Receiver<(Vec<Entry>, Vec<String>)>>,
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

    /// Folders are read on a thread of their own. Returns the complaints, once they are known.
    fn refresh(&mut self, context: &Context, folders: &[PathBuf]) -> Vec<String> {
        if self.folders.as_deref() != Some(folders) {
            (self.cards, self.chosen) = (library::built_in().into_iter().map(Card::new).collect(), None);
            let ((sender, receiver), context, theirs) = (mpsc::channel(), context.clone(), folders.to_vec());
            std::thread::spawn(move || {
                for folder in theirs {
                    drop(
                        sender.send(
                            library::from_folder(&folder)
                                .unwrap_or_else(|error| (Vec::new(), vec![format!("{error:#}")])),
                        ),
                    );
                    context.request_repaint();
                }
            });
            (self.folders, self.reading) = (Some(folders.to_vec()), Some(receiver));
        }
        let (entries, complaints): (Vec<_>, Vec<_>) =
            self.reading.iter().flat_map(Receiver::try_iter).unzip();
        self.cards.extend(entries.into_iter().flatten().map(Card::new));
        complaints.concat()
    }
}

impl Interface {
    pub(super) fn library_panel(&mut self, ui: &mut Ui) {
        if let [first, rest @ ..] = &self.side.library.refresh(ui.ctx(), &self.settings.library_folders)[..] {
            let others = if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
            self.notices.add(Notice::Warning(format!("left out of the library: {first}{others}")));
        }
        ui.horizontal(|ui| self.side.library.search_fields(ui));
        // It does not follow its text, or the first click of a double click could cover the card.
        let height = (0.22 * ui.available_height()).clamp(124.0, 180.0);
        let details = egui::Panel::bottom("chosen pattern")
            .frame(egui::Frame::NONE)
            .resizable(false)
            .exact_size(height);
        details.show(ui, |ui| self.chosen_pattern(ui));
        scrolling(ui, "library", |ui| {
            self.cards(ui);
            self.folders(ui);
        });
    }

    fn cards(&mut self, ui: &mut Ui) {
        let (panel, mut clicked, mut any) = (&mut self.side.library, None, false);
        let (query, kind) = (panel.query.trim().to_lowercase(), panel.group);
        let is_wanted = |entry: &Entry| kind.is_none_or(|kind| kind == entry.group) && entry.matches(&query);
        // What has the words in its name comes before what only mentions them.
        let shelf = |entry: &Entry| {
            Some(entry.group).filter(|_| query.is_empty() || !entry.name.to_lowercase().contains(&query))
        };
        for group in [None].into_iter().chain(Group::ALL.map(Some)) {
            let is_shown =
                |(_, card): &(usize, &mut Card)| shelf(&card.entry) == group && is_wanted(&card.entry);
            let mut cards: Vec<_> = panel.cards.iter_mut().enumerate().filter(is_shown).collect();
            if !cards.is_empty() {
                section(ui, group.map_or("By name", Group::label));
                any = true;
            }
            for row in cards.chunks_mut(3) {
                ui.horizontal(|ui| {
                    for (index, card) in row {
                        let response = card.show(ui, panel.chosen == Some(*index));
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
            panel.chosen = Some(index);
            self.use_pattern(index, opens);
        }
    }

    fn use_pattern(&mut self, index: usize, opens: bool) {
        let pattern = self.side.library.cards[index].entry.pattern.clone();
        if opens {
            self.toolbox.take_up(crate::ui::canvas::Tool::Pencil);

            self.send(Command::OpenDocument(Box::new(pattern)));
        } else if let Some(clip) = pattern.cells.to_pattern().ok().and_then(Clip::tight) {
            self.toolbox.set_stamp(clip);
            self.offered_rule =
                Some(Rule::new(pattern.rule.transition, self.status.rule.topology).unwrap_or(pattern.rule));
        }
    }

    fn chosen_pattern(&mut self, ui: &mut Ui) {
        ui.add_space(8.0);
        let Some(index) = self.side.library.chosen else {
            return drop(ui.weak("Click a pattern to stamp it. Double-click to open it."));
        };
        ui.horizontal(|ui| {
            for (name, opens) in [("Use as stamp", false), ("Open by itself", true)] {
                if ui.button(name).clicked() {
                    self.use_pattern(index, opens);
                }
            }
        });
        let entry = &self.side.library.cards[index].entry;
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

    fn folders(&mut self, ui: &mut Ui) {
        section(ui, "Your folders");
        for folder in self.settings.library_folders.clone() {
            ui.horizontal(|ui| {
                if icon_button(ui, icons::CLOSE, "Remove from the library", false)
                    .on_hover_text("The files stay where they are")
                    .clicked()
                {
                    self.settings.library_folders.retain(|other| *other != folder);
                }
                ui.add(egui::Label::new(folder.to_string_lossy()).truncate());
            });
        }
        if ui.button("Add a folder…").clicked() {
            self.requests.push(Request::ChoosePath(Purpose::LibraryFolder));
        }
        ui.add_space(8.0);
    }
}
