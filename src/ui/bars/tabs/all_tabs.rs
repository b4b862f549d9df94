//! The list of all tabs, for when the strip cannot show them.

use std::sync::Arc;

use egui::{Button, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui, vec2};

use crate::life::grouped;
use crate::ui::requests::Requests;
use crate::ui::style::BAR_HEIGHT;
use crate::ui::widgets::{entered, named};
use crate::ui::{comments, focus, icons};
use crate::workspace::{Command, Status, TabStatus};

const LIST_WIDTH: f32 = 260.0;
const LIST_HEIGHT: f32 = 288.0;
const ROW_HEIGHT: f32 = 24.0;

/// A button that counts the tabs, and opens a list in which to find one by name. Only the rows in view are laid out.
#[derive(Default)]
pub struct AllTabs {
    query: String,
    /// Whether the search field has been given the focus since the list was opened.
    has_focused: bool,
    /// The tabs that were last searched, and the indices of those that match `query`.
    searched: Arc<Vec<TabStatus>>,
    hits: Vec<usize>,
}

impl AllTabs {
    pub const BUTTON_WIDTH: f32 = 58.0;

    pub fn show(&mut self, ui: &mut Ui, status: &Status, requests: &mut Requests) {
        let text = format!("{} {}", grouped(status.tabs.len()), icons::CARET_DOWN);
        let button = ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 0.0;
            ui.add_sized([Self::BUTTON_WIDTH, BAR_HEIGHT], Button::selectable(false, text).truncate())
        });
        let button = named(button.inner, "All tabs").on_hover_text("Find one of the tabs");
        if button.clicked() {
            *self = Self::default();
        }
        let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| {
            ui.set_width(LIST_WIDTH);
            if let Some(index) = self.list(ui, status) {
                requests.command(Command::Activate(status.tabs[index].id));
                ui.close();
            }
        });
    }

    /// Draws the search field and its hits. Returns the index of the tab that was chosen.
    fn list(&mut self, ui: &mut Ui, status: &Status) -> Option<usize> {
        let field =
            TextEdit::singleline(&mut self.query).hint_text("Find a tab").desired_width(f32::INFINITY);
        let field = named(ui.add(field.margin(4)), "Find a tab");
        // The first pass over a popup only measures it, and nothing in it can take the focus.
        if !self.has_focused && !ui.is_sizing_pass() {
            self.has_focused = true;
            field.request_focus();
        }
        if field.changed() || !Arc::ptr_eq(&self.searched, &status.tabs) {
            self.search(&status.tabs);
        }
        if self.hits.is_empty() {
            ui.weak("No tab matches.");
        }
        let mut chosen = self.hits.first().copied().filter(|_| entered(&field));
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = LIST_HEIGHT.min(ROW_HEIGHT * self.hits.len() as f32);
        let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        area.show_rows(ui, ROW_HEIGHT, self.hits.len(), |ui, rows| {
            for &index in &self.hits[rows] {
                let tab = &status.tabs[index];
                let label = tab.label();
                let row = Button::selectable(tab.id == status.active_id(), comments::short_name(&label));
                if ui.add(row.truncate().min_size(vec2(0.0, ROW_HEIGHT))).clicked() {
                    chosen = Some(index);
                }
            }
            focus::keep_in_view(ui);
        });
        chosen
    }

    fn search(&mut self, tabs: &Arc<Vec<TabStatus>>) {
        let query = self.query.to_lowercase();
        let is_hit = |&index: &usize| {
            let label = tabs[index].label().to_lowercase();
            query.split_whitespace().all(|word| label.contains(word))
        };
        self.hits = (0..tabs.len()).filter(is_hit).collect();
        self.searched = tabs.clone();
    }
}
