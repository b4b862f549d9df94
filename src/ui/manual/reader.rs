//! The dialog in which the manual is read.

use egui::{Align, Button, Key, Layout, ScrollArea, TextEdit, Ui, Vec2, vec2};

use super::markdown::Block;
use super::pages::{Bookmark, ManualPage};
use super::typeset::Typesetter;
use crate::ui::widgets::{named, scrolling};
use crate::ui::{focus, icons, widgets};

const LARGEST_SIZE: Vec2 = vec2(900.0, 860.0);
const CONTENTS_WIDTH: f32 = 190.0;

/// The list of pages with a search, and the page that is being read. It keeps its place while the dialog is closed.
#[derive(Default)]
pub struct Reader {
    typesetter: Typesetter,
    /// The block that the page is to scroll to in the next frame.
    wanted_block: Option<usize>,
    query: String,
    /// The sections that have every word of the query, with their headings.
    found: Vec<(Bookmark, &'static str)>,
}

impl Reader {
    pub fn show(&mut self, ui: &mut Ui) {
        let size = (ui.ctx().content_rect().size() - Vec2::splat(64.0)).min(LARGEST_SIZE);
        ui.set_width(size.x);
        ui.horizontal(|ui| {
            ui.heading("Manual");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::icon_button(ui, icons::CLOSE, "Close the manual", false).clicked() {
                    ui.close();
                }
            });
        });
        ui.horizontal_top(|ui| {
            ui.set_height(size.y - 36.0);
            ui.vertical(|ui| {
                ui.set_width(CONTENTS_WIDTH);
                self.contents(ui);
            });
            ui.separator();
            ui.vertical(|ui| self.page(ui));
        });
        if let Some(bookmark) = self.typesetter.followed.take() {
            self.typesetter.page = bookmark.page;
            self.wanted_block = Some(bookmark.block);
            ui.ctx().request_repaint();
        }
    }

    fn contents(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.query).hint_text("Search").margin(6);
        if named(ui.add(field), "Search the manual").changed() {
            self.found = sections_with(&self.query);
        }
        let is_searching = !self.query.trim().is_empty();
        let pages = ManualPage::all().iter().enumerate();
        let pages: Vec<_> = pages.map(|(page, text)| (Bookmark { page, block: 0 }, text.title())).collect();
        scrolling(ui, "contents", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for &(bookmark, title) in if is_searching { &self.found } else { &pages } {
                let is_open = !is_searching && bookmark.page == self.typesetter.page;
                let button = Button::selectable(is_open, title).right_text("").truncate();
                let button = named(ui.add(button.min_size(vec2(ui.available_width(), 0.0))), title);
                if button.on_hover_text(ManualPage::all()[bookmark.page].title()).clicked() {
                    self.typesetter.followed = Some(bookmark);
                }
            }
            if is_searching && self.found.is_empty() {
                ui.weak("No section has those words.");
            }
        });
    }

    fn page(&mut self, ui: &mut Ui) {
        let index = self.typesetter.page;
        let wanted_block = self.wanted_block.take();
        let window_height = ui.available_height();
        ScrollArea::vertical().id_salt(("page", index)).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 8.0);
            for (place, block) in ManualPage::all()[index].blocks.iter().enumerate() {
                if wanted_block == Some(place) {
                    ui.scroll_to_cursor(Some(Align::Min));
                }
                self.typesetter.block(ui, block);
            }
            for (key, distance) in [
                (Key::PageUp, 0.9 * window_height),
                (Key::PageDown, -0.9 * window_height),
                (Key::ArrowUp, 48.0),
                (Key::ArrowDown, -48.0),
            ] {
                if ui.input(|input| input.key_pressed(key)) {
                    ui.scroll_with_delta(vec2(0.0, distance));
                }
            }
            focus::keep_in_view(ui);
        });
    }
}

/// The sections that have every word of the query. Those with one of the words in their heading come first.
fn sections_with(query: &str) -> Vec<(Bookmark, &'static str)> {
    let query = query.to_lowercase();
    let mut found = Vec::new();
    for (page, ManualPage { blocks, .. }) in ManualPage::all().iter().enumerate() {
        let mut block = 0;
        for section in blocks.chunk_by(|_, next| !matches!(next, Block::Heading { .. })) {
            let text = section.iter().map(Block::text).collect::<Vec<_>>().join(" ").to_lowercase();
            if let Block::Heading { text: heading, .. } = &section[0]
                && query.split_whitespace().all(|word| text.contains(word))
            {
                found.push((Bookmark { page, block }, heading.as_str()));
            }
            block += section.len();
        }
    }
    found.sort_by_key(|(_, heading)| {
        !query.split_whitespace().any(|word| heading.to_lowercase().contains(word))
    });
    found
}
