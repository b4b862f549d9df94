//! Turns a command for one tab into calls on its document.

use anyhow::Result;

use super::{Event, Find, TabCommand};
use crate::analysis;
use crate::document::{self, Document, Operation, Verb};
use crate::life::{Clip, Generation, Selection};
use crate::render::Torus;

pub fn perform(document: &mut Document, command: TabCommand, events: &mut Vec<Event>) -> Result<()> {
    match command {
        TabCommand::RunOrPause => document.simulation_mut()?.run_or_pause(),
        TabCommand::Pause => document.simulation_mut()?.pause(),
        TabCommand::Step => document.simulation_mut()?.step()?,
        TabCommand::Undo => document.undo()?,
        TabCommand::Redo => document.redo()?,
        TabCommand::StepBack => document.simulation_mut()?.step_back()?,
        TabCommand::Steps(steps) => {
            let (size, simulation) = (document.view().step_size, document.simulation_mut()?);
            let now =
                simulation.progress().map_or(simulation.history().generation(), |progress| progress.goal).0;
            let first = simulation.history().start().generation.0;
            let goal = if steps < 0 {
                now.saturating_sub(size).max(first)
            } else {
                (now + size).min(now.max(Generation::LATEST_START.0))
            };
            match (size, steps) {
                (1, 0..) => simulation.step()?,
                (_, 0..) if simulation.is_running() => simulation.run_or_pause(),
                _ => simulation.go_to(Generation(goal))?,
            }
        }
        TabCommand::Reset => document.simulation_mut()?.reset()?,
        TabCommand::GoTo(generation) => document.simulation_mut()?.go_to(generation)?,
        TabCommand::Cue(cue) => document.cue(cue),
        TabCommand::Pin(kind) => document.simulation_mut()?.timeline_mut().pin(kind)?,
        TabCommand::SetView(view) => document.set_view(*view),
        TabCommand::Edit(mut operation) => {
            if let Some(torus) =
                Torus::of(document.rule().topology).filter(|_| document.view().look.cells.repeats)
            {
                operation = operation.onto(torus);
            }
            let selection = operation.new_selection();
            events.extend(document.edit(operation)?.map(Event::warning));
            events.extend(selection.map(|area| Event::Selected(document.id(), Some(area.into()))));
        }
        TabCommand::Copy(selection) => {
            events.push(Event::Copied(document::copy(document.universe()?, &selection)?))
        }
        TabCommand::Cut(selection) => {
            let text = document::copy(document.universe()?, &selection)?;
            document.edit(Operation::Within(selection, Verb::Clear))?;
            events.push(Event::Copied(text));
        }
        TabCommand::Pick(selection) => {
            let clip = Clip::new(document::read(document.universe()?, &selection)?, selection.area);
            events.push(Event::Picked(clip.under(Some(document.rule().transition))));
        }
        TabCommand::Select(find) => {
            let selection = match find {
                Find::Object(cell, old, how) => {
                    Selection::combined(old.as_ref(), document::object_at(document.universe()?, cell)?, how)?
                }
                Find::Shrunk(selection) => document::shrunk(document.universe()?, &selection)?,
            };
            events.push(Event::Selected(document.id(), selection));
        }
        TabCommand::Name(cell) => {
            let universe = document.timeline_mut().and_then(|timeline| timeline.universe_mut());
            events.push(Event::Named(
                cell,
                universe.map(|universe| analysis::object_at(universe, cell)).transpose()?.flatten(),
            ));
        }
        TabCommand::Paste(text) => {
            let (pasted, warnings) = document::paste(&text, document.rule().topology)?;
            events.push(Event::Pasted(Box::new(pasted)));
            events.extend(warnings.into_iter().map(Event::warning));
        }
        TabCommand::Anyway(command) => {
            document.simulation_mut()?.accept_risk(true);
            let outcome = perform(document, *command, events);
            document.simulation_mut()?.accept_risk(false);
            outcome?;
        }
    }
    Ok(())
}
