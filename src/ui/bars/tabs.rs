//! The strip of tabs above the picture.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, FontId, Id, Layout, Popup, Rect, Response, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};

use crate::document::DocumentId;
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::requests::Requests;
use crate::ui::style::{self, BAR_HEIGHT};
use crate::ui::{focus, icons};
use crate::workspace::{Command, Status, TabStatus};

const WIDEST_LABEL: f32 = 170.0;
const CLOSE_WIDTH: f32 = 24.0;
const PADDING: f32 = 10.0;

/// Draws the tabs, which can be clicked, closed and dragged. It scrolls to the active tab only when that changes or
/// moves, so that the user is free to scroll away from it.
#[derive(Default)]
pub struct TabStrip {
    /// The active tab and its index, when it was last brought into sight.
    scrolled_to: Option<(DocumentId, usize)>,
}

impl TabStrip {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, states: &ActionStates, requests: &mut Requests) {
        ui.horizontal(|ui| {
            ui.set_height(BAR_HEIGHT);
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().scroll.floating_allocated_width = 0.0;
            ui.style_mut().always_scroll_the_only_direction = true;
            let buttons_width = if status.panes.len() > 1 { 220.0 } else { 70.0 };
            let area =
                ScrollArea::horizontal().id_salt("tabs").max_width(ui.available_width() - buttons_width);
            area.show(ui, |ui| {
                self.tabs(ui, status, requests);
                focus::keep_in_view(ui);
            });
            states.button(ui, icons::PLUS, Action::New, requests);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                states.button(ui, icons::COLUMNS, Action::SideBySide, requests);
                if status.panes.len() > 1 {
                    link_buttons(ui, states, requests);
                }
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, status: &Status, requests: &mut Requests) {
        let tabs: Vec<Response> =
            status.tabs.iter().map(|tab| tab_button(ui, tab, status, requests)).collect();
        let active = (status.active_id(), status.active_index());
        if self.scrolled_to != Some(active) {
            self.scrolled_to = Some(active);
            tabs[status.active_index()].scroll_to_me(None);
        }
        // A dragged tab passes another at that one's middle.
        if let Some(from) = tabs.iter().position(Response::dragged)
            && let Some(pointer) = tabs[from].interact_pointer_pos()
        {
            let is_before =
                |&(index, tab): &(usize, &Response)| index != from && tab.rect.center().x < pointer.x;
            let to = tabs.iter().enumerate().filter(is_before).count();
            if to != from {
                requests.command(Command::MoveTab(status.tabs[from].id, to));
            }
        }
    }
}

fn tab_button(ui: &mut Ui, tab: &TabStatus, status: &Status, requests: &mut Requests) -> Response {
    let is_active = tab.id == status.active_id();
    let is_shown = status.panes.iter().any(|pane| pane.tab.id == tab.id);
    let label = tab.label();
    let mut job =
        LayoutJob::simple_singleline(label.clone(), FontId::proportional(13.0), Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(WIDEST_LABEL);
    let text = ui.painter().layout_job(job);
    let (_, rect) = ui.allocate_space(vec2(PADDING + text.size().x + CLOSE_WIDTH + 2.0, BAR_HEIGHT));
    let id = Id::unique(("tab", tab.id));
    let response = ui.interact(rect, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_active, format!("Tab {label}")));
    let close = ui.interact(rect.with_min_x(rect.right() - CLOSE_WIDTH), id.with("close"), Sense::CLICK);
    close.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Close {label}")));

    let visuals = ui.visuals();
    let is_hovered = response.contains_pointer();
    if is_shown || is_hovered {
        let fill = if is_active { visuals.widgets.inactive.weak_bg_fill } else { visuals.panel_fill };
        ui.painter().rect_filled(rect, 5, fill);
    }
    if is_active {
        let line = Rect::from_x_y_ranges(rect.x_range().shrink(6.0), rect.bottom() - 2.0..=rect.bottom());
        ui.painter().rect_filled(line, 1, style::accent(ui));
    }
    let text_colour =
        |is_strong: bool| if is_strong { visuals.strong_text_color() } else { visuals.weak_text_color() };
    ui.painter().galley(
        rect.left_center() + vec2(PADDING, -text.size().y / 2.0),
        text,
        text_colour(is_shown),
    );
    if is_active || is_hovered {
        ui.painter().text(
            close.rect.center(),
            Align2::CENTER_CENTER,
            icons::CLOSE,
            FontId::proportional(12.0),
            text_colour(close.hovered()),
        );
    }

    if close.clicked() || response.middle_clicked() {
        requests.command(Command::Close { tab: tab.id, discards: false });
    } else if response.clicked() || response.drag_started() {
        requests.command(Command::Activate(tab.id));
    }
    Popup::context_menu(&response).show(|ui| tab_menu(ui, tab.id, is_shown, requests));
    response.on_hover_text(tab.file.as_ref().map_or(label, |path| path.to_string_lossy().into_owned()))
}

fn tab_menu(ui: &mut Ui, tab: DocumentId, is_shown: bool, requests: &mut Requests) {
    for (name, is_possible, command) in [
        ("Show beside", !is_shown, Command::ShowBeside(tab)),
        ("Duplicate", true, Command::Duplicate(tab)),
        ("Close", true, Command::Close { tab, discards: false }),
    ] {
        if ui.add_enabled(is_possible, Button::new(name)).clicked() {
            requests.command(command);
        }
    }
}

/// Draws the switches that link two tabs side by side. `ui` must lay out from the right.
fn link_buttons(ui: &mut Ui, states: &ActionStates, requests: &mut Requests) {
    for (name, action, tooltip) in [
        ("Clock", Action::LinkClocks, "Both tabs run, step and go back together"),
        ("Camera", Action::LinkCameras, "Both tabs pan and zoom together"),
    ] {
        let button =
            ui.add_enabled(states.is_possible(action), Button::selectable(states.is_on(action), name));
        if button.on_hover_text(tooltip).clicked() {
            requests.action(action);
        }
    }
    ui.weak("Link");
}
