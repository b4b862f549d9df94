//! What each action does, what it needs, and whether it is on. `action.rs` has its name, its menu and its keys.
//!
//! The one `match` here covers every action, so an action without a handler does not compile.

use super::action::Action;
use super::action_states::ActionStates;
use super::canvas::Move;
use super::dialogs::{CommandList, CommentsForm, Dialog, LabelForm, ShortcutsForm, ShowForm};
use super::files::Purpose;
use super::parts::Parts;
use super::requests::WindowRequest;
use super::tool::Tool;
use crate::config::{Page, SettingsChange};
use crate::document::{Cue, DocumentId, Operation, Verb, View};
use crate::life::{DEAD, Generation, Marks, Rect, Rule, Selection, Soup, State, Turn};
use crate::media::GalleryChange;
use crate::picture::{Place, Viewport};
use crate::render::Torus;
use crate::sim::Speed;
use crate::workspace::{Command, Find, Links, Notice, Quit, Save, ScriptCommand, Status, Study, TabCommand};

/// What an action cannot do without. Each includes the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    /// No script is running. The action changes tabs, which a script is working on.
    NoScript,
    /// The active tab holds cells or a film.
    CellsOrFilm,
    Cells,
    /// Some cells are selected, or are in the hand.
    Selection,
}

/// What one action needs and does, and how its button looks, as things stand in this frame.
struct Handler {
    needs: Needs,
    run: Box<dyn FnOnce(&mut Parts)>,
    is_on: bool,
    /// Whether there is anything for it to do. If not, its button is grey.
    has_effect: bool,
}

impl Needs {
    fn runs(self, run: impl FnOnce(&mut Parts) + 'static) -> Handler {
        Handler { needs: self, run: Box::new(run), is_on: false, has_effect: true }
    }

    fn sends(self, command: Command) -> Handler {
        self.runs(|parts| parts.requests.command(command))
    }

    /// Sends a command to the active tab.
    fn tells_tab(self, command: TabCommand) -> Handler {
        self.runs(|parts| parts.requests.tab_command(command))
    }

    fn changes_view(self, change: impl FnOnce(&mut View) + 'static) -> Handler {
        self.runs(|parts| change(parts.canvas.view_mut()))
    }

    fn is_met_but_for_selection(self, parts: &Parts) -> bool {
        let pane = parts.status.active();
        let has_film = pane.photo.as_ref().is_some_and(|photo| photo.film.is_some());
        match self {
            Self::Nothing => true,
            _ if parts.scripts.is_running() => false,
            Self::NoScript => true,
            Self::CellsOrFilm => pane.cells.is_some() || has_film,
            Self::Cells | Self::Selection => pane.cells.is_some(),
        }
    }

    fn lacks_selection(self, parts: &Parts) -> bool {
        self == Self::Selection
            && parts.canvas.active().view.selection.is_none()
            && !parts.canvas.holds_piece()
    }
}

impl Handler {
    fn on_if(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    fn only_if(self, has_effect: bool) -> Self {
        Self { has_effect, ..self }
    }
}

pub fn states(parts: &Parts) -> ActionStates {
    ActionStates::new(|action| state(action, parts))
}

/// Whether the action is on, and whether it is possible.
fn state(action: Action, parts: &Parts) -> (bool, bool) {
    let Handler { needs, is_on, has_effect, .. } = handler(action, parts);
    (is_on, has_effect && needs.is_met_but_for_selection(parts) && !needs.lacks_selection(parts))
}

/// Carries out an action. The status may be a few frames old, so one that seems to have no effect is carried out all
/// the same.
pub fn perform(action: Action, parts: &mut Parts) {
    let Handler { needs, run, .. } = handler(action, parts);
    if !needs.is_met_but_for_selection(parts) {
        return;
    }
    if needs.lacks_selection(parts) {
        parts.notices.add(Notice::Done("Select some cells first: hold Shift and drag".to_owned()));
        return;
    }
    run(parts);
}

/// Carries out a key that a script has handed back, but only if that is possible while a script runs, although this
/// one may have ended by now. So a script cannot press Ctrl+S.
pub fn perform_for_script(action: Action, parts: &mut Parts) {
    let Handler { needs, run, .. } = handler(action, parts);
    if needs == Needs::Nothing {
        run(parts);
    }
}

fn handler(action: Action, parts: &Parts) -> Handler {
    use Needs::{Cells, CellsOrFilm, NoScript, Nothing};
    let status = &parts.status;
    let pane = status.active();
    let tab = pane.tab.id;
    let links = status.links;
    let view = &parts.canvas.active().view;
    let state = parts.canvas.toolbox().state;
    let states = pane.cells.as_ref().map_or(2, |cells| cells.rule.transition.states());
    let is_split = status.panes.len() > 1;
    let is_moving_photo = parts.canvas.active().is_moving_photo();
    let can_go_back = parts.canvas.holds_piece()
        || status.cells().is_none_or(|cells| cells.generation > *cells.timeline.start());
    match action {
        Action::New => NoScript.sends(Command::New),
        Action::NewSoup => NoScript.runs(new_soup),
        Action::Open => NoScript.runs(|parts| parts.requests.choose_path(Purpose::Open)),
        Action::OpenClipboard => {
            NoScript.runs(|parts| parts.requests.window(WindowRequest::Clipboard { as_new_tab: true }))
        }
        Action::Library => Cells.runs(|parts| {
            parts.layout.open_page(Page::Library);
            parts.layout.side.focus_library();
        }),
        Action::Save => NoScript.sends(Command::Save(Save::of(tab))),
        Action::SaveAs => NoScript.sends(Command::Save(Save::of(tab).under_new_name())),
        Action::Export => Nothing.runs(|parts| parts.layout.toggle_export()),
        Action::Reload => NoScript.sends(Command::Reload(tab)).only_if(pane.tab.file.is_some()),
        Action::FindFilm => NoScript
            .runs(move |parts| parts.requests.choose_path(Purpose::FindFilm(tab)))
            .only_if(pane.is_missing_film),
        Action::CloseTab => NoScript.sends(Command::Close { tab, discards: false }),
        Action::ReopenTab => NoScript.sends(Command::Reopen).only_if(status.can_reopen),
        Action::Quit => Nothing.sends(Command::Quit(Quit::default())),

        Action::Undo => NoScript.runs(undo).only_if(pane.can_undo),
        Action::Redo => NoScript.runs(redo).only_if(pane.can_redo),
        Action::Cut => on_selection(TabCommand::Cut),
        Action::Copy => on_selection(TabCommand::Copy),
        Action::CopyPost => Cells.runs(|parts| {
            let selection = take_selection(parts);
            parts.requests.tab_command(TabCommand::CopyPost(selection));
        }),
        Action::ClearHistory => Cells
            .runs(|parts| {
                let selection = take_selection(parts).unwrap_or(Rect::EVERYWHERE.into());
                parts.requests.edit(Operation::Within(selection, Verb::ClearTrails));
            })
            .only_if(pane.rule().transition.marks().is_some_and(Marks::is_by_parity)),
        Action::State(wanted) => Cells
            .runs(move |parts| paint_state(parts, wanted))
            .on_if(states > 2 && state == wanted)
            .only_if(u16::from(wanted) < states),
        Action::NextState(step) => {
            let next = (i32::from(state) - 1 + i32::from(step)).rem_euclid(i32::from(states) - 1) + 1;
            Cells.runs(move |parts| paint_state(parts, next as State)).only_if(states > 2)
        }
        Action::StateUnderPointer => Cells
            .runs(|parts| paint_state(parts, parts.canvas.hovered_state().unwrap_or(DEAD)))
            .only_if(states > 2),
        Action::SetGeneration => Cells.runs(|parts| {
            let generation = parts.status.cells().map(|cells| cells.generation).unwrap_or_default();
            parts.dialogs.open(Dialog::SetGeneration(String::new(), generation));
        }),
        Action::CopyApgcode => Cells.runs(|parts| study(parts, Study::Apgcode)),
        Action::CopyPicture => Nothing.runs(move |parts| {
            parts.requests.command(Command::CopyPicture(tab, Box::new(parts.export_source().still())));
        }),
        Action::Paste => {
            NoScript.runs(|parts| parts.requests.window(WindowRequest::Clipboard { as_new_tab: false }))
        }
        Action::NextPlacing => Cells.runs(|parts| parts.canvas.toolbox_mut().next_placing()),
        Action::NextAnchor => Cells.runs(|parts| parts.canvas.toolbox_mut().next_anchor()),
        Action::Text => Cells.runs(|parts| parts.dialogs.open(Dialog::Text(parts.status.active().rule()))),
        Action::EditComments => Cells.runs(edit_comments),
        Action::Label => Cells.runs(edit_label),

        Action::SelectAll => Cells.runs(select_all),
        Action::Shrink => on_selection(|selection| TabCommand::Select(Find::Shrunk(selection))),
        Action::Deselect => Cells
            .runs(|parts| {
                parts.canvas.let_go_of_piece();
                parts.canvas.view_mut().selection = None;
            })
            .only_if(view.selection.is_some() || parts.canvas.holds_piece()),
        Action::ClearAll => {
            Cells.tells_tab(TabCommand::Edit(Operation::Clear(pane.rule().topology.extent())))
        }
        Action::Escape => Nothing.runs(escape),
        Action::ClearInside => Needs::Selection.runs(clear_inside),
        Action::ClearOutside => {
            on_selection(|selection| TabCommand::Edit(Operation::clearing_outside(selection)))
        }
        Action::RandomFill => Needs::Selection.runs(fill_at_random),
        Action::Invert => within_selection(Verb::Invert(state)),
        Action::Tile(gap) => within_selection(Verb::Tile(gap.into())),
        Action::MakeTorus => within_selection(Verb::MakeTorus),
        Action::AdvanceOutside => within_selection(Verb::AdvanceOutside),
        Action::AdvanceInside => Needs::Selection.runs(|parts| lift_and_move(parts, Move::Step)),
        Action::Nudge(x, y) => Needs::Selection
            .runs(move |parts| lift_and_move(parts, Move::By(10 * i64::from(x), 10 * i64::from(y)))),
        Action::Turn(turn) => {
            let needs = if parts.canvas.toolbox().has_ghost() { Cells } else { Needs::Selection };
            needs.runs(move |parts| turn_cells(parts, turn))
        }
        Action::Use(tool) => {
            Cells.runs(move |parts| take_up(parts, tool)).on_if(parts.canvas.toolbox().tool == tool)
        }
        Action::NextTool => Cells.runs(|parts| take_up(parts, parts.canvas.toolbox().tool.next())),

        Action::RunOrPause if is_moving_photo => {
            NoScript.runs(|parts| parts.canvas.active_mut().play_or_pause_photo())
        }
        Action::Reset if is_moving_photo => NoScript.runs(|parts| parts.canvas.active_mut().reset_clock()),
        Action::RunOrPause => CellsOrFilm.runs(run_or_pause),
        Action::Step => CellsOrFilm.runs(|parts| step_on(parts, TabCommand::Step)),
        Action::StepBack => {
            CellsOrFilm.runs(|parts| step_back(parts, TabCommand::StepBack)).only_if(can_go_back)
        }
        Action::Steps(0..) => CellsOrFilm.runs(|parts| step_on(parts, TabCommand::LongStep)),
        Action::Steps(_) => {
            CellsOrFilm.runs(|parts| step_back(parts, TabCommand::LongStepBack)).only_if(can_go_back)
        }
        Action::Reset => CellsOrFilm.runs(|parts| {
            parts.canvas.active_mut().reset_clock();
            tell_cells_or_film(parts, TabCommand::Reset, Cue::Seek(0));
        }),
        Action::GoTo => Cells.runs(|parts| {
            let generation = parts.status.cells().map(|cells| cells.generation).unwrap_or_default();
            parts.dialogs.open(Dialog::GoTo(String::new(), generation));
        }),
        Action::Faster => Cells.changes_view(|view| view.speed = Speed::at(view.speed.notch() + 1)),
        Action::Slower => {
            Cells.changes_view(|view| view.speed = Speed::at(view.speed.notch().saturating_sub(1)))
        }
        Action::StepSize(0..) => {
            Cells.changes_view(|view| view.step_size = (2 * view.step_size).min(Generation::LATEST_START.0))
        }
        Action::StepSize(_) => Cells.changes_view(|view| view.step_size = view.step_size.div_ceil(2)),
        Action::EditRule => Cells.runs(|parts| {
            parts.layout.open_page(Page::Rule);
            parts.layout.side.focus_rule();
        }),
        Action::History => match with_or_without_marks(status) {
            Some(rule) => Cells.tells_tab(TabCommand::Edit(Operation::SetRule(rule))),
            None => Cells.runs(|_| {}).only_if(false),
        }
        .on_if(pane.rule().transition.marks().is_some()),
        Action::Identify => Cells.runs(|parts| {
            study(parts, Study::Identify);
            parts.layout.open_page(Page::Study);
        }),
        Action::Census => Cells.runs(|parts| {
            study(parts, Study::Census);
            parts.layout.open_page(Page::Study);
        }),
        Action::TryPlacements => {
            Cells.runs(|Parts { canvas, status, requests, .. }| canvas.try_placements(status, requests))
        }
        Action::Search => Cells.runs(|parts| parts.layout.open_page(Page::Search)),
        Action::Pin(kind) => Cells.tells_tab(TabCommand::Pin(kind)),

        Action::Fit => Nothing.runs(fit),
        Action::FitSelection => Needs::Selection.runs(|parts| {
            let area = take_selection(parts).map(|selection| selection.area);
            parts.canvas.view_mut().camera.look_at(area);
        }),
        Action::Middle => Cells.changes_view(|view| {
            let centre = [Place::at(0).moved(0.5); 2];
            view.camera.fly_to(Viewport { centre, ..view.camera.view });
        }),
        Action::Scroll(scrolling) => Nothing
            .runs(move |parts| parts.requests.setting(SettingsChange::Scrolling(scrolling)))
            .on_if(parts.settings.scrolling == scrolling),
        Action::Follow => {
            Cells.changes_view(|view| view.camera.is_following ^= true).on_if(view.camera.is_following)
        }
        Action::GoToCell => Cells.runs(|parts| parts.dialogs.open(Dialog::GoToCell(String::new()))),
        Action::ZoomIn => Nothing.changes_view(|view| view.camera.zoom_by(2.0, None)),
        Action::ZoomOut => Nothing.changes_view(|view| view.camera.zoom_by(0.5, None)),
        Action::ZoomTo(pixels) => Nothing.changes_view(move |view| view.camera.zoom_to(pixels.into())),
        Action::Pan(across, down) => Nothing.runs(move |parts| pan_or_nudge(parts, across, down)),
        Action::GridLines => {
            Cells.changes_view(|view| view.look.grid_lines ^= true).on_if(view.look.grid_lines)
        }
        Action::Forecasts => {
            Cells.runs(|parts| parts.canvas.has_forecasts ^= true).on_if(parts.canvas.has_forecasts)
        }
        Action::Information => Cells.runs(|parts| parts.layout.open_page(Page::Study)),
        Action::Plain => Cells
            .runs(|parts| parts.canvas.active_mut().is_plain ^= true)
            .on_if(parts.canvas.active().is_plain),
        Action::Filters => Nothing.changes_view(|view| view.has_filters ^= true).on_if(view.has_filters),
        Action::NextLook(step) => Nothing.runs(move |parts| next_look(parts, step)),
        Action::CompareLooks => Nothing.runs(|parts| parts.canvas.compare_looks()),
        Action::Surprise => Nothing.runs(|parts| parts.layout.side.look().surprise(&mut parts.requests)),
        Action::KeepLook => Nothing.runs(|parts| {
            let look = Box::new(parts.canvas.active().view.look.clone());
            parts.dialogs.open(Dialog::NameLook(GalleryChange::Keep(String::new(), look)));
        }),
        Action::Panels => Nothing.runs(|parts| parts.layout.is_shown ^= true).on_if(parts.layout.is_shown),
        Action::LightPanels => Nothing
            .runs(|parts| parts.requests.setting(SettingsChange::Light(!parts.settings.is_light)))
            .on_if(parts.settings.is_light),
        Action::FullScreen => Nothing.runs(|parts| parts.requests.window(WindowRequest::ToggleFullScreen)),

        Action::MotionStrip => Nothing.runs(toggle_timeline).on_if(view.is_timeline_open),
        Action::KeyCamera => Cells.runs(|parts| parts.canvas.active_mut().set_camera_keyframe()),
        Action::SmoothFades => {
            Cells.changes_view(|view| view.look.cells.smooth ^= true).on_if(view.look.cells.smooth)
        }
        Action::Record => Nothing.sends(Command::ToggleRecording).on_if(status.is_recording),
        Action::Show if status.show.is_some() => NoScript.sends(Command::EndShow).on_if(true),
        Action::Show => NoScript.runs(offer_show),
        Action::RepeatTorus => Cells
            .changes_view(|view| view.look.cells.repeats ^= true)
            .on_if(view.look.cells.repeats)
            .only_if(Torus::of(pane.rule().topology).is_some()),
        Action::DampFlashing => Nothing
            .runs(|parts| parts.requests.setting(SettingsChange::DampFlashing(!parts.damps_flashing())))
            .on_if(parts.damps_flashing()),

        Action::NextTab(step) => {
            Nothing.sends(Command::Activate(tab_beside(status, step))).only_if(status.tabs.len() > 1)
        }
        Action::MoveTab(step) => {
            NoScript.sends(Command::MoveTab(tab, place_beside(status, step))).only_if(status.tabs.len() > 1)
        }
        Action::Duplicate => NoScript.sends(Command::Duplicate(tab)),
        Action::SideBySide => NoScript.sends(Command::ToggleSplit).on_if(is_split),
        Action::LinkCameras => NoScript
            .sends(Command::SetLinks(Links { camera: !links.camera, ..links }))
            .on_if(links.camera)
            .only_if(is_split),
        Action::LinkClocks => Cells
            .sends(Command::SetLinks(Links { clock: !links.clock, ..links }))
            .on_if(links.clock)
            .only_if(is_split && status.panes.iter().all(|pane| pane.cells.is_some())),

        Action::RunScript => NoScript.runs(|parts| parts.requests.choose_path(Purpose::RunScript)),
        Action::RunClipboard => {
            NoScript.runs(|parts| parts.requests.window(WindowRequest::ClipboardForScript))
        }
        Action::StopScript => {
            Nothing.sends(Command::Script(ScriptCommand::Stop)).only_if(parts.scripts.is_running())
        }
        Action::Console => {
            Nothing.runs(|parts| parts.scripts.console.toggle()).on_if(parts.scripts.console.is_open)
        }

        Action::Welcome => Nothing.runs(|parts| {
            parts.welcome.is_open = true;
            parts.layout.is_shown = true;
        }),
        Action::Lesson => Cells.runs(toggle_lesson).on_if(parts.lesson.is_on()),
        Action::Manual => Nothing.runs(|parts| parts.dialogs.open(Dialog::Manual)),
        Action::Commands => Nothing.runs(list_commands),
        Action::Shortcuts => {
            Nothing.runs(|parts| parts.dialogs.open(Dialog::Shortcuts(ShortcutsForm::new())))
        }
        Action::About => Nothing.runs(|parts| parts.dialogs.open(Dialog::About)),
    }
}

fn take_up(parts: &mut Parts, tool: Tool) {
    parts.canvas.let_go_of_piece();
    parts.canvas.toolbox_mut().take_up(tool);
}

/// Chooses the state to paint, if the rule has it. A tool that does not paint gives way to the pencil.
fn paint_state(parts: &mut Parts, state: State) {
    if state == DEAD || u16::from(state) >= parts.status.active().rule().transition.states() {
        return;
    }
    parts.canvas.let_go_of_piece();
    let toolbox = parts.canvas.toolbox_mut();
    toolbox.state = state;
    if toolbox.has_ghost() || matches!(toolbox.tool, Tool::Eraser | Tool::Pick | Tool::Pan) {
        toolbox.take_up(Tool::Pencil);
    }
}

fn toggle_lesson(parts: &mut Parts) {
    if parts.lesson.is_on() {
        parts.lesson.end(&mut parts.canvas);
        return;
    }
    parts.lesson.begin(&mut parts.canvas);
    parts.welcome.close(&mut parts.requests);
    parts.layout.side.page = Page::Look;
    parts.layout.export.set_open(false);
}

fn list_commands(parts: &mut Parts) {
    let states = states(parts);
    let grid = parts.status.cells().map(|cells| cells.rule.topology);
    let looks = parts.layout.side.look().offered_looks(&parts.status);
    let list = CommandList::new(&states, looks, grid);
    parts.dialogs.open(Dialog::Commands(list));
}

/// Lets go of the piece and returns the selection. A piece that was lifted becomes the selection again.
fn take_selection(parts: &mut Parts) -> Option<Selection> {
    parts.canvas.let_go_of_piece();
    parts.canvas.active().view.selection.clone()
}

fn on_selection(command: impl FnOnce(Selection) -> TabCommand + 'static) -> Handler {
    Needs::Selection.runs(|parts| {
        if let Some(selection) = take_selection(parts) {
            parts.requests.tab_command(command(selection));
        }
    })
}

fn within_selection(verb: Verb) -> Handler {
    on_selection(move |selection| TabCommand::Edit(Operation::Within(selection, verb)))
}

/// Starts a study of the selection, or else of all the cells.
fn study(parts: &mut Parts, study: fn(Option<Selection>) -> Study) {
    let selection = take_selection(parts);
    parts.requests.command(Command::Study(parts.status.active_id(), study(selection)));
}

fn new_soup(parts: &mut Parts) {
    let soups = parts.layout.side.soups();
    let soup = soups.fresh_soup(&parts.status.active().rule());
    parts.requests.command(Command::NewSoup { soup, symmetry: soups.symmetry, runs: false });
}

fn undo(parts: &mut Parts) {
    parts.canvas.prepare_for_undo();
    parts.requests.tab_command(TabCommand::Undo);
}

fn redo(parts: &mut Parts) {
    parts.canvas.active_mut().expect_look();
    parts.requests.tab_command(TabCommand::Redo);
}

fn edit_comments(parts: &mut Parts) {
    match CommentsForm::new(parts.status.active().comments.clone()) {
        Ok(form) => parts.dialogs.open(Dialog::Comments(form)),
        Err(refusal) => parts.notices.add(Notice::Error(refusal)),
    }
}

fn edit_label(parts: &mut Parts) {
    let (cell, reach) = parts.canvas.label_place();
    parts.dialogs.open(Dialog::Label(LabelForm::new(&parts.status.active().comments, cell, reach)));
}

fn select_all(parts: &mut Parts) {
    parts.canvas.let_go_of_piece();
    parts.requests.tab_command(TabCommand::Select(Find::All));
}

/// Ends the first of these that there is: a script, the export sheet, what is in hand, a show, the wait for a result.
fn escape(parts: &mut Parts) {
    if parts.scripts.is_running() {
        parts.requests.script(ScriptCommand::Stop);
        return;
    }
    if parts.layout.is_exporting() {
        parts.layout.export.set_open(false);
        return;
    }
    parts.scripts.dismiss_message();
    let pane = parts.status.active();
    let is_waiting = pane.answers.identity.progress.is_some()
        || pane.cells.as_ref().is_some_and(|cells| cells.progress.is_some());
    if parts.status.show.is_some() {
        let has_let_go = parts.canvas.let_go();
        if !has_let_go {
            parts.requests.command(Command::EndShow);
        }
    } else if is_waiting {
        parts.requests.tab_command(TabCommand::Pause);
    } else {
        parts.notices.dismiss_all();
        let has_let_go = parts.canvas.let_go();
        if !has_let_go {
            parts.layout.is_shown = true;
        }
    }
}

fn clear_inside(parts: &mut Parts) {
    let had_piece = parts.canvas.delete_piece(&mut parts.requests);
    if had_piece {
        return;
    }
    if let Some(selection) = take_selection(parts) {
        parts.requests.edit(Operation::clearing(selection));
    }
}

fn fill_at_random(parts: &mut Parts) {
    let Some(selection) = take_selection(parts) else { return };
    let fresh = parts.layout.side.soups().fresh_soup(&parts.status.active().rule());
    let soup = Soup { area: selection.area, ..fresh };
    let state = parts.canvas.toolbox().state;
    parts.requests.edit(match selection.mask() {
        None => Operation::Fill(soup, state),
        Some(_) => Operation::Within(selection, Verb::Fill(soup, state)),
    });
}

fn lift_and_move(parts: &mut Parts, step: Move) {
    parts.canvas.grab_and_move(step, true, &parts.status, &mut parts.requests);
}

fn turn_cells(parts: &mut Parts, turn: Turn) {
    let has_piece = parts.canvas.move_piece(Move::Turn(turn), &parts.status, &mut parts.requests);
    if has_piece {
        return;
    }
    let has_ghost = parts.canvas.toolbox_mut().turn_ghost(turn);
    if has_ghost {
        return;
    }
    match &parts.canvas.active().view.selection {
        // A rectangle is turned where it is, with no copy of its cells.
        Some(selection) if selection.mask().is_none() => {
            parts.requests.edit(Operation::Turn(selection.area, turn))
        }
        _ => lift_and_move(parts, Move::Turn(turn)),
    }
}

fn pan_or_nudge(parts: &mut Parts, across: i8, down: i8) {
    const POINTS_PER_PRESS: f64 = 64.0;
    let step = Move::By(across.into(), down.into());
    let may_lift = parts.canvas.toolbox().tool.selects();
    if !parts.scripts.is_running() {
        let has_piece = parts.canvas.grab_and_move(step, may_lift, &parts.status, &mut parts.requests);
        if has_piece {
            return;
        }
    }
    let camera = &mut parts.canvas.view_mut().camera;
    camera.drag([across, down].map(|presses| -POINTS_PER_PRESS * camera.density * f64::from(presses)));
}

/// Whoever presses Play with a piece in the hand has finished placing, so the stamp is put away too.
fn run_or_pause(parts: &mut Parts) {
    let had_piece = parts.canvas.let_go_of_piece();
    if had_piece {
        parts.canvas.toolbox_mut().let_go();
        parts.canvas.view_mut().selection = None;
    }
    tell_cells_or_film(parts, TabCommand::RunOrPause, Cue::PlayOrPause);
}

/// If the panels are hidden, this brings them back with the timeline open.
fn toggle_timeline(parts: &mut Parts) {
    let pane = parts.canvas.active_mut();
    let was_visible = parts.layout.is_shown && pane.view.is_timeline_open;
    pane.set_timeline_open(!was_visible);
    parts.layout.is_shown = true;
}

fn tell_cells_or_film(parts: &mut Parts, for_cells: TabCommand, for_film: Cue) {
    let has_cells = parts.status.cells().is_some();
    parts.requests.tab_command(if has_cells { for_cells } else { TabCommand::Cue(for_film) });
}

/// A piece in the hand is stepped in place of the whole universe.
fn step_on(parts: &mut Parts, command: TabCommand) {
    let has_piece = parts.canvas.move_piece(Move::Step, &parts.status, &mut parts.requests);
    if !has_piece {
        tell_cells_or_film(parts, command, Cue::NextFrame);
    }
}

fn step_back(parts: &mut Parts, command: TabCommand) {
    let has_piece = parts.canvas.move_piece(Move::StepBack, &parts.status, &mut parts.requests);
    if !has_piece {
        tell_cells_or_film(parts, command, Cue::PreviousFrame);
    }
}

/// The tab's rule with History's marks, or without any if it has some.
fn with_or_without_marks(status: &Status) -> Option<Rule> {
    let Rule { transition, topology } = &status.cells()?.rule;
    let marks = if transition.marks().is_some() { None } else { Some(Marks::History) };
    Some(Rule { transition: transition.with_marks(marks).ok()?, topology: *topology })
}

fn fit(parts: &mut Parts) {
    let pane = parts.status.active();
    let cells = pane.cells.as_ref().and_then(|cells| cells.count.stats.bounds);
    let photo = pane.photo.as_ref().map(|photo| photo.area());
    parts.canvas.view_mut().camera.look_at(photo.or(cells).or(pane.rule().topology.grid()));
}

fn next_look(parts: &mut Parts, step: i8) {
    let is_gallery_shown = parts.layout.is_shown && parts.layout.side.gallery(&parts.status).is_some();
    let look = &parts.canvas.active().view.look;
    parts.layout.side.look().step(look, step, &parts.status, is_gallery_shown, &mut parts.requests);
}

fn offer_show(parts: &mut Parts) {
    let looks = parts.layout.side.look().offered_looks(&parts.status);
    let names = looks.map(|(name, _)| name.to_owned()).collect();
    let form =
        ShowForm::new(parts.settings.show.clone(), parts.damps_flashing(), names, parts.has_second_monitor);
    parts.dialogs.open(Dialog::Show(form));
}

/// The place so many tabs to the right of the active one, going round.
fn place_beside(status: &Status, step: i8) -> usize {
    (status.active_index() as isize + isize::from(step)).rem_euclid(status.tabs.len() as isize) as usize
}

fn tab_beside(status: &Status, step: i8) -> DocumentId {
    status.tabs[place_beside(status, step)].id
}
