//! What can be asked of a scene, and what it answers.

use std::path::PathBuf;

use super::{Answer, Identity, PictureCommand, PictureEvent, Question, Speed};
use crate::engine::Kind;
use crate::life::{Blend, Clip, Generation, Pattern, Point, Rect, Rule, Soup, Turn};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    RunOrPause,
    /// Also stops a journey to another generation, and an identification.
    Pause,
    /// Pauses if anything is under way, and otherwise advances one generation.
    Step,
    SetSpeed(Speed),

    Undo,
    Redo,
    StepBack,
    Reset,
    GoTo(Generation),

    /// Part of a stroke, cut at the grid's edge. One undo takes back all parts up to `EndStroke`.
    Paint(Pattern, Blend),
    EndStroke,
    /// Puts cells down, or refuses if they do not fit. `area` matters to `Placing::Copy`.
    Place {
        cells: Pattern,
        area: Rect,
        placing: Placing,
    },
    Clear(Rect),
    ClearOutside(Rect),
    Fill(Soup),
    Turn(Rect, Turn),
    Move {
        area: Rect,
        corner: Point,
    },
    SetRule(Rule),
    /// Keeps the cells on one engine, or with `None` on whichever is fastest.
    Pin(Option<Kind>),

    /// Answered by `Event::Copied`.
    Copy(Rect),
    Cut(Rect),
    /// Answered by `Event::Picked`.
    Pick(Rect),
    /// Reads clipboard text. Answered by `Event::Pasted`.
    Paste(String),
    /// Of a selection, or of everything. Answered by `Event::Identified`.
    Identify(Option<Rect>),

    /// An empty universe under the same rule, or one filled with a soup.
    New(Option<Soup>),
    Open(PathBuf),
    OpenText(String),
    OpenDocument(Box<crate::formats::PatternFile>),
    /// To the open file where that loses nothing; otherwise answered by `Event::NeedsPath`.
    Save,
    SaveAs(PathBuf),
    /// Answered by `Event::MayQuit`, after a question if there are unsaved edits.
    Quit,
    /// To the last `Event::Question`.
    Answer(Answer),

    Picture(Box<PictureCommand>),
}

/// How pasted cells meet those underneath.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placing {
    #[default]
    Or,
    Copy,
    Xor,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Notice(Notice),
    /// Another pattern took the universe's place. This part of it is worth looking at.
    Replaced(Option<Rect>),
    /// A file was opened or saved.
    UsedFile(PathBuf),
    NeedsPath,
    Question(Question),
    MayQuit,
    /// The OpenCL device failed, and the scene no longer uses it.
    LeftDevice,
    /// The selected cells were turned or moved, and are now here.
    Selected(Rect),
    Copied(String),
    Picked(Clip),
    /// With the rule that the text names, if any.
    Pasted(Clip, Option<Rule>),
    Identified(Identity),
    Picture(Box<PictureEvent>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    Warning(String),
    Error(String),
}
