//! When HashLife and the engines of tiles get to race each other.
//!
//! Nothing tells regular patterns from chaos as well as running them. So now and then a challenger runs a
//! copy of the cells, and takes over if it is clearly faster. Each trial lasts twice as long as the one
//! before, since HashLife may be slow until it has seen enough, and all of them get a small share of the time.

use super::runner::Runner;

const SHARE: f64 = 0.03;
const SHORTEST_TRIAL: f64 = 0.001;
/// A challenger must be this many times as fast.
const MARGIN: f64 = 1.5;
/// Soups speed up as they settle, so a forecast of the time to come counts for little.
const TRUST_IN_FORECASTS: f64 = 0.1;

/// Times are in seconds, since the engine in use took over.
#[derive(Default)]
pub struct Contest {
    pub worked: f64,
    pub on_trials: f64,
    last_length: f64,
    /// The other engine's generations a second when it last ran.
    rival_rate: f64,
}

impl Contest {
    pub fn after_defeat_of(rival: &Runner) -> Self {
        Self { rival_rate: rival.rates()[1], ..Self::default() }
    }

    /// The length of a trial, if one can be afforded now. `copying` is the time to set it up, and `to_come`
    /// the generations that are known to be wanted.
    pub fn next_trial(&self, rate: f64, to_come: f64, copying: f64) -> Option<f64> {
        let length = (2.0 * self.last_length).max(copying).max(SHORTEST_TRIAL);
        let share = SHARE * (self.worked + TRUST_IN_FORECASTS * to_come / rate);
        let allowed = if self.rival_rate > MARGIN * rate { self.worked } else { share.min(self.worked) };
        (self.on_trials + copying + length <= allowed).then_some(length)
    }

    pub fn lost(&mut self, length: f64, rival_rate: f64) {
        (self.last_length, self.rival_rate) = (length, rival_rate);
    }
}

pub fn is_clearly_faster(challenger: &Runner, holder: &Runner) -> bool {
    challenger.rates()[0] > MARGIN * holder.rates()[1]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of the trials, all lost, in 100 seconds of work at 1,000 generations a second.
    fn trials(to_come: f64) -> Vec<f64> {
        let (mut contest, mut lengths) = (Contest::default(), Vec::new());
        for _ in 0..100_000 {
            contest.worked += 0.001;
            if let Some(length) = contest.next_trial(1000.0, to_come, 0.0) {
                contest.on_trials += length;
                contest.lost(length, 10.0);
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
        let contest = Contest { worked: 0.01, rival_rate: 1000.0, ..Contest::default() };
        assert_eq!(
            [900.0, 500.0].map(|rate| contest.next_trial(rate, 0.0, 0.0)),
            [None, Some(SHORTEST_TRIAL)]
        );
    }
}
