//! The controls of a stage that is the user's own kernel.

use std::path::Path;

use egui::{RichText, Ui};

use super::controls::{colour, labelled, list, title};
use super::settings::slider;
use crate::render::stack::Constant;
use crate::render::stages::kernel::{EXAMPLES, Kernel, STARTER};
use crate::ui::files::Purpose;
use crate::ui::motion::Mover;
use crate::ui::notices::sentence;
use crate::ui::requests::Requests;
use crate::workspace::{Command, KernelState, KernelStatus};

/// `place` is its stage's.
pub fn editor(
    ui: &mut Ui,
    kernel: &mut Kernel,
    (place, is_open): (usize, bool),
    mover: &mut Mover<'_>,
    statuses: &[KernelStatus],
    requests: &mut Requests,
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
            requests.choose_path(Purpose::OpenKernel(place));
        }
    });
    let status = statuses.iter().find(|status| status.file == kernel.file);
    status.into_iter().for_each(|status| state(ui, status, requests));
    if !is_open {
        return;
    }
    for declaration in status.iter().flat_map(|status| &status.code).flat_map(|code| &code.declarations) {
        let (label, before) =
            (title(&declaration.name.to_lowercase().replace('_', " ")), declaration.value_in(&kernel.values));
        let mut value = before;
        match (&mut value, declaration.default) {
            (Constant::Number(number), Constant::Number(usual)) => slider(
                ui,
                [&declaration.name, &label, &declaration.name],
                number,
                &declaration.scale,
                usual,
                mover,
            ),
            (Constant::Colour(value), _) => {
                drop(labelled(ui, &label, |ui| colour(ui, &label, &declaration.name, value)))
            }
            _ => {}
        }
        if value != before {
            kernel.values.insert(declaration.name.clone(), value);
        }
    }
    ui.horizontal(|ui| {
        if ui.button("New kernel").on_hover_text("Writes a starter file for you to edit").clicked() {
            requests.command(Command::NewKernel(place, STARTER));
        }
        match example {
            Some((_, text))
                if ui
                    .button("Edit a copy")
                    .on_hover_text("Writes this example to a file of your own")
                    .clicked() =>
            {
                requests.command(Command::NewKernel(place, text));
            }
            None if ui
                .button("Copy its path")
                .on_hover_text("Open it in any editor. The picture follows each save")
                .clicked() =>
            {
                ui.ctx().copy_text(kernel.file.clone());
            }
            _ => {}
        }
    });
}

fn state(ui: &mut Ui, status: &KernelStatus, requests: &mut Requests) {
    let (warning, error) = (ui.visuals().warn_fg_color, ui.visuals().error_fg_color);
    let (text, button) = match &status.state {
        KernelState::Running => return,
        KernelState::Compiling => (RichText::new("Compiling…").weak(), None),
        KernelState::Untrusted => {
            let news = if status.code.is_some() { "has been replaced. It " } else { "" };
            let text = format!("{} {news}is a program, so run it only if you trust its author.", status.file);
            (RichText::new(text).color(warning), Some("Run it"))
        }
        KernelState::Blamed => (
            RichText::new("This kernel was running when lifelens last failed, so it is off.").color(warning),
            Some("Run it again"),
        ),
        KernelState::Failed(cause) => {
            let fate = if status.code.is_some() { "\nThe last good version goes on." } else { "" };
            (RichText::new(format!("{}{fate}", sentence(cause))).color(error), None)
        }
    };
    ui.label(text);
    if button.is_some_and(|button| ui.button(button).clicked()) {
        requests.command(Command::TrustKernel(status.file.clone()));
    }
}
