//! The ruler in seconds, and the playhead that hangs from it.

use egui::{Align2, FontId, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::clock::MotionClock;
use crate::ui::focus;

/// Converts between seconds and positions across a lane or the ruler.
#[derive(Clone, Copy)]
pub struct TimeScale {
    pub area: Rect,
    /// The time at the right end.
    pub seconds: f64,
    pub clock: MotionClock,
}

impl TimeScale {
    /// Room for half a keyframe at each end.
    const MARGIN: f32 = 8.0;

    pub fn x_of(self, seconds: f64) -> f32 {
        egui::lerp(self.area.x_range().shrink(Self::MARGIN), (seconds / self.seconds) as f32)
    }

    /// The time under the pointer, while that presses or clicks the widget.
    pub fn held(self, response: &Response) -> Option<f64> {
        let is_pressed = response.ctx.input(|input| input.pointer.primary_down());
        let is_held = (response.is_pointer_button_down_on() && is_pressed) || response.clicked();
        let pointer = response.interact_pointer_pos().filter(|_| is_held)?;
        let share = (pointer.x - self.x_of(0.0)) / (self.area.width() - 2.0 * Self::MARGIN);
        Some(self.nearest(f64::from(share) * self.seconds))
    }

    /// The time to which the arrows move a focused widget that is at `seconds`, if they move it.
    pub fn nudged(self, response: &Response, seconds: f64) -> Option<f64> {
        let steps = focus::arrows(response).x;
        (steps != 0.0).then(|| self.nearest(seconds + 0.1 * f64::from(steps)))
    }

    /// The nearest tenth of a second on the ruler, or its very end.
    fn nearest(self, seconds: f64) -> f64 {
        ((10.0 * seconds).round() / 10.0).clamp(0.0, (1000.0 * self.seconds).round() / 1000.0)
    }
}

/// Draws the ruler. Returns the time that the user has gone to.
pub fn show(ui: &Ui, scale: TimeScale) -> Option<f64> {
    let seconds = scale.clock.timecode.seconds;
    let ruler = ui.interact(scale.area, ui.scope_id().with("ruler"), Sense::click_and_drag());
    ruler.widget_info(|| WidgetInfo::slider(true, seconds, "Ruler"));
    paint_ticks(ui, scale);
    let sought = scale.held(&ruler).or(scale.nudged(&ruler, seconds));
    ruler.on_hover_text("Click or drag to see the film at that time");
    sought
}

/// Paints the marks and numbers of the ruler, at the shortest step that leaves room for them.
fn paint_ticks(ui: &Ui, scale: TimeScale) {
    const STEPS: [f64; 10] = [0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 600.0];
    let has_room = |step: &f64| scale.x_of(*step) - scale.x_of(0.0) > 36.0;
    let step = STEPS.into_iter().find(has_room).unwrap_or((scale.seconds / 4.0).ceil());
    let colour = ui.visuals().weak_text_color();
    let area = scale.area;
    for number in 0..=(scale.seconds / step + 0.001) as u32 {
        let time = (10.0 * step * f64::from(number)).round() / 10.0;
        let x = scale.x_of(time);
        ui.painter().vline(x, area.bottom() - 4.0..=area.bottom(), (1.0, colour.gamma_multiply(0.6)));
        ui.painter().text(pos2(x, area.top()), Align2::CENTER_TOP, time, FontId::proportional(10.5), colour);
    }
}

/// Paints the playhead from the ruler down to `bottom`. Beyond either end, it is an arrow that points there.
pub fn paint_playhead(ui: &Ui, scale: TimeScale, seconds: f64, bottom: f32) {
    let colour = ui.visuals().strong_text_color();
    let foot = scale.area.bottom();
    let corners = if seconds < 0.0 {
        let tip = pos2(scale.area.left(), foot - 4.0);
        [tip, tip + vec2(6.0, -4.0), tip + vec2(6.0, 4.0)]
    } else if seconds > scale.seconds + MotionClock::REACH_SECONDS {
        let tip = pos2(scale.area.right(), foot - 4.0);
        [tip, tip + vec2(-6.0, 4.0), tip + vec2(-6.0, -4.0)]
    } else {
        let tip = pos2(scale.x_of(seconds), foot);
        ui.painter().vline(tip.x, foot..=bottom, (1.0, colour));
        [tip, tip + vec2(-5.0, -7.0), tip + vec2(5.0, -7.0)]
    };
    ui.painter().add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
}
