//! What a script asks of whoever runs it.

use std::path::PathBuf;

use anyhow::Result;

use super::Layers;
use crate::life::{LIVE, Point, State};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// From `print` and `io.write`, with its own line ends.
    Output(Vec<u8>),
    /// Each replaces the one before.
    Status(String),
    Error(String),
    Warning(String),
    Clipboard(String),
    /// An event that the script hands back, to be handled as usual.
    Event(String),
}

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
    File(FileRequest),
    /// Whether the script may do this deed, and from then on anything.
    Trust(String),
    Clipboard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRequest {
    pub title: String,
    pub suggestion: PathBuf,
    pub is_folder: bool,
    pub is_new: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Given(String),
    /// There is nobody to ask.
    Default,
    Cancelled,
}

/// What the user's hand is doing.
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

pub trait Host {
    fn say(&mut self, message: Message) -> Result<()>;

    fn ask(&mut self, prompt: Prompt) -> Answer;

    /// The next key or click, in Golly's words. From the first call on they go to the script.
    fn next_event(&mut self) -> Option<String>;

    /// Keys and clicks have their usual meanings again.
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

    /// With `waits`, the script has asked for the picture, and is held until the last one has been taken.
    fn show(&mut self, _layers: &mut Layers, _waits: bool) -> Result<()> {
        Ok(())
    }
}
