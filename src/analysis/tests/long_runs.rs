//! Every answer of a study, against a plain long run of the reference engine.

use std::collections::HashMap;

use fastrand::Rng;

use super::{identified, start};
use crate::analysis::census::has_objects;
use crate::analysis::{Census, Identity, Limit, Object, census, lifespan, stepped};
use crate::engine::reference::Reference;
use crate::engine::{Cancel, Engine};
use crate::life::{Blend, Clip, Edit, Generation, Pattern, Point, Rect, Rule, Soup, Topology, Turn};
use crate::sim::Snapshot;
use crate::task::Control;

const GRIDS: [&str; 9] =
    ["T24,23", "T24,24", "T21+3,16", "T16,20-5", "K20*,17", "K16,20*+1", "C18,21", "S19", "P22,24"];

/// The seeds to try. `LIFELENS_TEST_SEEDS` sets how many, for a longer search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("LIFELENS_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// The cells of every generation, until they have come back or for as long as was asked.
struct LongRun {
    cells: Vec<Pattern>,
    /// The first generation that comes back, and after how long.
    recurrence: Option<(usize, usize)>,
}

impl LongRun {
    fn new(rule: &Rule, first: &Pattern, most: usize) -> Self {
        let mut engine = Reference::new(rule.clone());
        engine.apply(&[Edit::add(first.clone())]).unwrap();
        let beat = 1 + usize::from(rule.transition.alternates());
        let mut seen = HashMap::new();
        let mut cells = Vec::new();
        for generation in 0..most {
            let now = engine.read(Rect::EVERYWHERE).unwrap();
            let seen_in = seen.insert((now.clone(), generation % beat), generation);
            if let Some(earlier) = seen_in {
                return Self { cells, recurrence: Some((earlier, generation - earlier)) };
            }
            cells.push(now);
            engine.advance(1, &Cancel::default()).unwrap();
        }
        Self { cells, recurrence: None }
    }

    fn at(&self, generation: usize) -> &Pattern {
        match self.recurrence {
            Some((since, period)) if generation >= since => {
                &self.cells[since + (generation - since) % period]
            }
            _ => &self.cells[generation],
        }
    }

    /// The first generation from which the population is periodic. Without a recurrence, the period is the one that
    /// the last third of the run has.
    fn lifespan(&self) -> Option<usize> {
        let length = self.cells.len() + self.recurrence.map_or(0, |(_, period)| period);
        let counts: Vec<_> = (0..length).map(|generation| self.at(generation).stats().population).collect();
        let since = |period: usize| {
            counts
                .iter()
                .zip(&counts[period..])
                .rposition(|(early, late)| early != late)
                .map_or(0, |last| last + 1)
        };
        match self.recurrence {
            Some((_, period)) => Some(since(period)),
            None => (1..length / 9).map(since).find(|&since| since < 2 * length / 3),
        }
    }
}

/// Checks the lifespan, census and identity of a pattern. Returns whether it was proved to settle.
fn assert_answers_hold(rule: &Rule, first: &Pattern, limit: u128, context: &str) -> bool {
    let start = Snapshot::of_cells(rule.clone(), Generation(0), first.clone());
    let control = Control::default();
    let found = lifespan(&start, limit, &control).unwrap().map(|generation| generation.0 as usize);
    let most =
        if rule.topology.grid().is_some() { 40_000 } else { found.map_or(0, |found| 2 * found + 1500) };
    let run = LongRun::new(rule, first, if found.is_some() { most } else { most.min(limit as usize / 4) });
    if found.is_some() || run.recurrence.is_some() {
        assert_eq!(found, run.lifespan(), "lifespan: {context}");
    }
    let Some(found) = found else { return false };
    if has_objects(&rule.transition) {
        let census = census(&start, Limit::of(Some(limit)), &control).unwrap();
        assert_eq!(census.lifespan, Some(Generation(found as u128)), "{context}");
        assert_eq!(u128::from(census.population), run.at(found).stats().population.0, "{context}");
        assert_objects_hold(&census, rule, &run, context);
    }
    let identification = identified(&start, limit);
    assert_eq!(identification.lifespan, Some(found as u128).filter(|&found| found > 0), "{context}");
    assert_identity_holds(identification.identity, rule.topology, &run, context);
    true
}

fn assert_objects_hold(census: &Census, rule: &Rule, run: &LongRun, context: &str) {
    let generation = census.generation.0 as usize;
    let objects: Vec<&Object> = census.tallies.iter().flat_map(|tally| &tally.objects).collect();
    let counted: usize = objects.iter().map(|object| object.cells().count()).sum();
    let cells = run.at(generation);
    assert_eq!(counted as u128 + u128::from(census.other_cells), cells.stats().population.0, "{context}");
    for object in objects {
        let alone: Pattern = object.cells().collect();
        let mut on_grid = alone.clone().clipped(rule.topology.extent());
        on_grid.blend(cells, Blend::Erase);
        assert!(on_grid.is_empty(), "{} is not there: {context}", object.species.apgcode);
        let motion = object.species.motion;
        let step = |cells: Pattern, time: u64| stepped(&cells, &rule.transition, time % 2 == 1).unwrap();
        let later = (0..motion.period).fold(alone.clone(), step);
        assert_eq!(later, alone.translated(motion.dx, motion.dy), "{}: {context}", object.species.apgcode);
    }
}

fn assert_identity_holds(identity: Identity, topology: Topology, run: &LongRun, context: &str) {
    let (after, period, [dx, dy]) = match identity {
        Identity::Empty { after } => {
            assert_eq!(run.cells.iter().position(Pattern::is_empty), Some(after as usize), "{context}");
            return;
        }
        Identity::Unknown { after } => {
            let comes_back = run.recurrence.is_some_and(|(since, period)| (since + period) as u128 <= after);
            assert!(!comes_back, "{identity}: {context}");
            return;
        }
        Identity::StillLife { after } => (after as usize, 1, [0, 0]),
        Identity::Oscillator { after, period } => (after as usize, period as usize, [0, 0]),
        Identity::Spaceship { after, period, displacement } => {
            (after as usize, period as usize, displacement)
        }
        Identity::Gun { .. } | Identity::Puffer { .. } => panic!("{identity} has settled: {context}"),
    };
    let moved = |generation: usize| -> Pattern {
        let cells = run.at(generation).points().into_iter();
        let move_cell = |cell: Point| {
            if [dx, dy] == [0, 0] { Some(cell) } else { topology.cell_seen_at(cell.offset(dx, dy)) }
        };
        cells.filter_map(move_cell).collect()
    };
    assert_eq!(moved(after), run.at(after + period).in_state(1), "{identity}: {context}");
    if [dx, dy] == [0, 0] {
        assert_eq!(run.recurrence, Some((after, period)), "{identity}: {context}");
    }
}

/// `least_share` of the soups must be proved to settle, so that saying nothing does not pass.
fn assert_soups_hold(rules: &[String], count: u64, side: i64, least_share: f64) {
    let mut settled = 0;
    for (seed, text) in seeds(count).zip(rules.iter().cycle()) {
        let rule: Rule = text.parse().unwrap();
        let cells = Soup::new(Rect::centred(side, side), 0.4, seed).pattern();
        let has_settled = assert_answers_hold(&rule, &cells, 6000, &format!("{text}, seed {seed}"));
        settled += u32::from(has_settled);
    }
    assert!(f64::from(settled) >= least_share * seeds(count).end as f64, "only {settled} settled");
}

fn on_each(transitions: &[&str], grids: &[&str]) -> Vec<String> {
    transitions.iter().flat_map(|rule| grids.iter().map(move |grid| format!("{rule}:{grid}"))).collect()
}

#[test]
fn soups_on_every_finite_grid() {
    assert_soups_hold(
        &on_each(&["B3/S23", "B3/S2-i34q", "B2/S34H", "B0123478/S01234678", "B3/S23|B36/S23"], &GRIDS),
        108,
        14,
        0.95,
    );
}

#[test]
fn soups_on_the_plane_and_in_tubes() {
    let mut rules = on_each(&["B3/S23"], &["T0,18", "T17,0", "P0,19"]);
    rules.extend(["B3/S23", "B36/S23", "B3/S2-i34q", "B3/S23"].map(str::to_owned));
    assert_soups_hold(&rules, 35, 10, 0.9);
}

#[test]
fn soups_under_rules_that_have_no_census() {
    let transitions = ["23/3/3", "345/2/4", "R2,C0,M1,S6..10,B7..9,NM"];
    let mut rules = on_each(&transitions, &["T20,19", "P20,20"]);
    rules.extend(
        ["23/3/3:K18*,15", "23/3/3", "R2,C0,M1,S6..10,B7..9,NM", "R1,C0,M0,S3..5,B4..4,NL"]
            .map(str::to_owned),
    );
    assert_soups_hold(&rules, 30, 10, 0.7);
}

/// The population is constant until two of them meet, which may take many laps, or never happen.
#[test]
fn ships_among_still_lifes_and_oscillators() {
    let pieces = ["bo$2bo$3o!", "bo$2bo$3o!", "bo2bo$o$o3bo$4o!", "2o$2o!", "3o!"];
    let pieces = pieces.map(|text| start(text).cells.to_pattern().unwrap());
    let grids = ["T48,48", "T40,60", "T45+9,36", "K40*,40", "K36,48*+1", "C44,44", "S50", "P60,40", "T0,40"];
    for (seed, text) in seeds(54).zip(on_each(&["B3/S23"], &grids).iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        let mut cells = Pattern::default();
        for _ in 0..2 {
            let mut piece = Clip::tight(random.choice(&pieces).unwrap().clone()).unwrap();
            for _ in 0..random.u8(..4) {
                piece = piece.turned(Turn::Clockwise);
            }
            cells.blend(&piece.cells_from(Point::new(random.i64(-17..12), random.i64(-17..12))), Blend::Add);
        }
        let context = format!("{text}, seed {seed}");
        assert!(assert_answers_hold(&text.parse().unwrap(), &cells, 20_000, &context), "{context}");
    }
}
