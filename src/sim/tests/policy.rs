//! The race, run on simulated engines and a simulated clock.

use std::sync::Arc;

use crate::engine::{Cancel, Engine, Error, Method, Result, clock};
use crate::frame::Coverage;
use crate::life::{Edit, Generation, Pattern, Rect, Stats, Transition};
use crate::picture::Blocks;
use crate::sim::Pace;
use crate::sim::race::{Course, Entrants, Estimate, Race};
use crate::sim::stepper::Stepper;

/// The seconds that a method takes from one generation to another, having started at the first.
type Cost = Arc<dyn Fn(f64, f64) -> f64 + Send + Sync>;

struct Simulated {
    method: Method,
    cost: Cost,
    began: u128,
    now: u128,
    /// On a step that is not finished.
    invested: f64,
}

impl Engine for Simulated {
    fn method(&self) -> Method {
        self.method
    }

    fn stride(&self) -> u64 {
        8
    }

    fn leap(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let until = |generation: u128| (self.cost)(self.began as f64, generation as f64);
        let seconds = until(self.now + generations) - until(self.now) + 1e-5;
        while self.invested < seconds {
            if cancel.is_set() {
                return Ok(0);
            }
            let part =
                (seconds - self.invested).min(if self.method.learns() { 0.001 } else { seconds }) + 1e-9;
            clock::pass(part);
            self.invested += part;
        }
        (self.now, self.invested) = (self.now + generations, 0.0);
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

/// The cells start on the first method. One with no cost has no room.
struct Machine {
    costs: Vec<(Method, Option<Cost>)>,
    copying: f64,
}

impl Machine {
    fn stepper(&self, method: Method, Generation(now): Generation) -> Result<Stepper> {
        let cost =
            self.costs.iter().find(|(known, _)| *known == method).unwrap().1.clone().ok_or(Error::TooWide)?;
        Ok(Stepper::new(
            Box::new(Simulated { method, cost, began: now, now, invested: 0.0 }),
            Generation(now),
        ))
    }

    /// The seconds to the goal, and the method that ends with the cells.
    fn run(&self, goal: u128, pace: Pace) -> (f64, Method) {
        clock::pass(0.0);
        let (start, mut race, cancel) = (clock::now(), Race::default(), Cancel::default());
        let methods: Vec<Method> = self.costs.iter().map(|(method, _)| *method).collect();
        let mut holder = self.stepper(methods[0], Generation(0)).unwrap();
        while holder.generation.0 < goal {
            let before = holder.generation;
            if !race.give_turns(
                &mut holder,
                &methods,
                self,
                Course { goal: Generation(goal), pace, cancel: &cancel },
            ) {
                let start = clock::now();
                holder.leg(goal - before.0, pace, race.leg_seconds(pace), &cancel).unwrap();
                race.add_work(clock::seconds_since(start));
            }
            assert!((before.0..=goal).contains(&holder.generation.0));
        }
        (clock::seconds_since(start), holder.engine.method())
    }

    /// For each count up to a minute of the best method's time.
    fn assert_within(&self, times: f64, slack: f64, story: &str) {
        for goal in (2..30).flat_map(|power| [3u128.pow(power), 4u128.pow(power)]) {
            let each = self.costs.iter().filter_map(|(_, cost)| Some(cost.as_ref()?(0.0, goal as f64)));
            let best = each.fold(f64::MAX, f64::min) + self.copying;
            for pace in [Pace::Batch, Pace::Skipping].into_iter().filter(|_| best < 60.0) {
                let (seconds, _) = self.run(goal, pace);
                assert!(
                    seconds <= times * best + slack,
                    "{story}: {seconds} s against {best} for {goal}, {pace:?}"
                );
            }
        }
    }
}

impl Entrants for Machine {
    /// A pattern that has grown takes longer to copy, as it does to step.
    fn estimate(&self, _: Method, holder: &mut Stepper) -> Result<Estimate> {
        let (now, tiles) =
            (holder.generation.0 as f64, self.costs.iter().find(|(method, _)| *method == Method::Tiles));
        let stepping = tiles.and_then(|(_, cost)| Some(cost.as_ref()?(now, now + 16.0)));
        Ok(Estimate { copying: self.copying.max(stepping.unwrap_or(0.0)), highest_rate: f64::INFINITY })
    }

    fn copy(&self, method: Method, holder: &mut Stepper) -> Result<Stepper> {
        clock::pass(self.estimate(method, holder)?.copying);
        self.stepper(method, holder.generation)
    }
}

/// From the seconds that it takes to reach each generation.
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

fn machine(copying: f64, costs: impl IntoIterator<Item = (Method, Option<Cost>)>) -> Machine {
    Machine { costs: costs.into_iter().collect(), copying }
}

#[test]
fn whole_runs_stay_near_the_best_method() {
    use Method::{DeviceGrid, Grid, HashLife, Tiles};
    let growing = || by_generation(|generation| 1e-7 * generation + 1e-13 * generation.powi(3));
    let settling =
        |slowness: f64| by_generation(move |at| slowness * (1.0 - (-at / 3000.0).exp() + at * 1e-5));
    let stories = [
        ("a spacefiller", machine(1e-4, [(Tiles, growing()), (HashLife, learning(0.001))])),
        ("a slow breeder", machine(1e-3, [(Tiles, growing()), (HashLife, learning(0.01))])),
        ("chaos", machine(0.005, [(Tiles, steady(3e3)), (HashLife, steady(1e2)), (Grid, steady(2e3))])),
        ("a soup", machine(0.01, [(Tiles, settling(1.0)), (HashLife, settling(30.0))])),
        (
            "a weak GPU",
            machine(0.005, [(DeviceGrid, steady(2e3)), (Grid, steady(1.5e4)), (Tiles, steady(3e3))]),
        ),
        ("a full GPU", machine(0.01, [(Tiles, steady(1e3)), (DeviceGrid, None), (HashLife, None)])),
    ];
    for (story, machine) in stories {
        machine.assert_within(1.5, 0.15, story);
    }
}

/// Until HashLife's first steps end, nothing tells a machine from chaos, and to wait for them is a gamble.
#[test]
fn runs_that_start_with_a_slow_step_of_hashlife_lose_little_more() {
    use Method::{DeviceTiles, HashLife, Tiles};
    let ship = machine(0.05, [(HashLife, steady(1e2)), (Tiles, steady(1e3)), (DeviceTiles, steady(3e4))]);
    ship.assert_within(1.5, 0.35, "a huge ship");
    let regular =
        machine(0.02, [(HashLife, learning(0.2)), (Tiles, steady(2e3)), (DeviceTiles, steady(5e3))]);
    regular.assert_within(2.25, 0.15, "a machine");
}

#[test]
fn a_watched_run_leaves_a_weak_gpu_and_spends_little_on_hopeless_trials() {
    let weak = machine(0.005, [(Method::DeviceGrid, steady(2e3)), (Method::Grid, steady(1.5e4))]);
    assert_eq!(weak.run(10_000, Pace::Watched).1, Method::Grid);
    let chaos = machine(0.005, [(Method::Tiles, steady(3e3)), (Method::HashLife, steady(1e2))]);
    let (seconds, method) = chaos.run(300_000, Pace::Watched);
    assert!(method == Method::Tiles && (100.5..106.0).contains(&seconds), "{seconds}");
}

#[test]
fn a_watched_run_that_crawls_soon_pays_for_a_long_copy() {
    let ship = machine(0.6, [(Method::HashLife, steady(5.0)), (Method::DeviceTiles, steady(3e4))]);
    let (seconds, method) = ship.run(300, Pace::Watched);
    assert!(method == Method::DeviceTiles && seconds < 8.0, "{seconds}");
}

#[test]
fn cells_move_to_tiles_once_a_soup_has_settled() {
    let settling = by_generation(|at| 2.0 * (1.0 - (-at / 3000.0).exp()) + at * 1e-6);
    let torus = machine(0.01, [(Method::Grid, steady(1.5e4)), (Method::Tiles, settling)]);
    let (seconds, method) = torus.run(1_000_000, Pace::Batch);
    assert!(method == Method::Tiles && seconds < 2.5, "{seconds}");
}
