//! The card at the foot of the picture that comes with a selection, or with cells in the hand.

use egui::{Label, RichText, Ui};

use super::piece::Piece;
use super::toolbox::Toolbox;
use crate::life::{Population, Rect, Turn, grouped};
use crate::ui::action::Action;
use crate::ui::floating::{Card, Spot};
use crate::ui::requests::Requests;
use crate::ui::widgets::named;
use crate::ui::{icons, numbers};

fn card(ui: &Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    Card::new(("tray", name), Spot::Bottom).in_pane(ui.max_rect()).show(ui.ctx(), |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.horizontal_wrapped(contents);
    });
}

fn button(ui: &mut Ui, text: &str, tooltip: &str, action: Action, requests: &mut Requests) {
    if named(ui.button(text), tooltip).on_hover_text(action.tooltip(ui, tooltip)).clicked() {
        requests.action(action);
    }
}

fn turn_buttons(ui: &mut Ui, requests: &mut Requests) {
    for (icon, turn) in [
        (icons::TURN_LEFT, Turn::Anticlockwise),
        (icons::TURN_RIGHT, Turn::Clockwise),
        (icons::FLIP_X, Turn::FlipLeftRight),
        (icons::FLIP_Y, Turn::FlipTopBottom),
    ] {
        let action = Action::Turn(turn);
        button(ui, icon, action.name(), action, requests);
    }
}

fn size_and_position(area: Rect) -> String {
    format!("{} × {} at {}, {}", grouped(area.width()), grouped(area.height()), area.left, area.top)
}

/// Draws the tray for a selection.
pub fn selection(ui: &Ui, area: Rect, population: Option<Population>, requests: &mut Requests) {
    card(ui, "selection", |ui| {
        ui.label(size_and_position(area));
        if let Some(Population(cells)) = population {
            ui.weak(format!("{} {}", grouped(cells), if cells == 1 { "cell" } else { "cells" }));
        }
        turn_buttons(ui, requests);
        button(ui, "Shrink", "Shrink it to its cells", Action::Shrink, requests);
        button(ui, "Identify", "Identify the selected cells", Action::Identify, requests);
    });
}

/// Draws the tray for a piece, or with no piece for a ghost that follows the pointer. `reached` is the
/// generation that the preview shows.
pub fn hand(
    ui: &Ui,
    piece: Option<&Piece>,
    preview_generations: &mut u64,
    reached: Option<u64>,
    requests: &mut Requests,
) {
    card(ui, if piece.is_some() { "piece" } else { "ghost" }, |ui| {
        if let Some(piece) = piece {
            ui.label(size_and_position(piece.area()));
            button(ui, icons::STEP_BACK, "Step the piece back", Action::StepBack, requests);
            let age = Label::new(RichText::new(format!("Gen {:+}", piece.phase)).weak()).extend();
            ui.add(age).on_hover_text("The generations by which the piece alone has been stepped");
            button(ui, icons::STEP, "Step the piece on", Action::Step, requests);
        }
        turn_buttons(ui, requests);
        ui.add(Label::new(RichText::new("Look ahead").weak()).extend());
        named(
            ui.add(numbers::field(preview_generations).range(0..=Toolbox::MAX_PREVIEW_GENERATIONS)),
            "Generations to look ahead",
        )
        .on_hover_text("The pink dots show where cells will be after so many generations. 0 shows none.");
        if let Some(reached) =
            reached.filter(|&reached| reached > *preview_generations && *preview_generations > 0)
        {
            ui.add(Label::new(RichText::new(format!("now {}", grouped(reached))).weak()).extend())
                .on_hover_text("It looks further, to show what a ship meets next");
        }
        if piece.is_some() {
            let tooltip = "Try every placement nearby, and list what each leaves";
            button(ui, "Try all", tooltip, Action::TryPlacements, requests);
        }
        let about = if piece.is_some() { "Let go of the piece" } else { "Stop placing" };
        button(ui, "Done", about, Action::Escape, requests);
    });
}
