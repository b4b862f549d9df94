//! What is asked in front of the window, one thing at a time.

mod about;
mod bundle;
mod command_list;
mod notes;
mod posted;
mod prompts;
mod question;
mod shortcuts;
mod show;
mod text;

use egui::{Context, Id, Modal, Ui};

pub use command_list::CommandList;
pub use notes::{CommentsForm, LabelForm};
pub use shortcuts::ShortcutsForm;
pub use show::ShowForm;

use super::files::Purpose;
use super::manual::Reader;
use super::requests::{Request, Requests, WindowRequest};
use super::style;
use crate::config::SettingsChange;
use crate::document::Operation;
use crate::formats::SeveralPatterns;
use crate::life::{Generation, Rule};
use crate::media::GalleryChange;
use crate::workspace::{Command, PostChoice, Question, TabCommand};

/// A dialog, with whatever has been typed or chosen in it so far.
pub enum Dialog {
    Commands(CommandList),
    Shortcuts(ShortcutsForm),
    Manual,
    About,
    /// Holds the typed text and the present generation, from which `+30` counts.
    GoTo(String, Generation),
    GoToCell(String),
    Comments(CommentsForm),
    Label(LabelForm),
    /// Holds the rule of the tab, which goes with the stamp that the text becomes.
    Text(Rule),
    Show(ShowForm),
    Question(Question),
    Bundle(SeveralPatterns),
    Posted(PostChoice),
    /// Holds the typed number that the present generation is to have.
    SetGeneration(String, Generation),
    /// The name in this change is still being typed.
    NameLook(GalleryChange),
    /// Asks for a typed path, where the desktop has no file dialogs or a file is about to be replaced.
    Path {
        purpose: Purpose,
        text: String,
    },
}

/// Owns the one modal dialog that may be open, and turns its answer into requests. Opening another replaces it.
///
/// The form for text and the manual live here and not in `Dialog`, so that they stay as they were left.
#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    text_form: text::TextForm,
    manual: Reader,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.open = Some(dialog);
    }

    pub fn show(&mut self, context: &Context, requests: &mut Requests) {
        if self.open.is_none() {
            return;
        }
        let frame = style::card(&context.global_style().visuals).inner_margin(16);
        let mut is_answered = false;
        let modal = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(440.0);
            is_answered = self.contents(ui, requests).is_some();
        });
        if modal.should_close() || is_answered {
            self.open = None;
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
        }
    }

    /// Draws the open dialog. Returns `None` until it is answered, and `Some` once its requests have been made.
    fn contents(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<()> {
        match self.open.as_mut()? {
            Dialog::Commands(list) => list.show(ui, requests)?,
            Dialog::Shortcuts(form) => {
                form.show(ui, requests);
                return None;
            }
            Dialog::Manual => {
                self.manual.show(ui);
                return None;
            }
            Dialog::About => {
                about::show(ui);
                return None;
            }
            Dialog::GoTo(text, now) => {
                let generation = prompts::go_to(ui, text, *now)?;
                requests.tab_command(TabCommand::GoTo(generation));
            }
            Dialog::GoToCell(text) => {
                let cell = prompts::cell(ui, text)?;
                requests.push(Request::GoToCell(cell));
            }
            Dialog::Comments(form) => {
                let comments = form.show(ui)?;
                requests.edit(Operation::SetComments(comments));
            }
            Dialog::Label(form) => {
                let comments = form.show(ui)?;
                requests.edit(Operation::SetComments(comments));
            }
            Dialog::Text(rule) => {
                let clip = self.text_form.show(ui)?;
                requests.push(Request::Stamp(clip, rule.clone()));
            }
            Dialog::Show(form) => {
                form.show(ui)?;
                requests.setting(SettingsChange::Show(form.settings.clone()));
                requests.setting(SettingsChange::DampFlashing(form.damps_flashing));
                requests.push(Request::StartShow(form.place));
            }
            Dialog::Question(question) => {
                let chosen = question::ask(ui, question)?;
                let (_, command) = &mut question.choices[chosen];
                if let Some(command) = command.take() {
                    requests.command(command);
                }
            }
            Dialog::Bundle(patterns) => {
                let path = bundle::choose(ui, patterns)?;
                requests.command(Command::Open(path));
            }
            Dialog::Posted(choice) => requests.command(posted::choose(ui, choice)?),
            Dialog::SetGeneration(text, now) => {
                let generation = prompts::set_generation(ui, text, *now)?;
                requests.tab_command(TabCommand::SetGeneration(generation));
            }
            Dialog::NameLook(change) => {
                let change = prompts::look_name(ui, change)?;
                requests.window(WindowRequest::Gallery(change));
            }
            Dialog::Path { purpose, text } => {
                let path = prompts::path(ui, purpose, text)?;
                requests.push(Request::Chose(purpose.clone(), path));
            }
        }
        Some(())
    }
}
