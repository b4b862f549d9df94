//! Moving a document through time. For a photo, the methods that move cells either fail or do nothing.

use std::time::Instant;

use anyhow::{Context as _, Result};

use super::Document;
use crate::engine::Cancel;
use crate::life::Generation;
use crate::sim::{Replay, Simulation};

impl Document {
    pub fn is_running(&self) -> bool {
        self.simulation().is_some_and(Simulation::is_running)
    }

    pub fn run(&mut self) {
        self.if_cells(Simulation::run);
    }

    /// Stops a run, and also the way to another generation.
    pub fn pause(&mut self) {
        self.if_cells(Simulation::pause);
    }

    pub fn run_or_pause(&mut self) {
        self.follow_film();
        self.if_cells(Simulation::run_or_pause);
    }

    /// Restarts the clock of a run whose tab has come back on screen, so that it does not make up for the time that
    /// it was hidden.
    pub fn resume(&mut self) {
        self.if_cells(Simulation::resume);
    }

    /// Stays where it is after a failure, until it is asked to move again.
    pub fn give_up(&mut self) {
        self.if_cells(Simulation::give_up);
    }

    /// Steps by one generation.
    pub fn step(&mut self) -> Result<()> {
        self.follow_film();
        self.simulation_mut()?.step()
    }

    pub fn step_back(&mut self) -> Result<()> {
        self.simulation_mut()?.step_back()
    }

    /// Steps by the view's step size. If that is more than a generation, a run only pauses.
    pub fn long_step(&mut self) -> Result<()> {
        let step_size = self.view.step_size;
        if step_size == 1 {
            return self.step();
        }
        if self.is_running() {
            self.run_or_pause();
            return Ok(());
        }
        let from = self.generation_ahead()?.0;
        let latest = from.max(Generation::LATEST_START.0);
        self.go_to(Generation((from + step_size).min(latest)))
    }

    pub fn long_step_back(&mut self) -> Result<()> {
        let first = self.start()?.generation.0;
        let goal = self.generation_ahead()?.0.saturating_sub(self.view.step_size);
        self.go_to(Generation(goal.max(first)))
    }

    /// The generation that it is on its way to, or else the present one.
    fn generation_ahead(&mut self) -> Result<Generation> {
        let simulation = self.simulation_mut()?;
        Ok(simulation.progress().map_or(simulation.history().generation(), |progress| progress.goal))
    }

    pub fn reset(&mut self) -> Result<()> {
        self.follow_film();
        self.simulation_mut()?.reset()
    }

    /// Sets out for a generation. It gets there by calls of `tick`.
    pub fn go_to(&mut self, generation: Generation) -> Result<()> {
        self.follow_film();
        self.simulation_mut()?.go_to(generation)
    }

    /// The cells of a film that starts at a generation: the way there from at least `lead_in` generations before, and
    /// the edits that the history holds after it.
    pub fn film_from(&self, start: Generation, lead_in: u128) -> Result<Replay> {
        let timeline = self.simulation().context("this tab holds no cells")?.timeline();
        let history = timeline.history();
        let (first, last) = history.generations().into_inner();
        let moment = history.find(start.clamp(first, last)).context("the film's start is out of reach")?;
        let later_changes = history.changes(moment, history.tip()).map(|(change, _)| change);
        let replay = timeline.replay_to(moment, lead_in).then_run(start.0.saturating_sub(last.0));
        Ok(replay.with_sequel(later_changes))
    }

    /// Has the cells move as those of the film do, while the timeline is open.
    fn follow_film(&mut self) {
        let generations = self.view.film_generations().filter(|_| self.view.is_timeline_open);
        self.if_cells(|simulation| simulation.set_film(generations));
    }

    /// Sets out for the generation that a linked tab shows, or for the nearest one that it can reach.
    pub fn follow(&mut self, generation: Generation) {
        self.if_cells(|simulation| simulation.follow(generation));
    }

    /// Runs so many generations before it returns.
    pub fn advance(&mut self, generations: u128) -> Result<()> {
        self.simulation_mut()?.advance(generations)
    }

    /// As `advance`, and returns the population of each new generation. Later runs go on counting, and so are slower.
    pub fn advance_counting(&mut self, generations: u128) -> Result<Vec<crate::life::Population>> {
        self.simulation_mut()?.advance_counting(generations)
    }

    /// As `advance`, with a checkpoint shortly before the end. A project that is saved then opens, with its trails,
    /// without doing the whole run again.
    pub fn advance_for_project(&mut self, generations: u128) -> Result<()> {
        let lead_in = self.lead_in().min(generations);
        if generations > lead_in {
            self.advance(generations - lead_in)?;
            self.checkpoint_if_due()?;
        }
        if lead_in > 0 {
            self.advance(lead_in)?;
        }
        Ok(())
    }

    /// Prepares for a script: each change is then made at once, no risk is asked about, and `cancel` stops a run.
    pub fn begin_batch(&mut self, cancel: Cancel) -> Result<()> {
        self.simulation_mut()?.begin_batch(cancel);
        Ok(())
    }

    /// Does at most one slice of a run, and says when there will be more.
    pub fn tick(&mut self) -> Result<Option<Instant>> {
        self.follow_film();
        match self.simulation_mut() {
            Ok(simulation) => simulation.tick(),
            Err(_) => Ok(None),
        }
    }

    /// Counts the cells and the selection for the status, unless the engine has no time to spare.
    pub fn count(&mut self) -> Result<()> {
        if let Ok(simulation) = self.simulation_mut() {
            simulation.count()?;
        }
        self.count_selection()
    }

    /// Does something that was refused for its `Risk`, now that the user has accepted that.
    pub fn despite_risk(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.if_cells(|simulation| simulation.accept_risk(true));
        let outcome = action(self);
        self.if_cells(|simulation| simulation.accept_risk(false));
        outcome
    }

    pub(super) fn if_cells(&mut self, action: impl FnOnce(&mut Simulation)) {
        if let Ok(simulation) = self.simulation_mut() {
            action(simulation);
        }
    }
}
