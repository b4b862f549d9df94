//! Turns a command for one tab into calls on its document.

use anyhow::Result;

use super::{Event, Find, TabCommand, ViewUpdate};
use crate::analysis;
use crate::document::{self, Document, Grouping, Operation, Verb, ViewChange};
use crate::life::Rect;
use crate::life::{Clip, Selection};
use crate::render::Torus;

pub fn perform(document: &mut Document, command: TabCommand, events: &mut Vec<Event>) -> Result<()> {
    match command {
        TabCommand::RunOrPause => document.run_or_pause(),
        TabCommand::Pause => document.pause(),
        TabCommand::Step => document.step()?,
        TabCommand::Undo => document.undo()?,
        TabCommand::Redo => document.redo()?,
        TabCommand::StepBack => document.step_back()?,
        TabCommand::LongStep => document.long_step()?,
        TabCommand::LongStepBack => document.long_step_back()?,
        TabCommand::Reset => document.reset()?,
        TabCommand::GoTo(generation) => document.go_to(generation)?,
        TabCommand::SetGeneration(generation) => document.set_generation(generation)?,
        TabCommand::Cue(cue) => document.cue(cue),
        TabCommand::Pin(kind) => document.pin(kind)?,
        TabCommand::ChangeView(ViewUpdate { changes, grouping, serial }) => {
            for change in changes {
                document.change_view(change, grouping);
            }
            document.note_view_serial(serial);
        }
        TabCommand::Edit(operation) => {
            let warning = document.edit(wrap_onto_torus(document, operation))?;
            if let Some(warning) = warning {
                events.push(Event::warning(warning));
            }
        }
        TabCommand::PlacePiece(piece, operation) => {
            let warning = document.place_piece(piece, wrap_onto_torus(document, operation))?;
            if let Some(warning) = warning {
                events.push(Event::warning(warning));
            }
        }
        TabCommand::RemovePiece(piece) => document.remove_piece(piece)?,
        TabCommand::Copy(selection) => {
            let text = document::copy(document.cells()?, &selection)?;
            events.push(Event::Copied(text));
        }
        TabCommand::CopyPost(selection) => {
            let (text, warnings) = document.post(selection)?;
            events.extend([Event::Copied(text), Event::done("Copied a post for the forum")]);
            events.extend(warnings.into_iter().map(Event::warning));
        }
        TabCommand::Cut(selection) => {
            let text = document::copy(document.cells()?, &selection)?;
            document.edit(Operation::Within(selection, Verb::Clear))?;
            events.push(Event::Copied(text));
        }
        TabCommand::Pick(selection) => {
            let cells = document::read(document.cells()?, &selection)?;
            let transition = document.rule().map(|rule| rule.transition);
            events.push(Event::Picked(Clip::new(cells, selection.area).under(transition)));
        }
        TabCommand::Select(find) => {
            let selection = match find {
                Find::Object(cell, old, how) => {
                    let object = document::object_at(document.cells()?, cell)?;
                    Selection::combined(old.as_ref(), object, how)?
                }
                Find::Shrunk(selection) => document::shrunk(document.cells()?, &selection)?,
                Find::All => document.cells()?.stats()?.bounds.map(Selection::from),
            };
            document.change_view(ViewChange::Selection(selection), Grouping::NewStep);
        }
        TabCommand::Name(cell) => {
            let object = match document.cells_so_far() {
                Some(universe) => analysis::object_at(universe, cell)?,
                None => None,
            };
            events.push(Event::Named(cell, object));
        }
        TabCommand::ReadState(cell) => {
            if let Some(universe) = document.cells_so_far() {
                let mut state = 0;
                universe.read(Rect::spanning(cell, cell))?.for_each_run(|run| state = run.state);
                events.push(Event::State(cell, state));
            }
        }
        TabCommand::Paste(text) => {
            let (pasted, warnings) = document::paste(&text, document.topology().unwrap_or_default())?;
            events.push(Event::Pasted(Box::new(pasted)));
            events.extend(warnings.into_iter().map(Event::warning));
        }
        TabCommand::Anyway(command) => {
            document.despite_risk(|document| perform(document, *command, events))?
        }
    }
    Ok(())
}

/// Where the look repeats a torus, an edit of any repeat is one of the torus.
fn wrap_onto_torus(document: &Document, operation: Operation) -> Operation {
    match document.topology().and_then(Torus::of) {
        Some(torus) if document.view().look.cells.repeats => operation.onto(torus),
        _ => operation,
    }
}
