//! The race, run on simulated engines and a simulated clock.

use std::sync::Arc;

use crate::engine::{Cancel, Engine, Error, Method, Result};
use crate::frame::Coverage;
use crate::life::{Edit, Generation, Pattern, Rect, Stats, Transition};
use crate::picture::Blocks;
use crate::sim::Pace;
use crate::sim::race::{EngineSource, Estimate, Race, RunRequest};
use crate::sim::stepper::Stepper;
use crate::task::clock;

/// The seconds that a method takes from one generation to another, having started at the first.
type Cost = Arc<dyn Fn(f64, f64) -> f64 + Send + Sync>;

/// An engine with no cells, whose steps only move the simulated clock on.
struct SimulatedEngine {
    method: Method,
    cost: Cost,
    began: u128,
    now: u128,
    /// The time spent on a step that is not finished.
    pending_seconds: f64,
}

impl Engine for SimulatedEngine {
    fn method(&self) -> Method {
        self.method
    }

    fn stride(&self) -> u64 {
        8
    }

    fn advance_far(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let until = |generation: u128| (self.cost)(self.began as f64, generation as f64);
        let seconds = until(self.now + generations) - until(self.now) + 1e-5;
        while self.pending_seconds < seconds {
            if cancel.is_set() {
                return Ok(0);
            }
            // Only a method that learns can be cancelled in the middle of a step.
            let max_part = if self.method.learns() { 0.001 } else { seconds };
            let part = (seconds - self.pending_seconds).min(max_part) + 1e-9;
            clock::pass(part);
            self.pending_seconds += part;
        }
        self.now += generations;
        self.pending_seconds = 0.0;
        Ok(generations)
    }

    fn set_transition(&mut self, _: Transition) -> bool {
        unreachable!()
    }

    fn advance(&mut self, _: u64, _: &Cancel) -> Result<u64> {
        unreachable!()
    }

    fn apply(&mut self, _: &[Edit]) -> Result<()> {
        unreachable!()
    }

    fn read(&mut self, _: Rect) -> Result<Pattern> {
        unreachable!()
    }

    fn most_tiles(&self) -> f64 {
        unreachable!()
    }

    fn stats(&mut self) -> Result<Stats> {
        unreachable!()
    }

    fn survey(&mut self, _: Blocks) -> Result<Coverage<'_>> {
        unreachable!()
    }
}

/// What one pattern costs on each method. The cells start on the first. A method with no cost has no room for them.
struct Scenario {
    costs: Vec<(Method, Option<Cost>)>,
    copy_seconds: f64,
}

impl Scenario {
    fn cost(&self, method: Method) -> Option<&Cost> {
        let (_, cost) = self.costs.iter().find(|(known, _)| *known == method)?;
        cost.as_ref()
    }

    fn stepper(&self, method: Method, generation: Generation) -> Result<Stepper> {
        let cost = self.cost(method).ok_or(Error::TooWide)?.clone();
        let engine =
            SimulatedEngine { method, cost, began: generation.0, now: generation.0, pending_seconds: 0.0 };
        Ok(Stepper::new(Box::new(engine), generation))
    }

    /// The seconds to the goal, and the method that ends with the cells.
    fn run(&self, goal: u128, pace: Pace) -> (f64, Method) {
        clock::pass(0.0);
        let start = clock::now();
        let mut race = Race::default();
        let cancel = Cancel::default();
        let request = RunRequest { goal: Generation(goal), pace, cancel: &cancel };
        let methods: Vec<Method> = self.costs.iter().map(|(method, _)| *method).collect();
        let mut current = self.stepper(methods[0], Generation(0)).unwrap();
        while current.generation.0 < goal {
            let before = current.generation;
            let has_switched = race.give_turns(&mut current, &methods, self, request);
            if !has_switched {
                let start = clock::now();
                current.leg(goal - before.0, pace, race.leg_seconds(pace), &cancel).unwrap();
                race.add_work(clock::seconds_since(start));
            }
            assert!((before.0..=goal).contains(&current.generation.0));
        }
        (clock::seconds_since(start), current.engine.method())
    }

    /// Checks that a run takes at most `ratio` times as long as the best method alone, plus `slack_seconds`. It tries
    /// many goals, up to a minute of that method's time.
    fn assert_within(&self, ratio: f64, slack_seconds: f64, story: &str) {
        for goal in (2..30).flat_map(|power| [3u128.pow(power), 4u128.pow(power)]) {
            let alone = self.costs.iter().filter_map(|(_, cost)| Some(cost.as_ref()?(0.0, goal as f64)));
            let best = alone.fold(f64::MAX, f64::min) + self.copy_seconds;
            if best >= 60.0 {
                continue;
            }
            for pace in [Pace::Batch, Pace::Skipping] {
                let (seconds, _) = self.run(goal, pace);
                assert!(
                    seconds <= ratio * best + slack_seconds,
                    "{story}: {seconds} s against {best} for {goal}, {pace:?}"
                );
            }
        }
    }
}

impl EngineSource for Scenario {
    /// A pattern that has grown takes longer to copy, as it does to step.
    fn estimate(&self, _: Method, current: &mut Stepper, _: f64) -> Result<Estimate> {
        let now = current.generation.0 as f64;
        let step_seconds = self.cost(Method::Tiles).map_or(0.0, |cost| cost(now, now + 16.0));
        Ok(Estimate { copy_seconds: self.copy_seconds.max(step_seconds), highest_rate: f64::INFINITY })
    }

    fn copy(&self, method: Method, current: &mut Stepper) -> Result<Stepper> {
        clock::pass(self.estimate(method, current, 0.0)?.copy_seconds);
        self.stepper(method, current.generation)
    }
}

/// A cost that is given by the seconds that it takes to reach each generation.
fn by_generation(seconds: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Option<Cost> {
    Some(Arc::new(move |from, to| seconds(to) - seconds(from)))
}

fn steady(rate: f64) -> Option<Cost> {
    by_generation(move |generation| generation / rate)
}

/// Each doubling of the generations costs this many seconds.
fn learning(seconds: f64) -> Option<Cost> {
    Some(Arc::new(move |from, to| seconds * (1.0 + (to - from) / 16.0).log2()))
}

fn scenario(copy_seconds: f64, costs: impl IntoIterator<Item = (Method, Option<Cost>)>) -> Scenario {
    Scenario { costs: costs.into_iter().collect(), copy_seconds }
}

#[test]
fn whole_runs_stay_near_the_best_method() {
    use Method::{DeviceGrid, Grid, HashLife, Tiles};
    let growing = || by_generation(|generation| 1e-7 * generation + 1e-13 * generation.powi(3));
    let settling =
        |slowness: f64| by_generation(move |at| slowness * (1.0 - (-at / 3000.0).exp() + at * 1e-5));
    let stories = [
        ("a spacefiller", scenario(1e-4, [(Tiles, growing()), (HashLife, learning(0.001))])),
        ("a slow breeder", scenario(1e-3, [(Tiles, growing()), (HashLife, learning(0.01))])),
        ("chaos", scenario(0.005, [(Tiles, steady(3e3)), (HashLife, steady(1e2)), (Grid, steady(2e3))])),
        ("a soup", scenario(0.01, [(Tiles, settling(1.0)), (HashLife, settling(30.0))])),
        (
            "a weak GPU",
            scenario(0.005, [(DeviceGrid, steady(2e3)), (Grid, steady(1.5e4)), (Tiles, steady(3e3))]),
        ),
        ("a full GPU", scenario(0.01, [(Tiles, steady(1e3)), (DeviceGrid, None), (HashLife, None)])),
    ];
    for (story, scenario) in stories {
        scenario.assert_within(1.5, 0.15, story);
    }
}

/// Until HashLife's first steps end, nothing tells a machine from chaos, and to wait for them is a gamble.
#[test]
fn runs_that_start_with_a_slow_step_of_hashlife_lose_little_more() {
    use Method::{DeviceTiles, HashLife, Tiles};
    let ship = scenario(0.05, [(HashLife, steady(1e2)), (Tiles, steady(1e3)), (DeviceTiles, steady(3e4))]);
    ship.assert_within(1.5, 0.35, "a huge ship");
    let regular =
        scenario(0.02, [(HashLife, learning(0.2)), (Tiles, steady(2e3)), (DeviceTiles, steady(5e3))]);
    regular.assert_within(2.25, 0.15, "a machine");
}

#[test]
fn a_watched_run_leaves_a_weak_gpu_and_spends_little_on_hopeless_trials() {
    let weak = scenario(0.005, [(Method::DeviceGrid, steady(2e3)), (Method::Grid, steady(1.5e4))]);
    assert_eq!(weak.run(10_000, Pace::Watched).1, Method::Grid);
    let chaos = scenario(0.005, [(Method::Tiles, steady(3e3)), (Method::HashLife, steady(1e2))]);
    let (seconds, method) = chaos.run(300_000, Pace::Watched);
    assert!(method == Method::Tiles && (100.5..106.0).contains(&seconds), "{seconds}");
}

#[test]
fn a_watched_run_that_crawls_soon_pays_for_a_long_copy() {
    let ship = scenario(0.6, [(Method::HashLife, steady(5.0)), (Method::DeviceTiles, steady(3e4))]);
    let (seconds, method) = ship.run(300, Pace::Watched);
    assert!(method == Method::DeviceTiles && seconds < 8.0, "{seconds}");
}

#[test]
fn cells_move_to_tiles_once_a_soup_has_settled() {
    let settling = by_generation(|at| 2.0 * (1.0 - (-at / 3000.0).exp()) + at * 1e-6);
    let torus = scenario(0.01, [(Method::Grid, steady(1.5e4)), (Method::Tiles, settling)]);
    let (seconds, method) = torus.run(1_000_000, Pace::Batch);
    assert!(method == Method::Tiles && seconds < 2.5, "{seconds}");
}
