//! The pattern library: search, thumbnails, and the user's own folders.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use egui::{
    Color32, Context, FontId, Response, RichText, Role, ScrollArea, Sense, TextEdit, TextureHandle, Ui,
    WidgetInfo, pos2, vec2,
};

use crate::library::{self, Entry, Group};
use crate::life::{Clip, Rule};
use crate::scene::{Command, Notice};
use crate::ui::thumbnail::thumbnail;
use crate::ui::widgets::{icon_button, named, section};
use crate::ui::{Interface, Purpose, Request, icons, style};

const CARD: egui::Vec2 = vec2(91.0, 100.0);

struct Card {
    entry: Entry,
    thumbnail: Option<TextureHandle>,
}

#[derive(Default)]
pub struct LibraryPanel {
    cards: Vec<Card>,
    /// The folders that `cards` are from, or are being read from.
    folders: Option<Vec<PathBuf>>,
    reading: Option<Receiver<(Vec<Entry>, Vec<String>)>>,
    query: String,
    chosen: Option<usize>,
    wants_focus: bool,
}

impl LibraryPanel {
    pub fn focus_search(&mut self) {
        self.wants_focus = true;
    }

    /// Folders are read on a thread of their own. Returns the complaints, once they are known.
    fn refresh(&mut self, context: &Context, folders: &[PathBuf]) -> Vec<String> {
        let card = |entry| Card { entry, thumbnail: None };
        if self.folders.as_deref() != Some(folders) {
            (self.cards, self.chosen) = (library::built_in().into_iter().map(card).collect(), None);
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
        self.cards.extend(entries.into_iter().flatten().map(card));
        complaints.concat()
    }
}

impl Card {
    fn show(&mut self, ui: &mut Ui, is_chosen: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &self.entry.name));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let painter = ui.painter();
        let edge = if is_chosen {
            style::accent(ui)
        } else if response.hovered() || response.has_focus() {
            Color32::GRAY
        } else {
            Color32::TRANSPARENT
        };
        painter.rect(rect, 6.0, ui.visuals().extreme_bg_color, (1.0, edge), egui::StrokeKind::Inside);
        if self.thumbnail.is_none() {
            let clip = self.entry.document.cells.to_pattern().ok().and_then(Clip::tight);
            self.thumbnail = clip.map(|clip| thumbnail(ui.ctx(), &clip, 78));
        }
        if let Some(texture) = &self.thumbnail {
            let room =
                egui::Rect::from_min_size(rect.min + vec2(6.0, 7.0), vec2(CARD.x - 12.0, CARD.y - 40.0));
            let scale = (room.size() / texture.resolution_vec2()).min_elem().min(8.0);
            let size = texture.resolution_vec2() * if scale >= 1.0 { scale.floor() } else { scale };
            let place = egui::Rect::from_min_size((room.center() - size / 2.0).round(), size);
            painter.image(
                texture.id(),
                place,
                egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                style::accent(ui),
            );
        }
        let mut name = egui::text::LayoutJob::simple_singleline(
            self.entry.name.clone(),
            FontId::proportional(11.0),
            ui.visuals().text_color(),
        );
        (name.wrap.max_width, name.wrap.max_rows, name.halign) = (CARD.x - 8.0, 2, egui::Align::Center);
        let name = painter.layout_job(name);
        painter.galley(rect.center_bottom() - vec2(0.0, 17.0 + name.size().y / 2.0), name, Color32::WHITE);
        response.on_hover_text(&self.entry.name)
    }
}

impl Interface {
    pub(super) fn library_panel(&mut self, ui: &mut Ui) {
        if let [first, rest @ ..] = &self.side.library.refresh(ui.ctx(), &self.settings.library_folders)[..] {
            let others = if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
            self.notices.add(Notice::Warning(format!("left out of the library: {first}{others}")));
        }
        let panel = &mut self.side.library;
        let search = ui.add(
            TextEdit::singleline(&mut panel.query).hint_text("Search").desired_width(f32::INFINITY).margin(5),
        );
        if std::mem::take(&mut panel.wants_focus) {
            search.request_focus();
        }
        named(search, "Search the library");
        egui::Panel::bottom("chosen pattern")
            .frame(egui::Frame::NONE)
            .resizable(false)
            .show(ui, |ui| self.chosen_pattern(ui));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.cards(ui);
            self.folders(ui);
        });
    }

    fn cards(&mut self, ui: &mut Ui) {
        let (panel, mut clicked, mut any) = (&mut self.side.library, None, false);
        let query = panel.query.trim().to_lowercase();
        // What has the words in its name comes before what only mentions them.
        let shelf = |entry: &Entry| {
            Some(entry.group).filter(|_| query.is_empty() || !entry.name.to_lowercase().contains(&query))
        };
        for group in [None].into_iter().chain(Group::ALL.map(Some)) {
            let is_shown =
                |(_, card): &(usize, &mut Card)| shelf(&card.entry) == group && card.entry.matches(&query);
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
        let document = self.side.library.cards[index].entry.document.clone();
        if opens {
            self.toolbox.take_up(crate::ui::canvas::Tool::Pencil);
            self.offered_rule = None;
            self.send(Command::OpenDocument(Box::new(document)));
        } else if let Some(clip) = document.cells.to_pattern().ok().and_then(Clip::tight) {
            self.toolbox.set_stamp(clip);
            self.offered_rule =
                Some(Rule::new(document.rule.transition, self.status.rule.topology).unwrap_or(document.rule));
        }
    }

    fn chosen_pattern(&mut self, ui: &mut Ui) {
        ui.add_space(8.0);
        let Some(index) = self.side.library.chosen else {
            return drop(ui.weak("Click a pattern to stamp it. Double-click to open it."));
        };
        let entry = &self.side.library.cards[index].entry;
        ui.heading(&entry.name);
        if let Some(claim) = &entry.claim {
            ui.label(RichText::new(claim.to_string()).color(style::accent(ui)));
        }
        ui.label(entry.description.chars().take(400).collect::<String>());
        if let Some(credit) = &entry.credit {
            ui.weak(credit);
        }
        ui.horizontal(|ui| {
            for (name, opens) in [("Use as stamp", false), ("Open by itself", true)] {
                if ui.button(name).clicked() {
                    self.use_pattern(index, opens);
                }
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
