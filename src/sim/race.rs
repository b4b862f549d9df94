//! When HashLife and the engines of tiles get to race each other.
//!
//! Nothing tells regular patterns from chaos as well as running them. So now and then a challenger runs a
//! copy of the cells, and takes over if it is clearly faster. Each trial lasts twice as long as the one
//! before, since HashLife may be slow until it has seen enough, and all of them get a small share of the time.

use std::time::Instant;

use super::Pace;
use super::stepper::Stepper;
use crate::engine::{Cancel, Result};
use crate::life::Generation;

const SHARE: f64 = 0.03;
const SHORTEST_TRIAL: f64 = 0.001;
/// A challenger must be this many times as fast.
const MARGIN: f64 = 1.5;
/// Soups speed up as they settle, so a forecast of the time to come counts for little.
const TRUST_IN_FORECASTS: f64 = 0.1;

/// To move a tile from one engine to another.
const SECONDS_A_TILE: f64 = 1.5e-6;
/// A window does not stand still for longer than this for the sake of a trial.
const LONGEST_LIVE_COPY: f64 = 0.25;

#[derive(Default)]
pub struct EngineRace {
    budget: TrialBudget,
    trial: Option<Trial>,
}

/// Another engine, running a copy of the cells.
struct Trial {
    challenger: Stepper,
    generation: Generation,
    /// In seconds of the challenger's work.
    length: f64,
    spent: f64,
}

impl EngineRace {
    /// Notes work by the engine in use, which pays for trials.
    pub fn add_work(&mut self, seconds: f64) {
        self.budget.worked += seconds;
    }

    pub fn end_trial(&mut self) {
        self.trial = None;
    }

    /// The length of a new trial, if one can be afforded now.
    pub fn trial_due(&mut self, holder: &mut Stepper, wanted: u128, pace: Pace) -> Option<f64> {
        let rate = holder.rates()[1];
        let to_come = if pace == Pace::Watched { 0.0 } else { wanted as f64 };
        // Counting HashLife's tiles takes time too.
        self.budget.next_trial(rate, to_come, 0.0).filter(|_| self.trial.is_none())?;
        let start = Instant::now();
        let copying = SECONDS_A_TILE * holder.engine.expanded_tiles();
        let is_bearable = pace == Pace::Batch || copying <= LONGEST_LIVE_COPY;
        let length = self.budget.next_trial(rate, to_come, copying).filter(|_| is_bearable);
        self.budget.on_trials += start.elapsed().as_secs_f64();
        length
    }

    /// `since` is when the setting up of the challenger began. One that could not be set up has simply lost.
    pub fn start_trial(
        &mut self,
        challenger: Result<Stepper>,
        generation: Generation,
        length: f64,
        since: Instant,
    ) {
        match challenger {
            Ok(challenger) => self.trial = Some(Trial { challenger, generation, length, spent: 0.0 }),
            Err(_) => self.budget.lost(length, 0.0),
        }
        self.budget.on_trials += since.elapsed().as_secs_f64();
    }

    /// Gives the challenger its turn. Returns it with its generation if it is ahead and clearly faster.
    pub fn give_turn(
        &mut self,
        holder: &Stepper,
        generation: Generation,
        wanted: u128,
        pace: Pace,
        cancel: &Cancel,
    ) -> Option<(Stepper, Generation)> {
        let mut trial = self.trial.take()?;
        let start = Instant::now();
        let spent_before = trial.spent;
        let goal = generation.after(wanted);
        let turn = if pace == Pace::Batch { trial.length } else { pace.leg_seconds() };
        let mut lost_at_rate = (trial.generation > goal).then(|| trial.challenger.rates()[0]);
        while lost_at_rate.is_none()
            && trial.generation < goal
            && trial.challenger.engine.is_ready()
            && trial.spent - spent_before < turn
        {
            let seconds = (trial.length - trial.spent).max(trial.length / 8.0).min(pace.leg_seconds());
            let Ok(passed) = trial.challenger.leg(goal.0 - trial.generation.0, pace, seconds, cancel) else {
                lost_at_rate = Some(0.0);
                break;
            };
            trial.generation = trial.generation.after(passed);
            trial.spent = spent_before + start.elapsed().as_secs_f64();
            let is_faster = is_clearly_faster(&trial.challenger, holder);
            if is_faster && trial.generation > generation {
                self.budget = TrialBudget::after_defeat_of(holder);
                return Some((trial.challenger, trial.generation));
            }
            // One that is faster may stay on until it has caught up.
            if (trial.spent >= trial.length && !is_faster) || cancel.is_set() {
                lost_at_rate = Some(trial.challenger.rates()[0]);
            }
        }
        match lost_at_rate {
            Some(rate) => self.budget.lost(trial.length, rate),
            None => self.trial = Some(trial),
        }
        self.budget.on_trials += start.elapsed().as_secs_f64();
        None
    }
}

/// How much time trials may have. Times are in seconds, since the engine in use took over.
#[derive(Default)]
struct TrialBudget {
    worked: f64,
    on_trials: f64,
    last_length: f64,
    /// The other engine's generations a second when it last ran.
    rival_rate: f64,
}

impl TrialBudget {
    fn after_defeat_of(rival: &Stepper) -> Self {
        Self { rival_rate: rival.rates()[1], ..Self::default() }
    }

    /// The length of a trial, if one can be afforded now. `copying` is the time to set it up, and `to_come`
    /// the generations that are known to be wanted.
    fn next_trial(&self, rate: f64, to_come: f64, copying: f64) -> Option<f64> {
        let length = (2.0 * self.last_length).max(copying).max(SHORTEST_TRIAL);
        let share = SHARE * (self.worked + TRUST_IN_FORECASTS * to_come / rate);
        let allowed = if self.rival_rate > MARGIN * rate { self.worked } else { share.min(self.worked) };
        (self.on_trials + copying + length <= allowed).then_some(length)
    }

    fn lost(&mut self, length: f64, rival_rate: f64) {
        (self.last_length, self.rival_rate) = (length, rival_rate);
    }
}

fn is_clearly_faster(challenger: &Stepper, holder: &Stepper) -> bool {
    challenger.rates()[0] > MARGIN * holder.rates()[1]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of the trials, all lost, in 100 seconds of work at 1,000 generations a second.
    fn trials(to_come: f64) -> Vec<f64> {
        let (mut budget, mut lengths) = (TrialBudget::default(), Vec::new());
        for _ in 0..100_000 {
            budget.worked += 0.001;
            if let Some(length) = budget.next_trial(1000.0, to_come, 0.0) {
                budget.on_trials += length;
                budget.lost(length, 10.0);
                lengths.push(length);
            }
        }
        lengths
    }

    #[test]
    fn trials_lengthen_and_keep_to_their_share_unless_the_goal_is_out_of_sight() {
        let near = trials(0.0);
        assert!(near.iter().sum::<f64>() <= 3.0 && near[near.len() - 1] > 0.7, "{near:?}");
        assert!((30.0..=100.0).contains(&trials(1e12).iter().sum::<f64>()));
    }

    #[test]
    fn an_engine_that_falls_behind_its_rival_is_challenged_early() {
        let budget = TrialBudget { worked: 0.01, rival_rate: 1000.0, ..TrialBudget::default() };
        assert_eq!(
            [900.0, 500.0].map(|rate| budget.next_trial(rate, 0.0, 0.0)),
            [None, Some(SHORTEST_TRIAL)]
        );
    }
}
