//! Everything that a key or a menu can do, with its name and keys, in one table. `handlers.rs` says what each does.

use egui::{Key, Modifiers};

use super::tool::Tool;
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
    Paste,
    NextPlacing,
    NextAnchor,
    SelectAll,
    Escape,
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
    RunOrPause,
    Step,
    StepBack,
    /// Goes on or back by so many steps of the step size.
    Steps(i8),
    /// Doubles the step size for 1, and halves it for -1.
    StepSize(i8),
    Reset,
    GoTo,
    Faster,
    Slower,
    EditRule,
    History,
    Identify,
    CopyApgcode,
    Census,
    /// Keeps to one engine, or with `None` lets the program choose.
    Pin(Option<EngineKind>),
    ZoomIn,
    ZoomOut,
    /// Zooms to so many pixels a cell.
    ZoomTo(u8),
    Fit,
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
    Commands,
}

/// A shortcut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Key(Modifiers, Key),
    /// Whichever keys type this on the user's keyboard.
    Typed(char),
}

/// One action in the table. Menus and tooltips show the first of its keys.
pub struct ActionRow {
    pub action: Action,
    pub name: &'static str,
    pub keys: &'static [Binding],
}

/// A menu's title, and its groups of rows.
pub type Menu = (&'static str, &'static [&'static [ActionRow]]);

const fn key(key: Key) -> Binding {
    Binding::Key(Modifiers::NONE, key)
}

const fn shift(key: Key) -> Binding {
    Binding::Key(Modifiers::SHIFT, key)
}

const fn ctrl(key: Key) -> Binding {
    Binding::Key(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> Binding {
    Binding::Key(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn row(action: Action, name: &'static str, keys: &'static [Binding]) -> ActionRow {
    ActionRow { action, name, keys }
}

/// This uses the Control key on a Mac too, where Cmd+Tab changes the program.
const CTRL_SHIFT: Modifiers = Modifiers::CTRL.plus(Modifiers::SHIFT);

/// The key that a Mac calls delete is Backspace everywhere else.
const IS_MAC: bool = cfg!(target_os = "macos");
const CLEAR_INSIDE: &[Binding] =
    if IS_MAC { &[key(Key::Backspace), key(Key::Delete)] } else { &[key(Key::Delete)] };
const CLEAR_OUTSIDE: &[Binding] =
    if IS_MAC { &[shift(Key::Backspace), shift(Key::Delete)] } else { &[shift(Key::Delete)] };
const STEP_BACK: &[Binding] = if IS_MAC { &[key(Key::B)] } else { &[key(Key::B), key(Key::Backspace)] };

/// The canvas watches this key too, since a comparison lasts while it is held.
pub const COMPARE_KEY: Key = Key::C;

use Action as A;
use Binding::Typed;

pub const MENUS: &[Menu] = &[
    (
        "File",
        &[
            &[
                row(A::New, "New empty universe", &[ctrl(Key::N)]),
                row(A::NewSoup, "New random soup", &[ctrl_shift(Key::N)]),
            ],
            &[
                row(A::Open, "Open…", &[ctrl(Key::O)]),
                row(A::OpenClipboard, "Open clipboard", &[ctrl_shift(Key::O)]),
                row(A::Library, "Browse the library", &[ctrl(Key::L)]),
            ],
            &[row(A::Save, "Save", &[ctrl(Key::S)]), row(A::SaveAs, "Save as…", &[ctrl_shift(Key::S)])],
            &[row(A::Export, "Export a picture or film…", &[ctrl(Key::E)])],
            &[
                row(A::Reload, "Reload from the file", &[]),
                row(A::FindFilm, "Find the film…", &[]),
                row(A::CloseTab, "Close tab", &[ctrl(Key::W)]),
                row(A::ReopenTab, "Reopen closed tab", &[ctrl_shift(Key::T)]),
            ],
            &[row(A::Quit, "Quit", &[ctrl(Key::Q)])],
        ],
    ),
    (
        "Edit",
        &[
            &[
                row(A::Undo, "Undo", &[ctrl(Key::Z), key(Key::Z)]),
                row(A::Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y), shift(Key::Z)]),
            ],
            &[
                row(A::Cut, "Cut", &[ctrl(Key::X)]),
                row(A::Copy, "Copy", &[ctrl(Key::C)]),
                row(A::CopyApgcode, "Copy as apgcode", &[]),
                row(A::CopyPicture, "Copy picture", &[ctrl_shift(Key::E)]),
                row(A::Paste, "Paste", &[ctrl(Key::V), key(Key::V)]),
                row(A::NextPlacing, "Next paste mode", &[shift(Key::M)]),
                row(A::NextAnchor, "Next paste anchor", &[shift(Key::L)]),
            ],
            &[
                row(A::Text, "Write in cells…", &[Binding::Key(Modifiers::ALT, Key::T)]),
                row(A::EditComments, "Name and comments…", &[]),
                row(A::Label, "Label the cell under the pointer…", &[shift(Key::T)]),
            ],
        ],
    ),
    (
        "Select",
        &[
            &[
                row(A::SelectAll, "Select all", &[ctrl(Key::A), key(Key::A)]),
                row(A::Shrink, "Shrink to fit", &[shift(Key::A)]),
                row(A::Escape, "Deselect or cancel", &[key(Key::Escape), key(Key::K)]),
            ],
            &[
                row(A::ClearInside, "Clear selection", CLEAR_INSIDE),
                row(A::ClearOutside, "Clear outside", CLEAR_OUTSIDE),
                row(A::RandomFill, "Random fill", &[ctrl(Key::Num5)]),
                row(A::Invert, "Invert", &[ctrl(Key::I)]),
                row(A::Tile(0), "Tile with its cells", &[]),
                row(A::Tile(2), "Tile with gaps", &[]),
                row(A::MakeTorus, "Make a torus of it", &[]),
            ],
            &[
                row(A::AdvanceInside, "Advance the selection", &[Binding::Key(Modifiers::CTRL, Key::Space)]),
                row(A::AdvanceOutside, "Advance all but the selection", &[shift(Key::Space)]),
            ],
            &[
                row(A::Turn(Turn::Clockwise), "Rotate clockwise", &[Typed('>')]),
                row(A::Turn(Turn::Anticlockwise), "Rotate anticlockwise", &[Typed('<')]),
                row(A::Turn(Turn::FlipLeftRight), "Flip left and right", &[key(Key::X)]),
                row(A::Turn(Turn::FlipTopBottom), "Flip top and bottom", &[key(Key::Y)]),
            ],
        ],
    ),
    (
        "Run",
        &[
            &[
                row(A::RunOrPause, "Run or pause", &[key(Key::Enter)]),
                row(A::Step, "Pause, then one generation on", &[key(Key::Space)]),
                row(A::StepBack, "One generation back", STEP_BACK),
                row(A::Reset, "Reset", &[ctrl(Key::R), key(Key::R)]),
                row(A::GoTo, "Go to generation…", &[ctrl(Key::G), shift(Key::N)]),
            ],
            &[row(A::Faster, "Faster", &[Typed('+'), Typed('=')]), row(A::Slower, "Slower", &[Typed('-')])],
            &[
                row(A::Steps(1), "One step on", &[Typed('\\')]),
                row(A::Steps(-1), "One step back", &[Typed('|')]),
                row(A::StepSize(1), "Double the step size", &[Typed('}')]),
                row(A::StepSize(-1), "Halve the step size", &[Typed('{')]),
            ],
            &[
                row(A::EditRule, "Set rule and grid", &[Binding::Key(Modifiers::ALT, Key::R)]),
                row(A::History, "History and marks", &[Binding::Key(Modifiers::ALT, Key::H)]),
                row(A::Identify, "Identify", &[key(Key::F6)]),
                row(A::Census, "Census", &[key(Key::F7)]),
            ],
        ],
    ),
    (
        "View",
        &[
            &[
                row(A::Fit, "Fit", &[key(Key::F)]),
                row(A::Follow, "Follow the pattern", &[key(Key::T), shift(Key::F)]),
                row(A::GoToCell, "Go to a cell…", &[ctrl_shift(Key::G)]),
                row(A::ZoomIn, "Zoom in", &[Typed(']')]),
                row(A::ZoomOut, "Zoom out", &[Typed('[')]),
            ],
            &[
                row(A::GridLines, "Grid lines", &[key(Key::L)]),
                row(A::Forecasts, "Neighbour counts", &[key(Key::N)]),
                row(A::Information, "Information and graph", &[key(Key::I)]),
            ],
            &[
                row(A::Plain, "Plain cells", &[key(Key::P)]),
                row(A::Filters, "All filters", &[Typed('0')]),
                row(A::NextLook(1), "Next look", &[Typed('.')]),
                row(A::NextLook(-1), "Previous look", &[Typed(',')]),
                row(A::CompareLooks, "Compare with the previous look", &[key(COMPARE_KEY)]),
                row(A::Surprise, "Surprise me", &[key(Key::S)]),
                row(A::KeepLook, "Keep this look…", &[]),
            ],
            &[
                row(A::Panels, "Panels", &[shift(Key::U)]),
                row(A::LightPanels, "Light panels", &[shift(Key::C)]),
                row(A::FullScreen, "Full screen", &[key(Key::F11)]),
            ],
        ],
    ),
    (
        "Motion",
        &[
            &[
                row(A::MotionStrip, "Motion strip", &[key(Key::M)]),
                row(A::KeyCamera, "Key the camera", &[shift(Key::K)]),
                row(A::SmoothFades, "Fade between generations", &[]),
            ],
            &[row(A::Record, "Record what I do", &[key(Key::F8)])],
            &[
                row(A::Show, "Show…", &[key(Key::F9)]),
                row(A::RepeatTorus, "Repeat a torus", &[]),
                row(A::DampFlashing, "Damp flashing", &[]),
            ],
        ],
    ),
    (
        "Tabs",
        &[
            &[
                row(
                    A::NextTab(1),
                    "Next tab",
                    &[Binding::Key(Modifiers::CTRL, Key::Tab), ctrl(Key::PageDown)],
                ),
                row(A::NextTab(-1), "Previous tab", &[Binding::Key(CTRL_SHIFT, Key::Tab), ctrl(Key::PageUp)]),
                row(A::MoveTab(1), "Move tab right", &[ctrl_shift(Key::PageDown)]),
                row(A::MoveTab(-1), "Move tab left", &[ctrl_shift(Key::PageUp)]),
            ],
            &[row(A::Duplicate, "Duplicate tab", &[ctrl(Key::D)])],
            &[
                row(A::SideBySide, "Side by side", &[ctrl(Key::Backslash)]),
                row(A::LinkCameras, "Link the cameras", &[]),
                row(A::LinkClocks, "Link the clocks", &[]),
            ],
        ],
    ),
    (
        "Scripts",
        &[&[
            row(A::RunScript, "Run a script file…", &[ctrl_shift(Key::R)]),
            row(A::RunClipboard, "Run the clipboard as a script", &[]),
            row(A::StopScript, "Stop the script", &[]),
            row(A::Console, "Lua console", &[ctrl(Key::J)]),
        ]],
    ),
    (
        "Help",
        &[&[row(A::Commands, "Commands and keys…", &[key(Key::H), key(Key::F1), ctrl(Key::K), Typed('?')])]],
    ),
];

/// The actions that are in the list of commands, but in no menu.
const OTHERS: &[ActionRow] = &[
    row(A::Use(Tool::Pencil), "Pencil", &[key(Key::F2)]),
    row(A::Use(Tool::Brush), "Brush", &[shift(Key::B)]),
    row(A::Use(Tool::Spray), "Spray", &[shift(Key::S)]),
    row(A::Use(Tool::Eraser), "Eraser", &[key(Key::E)]),
    row(A::Use(Tool::Line), "Line", &[shift(Key::I)]),
    row(A::Use(Tool::Rectangle), "Rectangle", &[shift(Key::R)]),
    row(A::Use(Tool::Ellipse), "Ellipse", &[shift(Key::E)]),
    row(A::Use(Tool::Flood), "Flood fill", &[key(Key::G)]),
    row(A::Use(Tool::Lasso), "Lasso", &[shift(Key::O)]),
    row(A::Use(Tool::Stamp), "Stamp", &[shift(Key::P)]),
    row(A::Use(Tool::Pick), "Pick up a state or a stamp", &[key(Key::F3)]),
    row(A::Use(Tool::Select), "Select and move", &[key(Key::F4)]),
    row(A::Use(Tool::Pan), "Pan", &[key(Key::F5)]),
    row(A::Pin(None), "Engine: automatic", &[]),
    row(A::Pin(Some(EngineKind::Native)), "Engine: CPU", &[]),
    row(A::Pin(Some(EngineKind::OpenCl)), "Engine: OpenCL", &[]),
    row(A::Pin(Some(EngineKind::HashLife)), "Engine: HashLife", &[]),
    row(A::ZoomTo(1), "Zoom to 1 pixel a cell", &[Typed('1')]),
    row(A::ZoomTo(2), "Zoom to 2 pixels a cell", &[Typed('2')]),
    row(A::ZoomTo(4), "Zoom to 4 pixels a cell", &[Typed('4')]),
    row(A::ZoomTo(8), "Zoom to 8 pixels a cell", &[Typed('8')]),
    row(A::ZoomTo(16), "Zoom to 16 pixels a cell", &[Typed('6')]),
    row(A::ZoomTo(32), "Zoom to 32 pixels a cell", &[Typed('3')]),
    row(A::Pan(-1, 0), "Pan left", &[key(Key::ArrowLeft)]),
    row(A::Pan(1, 0), "Pan right", &[key(Key::ArrowRight)]),
    row(A::Pan(0, -1), "Pan up", &[key(Key::ArrowUp)]),
    row(A::Pan(0, 1), "Pan down", &[key(Key::ArrowDown)]),
    row(A::Nudge(-1, 0), "Move the cells ten left", &[shift(Key::ArrowLeft)]),
    row(A::Nudge(1, 0), "Move the cells ten right", &[shift(Key::ArrowRight)]),
    row(A::Nudge(0, -1), "Move the cells ten up", &[shift(Key::ArrowUp)]),
    row(A::Nudge(0, 1), "Move the cells ten down", &[shift(Key::ArrowDown)]),
];

/// Every row of the table, in the order of the menus.
pub fn rows() -> impl Iterator<Item = &'static ActionRow> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten()).chain(OTHERS)
}

impl Action {
    pub fn name(self) -> &'static str {
        rows().find(|row| row.action == self).map_or("", |row| row.name)
    }

    /// A tooltip: `text`, followed by the action's key if it has one.
    pub fn with_shortcut(self, text: &str) -> String {
        let shortcut = self.shortcut();
        if shortcut.is_empty() { text.to_owned() } else { format!("{text}  ({shortcut})") }
    }

    /// The action's first key, as people write it. It is empty if there is none.
    pub fn shortcut(self) -> String {
        rows()
            .find(|row| row.action == self)
            .and_then(|row| row.keys.first())
            .map(ToString::to_string)
            .unwrap_or_default()
    }
}

impl std::fmt::Display for Binding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Typed(character) => write!(f, "{character}"),
            Self::Key(modifiers, key) => {
                let shortcut = egui::KeyboardShortcut::new(modifiers, key);
                let text = shortcut.format(&egui::ModifierNames::NAMES, IS_MAC);
                f.write_str(&text.replace("Backslash", "\\"))
            }
        }
    }
}
