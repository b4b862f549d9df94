//! The rows that the look panel is made of.

use egui::{Align, Button, Color32, ComboBox, Layout, Rect, Response, RichText, Sense, StrokeKind, Ui, vec2};

use crate::picture::Colour;
use crate::ui::widgets::named;
use crate::ui::{focus, icons};

const LABEL_WIDTH: f32 = 74.0;
pub const VALUE_WIDTH: f32 = 52.0;
pub const RESET_WIDTH: f32 = 16.0;

/// Converts a colour of a look to egui's type.
pub fn painted(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Gives a widget its name for screen readers, and its tooltip.
pub fn described(response: Response, name: &str, about: &str) -> Response {
    named(response, name).on_hover_text(about)
}

/// Draws a row that starts with a label of fixed width, so that the controls of all rows line up.
pub fn labelled<T>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.weak(label);
        });
        add(ui)
    });
    row.inner
}

/// Draws the heading of a section. Its buttons are added from the right.
pub fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8));
        ui.with_layout(Layout::right_to_left(Align::Center), buttons);
    });
}

/// Draws a button that has a frame only under the pointer.
pub fn quiet_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(text).frame_when_inactive(false))
}

/// Draws a button that folds something away and out again. It has one text for each state, and a caret.
pub fn fold_button(ui: &mut Ui, folded_text: &str, open_text: &str, is_open: &mut bool) -> Response {
    let text = if *is_open {
        format!("{open_text}  {}", icons::CARET_UP)
    } else {
        format!("{folded_text}  {}", icons::CARET_DOWN)
    };
    let button = quiet_button(ui, &text);
    if button.clicked() {
        *is_open = !*is_open;
    }
    ui.ctx().accesskit_node_builder(button.id, |node| node.set_expanded(*is_open));
    button
}

/// Draws a labelled drop-down list that fills its row.
pub fn list(
    ui: &mut Ui,
    label: &str,
    about: &str,
    selected: &str,
    entries: impl FnOnce(&mut Ui),
) -> Response {
    labelled(ui, label, |ui| {
        // The entries open below the list or above it, so they must fit the larger of those two spaces.
        let window = ui.ctx().content_rect();
        let row = ui.max_rect();
        let room = (row.top() - window.top()).max(window.bottom() - row.bottom());
        let list = ComboBox::from_id_salt(label)
            .truncate()
            .width(ui.available_width())
            .height(room - 24.0)
            .selected_text(title(selected));
        let list = list.show_ui(ui, |ui| {
            entries(ui);
            focus::keep_in_view(ui);
        });
        described(list.response, label, about)
    })
}

/// Draws a list of ready-made values, each with a strip of its colours. A value that is none of them is called custom.
pub fn built_in<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    about: &str,
    value: &mut T,
    all: impl Iterator<Item = (&'static str, T)>,
    colours: impl Fn(&T) -> Vec<Colour>,
) {
    let all: Vec<_> = all.collect();
    let selected = all.iter().find(|(_, entry)| entry == value).map_or("custom", |(name, _)| name);
    let button = list(ui, label, about, selected, |ui| {
        for (name, entry) in all {
            let row = ui.selectable_label(entry == *value, title(name));
            paint_stripes(ui, row.rect.shrink(4.0).with_min_x(row.rect.center().x + 6.0), &colours(&entry));
            if row.clicked() {
                *value = entry;
            }
        }
    });
    let beside_caret = button.rect.shrink2(vec2(28.0, 5.0)).with_min_x(button.rect.right() - 88.0);
    paint_stripes(ui, beside_caret, &colours(value));
}

fn paint_stripes(ui: &Ui, area: Rect, colours: &[Colour]) {
    let width = area.width() / colours.len() as f32;
    for (index, &colour) in colours.iter().enumerate() {
        let stripe = area.with_min_x(area.left() + index as f32 * width);
        ui.painter().rect_filled(stripe, 0, painted(colour));
    }
    ui.painter().rect_stroke(area, 0, ui.visuals().window_stroke, StrokeKind::Outside);
}

/// Makes `area` a handle that can be dragged or removed, such as a point of a curve. The caller paints it.
pub fn handle(ui: &Ui, area: Rect, number: usize, name: &str) -> Response {
    let handle = ui.interact(area, ui.scope_id().with((name, number)), Sense::click_and_drag());
    described(handle, &format!("{name} {}", number + 1), "Drag to move; right-click to remove")
}

/// The middle of the widest gap between 0, the sorted `places` and `end`. A handle that is added from the keyboard goes
/// there.
pub fn widest_gap(places: impl Iterator<Item = f32>, end: f32) -> f32 {
    let places: Vec<f32> = [0.0].into_iter().chain(places).chain([end]).collect();
    let widest = places.array_windows().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
    widest.map_or(0.0, |[left, right]| left.midpoint(*right))
}

/// Writes a stored name for display, such as "blue-noise" as "Blue noise". The name of a file stays as it is.
pub fn title(name: &str) -> String {
    match name {
        "rgb" | "lcd" | "cga" | "ega" | "pico-8" => name.to_uppercase(),
        _ if name.contains('.') => name.to_owned(),
        "zx-spectrum" => "ZX Spectrum".to_owned(),
        "game-boy" => "Game Boy".to_owned(),
        "floyd-steinberg" => "Floyd-Steinberg".to_owned(),
        "transverse-mercator" => "Transverse Mercator".to_owned(),
        _ => name
            .char_indices()
            .map(|(at, letter)| if at == 0 { letter.to_ascii_uppercase() } else { letter })
            .collect::<String>()
            .replace('-', " "),
    }
}
