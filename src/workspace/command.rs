//! What can be asked of a workspace.

use std::path::PathBuf;

use super::{Links, SearchCommand};
use crate::document::{Cue, Document, DocumentId, Grouping, Operation, Photo, PieceId, ViewChange};
use crate::engine::EngineKind;
use crate::export::{Export, PreviewRequest};
use crate::formats::PatternFile;
use crate::life::{Combining, Generation, Pattern, Point, Rect, Selection, Soup, SoupSymmetry};
use crate::render::{Look, Seeding};
use crate::script::{Answer, Input, Source};
use crate::task::Version;

/// One request from the window to the workspace.
///
/// A command names its tab by id, so it still means the same if it arrives after the tabs have changed. It carries the
/// answers that the user has given so far, so the workspace keeps no state while a question is open.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Tab(DocumentId, TabCommand),

    /// Opens an empty tab under the rule of the active one.
    New,
    /// Opens a soup. It replaces an active tab that holds nothing of the user's, so that trying soups leaves one tab.
    NewSoup {
        soup: Soup,
        symmetry: SoupSymmetry,
        runs: bool,
    },
    /// Opens a pattern, a project, a zip, a rule, a photo, a look, a palette, a kernel or a script.
    Open(PathBuf),
    OpenText(String),
    OpenPattern(Box<PatternFile>),
    OpenPhoto(Photo),
    /// A new tab with the shape of this tab's photo in it.
    Seed(DocumentId, Seeding),
    Duplicate(DocumentId),
    Reload(DocumentId),
    /// Says where the film of a project has gone.
    FindFilm(DocumentId, PathBuf),
    Save(Save),
    Close {
        tab: DocumentId,
        discards: bool,
    },
    /// Brings back the tab that was closed last.
    Reopen,

    Activate(DocumentId),
    MoveTab(DocumentId, usize),
    /// Shows this tab beside the active one.
    ShowBeside(DocumentId),
    ToggleSplit,
    SetLinks(Links),
    /// Runs a copy of the active tab, and keeps it lively. The show ends when another tab becomes active.
    StartShow,
    /// The show's copy stays as a tab when the show ends.
    KeepShow,
    EndShow,
    /// Ending a recording gives it to the active tab, and is answered by `Event::Recorded`.
    ToggleRecording,

    /// Answered by `Event::FileChanged` if another program has written the active tab's file.
    CheckFile,
    Study(DocumentId, Study),
    StopStudy(StudyKind),
    Search(SearchCommand),
    SaveText(PathBuf, String),
    /// Asks first if numbered frames would replace files, whose names the user has not seen.
    Export(DocumentId, Box<Export>),
    /// Exports without that question, once the user has agreed.
    ExportOverFrames(DocumentId, Box<Export>),
    /// Renders the first frame of the export. Answered by `Event::Picture`.
    CopyPicture(DocumentId, Box<Export>),
    CancelExport,
    /// Answered by `Event::ExportPreview` with this serial, unless another preview is asked for first.
    PreviewExport {
        tab: DocumentId,
        serial: u64,
        request: Box<PreviewRequest>,
    },
    StopExportPreview,
    OpenLook(PathBuf),
    SaveLook(PathBuf, Box<Look>),
    /// Loads a palette for the stage at this index in the active look.
    OpenPalette(usize, PathBuf),
    /// Loads a `.cube` file for the stage at this index in the active look.
    OpenCube(usize, PathBuf),
    /// Gives a kernel file to the stage at this index in the active look, and trusts what it holds.
    OpenKernel(usize, PathBuf),
    /// Writes this text to a new kernel file, for the stage at this index in the active look.
    NewKernel(usize, &'static str),
    /// The user has agreed to run what this kernel file holds now.
    TrustKernel(String),
    Script(ScriptCommand),

    /// Opens the tabs that a crash left.
    RestoreAutosaves,
    /// Deletes the tabs that a crash left.
    DeleteAutosaves,
    /// Answered by `Event::MayQuit`, after whatever questions it takes.
    Quit(Quit),
}

/// How much a command may change, from the least up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It leaves a piece in the hand. Most are sent unasked, as the user moves the camera or the pointer.
    Passive,
    /// It changes no cells and opens or closes no tab, so it can be done while a script runs.
    Harmless,
    /// It may change cells or tabs, so it is refused while a script runs.
    Changing,
}

impl Command {
    pub fn reach(&self) -> Reach {
        match self {
            Self::Tab(_, command) => command.reach(),
            Self::CheckFile
            | Self::PreviewExport { .. }
            | Self::StopExportPreview
            | Self::Study(_, Study::Graph | Study::Preview { .. } | Study::Placements { .. })
            | Self::StopStudy(StudyKind::Placements)
            | Self::Search(_)
            | Self::KeepShow
            | Self::Script(ScriptCommand::Event(_) | ScriptCommand::Input(_)) => Reach::Passive,
            Self::Activate(_)
            | Self::ShowBeside(_)
            | Self::ToggleRecording
            | Self::Study(..)
            | Self::StopStudy(_)
            | Self::SaveText(..)
            | Self::Export(..)
            | Self::ExportOverFrames(..)
            | Self::CopyPicture(..)
            | Self::CancelExport
            | Self::OpenLook(_)
            | Self::SaveLook(..)
            | Self::OpenPalette(..)
            | Self::OpenCube(..)
            | Self::OpenKernel(..)
            | Self::NewKernel(..)
            | Self::TrustKernel(_)
            | Self::Script(ScriptCommand::Stop | ScriptCommand::Answer(_))
            // It asks before it stops a script.
            | Self::Quit(_) => Reach::Harmless,
            Self::New
            | Self::NewSoup { .. }
            | Self::Open(_)
            | Self::OpenText(_)
            | Self::OpenPattern(_)
            | Self::OpenPhoto(_)
            | Self::Seed(..)
            | Self::Duplicate(_)
            | Self::Reload(_)
            | Self::FindFilm(..)
            | Self::Save(_)
            | Self::Close { .. }
            | Self::Reopen
            | Self::MoveTab(..)
            | Self::ToggleSplit
            | Self::SetLinks(_)
            | Self::StartShow
            | Self::EndShow
            | Self::Script(ScriptCommand::Run(_))
            | Self::RestoreAutosaves
            | Self::DeleteAutosaves => Reach::Changing,
        }
    }

    /// Whether it may open, close or show a tab, ask a question or make a selection, any of which changes what the
    /// next key means.
    pub fn may_change_tabs(&self) -> bool {
        match self {
            Self::Tab(_, command) => matches!(command, TabCommand::Select(_)),
            Self::Study(..) => false,
            _ => self.reach() > Reach::Passive,
        }
    }

    /// Whether the user turns away from the active tab with it.
    pub fn leaves_tab(&self) -> bool {
        matches!(
            self,
            Self::New
                | Self::NewSoup { .. }
                | Self::Open(_)
                | Self::OpenText(_)
                | Self::OpenPattern(_)
                | Self::OpenPhoto(_)
                | Self::Seed(..)
                | Self::Duplicate(_)
                | Self::Close { .. }
                | Self::Reopen
                | Self::Activate(_)
        )
    }

    /// The piece that it places, if it places one.
    pub fn piece(&self) -> Option<PieceId> {
        match self {
            Self::Tab(_, TabCommand::PlacePiece(piece, _)) => Some(*piece),
            _ => None,
        }
    }
}

impl TabCommand {
    pub(super) fn reach(&self) -> Reach {
        match self {
            Self::ChangeView(_) | Self::Name(_) | Self::ReadState(_) => Reach::Passive,
            Self::Pause | Self::Copy(_) | Self::CopyPost(_) => Reach::Harmless,
            Self::RunOrPause
            | Self::Step
            | Self::Undo
            | Self::Redo
            | Self::StepBack
            | Self::LongStep
            | Self::LongStepBack
            | Self::Reset
            | Self::GoTo(_)
            | Self::SetGeneration(_)
            | Self::Cue(_)
            | Self::Edit(_)
            | Self::PlacePiece(..)
            | Self::RemovePiece(_)
            | Self::Pin(_)
            | Self::Cut(_)
            | Self::Pick(_)
            | Self::Select(_)
            | Self::Paste(_)
            | Self::Anyway(_) => Reach::Changing,
        }
    }
}

/// What the user has changed in a view since the last of these.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewUpdate {
    pub changes: Vec<ViewChange>,
    pub grouping: Grouping,
    /// The status gives this back once it takes the changes into account.
    pub serial: u64,
}

/// A command that concerns only one document.
#[derive(Clone, Debug, PartialEq)]
pub enum TabCommand {
    RunOrPause,
    /// Also stops on the way to another generation, and stops an identification.
    Pause,
    Step,
    Undo,
    Redo,
    StepBack,
    /// Goes forward by the view's step size.
    LongStep,
    /// Goes back by the view's step size.
    LongStepBack,
    Reset,
    GoTo(Generation),
    /// Gives the present cells another number.
    SetGeneration(Generation),
    /// Moves a film to another place.
    Cue(Cue),
    Edit(Operation),
    /// An edit that takes the place of the last one for the same piece.
    PlacePiece(PieceId, Operation),
    RemovePiece(PieceId),
    /// Keeps the cells on one engine, or with `None` on whichever is fastest.
    Pin(Option<EngineKind>),
    ChangeView(ViewUpdate),
    /// Answered by `Event::Copied`.
    Copy(Selection),
    /// As `Copy`, for a post of the selection or else of all cells.
    CopyPost(Option<Selection>),
    Cut(Selection),
    /// Answered by `Event::Picked`.
    Pick(Selection),
    Select(Find),
    /// Answered by `Event::Named`.
    Name(Point),
    /// Answered by `Event::State`.
    ReadState(Point),
    /// Reads clipboard text. Answered by `Event::Pasted`.
    Paste(String),
    /// The same command again, now that the user has accepted its risk.
    Anyway(Box<TabCommand>),
}

/// A question about cells that is worked on in the background. Where it takes a selection, `None` means all cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Study {
    Identify(Option<Selection>),
    /// An identification that may take so many generations.
    IdentifyWithin(u128, Option<Selection>),
    /// An identification that is answered by `Event::Copied` too.
    Apgcode(Option<Selection>),
    Census(Option<Selection>),
    /// The population along the whole timeline. Answered by `Event::Populations`.
    Graph,
    /// What a piece would lead to at every place nearby.
    Placements {
        piece: PieceId,
        /// The selection that the piece was lifted from.
        source: Option<Selection>,
        /// Its cells in each turn and phase.
        forms: Vec<Pattern>,
    },
    /// The cells in view so many generations on, after an edit that has not been made if there is one.
    Preview {
        edit: Option<Box<Operation>>,
        /// The area of the piece or the ghost.
        hand: Rect,
        view: Rect,
        generations: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyKind {
    Identify,
    Census,
    Graph,
    Placements,
}

/// A selection that depends on the cells, so that the window cannot work it out.
#[derive(Clone, Debug, PartialEq)]
pub enum Find {
    /// The object at a cell, with the selection that it is combined with.
    Object(Point, Option<Selection>, Combining),
    Shrunk(Selection),
    /// The box around all the live cells.
    All,
}

/// A save, with the answers that the user has given so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub tab: DocumentId,
    /// Where to save. `None` is the tab's own file, or one that is still to be chosen.
    pub path: Option<PathBuf>,
    pub needs_new_name: bool,
    /// The generation that a pattern file gets. `None` is the one on screen.
    pub generation: Option<Generation>,
    /// A later generation may replace the one in the tab's file.
    pub replaces_start: bool,
    /// The save may replace what another program wrote.
    pub replaces_changes: bool,
    /// A pattern file may drop what it cannot hold.
    pub accepts_losses: bool,
    /// The file dialog offers the name of a project.
    pub suggests_project: bool,
    /// The command that is carried out once the save has succeeded.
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
            accepts_losses: false,
            suggests_project: false,
            then: None,
        }
    }

    /// The save of a tab that is about to go. If edits lie ahead of the generation on screen, it saves the generation
    /// of the last one.
    pub fn of_all_edits(document: &Document, then: Command) -> Self {
        let history = document.history().filter(|history| history.has_later_edits());
        let generation = history.map(|history| history.last_edit_generation());
        Self { generation, then: Some(Box::new(then)), ..Self::of(document.id()) }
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
    /// An export, a script or a recording that is under way may be stopped.
    pub stops_work: bool,
    pub unsaved: Option<UnsavedWork>,
}

/// What is to become of the tabs that have a star.
#[derive(Clone, Debug, PartialEq)]
pub enum UnsavedWork {
    Save,
    /// They come back, with their stars, at the next launch.
    Keep,
    /// The user has given up these editions. A tab whose cells were edited since is asked about again.
    Discard(Vec<Version>),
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
