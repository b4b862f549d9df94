//! The card that says what Life is.

use egui::{Align, Button, Layout, RichText, Sense, Ui, Vec2};

use super::Example;
use crate::config::SettingsChange;
use crate::picture::Colour;
use crate::render::Theme;
use crate::ui::floating::{Card, Spot};
use crate::ui::look::painted;
use crate::ui::requests::{Request, Requests};
use crate::ui::{icons, widgets};

const WIDTH: f32 = 318.0;
const RULES: &str = "Each cell of a grid is alive or empty, and has eight neighbours. A live cell lives on if two or \
                     three of them are alive. An empty cell is born if exactly three are.";

/// The card with the rules, the key to the colours, and the way into the lesson. It is open at every launch until the
/// user has closed it once, and Help opens it again.
pub struct Welcome {
    pub is_open: bool,
}

impl Welcome {
    pub fn close(&mut self, requests: &mut Requests) {
        if self.is_open {
            self.is_open = false;
            requests.setting(SettingsChange::Welcomed);
        }
    }

    /// The key to the colours is that of `theme`, so that it is true of the picture behind the card.
    pub fn show(&mut self, ui: &Ui, theme: &Theme, requests: &mut Requests) {
        if !self.is_open {
            return;
        }
        Card::new("welcome", Spot::BottomLeft).show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| {
                ui.label(RichText::new("This is the Game of Life").heading().strong());
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let close = widgets::icon_button(ui, icons::CLOSE, "Close the welcome", false);
                    if close.on_hover_text("Help > What is Life? opens it again").clicked() {
                        self.close(requests);
                    }
                });
            });
            ui.label(RULES);
            colour_key(ui, theme);
            ui.horizontal(|ui| {
                if ui.add(Button::new("Show me a glider").selected(true)).clicked() {
                    requests.push(Request::Example(&Example::GLIDER));
                    self.close(requests);
                }
                ui.weak("or drag to paint cells.");
            });
            ui.add_space(4.0);
        });
    }
}

fn colour_key(ui: &mut Ui, theme: &Theme) {
    let mut key: Vec<(Colour, &str)> = if theme.ages.is_flat() {
        vec![(theme.live(0), "Alive")]
    } else {
        vec![(theme.live(0), "Newborn"), (theme.live(4), "Young"), (theme.live(u8::MAX), "Old")]
    };
    key.push(if theme.trail_length >= 2.0 {
        (theme.trail(1), "Just died")
    } else {
        (theme.background, "Empty")
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (colour, meaning) in key {
            let (swatch, _) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
            ui.painter().rect_filled(swatch, 4, painted(theme.background));
            ui.painter().rect_filled(swatch.shrink(2.0), 2, painted(colour));
            ui.label(meaning);
            ui.add_space(5.0);
        }
    });
}
