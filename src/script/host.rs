//! What a script asks of whoever runs it.

use std::path::PathBuf;

use anyhow::Result;

use super::Layers;
use crate::life::{LIVE, Point, State};

/// What a script tells its host, with no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// From `print` and `io.write`, with its own line ends.
    Output(Vec<u8>),
    /// A line for the status bar, which replaces the one before.
    Status(String),
    Error(String),
    Warning(String),
    Clipboard(String),
    /// An event that the script hands back, to be handled as usual.
    Event(String),
}

/// What a script asks its host. The script waits for the `Answer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prompt {
    Text {
        question: String,
        initial: String,
        title: String,
    },
    Note {
        text: String,
        is_warning: bool,
        can_cancel: bool,
    },
    /// Answered by "yes", "no" or "cancel".
    SaveChanges {
        question: String,
        text: String,
    },
    /// Answered by the label of a button. The first is the default, and a third one cancels.
    Query {
        question: String,
        text: String,
        buttons: Vec<String>,
    },
    File(FileRequest),
    /// Answered by `Deed::ALLOW_ALONE`, or by any other text to trust the script from then on.
    Trust(Deed),
    /// Answered by the text on the clipboard.
    Clipboard,
}

/// Something that a script may do only with the user's consent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deed {
    /// What the script wants to do, as it follows "It wants to".
    pub words: String,
    /// Whether it can be allowed alone. A program or native code could do anything, and so takes full trust.
    pub is_limited: bool,
}

impl Deed {
    pub const ALLOW_ALONE: &str = "only this";

    /// A deed that the user can allow alone.
    pub fn limited(words: String) -> Self {
        Self { is_limited: true, ..Self::unlimited(words) }
    }

    /// A deed that takes full trust.
    ///
    /// Control characters are replaced, since a line break in a file's name or a command must not let the script add
    /// sentences to the question.
    pub fn unlimited(words: String) -> Self {
        Self { words: words.replace(char::is_control, "\u{fffd}"), is_limited: false }
    }
}

/// What a script's file dialog asks for, which decides what the script may do with the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileChoice {
    /// A file to read.
    Open,
    /// A file to read, or to make if it does not exist.
    OpenOrCreate,
    /// A file to make or replace.
    Save,
    /// A folder to read patterns from, and to add files to.
    Folder,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRequest {
    pub title: String,
    pub suggestion: PathBuf,
    pub choice: FileChoice,
}

impl FileRequest {
    pub fn is_folder(&self) -> bool {
        self.choice == FileChoice::Folder
    }

    pub fn may_be_new(&self) -> bool {
        matches!(self.choice, FileChoice::OpenOrCreate | FileChoice::Save)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Given(String),
    /// There is nobody to ask.
    Default,
    Cancelled,
}

/// The cell under the user's pointer, and the state that the pencil draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub pointer: Option<Point>,
    pub drawing_state: State,
}

impl Default for Input {
    fn default() -> Self {
        Self { pointer: None, drawing_state: LIVE }
    }
}

/// All that a script knows of whoever runs it: the command line, or the window.
///
/// Every method is called on the script's thread, and may block it. The defaults suit a host with no user.
pub trait Host {
    fn say(&mut self, message: Message) -> Result<()>;

    fn ask(&mut self, prompt: Prompt) -> Answer;

    /// The next key or click, in Golly's words. From the first call on they go to the script.
    fn next_event(&mut self) -> Option<String>;

    /// Gives keys and clicks their usual meanings again.
    fn release_events(&mut self) {}

    fn input(&self) -> Input {
        Input::default()
    }

    /// Whether someone watches the layers, and can stop the script.
    fn is_watching(&self) -> bool {
        false
    }

    /// Whether `show` should be called now. It is asked very often.
    fn wants_layers(&self) -> bool {
        false
    }

    /// Shows the layers as they are now. With `waits`, the script has asked for the picture, and is held until the last
    /// one has been taken.
    fn show(&mut self, _layers: &mut Layers, _waits: bool) -> Result<()> {
        Ok(())
    }
}
