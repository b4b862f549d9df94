//! What a user of the keyboard needs: to see where the focus is, and to move things with the arrows.

use egui::{Context, EventFilter, Key, Modifiers, Response, StrokeKind, Ui, Vec2, vec2};

use super::style;

fn focused(context: &Context) -> Option<Response> {
    context.read_response(context.memory(|memory| memory.focused())?)
}

/// Outlines the widget that has the focus.
pub fn draw_ring(ui: &Ui) {
    let Some(widget) = focused(ui.ctx()).filter(|widget| widget.interact_rect.is_positive()) else { return };
    let ring = widget.interact_rect.expand(2.0).intersect(ui.ctx().content_rect());
    let painter = ui.ctx().layer_painter(widget.layer_id);
    painter.rect_stroke(ring, 6, (1.5, style::accent(ui)), StrokeKind::Inside);
}

/// Scrolls to a widget that has just gained the focus. Call it last in the contents of a scroll area.
pub fn keep_in_view(ui: &Ui) {
    let Some(widget) = focused(ui.ctx()).filter(Response::gained_focus) else { return };
    let is_within_contents = widget.layer_id == ui.layer_id() && ui.min_rect().contains(widget.rect.center());
    // Contents that have scrolled out of sight overlap other panels, whose widgets must not count as ours.
    let is_elsewhere = widget.interact_rect.is_positive() && !ui.clip_rect().intersects(widget.interact_rect);
    if is_within_contents && !is_elsewhere {
        ui.scroll_to_rect(widget.rect.expand(12.0), None);
    }
}

/// The steps that the arrows ask of a focused widget, with y downwards. Ctrl makes each ten.
pub fn arrows(widget: &Response) -> Vec2 {
    if !widget.has_focus() {
        return Vec2::ZERO;
    }
    let keeps_arrows =
        EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    widget.ctx.memory_mut(|memory| memory.set_focus_lock_filter(widget.id, keeps_arrows));
    widget.ctx.input_mut(|input| {
        let mut steps = |key: Key| {
            let long_steps = input.count_and_consume_key(Modifiers::COMMAND, key);
            let short_steps = input.count_and_consume_key(Modifiers::NONE, key);
            (10 * long_steps + short_steps) as f32
        };
        let across = steps(Key::ArrowRight) - steps(Key::ArrowLeft);
        let down = steps(Key::ArrowDown) - steps(Key::ArrowUp);
        vec2(across, down)
    })
}

/// The key that a Mac calls delete is Backspace everywhere else.
pub const DELETE_KEYS: &[Key] =
    if cfg!(target_os = "macos") { &[Key::Delete, Key::Backspace] } else { &[Key::Delete] };

/// Whether the user asks to remove a widget, by a right click or by Delete. The key press is consumed.
pub fn is_removed(widget: &Response) -> bool {
    widget.secondary_clicked() || takes_delete(widget)
}

/// Whether Delete is pressed while the widget has the focus. The key press is consumed.
pub fn takes_delete(widget: &Response) -> bool {
    widget.has_focus()
        && DELETE_KEYS
            .iter()
            .any(|&key| widget.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key)))
}
