//! Patterns that look settled, or look like guns, and are or are not.

use super::{counted, identified, listed, snapshot_of, start};
use crate::analysis::census::work_so_far;
use crate::analysis::counted_run::CountedRun;
use crate::analysis::{Identity, Limit, census, lifespan};
use crate::library::built_in;
use crate::life::{Blend, Generation, Pattern, Rect, Rule, Soup};
use crate::sim::Snapshot;
use crate::task::Control;

fn cells(text: &str) -> Pattern {
    start(text).cells.to_pattern().unwrap()
}

fn from_library(name: &str) -> Pattern {
    let entry = built_in().into_iter().find(|entry| entry.name == name).unwrap();
    let cells = snapshot_of(entry.pattern).cells.to_pattern().unwrap();
    let corner = cells.stats().bounds.unwrap().corner();
    cells.translated(-corner.x, -corner.y)
}

fn together(rule: &str, pieces: &[(&Pattern, i64, i64)]) -> Snapshot {
    let mut all = Pattern::default();
    for (piece, x, y) in pieces {
        all.blend(&piece.translated(*x, *y), Blend::Add);
    }
    Snapshot::of_cells(rule.parse().unwrap(), Generation(0), all)
}

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";

#[test]
fn sparks_at_the_edges_of_tiles_are_counted() {
    let soup = |seed| {
        counted(&Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(16, 16), 0.5, seed))))
    };
    assert_eq!(soup(77).population, 312);
    assert_eq!(soup(2234).lifespan, Some(Generation(158)));
}

#[test]
fn a_ship_that_will_hit_something_on_a_grid_has_not_settled() {
    for (text, population) in [
        (include_str!("../../../tests/fixtures/studies/torus-collision.rle"), 4),
        (include_str!("../../../tests/fixtures/studies/copperhead-and-block.rle"), 12),
    ] {
        let census = counted(&start(text));
        assert!(census.lifespan.is_some_and(|lifespan| lifespan.0 > 1000), "{:?}", census.lifespan);
        assert_eq!(census.population, population);
        assert_eq!(lifespan(&start(text), 500, &Control::default()).unwrap(), None);
    }
}

#[test]
fn laps_prove_what_would_take_too_long_to_run() {
    for (grid, is_safe) in
        [("T2000000000", true), ("T2000000000,1999999999", false), ("K2000000000*,2000000000", true)]
    {
        let start = together(&format!("B3/S23:{grid}"), &[(&cells(GLIDER), 0, 0), (&cells(BLOCK), 500, 0)]);
        assert_eq!(
            lifespan(&start, 100, &Control::default()).unwrap(),
            is_safe.then_some(Generation(0)),
            "{grid}"
        );
    }
}

#[test]
fn objects_are_whole_across_every_seam() {
    for grid in ["T40,36", "T40+7,36", "K40*,36", "K40*+1,36", "K40,36*", "C40,36", "S40"] {
        let rule: Rule = format!("B3/S23:{grid}").parse().unwrap();
        let extent = rule.topology.extent();
        for (name, code) in [("block", "xs4_33"), ("loaf", "xs7_2596"), ("blinker", "xp2_7")] {
            let object = cells(code);
            let area = object.stats().bounds.unwrap();
            for [right, bottom] in [[extent.right + 1, 5], [5, extent.bottom + 1]] {
                let placed = object.translated(right - area.right, bottom - area.bottom).points();
                let folded: Pattern =
                    placed.into_iter().map(|cell| rule.topology.cell_seen_at(cell).unwrap()).collect();
                let start = Snapshot::of_cells(rule.clone(), Generation(0), folded);
                assert_eq!(listed(&counted(&start)), format!("1 {name}"), "{grid}");
                assert_eq!(identified(&start, 100).name, Some(name), "{grid}");
            }
        }
    }
}

#[test]
fn what_leans_on_a_wall_takes_no_object_with_it() {
    // The cells of a table would give birth beyond the wall.
    let start = together("B3/S23:P20,20", &[(&cells("4o$o2bo!"), 0, -10), (&cells(BLOCK), 0, -3)]);
    let census = counted(&start);
    assert_eq!(
        (census.lifespan, listed(&census), census.other_cells),
        (Some(Generation(0)), "1 block".into(), 6)
    );
}

#[test]
fn a_ship_with_a_glider_bouncing_inside_is_one_object() {
    let text = include_str!("../../../tests/fixtures/studies/shuttle-ship.rle");
    let ship = cells(text);
    let rule = start(text).rule.to_string();
    for (pieces, kinds) in [(&[(&ship, 0, 0)][..], 1), (&[(&ship, 0, 0), (&cells("o!"), -300, -300)], 2)] {
        let census = counted(&together(&rule, pieces));
        assert_eq!(
            (census.lifespan, census.other_cells, census.tallies.len()),
            (Some(Generation(0)), 0, kinds)
        );
        assert!(
            census.tallies[0].apgcode.starts_with("xq208_")
                || census.tallies[1].apgcode.starts_with("xq208_")
        );
    }
}

#[test]
fn a_glider_between_two_pentadecathlons_is_one_oscillator() {
    let relay = cells("2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!");
    assert_eq!(
        identified(&together("B3/S23", &[(&relay, 0, 0)]), 100).identity,
        Identity::Oscillator { after: 0, period: 60 }
    );
    for rule in ["B3/S23", "B3/S23:T300,300"] {
        let census = counted(&together(rule, &[(&relay, 0, 0), (&cells(GLIDER), -60, 60)]));
        let mut kinds: Vec<_> =
            census.tallies.iter().map(|tally| (&tally.apgcode[..4], tally.objects.len())).collect();
        kinds.sort_unstable();
        assert_eq!((census.lifespan, kinds), (Some(Generation(0)), vec![("xp60", 1), ("xq4_", 1)]), "{rule}");
    }
}

#[test]
fn ships_that_fly_apart_have_settled_under_any_rule() {
    let apart = start("x = 12, y = 2, rule = /2/3\nAB8.BA$AB8.BA!");
    assert_eq!(lifespan(&apart, 100, &Control::default()).unwrap(), Some(Generation(0)));
    let closing = start("x = 9004, y = 2, rule = /2/3\nBA9000.AB$BA9000.AB!");
    assert_eq!(lifespan(&closing, 100, &Control::default()).unwrap(), None);
}

#[test]
fn a_lifespan_is_found_in_generations_that_were_forgotten() {
    let mut run = CountedRun::new(&start("6bo$2o$bo3b3o!")).unwrap();
    for _ in 0..10 {
        run.advance(1 << 20).unwrap();
    }
    assert!(run.generation_of(0).0 > 130);
    assert_eq!(run.lifespan(&run.latest_cycle(1)).unwrap().generation, Generation(130));
}

#[test]
fn a_gun_or_puffer_that_will_be_hit_is_none() {
    let doomed = identified(&start(include_str!("../../../tests/fixtures/studies/doomed-gun.rle")), 10_000);
    assert_eq!(doomed.lifespan, Some(1457));
    assert!(!matches!(doomed.identity, Identity::Gun { .. }), "{doomed}");

    let gun = from_library("Gosper glider gun");
    let puffer = from_library("Blinker puffer");
    let wall: Pattern = (0..40).flat_map(|index| cells(BLOCK).translated(0, 4 * index).points()).collect();
    for (engine, x, y, is_safe) in [
        (&gun, 50_000, 49_900, false),
        (&gun, -50_000, 0, true),
        (&puffer, -50_000, -70, false),
        (&puffer, 0, 200, true),
    ] {
        let found = identified(&together("B3/S23", &[(engine, 0, 0), (&wall, x, y)]), 1500).identity;
        assert_eq!(
            matches!(found, Identity::Gun { .. } | Identity::Puffer { .. }),
            is_safe,
            "{found}, wall at {x}"
        );
    }
    assert_eq!(
        census(&together("B3/S23", &[(&gun, 0, 0)]), Limit::of(Some(500)), &Control::default())
            .unwrap()
            .lifespan,
        None
    );
}

#[test]
fn a_machine_of_a_long_period_is_followed_once_and_not_piece_by_piece() {
    // Without its eater the gun never repeats. With the shuttle, the population has a period of 690.
    let gun = from_library("Gosper glider gun");
    let eater = cells("2o$obo$2bo$2b2o!");
    let shuttle = from_library("Twin bees shuttle");
    let before = work_so_far();
    let census = counted(&together("B3/S23", &[(&gun, 0, 0), (&eater, 44, 30), (&shuttle, 0, 60)]));
    let work = work_so_far() - before;
    let kinds: Vec<_> =
        census.tallies.iter().map(|tally| (&tally.apgcode[..4], tally.objects.len())).collect();
    assert_eq!(kinds, [("xp30", 1), ("xp46", 1)]);
    assert_eq!((census.lifespan, census.other_cells), (Some(Generation(75)), 0));
    assert!(work < 2 * 690 * census.population as usize, "{work}");
}
