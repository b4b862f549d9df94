//! The one policy by which cells move between methods of stepping.
//!
//! Nothing tells regular patterns from chaos, or a strong GPU from a weak one, as well as running them. So now
//! and then a rival runs a copy of the cells, and takes over if it would clearly finish sooner. Each rival has an
//! allowance: a share of the time worked, and a share of the time that the rest of the run is forecast to take.

use super::Pace;
use super::stepper::Stepper;
use crate::engine::{Cancel, Method, Result, clock};
use crate::life::Generation;

/// A rival must be this many times as fast.
const MARGIN: f64 = 1.2;
/// In chaos, HashLife falls much further behind than this.
const NEAR_MISS: f64 = 4.0;
const SHARE_OF_WORK: f64 = 0.04;
/// Seconds that any rival may have, once there is a goal.
const STAKE: f64 = 0.02;
/// Trials may take this many times as long as the work, while the goal is that far off.
const HASTE: f64 = 6.0;
/// And so many times, while the holder may yet get there much sooner.
const PATIENCE: f64 = 0.1;
/// A steady method needs a few legs to warm up and to let tiles fall asleep.
const LEAST_LEGS: u32 = 4;
const SHORTEST_TRIAL: f64 = 0.003;
/// A window does not stand still for longer than this for the sake of a trial, unless it does so anyway.
const LONGEST_LIVE_COPY: f64 = 0.25;
/// A watched run below so many generations a second is taken to go on for so long.
const FLUID_RATE: f64 = 30.0;
const WATCHED_SECONDS: f64 = 20.0;
/// Where two methods learn at once, the one on trial has this much of the budget of memory.
const RIVALS_MEMORY: f64 = 0.25;

/// What is known of a rival.
#[derive(Clone, Copy, PartialEq)]
enum Promise {
    Lost,
    /// HashLife's first step has not ended.
    Unknown,
    Fair,
    /// Its last step was much faster than the one before.
    Gaining,
}

impl Promise {
    fn of_learner(stepper: &Stepper, holders_rate: f64) -> Self {
        match stepper.legs() {
            0 => Self::Unknown,
            _ if !stepper.is_learning() && stepper.rate() < holders_rate / NEAR_MISS => Self::Lost,
            _ if stepper.last_gain() > 2.5 => Self::Gaining,
            _ => Self::Fair,
        }
    }

    /// Soups speed up as they settle, so forecasts err high.
    fn share_of_forecast(self) -> f64 {
        match self {
            Self::Lost => 0.005,
            Self::Unknown => 0.05,
            Self::Fair => 0.2,
            Self::Gaining => 0.5,
        }
    }
}

/// What can be said of a method before it is tried on some cells.
pub struct Estimate {
    /// Seconds to copy the cells to it.
    pub copying: f64,
    /// Generations a second that it cannot exceed.
    pub highest_rate: f64,
}

/// Where rivals come from.
pub trait Entrants {
    fn estimate(&self, method: Method, holder: &mut Stepper) -> Result<Estimate>;
    fn copy(&self, method: Method, holder: &mut Stepper) -> Result<Stepper>;
}

/// The run as it stands.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub goal: Generation,
    pub pace: Pace,
    pub cancel: &'a Cancel,
}

/// Times are in seconds.
#[derive(Default)]
pub struct Race {
    /// By the methods that have held the cells.
    worked: f64,
    rivals: Vec<Rival>,
}

struct Rival {
    method: Method,
    /// On all trials since it last held the cells.
    spent: f64,
    last_length: f64,
    /// Generations a second when it last ran.
    rate: Option<f64>,
    /// It is left alone until so much has been worked.
    due: f64,
    trial: Option<Trial>,
}

struct Trial {
    stepper: Stepper,
    /// What the rival had spent before it.
    began: f64,
    /// For a steady method.
    length: f64,
}

impl Race {
    pub fn add_work(&mut self, seconds: f64) {
        self.worked += seconds;
    }

    pub fn has_trial(&self) -> bool {
        self.rivals.iter().any(|rival| rival.trial.is_some())
    }

    #[cfg(test)]
    pub fn afford_trials(&mut self) {
        self.worked = 1e3;
        self.rivals.iter_mut().for_each(|rival| rival.due = 0.0);
    }

    /// Short at first, so that a bad start is soon mended.
    pub fn leg_seconds(&self, pace: Pace) -> f64 {
        (self.worked / 4.0).max(0.001).min(pace.leg_seconds())
    }

    /// Gives each of `methods` its turn. Returns whether one has taken the holder's place, at a later generation.
    pub fn give_turns(
        &mut self,
        holder: &mut Stepper,
        methods: &[Method],
        entrants: &impl Entrants,
        course: Course,
    ) -> bool {
        self.rivals.retain(|rival| methods.contains(&rival.method));
        let held_by = holder.engine.method();
        let has_rate = holder.has_rate();
        for &method in methods.iter().filter(|&&method| method != held_by && has_rate) {
            let place = self.place_of(method);
            // One trial of a steady method at a time is as much as memory should hold, and likewise of the others.
            let is_like = |rival: &Rival| rival.trial.is_some() && rival.method.learns() == method.learns();
            let (may_start, start) = (!self.rivals.iter().any(is_like), clock::now());
            let (rival, odds) = (&mut self.rivals[place], Odds::new(self.worked, holder, course));
            if may_start && rival.start_trial(holder, entrants, &odds).is_err() {
                rival.rate = Some(0.0);
                rival.due = 4.0 * self.worked + 16.0 * clock::seconds_since(start);
            }
            rival.spent += clock::seconds_since(start);
            let winner = rival.run_trial(holder, &odds, course);
            if method.learns() {
                holder.engine.limit_memory(if rival.trial.is_some() { 1.0 - RIVALS_MEMORY } else { 1.0 });
            }
            if let Some(winner) = winner {
                self.crown(winner, holder);
                return true;
            }
        }
        false
    }

    fn place_of(&mut self, method: Method) -> usize {
        self.rivals.iter().position(|rival| rival.method == method).unwrap_or_else(|| {
            self.rivals.push(Rival {
                method,
                spent: 0.0,
                last_length: 0.0,
                rate: None,
                due: 0.001,
                trial: None,
            });
            self.rivals.len() - 1
        })
    }

    fn crown(&mut self, mut winner: Stepper, holder: &mut Stepper) {
        log::debug!("{:?} takes over at generation {}", winner.engine.method(), winner.generation.0);
        winner.engine.limit_memory(1.0);
        self.worked += winner.seconds();
        let loser = std::mem::replace(holder, winner);
        let (method, rate) = (loser.engine.method(), Some(loser.rate()));
        self.rivals.retain(|rival| ![method, holder.engine.method()].contains(&rival.method));
        self.rivals.iter_mut().for_each(|rival| rival.trial = None);
        // What it has learnt may yet carry it past the winner.
        let stays = method.learns() && !holder.engine.method().learns();
        let (last_length, due) = (0.0, if method.learns() { 0.0 } else { 1.25 * self.worked });
        let trial = stays.then_some(Trial { stepper: loser, began: 0.0, length: 0.0 });
        self.rivals.push(Rival { method, spent: 0.0, last_length, rate, due, trial });
    }
}

/// The holder's prospects, and what they allow a rival.
struct Odds {
    worked: f64,
    rate: f64,
    /// The time that it would take to reach the goal. A run that is watched has none, unless it crawls.
    forecast: f64,
    learns: bool,
    is_learning: bool,
    pace: Pace,
}

impl Odds {
    fn new(worked: f64, holder: &Stepper, Course { goal, pace, .. }: Course) -> Self {
        let forecast = match pace {
            Pace::Watched if holder.rate() < FLUID_RATE => WATCHED_SECONDS,
            Pace::Watched => 0.0,
            _ => holder.forecast(goal),
        };
        Self {
            worked,
            rate: holder.rate(),
            forecast,
            learns: holder.engine.method().learns(),
            is_learning: holder.is_learning(),
            pace,
        }
    }

    fn stake(&self) -> f64 {
        STAKE.min(self.forecast / 2.0)
    }

    /// In all.
    fn allowance(&self, promise: Promise) -> f64 {
        self.stake() + SHARE_OF_WORK * self.worked + promise.share_of_forecast() * self.forecast
    }

    /// By now. The forecast of a holder that learns may be far too high.
    fn allowance_so_far(&self, rival: Method, promise: Promise) -> f64 {
        let is_doubtful = self.is_learning || self.learns && rival.learns();
        let haste = if rival.learns() && promise != Promise::Gaining { 1.0 } else { HASTE };
        self.stake() + self.worked * if is_doubtful { PATIENCE } else { haste }
    }
}

impl Rival {
    fn start_trial(&mut self, holder: &mut Stepper, entrants: &impl Entrants, odds: &Odds) -> Result<()> {
        let was_faster = self.rate.is_some_and(|rate| rate > MARGIN * odds.rate);
        if odds.worked < self.due && !(was_faster && odds.worked >= self.due / 2.0) {
            return Ok(());
        }
        self.due = 1.25 * odds.worked;
        let Estimate { copying, highest_rate } = entrants.estimate(self.method, holder)?;
        let length =
            if self.method.learns() { 2.0 * self.last_length } else { SHORTEST_TRIAL.max(copying / 8.0) };
        let allowed = match self.rate {
            _ if was_faster => odds.worked.max(odds.allowance(Promise::Fair)),
            Some(rate) if self.method.learns() && rate < odds.rate / NEAR_MISS => {
                odds.allowance(Promise::Lost)
            }
            _ => odds.allowance(Promise::Fair),
        };
        let is_bearable = odds.pace == Pace::Batch || copying <= LONGEST_LIVE_COPY.max(4.0 / odds.rate);
        let is_affordable = self.spent + copying + length.max(copying) <= allowed
            && self.spent + copying <= odds.allowance_so_far(self.method, Promise::Unknown);
        if highest_rate > MARGIN * odds.rate && is_bearable && is_affordable {
            let mut stepper = entrants.copy(self.method, holder)?;
            if holder.engine.method().learns() {
                stepper.engine.limit_memory(RIVALS_MEMORY);
            }
            self.trial = Some(Trial { stepper, began: self.spent, length });
        }
        Ok(())
    }

    /// Returns the rival's stepper if it has won.
    fn run_trial(&mut self, holder: &Stepper, odds: &Odds, course: Course) -> Option<Stepper> {
        let Course { goal, pace, cancel } = course;
        let (mut trial, spent_before) = (self.trial.take()?, self.spent);
        let rate = loop {
            let Trial { stepper, length, .. } = &mut trial;
            let (learns, best) = (self.method.learns(), stepper.rate());
            // A steady method is only ever slowed by chance, so its better leg counts.
            let (rate, has_shown) = (
                if learns { stepper.latest_rate() } else { best },
                stepper.legs() >= if learns { 2 } else { LEAST_LEGS },
            );
            let left =
                |stepper: &Stepper, rate: f64| goal.0.saturating_sub(stepper.generation.0) as f64 / rate;
            let is_faster = has_shown && rate > MARGIN * odds.rate;
            let has_arrived = stepper.generation == goal && odds.forecast > SHORTEST_TRIAL;
            if (is_faster || has_arrived) && (holder.generation.after(1)..=goal).contains(&stepper.generation)
            {
                return Some(trial.stepper);
            }
            let is_catching_up =
                is_faster && (pace == Pace::Watched || left(stepper, rate) < left(holder, odds.rate));
            let promise = Promise::of_learner(stepper, odds.rate);
            let is_over = if learns {
                promise == Promise::Lost && self.spent > odds.allowance(promise)
            } else {
                has_shown && stepper.seconds() >= *length
                    || stepper.legs() > 0 && self.spent > 2.0 * odds.allowance(Promise::Fair).max(odds.worked)
            };
            if is_over && !is_catching_up || stepper.generation > goal {
                break rate;
            }
            let has_had_turn = pace != Pace::Batch && self.spent - spent_before >= pace.leg_seconds();
            // It waits with what it has learnt, until its allowance has grown.
            let allowed = odds.allowance(promise).min(odds.allowance_so_far(self.method, promise));
            let is_ahead_of_work = learns && !is_catching_up && self.spent > allowed;
            if has_had_turn
                || is_ahead_of_work
                || stepper.generation == goal
                || !stepper.engine.is_ready()
                || cancel.is_set()
            {
                self.trial = Some(trial);
                return None;
            }
            let (start, seconds) =
                (clock::now(), (if learns { self.spent } else { *length } / 4.0).max(0.001));
            let outcome =
                stepper.leg(goal.0 - stepper.generation.0, pace, seconds.min(pace.leg_seconds()), cancel);
            self.spent += clock::seconds_since(start);
            if outcome.is_err() {
                break 0.0;
            }
        };
        (self.rate, self.last_length) = (Some(rate), self.spent - trial.began);
        self.due = if self.method.learns() {
            odds.worked
        } else {
            (odds.rate / rate / 4.0).clamp(1.25, 3.0) * odds.worked + 4.0 * self.last_length
        };
        log::debug!(
            "{:?} made {rate:.0} generations a second against {:.0}, in {:.3} s",
            self.method,
            odds.rate,
            self.last_length
        );
        None
    }
}
