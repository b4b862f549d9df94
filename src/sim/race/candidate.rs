//! One method's trials: when they start, pause and end.

use super::terms::{CANDIDATE_MEMORY_SHARE, EngineSource, Estimate, MIN_LEG_SECONDS, RunRequest};
use crate::engine::{Method, Result};
use crate::sim::Pace;
use crate::sim::policy::{
    GAINING_SPEED_UP, HOPELESS_SLOWDOWN, MIN_SPEED_UP, RETRY_GROWTH, RunState, TrialOutlook,
};
use crate::sim::stepper::Stepper;
use crate::task::clock;

/// A steady method needs a few legs to warm up and to let tiles fall asleep.
const MIN_STEADY_LEGS: u32 = 4;
/// A window does not stand still for longer than this for the sake of a trial, unless it does so anyway.
const MAX_LIVE_COPY_SECONDS: f64 = 0.25;

/// A method that does not hold the cells: what its trials have cost and shown, and the trial under way.
pub struct Candidate {
    pub method: Method,
    /// The time taken by all of its trials, with their copies, since it last held the cells.
    spent_seconds: f64,
    last_copy_seconds: f64,
    last_trial_seconds: f64,
    /// Its generations a second when it last lost, or 0 if it failed.
    last_rate: Option<f64>,
    /// It is left alone until the run has worked for this many seconds.
    due_seconds: f64,
    /// A copy of the cells on its engine.
    trial: Option<Stepper>,
}

/// What becomes of a trial, as judged before each of its legs.
enum TrialVerdict {
    Won,
    Lost,
    /// It keeps its cells and what it has learnt, and goes on in a later turn.
    Paused,
    Undecided,
}

impl Candidate {
    pub fn untried(method: Method) -> Self {
        Self {
            method,
            spent_seconds: 0.0,
            last_copy_seconds: 0.0,
            last_trial_seconds: 0.0,
            last_rate: None,
            due_seconds: MIN_LEG_SECONDS,
            trial: None,
        }
    }

    /// The method of `loser`, which has just lost the cells to `winner`.
    pub fn overtaken(loser: Stepper, winner: Method, worked_seconds: f64) -> Self {
        let method = loser.engine.method();
        Self {
            last_rate: Some(loser.rate()),
            due_seconds: RETRY_GROWTH * worked_seconds,
            // What it has learnt may yet carry it past a steady winner.
            trial: (method.learns() && !winner.learns()).then_some(loser),
            ..Self::untried(method)
        }
    }

    pub fn is_on_trial(&self) -> bool {
        self.trial.is_some()
    }

    pub fn abandon_trial(&mut self) {
        self.trial = None;
    }

    #[cfg(test)]
    pub fn make_due(&mut self) {
        self.due_seconds = 0.0;
    }

    /// Copies the cells for a trial, if one is due, could be won, and fits the allowance.
    pub fn start_trial_if_worthwhile(
        &mut self,
        current: &mut Stepper,
        source: &impl EngineSource,
        run: &RunState,
    ) {
        if self.is_on_trial() || run.worked_seconds < self.due_seconds {
            return;
        }
        self.due_seconds = RETRY_GROWTH * run.worked_seconds;
        let start = clock::now();
        match self.copy_if_worthwhile(current, source, run) {
            Ok(trial) => self.trial = trial,
            Err(_) => self.last_rate = Some(0.0),
        }
        self.last_copy_seconds = clock::seconds_since(start);
        self.spent_seconds += self.last_copy_seconds;
    }

    fn copy_if_worthwhile(
        &self,
        current: &mut Stepper,
        source: &impl EngineSource,
        run: &RunState,
    ) -> Result<Option<Stepper>> {
        let Estimate { copy_seconds, highest_rate } =
            source.estimate(self.method, current, run.worked_seconds)?;
        let outlook = match self.last_rate {
            Some(rate) if rate > MIN_SPEED_UP * run.rate => TrialOutlook::Gaining,
            Some(rate) if rate < run.rate / HOPELESS_SLOWDOWN => TrialOutlook::Hopeless,
            _ if self.method.learns() => TrialOutlook::Fair,
            _ => TrialOutlook::Measurable,
        };
        // A method that learns must get further than it did last time.
        let trial_seconds = if self.method.learns() { 2.0 * self.last_trial_seconds } else { 0.0 };
        let seconds = copy_seconds + trial_seconds.max(copy_seconds);
        let is_affordable = self.spent_seconds + seconds <= run.allowance(outlook);
        let could_win = highest_rate > MIN_SPEED_UP * run.rate;
        let keeps_window_live =
            run.pace == Pace::Batch || copy_seconds <= MAX_LIVE_COPY_SECONDS.max(4.0 / run.rate);
        if !(is_affordable && could_win && keeps_window_live) {
            return Ok(None);
        }
        let mut trial = source.copy(self.method, current)?;
        if self.method == Method::StreamLife || current.engine.method().learns() {
            trial.engine.limit_memory(CANDIDATE_MEMORY_SHARE);
        }
        Ok(Some(trial))
    }

    /// Runs the trial, if there is one, until it is decided or must pause. Returns its stepper if it has won.
    pub fn run_trial(&mut self, current: &Stepper, run: &RunState, request: RunRequest) -> Option<Stepper> {
        let RunRequest { goal, pace, cancel } = request;
        let mut trial = self.trial.take()?;
        let spent_before_turn = self.spent_seconds;
        let rate = loop {
            let has_used_turn =
                pace != Pace::Batch && self.spent_seconds - spent_before_turn >= pace.leg_seconds();
            match self.judge(&trial, current, run, request) {
                TrialVerdict::Won => return Some(trial),
                TrialVerdict::Lost => break trial.rate(),
                TrialVerdict::Undecided if !has_used_turn && !cancel.is_set() && trial.engine.is_ready() => {}
                TrialVerdict::Undecided | TrialVerdict::Paused => {
                    self.trial = Some(trial);
                    return None;
                }
            }
            let start = clock::now();
            let leg_seconds = (trial.seconds() / 4.0).max(MIN_LEG_SECONDS).min(pace.leg_seconds());
            let outcome = trial.leg(trial.generations_until(goal), pace, leg_seconds, cancel);
            self.spent_seconds += clock::seconds_since(start);
            if outcome.is_err() {
                break 0.0;
            }
        };
        self.last_rate = Some(rate);
        self.last_trial_seconds = trial.seconds();
        self.due_seconds = RETRY_GROWTH * run.worked_seconds;
        log::debug!(
            "{:?} made {rate:.0} generations a second against {:.0}, in {:.3} s",
            self.method,
            run.rate,
            trial.seconds()
        );
        None
    }

    fn judge(&self, trial: &Stepper, current: &Stepper, run: &RunState, request: RunRequest) -> TrialVerdict {
        let goal = request.goal;
        let learns = self.method.learns();
        // A steady method is only ever slowed by chance, so the better of its last legs counts.
        let rate = if learns { trial.latest_rate() } else { trial.rate() };
        let is_measured = trial.legs() >= if learns { 2 } else { MIN_STEADY_LEGS };
        let is_faster = is_measured && rate > MIN_SPEED_UP * run.rate;
        let has_arrived_first = trial.generation == goal && run.pace != Pace::Watched;
        let is_ahead = current.generation < trial.generation && trial.generation <= goal;
        if (is_faster || has_arrived_first) && is_ahead {
            return TrialVerdict::Won;
        }

        let seconds_left = trial.generations_until(goal) as f64 / rate;
        let current_seconds_left = current.generations_until(goal) as f64 / run.rate;
        let is_catching_up = is_faster && (run.pace == Pace::Watched || seconds_left < current_seconds_left);
        let outlook = outlook_of(trial, run);
        let is_over_allowance = self.spent_seconds > run.allowance(outlook);
        // A copy that took long is not thrown away on a glance.
        let has_had_fair_trial = is_measured && trial.seconds() >= self.last_copy_seconds / 8.0;
        let is_over =
            if learns { outlook == TrialOutlook::Hopeless && is_over_allowance } else { has_had_fair_trial };
        if trial.generation > goal || (is_over && !is_catching_up) {
            TrialVerdict::Lost
        } else if trial.generation == goal || (learns && is_over_allowance && !is_catching_up) {
            TrialVerdict::Paused
        } else {
            TrialVerdict::Undecided
        }
    }
}

/// The outlook of a method that learns, from its trial so far.
fn outlook_of(trial: &Stepper, run: &RunState) -> TrialOutlook {
    if trial.legs() == 0 {
        TrialOutlook::Unknown
    } else if !trial.is_learning() && trial.rate() < run.rate / HOPELESS_SLOWDOWN {
        TrialOutlook::Hopeless
    } else if trial.last_gain() > GAINING_SPEED_UP {
        TrialOutlook::Gaining
    } else {
        TrialOutlook::Fair
    }
}
