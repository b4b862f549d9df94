//! One method's trials: when they start, pause and end.

use super::terms::{CANDIDATE_MEMORY_SHARE, EngineSource, Estimate, MIN_LEG_SECONDS, RunRequest};
use super::trial_budget::{TrialBudget, TrialOutlook};
use crate::engine::{Method, Result};
use crate::sim::Pace;
use crate::sim::stepper::Stepper;
use crate::task::clock;

/// A candidate must be this many times as fast as the current method to replace it.
const MIN_SPEED_UP: f64 = 1.2;
/// A steady method needs a few legs to warm up and to let tiles fall asleep.
const MIN_STEADY_LEGS: u32 = 4;
const MIN_LEARNER_LEGS: u32 = 2;
const MIN_TRIAL_SECONDS: f64 = 0.003;
/// A window does not stand still for longer than this for the sake of a trial, unless it does so anyway.
const MAX_LIVE_COPY_SECONDS: f64 = 0.25;
/// No method is tried until the run has worked for this long.
const FIRST_TRIAL_SECONDS: f64 = 0.001;
/// A candidate is considered again once the time worked has grown by this factor.
const RETRY_GROWTH: f64 = 1.25;

/// A method that does not hold the cells: what its trials have cost and shown, and the trial under way.
pub struct Candidate {
    pub method: Method,
    /// The time taken by all of its trials, with their copies, since it last held the cells.
    spent_seconds: f64,
    last_trial_seconds: f64,
    /// Its generations a second when it last ran, or 0 if it failed.
    last_rate: Option<f64>,
    /// It is left alone until the run has worked for this many seconds.
    due_seconds: f64,
    trial: Option<MethodTrial>,
}

/// A copy of the cells on a candidate's engine.
struct MethodTrial {
    stepper: Stepper,
    /// The candidate's `spent_seconds` when this trial began.
    spent_at_start: f64,
    /// How long a steady method runs before it is judged.
    planned_seconds: f64,
}

/// What becomes of a trial, as judged before each of its legs.
enum TrialVerdict {
    Won,
    Lost {
        rate: f64,
    },
    /// It keeps its cells and what it has learnt, and goes on in a later turn.
    Paused,
    Undecided,
}

impl Candidate {
    pub fn untried(method: Method) -> Self {
        Self {
            method,
            spent_seconds: 0.0,
            last_trial_seconds: 0.0,
            last_rate: None,
            due_seconds: FIRST_TRIAL_SECONDS,
            trial: None,
        }
    }

    /// The method of `loser`, which has just lost the cells to `winner`.
    pub fn overtaken(loser: Stepper, winner: Method, worked_seconds: f64) -> Self {
        let method = loser.engine.method();
        let mut candidate = Self {
            last_rate: Some(loser.rate()),
            due_seconds: if method.learns() { 0.0 } else { RETRY_GROWTH * worked_seconds },
            ..Self::untried(method)
        };
        // What it has learnt may yet carry it past a steady winner.
        if method.learns() && !winner.learns() {
            candidate.trial = Some(MethodTrial { stepper: loser, spent_at_start: 0.0, planned_seconds: 0.0 });
        }
        candidate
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

    /// Counts time against this candidate's budget.
    pub fn charge(&mut self, seconds: f64) {
        self.spent_seconds += seconds;
    }

    /// Puts the next attempt off for long, after one that failed and wasted so many seconds.
    pub fn note_failed_start(&mut self, budget: &TrialBudget, wasted_seconds: f64) {
        self.last_rate = Some(0.0);
        self.due_seconds = 4.0 * budget.worked_seconds + 16.0 * wasted_seconds;
    }

    /// Copies the cells for a trial, if one is due, could be won, and fits the budget.
    pub fn start_trial_if_worthwhile(
        &mut self,
        current: &mut Stepper,
        source: &impl EngineSource,
        budget: &TrialBudget,
    ) -> Result<()> {
        let due_seconds = if self.was_faster(budget) { self.due_seconds / 2.0 } else { self.due_seconds };
        if budget.worked_seconds < due_seconds {
            return Ok(());
        }
        self.due_seconds = RETRY_GROWTH * budget.worked_seconds;

        let Estimate { copy_seconds, highest_rate } = source.estimate(self.method, current)?;
        let planned_seconds = if self.method.learns() {
            2.0 * self.last_trial_seconds
        } else {
            MIN_TRIAL_SECONDS.max(copy_seconds / 8.0)
        };
        let could_win = highest_rate > MIN_SPEED_UP * budget.current_rate;
        let keeps_window_live = budget.pace == Pace::Batch
            || copy_seconds <= MAX_LIVE_COPY_SECONDS.max(4.0 / budget.current_rate);
        let spent_after_copy = self.spent_seconds + copy_seconds;
        let spent_after_trial = spent_after_copy + planned_seconds.max(copy_seconds);
        let is_affordable = spent_after_trial <= self.allowed_seconds(budget)
            && spent_after_copy <= budget.trial_seconds_so_far(self.method, TrialOutlook::Unknown);

        if could_win && keeps_window_live && is_affordable {
            let mut stepper = source.copy(self.method, current)?;
            if current.engine.method().learns() {
                stepper.engine.limit_memory(CANDIDATE_MEMORY_SHARE);
            }
            self.trial = Some(MethodTrial { stepper, spent_at_start: self.spent_seconds, planned_seconds });
        }
        Ok(())
    }

    /// Whether this method, when it last ran, was clearly faster than the current one is now.
    fn was_faster(&self, budget: &TrialBudget) -> bool {
        self.last_rate.is_some_and(|rate| rate > MIN_SPEED_UP * budget.current_rate)
    }

    /// The seconds that all of its trials may take, going by the last one.
    fn allowed_seconds(&self, budget: &TrialBudget) -> f64 {
        if self.was_faster(budget) {
            budget.worked_seconds.max(budget.total_trial_seconds(TrialOutlook::Fair))
        } else if self.method.learns() && self.last_rate.is_some_and(|rate| budget.is_far_ahead_of(rate)) {
            budget.total_trial_seconds(TrialOutlook::Hopeless)
        } else {
            budget.total_trial_seconds(TrialOutlook::Fair)
        }
    }

    /// Runs the trial, if there is one, until it is decided or must pause. Returns its stepper if it has won.
    pub fn run_trial(
        &mut self,
        current: &Stepper,
        budget: &TrialBudget,
        request: RunRequest,
    ) -> Option<Stepper> {
        let mut trial = self.trial.take()?;
        let spent_before_turn = self.spent_seconds;
        let losing_rate = loop {
            let turn_seconds = self.spent_seconds - spent_before_turn;
            match self.judge(&trial, turn_seconds, current, budget, request) {
                TrialVerdict::Won => return Some(trial.stepper),
                TrialVerdict::Lost { rate } => break rate,
                TrialVerdict::Paused => {
                    self.trial = Some(trial);
                    return None;
                }
                TrialVerdict::Undecided => {}
            }
            if self.run_leg(&mut trial, request).is_err() {
                break 0.0;
            }
        };
        self.note_loss(&trial, losing_rate, budget);
        None
    }

    /// Judges a trial that has had `turn_seconds` in this turn.
    fn judge(
        &self,
        trial: &MethodTrial,
        turn_seconds: f64,
        current: &Stepper,
        budget: &TrialBudget,
        request: RunRequest,
    ) -> TrialVerdict {
        let RunRequest { goal, pace, cancel } = request;
        let stepper = &trial.stepper;
        let learns = self.method.learns();
        // A steady method is only ever slowed by chance, so the better of its last legs counts.
        let rate = if learns { stepper.latest_rate() } else { stepper.rate() };
        let min_legs = if learns { MIN_LEARNER_LEGS } else { MIN_STEADY_LEGS };
        let is_measured = stepper.legs() >= min_legs;

        let is_faster = is_measured && rate > MIN_SPEED_UP * budget.current_rate;
        let has_arrived_first = stepper.generation == goal && budget.forecast_seconds > MIN_TRIAL_SECONDS;
        let is_ahead = current.generation < stepper.generation && stepper.generation <= goal;
        if (is_faster || has_arrived_first) && is_ahead {
            return TrialVerdict::Won;
        }

        let seconds_left = stepper.generations_until(goal) as f64 / rate;
        let current_seconds_left = current.generations_until(goal) as f64 / budget.current_rate;
        let is_catching_up = is_faster && (pace == Pace::Watched || seconds_left < current_seconds_left);
        let outlook = TrialOutlook::of_learner(stepper, budget);
        let is_over = if learns {
            outlook == TrialOutlook::Hopeless && self.spent_seconds > budget.total_trial_seconds(outlook)
        } else {
            let has_run_as_planned = is_measured && stepper.seconds() >= trial.planned_seconds;
            let max_seconds = 2.0 * budget.total_trial_seconds(TrialOutlook::Fair).max(budget.worked_seconds);
            has_run_as_planned || (stepper.legs() > 0 && self.spent_seconds > max_seconds)
        };
        if (is_over && !is_catching_up) || stepper.generation > goal {
            return TrialVerdict::Lost { rate };
        }

        let has_used_turn = pace != Pace::Batch && turn_seconds >= pace.leg_seconds();
        let allowed_seconds =
            budget.total_trial_seconds(outlook).min(budget.trial_seconds_so_far(self.method, outlook));
        let waits_for_budget = learns && !is_catching_up && self.spent_seconds > allowed_seconds;
        let must_pause = has_used_turn
            || waits_for_budget
            || stepper.generation == goal
            || !stepper.engine.is_ready()
            || cancel.is_set();
        if must_pause { TrialVerdict::Paused } else { TrialVerdict::Undecided }
    }

    fn run_leg(&mut self, trial: &mut MethodTrial, request: RunRequest) -> Result<u128> {
        let RunRequest { goal, pace, cancel } = request;
        let trial_seconds = if self.method.learns() { self.spent_seconds } else { trial.planned_seconds };
        let leg_seconds = (trial_seconds / 4.0).max(MIN_LEG_SECONDS).min(pace.leg_seconds());
        let start = clock::now();
        let outcome = trial.stepper.leg(trial.stepper.generations_until(goal), pace, leg_seconds, cancel);
        self.charge(clock::seconds_since(start));
        outcome
    }

    /// Records a lost trial. The further behind a steady method was, the longer it waits for the next.
    fn note_loss(&mut self, trial: &MethodTrial, rate: f64, budget: &TrialBudget) {
        self.last_rate = Some(rate);
        self.last_trial_seconds = self.spent_seconds - trial.spent_at_start;
        self.due_seconds = if self.method.learns() {
            budget.worked_seconds
        } else {
            let growth = (budget.current_rate / rate / 4.0).clamp(RETRY_GROWTH, 3.0);
            growth * budget.worked_seconds + 4.0 * self.last_trial_seconds
        };
        log::debug!(
            "{:?} made {rate:.0} generations a second against {:.0}, in {:.3} s",
            self.method,
            budget.current_rate,
            self.last_trial_seconds
        );
    }
}
