//! Everything that a key or a menu can do, with its name and keys, in one table. `handlers.rs` says what each does.

use std::sync::LazyLock;

use super::tool::Tool;
use crate::config::Scrolling;
use crate::engine::EngineKind;
use crate::life::Turn;

/// Something that the user can ask for by a key, a menu, a button or the list of commands.
///
/// An action only names the wish. Its row in this file gives it a name and keys, and `handlers.rs` carries it out. An
/// action that holds a value has one row for each value that is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    New,
    NewSoup,
    Open,
    OpenClipboard,
    Save,
    SaveAs,
    Export,
    CopyPicture,
    Reload,
    FindFilm,
    CloseTab,
    ReopenTab,
    Quit,
    /// Activates the tab so many places to the right.
    NextTab(i8),
    /// Moves the active tab so many places to the right.
    MoveTab(i8),
    Duplicate,
    SideBySide,
    LinkCameras,
    LinkClocks,
    RunScript,
    RunClipboard,
    StopScript,
    Console,
    Undo,
    Redo,
    Cut,
    Copy,
    CopyPost,
    Paste,
    NextPlacing,
    NextAnchor,
    SelectAll,
    Deselect,
    Escape,
    ClearAll,
    ClearHistory,
    ClearInside,
    ClearOutside,
    RandomFill,
    Invert,
    /// Tiles the selection, with so many cells between the copies.
    Tile(u8),
    Shrink,
    MakeTorus,
    AdvanceInside,
    AdvanceOutside,
    /// Moves cells by ten in this direction, across and down.
    Nudge(i8, i8),
    EditComments,
    Label,
    Text,
    Turn(Turn),
    Use(Tool),
    NextTool,
    /// Paints with this state.
    State(u8),
    /// Paints with the state that is so many further on.
    NextState(i8),
    StateUnderPointer,
    RunOrPause,
    Step,
    StepBack,
    /// Goes on or back by so many steps of the step size.
    Steps(i8),
    /// Doubles the step size for 1, and halves it for -1.
    StepSize(i8),
    Reset,
    GoTo,
    SetGeneration,
    Faster,
    Slower,
    EditRule,
    History,
    Identify,
    CopyApgcode,
    Census,
    TryPlacements,
    Search,
    /// Keeps to one engine, or with `None` lets the program choose.
    Pin(Option<EngineKind>),
    ZoomIn,
    ZoomOut,
    /// Zooms to so many pixels a cell.
    ZoomTo(u8),
    Fit,
    FitSelection,
    Middle,
    Scroll(Scrolling),
    GoToCell,
    Plain,
    Follow,
    Pan(i8, i8),
    GridLines,
    Filters,
    /// Chooses the look so many places on in the gallery.
    NextLook(i8),
    CompareLooks,
    Surprise,
    KeepLook,
    MotionStrip,
    KeyCamera,
    SmoothFades,
    RepeatTorus,
    Record,
    Show,
    DampFlashing,
    Forecasts,
    Information,
    Library,
    Panels,
    LightPanels,
    FullScreen,
    Welcome,
    Lesson,
    Manual,
    Commands,
    Shortcuts,
    About,
}

/// One action in the table.
pub struct ActionRow {
    pub action: Action,
    /// Its name in `keys.toml`. Users have stored these, so they must not change.
    pub id: &'static str,
    /// Its name in the window.
    pub name: &'static str,
    /// Its shortcuts by default. Menus and tooltips show the first.
    pub keys: &'static [&'static str],
}

/// One line of a menu.
pub enum MenuEntry {
    Row(ActionRow),
    Separator,
    Submenu(&'static str, &'static [MenuEntry]),
    RecentFiles,
    /// The examples, and the scripts in the user's folder.
    ScriptFiles,
}

const fn row(
    action: Action,
    id: &'static str,
    name: &'static str,
    keys: &'static [&'static str],
) -> MenuEntry {
    MenuEntry::Row(ActionRow { action, id, name, keys })
}

const IS_MAC: bool = cfg!(target_os = "macos");
// A Mac keeps Ctrl+Space for changing the keyboard, F11 for showing the desktop, and Cmd+M for minimising a window.
const ADVANCE_INSIDE: &[&str] = if IS_MAC { &["Alt+Space"] } else { &["Ctrl+Space"] };
const FULL_SCREEN: &[&str] = if IS_MAC { &["Control+Cmd+F"] } else { &["F11"] };
const MIDDLE: &[&str] = if IS_MAC { &["M"] } else { &["M", "Ctrl+M"] };
// The key that a Mac calls delete is Backspace everywhere else.
const CLEAR_INSIDE: &[&str] = if IS_MAC { &["Backspace", "Delete"] } else { &["Delete"] };
const CLEAR_OUTSIDE: &[&str] = if IS_MAC { &["Shift+Backspace", "Shift+Delete"] } else { &["Shift+Delete"] };
const STEP_BACK: &[&str] = if IS_MAC { &["B"] } else { &["B", "Backspace"] };

use Action as A;
use MenuEntry::{Separator, Submenu};

/// The menus of the top bar, with their titles.
pub const MENUS: [(&str, &[MenuEntry]); 6] =
    [("File", FILE), ("Edit", EDIT), ("View", VIEW), ("Run", RUN), ("Look", LOOK), ("Help", HELP)];

const FILE: &[MenuEntry] = &[
    row(A::New, "new", "New", &["Ctrl+N"]),
    row(A::NewSoup, "new-soup", "New random soup", &["Ctrl+Shift+N"]),
    Separator,
    row(A::Open, "open", "Open…", &["Ctrl+O"]),
    MenuEntry::RecentFiles,
    row(A::OpenClipboard, "open-clipboard", "Open from clipboard", &["Ctrl+Shift+O"]),
    row(A::Library, "library", "Find a pattern", &["Ctrl+L"]),
    Separator,
    row(A::Save, "save", "Save", &["Ctrl+S"]),
    row(A::SaveAs, "save-as", "Save as…", &["Ctrl+Shift+S"]),
    row(A::Reload, "reload", "Reload", &[]),
    row(A::FindFilm, "find-film", "Find the film…", &[]),
    row(A::Export, "export", "Export…", &["Ctrl+E"]),
    Separator,
    Submenu("Scripts", SCRIPTS),
    Separator,
    row(A::CloseTab, "close-tab", "Close tab", &["Ctrl+W"]),
    row(A::Quit, "quit", "Quit", &["Ctrl+Q"]),
];

const SCRIPTS: &[MenuEntry] = &[
    row(A::RunScript, "run-script", "Run a script…", &["Ctrl+Shift+R"]),
    row(A::RunClipboard, "run-clipboard", "Run the clipboard", &[]),
    row(A::Console, "console", "Lua console", &["Ctrl+J"]),
    Separator,
    MenuEntry::ScriptFiles,
];

const EDIT: &[MenuEntry] = &[
    row(A::Undo, "undo", "Undo", &["Ctrl+Z", "Z"]),
    row(A::Redo, "redo", "Redo", &["Ctrl+Shift+Z", "Ctrl+Y", "Shift+Z"]),
    Separator,
    row(A::Cut, "cut", "Cut", &["Ctrl+X"]),
    row(A::Copy, "copy", "Copy", &["Ctrl+C"]),
    row(A::CopyPost, "copy-post", "Copy for the forum", &["Ctrl+Shift+C"]),
    row(A::CopyPicture, "copy-picture", "Copy picture", &["Ctrl+Shift+E"]),
    row(A::Paste, "paste", "Paste", &["Ctrl+V", "V"]),
    row(A::ClearAll, "clear-all", "Clear all", &[]),
    row(A::ClearHistory, "clear-history", "Clear history trails", &["Ctrl+Delete"]),
    Separator,
    row(A::SelectAll, "select-all", "Select all", &["Ctrl+A", "A"]),
    row(A::Deselect, "deselect", "Deselect", &["Ctrl+K", "K"]),
    Submenu("Selection", SELECTION),
    Separator,
    row(A::Label, "label", "Add a label…", &["Shift+T"]),
    row(A::EditComments, "comments", "Name and comments…", &[]),
];

const SELECTION: &[MenuEntry] = &[
    row(A::Shrink, "shrink-selection", "Shrink selection", &["S", "Shift+A"]),
    row(A::ClearInside, "clear", "Clear inside", CLEAR_INSIDE),
    row(A::ClearOutside, "clear-outside", "Clear outside", CLEAR_OUTSIDE),
    row(A::RandomFill, "random-fill", "Random fill", &["Ctrl+5"]),
    row(A::Invert, "invert", "Invert", &["Ctrl+I"]),
    Separator,
    row(A::Turn(Turn::Clockwise), "rotate-right", "Rotate right", &[">"]),
    row(A::Turn(Turn::Anticlockwise), "rotate-left", "Rotate left", &["<"]),
    row(A::Turn(Turn::FlipLeftRight), "flip-horizontally", "Flip horizontally", &["X"]),
    row(A::Turn(Turn::FlipTopBottom), "flip-vertically", "Flip vertically", &["Y"]),
    Separator,
    row(A::AdvanceInside, "advance-selection", "Advance inside", ADVANCE_INSIDE),
    row(A::AdvanceOutside, "advance-outside", "Advance outside", &["Shift+Space"]),
    row(A::Tile(0), "tile", "Fill with copies", &[]),
    row(A::MakeTorus, "make-torus", "Crop to a torus", &[]),
];

const VIEW: &[MenuEntry] = &[
    row(A::ZoomIn, "zoom-in", "Zoom in", &["]"]),
    row(A::ZoomOut, "zoom-out", "Zoom out", &["["]),
    row(A::Fit, "fit", "Zoom to fit", &["F", "Ctrl+F"]),
    row(A::Follow, "follow", "Follow the pattern", &["T", "Ctrl+T"]),
    row(A::GoToCell, "go-to-cell", "Go to a cell…", &["Ctrl+Shift+G"]),
    Separator,
    row(A::GridLines, "grid-lines", "Grid lines", &["L"]),
    row(A::Forecasts, "neighbour-counts", "Neighbour counts", &["N"]),
    Separator,
    Submenu("Tabs", TABS),
    Submenu("Scrolling", SCROLLING),
    Separator,
    row(A::Panels, "panels", "Show panels", &["Shift+U"]),
    row(A::LightPanels, "light-panels", "Light panels", &["Shift+C"]),
    row(A::FullScreen, "full-screen", "Full screen", FULL_SCREEN),
];

const SCROLLING: &[MenuEntry] = &[
    row(A::Scroll(Scrolling::Automatic), "scroll-automatic", "Two fingers pan, and a wheel zooms", &[]),
    row(A::Scroll(Scrolling::Zoom), "scroll-zooms", "Scrolling always zooms", &[]),
    row(A::Scroll(Scrolling::Pan), "scroll-pans", "Scrolling always pans", &[]),
];

/// Tab goes with the Control key on a Mac too, where Cmd+Tab changes the program.
const TABS: &[MenuEntry] = &[
    row(A::NextTab(1), "next-tab", "Next tab", &["Control+Tab", "Ctrl+PageDown"]),
    row(A::NextTab(-1), "previous-tab", "Previous tab", &["Control+Shift+Tab", "Ctrl+PageUp"]),
    row(A::Duplicate, "duplicate-tab", "Duplicate tab", &["Ctrl+D"]),
    row(A::ReopenTab, "reopen-tab", "Reopen closed tab", &["Ctrl+Shift+T"]),
    Separator,
    row(A::SideBySide, "side-by-side", "Side by side", &["Ctrl+\\"]),
    row(A::LinkCameras, "link-cameras", "Link the cameras", &[]),
    row(A::LinkClocks, "link-clocks", "Link the clocks", &[]),
];

const RUN: &[MenuEntry] = &[
    row(A::RunOrPause, "play", "Play or pause", &["Enter"]),
    row(A::Step, "next-generation", "Next generation", &["Space"]),
    row(A::StepBack, "previous-generation", "Previous generation", STEP_BACK),
    row(A::Reset, "reset", "Reset", &["R", "Ctrl+R"]),
    row(A::GoTo, "go-to-generation", "Go to generation…", &["Ctrl+G", "Shift+N"]),
    row(A::SetGeneration, "set-generation", "Set the generation…", &[]),
    Separator,
    row(A::Faster, "faster", "Faster", &["+", "="]),
    row(A::Slower, "slower", "Slower", &["-", "_"]),
    Separator,
    row(A::EditRule, "rule", "Change the rule", &["Alt+R"]),
    row(A::History, "history-rule", "Use the History rule", &["Alt+H"]),
    Separator,
    row(A::Identify, "identify", "Identify the pattern", &["F6"]),
    row(A::Census, "census", "Take a census", &["F7"]),
    row(A::TryPlacements, "try-placements", "Try every placement of the piece", &["Shift+F7"]),
    row(A::Search, "search-soups", "Search random soups", &[]),
];

const LOOK: &[MenuEntry] = &[
    row(A::NextLook(1), "next-look", "Next look", &["."]),
    row(A::NextLook(-1), "previous-look", "Previous look", &[","]),
    row(A::Surprise, "surprise", "Surprise me", &["Alt+S"]),
    row(A::KeepLook, "save-look", "Save this look…", &[]),
    Separator,
    row(A::Filters, "filters", "Filters", &["0"]),
    row(A::Plain, "plain-cells", "Plain cells", &["P"]),
    row(A::SmoothFades, "fade-generations", "Fade between generations", &[]),
    row(A::CompareLooks, "compare-looks", "Compare with the last look", &["W"]),
    Separator,
    row(A::MotionStrip, "timeline", "Timeline", &["Alt+K"]),
    row(A::KeyCamera, "camera-keyframe", "Keyframe the camera", &["Shift+K"]),
    row(A::Record, "record", "Record a film", &["F8"]),
    Separator,
    row(A::Show, "show", "Start a show…", &["F9"]),
    row(A::DampFlashing, "reduce-flashing", "Reduce flashing", &[]),
];

const HELP: &[MenuEntry] = &[
    row(A::Welcome, "welcome", "What is Life?", &[]),
    row(A::Lesson, "lesson", "Lesson", &[]),
    row(A::Manual, "manual", "Manual", &["F1", "H", "?"]),
    Separator,
    row(A::Commands, "find-command", "Find a command…", &["Ctrl+P", "/"]),
    row(A::Shortcuts, "shortcuts", "Keyboard shortcuts…", &["Ctrl+,"]),
    Separator,
    row(A::About, "about", "About lifelens", &[]),
];

/// The actions that are in no menu. They have a button elsewhere, or are for those who look for them by name.
const OTHERS: &[MenuEntry] = &[
    row(A::Escape, "cancel", "Cancel or deselect", &["Esc"]),
    row(A::Use(Tool::Pencil), "pencil", "Pencil", &["F2"]),
    row(A::Use(Tool::Brush), "brush", "Brush", &["Shift+B"]),
    row(A::Use(Tool::Spray), "spray", "Spray", &["Shift+S"]),
    row(A::Use(Tool::Eraser), "eraser", "Eraser", &["E"]),
    row(A::Use(Tool::Line), "line", "Line", &["Shift+I"]),
    row(A::Use(Tool::Rectangle), "rectangle", "Rectangle", &["Shift+R"]),
    row(A::Use(Tool::Ellipse), "ellipse", "Ellipse", &["Shift+E"]),
    row(A::Use(Tool::Flood), "flood-fill", "Flood fill", &["G"]),
    row(A::Use(Tool::Stamp), "stamp", "Stamp", &["Shift+P"]),
    row(A::Text, "text", "Write in cells…", &["Alt+T"]),
    row(A::Use(Tool::Select), "select", "Select and move", &["F4"]),
    row(A::Use(Tool::Lasso), "lasso", "Lasso", &["Shift+O"]),
    row(A::Use(Tool::Pick), "pick", "Pick up a state or a stamp", &["F3"]),
    row(A::Use(Tool::Pan), "pan", "Pan", &["F5"]),
    row(A::NextTool, "next-tool", "Next tool: draw, pick, select, pan", &["C"]),
    row(A::State(1), "state-1", "Paint state 1", &["Alt+1"]),
    row(A::State(2), "state-2", "Paint state 2", &["Alt+2"]),
    row(A::State(3), "state-3", "Paint state 3", &["Alt+3"]),
    row(A::State(4), "state-4", "Paint state 4", &["Alt+4"]),
    row(A::State(5), "state-5", "Paint state 5", &["Alt+5"]),
    row(A::State(6), "state-6", "Paint state 6", &["Alt+6"]),
    row(A::State(7), "state-7", "Paint state 7", &["Alt+7"]),
    row(A::State(8), "state-8", "Paint state 8", &["Alt+8"]),
    row(A::State(9), "state-9", "Paint state 9", &["Alt+9"]),
    row(A::NextState(1), "next-state", "Paint the next state", &["Alt+."]),
    row(A::NextState(-1), "previous-state", "Paint the previous state", &["Alt+,"]),
    row(A::StateUnderPointer, "state-under-pointer", "Paint the state under the pointer", &["Q"]),
    row(A::NextPlacing, "paste-mode", "Next paste mode", &["Shift+M"]),
    row(A::NextAnchor, "paste-anchor", "Next paste anchor", &["Shift+L"]),
    row(A::CopyApgcode, "copy-apgcode", "Copy as apgcode", &[]),
    row(A::Tile(2), "tile-with-gaps", "Fill with copies, two cells apart", &[]),
    row(A::Steps(1), "step-forward", "One step on", &["\\", "Tab"]),
    row(A::Steps(-1), "step-back", "One step back", &["|"]),
    row(A::StepSize(1), "double-step", "Double the step size", &["}"]),
    row(A::StepSize(-1), "halve-step", "Halve the step size", &["{"]),
    row(A::StopScript, "stop-script", "Stop the script", &[]),
    row(A::Information, "information", "Comments and population graph", &["I"]),
    row(A::RepeatTorus, "repeat-torus", "Repeat a torus", &[]),
    row(A::MoveTab(1), "move-tab-right", "Move tab right", &["Ctrl+Shift+PageDown"]),
    row(A::MoveTab(-1), "move-tab-left", "Move tab left", &["Ctrl+Shift+PageUp"]),
    row(A::Pin(None), "engine-automatic", "Engine: automatic", &[]),
    row(A::Pin(Some(EngineKind::Native)), "engine-cpu", "Engine: CPU", &[]),
    row(A::Pin(Some(EngineKind::OpenCl)), "engine-opencl", "Engine: OpenCL", &[]),
    row(A::Pin(Some(EngineKind::HashLife)), "engine-hashlife", "Engine: HashLife", &[]),
    row(A::FitSelection, "fit-selection", "Zoom to the selection", &["Shift+F"]),
    row(A::Middle, "middle", "Go to the middle, at 0, 0", MIDDLE),
    row(A::ZoomTo(1), "zoom-1", "Zoom to 1 pixel a cell", &["1"]),
    row(A::ZoomTo(2), "zoom-2", "Zoom to 2 pixels a cell", &["2"]),
    row(A::ZoomTo(4), "zoom-4", "Zoom to 4 pixels a cell", &["4"]),
    row(A::ZoomTo(8), "zoom-8", "Zoom to 8 pixels a cell", &["8"]),
    row(A::ZoomTo(16), "zoom-16", "Zoom to 16 pixels a cell", &["6"]),
    row(A::ZoomTo(32), "zoom-32", "Zoom to 32 pixels a cell", &["3"]),
    row(A::Pan(-1, 0), "pan-left", "Pan left", &["Left"]),
    row(A::Pan(1, 0), "pan-right", "Pan right", &["Right"]),
    row(A::Pan(0, -1), "pan-up", "Pan up", &["Up"]),
    row(A::Pan(0, 1), "pan-down", "Pan down", &["Down"]),
    row(A::Nudge(-1, 0), "move-left", "Move the cells ten left", &["Shift+Left"]),
    row(A::Nudge(1, 0), "move-right", "Move the cells ten right", &["Shift+Right"]),
    row(A::Nudge(0, -1), "move-up", "Move the cells ten up", &["Shift+Up"]),
    row(A::Nudge(0, 1), "move-down", "Move the cells ten down", &["Shift+Down"]),
];

/// Every row of the table, in the order of the menus.
pub fn rows() -> impl Iterator<Item = &'static ActionRow> {
    static ROWS: LazyLock<Vec<&ActionRow>> = LazyLock::new(|| {
        let mut rows = Vec::new();
        for (_, entries) in MENUS {
            collect_rows(entries, &mut rows);
        }
        collect_rows(OTHERS, &mut rows);
        rows
    });
    ROWS.iter().copied()
}

fn collect_rows(entries: &'static [MenuEntry], rows: &mut Vec<&'static ActionRow>) {
    for entry in entries {
        match entry {
            MenuEntry::Row(row) => rows.push(row),
            Submenu(_, entries) => collect_rows(entries, rows),
            Separator | MenuEntry::RecentFiles | MenuEntry::ScriptFiles => {}
        }
    }
}

impl Action {
    fn row(self) -> Option<&'static ActionRow> {
        rows().find(|row| row.action == self)
    }

    pub fn id(self) -> &'static str {
        self.row().map_or("", |row| row.id)
    }

    pub fn name(self) -> &'static str {
        self.row().map_or("", |row| row.name)
    }
}
