//! How much time trials of other methods may take.

use super::terms::RunRequest;
use crate::engine::Method;
use crate::sim::Pace;
use crate::sim::stepper::Stepper;

/// Any candidate may have this long, unless the rest of the run is forecast to take less than twice as long.
const BASE_TRIAL_SECONDS: f64 = 0.02;
/// Each candidate may have this share of the time worked, even on a run with no goal.
const SHARE_OF_WORK: f64 = 0.04;
/// At any moment, a candidate's trials may have taken this many times as long as the work.
const MAX_TRIAL_RATIO: f64 = 6.0;
/// The same ratio, while the current method may yet reach the goal much sooner than is forecast.
const CAUTIOUS_TRIAL_RATIO: f64 = 0.1;
/// A watched run crawls if it makes fewer generations a second than this.
const FLUID_RATE: f64 = 30.0;
/// A watched run that crawls is taken to go on for this long.
const WATCHED_SECONDS: f64 = 20.0;
/// A method that learns is hopeless if it is this many times slower. In chaos, HashLife falls much further behind.
const HOPELESS_SLOWDOWN: f64 = 4.0;
/// A method is gaining if its last leg was this many times as fast as the one before.
const GAINING_SPEED_UP: f64 = 2.5;

/// How likely a candidate is to win, by what it has shown so far.
#[derive(Clone, Copy, PartialEq)]
pub enum TrialOutlook {
    /// It is far behind, and has stopped getting faster.
    Hopeless,
    /// It has not finished a step yet.
    Unknown,
    Fair,
    /// Its last step was much faster than the one before.
    Gaining,
}

impl TrialOutlook {
    /// The outlook of a method that learns, from its trial so far.
    pub fn of_learner(trial: &Stepper, budget: &TrialBudget) -> Self {
        if trial.legs() == 0 {
            Self::Unknown
        } else if !trial.is_learning() && budget.is_far_ahead_of(trial.rate()) {
            Self::Hopeless
        } else if trial.last_gain() > GAINING_SPEED_UP {
            Self::Gaining
        } else {
            Self::Fair
        }
    }

    /// The share of the forecast that trials may take. Soups speed up as they settle, so forecasts err high.
    fn share_of_forecast(self) -> f64 {
        match self {
            Self::Hopeless => 0.005,
            Self::Unknown => 0.05,
            Self::Fair => 0.2,
            Self::Gaining => 0.5,
        }
    }
}

/// How the current method is doing, and so how much time one candidate may spend on trials.
///
/// It is made anew for each turn, and gives two limits. `total_trial_seconds` grows with the forecast, since a
/// long run has more to gain. `trial_seconds_so_far` keeps trials in proportion to the work that has been done, in
/// case that forecast is wrong.
pub struct TrialBudget {
    pub worked_seconds: f64,
    /// The current method's generations a second.
    pub current_rate: f64,
    /// The time that the current method would take to reach the goal. It is 0 for a watched run, unless that crawls.
    pub forecast_seconds: f64,
    pub pace: Pace,
    current_learns: bool,
    current_is_learning: bool,
}

impl TrialBudget {
    pub fn new(worked_seconds: f64, current: &Stepper, request: RunRequest) -> Self {
        let forecast_seconds = match request.pace {
            Pace::Watched if current.rate() < FLUID_RATE => WATCHED_SECONDS,
            Pace::Watched => 0.0,
            Pace::Skipping | Pace::Batch => current.forecast_seconds(request.goal),
        };
        Self {
            worked_seconds,
            current_rate: current.rate(),
            forecast_seconds,
            pace: request.pace,
            current_learns: current.engine.method().learns(),
            current_is_learning: current.is_learning(),
        }
    }

    /// Whether the current method is so much faster than `rate` that learning is unlikely to close the gap.
    pub fn is_far_ahead_of(&self, rate: f64) -> bool {
        rate < self.current_rate / HOPELESS_SLOWDOWN
    }

    /// The seconds that trials of one candidate may take over the whole run.
    pub fn total_trial_seconds(&self, outlook: TrialOutlook) -> f64 {
        self.base_seconds()
            + SHARE_OF_WORK * self.worked_seconds
            + outlook.share_of_forecast() * self.forecast_seconds
    }

    /// The seconds that trials of one candidate may have taken by now.
    pub fn trial_seconds_so_far(&self, candidate: Method, outlook: TrialOutlook) -> f64 {
        // The forecast of a method that learns may be far too high.
        let is_forecast_doubtful = self.current_is_learning || (self.current_learns && candidate.learns());
        let ratio = if is_forecast_doubtful {
            CAUTIOUS_TRIAL_RATIO
        } else if candidate.learns() && outlook != TrialOutlook::Gaining {
            1.0
        } else {
            MAX_TRIAL_RATIO
        };
        self.base_seconds() + self.worked_seconds * ratio
    }

    fn base_seconds(&self) -> f64 {
        BASE_TRIAL_SECONDS.min(self.forecast_seconds / 2.0)
    }
}
