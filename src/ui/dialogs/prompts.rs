//! The dialogs that ask for one line of text: a command, a generation, a cell or a path.

use std::path::PathBuf;

use egui::{Button, Key, Modifiers, Response, TextEdit, Ui};

use crate::life::{Generation, Point, Rect};
use crate::media::GalleryChange;
use crate::ui::files::{Purpose, Wording, typed_path};
use crate::ui::widgets::named;

const GENERATION_ADVICE: &str =
    "Type a generation from 0 to 10^38, such as 1000, 2^20, 1e12 or 30*46+7, or a count after + or -.";

pub fn go_to(ui: &mut Ui, text: &mut String, now: Generation) -> Option<Generation> {
    let (_, is_entered) =
        prompt(ui, "Go to generation", "1,000 or 2^20 or 30*46+7; +30 or -4 from here", text);
    let generation = parse_generation(text, now);
    confirm_value(ui, generation, "Go", (text.len() > 1).then_some(GENERATION_ADVICE), is_entered)
}

pub fn set_generation(ui: &mut Ui, text: &mut String, now: Generation) -> Option<Generation> {
    let (_, is_entered) = prompt(ui, "Set the generation", "The number for these cells, such as 0", text);
    ui.weak("The cells stay as they are, and Reset will come back to them.");
    let generation = parse_generation(text, now);
    confirm_value(ui, generation, "Set", (text.len() > 1).then_some(GENERATION_ADVICE), is_entered)
}

/// Reads a generation, or a count of generations after or before `now`.
fn parse_generation(text: &str, now: Generation) -> Option<Generation> {
    let text = text.trim().replace('−', "-");
    let from = if text.starts_with(['+', '-']) { now.0.to_string() } else { String::new() };
    Generation::parse_count(&(from + &text)).ok().map(Generation)
}

pub fn cell(ui: &mut Ui, text: &mut String) -> Option<Point> {
    let (_, is_entered) = prompt(ui, "Go to a cell", "x, y", text);
    let cell = parse_cell(text);
    let advice = (!text.is_empty()).then_some("Type two whole numbers, such as 120, -45.");
    confirm_value(ui, cell, "Go", advice, is_entered)
}

/// Reads two coordinates, with or without brackets.
fn parse_cell(text: &str) -> Option<Point> {
    let text = text.replace('−', "-");
    let parts: Vec<&str> = text.split([',', ';', ' ', '(', ')']).filter(|part| !part.is_empty()).collect();
    let [x, y] = parts[..] else { return None };
    let cell = Point::new(x.parse().ok()?, y.parse().ok()?);
    Rect::WITHIN_REACH.contains(cell).then_some(cell)
}

/// Draws the buttons under a typed value, and the advice if it could not be read. Returns the value once it is confirmed.
fn confirm_value<T>(
    ui: &mut Ui,
    value: Option<T>,
    verb: &str,
    advice: Option<&str>,
    is_entered: bool,
) -> Option<T> {
    if value.is_none()
        && let Some(advice) = advice
    {
        ui.colored_label(ui.visuals().error_fg_color, advice);
    }
    let is_confirmed = confirm(ui, verb, value.is_some(), is_entered);
    value.filter(|_| is_confirmed)
}

pub fn look_name(ui: &mut Ui, change: &mut GalleryChange) -> Option<GalleryChange> {
    let (title, button, name) = match change {
        GalleryChange::Keep(name, _) => ("Save this look in the gallery", "Save", name),
        GalleryChange::Rename { to: name, .. } | GalleryChange::Delete(name) => {
            ("Rename the look", "Rename", name)
        }
    };
    let (_, is_entered) = prompt(ui, title, "Its name", name);
    if !confirm(ui, button, !name.trim().is_empty(), is_entered) {
        return None;
    }
    *name = name.trim().to_owned();
    Some(change.clone())
}

pub fn path(ui: &mut Ui, purpose: &Purpose, text: &mut String) -> Option<PathBuf> {
    let Wording { title, hint, button } = purpose.wording();
    let (_, is_entered) = prompt(ui, title, hint, text);
    let path = typed_path(text);
    if path.is_relative()
        && let Ok(folder) = std::env::current_dir()
    {
        ui.weak(format!("In {}", folder.display()));
    }
    let replaces = purpose.extension().is_some() && path.is_file();
    if replaces {
        ui.colored_label(ui.visuals().warn_fg_color, "That file exists, and will be replaced.");
    }
    let verb = if replaces { "Replace" } else { button };
    let is_confirmed = confirm(ui, verb, !text.is_empty(), is_entered);
    is_confirmed.then_some(path)
}

/// Draws a heading, and a field that holds the focus. Returns the field, and whether Enter was pressed.
pub fn prompt(ui: &mut Ui, title: &str, hint: &str, text: &mut String) -> (Response, bool) {
    let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    ui.heading(title);
    let field = TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY).margin(6);
    let field = named(ui.add(field), title);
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

/// Draws the buttons under a prompt. Returns whether it was confirmed. Cancel closes the dialog by itself.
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
