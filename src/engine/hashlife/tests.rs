//! What the conformance suite does not reach: long steps, scarce memory, and the edge of the plane.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::*;
use crate::engine::native;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn pattern(cells: &[(i64, i64)]) -> Pattern {
    cells.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

fn hashlife_with(edit: Edit, megabytes: u64) -> HashLife {
    let mut engine = HashLife::new(Rule::default(), megabytes << 20, InstructionSet::best()).unwrap();
    engine.apply(&[edit]).unwrap();
    engine
}

fn soup(side: i64) -> Edit {
    Edit::Soup(Soup::new(Rect::centred(side, side), 0.4, 3))
}

fn native_result(edit: Edit, generations: u64) -> Pattern {
    let mut engine = native(Rule::default()).unwrap();
    engine.apply(&[edit]).unwrap();
    engine.advance(generations, &Cancel::default()).unwrap();
    engine.read(Rect::EVERYWHERE).unwrap()
}

#[test]
fn steps_of_any_size_match_the_native_engine() {
    let mut engine = hashlife_with(soup(90), 64);
    let mut total = 0;
    for generations in [1, 15, 16, 17, 32, 33, 1, 255, 1024, 1000, 12_345, 1000] {
        assert_eq!(engine.advance(generations, &Cancel::default()).unwrap(), generations);
        total += generations;
        assert!(engine.read(Rect::EVERYWHERE).unwrap() == native_result(soup(90), total), "at {total}");
    }
}

#[test]
fn a_step_survives_being_cancelled_and_collected_again_and_again() {
    let mut engine = hashlife_with(soup(450), 1);
    let mut attempts = 0;
    while engine.advance(1500, &Cancel::default().or_at(Instant::now())).unwrap() == 0 {
        attempts += 1;
        assert!(engine.state.store.memory() <= 1 << 20);
    }
    let mut roomy = hashlife_with(soup(450), 64);
    roomy.advance(1500, &Cancel::default()).unwrap();
    assert!(attempts > 5, "the step was too short");
    assert!(roomy.state.store.memory() > 2 << 20, "the step was too small");
    assert!(engine.read(Rect::EVERYWHERE).unwrap() == native_result(soup(450), 1500));
}

#[test]
fn cells_that_outgrow_the_budget_are_refused_and_left_as_they_were() {
    let mut engine = hashlife_with(soup(60), 1);
    assert!(matches!(engine.apply(&[soup(5000)]), Err(Error::OverBudget { megabytes: 1 })));
    assert!(engine.read(Rect::EVERYWHERE).unwrap() == native_result(soup(60), 0));
}

#[test]
fn a_blinker_goes_past_64_bits_and_a_glider_stops_at_the_edge() {
    let mut blinker = hashlife_with(Edit::add(pattern(&[(-1, 0), (0, 0), (1, 0)])), 16);
    let generations = 10u128.pow(38) - 1;
    assert_eq!(blinker.advance_far(generations, &Cancel::default()).unwrap(), generations);
    assert_eq!(blinker.read(Rect::EVERYWHERE).unwrap(), pattern(&[(0, -1), (0, 0), (0, 1)]));

    let mut glider = hashlife_with(Edit::add(pattern(&GLIDER)), 16);
    let shift = Rect::REACH - 2;
    assert_eq!(glider.advance_far(generations, &Cancel::default()).unwrap(), 4 * shift as u128);
    assert!(matches!(glider.advance(1, &Cancel::default()), Err(Error::OutOfReach)));
    assert_eq!(glider.read(Rect::EVERYWHERE).unwrap(), pattern(&GLIDER).translated(shift, shift));
}

#[test]
fn a_field_of_2_to_the_90_blocks_is_counted_cut_and_drawn_but_not_expanded() {
    let mut engine = hashlife_with(Edit::Clear(Rect::EVERYWHERE), 16);
    let rows = std::array::from_fn(|y| if y % 32 < 2 { 3 << 32 | 3 } else { 0 });
    let mut id = quadtree::of_tile(&mut engine.state.store, &rows.into());
    for _ in TILE_LEVEL..50 {
        id = engine.state.store.join([id; 4]);
    }
    engine.state.root = Root { id, level: 50 };
    engine.apply(&[Edit::Clear(Rect::new(-30, -(1 << 60), 40, 1 << 61))]).unwrap();
    engine.advance(1_000_001, &Cancel::default()).unwrap();
    assert_eq!(engine.stats().unwrap().population.0, (1 << 92) - (1 << 47));
    assert_eq!(engine.read(Rect::new(0, 0, 33, 9)).unwrap(), pattern(&[(32, 0), (32, 1)]));
    assert!(matches!(engine.read(Rect::EVERYWHERE), Err(Error::TooManyCells(_))));
    let blocks = Blocks { level: 48, corner: [-3, 0], size: [6, 1] };
    assert_eq!(engine.survey(blocks).unwrap().into_host().unwrap(), [0, 1, 1, 1, 1, 0]);
}

#[test]
fn each_new_rule_follows_its_tables_from_even_and_odd_generations() {
    let mut engine = hashlife_with(soup(20), 16);
    let start = engine.tree().unwrap().into();
    for text in [
        "B3/S23",
        "B36/S125",
        "B3/S2-i34q",
        "B2/S34H",
        "B0135/S014",
        "B02i3/S128",
        "B013/S0124678",
        "B3/S23|B2/S",
    ] {
        let transition: Transition = text.parse().unwrap();
        let tables = transition.near().unwrap().stored_tables();
        assert!(engine.set_transition(transition));
        for first in [0, 1] {
            engine.replace_with_tree(&start).unwrap();
            engine.set_generation(Generation(first as u128));
            for generations in [1, 1, 18] {
                assert_eq!(engine.advance(generations, &Cancel::default()).unwrap(), generations);
            }
            let mut live: FxHashSet<Point> = native_result(soup(20), 0).points().into_iter().collect();
            for table in tables.iter().cycle().skip(first).take(20) {
                let bit = |at: Point, index: i64| {
                    u16::from(live.contains(&at.offset(index % 3 - 1, index / 3 - 1)))
                };
                let lives = |&at: &Point| table.at((0..9).fold(0, |cells, index| 2 * cells + bit(at, index)));
                live = Rect::new(-30, -30, 60, 60).points().filter(lives).collect();
            }
            assert!(
                engine.read(Rect::EVERYWHERE).unwrap() == live.into_iter().collect(),
                "{text} from {first}"
            );
        }
    }
}

#[test]
fn the_cells_do_not_depend_on_the_threads_even_when_steps_are_cut_short() {
    let wanted = native_result(soup(400), 3001);
    for (threads, megabytes) in [(2, 64), (5, 64), (16, 64), (3, 4)] {
        let mut engine = hashlife_with(soup(400), megabytes).on_threads(threads);
        let soon = || Cancel::default().or_at(Instant::now() + Duration::from_millis(3));
        while engine.advance(3001, &soon()).unwrap() == 0 {}
        assert!(engine.read(Rect::EVERYWHERE).unwrap() == wanted, "on {threads} threads");
    }
}

#[test]
fn layers_keep_streams_exact_whether_they_pass_graze_or_collide() {
    for lane in 0..26 {
        let mut cells = Pattern::default();
        for place in 1..30 {
            let opposite = GLIDER.map(|(x, y)| (-x + 41 * place + lane, -y + 41 * place));
            cells.blend(&pattern(&opposite), Blend::Add);
            cells.blend(&pattern(&GLIDER).translated(-37 * place, -37 * place), Blend::Add);
        }
        let mut engine = hashlife_with(Edit::add(cells.clone()), [64, 2][lane as usize % 2])
            .with_layers()
            .on_threads([1, 3, 1][lane.rem_euclid(3) as usize]);
        let mut total = 0;
        for generations in [64, 1024, 999, 4096] {
            total += engine.advance(generations, &Cancel::default()).unwrap();
            let wanted = native_result(Edit::add(cells.clone()), total);
            assert!(engine.read(Rect::EVERYWHERE).unwrap() == wanted, "lane {lane}, generation {total}");
        }
        let has_passed = engine.state.layered.is_some_and(|(_, layers)| !layers.contains(&EMPTY));
        assert_eq!(total, 6183, "lane {lane}");
        assert!(has_passed || lane < 20, "lane {lane}");
    }
}

#[test]
#[should_panic = "a writer was leaked"]
fn a_table_does_not_take_over_the_places_of_a_leaked_writer() {
    let mut table = intern_table::InternTable::<quadtree::Leaf>::new(1 << 20);
    table.lend(0, |shared| std::mem::forget(shared.writer()));
}

#[test]
fn cells_can_be_drawn_and_edited_while_another_thread_collects_garbage() {
    let mut engine = hashlife_with(soup(500), 24);
    let mut wanted = native(Rule::default()).unwrap();
    wanted.apply(&[soup(500)]).unwrap();
    let mut edits = 0;
    for _ in 0..100_000 {
        let passed = engine.advance(256, &Cancel::default().or_at(Instant::now()).watched(true)).unwrap();
        wanted.advance(passed, &Cancel::default()).unwrap();
        if engine.upkeep.is_some() {
            assert_eq!(engine.stats().unwrap(), wanted.stats().unwrap());
            engine.apply(&[soup(300)]).unwrap();
            wanted.apply(&[soup(300)]).unwrap();
            engine.advance(16, &Cancel::default().watched(true)).unwrap();
            wanted.advance(16, &Cancel::default()).unwrap();
            edits += 1;
        }
        if edits == 2 {
            break;
        }
    }
    assert_eq!(edits, 2);
    assert!(engine.read(Rect::EVERYWHERE).unwrap() == wanted.read(Rect::EVERYWHERE).unwrap());
}
