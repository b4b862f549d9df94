//! The layout of one row of the timeline.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Layout, PopupCloseBehavior, Rect, Response, RichText, Ui, UiBuilder};

use super::diamond;
use super::ruler::TimeScale;
use crate::ui::icons;

pub const ROW_HEIGHT: f32 = 22.0;
pub const GAP: f32 = 6.0;

/// The three columns of one row.
pub struct Row {
    name: Rect,
    diamond: Rect,
    /// The scale of the row's lane.
    pub scale: TimeScale,
}

impl Row {
    /// Takes the room for the next row, whose lane lies under the `ruler`.
    pub fn next(ui: &mut Ui, ruler: TimeScale) -> Self {
        let top = ui.cursor().top();
        let heights = top..=top + ROW_HEIGHT;
        let diamond_right = ruler.area.left() - GAP;
        let diamond = Rect::from_x_y_ranges(diamond_right - diamond::WIDTH..=diamond_right, heights.clone());
        let name = Rect::from_x_y_ranges(ui.cursor().left()..=diamond.left() - GAP, heights.clone());
        let lane = Rect::from_x_y_ranges(ruler.area.x_range(), heights);
        ui.advance_cursor_after_rect(name.union(lane));
        Self { name, diamond, scale: TimeScale { area: lane, ..ruler } }
    }

    /// Draws the row's name as a button that opens a menu.
    pub fn name_menu(&self, ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) -> Response {
        let button = Button::new(name).right_text(RichText::new(icons::CARET_DOWN).weak());
        let button = button.frame_when_inactive(false).truncate().min_size(self.name.size());
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::from_button(button).config(config).ui(&mut column(ui, self.name), contents).0
    }

    pub fn diamond_column(&self, ui: &mut Ui) -> Ui {
        column(ui, self.diamond)
    }
}

fn column(ui: &mut Ui, area: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::left_to_right(Align::Center)))
}
