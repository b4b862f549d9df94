//! The bar at the top: menus, the options of the tool, and the export.

use std::path::PathBuf;

use egui::{Align, Button, Layout, MenuBar, ProgressBar, ScrollArea, Ui, vec2};

use super::{menus, tools};
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::canvas::Canvas;
use crate::ui::focus;
use crate::ui::requests::Requests;
use crate::ui::style::BAR_HEIGHT;
use crate::workspace::{Command, Status};

pub fn show(
    ui: &mut Ui,
    status: &Status,
    states: &ActionStates,
    canvas: &mut Canvas,
    recent_files: &[PathBuf],
    requests: &mut Requests,
) {
    ui.horizontal(|ui| {
        ui.set_height(BAR_HEIGHT);
        ui.allocate_ui(vec2(412.0, BAR_HEIGHT), |ui| {
            MenuBar::new().ui(ui, |ui| menus::show(ui, states, recent_files, requests))
        });
        ui.separator();
        // In a narrow window the options scroll, and Export stays.
        let export_width = if status.export.is_some() { 250.0 } else { 60.0 };
        let room = ui.available_width() - export_width - ui.spacing().item_spacing.x;
        ui.spacing_mut().scroll.floating_allocated_width = 0.0;
        ScrollArea::horizontal().max_width(room).show(ui, |ui| {
            let holds_piece = canvas.holds_piece();
            let (toolbox, view) = canvas.options_mut();
            if let Some(cells) = status.cells() {
                tools::edit_buttons(ui, states, requests);
                tools::tool_options(ui, toolbox, holds_piece, view, &cells.rule);
            } else {
                tools::photo_options(ui, &mut view.photo_mode);
            }
            focus::keep_in_view(ui);
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| export_button(ui, status.export, requests));
    });
}

/// Draws the Export button, or the progress of an export that is under way. `ui` must lay out from the right.
fn export_button(ui: &mut Ui, progress: Option<f32>, requests: &mut Requests) {
    let Some(share) = progress else {
        let about = Action::Export.with_shortcut("Saves a picture or a film");
        if ui.add(Button::new("Export").selected(true)).on_hover_text(about).clicked() {
            requests.action(Action::Export);
        }
        return;
    };
    if ui.button("Cancel export").on_hover_text("Leaves no file behind").clicked() {
        requests.command(Command::CancelExport);
    }
    let text =
        if share > 0.0 { format!("Exporting {:.0}%", 100.0 * share) } else { "Exporting…".to_owned() };
    ui.add(ProgressBar::new(share).desired_width(ui.available_width().min(190.0)).text(text));
}
