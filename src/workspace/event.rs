//! What a workspace answers.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Command, Save};
use crate::analysis::{Object, Sample};
use crate::document::{DocumentId, Pasted, Recording};
use crate::export::ExportPreview;
use crate::formats::{PostedPattern, SeveralPatterns};
use crate::life::{Clip, Point, State};
use crate::picture::{Image, Palette};
use crate::render::stages::lut::Lut;
use crate::render::{Camera, Look, Previews};
use crate::script::{Message, Prompt};

/// Something that has happened once, and that the window must show or act on. What lasts is in the `Status`.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Notice(Notice),
    Question(Question),
    /// The save goes on if it is sent again with a path.
    NeedsPath(Save),
    /// A file was opened or saved.
    UsedFile(PathBuf),
    /// Another program has written the file of a tab that has no edits.
    FileChanged(DocumentId),
    /// The zip that was to be opened holds several patterns.
    Choice(SeveralPatterns),
    PostChoice(PostChoice),
    MayQuit,
    /// The OpenCL device failed, and is no longer used.
    LeftDevice,
    Named(Point, Option<Object>),
    State(Point, State),
    Populations(DocumentId, Vec<Sample>),
    Copied(String),
    /// A picture for the clipboard.
    Picture(Arc<Image>),
    /// The preview that was asked for under this serial, or why there is none.
    ExportPreview(u64, Result<ExportPreview, String>),
    Recorded(Recording),
    Picked(Clip),
    Pasted(Box<Pasted>),
    Look(Box<Look>),
    /// A palette for the stage at this index in the active look, or else for the first stage that takes one.
    Palette(Option<usize>, Palette),
    /// A kernel file for the stage at this index in the active look, or else for the first kernel stage.
    Kernel(Option<usize>, String),
    /// A colour table for the stage at this index in the active look, or else for the first such stage.
    Cube(Option<usize>, Lut),
    Previews(Previews),
    Script(ScriptEvent),
    /// A script has moved a tab's camera.
    CameraMoved(DocumentId, Camera),
}

impl Event {
    pub fn done(text: impl Into<String>) -> Self {
        Self::Notice(Notice::Done(text.into()))
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self::Notice(Notice::Warning(text.into()))
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self::Notice(Notice::Error(format!("{error:#}")))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    Warning(String),
    Error(String),
}

/// The patterns of a text that was to be opened or pasted.
#[derive(Clone, Debug, PartialEq)]
pub struct PostChoice {
    pub patterns: Vec<PostedPattern>,
    /// The tab that it was pasted into. With none, the choice opens a new one.
    pub tab: Option<DocumentId>,
}

/// Each answer is a whole command, so nothing waits for a question, and one that is dismissed leaves no trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub heading: &'static str,
    pub story: String,
    /// Each button's label and command; `None` does nothing. The first is what Enter chooses, so it never loses anything.
    pub choices: Vec<(&'static str, Option<Command>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptEvent {
    /// The script of this name has started.
    Started(String),
    Said(Message),
    Asks(Prompt),
    /// Whether keys and clicks now go to the script.
    TakesEvents(bool),
    /// The script has ended, with its error if it failed.
    Ended(Option<String>),
}
