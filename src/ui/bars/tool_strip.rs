//! The strip of tools to the left of the picture.

use egui::{Align2, FontId, Response, Role, Sense, Ui, WidgetInfo, vec2};

use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::requests::Requests;
use crate::ui::tool::{Tool, ToolFamily};
use crate::ui::widgets::scrolling;

/// A button for each family of tools. It remembers which tool of each family was used last, and takes that up again.
pub struct ToolStrip {
    last_used: [Tool; ToolFamily::ALL.len()],
}

impl Default for ToolStrip {
    fn default() -> Self {
        Self { last_used: ToolFamily::ALL.map(|family| family.tools[0].0) }
    }
}

impl ToolStrip {
    /// The width of the strip with its margins, in points.
    pub const WIDTH: f32 = 56.0;

    pub fn show(&mut self, ui: &mut Ui, in_use: Tool, states: &ActionStates, requests: &mut Requests) {
        ui.spacing_mut().scroll.floating_allocated_width = 0.0;
        let mut button = |ui: &mut Ui, [icon, name, about]: [&str; 3], action: Action| {
            let shown = ui.add_enabled_ui(states.is_possible(action), |ui| {
                labelled_icon(ui, icon, name, states.is_on(action))
            });
            if shown.inner.on_hover_text(action.tooltip(ui, about)).clicked() {
                requests.action(action);
            }
        };
        scrolling(ui, "tools", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (family, last_used) in ToolFamily::ALL.iter().zip(&mut self.last_used) {
                if family.has(in_use) {
                    *last_used = in_use;
                }
                button(ui, [family.icon, family.name, family.about], Action::Use(*last_used));
                if family.has(Tool::Stamp) {
                    button(ui, ["T", "Text", "Makes a stamp of the words that you type"], Action::Text);
                }
            }
        });
    }
}

/// Draws a button with an icon above its name.
fn labelled_icon(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(44.0, 44.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));
    let visuals = ui.style().interact_selectable(&response, is_on);
    if is_on || response.hovered() {
        ui.painter().rect_filled(area, 6, visuals.weak_bg_fill);
    }
    for (text, size, drop) in [(icon, 18.0, -7.0), (name, 10.5, 12.0)] {
        let middle = area.center() + vec2(0.0, drop);
        ui.painter().text(
            middle,
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            visuals.text_color(),
        );
    }
    response
}
