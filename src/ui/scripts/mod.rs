//! Scripts in the window: the line that shows what one says, its prompts and events, the menu and the console.

mod console;
mod events;
pub mod menu;
mod prompt;

use egui::{Context, Key, Label, Modifiers, Rect, RichText, Ui};

use super::canvas::Canvas;
use super::floating::{self, Spot};
use super::keys::Keymap;
use super::requests::{Request, Requests, WindowRequest};
use super::{icons, style, widgets};
use crate::script::{Answer, Input, Message, Prompt, Source};
use crate::workspace::{Command, Notice, Reach, ScriptCommand, ScriptEvent};
use console::{Console, LineKind};
use prompt::PromptDialog;

/// A script that ends sooner than this is not announced, so that its line does not flash.
const ANNOUNCE_AFTER_SECONDS: f64 = 0.3;

struct ScriptUnderWay {
    name: String,
    /// The time of the first frame in which it was running.
    start_time: Option<f64>,
}

/// What a script has put in the line at the top of the picture.
struct StatusLine {
    text: String,
    is_error: bool,
}

impl StatusLine {
    fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }
}

/// The window's side of running a script.
///
/// The workspace runs one script at a time. This type follows its events, shows what it says and asks, and sends back
/// answers, keys, clicks and the cell under the pointer. A prompt never outlasts its script.
#[derive(Default)]
pub struct ScriptUi {
    running: Option<ScriptUnderWay>,
    /// The last message, which outlasts its script.
    message: Option<StatusLine>,
    /// The script wants keys and clicks for itself.
    takes_events: bool,
    prompt: Option<PromptDialog>,
    /// What the script was last told of the pointer and the drawing state.
    input: Input,
    pub console: Console,
    /// The picture's part of the window in the last frame.
    area: Option<Rect>,
}

impl ScriptUi {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn has_prompt(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn handle_event(&mut self, event: ScriptEvent, keymap: &Keymap, requests: &mut Requests) {
        match event {
            ScriptEvent::Started(name) => {
                self.running = Some(ScriptUnderWay { name, start_time: None });
                self.message = None;
            }
            ScriptEvent::Said(Message::Output(bytes)) => self.console.print(&String::from_utf8_lossy(&bytes)),
            ScriptEvent::Said(Message::Status(text)) => {
                self.message = Some(StatusLine { text, is_error: false })
            }
            ScriptEvent::Said(Message::Error(text)) => {
                self.message = Some(StatusLine { text, is_error: true })
            }
            ScriptEvent::Said(Message::Warning(text)) => requests.notice(Notice::Warning(text)),
            ScriptEvent::Said(Message::Event(event)) => {
                if let Some(action) = events::action_of(&event, keymap) {
                    requests.push(Request::ActionOfScript(action));
                }
            }
            // `Interface` copies the text, and does not pass this event on.
            ScriptEvent::Said(Message::Clipboard(_)) => {}
            ScriptEvent::Asks(Prompt::Clipboard) => requests.window(WindowRequest::ClipboardForScript),
            ScriptEvent::Asks(prompt) => self.prompt = Some(PromptDialog::new(prompt)),
            ScriptEvent::TakesEvents(takes) => self.takes_events = takes,
            ScriptEvent::Ended(error) => {
                self.running = None;
                self.prompt = None;
                self.takes_events = false;
                if let Some(error) = error {
                    self.console.add(LineKind::Error, &error);
                    // An open console shows the error already.
                    self.message = if self.console.is_open {
                        None
                    } else {
                        Some(StatusLine { text: error, is_error: true })
                    };
                }
            }
        }
    }

    /// Gives the text of the clipboard to the running script, which has asked for it. With none running, the text is
    /// run.
    pub fn receive_clipboard(&self, text: Option<String>, requests: &mut Requests) {
        match text {
            text if self.is_running() => {
                requests.script(ScriptCommand::Answer(text.map_or(Answer::Cancelled, Answer::Given)))
            }
            Some(text) => requests.script(ScriptCommand::Run(Source::Text("clipboard".to_owned(), text))),
            None => requests.notice(Notice::Warning("the clipboard holds no text".to_owned())),
        }
    }

    /// Watches the commands that the interface sends. An answer closes the prompt, and a message that has outlasted its
    /// script goes with the next command that is more than passive.
    pub fn note(&mut self, command: &Command) {
        if matches!(command, Command::Script(ScriptCommand::Answer(_))) {
            self.prompt = None;
        } else if !self.is_running() && command.reach() > Reach::Passive {
            self.message = None;
        }
    }

    pub fn dismiss_message(&mut self) {
        self.message = None;
    }

    /// Takes the keys and clicks that are the script's, or that would draw under it, out of this frame's input.
    pub fn take_input(&self, ui: &Ui, canvas: &Canvas, has_dialog: bool, requests: &mut Requests) {
        let Some(area) = self.area else { return };
        if !self.is_running() || has_dialog {
            return;
        }
        // Escape stops the script even from a text field, such as the console's.
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            requests.script(ScriptCommand::Stop);
        }
        for event in events::take(ui, area, canvas, self.takes_events) {
            requests.script(ScriptCommand::Event(event));
        }
    }

    /// Draws the script's line and its prompt over the picture, which fills `area`.
    pub fn show(&mut self, context: &Context, area: Rect, canvas: &Canvas, requests: &mut Requests) {
        self.area = Some(area);
        let input = Input {
            pointer: canvas.hovered().filter(|_| self.is_running()),
            drawing_state: canvas.toolbox().state,
        };
        if self.input != input {
            self.input = input;
            requests.script(ScriptCommand::Input(input));
        }
        self.show_message(context, requests);
        let name = self.running.as_ref().map_or("", |running| &running.name);
        if let Some(prompt) = &mut self.prompt
            && let Some(command) = prompt.show(context, name, requests)
        {
            self.prompt = None;
            requests.script(command);
        }
    }

    fn has_line(&self) -> bool {
        self.is_running() || self.message.as_ref().is_some_and(StatusLine::has_text)
    }

    fn show_message(&mut self, context: &Context, requests: &mut Requests) {
        if !self.has_line() {
            return;
        }
        let now = context.input(|input| input.time);
        if let Some(running) = &mut self.running {
            let start_time = *running.start_time.get_or_insert(now);
            if now < start_time + ANNOUNCE_AFTER_SECONDS {
                context.request_repaint_after_secs(ANNOUNCE_AFTER_SECONDS as f32);
                return;
            }
        }
        floating::Card::new("script", Spot::Top).show(context, |ui| {
            ui.set_max_width(ui.available_width().min(760.0));
            ui.horizontal(|ui| self.line(ui, requests));
        });
    }

    fn line(&mut self, ui: &mut Ui, requests: &mut Requests) {
        if let Some(ScriptUnderWay { name, .. }) = &self.running {
            ui.label(RichText::new(icons::PLAY).color(style::accent(ui)));
            ui.weak(name);
        }
        if let Some(message) = &self.message
            && message.has_text()
        {
            if message.is_error {
                ui.label(RichText::new(icons::WARNING).size(18.0).color(ui.visuals().error_fg_color));
            }
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width() - 64.0);
                ui.add_space(3.0);
                ui.add(Label::new(console::shortened(message.text.trim())).wrap());
            });
        }
        if self.is_running() {
            if ui.button("Stop").on_hover_text("Stops the script  (Esc)").clicked() {
                requests.script(ScriptCommand::Stop);
            }
        } else if self.message.is_some() && widgets::icon_button(ui, icons::CLOSE, "Dismiss", false).clicked()
        {
            self.message = None;
        }
    }
}
