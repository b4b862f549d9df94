//! The dialogs that ask for one line of text: a command, a generation, a cell or a path.

use std::path::PathBuf;

use egui::{Button, Key, Modifiers, Response, ScrollArea, TextEdit, Ui};

use crate::life::{Generation, Point, Rect};
use crate::media::GalleryChange;
use crate::ui::action::{Action, rows};
use crate::ui::files::{Purpose, Wording, typed_path};
use crate::ui::focus;
use crate::ui::widgets::named;

pub fn commands(ui: &mut Ui, query: &mut String, chosen: &mut usize) -> Option<Action> {
    let [up, down] = [Key::ArrowUp, Key::ArrowDown]
        .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
    let (field, is_entered) = prompt(ui, "Commands and keys", "Search", query);
    let words = query.to_lowercase();
    let found: Vec<_> = rows()
        .filter(|row| words.split_whitespace().all(|word| row.name.to_lowercase().contains(word)))
        .collect();
    *chosen = if field.changed() {
        0
    } else {
        (*chosen + down).saturating_sub(up).min(found.len().saturating_sub(1))
    };
    let mut picked = found.get(*chosen).filter(|_| is_entered).map(|row| row.action);
    ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, row) in found.iter().enumerate() {
            let keys = row.keys.iter().map(ToString::to_string).collect::<Vec<_>>().join("    ");
            let button = ui.add(
                Button::selectable(index == *chosen, row.name)
                    .shortcut_text(keys)
                    .min_size(egui::vec2(ui.available_width(), 24.0)),
            );
            if index == *chosen && up + down > 0 {
                button.scroll_to_me(None);
            }
            picked = picked.or(button.clicked().then_some(row.action));
        }
        focus::keep_in_view(ui);
        if found.is_empty() {
            ui.weak("No command has that name.");
        }
    });
    ui.weak(
        "Left drag paints, right drag erases, middle drag pans, Shift+drag selects, and the wheel zooms.",
    );
    picked
}

pub fn go_to(ui: &mut Ui, text: &mut String, now: Generation) -> Option<Generation> {
    let (_, is_entered) = prompt(ui, "Go to generation", "1,000 or 2^20; +30 or -4 from here", text);
    let count = |text: &str| Generation::parse_count(text).ok();
    let generation = match (text.trim().strip_prefix('+'), text.trim().strip_prefix(['-', '−'])) {
        (Some(more), _) => {
            count(more).map(|more| now.0 + more).filter(|&sum| sum <= Generation::LATEST_START.0)
        }
        (_, Some(fewer)) => count(fewer).and_then(|fewer| now.0.checked_sub(fewer)),
        _ => count(text),
    };
    let fault = "Type a generation from 0 to 10^38, such as 1000, 2^20 or 1e12, or a count after + or -.";
    answer(ui, generation.map(Generation), text.len() > 1, fault, is_entered)
}

pub fn cell(ui: &mut Ui, text: &mut String) -> Option<Point> {
    let (_, is_entered) = prompt(ui, "Go to a cell", "x, y", text);
    let plain = text.replace('−', "-");
    let numbers =
        plain.split([',', ';', ' ', '(', ')']).filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    let cell = numbers.collect::<Option<Vec<i64>>>().and_then(|numbers| <[i64; 2]>::try_from(numbers).ok());
    let cell = cell.map(|[x, y]| Point::new(x, y)).filter(|&cell| Rect::WITHIN_REACH.contains(cell));
    answer(ui, cell, !text.is_empty(), "Type two whole numbers, such as 120, -45.", is_entered)
}

/// The value that was typed, once it is confirmed.
fn answer<T>(ui: &mut Ui, value: Option<T>, has_text: bool, fault: &str, is_entered: bool) -> Option<T> {
    if value.is_none() && has_text {
        ui.colored_label(ui.visuals().error_fg_color, fault);
    }
    let is_confirmed = confirm(ui, "Go", value.is_some(), is_entered);
    value.filter(|_| is_confirmed)
}

pub fn look_name(ui: &mut Ui, change: &mut GalleryChange) -> Option<GalleryChange> {
    let (title, button, name) = match change {
        GalleryChange::Keep(name, _) => ("Keep this look in the gallery", "Keep", name),
        GalleryChange::Rename { to: name, .. } | GalleryChange::Delete(name) => {
            ("Rename the look", "Rename", name)
        }
    };
    let (_, is_entered) = prompt(ui, title, "Its name", name);
    confirm(ui, button, !name.trim().is_empty(), is_entered).then(|| *name = name.trim().to_owned())?;
    Some(change.clone())
}

pub fn path(ui: &mut Ui, purpose: &Purpose, text: &mut String) -> Option<PathBuf> {
    let Wording { title, hint, button } = purpose.wording();
    let (_, is_entered) = prompt(ui, title, hint, text);
    let path = typed_path(text);
    if let Some(folder) = std::env::current_dir().ok().filter(|_| path.is_relative()) {
        ui.weak(format!("In {}", folder.display()));
    }
    let replaces = purpose.extension().is_some() && path.is_file();
    if replaces {
        ui.colored_label(ui.visuals().warn_fg_color, "That file exists, and will be replaced.");
    }
    confirm(ui, if replaces { "Replace" } else { button }, !text.is_empty(), is_entered).then_some(path)
}

/// A heading, and a field that holds the focus. Returns whether Enter was pressed.
pub fn prompt(ui: &mut Ui, title: &str, hint: &str, text: &mut String) -> (Response, bool) {
    let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    ui.heading(title);
    let field = named(
        ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY).margin(6)),
        title,
    );
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    (field, is_entered)
}

/// As `confirm`, for a form. Enter confirms too, unless a field has the focus.
pub fn confirm_form(ui: &mut Ui, verb: &str, is_possible: bool) -> bool {
    let is_entered = ui.memory(|memory| memory.focused().is_none())
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    confirm(ui, verb, is_possible, is_entered)
}

/// The buttons under a prompt. Returns whether it was confirmed.
pub fn confirm(ui: &mut Ui, verb: &str, is_possible: bool, is_entered: bool) -> bool {
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.add_enabled(is_possible, Button::new(verb).selected(true)).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_clicked
    });
    is_possible && (row.inner || is_entered)
}
