//! Runs every built-in pattern to see that it does what the library says.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::{Claim, Entry, Group, built_in};
use crate::engine::{self, Cancel};
use crate::formats::PatternFile;
use crate::life::{Blend, Clip, Edit, Motion, Pattern, Point, Rect, Rule, Turn, regions};

/// How far around a gun or a puffer its output is watched.
const MARGIN: i64 = 60;
/// Long enough for the output to fill that margin.
const WARM_UP: u64 = 600;
/// A multiple of the glider's period and of every period in ordinary debris.
const AFTERMATH: u64 = 600;

/// The cells at each of some rising generations.
fn snapshots(cells: &Pattern, generations: impl IntoIterator<Item = u64>) -> Vec<Pattern> {
    snapshots_under(&Rule::default(), cells, generations)
}

fn snapshots_under(rule: &Rule, cells: &Pattern, generations: impl IntoIterator<Item = u64>) -> Vec<Pattern> {
    let mut engine = engine::native(rule.clone()).unwrap();
    engine.apply(&[Edit::add(cells.clone())]).unwrap();
    let mut now = 0;
    let mut snapshots = Vec::new();
    for generation in generations {
        engine.advance(generation - now, &Cancel::default()).unwrap();
        now = generation;
        snapshots.push(engine.read(Rect::EVERYWHERE).unwrap());
    }
    snapshots
}

fn bounds(cells: &Pattern) -> Rect {
    cells.stats().bounds.unwrap()
}

fn population(cells: &Pattern) -> u128 {
    cells.stats().population.0
}

/// Whether the shape first comes back after exactly this motion.
fn recurs(cells: &Pattern, motion: Motion) -> bool {
    let first = (1..).zip(snapshots(cells, 1..=motion.period)).find_map(|(period, later)| {
        let from = bounds(cells);
        let to = later.stats().bounds?;
        let dx = to.left - from.left;
        let dy = to.top - from.top;
        (cells.translated(dx, dy) == later).then_some(Motion::new(dx, dy, period))
    });
    first == Some(motion)
}

/// Whether the population grows while a window that follows the pattern repeats, and does so no sooner.
fn emits(cells: &Pattern, Motion { dx, dy, period }: Motion) -> bool {
    let start = (WARM_UP.div_ceil(period) + 1) * period;
    let travel = |generations: u64| [dx, dy].map(|cells| cells * generations as i64 / period as i64);
    // Every shorter period would divide this one.
    let divisors = (1..=period).filter(|&wait| period.is_multiple_of(wait));
    let waits: Vec<u64> = divisors.chain([2 * period]).collect();
    let later = snapshots(cells, [0].iter().chain(&waits).map(|wait| start + wait));
    let view = |cells_then: &Pattern, wait: u64| {
        let [right, down] = travel(start + wait);
        cells_then.translated(-right, -down).clipped(bounds(cells).grown(MARGIN))
    };
    let first = view(&later[0], 0);
    let repeats =
        waits.iter().zip(&later[1..]).filter(|&(&wait, cells_then)| view(cells_then, wait) == first);
    !first.is_empty()
        && repeats.map(|(&wait, _)| wait).eq([period, 2 * period])
        && population(&later[waits.len()]) > population(&later[0])
}

/// Whether every cell is, much later, either in place or as far away as a glider flies.
fn is_settled(now: &Pattern, later: &Pattern) -> bool {
    let later: HashSet<Point> = later.points().into_iter().collect();
    let flight = AFTERMATH as i64 / 4;
    let moves = [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let persists =
        |cell: &Point| moves.iter().any(|(dx, dy)| later.contains(&cell.offset(dx * flight, dy * flight)));
    population(now) == later.len() as u128 && now.points().iter().all(persists)
}

fn without(cells: &Pattern, part: &Pattern) -> Pattern {
    let mut rest = cells.clone();
    rest.blend(part, Blend::Erase);
    rest
}

/// Which way the cells fly, if they are one glider.
fn heading(cells: &Pattern) -> Option<[i64; 2]> {
    let flies = |&[dx, dy]: &[i64; 2]| population(cells) == 5 && recurs(cells, Motion::new(dx, dy, 4));
    [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().find(flies)
}

/// The object of each cell in turn, so each object comes many times.
fn objects(cells: &Pattern) -> impl Iterator<Item = Pattern> {
    cells.points().into_iter().map(|cell| regions::object_at(cells, cell, 1))
}

/// The heading of the glider that comes in, and what is left of it once the rest is whole again.
fn passage(cells: &Pattern) -> Option<([i64; 2], Pattern)> {
    let glider = objects(cells).find(|object| heading(object).is_some())?;
    let device = without(cells, &glider);
    let later = snapshots(cells, [AFTERMATH]).pop()?;
    let is_whole = without(&device, &later).is_empty();
    is_whole.then_some((heading(&glider)?, without(&later, &device)))
}

/// Finds a Herschel, in any orientation, with no other cell in or beside its box.
fn herschel_in(cells: &Pattern) -> Option<Pattern> {
    let herschel = [(0, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2), (2, 3)].map(|(x, y)| Point::new(x, y));
    let mut clip = Clip::tight(herschel.into_iter().collect())?;
    for orientation in 0..8 {
        clip = clip.turned(if orientation == 4 { Turn::FlipLeftRight } else { Turn::Clockwise });
        for corner in bounds(cells).points() {
            let placed = clip.cells_from(corner);
            if cells.clone().clipped(bounds(&placed).grown(1)) == placed {
                return Some(placed);
            }
        }
    }
    None
}

/// Whether a Herschel is elsewhere after so many generations, and leaves only the conduit and gliders behind. `None`
/// if there is no Herschel at the start or at the end.
fn conducts(cells: &Pattern, generations: u64) -> Option<bool> {
    let input = herschel_in(cells)?;
    let device = without(cells, &input);
    let later = snapshots(cells, [generations]).pop()?;
    let output = herschel_in(&later)?;
    let last = snapshots(&without(&later, &output), [AFTERMATH]).pop()?;
    let are_gliders = objects(&without(&last, &device)).all(|object| heading(&object).is_some());
    Some(output != input && without(&device, &last).is_empty() && are_gliders)
}

fn holds(claim: Claim, file: &PatternFile) -> bool {
    let cells = &*file.cells.expanded().unwrap();
    match claim {
        Claim::Repeats(period) => {
            let later = snapshots_under(&file.rule, cells, WARM_UP..=WARM_UP + period);
            later.iter().skip(1).position(|cells| *cells == later[0]) == Some(period as usize - 1)
        }
        Claim::Grows { after, cells: count } => {
            population(&snapshots_under(&file.rule, cells, [after])[0]) == count.into()
        }
        Claim::Eats => passage(cells).is_some_and(|(_, left)| left.is_empty()),
        Claim::Reflects(degrees) => {
            let Some((before, remains)) = passage(cells) else { return false };
            let Some(after) = heading(&remains) else { return false };
            let axes_reversed = (0..2).filter(|&axis| before[axis] != after[axis]).count();
            degrees == 90 * axes_reversed as u32
        }
        Claim::Conduit(generations) => conducts(cells, generations) == Some(true),
        Claim::StillLife | Claim::Catalyst => recurs(cells, Motion::new(0, 0, 1)),
        Claim::Period(period) => recurs(cells, Motion::new(0, 0, period)),
        Claim::Spaceship(motion) => recurs(cells, motion),
        Claim::Gun(period) => emits(cells, Motion::new(0, 0, period)),
        Claim::Puffer(motion) => emits(cells, motion),
        Claim::Settles(lifespan) => {
            let at =
                snapshots(cells, [lifespan - 1, lifespan, lifespan - 1 + AFTERMATH, lifespan + AFTERMATH]);
            !is_settled(&at[0], &at[2]) && is_settled(&at[1], &at[3])
        }
        Claim::Vanishes(lifespan) => {
            snapshots(cells, [lifespan - 1, lifespan]).iter().map(Pattern::is_empty).eq([false, true])
        }
    }
}

#[test]
fn every_pattern_does_what_is_claimed() {
    let fails = |entry: &Entry| !holds(entry.claim.unwrap(), &entry.pattern);
    let failures: Vec<String> = built_in().into_iter().filter(fails).map(|entry| entry.name).collect();
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn near_misses_are_not_proved() {
    let entries = built_in();
    for (name, claim) in [
        ("Blinker", Claim::StillLife),
        ("Blinker", Claim::Period(4)),
        ("Blinker", Claim::Gun(2)),
        ("Glider", Claim::Period(4)),
        ("Glider", Claim::Spaceship(Motion::new(2, 0, 4))),
        ("Gosper glider gun", Claim::Gun(15)),
        ("Gosper glider gun", Claim::Gun(60)),
        ("Pufferfish", Claim::Puffer(Motion::new(0, -12, 24))),
        ("Century", Claim::Settles(102)),
        ("Century", Claim::Settles(104)),
        ("Snark with a glider", Claim::Reflects(180)),
        ("Snark with a glider", Claim::Eats),
        ("Fx77", Claim::Conduit(76)),
        ("Diehard", Claim::Vanishes(131)),
    ] {
        let entry = entries.iter().find(|entry| entry.name == name).unwrap();
        assert!(!holds(claim, &entry.pattern), "{name}: {claim}");
    }
}

#[test]
fn every_file_is_listed_once_with_a_name_and_a_description() {
    let entries = built_in();
    let names: HashSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/patterns")).unwrap().count();
    assert_eq!((names.len(), entries.len()), (files, files));
    for entry in &entries {
        assert!(!entry.name.is_empty() && entry.description.ends_with('.'), "{entry:?}");
        assert_eq!(entry.pattern.rule == Rule::default(), entry.group != Group::Table);
    }
    let mut groups: Vec<Group> = entries.iter().map(|entry| entry.group).collect();
    groups.dedup();
    groups.push(Group::Own);
    assert_eq!(groups, Group::ALL);
}

#[test]
fn the_plain_snark_is_the_one_that_reflects() {
    let [plain, shown] = ["snark", "Snark with a glider"].map(|name| {
        let reading = crate::formats::read(super::file_named(name).unwrap(), None).unwrap();
        reading.pattern.cells.to_pattern().unwrap()
    });
    assert!(heading(&without(&shown, &plain)).is_some());
    assert_eq!(population(&shown), population(&plain) + 5);
}
