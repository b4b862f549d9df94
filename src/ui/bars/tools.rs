//! The strip of tools, and the options of the one in use.

use egui::{Button, Checkbox, ComboBox, Ui};

use crate::document::View;
use crate::life::{Mirrors, Rule, Turn};
use crate::render::{PhotoMode, Seeding};
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::canvas::{PLACINGS, Toolbox};
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;
use crate::ui::widgets::{named, scrolling};
use crate::ui::{icons, numbers};

pub fn strip(ui: &mut Ui, states: &ActionStates, requests: &mut Requests) {
    ui.spacing_mut().scroll.floating_allocated_width = 0.0;
    scrolling(ui, "tools", |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for group in Tool::GROUPS {
            for &(tool, icon) in group {
                states.button(ui, icon, Action::Use(tool), requests);
            }
            if group.iter().any(|(tool, _)| *tool == Tool::Stamp) {
                states.button(ui, "T", Action::Text, requests);
            }
            ui.separator();
        }
        states.button(ui, icons::FIT, Action::Fit, requests);
    });
}

/// Draws the switches that stand in the top bar for a photo, in place of the options of a tool.
pub fn photo_options(ui: &mut Ui, PhotoMode { split, seeding }: &mut PhotoMode) {
    let compare = ui.add_enabled(seeding.is_none(), Button::selectable(split.is_some(), "Before and after"));
    if compare.on_hover_text("Shows the photo as it was, left of a line that you can drag").clicked() {
        *split = if split.is_some() { None } else { Some(0.5) };
    }
    let seed = ui.add(Button::selectable(seeding.is_some(), "Turn into cells"));
    if seed.on_hover_text("Makes a universe from the photo's light and dark").clicked() {
        *seeding = if seeding.is_some() { None } else { Some(Seeding::default()) };
    }
}

pub fn edit_buttons(ui: &mut Ui, states: &ActionStates, requests: &mut Requests) {
    states.button(ui, icons::UNDO, Action::Undo, requests);
    states.button(ui, icons::REDO, Action::Redo, requests);
    ui.separator();
    if states.is_possible(Action::Turn(Turn::Clockwise)) {
        states.button(ui, icons::TURN_LEFT, Action::Turn(Turn::Anticlockwise), requests);
        states.button(ui, icons::TURN_RIGHT, Action::Turn(Turn::Clockwise), requests);
        states.button(ui, icons::FLIP_X, Action::Turn(Turn::FlipLeftRight), requests);
        states.button(ui, icons::FLIP_Y, Action::Turn(Turn::FlipTopBottom), requests);
        ui.separator();
    }
}

pub fn tool_options(ui: &mut Ui, toolbox: &mut Toolbox, holds_piece: bool, view: &View, rule: &Rule) {
    if toolbox.has_ghost() || holds_piece {
        for (placing, name, tooltip) in PLACINGS {
            ui.selectable_value(&mut toolbox.placing, placing, name).on_hover_text(tooltip);
        }
    } else if matches!(toolbox.tool, Tool::Rectangle | Tool::Ellipse) {
        ui.add(Checkbox::new(&mut toolbox.is_filled, "Filled"));
    } else if toolbox.tool.is_freehand() {
        let mut diameter = toolbox.diameter();
        let label = ui.weak("Brush size");
        if ui.add(numbers::slider(&mut diameter, 1..=64).logarithmic(true)).labelled_by(label.id).changed() {
            toolbox.set_diameter(diameter);
        }
    }
    if !matches!(toolbox.tool, Tool::Select | Tool::Lasso | Tool::Pick | Tool::Pan) {
        if rule.transition.states() > 2 && !toolbox.has_ghost() && toolbox.tool != Tool::Eraser {
            super::states::palette(ui, &mut toolbox.state, &rule.transition, &view.look.theme);
        }
        symmetry_list(ui, toolbox, view, rule);
    }
}

fn symmetry_list(ui: &mut Ui, toolbox: &mut Toolbox, view: &View, rule: &Rule) {
    let mut mirrors = toolbox.symmetry.mirrors;
    let name = Mirrors::NAMED.iter().find(|(_, named)| *named == mirrors).map_or("", |(name, _)| name);
    let list = ComboBox::from_id_salt("symmetry").width(170.0).height(300.0).selected_text(name);
    let list = list.show_ui(ui, |ui| {
        for (name, choice) in Mirrors::NAMED {
            ui.selectable_value(&mut mirrors, choice, name);
        }
    });
    named(list.response, "Symmetry")
        .on_hover_text("Repeats what you draw about the middle of the grid, or of the view");
    toolbox.set_mirrors(mirrors, rule.topology.grid(), &view.camera.view);
}
