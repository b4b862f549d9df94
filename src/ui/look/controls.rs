//! The rows that the look panel is made of.

use egui::{Align, Color32, ComboBox, Layout, Rect, Response, Sense, Ui, vec2};

use crate::picture::Colour;
use crate::ui::focus;
use crate::ui::widgets::named;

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

/// Draws a labelled drop-down list that fills its row.
pub fn list(ui: &mut Ui, label: &str, about: &str, selected: &str, entries: impl FnOnce(&mut Ui)) {
    labelled(ui, label, |ui| {
        let list = ComboBox::from_id_salt(label)
            .truncate()
            .width(ui.available_width())
            .height(560.0)
            .selected_text(title(selected));
        let list = list.show_ui(ui, |ui| {
            entries(ui);
            focus::keep_in_view(ui);
        });
        described(list.response, label, about);
    });
}

/// Draws a list of ready-made values, each with a swatch of its colours. A value that is none of them is called custom.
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
    list(ui, label, about, selected, |ui| {
        for (name, entry) in all {
            let row = ui.selectable_label(entry == *value, title(name));
            let colours = colours(&entry);
            let swatch = row.rect.shrink(4.0).with_min_x(row.rect.center().x + 6.0);
            let width = swatch.width() / colours.len() as f32;
            for (index, &colour) in colours.iter().enumerate() {
                let stripe = swatch.with_min_x(swatch.left() + index as f32 * width);
                ui.painter().rect_filled(stripe, 0, painted(colour));
            }
            if row.clicked() {
                *value = entry;
            }
        }
    });
}

pub fn colour(ui: &mut Ui, name: &str, about: &str, colour: &mut Colour) -> Response {
    described(ui.color_edit_button_srgb(&mut colour.0), name, about)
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
        "rgb" | "cga" | "ega" | "pico-8" => name.to_uppercase(),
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
