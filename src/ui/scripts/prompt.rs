//! The dialog in which a script asks something.

use std::borrow::Cow;
use std::path::PathBuf;

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Id, Key, Modal, Modifiers, ScrollArea, TextEdit, Ui};

use crate::script::{Answer, Deed, FileChoice, FileRequest, Prompt};
use crate::ui::files::{Purpose, typed_path};
use crate::ui::requests::Requests;
use crate::ui::{style, widgets};
use crate::workspace::ScriptCommand;

const MAX_TEXT_BYTES: usize = 20_000;

/// One question from a script, which waits until `show` returns a command for it.
///
/// Only a button or Escape closes the dialog. A click beside it does not, since that could end a long script.
pub struct PromptDialog {
    prompt: Prompt,
    typed: String,
    /// The field has not been drawn yet.
    is_new: bool,
}

fn given(text: impl Into<String>) -> ScriptCommand {
    ScriptCommand::Answer(Answer::Given(text.into()))
}

const CANCEL: ScriptCommand = ScriptCommand::Answer(Answer::Cancelled);

/// A button at the foot of the dialog.
struct PromptButton {
    label: Cow<'static, str>,
    /// What pressing the button tells the script.
    command: ScriptCommand,
}

impl PromptButton {
    fn new(label: impl Into<Cow<'static, str>>, command: ScriptCommand) -> Self {
        Self { label: label.into(), command }
    }
}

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
            let buttons = self.contents(ui, script, requests);
            ui.add_space(6.0);
            let row = ui.horizontal_wrapped(|ui| {
                let mut chosen = None;
                for (index, PromptButton { label, command }) in buttons.into_iter().enumerate() {
                    let button = ui.add(Button::new(&*label).selected(index == 0));
                    let takes_enter = if is_on_button { button.has_focus() } else { index == 0 };
                    if button.clicked() || (is_entered && takes_enter) {
                        chosen = Some(command);
                    }
                }
                chosen
            });
            row.inner
        });
        let is_escaped = context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let command = match modal.inner {
            Some(command) => command,
            None if !is_escaped => return None,
            None if matches!(self.prompt, Prompt::Trust(_) | Prompt::Note { .. }) => ScriptCommand::Stop,
            None => CANCEL,
        };
        context.memory_mut(egui::Memory::stop_text_input);
        Some(command)
    }

    /// Draws the question. Returns the buttons to draw under it, of which the first is the default.
    fn contents(&mut self, ui: &mut Ui, script: &str, requests: &mut Requests) -> Vec<PromptButton> {
        match self.prompt.clone() {
            Prompt::Text { question, title, .. } => {
                heading_and_text(ui, script, &title, &question);
                self.field(ui);
                vec![PromptButton::new("OK", given(&self.typed)), PromptButton::new("Cancel", CANCEL)]
            }
            Prompt::Note { text, is_warning, can_cancel } => {
                heading_and_text(ui, script, if is_warning { "Warning" } else { "" }, &text);
                let mut buttons = vec![PromptButton::new("OK", given(""))];
                if can_cancel {
                    buttons.push(PromptButton::new("Cancel", CANCEL));
                }
                buttons
            }
            Prompt::SaveChanges { question, text } => {
                heading_and_text(ui, script, &question, &text);
                vec![
                    PromptButton::new("Save", given("yes")),
                    PromptButton::new("Don't save", given("no")),
                    PromptButton::new("Cancel", CANCEL),
                ]
            }
            Prompt::Query { question, text, buttons } => {
                heading_and_text(ui, script, &question, &text);
                let button =
                    |label: &String| PromptButton::new(super::console::shortened(label), given(label));
                buttons.iter().map(button).collect()
            }
            Prompt::File(request) => self.file(ui, script, request, requests),
            Prompt::Trust(deed) => trust(ui, script, &deed),
            Prompt::Clipboard => Vec::new(),
        }
    }

    fn file(
        &mut self,
        ui: &mut Ui,
        script: &str,
        request: FileRequest,
        requests: &mut Requests,
    ) -> Vec<PromptButton> {
        let consequence = match request.choice {
            FileChoice::Open => "The script can read the file that you choose.",
            FileChoice::OpenOrCreate => {
                "The script can read the file that you choose, or create it if it is new."
            }
            FileChoice::Save => "The script can read, replace or delete the file that you choose.",
            FileChoice::Folder => {
                "The script can list the folder that you choose, read the patterns and rules in and below it, and \
                 add files to it."
            }
        };
        heading_and_text(ui, script, &request.title, consequence);
        self.field(ui);
        let path: PathBuf = typed_path(&self.typed);
        let replaces = request.choice == FileChoice::Save && path.is_file();
        if replaces {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists, and may be replaced.");
        }
        let is_acceptable = match request.choice {
            FileChoice::Open => path.is_file(),
            FileChoice::OpenOrCreate | FileChoice::Save => !path.is_dir(),
            FileChoice::Folder => path.is_dir(),
        };
        if ui.button("Browse…").clicked() {
            requests.choose_path(Purpose::ForScript(request));
        }
        let mut buttons = Vec::new();
        if is_acceptable {
            let label = if replaces { "Replace" } else { "Choose" };
            buttons.push(PromptButton::new(label, given(path.to_string_lossy())));
        }
        buttons.push(PromptButton::new("Cancel", CANCEL));
        buttons
    }

    /// Draws the field for the answer, which starts with all of its text selected.
    fn field(&mut self, ui: &mut Ui) {
        let id = Id::unique("script answer");
        if self.is_new {
            self.is_new = false;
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

fn trust(ui: &mut Ui, script: &str, deed: &Deed) -> Vec<PromptButton> {
    heading_and_text(ui, script, "Trust this script?", &format!("It wants to {}", deed.words));
    ui.weak(
        "If you trust it, it can read, change and delete any of your files and start any program, without asking \
         again, until it ends.",
    );
    let mut buttons =
        vec![PromptButton::new("Stop it", ScriptCommand::Stop), PromptButton::new("Refuse", CANCEL)];
    if deed.is_limited {
        buttons.push(PromptButton::new("Allow only this", given(Deed::ALLOW_ALONE)));
    }
    buttons.push(PromptButton::new("Trust it", given("")));
    buttons
}

/// Draws the words of a prompt. The script's name is always there, so that its words cannot pass for ours.
fn heading_and_text(ui: &mut Ui, script: &str, heading: &str, text: &str) {
    if heading.is_empty() {
        ui.heading(script);
    } else {
        ui.weak(script);
        ui.heading(super::console::shortened(heading));
    }
    let shown = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    ScrollArea::vertical().max_height(340.0).show(ui, |ui| ui.add(egui::Label::new(shown).selectable(true)));
}
