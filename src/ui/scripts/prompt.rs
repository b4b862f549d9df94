//! The dialog in which a script asks something.

use std::path::PathBuf;

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Id, Key, Modal, Modifiers, ScrollArea, TextEdit, Ui};

use crate::script::{Answer, FileRequest, Prompt};
use crate::ui::files::{Purpose, typed_path};
use crate::ui::requests::Requests;
use crate::ui::{style, widgets};
use crate::workspace::ScriptCommand;

const LONGEST_TEXT: usize = 20_000;

pub struct PromptDialog {
    prompt: Prompt,
    typed: String,
    is_new: bool,
}

fn given(text: impl Into<String>) -> ScriptCommand {
    ScriptCommand::Answer(Answer::Given(text.into()))
}

const CANCEL: ScriptCommand = ScriptCommand::Answer(Answer::Cancelled);

impl PromptDialog {
    pub fn new(prompt: Prompt) -> Self {
        let typed = match &prompt {
            Prompt::Text { initial, .. } => initial.clone(),
            Prompt::File(request) => request.suggestion.to_string_lossy().into_owned(),
            _ => String::new(),
        };
        Self { prompt, typed, is_new: true }
    }

    pub fn show(
        &mut self,
        context: &Context,
        script: &str,
        requests: &mut Requests,
    ) -> Option<ScriptCommand> {
        let frame = style::card(&context.global_style().visuals).inner_margin(16);
        let modal = Modal::new(Id::unique("script prompt")).frame(frame).show(context, |ui| {
            ui.set_width(480.0);
            let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            let is_on_button =
                !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.focused().is_some());
            let choices = self.contents(ui, script, requests);
            ui.add_space(6.0);
            let row = ui.horizontal(|ui| {
                let mut chosen = None;
                for (index, (name, command)) in choices.into_iter().enumerate() {
                    let button = ui.add(Button::new(name).selected(index == 0));
                    if button.clicked()
                        || is_entered && if is_on_button { button.has_focus() } else { index == 0 }
                    {
                        chosen = Some(command);
                    }
                }
                chosen
            });
            row.inner
        });
        // A click beside it must not end a long script.
        let is_escaped = context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let stops = matches!(self.prompt, Prompt::Trust(_) | Prompt::Note { .. });
        let answer = modal.inner.or(is_escaped.then_some(if stops { ScriptCommand::Stop } else { CANCEL }));
        answer.inspect(|_| context.memory_mut(egui::Memory::stop_text_input))
    }

    /// Returns the buttons. Enter presses the first.
    fn contents(
        &mut self,
        ui: &mut Ui,
        script: &str,
        requests: &mut Requests,
    ) -> Vec<(&'static str, ScriptCommand)> {
        match self.prompt.clone() {
            Prompt::Text { question, title, .. } => {
                story(ui, script, &title, &question);
                self.field(ui);
                vec![("OK", given(&self.typed)), ("Cancel", CANCEL)]
            }
            Prompt::Note { text, is_warning, can_cancel } => {
                story(ui, script, if is_warning { "Warning" } else { "" }, &text);
                [("OK", given(""))].into_iter().chain(can_cancel.then_some(("Cancel", CANCEL))).collect()
            }
            Prompt::SaveChanges { question, text } => {
                story(ui, script, &question, &text);
                vec![("Save", given("yes")), ("Don't save", given("no")), ("Cancel", CANCEL)]
            }
            Prompt::File(request) => self.file(ui, script, request, requests),
            Prompt::Trust(deed) => {
                story(ui, script, "Trust this script?", &format!("It wants to {deed}"));
                ui.weak(
                    "If you trust it, it can use all of your files and start any program, until it ends.",
                );
                vec![("Stop it", ScriptCommand::Stop), ("Refuse", CANCEL), ("Trust it", given(""))]
            }
            Prompt::Clipboard => Vec::new(),
        }
    }

    fn file(
        &mut self,
        ui: &mut Ui,
        script: &str,
        request: FileRequest,
        requests: &mut Requests,
    ) -> Vec<(&'static str, ScriptCommand)> {
        let about = if request.is_folder { "all files in the folder" } else { "the file" };
        story(ui, script, &request.title, &format!("The script can read and write {about} that you choose."));
        self.field(ui);
        let path: PathBuf = typed_path(&self.typed);
        let replaces = request.is_new && path.is_file();
        if replaces {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists, and may be replaced.");
        }
        let is_fit = if request.is_folder {
            path.is_dir()
        } else {
            path.is_file() || request.is_new && !path.is_dir()
        };
        if ui.button("Browse…").clicked() {
            requests.choose_path(Purpose::ForScript(request));
        }
        let choice =
            is_fit.then(|| (if replaces { "Replace" } else { "Choose" }, given(path.to_string_lossy())));
        choice.into_iter().chain([("Cancel", CANCEL)]).collect()
    }

    /// It starts with all of its text selected.
    fn field(&mut self, ui: &mut Ui) {
        let id = Id::unique("script answer");
        if std::mem::take(&mut self.is_new) {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let end = CCursor::new(self.typed.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), end)));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field =
            ui.add(TextEdit::singleline(&mut self.typed).id(id).desired_width(f32::INFINITY).margin(6));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        widgets::named(field, "Answer");
    }
}

/// The script's name is always there, so that its words cannot pass for ours.
fn story(ui: &mut Ui, script: &str, heading: &str, text: &str) {
    if heading.is_empty() {
        ui.heading(script);
    } else {
        ui.weak(script);
        ui.heading(super::console::shortened(heading));
    }
    let shown = &text[..text.floor_char_boundary(LONGEST_TEXT)];
    ScrollArea::vertical().max_height(340.0).show(ui, |ui| ui.add(egui::Label::new(shown).selectable(true)));
}
