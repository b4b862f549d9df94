//! What the library says of the chosen pattern.

use egui::{Button, RichText, Ui};

use super::card::Card;
use crate::ui::notices::sentence;
use crate::ui::widgets::scrolling;
use crate::ui::{comments, style};

/// Draws the details of a card, or why its file cannot be read. `card` is `None` while it is being read. Returns the use
/// whose button was clicked.
pub fn show(ui: &mut Ui, card: Option<Result<&Card, &String>>) -> Option<PatternUse> {
    let mut usage = None;
    ui.horizontal(|ui| {
        let can_stamp = matches!(card, Some(Ok(card)) if card.can_be_stamped());
        if ui.add_enabled(can_stamp, Button::new("Use as stamp")).clicked() {
            usage = Some(PatternUse::Stamp);
        }
        if ui.button("Open in a tab").clicked() {
            usage = Some(PatternUse::Open);
        }
    });
    match card {
        None => {
            ui.weak("Reading…");
        }
        Some(Err(cause)) => scrolling(ui, "fault", |ui| {
            ui.colored_label(ui.visuals().error_fg_color, sentence(cause));
        }),
        Some(Ok(Card { entry, .. })) => scrolling(ui, &entry.name, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.horizontal_wrapped(|ui| {
                ui.strong(comments::short_name(&entry.name));
                if let Some(claim) = &entry.claim {
                    ui.label(RichText::new(claim.to_string()).color(style::accent(ui)));
                }
            });
            comments::show(ui, &entry.description);
            if let Some(credit) = &entry.credit {
                ui.weak(comments::short_name(credit));
            }
        }),
    }
    usage
}

/// What to do with a pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum PatternUse {
    Stamp,
    Open,
}
