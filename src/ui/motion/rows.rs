//! The part of the timeline that unfolds: the ruler, and a row for the camera, the look and each number that moves.

use egui::{ScrollArea, Ui, vec2};

use super::clock::MotionClock;
use super::pane_clock::TimeSource;
use super::row::{GAP, ROW_HEIGHT, Row};
use super::ruler::{self, TimeScale};
use super::{film_menu, look_row, track_row};
use crate::render::motion;
use crate::ui::canvas::Pane;
use crate::ui::focus;

const ROW_GAP: f32 = 3.0;
/// Room for the scroll bar beside the lanes.
const RIGHT_MARGIN: f32 = 10.0;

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
