//! The settler's summaries against the plain census, and the trials of placements.

use fastrand::Rng;

use super::start;
use crate::analysis::placements::Products;
use crate::analysis::{Limit, census, census_summary, lifespan, stepped, try_placements};
use crate::life::{Blend, Clip, Generation, Pattern, Point, Rect, Rule, Soup, Turn};
use crate::sim::Snapshot;
use crate::task::Control;

fn assert_summary_is_plain(start: &Snapshot, generations: u128) {
    let limit = Limit::of(Some(generations));
    let control = &Control::default();
    let plain = census(start, limit, control).unwrap();
    let summary = census_summary(start, limit, control).unwrap();
    let counts: Vec<_> =
        plain.tallies.iter().map(|tally| (tally.apgcode.clone(), tally.objects.len())).collect();
    assert_eq!(
        (summary.lifespan, summary.population, summary.counts, summary.other_cells),
        (plain.lifespan, plain.population, counts, plain.other_cells),
        "{start:?}"
    );
    assert_eq!(lifespan(start, generations, control).unwrap(), plain.lifespan);
}

fn cells_of(text: &str) -> Pattern {
    start(text).cells.to_pattern().unwrap()
}

#[test]
fn soups_of_any_size_have_the_lifespan_and_the_objects_of_the_plain_census() {
    for rule in ["B3/S23", "B3/S2-i34q", "B368/S245", "B0123478/S01234678"] {
        for seed in 0..120 {
            let side = [5, 16, 33, 70][seed as usize % 4];
            let soup = Soup::new(Rect::new(-7, 1000, side, side), 0.4, seed);
            let generation = Generation(u128::from(seed / 4 % 3));
            assert_summary_is_plain(
                &Snapshot::of_cells(rule.parse().unwrap(), generation, soup.pattern()),
                3000,
            );
        }
    }
}

/// Ships are lifted and put back, and meet each other and oscillators long after they were lifted.
#[test]
fn scattered_ships_and_oscillators_end_as_in_the_plain_census() {
    let codes = ["xq4_153", "xq4_153", "xq4_153", "xq4_6frc", "xp15_4r4z4r4", "xs4_33", "xp2_318c"];
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    let objects: Vec<Pattern> = codes.into_iter().chain([pulsar]).map(cells_of).collect();
    let rule = Rule::default();
    let mut random = Rng::with_seed(1);
    for round in 0..1200 {
        let reach = [12, 30, 80][round % 3];
        let mut cells = Pattern::default();
        for _ in 0..random.usize(2..7) {
            let mut object = objects[random.usize(..objects.len())].clone();
            for _ in 0..random.u8(..4) {
                object = stepped(&object, &rule.transition, false).unwrap();
            }
            let mut clip = Clip::tight(object).unwrap();
            for _ in 0..random.u8(..4) {
                clip = clip.turned(Turn::Clockwise);
            }
            let corner = Point::new(random.i64(-reach..reach), random.i64(-reach..reach));
            cells.blend(&clip.cells_from(corner), Blend::Add);
        }
        assert_summary_is_plain(&Snapshot::of_cells(rule.clone(), Generation(0), cells), 5000);
    }
}

#[test]
fn every_placement_leaves_what_its_outcome_says() {
    let base = start("x = 3, y = 3, rule = B3/S23:P60,60\nbo$2bo$3o!");
    let eater = cells_of("2o$obo$2bo$2b2o!").translated(9, 9);
    let trials = try_placements(&base, std::slice::from_ref(&eater), &Control::default()).unwrap();
    let only_eater: Products = vec![("xs7_178c".into(), 1)];
    assert!(trials.outcomes.iter().any(|outcome| outcome.products.as_ref() == Some(&only_eater)));
    assert!(trials.outcomes.len() > 10);
    for outcome in &trials.outcomes {
        for placement in outcome.placements.iter().take(3) {
            let mut cells = eater.translated(placement.offset.x, placement.offset.y);
            cells.blend(&base.cells.to_pattern().unwrap(), Blend::Add);
            assert_eq!(cells.stats().population.0, 12);
            let start = Snapshot::of_cells(base.rule.clone(), Generation(0), cells);
            let plain = census(&start, Limit::of(Some(trials.generations)), &Control::default()).unwrap();
            let counts =
                plain.tallies.iter().map(|tally| (tally.apgcode.clone(), tally.objects.len())).collect();
            assert_eq!(outcome.products, plain.lifespan.filter(|_| plain.other_cells == 0).map(|_| counts));
        }
    }
}
