//! Hands each command to the part of the scene that carries it out.

use anyhow::Result;

use super::questions::Waiting;
use super::{Command, Opening, Scene};
use crate::life::Edit;

impl Scene {
    /// A command that fails changes nothing, and leaves an error among the events.
    pub fn execute(&mut self, command: Command) {
        let again = self.universe().backend().compute.is_some().then(|| command.clone());
        match (self.try_execute(command), again) {
            (Err(error), Some(again)) if self.leave_failed_device(&error) => self.execute(again),
            (Err(error), _) => self.report(&error),
            (Ok(()), _) => {}
        }
    }

    fn try_execute(&mut self, command: Command) -> Result<()> {
        if self.is_travelling() && waits_for_journey(&command) {
            self.arrive()?;
        }
        match command {
            Command::RunOrPause => self.run_or_pause(),
            Command::Pause => {
                self.rest();
                self.search = None;
            }
            Command::Step => self.step()?,
            Command::SetSpeed(speed) => self.set_speed(speed),
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::StepBack => self.step_back()?,
            Command::Reset => self.reset(),
            Command::GoTo(generation) => self.go_to(generation)?,

            Command::Paint(cells, blend) => self.paint(cells, blend)?,
            Command::EndStroke => self.gesture = None,
            Command::Place { cells, area, placing } => self.place(cells, area, placing)?,
            Command::Clear(area) => self.apply(vec![Edit::Clear(area)])?,
            Command::ClearOutside(area) => self.apply(area.outside().map(Edit::Clear).to_vec())?,
            Command::Fill(soup) => self.apply(vec![Edit::Soup(soup)])?,
            Command::Turn(area, turn) => self.turn(area, turn)?,
            Command::Move { area, corner } => self.move_cells(area, corner)?,
            Command::SetRule(rule) => self.set_rule(rule)?,
            Command::Pin(kind) => self.universe().pin(kind)?,

            Command::Copy(area) => self.copy(area)?,
            Command::Cut(area) => {
                self.copy(area)?;
                self.apply(vec![Edit::Clear(area)])?;
            }
            Command::Pick(area) => self.pick(area)?,
            Command::Paste(text) => self.paste(&text)?,
            Command::Identify(area) => self.start_search(area)?,

            Command::New(soup) => {
                let opening = Opening::of_soup(self.universe().rule(), soup)?;
                self.replace(opening, Vec::new())?;
            }
            Command::Open(path) => self.open(&path)?,
            Command::OpenText(text) => self.open_text(&text)?,
            Command::OpenDocument(document) => self.replace(Opening::of_document(*document), Vec::new())?,
            Command::Save => {
                // A question whose save was given up must not be answered by this one.
                self.waiting = None;
                self.save()?;
            }
            Command::SaveAs(path) => self.save_as(&path)?,
            Command::Quit => {
                if self.is_travelling() {
                    self.rest();
                }
                self.leave(Waiting::Quit)?;
            }
            Command::Answer(answer) => self.answer(answer)?,
            Command::Picture(command) => self.picture_command(*command)?,
        }
        Ok(())
    }
}

/// A journey through history ends first, unless the command changes where it goes or is the exit.
fn waits_for_journey(command: &Command) -> bool {
    use Command as C;
    !matches!(
        command,
        C::Pause | C::SetSpeed(_) | C::Undo | C::Redo | C::StepBack | C::Reset | C::GoTo(_) | C::Quit
    )
}
