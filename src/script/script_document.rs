//! The cells of a layer, which its clones share: a document, and what Golly keeps beside one.

use anyhow::{Context as _, Result, ensure};

use super::algorithm::Algorithm;
use super::cell_array::CellArray;
use super::cell_buffer::CellBuffer;
use crate::document::{Content, Document, Operation};
use crate::engine::{Backend, Cancel};
use crate::life::{Generation, Pattern, Point, Rect, Rule, State};
use crate::sim::{CellReader, Snapshot, Universe};

/// Past so many changes or bytes, the history starts anew from the present cells.
const MAX_HISTORY_LENGTH: usize = 2000;
const MAX_HISTORY_BYTES: usize = 128 << 20;

/// A document as a script works on it, with Golly's algorithm, step and starting pattern.
///
/// Single cells go through a buffer, so the document may lack the latest of them. `for_reading` and `for_changing` put
/// them in first, and all use of the document's cells goes through one of the two. The history is cut when it grows
/// long, since a script may make millions of edits.
pub struct ScriptDocument {
    document: Document,
    buffer: CellBuffer,
    /// The document's rule, which `follow_rule` keeps up to date together with `reach` and `states`.
    rule: Rule,
    /// The cells that a script may use under the rule.
    reach: Rect,
    states: i64,
    /// Where a reset leads, if the history no longer holds that.
    start: Option<Snapshot>,
    /// The length and the memory of the user's own history, which count against no limit.
    inherited_length: usize,
    inherited_bytes: usize,
    backend: Backend,
    cancel: Cancel,
    is_ready: bool,
    /// Rises with every change.
    revision: u64,
    pub algorithm: Algorithm,
    /// A step is `base` to the power of `exponent` generations.
    pub base: u32,
    pub exponent: i32,
}

const NO_CELLS: &str = "this layer holds no cells";

fn reach_of(rule: &Rule) -> Rect {
    rule.topology.extent().intersection(Rect::WITHIN_REACH).unwrap_or(Rect::WITHIN_REACH)
}

impl ScriptDocument {
    pub fn new(document: Document, backend: &Backend, cancel: &Cancel) -> Self {
        // A file that is not read yet gives its rule later.
        let rule = document.rule().unwrap_or_default();
        let algorithm = Algorithm::of(&rule);
        let step = document.view().step_size;
        let is_power = |base: &u32| u128::from(*base).pow(step.ilog((*base).into())) == step;
        let base = match [algorithm.usual_base(), 2, 10].into_iter().find(is_power) {
            Some(base) => base,
            // Any other step is its own base, if it is small enough.
            None => step.try_into().unwrap_or(2),
        };
        Self {
            document,
            buffer: CellBuffer::default(),
            reach: reach_of(&rule),
            states: rule.transition.states().into(),
            rule,
            start: None,
            inherited_length: 0,
            inherited_bytes: 0,
            backend: backend.clone(),
            cancel: cancel.clone(),
            is_ready: false,
            revision: 0,
            algorithm,
            base,
            exponent: step.ilog(base.into()) as i32,
        }
    }

    /// Reads the file of a tab that has not been shown yet. It must come before any use of the cells.
    pub fn prepare(&mut self) -> Result<()> {
        if self.is_ready {
            return Ok(());
        }
        if matches!(self.document.content(), Content::Unread) {
            for warning in self.document.read()? {
                log::warn!("{}: {warning}.", self.document.label());
            }
            self.follow_rule();
        }
        self.document.begin_batch(self.cancel.clone())?;
        let timeline = self.document.timeline().context(NO_CELLS)?;
        self.inherited_length = timeline.history().length();
        self.inherited_bytes = timeline.history().memory();
        let pinned = timeline.backend().pinned.or(self.backend.pinned);
        self.document.set_backend(Backend { pinned, ..self.backend.clone() });
        self.is_ready = true;
        Ok(())
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The cells that a script can reach, and the number of states.
    pub fn reach_and_states(&self) -> (Rect, i64) {
        (self.reach, self.states)
    }

    pub fn has_states(&self) -> bool {
        self.rule.transition.states() > 2
    }

    pub fn step_size(&self) -> u128 {
        u128::from(self.base).saturating_pow(self.exponent.max(0) as u32).min(Generation::LATEST_START.0)
    }

    /// The document, for all but its cells, which may lack the latest `set`.
    pub fn peek(&self) -> &Document {
        &self.document
    }

    /// The document with all buffered writes in it. The caller must not change its cells.
    pub fn for_reading(&mut self) -> Result<&mut Document> {
        if self.buffer.has_changes() {
            let (erased, added) = std::mem::take(&mut self.buffer).into_changes();
            self.document.edit(Operation::Replace { erased, added })?;
            self.limit_history()?;
        }
        Ok(&mut self.document)
    }

    /// As `for_reading`, but it also drops the tiles that have been read, and counts a revision.
    pub fn for_changing(&mut self) -> Result<&mut Document> {
        self.for_reading()?;
        self.buffer = CellBuffer::default();
        self.revision += 1;
        Ok(&mut self.document)
    }

    pub fn universe(&mut self) -> Result<&mut dyn CellReader> {
        self.for_reading()?.cells()
    }

    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.universe()?.stats()?.bounds)
    }

    pub fn read(&mut self, area: Rect) -> Result<Pattern> {
        Ok(self.universe()?.read(area)?)
    }

    pub fn generation(&self) -> Generation {
        self.document.simulation().map(|simulation| simulation.history().generation()).unwrap_or_default()
    }

    #[inline]
    pub fn check_cell(&self, cell: Point) -> Result<()> {
        ensure!(
            self.rule.topology.extent().contains(cell),
            "the cell {}, {} is outside the grid",
            cell.x,
            cell.y
        );
        Ok(())
    }

    #[inline]
    pub fn check_state(&self, state: i64) -> Result<State> {
        let states = self.rule.transition.states();
        ensure!(
            (0..states.into()).contains(&state),
            "{} has states 0 to {}, and no {state}",
            self.rule,
            states - 1
        );
        Ok(state as State)
    }

    pub fn check(&self, array: &CellArray) -> Result<()> {
        for &(cell, state) in &array.cells {
            self.check_state(state.into())?;
            self.check_cell(cell)?;
        }
        Ok(())
    }

    pub fn get(&mut self, cell: Point) -> Result<State> {
        if let Some(state) = self.buffer.get(cell) {
            return Ok(state);
        }
        self.make_room()?;
        self.buffer.read(cell, |area| Ok(self.document.cells()?.read(area)?))
    }

    /// Sets one cell. The caller has checked the cell and the state.
    pub fn set(&mut self, cell: Point, state: State) -> Result<()> {
        self.make_room()?;
        self.buffer.set(cell, state);
        self.revision += 1;
        Ok(())
    }

    /// As `get`, but gives `None` if that would take the engine, or be an error.
    #[inline]
    pub fn get_from_buffer(&self, cell: Point) -> Option<State> {
        self.buffer.get(cell).filter(|_| self.reach.contains(cell))
    }

    /// As `set` with its checks. Returns false, and does nothing, if that would take the engine or be an error.
    #[inline]
    pub fn set_in_buffer(&mut self, cell: Point, state: i64) -> bool {
        let is_easy =
            self.reach.contains(cell) && (0..self.states).contains(&state) && !self.buffer.is_full();
        if is_easy {
            self.buffer.set(cell, state as State);
            self.revision += 1;
        }
        is_easy
    }

    fn make_room(&mut self) -> Result<()> {
        if self.buffer.is_full() {
            self.for_changing()?;
        }
        Ok(())
    }

    pub fn edit(&mut self, operation: Operation) -> Result<()> {
        self.for_changing()?.edit(operation)?;
        self.limit_history()
    }

    /// As in Golly, no time passes in an empty universe.
    pub fn advance(&mut self, generations: u128) -> Result<()> {
        if generations == 0 || self.bounds()?.is_none() {
            return Ok(());
        }
        let now = self.generation();
        ensure!(
            generations <= Generation::LATEST_START.0.saturating_sub(now.0),
            "that would pass generation 10^38"
        );
        if self.start.as_ref().is_some_and(|start| start.generation >= now) {
            self.start = None;
        }
        self.for_changing()?.advance(generations)?;
        self.limit_history()
    }

    /// What other cells become under this document's rule, from generation 0.
    pub fn evolved(&self, cells: Pattern, generations: u128) -> Result<Pattern> {
        let start = Snapshot::of_cells(self.rule.clone(), Generation::default(), cells);
        let mut universe = Universe::new(&Backend::default(), &start)?;
        universe.run(generations, &self.cancel)?;
        Ok(universe.read(Rect::EVERYWHERE)?)
    }

    /// As in Golly, a state that the new rule lacks becomes its highest.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == self.rule {
            return Ok(());
        }
        let highest = (rule.transition.states() - 1) as State;
        let lowered = match self.rule.transition.states_under(&rule.transition) {
            Some(_) => {
                let lower_states = std::array::from_fn(|state| highest.min(state as State));
                self.read(rule.topology.extent())?.mapped(&lower_states)
            }
            None => Pattern::default(),
        };
        self.edit(Operation::SetRule(rule))?;
        self.follow_rule();
        if !lowered.is_empty() {
            self.edit(Operation::Replace { erased: Pattern::default(), added: lowered })?;
        }
        Ok(())
    }

    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        if self.algorithm != algorithm {
            self.algorithm = algorithm;
            self.reset_step();
        }
    }

    /// Takes the cells, the file and the name of a document that has just been made.
    pub fn restart_as(&mut self, document: Document) -> Result<()> {
        self.buffer = CellBuffer::default();
        self.for_changing()?.restart_as(document)?;
        self.start = None;
        self.inherited_length = 0;
        self.inherited_bytes = 0;
        self.follow_rule();
        self.reset_step();
        Ok(())
    }

    pub fn reset(&mut self) -> Result<()> {
        let start = self.starting_cells()?;
        if start.generation != self.generation() {
            let history = self.document.history().context(NO_CELLS)?;
            let is_saved = self.start.is_none()
                && history.find(start.generation).is_some_and(|moment| history.is_saved_at(moment));
            self.restart_from(start, is_saved)?;
            self.start = None;
        }
        Ok(())
    }

    pub fn set_generation(&mut self, generation: Generation) -> Result<()> {
        let now = self.generation();
        ensure!(generation <= Generation::LATEST_START, "the generation must be at most 10^38");
        self.rule.transition.check_renumbering(now, generation).map_err(anyhow::Error::msg)?;
        if generation == now {
            return Ok(());
        }
        let start = self.starting_cells()?;
        let present = self.universe()?.snapshot()?;
        self.restart_from(Snapshot { generation, ..present }, false)?;
        self.start = Some(start).filter(|start| start.generation < now.min(generation));
        Ok(())
    }

    /// The cells that a reset leads to.
    fn starting_cells(&mut self) -> Result<Snapshot> {
        let first = self.for_reading()?.start()?.generation;
        if let Some(start) = &self.start {
            return Ok(start.clone());
        }
        let wanted = if first == self.generation() { None } else { Some(first) };
        let pattern = self.document.pattern(wanted)?;
        Ok(Snapshot::of_cells(pattern.rule, first, pattern.cells))
    }

    fn restart_from(&mut self, cells: Snapshot, is_saved: bool) -> Result<()> {
        self.for_changing()?.restart_from(cells, is_saved)?;
        self.inherited_length = 0;
        self.inherited_bytes = 0;
        self.follow_rule();
        Ok(())
    }

    /// Starts the history anew from the present cells if it has grown too long, and keeps the starting cells for a
    /// reset.
    fn limit_history(&mut self) -> Result<()> {
        let history = self.document.history().context(NO_CELLS)?;
        let is_short = history.length() <= self.inherited_length + MAX_HISTORY_LENGTH;
        if is_short && history.memory() <= self.inherited_bytes + MAX_HISTORY_BYTES {
            return Ok(());
        }
        let start = self.starting_cells()?;
        let present = self.universe()?.snapshot()?;
        self.start = Some(start).filter(|start| start.generation < present.generation);
        self.restart_from(present, false)
    }

    fn follow_rule(&mut self) {
        self.rule = self.document.rule().unwrap_or_default();
        self.reach = reach_of(&self.rule);
        self.states = self.rule.transition.states().into();
        if !self.algorithm.runs(&self.rule) {
            self.set_algorithm(Algorithm::of(&self.rule));
        }
    }

    fn reset_step(&mut self) {
        self.base = self.algorithm.usual_base();
        self.exponent = 0;
    }
}
