//! What panels ask for. They change nothing but their own state and the view.

use std::collections::VecDeque;

use super::action::Action;
use super::files::Purpose;
use super::keys::{KeysChange, Target};
use super::lesson::Example;
use super::show::ShowPlace;
use crate::config::SettingsChange;
use crate::document::{DocumentId, Operation};
use crate::life::{Clip, Generation, Point, Rect, Rule};
use crate::media::GalleryChange;
use crate::render::Look;
use crate::script::{Source, scripts_folder};
use crate::workspace::{Command, Notice, ScriptCommand, TabCommand};

/// Something that a panel or a handler asks for, and that `Interface` grants or passes on to the event loop.
pub enum Request {
    Action(Action),
    /// A key that a script has handed back.
    ActionOfScript(Action),
    Notice(Notice),
    /// Takes up these cells as the stamp, and offers the rule that they were made for.
    Stamp(Clip, Rule),
    /// Marks these places, which are true of that generation, and shows the first.
    Found(Vec<Rect>, Generation),
    GoToCell(Point),
    /// Fades the active tab into this look.
    Look(Box<Look>),
    /// Asks for a new name for one of the user's looks.
    RenameLook(String),
    /// Starts the lesson on this example.
    Example(&'static Example),
    /// Takes up the library's pattern of this name as the stamp.
    Pattern(String),
    Keys(KeysChange),
    StartShow(ShowPlace),
    Chose(Purpose, std::path::PathBuf),
    Window(WindowRequest),
}

/// What the interface cannot do by itself.
#[derive(Clone, Debug, PartialEq)]
pub enum WindowRequest {
    Command(Command),
    /// Answered by `Interface::chose`, or `Interface::ask_for_path` where the desktop has no dialogs.
    ChoosePath(Purpose),
    /// Answered by `Interface::paste_text` or `Interface::paste_photo`.
    Clipboard {
        as_new_tab: bool,
    },
    /// Answered by `Interface::receive_clipboard`.
    ClipboardForScript,
    ToggleFullScreen,
    Setting(SettingsChange),
    /// The next launch starts with this look.
    RememberLook(Box<Look>),
    /// Answered by `Interface::set_own_looks`.
    Gallery(GalleryChange),
}

/// The queue of requests, in the order in which they were made. It knows the active tab, so that panels need not.
pub struct Requests {
    /// The active tab.
    tab: DocumentId,
    queue: VecDeque<Request>,
}

impl Requests {
    pub fn new(tab: DocumentId) -> Self {
        Self { tab, queue: VecDeque::new() }
    }

    pub fn set_tab(&mut self, tab: DocumentId) {
        self.tab = tab;
    }

    pub fn pop(&mut self) -> Option<Request> {
        self.queue.pop_front()
    }

    pub fn push(&mut self, request: Request) {
        self.queue.push_back(request);
    }

    pub fn action(&mut self, action: Action) {
        self.push(Request::Action(action));
    }

    /// Does what a shortcut for this target does.
    pub fn target(&mut self, target: Target) {
        match target {
            Target::Action(action) => self.action(action),
            Target::Script(name) => {
                let path = scripts_folder().unwrap_or_default().join(name);
                self.script(ScriptCommand::Run(Source::File(path)));
            }
        }
    }

    pub fn notice(&mut self, notice: Notice) {
        self.push(Request::Notice(notice));
    }

    pub fn window(&mut self, request: WindowRequest) {
        self.push(Request::Window(request));
    }

    pub fn choose_path(&mut self, purpose: Purpose) {
        self.window(WindowRequest::ChoosePath(purpose));
    }

    pub fn setting(&mut self, change: SettingsChange) {
        self.window(WindowRequest::Setting(change));
    }

    pub fn command(&mut self, command: Command) {
        self.window(WindowRequest::Command(command));
    }

    pub fn script(&mut self, command: ScriptCommand) {
        self.command(Command::Script(command));
    }

    /// Sends a command to the active tab.
    pub fn tab_command(&mut self, command: TabCommand) {
        self.command(Command::Tab(self.tab, command));
    }

    pub fn edit(&mut self, operation: Operation) {
        self.tab_command(TabCommand::Edit(operation));
    }
}
