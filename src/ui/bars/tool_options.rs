//! The options of the tool in use, in the top bar.

use egui::{Button, Checkbox, Popup, Ui};

use crate::document::{DocumentId, View};
use crate::life::{Mirrors, Rule};
use crate::render::{Painting, PhotoMode, Seeding};
use crate::ui::action::Action;
use crate::ui::canvas::{PLACINGS, Toolbox};
use crate::ui::numbers;
use crate::ui::requests::Requests;
use crate::ui::tool::{Tool, ToolFamily};
use crate::ui::widgets::named;
use crate::workspace::Command;

/// Draws the switches that stand in the top bar for a photo, in place of the options of a tool.
pub fn for_photo(
    ui: &mut Ui,
    PhotoMode { split, seeding }: &mut PhotoMode,
    tab: DocumentId,
    requests: &mut Requests,
) {
    let compare = ui.add_enabled(seeding.is_none(), Button::selectable(split.is_some(), "Before and after"));
    if compare.on_hover_text("Shows the photo as it was, left of a line that you can drag").clicked() {
        *split = if split.is_some() { None } else { Some(0.5) };
    }
    let seed = ui.add(Button::selectable(seeding.is_some(), "Turn into cells"));
    if seed.on_hover_text("Makes a pattern of the photo's light and dark").clicked() {
        *seeding = if seeding.is_some() { None } else { Some(Seeding::default()) };
    }
    if ui.button("Come alive").on_hover_text("Opens the photo as living cells in its own colours").clicked() {
        requests.command(Command::Seed(
            tab,
            Seeding { painting: Some(Painting::default()), ..Seeding::default() },
        ));
        *seeding = None;
    }
}

pub fn for_cells(
    ui: &mut Ui,
    toolbox: &mut Toolbox,
    holds_piece: bool,
    view: &View,
    rule: &Rule,
    requests: &mut Requests,
) {
    ui.spacing_mut().item_spacing.x = 4.0;
    if toolbox.has_ghost() || holds_piece {
        ui.weak("Cells beneath");
        for (placing, name, tooltip) in PLACINGS {
            ui.selectable_value(&mut toolbox.placing, placing, name).on_hover_text(tooltip);
        }
    } else {
        family_members(ui, toolbox.tool, requests);
        if matches!(toolbox.tool, Tool::Rectangle | Tool::Ellipse) {
            ui.add(Checkbox::new(&mut toolbox.is_filled, "Solid"));
        } else if toolbox.tool.is_freehand() && toolbox.tool != Tool::Pencil {
            size_field(ui, toolbox);
        }
    }
    if matches!(toolbox.tool, Tool::Select | Tool::Lasso | Tool::Pick | Tool::Pan) {
        return;
    }
    ui.separator();
    // The choices for a piece leave little room, so colours join them only once the rule has some.
    let is_placing = toolbox.has_ghost() || holds_piece;
    let offers_paints = toolbox.tool != Tool::Eraser && (toolbox.has_paints || !is_placing);
    if let Some(base) = rule.transition.base_for_colours().filter(|_| offers_paints) {
        super::paints::show(ui, toolbox, rule, base, &view.look.theme, requests);
    } else if rule.transition.states() > 2 && !toolbox.has_ghost() && toolbox.tool != Tool::Eraser {
        super::states::palette(ui, &mut toolbox.state, &rule.transition, &view.look.theme);
    }
    symmetry_menu(ui, toolbox, view, rule);
}

fn family_members(ui: &mut Ui, in_use: Tool, requests: &mut Requests) {
    let family = ToolFamily::ALL.into_iter().find(|family| family.has(in_use) && family.tools.len() > 1);
    for &(tool, name) in family.map_or(&[][..], |family| family.tools) {
        let action = Action::Use(tool);
        let tooltip = action.tooltip(ui, action.name());
        if ui.selectable_label(tool == in_use, name).on_hover_text(tooltip).clicked() {
            requests.action(action);
        }
    }
}

fn size_field(ui: &mut Ui, toolbox: &mut Toolbox) {
    let mut diameter = toolbox.diameter();
    let field = ui.add(numbers::field(&mut diameter).range(1..=64).speed(0.2).prefix("Size "));
    if named(field, "Brush size").on_hover_text("The width in cells. Drag it, or click to type.").changed() {
        toolbox.set_diameter(diameter);
    }
}

fn symmetry_menu(ui: &mut Ui, toolbox: &mut Toolbox, view: &View, rule: &Rule) {
    let mut mirrors = toolbox.symmetry.mirrors;
    let button = ui.selectable_label(mirrors != Mirrors::None, "Symmetry");
    Popup::menu(&button).show(|ui| {
        for (name, choice) in Mirrors::NAMED {
            ui.selectable_value(&mut mirrors, choice, name);
        }
    });
    button.on_hover_text("Repeats what you draw about the middle of the grid, or of the view");
    toolbox.set_mirrors(mirrors, rule.topology.grid(), &view.camera.view);
}
