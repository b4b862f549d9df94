//! Small pieces that several panels use.

use egui::{Button, Key, Response, RichText, Role, ScrollArea, Separator, Ui, WidgetInfo, vec2};

use super::focus;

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
