//! A lane under the ruler, with keyframes to go to, add, drag and remove.

use egui::{Align2, FontId, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, pos2, vec2};

use super::diamond;
use super::ruler::TimeScale;
use crate::ui::look::described;
use crate::ui::style;

/// What the user has done in a lane. A keyframe is named by its index.
#[derive(Clone, Copy)]
pub enum LaneEdit {
    Seek(f64),
    Add(f64),
    Move(usize, f64),
    Remove(usize),
}

impl LaneEdit {
    /// The time that the playhead goes to. It goes along with a keyframe, so that the picture shows where that lands.
    pub fn sought_time(self) -> Option<f64> {
        match self {
            Self::Seek(at) | Self::Add(at) | Self::Move(_, at) => Some(at),
            Self::Remove(_) => None,
        }
    }
}

/// One lane for one frame. It knows only the times of its keyframes, and leaves the changes to its row.
pub struct Lane<'a> {
    pub scale: TimeScale,
    /// What the keyframes are of.
    pub name: &'a str,
    /// In rising order.
    pub times: Vec<f64>,
}

impl Lane<'_> {
    /// Paints the empty lane. What the row paints in it comes next, and then `show`.
    pub fn paint_ground(&self, ui: &Ui) {
        ui.painter().rect_filled(self.scale.area, 4, ui.visuals().extreme_bg_color);
    }

    /// Writes the longest of these lines of help that fits, if any does.
    pub fn paint_hint(&self, ui: &Ui, hints: &[&str]) {
        let colour = ui.visuals().weak_text_color();
        for &hint in hints {
            let line = ui.painter().layout_no_wrap(hint.to_owned(), FontId::proportional(11.0), colour);
            if line.size().x + 32.0 < self.scale.area.width() {
                let place = Align2::CENTER_CENTER.anchor_size(self.scale.area.center(), line.size());
                ui.painter().galley(place.min, line, colour);
                return;
            }
        }
    }

    /// Draws the keyframes. `options` fills the context menu of the one with an index.
    pub fn show(&self, ui: &Ui, mut options: impl FnMut(&mut Ui, usize)) -> Option<LaneEdit> {
        let lane = ui.interact(self.scale.area, ui.scope_id().with("lane"), Sense::CLICK | Sense::DRAG);
        let adds = lane.double_clicked() && !self.times.is_empty();
        let mut edit =
            self.scale.held(&lane).map(|at| if adds { LaneEdit::Add(at) } else { LaneEdit::Seek(at) });
        for (index, &at) in self.times.iter().enumerate() {
            if self.scale.x_of(at) > self.scale.area.right() {
                break;
            }
            let handle = self.handle(ui, index);
            let is_removed = show_menu(&handle, |ui| options(ui, index));
            let dragged = self.scale.held(&handle).filter(|_| handle.dragged());
            let moved = dragged.or(self.scale.nudged(&handle, at)).filter(|&to| self.has_room(index, to));
            if is_removed {
                edit = Some(LaneEdit::Remove(index));
            } else if let Some(to) = moved {
                edit = Some(LaneEdit::Move(index, to));
            } else if handle.clicked() {
                edit = Some(LaneEdit::Seek(at));
            }
        }
        edit
    }

    fn handle(&self, ui: &Ui, index: usize) -> Response {
        let at = self.times[index];
        let centre = pos2(self.scale.x_of(at), self.scale.area.center().y);
        let area = Rect::from_center_size(centre, vec2(diamond::WIDTH, self.scale.area.height()));
        let handle = described(
            ui.interact(area, ui.scope_id().with(index), Sense::click_and_drag()),
            &format!("{} keyframe {}", self.name, index + 1),
            &format!("At {at:.1} s. Click to go there, drag to move it, or right-click for more"),
        );
        let is_lit = handle.hovered() || self.scale.clock.is_at(at);
        let colour = if is_lit { ui.visuals().strong_text_color() } else { style::accent(ui) };
        diamond::paint(ui.painter(), centre, colour, true);
        handle
    }

    /// Whether a keyframe that goes to a time stays between its neighbours.
    fn has_room(&self, index: usize, to: f64) -> bool {
        let is_after_previous = self.times[..index].last().is_none_or(|&previous| previous < to);
        is_after_previous && self.times.get(index + 1).is_none_or(|&next| to < next)
    }
}

/// Draws the context menu of a keyframe. Returns whether the user removes it, there or with Delete.
fn show_menu(handle: &Response, options: impl FnOnce(&mut Ui)) -> bool {
    let mut is_removed = crate::ui::focus::takes_delete(handle);
    Popup::context_menu(handle).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        options(ui);
        ui.separator();
        if ui.button("Remove this keyframe").clicked() {
            is_removed = true;
            ui.close();
        }
    });
    is_removed
}
