//! The actions that come to one command for the workspace.

use super::action::Action;
use crate::document::{Cue, Operation};
use crate::life::{Marks, Rule};
use crate::render::Torus;
use crate::workspace::{Command, Links, Quit, Save, Status, TabCommand};

pub fn command_for(action: Action, status: &Status) -> Option<Command> {
    let tab = status.active_id();
    if let Some(cue) = film_cue(action, status) {
        return Some(Command::Tab(tab, TabCommand::Cue(cue)));
    }
    let links = status.links;
    let place = |step: i8| {
        (status.active_index() as isize + isize::from(step)).rem_euclid(status.tabs.len() as isize) as usize
    };
    Some(match action {
        Action::New => Command::New,
        Action::Save => Command::Save(Save::of(tab)),
        Action::SaveAs => Command::Save(Save::of(tab).under_new_name()),
        Action::Reload => Command::Reload(tab),
        Action::CloseTab => Command::Close { tab, discards: false },
        Action::ReopenTab => Command::Reopen,
        Action::Quit => Command::Quit(Quit::default()),

        Action::NextTab(step) => Command::Activate(status.tabs[place(step)].id),
        Action::MoveTab(step) => Command::MoveTab(tab, place(step)),
        Action::Duplicate => Command::Duplicate(tab),
        Action::SideBySide => Command::ToggleSplit,
        Action::LinkCameras => Command::SetLinks(Links { camera: !links.camera, ..links }),
        Action::LinkClocks => Command::SetLinks(Links { clock: !links.clock, ..links }),

        Action::Undo => Command::Tab(tab, TabCommand::Undo),
        Action::Redo => Command::Tab(tab, TabCommand::Redo),
        Action::RunOrPause => Command::Tab(tab, TabCommand::RunOrPause),
        Action::Step => Command::Tab(tab, TabCommand::Step),
        Action::StepBack => Command::Tab(tab, TabCommand::StepBack),
        Action::Steps(steps) => Command::Tab(tab, TabCommand::Steps(steps)),
        Action::Reset => Command::Tab(tab, TabCommand::Reset),
        Action::History => {
            Command::Tab(tab, TabCommand::Edit(Operation::SetRule(with_or_without_marks(status)?)))
        }
        Action::Pin(kind) => Command::Tab(tab, TabCommand::Pin(kind)),
        _ => return None,
    })
}

pub fn film_cue(action: Action, status: &Status) -> Option<Cue> {
    status.active().photo.as_ref()?.film.as_ref().and(super::bars::film::cue_for(action))
}

fn with_or_without_marks(status: &Status) -> Option<Rule> {
    let Rule { transition, topology } = &status.cells()?.rule;
    let marks = transition.marks().xor(Some(Marks::History));
    Some(Rule { transition: transition.with_marks(marks).ok()?, topology: *topology })
}

/// As far as the workspace is concerned.
pub fn is_possible(action: Action, status: &Status) -> bool {
    match (action, status.cells()) {
        (_, None) if action.needs_cells() => film_cue(action, status).is_some(),
        (Action::Undo, Some(cells)) => cells.can_undo,
        (Action::Redo, Some(cells)) => cells.can_redo,
        (Action::StepBack | Action::Steps(..0), Some(cells)) => cells.generation > *cells.timeline.start(),
        (Action::History, _) => with_or_without_marks(status).is_some(),
        (Action::RepeatTorus, Some(cells)) => Torus::of(cells.rule.topology).is_some(),
        (Action::Reload, _) => status.active().tab.file.is_some(),
        (Action::ReopenTab, _) => status.can_reopen,
        (Action::NextTab(_) | Action::MoveTab(_), _) => status.tabs.len() > 1,
        (Action::LinkCameras, _) => status.panes.len() > 1,
        (Action::LinkClocks, _) => {
            status.panes.len() > 1 && status.panes.iter().all(|pane| pane.cells.is_some())
        }
        _ => true,
    }
}
