//! What can be asked of a workspace.

use std::path::PathBuf;

use super::Links;
use crate::analysis::Recipe;
use crate::document::{Cue, DocumentId, Operation, Photo, View};
use crate::engine::Kind;
use crate::export::Export;
use crate::formats::PatternFile;
use crate::life::{Combining, Generation, Point, Rect, Selection, Soup, SoupSymmetry};
use crate::render::{Look, Seeding};
use crate::script::{Answer, Input, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Tab(DocumentId, TabCommand),

    /// An empty tab under the rule of the active one.
    New,
    /// It takes the place of an active tab that holds nothing of the user's, so that trying soups leaves one tab.
    NewSoup {
        soup: Soup,
        symmetry: SoupSymmetry,
        runs: bool,
    },
    /// A pattern, a zip, a rule, a photo, a look, a palette, a kernel or a script.
    Open(PathBuf),
    OpenText(String),
    OpenPattern(Box<PatternFile>),
    OpenPhoto(Photo),
    /// A new tab with the shape of this tab's photo in it.
    Seed(DocumentId, Seeding),
    Duplicate(DocumentId),
    Reload(DocumentId),
    Save(Save),
    Close {
        tab: DocumentId,
        discards: bool,
    },
    Reopen,

    Activate(DocumentId),
    MoveTab(DocumentId, usize),
    /// Shows this tab beside the active one.
    ShowBeside(DocumentId),
    ToggleSplit,
    SetLinks(Links),
    /// Runs a copy of the active tab, and keeps it lively. The show ends when another tab becomes active.
    StartShow,
    EndShow,

    /// Answered by `Event::FileChanged` if another program has written the active tab's file.
    CheckFile,
    Study(DocumentId, Study),
    StopStudy(StudyKind),
    SaveText(PathBuf, String),
    /// Asks first if numbered frames would replace files, whose names the user has not seen.
    Export(DocumentId, Box<Export>),
    /// The same, once the user has agreed.
    ExportOverFrames(DocumentId, Box<Export>),
    /// Of the first frame. Answered by `Event::Picture`.
    CopyPicture(DocumentId, Box<Export>),
    CancelExport,
    OpenLook(PathBuf),
    SaveLook(PathBuf, Box<Look>),
    /// These three are for the stage at this place in the active look.
    OpenPalette(usize, PathBuf),
    OpenKernel(usize, PathBuf),
    /// Writes this text to a new file.
    NewKernel(usize, &'static str),
    TrustKernel(String),
    Script(ScriptCommand),

    /// These two settle what a crash left.
    RestoreAutosaves,
    DeleteAutosaves,
    /// Answered by `Event::MayQuit`, after whatever questions it takes.
    Quit(Quit),
}

impl Command {
    /// Whether it comes as the user looks around, and neither changes a document nor is meant as a deed.
    pub fn only_looks(&self) -> bool {
        use TabCommand::{Name, SetView};
        matches!(
            self,
            Self::Tab(_, SetView(_) | Name(_))
                | Self::Study(_, Study::Graph | Study::Preview { .. })
                | Self::CheckFile
                | Self::Script(ScriptCommand::Event(_) | ScriptCommand::Input(_))
        )
    }

    /// Whether it may open, close or show a tab, or ask a question, any of which changes what the next key means.
    pub fn may_change_tabs(&self) -> bool {
        !self.only_looks() && !matches!(self, Self::Tab(..) | Self::Study(..))
    }
}

/// What concerns only one document.
#[derive(Clone, Debug, PartialEq)]
pub enum TabCommand {
    RunOrPause,
    /// Also stops on the way to another generation, and stops an identification.
    Pause,
    Step,
    Undo,
    Redo,
    StepBack,
    /// By so many steps of the view's size, which may be backwards.
    Steps(i8),
    Reset,
    GoTo(Generation),
    /// For a film.
    Cue(Cue),
    Edit(Operation),
    /// Keeps the cells on one engine, or with `None` on whichever is fastest.
    Pin(Option<Kind>),
    SetView(Box<View>),
    /// Answered by `Event::Copied`.
    Copy(Selection),
    Cut(Selection),
    /// Answered by `Event::Picked`.
    Pick(Selection),
    /// Answered by `Event::Selected`.
    Select(Find),
    /// Answered by `Event::Named`.
    Name(Point),
    /// Reads clipboard text. Answered by `Event::Pasted`.
    Paste(String),
    /// The same command again, now that the user has accepted its risk.
    Anyway(Box<TabCommand>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Study {
    /// These three are of a selection, or of all cells.
    Identify(Option<Selection>),
    /// An identification that is answered by `Event::Copied` too.
    Apgcode(Option<Selection>),
    Census(Option<Selection>),
    /// The population along the whole timeline. Answered by `Event::Populations`.
    Graph,
    Explore(Recipe),
    /// The cells in view so many generations after an edit that has not been made.
    Preview {
        edit: Box<Operation>,
        view: Rect,
        generations: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyKind {
    Identify,
    Census,
    Graph,
    Explore,
}

/// A selection that only the cells can tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Find {
    /// The object at a cell, with the selection that it is combined with.
    Object(Point, Option<Selection>, Combining),
    Shrunk(Selection),
}

/// A save, with the answers that the user has given so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub tab: DocumentId,
    /// `None` is the tab's own file, or one that is still to be chosen.
    pub path: Option<PathBuf>,
    pub needs_new_name: bool,
    /// `None` is the one on screen.
    pub generation: Option<Generation>,
    /// A later generation may replace the one in the tab's file.
    pub replaces_start: bool,
    /// It may replace what another program wrote.
    pub replaces_changes: bool,
    /// What waits for the save to succeed.
    pub then: Option<Box<Command>>,
}

impl Save {
    pub fn of(tab: DocumentId) -> Self {
        Self {
            tab,
            path: None,
            needs_new_name: false,
            generation: None,
            replaces_start: false,
            replaces_changes: false,
            then: None,
        }
    }

    pub fn under_new_name(self) -> Self {
        Self { path: None, needs_new_name: true, ..self }
    }

    pub fn to(self, path: PathBuf) -> Self {
        Self { path: Some(path), ..self }
    }
}

/// The exit, with the answers that the user has given so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quit {
    /// The tabs whose edits may go, each with the revision that the user gave up.
    pub discarded: Vec<(DocumentId, u64)>,
    pub stops_export: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptCommand {
    Run(Source),
    Stop,
    Answer(Answer),
    /// A key or a click, in Golly's words.
    Event(String),
    Input(Input),
}
