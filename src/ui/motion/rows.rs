//! The part of the timeline that unfolds: the ruler, and a row for the camera, the look and each number that moves.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, Button, Layout, PopupCloseBehavior, Rect, Response, RichText, ScrollArea, Ui, UiBuilder, vec2,
};

use super::clock::MotionClock;
use super::pane_clock::TimeSource;
use super::ruler::{self, TimeScale};
use super::{diamond, film_menu, look_row, track_row};
use crate::render::motion;
use crate::ui::canvas::Pane;
use crate::ui::{focus, icons};

const ROW_HEIGHT: f32 = 22.0;
const ROW_GAP: f32 = 3.0;
const GAP: f32 = 6.0;
/// Room for the scroll bar beside the lanes.
const RIGHT_MARGIN: f32 = 10.0;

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

/// Draws the ruler and the rows of a pane, and carries out what the user does in them.
pub fn show_timeline(ui: &mut Ui, pane: &mut Pane) {
    ui.spacing_mut().item_spacing = vec2(GAP, ROW_GAP);
    let whole = ui.available_rect_before_wrap();
    let names_width = (0.2 * whole.width()).clamp(136.0, 190.0);
    let lanes = whole.with_min_x(whole.left() + names_width).with_max_x(whole.right() - RIGHT_MARGIN);
    let film = pane.film();
    let clock = MotionClock::of(&film, pane.timecode());
    let seconds = match pane.clock().source() {
        TimeSource::Video { schedule, .. } => schedule.seconds(),
        TimeSource::Cells { .. } | TimeSource::Photo => motion::length(&film),
    };
    let header = Row::next(ui, TimeScale { area: lanes, seconds, clock });
    film_menu::show(ui, &header, pane);
    let ruler = header.scale;
    let mut sought = ruler::show(ui, ruler);

    // A low window keeps most of its height for the picture.
    let row_count = (ui.ctx().content_rect().height() / 150.0).clamp(2.0, 6.0).floor() + 0.5;
    let height = row_count * (ROW_HEIGHT + ROW_GAP);
    ScrollArea::vertical().auto_shrink([false, true]).max_height(height).min_scrolled_height(height).show(
        ui,
        |ui| {
            if matches!(pane.clock().source(), TimeSource::Cells { .. }) {
                sought = track_row::show_camera(ui, ruler, pane).or(sought);
            }
            sought = ui.push_id("look", |ui| look_row::show(ui, ruler, pane)).inner.or(sought);
            sought = track_row::show_numbers(ui, ruler, &mut pane.view.look).or(sought);
            focus::keep_in_view(ui);
        },
    );
    let playhead = if pane.is_before_film() { -1.0 } else { clock.timecode.seconds };
    ruler::paint_playhead(ui, ruler, sought.unwrap_or(playhead), ui.min_rect().bottom());
    if let Some(seconds) = sought {
        pane.seek(seconds);
    }
    ui.add_space(ROW_GAP);
}
