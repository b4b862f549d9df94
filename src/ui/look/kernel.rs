//! The controls of a stage that is the user's own kernel.

use std::path::Path;

use egui::{RichText, Ui};

use super::card_inputs::CardInputs;
use super::colour::ColourPicker;
use super::controls::{labelled, list, title};
use super::settings::{SliderText, slider};
use crate::render::stack::Constant;
use crate::render::stages::kernel::{EXAMPLES, Kernel, STARTER};
use crate::ui::files::Purpose;
use crate::ui::motion::Mover;
use crate::ui::notices::sentence;
use crate::ui::requests::Requests;
use crate::workspace::{Command, KernelState, KernelStatus};

/// Draws the kernel's file and its state. An open card also has the kernel's constants, and buttons that start a new
/// one.
pub fn editor(
    ui: &mut Ui,
    kernel: &mut Kernel,
    stage_index: usize,
    is_open: bool,
    mover: &mut Mover<'_>,
    CardInputs { kernels: statuses, picker, requests, .. }: &mut CardInputs<'_>,
) {
    let example = EXAMPLES.iter().find(|example| example.0 == kernel.file);
    let name = Path::new(&kernel.file).file_name().unwrap_or_default().to_string_lossy().into_owned();
    list(ui, "File", &kernel.file.clone(), &name, |ui| {
        for (name, _) in EXAMPLES {
            if ui.selectable_label(name == kernel.file, title(name)).clicked() {
                *kernel = Kernel { file: name.to_owned(), ..Kernel::default() };
            }
        }
        if ui.selectable_label(false, "Open a .cl file…").clicked() {
            requests.choose_path(Purpose::OpenKernel(stage_index));
        }
    });
    let status = statuses.iter().find(|status| status.file == kernel.file);
    if let Some(status) = status {
        show_state(ui, status, requests);
    }
    if !is_open {
        return;
    }
    if let Some(status) = status {
        constants(ui, kernel, status, mover, picker);
    }
    ui.horizontal(|ui| {
        if ui.button("New kernel").on_hover_text("Writes a starter file for you to edit").clicked() {
            requests.command(Command::NewKernel(stage_index, STARTER));
        }
        if let Some((_, text)) = example {
            let tooltip = "Writes this example to a file of your own";
            if ui.button("Edit a copy").on_hover_text(tooltip).clicked() {
                requests.command(Command::NewKernel(stage_index, text));
            }
        } else {
            let tooltip = "Open it in any editor. The picture follows each save";
            if ui.button("Copy its path").on_hover_text(tooltip).clicked() {
                ui.ctx().copy_text(kernel.file.clone());
            }
        }
    });
}

/// Draws a control for each constant that the kernel's code declares. A value is stored only once it is changed.
fn constants(
    ui: &mut Ui,
    kernel: &mut Kernel,
    status: &KernelStatus,
    mover: &mut Mover<'_>,
    picker: &mut ColourPicker,
) {
    let Some(code) = &status.code else { return };
    for declaration in &code.declarations {
        let name = &declaration.name;
        let label = title(&name.to_lowercase().replace('_', " "));
        let before = declaration.value_in(&kernel.values);
        let mut value = before;
        match &mut value {
            Constant::Number(number) => {
                let text = SliderText { key: name, label: &label, about: name };
                slider(ui, text, number, &declaration.scale, mover);
            }
            Constant::Colour(value) => {
                labelled(ui, &label, |ui| picker.swatch(ui, &label, name, value));
            }
        }
        if value != before {
            kernel.values.insert(name.clone(), value);
        }
    }
}

/// Says why a kernel is not running as written, and offers to run it where that needs the user's consent.
fn show_state(ui: &mut Ui, status: &KernelStatus, requests: &mut Requests) {
    let warning = ui.visuals().warn_fg_color;
    let error = ui.visuals().error_fg_color;
    let (text, button) = match &status.state {
        KernelState::Running => return,
        KernelState::Compiling => (RichText::new("Compiling…").weak(), None),
        KernelState::Untrusted => {
            let replaced = if status.code.is_some() { "has been replaced. It " } else { "" };
            let text =
                format!("{} {replaced}is a program, so run it only if you trust its author.", status.file);
            (RichText::new(text).color(warning), Some("Run it"))
        }
        KernelState::Blamed => (
            RichText::new("This kernel was running when lifelens last failed, so it is off.").color(warning),
            Some("Run it again"),
        ),
        KernelState::Failed(cause) => {
            let outcome = if status.code.is_some() { "\nThe last good version goes on." } else { "" };
            (RichText::new(format!("{}{outcome}", sentence(cause))).color(error), None)
        }
    };
    ui.label(text);
    if let Some(label) = button
        && ui.button(label).clicked()
    {
        requests.command(Command::TrustKernel(status.file.clone()));
    }
}
