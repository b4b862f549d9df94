//! Scripts in the window: the line that shows what one says, its prompts and events, the menu and the console.

mod console;
mod events;
pub mod menu;
mod prompt;

use egui::{Align2, Area, Context, Id, Key, Label, Modifiers, Rect, RichText, Ui, vec2};

use super::canvas::Canvas;
use super::requests::{Request, Requests, WindowRequest};
use super::{icons, style, widgets};
use crate::script::{Answer, Input, Message, Prompt, Source};
use crate::workspace::{Command, Notice, Reach, ScriptCommand, ScriptEvent};
use console::{Console, Kind};
use prompt::PromptDialog;

/// A script that ends sooner than this, in seconds, is not announced.
const UNANNOUNCED: f64 = 0.3;

#[derive(Default)]
pub struct Scripts {
    /// The name of the one that is running, and when that was first shown.
    running: Option<(String, Option<f64>)>,
    /// Its last message, which outlasts it, and whether that is an error.
    message: Option<(String, bool)>,
    takes_events: bool,
    prompt: Option<PromptDialog>,
    input: Input,
    pub console: Console,
    /// The picture's part of the window in the last frame.
    area: Option<Rect>,
}

impl Scripts {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn has_prompt(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn hear(&mut self, event: ScriptEvent, requests: &mut Requests) {
        match event {
            ScriptEvent::Started(name) => (self.running, self.message) = (Some((name, None)), None),
            ScriptEvent::Said(Message::Output(bytes)) => self.console.print(&String::from_utf8_lossy(&bytes)),
            ScriptEvent::Said(Message::Status(text)) => self.message = Some((text, false)),
            ScriptEvent::Said(Message::Error(text)) => self.message = Some((text, true)),
            ScriptEvent::Said(Message::Warning(text)) => requests.notice(Notice::Warning(text)),
            ScriptEvent::Said(Message::Event(event)) => {
                if let Some(action) = events::action_of(&event) {
                    requests.push(Request::ActionOfScript(action));
                }
            }
            // The interface sees to that.
            ScriptEvent::Said(Message::Clipboard(_)) => {}
            ScriptEvent::Asks(Prompt::Clipboard) => requests.window(WindowRequest::ClipboardForScript),
            ScriptEvent::Asks(prompt) => self.prompt = Some(PromptDialog::new(prompt)),
            ScriptEvent::TakesEvents(takes) => self.takes_events = takes,
            ScriptEvent::Ended(fault) => {
                (self.running, self.prompt, self.takes_events) = (None, None, false);
                if let Some(fault) = fault {
                    self.console.add(Kind::Error, &fault);
                    self.message = (!self.console.is_open).then_some((fault, true));
                }
            }
        }
    }

    /// The script that has asked for it gets it. If there is none, it is a script to run.
    pub fn hear_clipboard(&self, text: Option<String>, requests: &mut Requests) {
        match text {
            text if self.is_running() => {
                requests.script(ScriptCommand::Answer(text.map_or(Answer::Cancelled, Answer::Given)))
            }
            Some(text) => requests.script(ScriptCommand::Run(Source::Text("clipboard".to_owned(), text))),
            None => requests.notice(Notice::Warning("the clipboard holds no text".to_owned())),
        }
    }

    /// The prompt has had its answer, and a message that has outlasted its script goes with the next deed.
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
        if let Some(area) = self.area.filter(|_| self.is_running() && !has_dialog) {
            // Even from a field, such as the console's.
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
                requests.script(ScriptCommand::Stop);
            }
            let events = events::take(ui, area, canvas, self.takes_events);
            events.into_iter().for_each(|event| requests.script(ScriptCommand::Event(event)));
        }
    }

    /// Over the picture.
    pub fn show(&mut self, context: &Context, area: Rect, canvas: &Canvas, requests: &mut Requests) {
        self.area = Some(area);
        let input = Input {
            pointer: canvas.hovered().filter(|_| self.is_running()),
            drawing_state: canvas.toolbox().state,
        };
        if std::mem::replace(&mut self.input, input) != input {
            requests.script(ScriptCommand::Input(input));
        }
        self.show_message(context, area, requests);
        let name = self.running.as_ref().map_or("", |running| &running.0);
        if let Some(command) = self.prompt.as_mut().and_then(|prompt| prompt.show(context, name, requests)) {
            self.prompt = None;
            requests.script(command);
        }
    }

    /// Whether there is a line at the top of the picture, where hints would go.
    pub fn has_line(&self) -> bool {
        self.is_running() || self.message.as_ref().is_some_and(|message| !message.0.trim().is_empty())
    }

    fn show_message(&mut self, context: &Context, area: Rect, requests: &mut Requests) {
        if !self.has_line() {
            return;
        }
        let now = context.input(|input| input.time);
        if self.running.as_mut().is_some_and(|running| now < *running.1.get_or_insert(now) + UNANNOUNCED) {
            return context.request_repaint_after_secs(UNANNOUNCED as f32);
        }
        let place = Area::new(Id::unique("script"))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(area.center_top() + vec2(0.0, 12.0));
        place.show(context, |ui| {
            ui.set_max_width((area.width() - 24.0).min(760.0));
            style::card(ui.visuals()).show(ui, |ui| ui.horizontal(|ui| self.line(ui, requests)));
        });
    }

    fn line(&mut self, ui: &mut Ui, requests: &mut Requests) {
        if let Some((name, _)) = &self.running {
            ui.label(RichText::new(icons::PLAY).color(style::accent(ui)));
            ui.weak(name);
        }
        if let Some((text, is_error)) = self.message.as_ref().filter(|message| !message.0.trim().is_empty()) {
            if *is_error {
                ui.label(RichText::new(icons::WARNING).size(18.0).color(ui.visuals().error_fg_color));
            }
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width() - 64.0);
                ui.add_space(3.0);
                ui.add(Label::new(console::shortened(text.trim())).wrap());
            });
        }
        if !self.is_running() {
            self.message.take_if(|_| widgets::icon_button(ui, icons::CLOSE, "Dismiss", false).clicked());
        } else if ui.button("Stop").on_hover_text("Stops the script  (Esc)").clicked() {
            requests.script(ScriptCommand::Stop);
        }
    }
}
