//! The bar at the top: menus, the options of the tool, the lesson's switch, and the export.

use egui::{Align, Button, Layout, MenuBar, ProgressBar, ScrollArea, Ui, vec2};

use super::menus::Menus;
use super::tool_options;
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::canvas::Canvas;
use crate::ui::requests::Requests;
use crate::ui::style::BAR_HEIGHT;
use crate::ui::{focus, icons, widgets};
use crate::workspace::{Command, Status};

const MENUS_WIDTH: f32 = 256.0;
/// In a narrower bar than this, Undo and Redo are left to the Edit menu.
const MIN_WIDTH_FOR_UNDO: f32 = 900.0;

pub fn show(ui: &mut Ui, status: &Status, menus: &Menus<'_>, canvas: &mut Canvas, requests: &mut Requests) {
    let states = menus.states;
    let has_room_for_undo = ui.available_width() >= MIN_WIDTH_FOR_UNDO;
    ui.horizontal(|ui| {
        ui.set_height(BAR_HEIGHT);
        ui.allocate_ui(vec2(MENUS_WIDTH, BAR_HEIGHT), |ui| {
            MenuBar::new().ui(ui, |ui| menus.show(ui, requests))
        });
        ui.separator();
        if has_room_for_undo {
            states.button(ui, icons::UNDO, Action::Undo, requests);
            states.button(ui, icons::REDO, Action::Redo, requests);
            ui.separator();
        }
        // Options that do not fit scroll, and what is on the right stays.
        let right_width = if status.export.is_some() { 250.0 } else { 156.0 };
        let room = ui.available_width() - right_width - ui.spacing().item_spacing.x;
        ui.spacing_mut().scroll.floating_allocated_width = 0.0;
        ScrollArea::horizontal().max_width(room).show(ui, |ui| {
            let holds_piece = canvas.holds_piece();
            let (toolbox, view) = canvas.options_mut();
            match status.cells() {
                Some(cells) => tool_options::for_cells(ui, toolbox, holds_piece, view, &cells.rule, requests),
                None => tool_options::for_photo(ui, &mut view.photo_mode, status.active().tab.id, requests),
            }
            focus::keep_in_view(ui);
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match status.export {
            Some(share) => export_progress(ui, share, requests),
            None => {
                export_button(ui, requests);
                lesson_switch(ui, states, requests);
            }
        });
    });
}

fn export_button(ui: &mut Ui, requests: &mut Requests) {
    let about = Action::Export.tooltip(ui, "Saves a picture or a film");
    if ui.add(Button::new("Export").selected(true)).on_hover_text(about).clicked() {
        requests.action(Action::Export);
    }
}

fn lesson_switch(ui: &mut Ui, states: &ActionStates, requests: &mut Requests) {
    if !states.is_possible(Action::Lesson) {
        return;
    }
    ui.add_space(4.0);
    let about = Action::Lesson.tooltip(ui, "Slows the cells down, and shows why each one lives or dies");
    if widgets::switch(ui, &mut states.is_on(Action::Lesson), "Lesson").on_hover_text(about).changed() {
        requests.action(Action::Lesson);
    }
}

/// `ui` must lay out from the right.
fn export_progress(ui: &mut Ui, share: f32, requests: &mut Requests) {
    if ui.button("Cancel export").on_hover_text("Leaves no file behind").clicked() {
        requests.command(Command::CancelExport);
    }
    let text =
        if share > 0.0 { format!("Exporting {:.0}%", 100.0 * share) } else { "Exporting…".to_owned() };
    ui.add(ProgressBar::new(share).desired_width(ui.available_width().min(190.0)).text(text));
}
