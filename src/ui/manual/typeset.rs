//! Draws the blocks of a page.

use std::collections::HashMap;

use egui::{ColorImage, Frame, Image, Label, RichText, TextureHandle, TextureOptions, Ui, vec2};

use super::markdown::{Block, Prose};
use super::pages::{self, Bookmark};
use crate::ui::style;

const COLUMN_GAP: f32 = 12.0;

/// Draws blocks, and owns the textures of the pictures that it has drawn.
#[derive(Default)]
pub struct Typesetter {
    textures: HashMap<String, Option<TextureHandle>>,
    /// The index of the page that is being drawn, from which its links start.
    pub page: usize,
    /// Where the link leads that was clicked last, until the reader takes it.
    pub followed: Option<Bookmark>,
}

impl Typesetter {
    pub fn block(&mut self, ui: &mut Ui, block: &Block) {
        match block {
            Block::Heading { is_title: true, text } => {
                ui.label(RichText::new(text).size(22.0).strong());
            }
            Block::Heading { text, .. } => {
                ui.add_space(8.0);
                ui.label(RichText::new(text).heading().strong());
            }
            Block::Paragraph(prose) => self.prose(ui, prose),
            Block::Item(mark, prose) => {
                ui.horizontal_top(|ui| {
                    ui.weak(mark);
                    ui.vertical(|ui| self.prose(ui, prose));
                });
            }
            Block::Code(text) => {
                let frame = Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8);
                frame.show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.add(Label::new(RichText::new(text).monospace()).wrap().selectable(true));
                });
            }
            Block::Table(rows) => self.table(ui, rows),
            Block::Picture { path, description } => self.picture(ui, path, description),
        }
    }

    fn prose(&mut self, ui: &mut Ui, prose: &Prose) {
        ui.spacing_mut().interact_size.y = 17.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
            for span in prose {
                let mut text = RichText::new(&span.text);
                if span.is_code {
                    text = text.monospace().size(12.0);
                }
                if span.is_stressed || span.is_code {
                    text = text.strong();
                }
                match span.link.as_deref().and_then(|link| Bookmark::of_link(link, self.page)) {
                    Some(bookmark) => {
                        if ui.link(text.color(style::accent(ui))).clicked() {
                            self.followed = Some(bookmark);
                        }
                    }
                    None => {
                        ui.label(text);
                    }
                }
            }
        });
    }

    fn table(&mut self, ui: &mut Ui, rows: &[Vec<Prose>]) {
        let shares = column_shares(rows);
        let room = ui.available_width() - COLUMN_GAP * (shares.len() - 1) as f32;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(COLUMN_GAP, 3.0);
            for (index, row) in rows.iter().enumerate() {
                ui.horizontal_top(|ui| {
                    if index == 0 {
                        ui.visuals_mut().override_text_color = Some(ui.visuals().weak_text_color());
                    }
                    for (cell, share) in row.iter().zip(&shares) {
                        ui.vertical(|ui| {
                            ui.set_width((share * room).floor());
                            self.prose(ui, cell);
                        });
                    }
                });
                crate::ui::widgets::divider(ui);
            }
        });
    }

    fn picture(&mut self, ui: &mut Ui, path: &str, description: &str) {
        let load = || {
            let picture = image::load_from_memory(pages::picture(path)?).ok()?.into_rgb8();
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            Some(ui.ctx().load_texture(path, ColorImage::from_rgb(size, &picture), options))
        };
        if let Some(texture) = self.textures.entry(path.to_owned()).or_insert_with(load) {
            ui.add(
                Image::new(&*texture).max_width(ui.available_width()).corner_radius(6).alt_text(description),
            );
        }
    }
}

/// Each column's share of the width. It goes by the root of the longest text, so that a short column is not squeezed.
fn column_shares(rows: &[Vec<Prose>]) -> Vec<f32> {
    let length = |cell: &Prose| cell.iter().map(|span| span.text.chars().count()).sum::<usize>();
    let longest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(length).max().unwrap_or(0);
    let weights: Vec<f32> = (0..rows[0].len()).map(|column| (longest(column) as f32 + 4.0).sqrt()).collect();
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}
