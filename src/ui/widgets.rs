//! Small pieces that several panels use.

use egui::{
    Button, Key, Rect, Response, RichText, Role, ScrollArea, Sense, Separator, TextStyle, TextWrapMode, Ui,
    Vec2, WidgetInfo, WidgetText, lerp, pos2, vec2,
};

use super::{focus, style};

const SWITCH_SIZE: Vec2 = vec2(26.0, 15.0);

/// The height of a long list in a dialog, which leaves room for a heading and a field in the smallest window.
pub fn list_height(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().height() - 160.0).min(420.0)
}

/// Draws the heading of a section of a panel.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8));
}

pub fn divider(ui: &mut Ui) {
    ui.add(Separator::default().spacing(1.0));
}

/// Fills the remaining space with a vertical scroll area that follows the keyboard focus.
pub fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
        contents(ui);
        focus::keep_in_view(ui);
    });
}

/// Gives a widget with no text of its own a name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Draws a button that shows only an icon. `name` is for screen readers.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> Response {
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(0.0, 0.0);
        ui.add_sized(vec2(32.0, 28.0), Button::selectable(is_on, RichText::new(icon).size(18.0)))
    });
    response.inner.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response.inner
}

/// Draws a switch with its label on the right. It is in the accent colour while it is on, and dim while it is off.
pub fn switch(ui: &mut Ui, is_on: &mut bool, label: &str) -> Response {
    let indent = SWITCH_SIZE.x + ui.spacing().icon_spacing + 4.0;
    let room = ui.available_width() - indent;
    let text = WidgetText::from(label).into_galley(ui, Some(TextWrapMode::Wrap), room, TextStyle::Button);
    let size = vec2(indent + text.size().x, text.size().y.max(ui.spacing().interact_size.y));
    let (area, mut response) = ui.allocate_exact_size(size, Sense::click());
    if response.clicked() {
        *is_on = !*is_on;
        response.mark_changed();
    }
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), *is_on, label));

    let visuals = ui.visuals();
    let (track_colour, knob_colour, text_colour) = if *is_on {
        (style::accent(ui), visuals.extreme_bg_color, visuals.strong_text_color())
    } else if response.hovered() {
        (visuals.widgets.active.bg_fill, visuals.text_color(), visuals.text_color())
    } else {
        (visuals.widgets.inactive.bg_fill, visuals.weak_text_color(), visuals.weak_text_color())
    };
    let radius = SWITCH_SIZE.y / 2.0;
    let track = Rect::from_min_size(area.left_center() - vec2(0.0, radius), SWITCH_SIZE);
    let knob_x = lerp(track.x_range().shrink(radius), f32::from(*is_on));
    ui.painter().rect_filled(track, radius, track_colour);
    ui.painter().circle_filled(pos2(knob_x, track.center().y), radius - 2.5, knob_colour);
    ui.painter().galley(area.left_center() + vec2(indent, -text.size().y / 2.0), text, text_colour);
    response
}

/// Whether Enter was pressed in this field.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Lays `contents` out in a row at least `min_width` wide, so that what follows does not jump as a number changes.
pub fn fixed_width(ui: &mut Ui, min_width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.set_min_width(min_width);
        contents(ui);
    });
}
