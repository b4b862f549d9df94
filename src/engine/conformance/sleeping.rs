//! Tiles that sleep, on grids whose edges ships cross and on the device.

use fastrand::Rng;

use super::{assert_agree, grid, hold_against_reference};
use crate::cl::{Compute, SPLITS_ALL};
use crate::engine::opencl::{DeviceTiles, KernelDialect, OpenCl};
use crate::engine::reference::Reference;
use crate::engine::simd::{InstructionSet, tiles};
use crate::engine::{Cancel, Engine, Error, native};
use crate::formats::rule_file::rule_from_text;
use crate::life::{Edit, Pattern, Point, Rect, Rule, Soup};

fn device_tiles(compute: &Compute, rule: &Rule) -> Vec<Box<dyn Engine>> {
    let dialects = KernelDialect::all(compute.device).filter(|&dialect| dialect != KernelDialect::SubGroups);
    dialects
        .map(|dialect| Box::new(DeviceTiles::new(compute, rule.clone(), dialect).unwrap()) as Box<dyn Engine>)
        .collect()
}

/// Holds the engines against the dense grid, which never sleeps. The soups are small, some lie on the edges, and
/// they have the time to settle and to send out gliders.
fn assert_wake_alike(rule: &Rule, mut engines: Vec<Box<dyn Engine>>) {
    let mut random = Rng::with_seed(9);
    let mut dense = grid(rule);
    let extent = rule.topology.extent();
    for round in 0..16 {
        let x = random.i64(extent.left..extent.right);
        let y = random.i64(extent.top..extent.bottom);
        let corner = [[x, y], [extent.right - 9, y], [x, extent.top - 3]][round as usize % 3];
        let soup = Soup::new(Rect::new(corner[0], corner[1], 12, 12), 0.4, round);
        let generations = [480, 480, 1, 203][random.usize(..4)];
        let run = |engine: &mut Box<dyn Engine>| {
            engine.apply(&[Edit::Soup(soup)]).unwrap();
            assert_eq!(engine.advance(generations, &Cancel::default()).unwrap(), generations);
            engine.read(Rect::EVERYWHERE).unwrap()
        };
        let wanted = run(&mut dense);
        for engine in &mut engines {
            assert!(run(engine) == wanted, "{rule}, round {round}");
        }
    }
}

fn glider() -> Pattern {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().map(|(x, y)| Point::new(x, y)).collect()
}

#[test]
fn native_tiles_wake_across_seams_and_beside_walls() {
    for text in ["B3/S23:T433,385", "B3/S23:P409,500", "B36/S23:T97,384", "B3/S2-i34q:T321,200"] {
        let rule: Rule = text.parse().unwrap();
        assert_wake_alike(&rule, vec![native(rule.clone()).unwrap()]);
    }
}

/// Soups lie across the corners of tiles, so that sparks enter tiles that are empty before and after a pass.
#[test]
fn native_tiles_count_every_generation_while_some_sleep() {
    let rules = ["B3/S23", "B3/S23:T301,290", "B3/S23:P150,131", "B36/S23", "B3/S2-i34q"];
    for (seed, text) in (0..40).zip(rules.iter().cycle()) {
        let rule: Rule = text.parse().unwrap();
        let count = |mut engine: Box<dyn Engine>| {
            let mut populations = Vec::new();
            for (round, generations) in (0..).zip([400, 3, 1, 160, 21]) {
                let soup = Soup::new(Rect::centred(16, 16), 0.5, seed + 100 * round);
                engine.apply(&[Edit::Soup(soup)]).unwrap();
                let count = &mut |population: crate::life::Population| populations.push(population.0 as u64);
                assert_eq!(
                    engine.advance_counting(generations, &Cancel::default(), count).unwrap(),
                    generations
                );
                engine.advance(generations % 2, &Cancel::default()).unwrap();
            }
            populations
        };
        let wanted = count(Box::new(Reference::new(rule.clone())));
        for set in InstructionSet::available() {
            assert_eq!(count(tiles(rule.clone(), set).unwrap()), wanted, "{text}, seed {seed}");
        }
    }
}

#[test]
fn a_glider_crosses_the_corner_of_the_largest_torus() {
    let mut engine = native("B3/S23:T2000000000".parse().unwrap()).unwrap();
    engine.apply(&[Edit::add(glider().translated(999_999_900, 999_999_910))]).unwrap();
    engine.advance(800, &Cancel::default()).unwrap();
    assert_eq!(engine.read(Rect::EVERYWHERE).unwrap(), glider().translated(-999_999_900, -999_999_890));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_tiles_match_the_reference() {
    let compute = Compute::for_tests();
    let life = ["", "", ":T64,64", ":T65,129", ":T160,97", ":T0,66", ":P64,95", ":P130,70", ":P70,0"];
    let rules = life.map(|grid| format!("B3/S23{grid}"));
    let texts = rules.iter().map(String::as_str).chain(["B0135/S014", "WireWorld:P100,70"]);
    for (seed, text) in (800..).zip(texts) {
        let rule = rule_from_text(text).unwrap();
        hold_against_reference(&rule, seed, device_tiles(&compute, &rule));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_tiles_wake_for_ships_and_outgrow_their_table() {
    let compute = Compute::for_tests();
    for text in ["B3/S23:T433,385", "B3/S23:P409,500"] {
        let rule: Rule = text.parse().unwrap();
        assert_wake_alike(&rule, device_tiles(&compute, &rule));
    }
    assert_agree("B3/S23", Rect::centred(500, 500), 3001, |rule| device_tiles(&compute, rule));
    assert_agree("B3/S23", Rect::centred(1, 1500), 700, |rule| device_tiles(&compute, rule));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_tiles_stop_before_a_ship_leaves_their_plane() {
    let mut engine =
        DeviceTiles::new(&Compute::for_tests(), Rule::default(), KernelDialect::Portable).unwrap();
    let start = glider().translated(0x7fff * 64 - 100, 0);
    engine.apply(&[Edit::add(start.clone())]).unwrap();
    let passed = engine.advance(1000, &Cancel::default()).unwrap() as i64;
    assert!(matches!(engine.advance(1000, &Cancel::default()), Err(Error::TooWide)));
    assert!(passed > 200);
    assert!(engine.read(Rect::EVERYWHERE).unwrap() == start.translated(passed / 4, passed / 4));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_launches_in_parts_give_the_same_cells() {
    let compute = Compute::for_tests();
    SPLITS_ALL.set(true);
    for rule in
        ["B3/S23:T300,700", "/2/3:T300,200", "Bosco:T900,300", "R7,C0,M1,S65..114,B65..95,NM:T500,200"]
    {
        assert_agree(rule, Rect::centred(900, 700), 21, |rule| {
            vec![Box::new(OpenCl::new(&compute, rule.clone(), KernelDialect::Portable).unwrap())]
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_tiles_match_the_native_engine_on_large_soups() {
    let compute = Compute::for_tests();
    for (rule, generations) in [
        ("B3/S23", 20_011),
        ("B36/S23:T4001,3003", 9001),
        ("B3/S23:P3001,4000", 9001),
        ("LifeHistory", 501),
        ("/2/3", 301),
    ] {
        assert_agree(rule, Rect::centred(4096, 4096), generations, |rule| device_tiles(&compute, rule));
    }
}
