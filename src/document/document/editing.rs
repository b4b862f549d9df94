//! The changes to a document, and undo.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Document;
use crate::document::undo::Part;
use crate::document::{Content, FileLink, Grouping, Operation, PieceId, Recording, Step, ViewChange};
use crate::formats::life_viewer::Label;
use crate::life::{Edit, Generation, Selection};
use crate::render::Look;
use crate::sim::{Change, History, HistoryBranch, Simulation, Snapshot, TimelineCopy};

impl Document {
    /// Makes an edit that one undo takes back. Returns a warning if cells were left out.
    pub fn edit(&mut self, operation: Operation) -> Result<Option<String>> {
        let selection = operation.new_selection();
        let warning = self.perform(operation)?;
        if let Some(area) = selection {
            self.view.selection = Some(Selection::from(area));
        }
        Ok(warning)
    }

    /// Places a piece, or places it anew. The first call for a piece is an edit like any other. Each later one takes
    /// the place of that edit, so the piece harms nothing on its way, and one undo takes all of it back.
    pub fn place_piece(&mut self, piece: PieceId, operation: Operation) -> Result<Option<String>> {
        let earlier = self.piece.clone().filter(|(known, _)| *known == piece);
        let simulation = self.simulation_mut()?;
        if earlier.is_some() {
            ensure!(simulation.is_placing(), "that piece has been put down");
            simulation.take_back_piece()?;
        }
        let outcome = self.perform_as_piece(operation.clone(), earlier.is_some());
        match (&outcome, earlier) {
            (Ok(_), _) => self.piece = Some((piece, operation)),
            // The new place was refused, so the piece goes back to the last one.
            (Err(_), Some((_, earlier))) => {
                self.perform_as_piece(earlier, true)?;
            }
            (Err(_), None) => {}
        }
        outcome
    }

    /// Takes a piece back as if it had never been placed. Nothing happens unless it is still the last edit.
    pub fn remove_piece(&mut self, piece: PieceId) -> Result<()> {
        let is_last = self.piece.as_ref().is_some_and(|(known, _)| *known == piece);
        let simulation = self.simulation_mut()?;
        if is_last && simulation.is_placing() {
            simulation.take_back_piece()?;
        }
        Ok(())
    }

    /// The cells as they would be if a piece had not been placed. The piece stays.
    pub fn cells_without_piece(&mut self, piece: PieceId) -> Result<Snapshot> {
        let is_placing = self.simulation_mut()?.is_placing();
        let Some((_, operation)) = self.piece.clone().filter(|(known, _)| is_placing && *known == piece)
        else {
            return self.present();
        };
        self.simulation_mut()?.take_back_piece()?;
        let cells = self.present();
        self.perform_as_piece(operation, true)?;
        cells
    }

    fn perform_as_piece(&mut self, operation: Operation, is_amendment: bool) -> Result<Option<String>> {
        self.catch_up();
        let before = self.simulation_mut()?.begin_piece();
        let outcome = self.perform(operation);
        let simulation = self.simulation_mut()?;
        simulation.end_piece(outcome.is_ok().then_some(before));
        if is_amendment {
            // Whatever the piece has replaced became a step when it was first placed.
            simulation.take_branches();
        }
        outcome
    }

    /// Ends a stroke of the pointer, so that the next one is an undo step of its own.
    pub fn end_stroke(&mut self) {
        self.if_cells(Simulation::end_stroke);
    }

    /// Makes edits of the program's own, as a show does. They are no unsaved work of the user's.
    pub fn stir(&mut self, edits: Vec<Edit>) -> Result<()> {
        let had_unsaved_edits = self.has_unsaved_edits();
        self.simulation_mut()?.edit(Change::edit(edits))?;
        if !had_unsaved_edits {
            self.mark_cells_saved();
        }
        Ok(())
    }

    /// Makes the present cells the start, and so gives back the memory of all that came before.
    pub fn forget_history(&mut self) -> Result<()> {
        self.simulation_mut()?.restart_history()
    }

    /// Makes the present cells the start of the history, under another number. One undo brings the old history back.
    pub fn set_generation(&mut self, generation: Generation) -> Result<()> {
        let present = self.present()?;
        present
            .rule
            .transition
            .check_renumbering(present.generation, generation)
            .map_err(anyhow::Error::msg)?;
        if generation == present.generation {
            return Ok(());
        }
        self.begin_whole_step();
        self.comments = self.comments().clone();
        self.simulation_mut()?.restart_as(History::new(Snapshot { generation, ..present }).into());
        self.mark_cells_unsaved();
        self.view.film_start = self.view.film_start.and(Some(generation));
        self.extend_whole_step();
        Ok(())
    }

    /// Counts the present cells as saved, for a copy whose cells are safe elsewhere.
    pub fn mark_cells_saved(&mut self) {
        if let Some(timeline) = self.timeline_mut() {
            timeline.mark_saved(timeline.history().now());
        }
    }

    /// Carries out an operation, and moves the labels along with the cells that it moves.
    fn perform(&mut self, operation: Operation) -> Result<Option<String>> {
        let lift = operation.lift();
        let warning = operation.perform(self.simulation_mut()?)?;
        if let Some(lift) = lift {
            let comments = Label::moved_in(self.comments(), |cell| lift.carried(cell));
            if comments != **self.comments() {
                self.simulation_mut()?.edit_further(Change::Comments(comments.into()))?;
            }
        }
        Ok(warning)
    }

    /// Changes one part of the view. A change of look is an undo step, and the other parts are not undone.
    pub fn change_view(&mut self, change: ViewChange, grouping: Grouping) {
        if let ViewChange::Look { look, has_filters } = &change {
            self.catch_up();
            let is_new = **look != self.view.look || *has_filters != self.view.has_filters;
            let goes_on = grouping == Grouping::SameStep && self.undo.ends_with_look();
            if is_new && !goes_on {
                self.push_step(vec![self.look_part()]);
            }
        }
        self.view.apply(change);
        self.follow_pace();
    }

    /// Notes that the window's changes to the view up to this one have been heard.
    pub fn note_view_serial(&mut self, serial: u64) {
        self.view_serial = self.view_serial.max(serial);
    }

    /// Passes the view's speed and step size on to the simulation.
    pub(super) fn follow_pace(&mut self) {
        if let Content::Cells(simulation) = &mut self.content {
            simulation.set_speed(self.view.speed, self.view.step_size);
        }
    }

    /// Keeps a new recording. Undo brings back the one that it replaces.
    pub fn set_recording(&mut self, recording: Recording) {
        self.catch_up();
        let earlier = self.recording.replace(recording);
        self.push_step(vec![Part::Recording(earlier)]);
    }

    /// Takes note of what the cells have done since the last call. A run or an edit that began in the past has replaced
    /// what came after, and if that held a drawing, this makes it a step.
    pub fn catch_up(&mut self) {
        let Ok(simulation) = self.simulation_mut() else { return };
        for HistoryBranch { from_depth, to_depth, replaced } in simulation.take_branches() {
            match replaced {
                Some(timeline) => {
                    self.undo.push(Step { depth: to_depth, parts: vec![self.cells_part(timeline)] })
                }
                None => self.undo.note_branch(from_depth),
            }
        }
        let topology = self.topology();
        if topology != self.topology {
            self.topology = topology;
            self.view.selection = None;
        }
    }

    pub fn can_undo(&self) -> bool {
        let history = self.history();
        self.undo.is_next_to_undo(history) || history.and_then(History::before_gesture).is_some()
    }

    pub fn can_redo(&self) -> bool {
        let history = self.history();
        self.undo.is_next_to_redo(history) || history.and_then(History::after_gesture).is_some()
    }

    /// Whether undo leads back to cells or a recording that something has replaced. No file holds those.
    pub fn has_replaced_work(&self) -> bool {
        self.undo.done().iter().any(Step::holds_work)
    }

    /// The look that this one was changed from.
    pub fn previous_look(&self) -> Option<&Arc<Look>> {
        self.undo.previous_look(&self.view.look)
    }

    pub fn undo(&mut self) -> Result<()> {
        self.catch_up();
        if self.undo.is_next_to_undo(self.history()) {
            if let Some(step) = self.undo.take_done() {
                let step = self.exchange(step);
                self.undo.keep_undone(step);
            }
        } else if let Content::Cells(simulation) = &mut self.content {
            simulation.undo()?;
        }
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.catch_up();
        if self.undo.is_next_to_redo(self.history()) {
            if let Some(step) = self.undo.take_undone() {
                let step = self.exchange(step);
                self.undo.keep_done(step);
            }
        } else if let Content::Cells(simulation) = &mut self.content {
            simulation.redo()?;
        }
        Ok(())
    }

    /// Takes on the parts of a step, and returns the step that leads back.
    fn exchange(&mut self, step: Step) -> Step {
        let parts = step.parts.iter().filter_map(|part| self.counterpart(part)).collect();
        let mut cells_stamp = None;
        for part in step.parts {
            match part {
                Part::Look { look, has_filters } => {
                    self.view.look = Arc::unwrap_or_clone(look);
                    self.view.has_filters = has_filters;
                }
                Part::Cells { timeline, comments, stamp } => {
                    if let Content::Cells(simulation) = &mut self.content {
                        simulation.restore(Arc::unwrap_or_clone(timeline));
                    }
                    self.comments = comments;
                    cells_stamp = Some(stamp);
                }
                Part::File { file, name } => {
                    self.file = file.map(|file| *file);
                    self.name = name;
                }
                Part::Recording(recording) => self.recording = recording,
            }
        }
        if let Some(stamp) = cells_stamp {
            // The file may have been written since these cells were set aside, and then it holds others.
            let is_outdated = |file: &FileLink| file.stamp != stamp || file.has_changed();
            if self.file.as_ref().is_some_and(is_outdated) {
                self.mark_cells_unsaved();
            }
        }
        Step { depth: self.depth(), parts }
    }

    /// The same part of this document, as it is now.
    fn counterpart(&self, part: &Part) -> Option<Part> {
        Some(match part {
            Part::Look { .. } => self.look_part(),
            Part::Cells { .. } => self.cells_part(self.simulation()?.timeline().copy(0)),
            Part::File { .. } => self.file_part(),
            Part::Recording(_) => Part::Recording(self.recording.clone()),
        })
    }

    fn look_part(&self) -> Part {
        Part::Look { look: Arc::new(self.view.look.clone()), has_filters: self.view.has_filters }
    }

    fn cells_part(&self, timeline: TimelineCopy) -> Part {
        let stamp = self.file.as_ref().and_then(|file| file.stamp);
        Part::Cells { timeline: Arc::new(timeline), comments: self.comments.clone(), stamp }
    }

    fn file_part(&self) -> Part {
        Part::File { file: self.file.clone().map(Box::new), name: self.name.clone() }
    }

    fn depth(&self) -> usize {
        self.history().map_or(0, History::depth)
    }

    fn push_step(&mut self, parts: Vec<Part>) {
        self.undo.push(Step { depth: self.depth(), parts });
    }

    pub(super) fn mark_cells_unsaved(&mut self) {
        if let Some(timeline) = self.timeline_mut() {
            timeline.mark_unsaved();
        }
    }

    /// Begins a step that may change anything, as the run of a script or a reload does. `adopt` and changes of view
    /// that are grouped with it then belong to that step.
    pub fn begin_whole_step(&mut self) {
        self.catch_up();
        let mut parts = vec![self.look_part(), self.file_part(), Part::Recording(self.recording.clone())];
        if let Content::Cells(simulation) = &mut self.content {
            // A fork holds a copy of the present cells, which spares undo a replay.
            let timeline = simulation.fork().timeline().copy(0);
            parts.push(self.cells_part(timeline));
        }
        self.push_step(parts);
    }

    /// Takes over the cells, the file, the name and the comments of a fork, as part of a whole step.
    pub fn adopt(&mut self, fork: Self) {
        let had_unsaved_edits = self.has_unsaved_edits();
        let histories = self.history().zip(fork.history());
        let starts_anew = histories.is_some_and(|(ours, theirs)| !theirs.has_start_of(ours));
        match (&mut self.content, fork.content) {
            (Content::Cells(simulation), Content::Cells(forked)) => simulation.adopt(*forked),
            (content, forked) => *content = forked,
        }
        self.file = fork.file;
        self.name = fork.name;
        self.comments = fork.comments;
        // Only undo leads back to the drawing now, so the tab must not close without a question.
        if starts_anew && had_unsaved_edits {
            self.mark_cells_unsaved();
        }
        self.topology = self.topology();
        self.follow_pace();
        self.extend_whole_step();
    }

    /// Makes all that the history has gained since `begin_whole_step` part of that step.
    pub(super) fn extend_whole_step(&mut self) {
        self.undo.extend_last(self.depth());
    }

    /// For a fork: starts from the present cells of another document, with its file, name and comments.
    pub fn restart_as(&mut self, mut other: Self) -> Result<()> {
        let start = other.present()?;
        self.simulation_mut()?.restart_from(start);
        self.comments = other.comments().clone();
        self.name = if other.is_project() { other.title() } else { other.name.clone() };
        // A save would leave a project without the history and the look that it has now.
        self.file = if other.is_project() { None } else { other.file };
        Ok(())
    }

    /// For a fork: starts from other cells, with no history.
    pub fn restart_from(&mut self, cells: Snapshot, is_saved: bool) -> Result<()> {
        self.comments = self.comments().clone();
        self.simulation_mut()?.restart_from(cells);
        if !is_saved {
            self.mark_cells_unsaved();
        }
        Ok(())
    }
}
