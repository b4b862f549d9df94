//! Turns a command for one tab into calls on its document.

use anyhow::Result;

use super::{Event, TabCommand};
use crate::document::{self, Document, Operation};
use crate::life::Clip;

pub fn perform(document: &mut Document, command: TabCommand, events: &mut Vec<Event>) -> Result<()> {
    match command {
        TabCommand::RunOrPause => document.simulation_mut()?.run_or_pause(),
        TabCommand::Pause => document.simulation_mut()?.pause(),
        TabCommand::Step => document.simulation_mut()?.step()?,
        TabCommand::Undo => document.simulation_mut()?.undo()?,
        TabCommand::Redo => document.simulation_mut()?.redo()?,
        TabCommand::StepBack => document.simulation_mut()?.step_back()?,
        TabCommand::Reset => document.simulation_mut()?.reset()?,
        TabCommand::GoTo(generation) => document.simulation_mut()?.go_to(generation)?,
        TabCommand::Pin(kind) => document.simulation_mut()?.timeline_mut().pin(kind)?,
        TabCommand::SetView(view) => document.set_view(*view),
        TabCommand::Edit(operation) => {
            let selection = operation.new_selection();
            events.extend(document.edit(operation)?.map(Event::warning));
            events.extend(selection.map(|area| Event::Selected(document.id(), area)));
        }
        TabCommand::Copy(area) => events.push(Event::Copied(document::copy(document.universe()?, area)?)),
        TabCommand::Cut(area) => {
            let text = document::copy(document.universe()?, area)?;
            document.edit(Operation::Clear(area))?;
            events.push(Event::Copied(text));
        }
        TabCommand::Pick(area) => events.push(Event::Picked(
            Clip::new(document.universe()?.read(area)?, area).under(Some(document.rule().transition)),
        )),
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
