//! What is asked in front of the window, one thing at a time.

mod bundle;
mod export;
mod notes;
mod prompts;
mod question;
mod show;
mod text;

use egui::{Context, Id, Modal, Ui};

pub use export::ExportSource;
pub use notes::{CommentsForm, LabelForm};
pub use show::ShowForm;

use super::files::Purpose;
use super::requests::{Request, Requests, WindowRequest};
use super::style;
use crate::config::SettingsChange;
use crate::document::Operation;
use crate::formats::SeveralPatterns;
use crate::life::{Generation, Rule};
use crate::media::GalleryChange;
use crate::workspace::{Command, Question, TabCommand};
use export::ExportForm;

pub enum Dialog {
    Commands {
        query: String,
        chosen: usize,
    },
    /// With the present generation.
    GoTo(String, Generation),
    GoToCell(String),
    Comments(CommentsForm),
    Label(LabelForm),
    /// With the rule of the tab.
    Text(Rule),
    Export(Box<ExportSource>),
    Show(ShowForm),
    Question(Question),
    Bundle(SeveralPatterns),
    /// The name in this change is still being typed.
    NameLook(GalleryChange),
    /// Where the desktop has no dialogs.
    Path {
        purpose: Purpose,
        text: String,
    },
}

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    /// It keeps its choices from one export to the next.
    export_form: ExportForm,
    text_form: text::TextForm,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open(&mut self, dialog: Dialog) {
        if let Dialog::Export(source) = &dialog {
            self.export_form.prepare_for(source);
        }
        self.open = Some(dialog);
    }

    pub fn show(&mut self, context: &Context, requests: &mut Requests) {
        if self.open.is_none() {
            return;
        }
        let frame = style::card(&context.global_style().visuals).inner_margin(16);
        let modal = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(440.0);
            self.contents(ui, requests).is_some()
        });
        if modal.should_close() || modal.inner {
            self.open = None;
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
        }
    }

    /// Gives `None` until the dialog is answered.
    fn contents(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<()> {
        match self.open.as_mut()? {
            Dialog::Commands { query, chosen } => requests.action(prompts::commands(ui, query, chosen)?),
            Dialog::GoTo(text, now) => {
                requests.tab_command(TabCommand::GoTo(prompts::go_to(ui, text, *now)?))
            }
            Dialog::GoToCell(text) => requests.push(Request::GoToCell(prompts::cell(ui, text)?)),
            Dialog::Comments(form) => requests.edit(Operation::SetComments(form.show(ui)?)),
            Dialog::Label(form) => requests.edit(Operation::SetComments(form.show(ui)?)),
            Dialog::Export(source) => requests.choose_path(self.export_form.show(ui, source)?),
            Dialog::Text(rule) => requests.push(Request::Stamp(self.text_form.show(ui)?, rule.clone())),
            Dialog::Show(form) => {
                form.show(ui)?;
                requests.setting(SettingsChange::Show(form.settings.clone()));
                requests.setting(SettingsChange::DampFlashing(form.damps_flashing));
                requests.push(Request::StartShow);
            }
            Dialog::Question(question) => {
                let chosen = question::ask(ui, question)?;
                question.choices[chosen].1.take().into_iter().for_each(|command| requests.command(command));
            }
            Dialog::Bundle(patterns) => requests.command(Command::Open(bundle::choose(ui, patterns)?)),
            Dialog::NameLook(change) => {
                requests.window(WindowRequest::Gallery(prompts::look_name(ui, change)?))
            }
            Dialog::Path { purpose, text } => {
                let path = prompts::path(ui, purpose, text)?;
                requests.push(Request::Chose(purpose.clone(), path));
            }
        }
        Some(())
    }
}
