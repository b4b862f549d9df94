//! Moves the cells between methods of stepping, as `policy` says.

mod candidate;
mod terms;

use super::Pace;
use super::policy::RunState;
use super::stepper::Stepper;
use crate::engine::Method;
use candidate::Candidate;
use terms::{CANDIDATE_MEMORY_SHARE, MIN_LEG_SECONDS};
pub use terms::{EngineSource, Estimate, RunRequest};

/// Tries other methods of stepping beside the current one, and switches to one that is clearly faster.
///
/// Nothing tells regular patterns from chaos, or a strong GPU from a weak one, as well as running them. So now
/// and then a candidate method runs a copy of the cells. The policy limits the time that this may take.
///
/// The owner keeps the current `Stepper`. Before each leg it calls `give_turns`, and after it `add_work`. Trials
/// hold copies of the cells, so the owner must start a new race whenever it edits the cells or changes the rule.
///
/// A method that *learns*, such as HashLife, gets faster as it runs, so its trial is paused and resumed. Any other
/// method is *steady*, and one short trial measures it.
#[derive(Default)]
pub struct Race {
    /// The time spent by the methods that have held the cells. Trials are scheduled by it, not by the wall clock.
    worked_seconds: f64,
    candidates: Vec<Candidate>,
}

impl Race {
    /// Records time that the current method spent on stepping.
    pub fn add_work(&mut self, seconds: f64) {
        self.worked_seconds += seconds;
    }

    pub fn has_trial(&self) -> bool {
        self.candidates.iter().any(Candidate::is_on_trial)
    }

    /// Pretends that the run has gone on for long enough to afford any trial.
    #[cfg(test)]
    pub fn afford_trials(&mut self) {
        self.worked_seconds = 1e3;
        for candidate in &mut self.candidates {
            candidate.make_due();
        }
    }

    /// How long the current method's next leg should take. Legs are short at first, so that a bad first choice of
    /// method is soon mended.
    pub fn leg_seconds(&self, pace: Pace) -> f64 {
        (self.worked_seconds / 4.0).max(MIN_LEG_SECONDS).min(pace.leg_seconds())
    }

    /// Lets each of `methods` start or continue a trial, as far as its allowance goes.
    ///
    /// Returns whether one of them has replaced `current`, which is then at a later generation.
    pub fn give_turns(
        &mut self,
        current: &mut Stepper,
        methods: &[Method],
        source: &impl EngineSource,
        request: RunRequest,
    ) -> bool {
        self.candidates.retain(|candidate| methods.contains(&candidate.method));
        if !current.has_rate() {
            return false;
        }
        let current_method = current.engine.method();
        for &method in methods.iter().filter(|&&method| method != current_method) {
            if let Some(winner) = self.give_turn(method, current, source, request) {
                self.switch_to(winner, current);
                return true;
            }
        }
        false
    }

    /// Returns the method's stepper if it has won.
    fn give_turn(
        &mut self,
        method: Method,
        current: &mut Stepper,
        source: &impl EngineSource,
        request: RunRequest,
    ) -> Option<Stepper> {
        // To save memory, only one steady method may be on trial at a time.
        let is_steady_trial = |other: &Candidate| other.is_on_trial() && !other.method.learns();
        let may_start = method.learns() || !self.candidates.iter().any(is_steady_trial);
        let current_learns = current.engine.method().learns();
        let run = RunState {
            worked_seconds: self.worked_seconds,
            rate: current.rate(),
            forecast_seconds: current.forecast_seconds(request.goal),
            is_learning: current.is_learning(),
            pace: request.pace,
        };
        let candidate = self.candidate(method);
        if may_start {
            candidate.start_trial_if_worthwhile(current, source, &run);
        }
        let winner = candidate.run_trial(current, &run, request);
        if method.learns() && current_learns {
            let memory_share = if candidate.is_on_trial() { 1.0 - CANDIDATE_MEMORY_SHARE } else { 1.0 };
            current.engine.limit_memory(memory_share);
        }
        winner
    }

    /// The record of a method, which is made when it is first asked for.
    fn candidate(&mut self, method: Method) -> &mut Candidate {
        let index = match self.candidates.iter().position(|candidate| candidate.method == method) {
            Some(index) => index,
            None => {
                self.candidates.push(Candidate::untried(method));
                self.candidates.len() - 1
            }
        };
        &mut self.candidates[index]
    }

    /// Puts `winner` in the place of `current`, whose method becomes a candidate. All other trials end.
    fn switch_to(&mut self, mut winner: Stepper, current: &mut Stepper) {
        let new_method = winner.engine.method();
        let old_method = current.engine.method();
        log::debug!("{new_method:?} takes over at generation {}", winner.generation.0);
        winner.engine.limit_memory(1.0);
        self.worked_seconds += winner.seconds();
        let loser = std::mem::replace(current, winner);

        self.candidates.retain(|candidate| candidate.method != old_method && candidate.method != new_method);
        for candidate in &mut self.candidates {
            candidate.abandon_trial();
        }
        self.candidates.push(Candidate::overtaken(loser, new_method, self.worked_seconds));
    }
}
