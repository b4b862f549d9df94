//! The card at the foot of the picture that comes with a selection, or with cells in the hand.

use egui::{Align2, Area, Id, Ui, vec2};

use super::piece::Piece;
use super::toolbox::Toolbox;
use crate::life::{Population, Rect, grouped};
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::widgets::named;
use crate::ui::{icons, numbers, style};

fn card(ui: &Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let canvas = ui.max_rect();
    let area = Area::new(Id::unique(("tray", name))).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(canvas.center_bottom() - vec2(0.0, 12.0)).show(ui.ctx(), |ui| {
        style::card(ui.visuals()).show(ui, |ui| {
            ui.set_max_width(canvas.width() - 48.0);
            ui.horizontal_wrapped(contents);
        })
    });
}

fn button(ui: &mut Ui, text: &str, tooltip: &str, action: Action, requests: &mut Requests) {
    if named(ui.button(text), tooltip).on_hover_text(action.with_shortcut(tooltip)).clicked() {
        requests.action(action);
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
        button(ui, "Shrink", "Shrink it to its cells", Action::Shrink, requests);
        button(ui, "Identify", "Identify the selected cells", Action::Identify, requests);
    });
}

/// Draws the tray for a piece, or with no piece for a ghost that follows the pointer.
pub fn hand(ui: &Ui, piece: Option<&Piece>, preview_generations: &mut u64, requests: &mut Requests) {
    card(ui, if piece.is_some() { "piece" } else { "ghost" }, |ui| {
        if let Some(piece) = piece {
            ui.label(size_and_position(piece.area()));
            button(ui, icons::STEP_BACK, "Step the piece back", Action::StepBack, requests);
            ui.weak(format!("{:+}", piece.phase)).on_hover_text("Its own generations");
            button(ui, icons::STEP, "Step the piece on", Action::Step, requests);
            ui.separator();
        }
        ui.weak("Look ahead");
        named(
            ui.add(numbers::field(preview_generations).range(0..=Toolbox::MAX_PREVIEW_GENERATIONS)),
            "Generations to look ahead",
        )
        .on_hover_text("Shows where things will be after so many generations. 0 shows nothing.");
        if piece.is_some() {
            ui.separator();
            button(ui, "Let go", "Let go of the piece", Action::RunOrPause, requests);
        }
    });
}
