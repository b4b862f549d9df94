//! Holds every engine, in every form that it can take, against the reference.

mod brief;
mod colours;
mod families;
mod sleeping;
mod tables;

use std::sync::Arc;

use fastrand::Rng;

use super::hashlife::HashLife;
use super::opencl::plain::{LaunchShape, TileLaunch, strip_depth, tile_rows};
use super::opencl::{KernelDialect, OpenCl};
use super::reference::Reference;
use super::simd::{Dense, InstructionSet, tiles};
use super::{Cancel, Engine, native};
use crate::cl::Compute;
use crate::formats::rule_file::rule_from_text;
use crate::life::{Blend, Edit, LifeLike, Pattern, Point, Rect, Rule, Run, RunWriter, Soup, Stats, Topology};
use crate::picture::Blocks;

/// The widths and heights of the grids: from 1 up, and on each side of every word, chunk, strip, band and tile
/// boundary.
const SIZES: [(u32, u32); 33] = [
    (1, 1),
    (1, 9),
    (9, 1),
    (2, 2),
    (3, 2),
    (5, 3),
    (15, 16),
    (16, 17),
    (17, 15),
    (31, 33),
    (33, 31),
    (63, 7),
    (48, 49),
    (64, 64),
    (71, 97),
    (145, 120),
    (65, 47),
    (127, 12),
    (128, 13),
    (129, 11),
    (191, 9),
    (193, 8),
    (256, 7),
    (479, 5),
    (480, 6),
    (481, 5),
    (490, 4),
    (497, 4),
    (961, 3),
    (4100, 3),
    (7, 319),
    (6, 321),
    (5, 700),
];
/// The generations in a round. None of the longer ones is a multiple of a pass's depth.
const STEPS: [u64; 7] = [1, 2, 3, 7, 9, 17, 37];

fn topologies() -> impl Iterator<Item = Topology> {
    let bounded = |(width, height)| [Topology::Torus { width, height }, Topology::Walled { width, height }];
    SIZES.into_iter().flat_map(bounded).chain([Topology::Unbounded; 4])
}

fn random_area(random: &mut Rng, near: Rect) -> Rect {
    let x = random.i64(near.left - 5..near.right);
    let y = random.i64(near.top - 5..near.bottom);
    Rect::new(x, y, random.i64(1..=near.width().min(150) + 5), random.i64(1..=near.height().min(70) + 5))
}

fn random_edit(random: &mut Rng, near: Rect, states: u16) -> Edit {
    let area = random_area(random, near);
    let points =
        (0..200).map(|_| Point::new(random.i64(area.left..area.right), random.i64(area.top..area.bottom)));
    let mut cells: Pattern = points.collect();
    if states > 2 {
        cells = in_random_states(random, &cells, states);
    }
    let cells = Arc::new(cells);
    match random.u8(..5) {
        0 => Edit::Clear(area),
        1 => Edit::Soup(Soup::new(area, random.f64(), random.u64(..))),
        blend => Edit::Cells(cells, [Blend::Add, Blend::Erase, Blend::Toggle][usize::from(blend - 2)]),
    }
}

fn in_random_states(random: &mut Rng, cells: &Pattern, states: u16) -> Pattern {
    let mut writer = RunWriter::default();
    for start in cells.points() {
        let state = if random.u8(..3) == 0 { 1 } else { random.u16(1..states) as u8 };
        writer.push(Run { start, length: 1, state });
    }
    writer.finish()
}

/// All that an engine tells of its cells after one round.
struct Observation {
    cells: Pattern,
    region: Pattern,
    stats: Stats,
    coverage: Vec<u8>,
    /// Of each generation, in the one round that counts them.
    populations: Vec<u64>,
}

/// Runs the same seeded story of edits and steps on the engines and on the reference.
fn hold_against_reference(rule: &Rule, seed: u64, mut engines: Vec<Box<dyn Engine>>) {
    let mut random = Rng::with_seed(seed);
    let far = [0, -1_000_000_000_000][seed as usize % 2];
    let anywhere = Rect::new(far + random.i64(-99..99), random.i64(-99..99) - far, 70, 50);
    let extent = rule.topology.extent();
    let [width, height] = rule.topology.sides();
    let across = if width == 0 { anywhere } else { extent };
    let down = if height == 0 { anywhere } else { extent };
    let area = Rect { left: across.left, right: across.right, ..down };
    let mut reference = Reference::new(rule.clone());
    let mut edits = vec![Edit::Soup(Soup::new(area, 0.4, seed))];
    if rule.transition.style().is_some() {
        let cells = Soup::new(area, 0.3, !seed).pattern();
        edits.push(Edit::add(in_random_states(&mut random, &cells, rule.transition.states())));
    }
    for round in 0..4 {
        let generations = STEPS[random.usize(..STEPS.len())].div_ceil(rule.transition.range().into());
        let part = random_area(&mut random, area);
        let level = [0, 1, 2, 3, 5, 6, 7, 8, 11, 40][random.usize(..10)];
        let blocks =
            Blocks { level, corner: [(part.left >> level) - 1, (part.top >> level) - 1], size: [37, 21] };
        let observe = |engine: &mut dyn Engine| {
            engine.apply(&edits).unwrap();
            let mut populations = Vec::new();
            if round == seed % 4 {
                let count = &mut |population: crate::life::Population| populations.push(population.0 as u64);
                assert_eq!(
                    engine.advance_counting(generations, &Cancel::default(), count).unwrap(),
                    generations
                );
            } else {
                assert_eq!(engine.advance(generations, &Cancel::default()).unwrap(), generations);
            }
            let coverage = engine.survey(blocks).unwrap().into_host().unwrap();
            Observation {
                cells: engine.read(Rect::EVERYWHERE).unwrap(),
                region: engine.read(part).unwrap(),
                stats: engine.stats().unwrap(),
                coverage,
                populations,
            }
        };
        let wanted = observe(&mut reference);
        for (index, engine) in engines.iter_mut().enumerate() {
            let found = observe(&mut **engine);
            let story = format!("engine {index}, {rule}, seed {seed}, round {round}");
            assert!(found.cells == wanted.cells, "cells differ: {story}");
            assert!(found.region == wanted.region, "a region differs: {story}");
            assert_eq!(found.stats, wanted.stats, "{story}");
            assert!(found.coverage == wanted.coverage, "coverage differs at level {level}: {story}");
            assert_eq!(found.populations, wanted.populations, "counts differ: {story}");
        }
        edits = (0..2).map(|_| random_edit(&mut random, area, rule.transition.states())).collect();
    }
}

/// Every engine on the processor that runs this rule, with each instruction set that the processor has.
fn native_forms(rule: &Rule) -> Vec<Box<dyn Engine>> {
    // Spelled out here, so that HashLife cannot drop out of the suite by refusing a rule.
    let is_for_hashlife = rule.topology == Topology::Unbounded
        && rule.transition.range() == 1
        && !rule.to_string().ends_with('L');
    let mut engines: Vec<Box<dyn Engine>> = Vec::new();
    for instructions in InstructionSet::available() {
        engines.push(tiles(rule.clone(), instructions).unwrap());
        if Dense::runs(rule) {
            engines.push(Box::new(Dense::new(rule.clone(), instructions).unwrap()));
        }
        let hashlife = HashLife::new(rule.clone(), 64 << 20, instructions);
        assert_eq!(hashlife.is_ok(), is_for_hashlife, "whether HashLife runs {rule}");
        if let Ok(hashlife) = hashlife {
            engines.push(Box::new(hashlife));
        }
    }
    let hashlife = || HashLife::new(rule.clone(), 64 << 20, InstructionSet::best()).unwrap();
    if is_for_hashlife {
        engines.push(Box::new(hashlife().on_threads(3)));
    }
    if HashLife::runs_in_layers(rule) {
        engines.push(Box::new(hashlife().with_layers().on_threads(1)));
        engines.push(Box::new(hashlife().with_layers().on_threads(3)));
    }
    engines
}

fn grid(rule: &Rule) -> Box<dyn Engine> {
    Box::new(Dense::new(rule.clone(), InstructionSet::best()).unwrap())
}

fn with_shape(compute: &Compute, rule: &Rule, dialect: KernelDialect, shape: LaunchShape) -> Box<dyn Engine> {
    let mut engine = OpenCl::new(compute, rule.clone(), dialect).unwrap();
    engine.plain_stepper().forced = Some(shape);
    Box::new(engine)
}

/// A launch shape for each kernel that can step this rule in this dialect.
fn shape_for_each_kernel(compute: &Compute, rule: &Rule, dialect: KernelDialect) -> Vec<LaunchShape> {
    let [few_rows, some_rows, many_rows] = tile_rows(dialect);
    let widest = if dialect == KernelDialect::SubGroups { 8 } else { 32 };
    let mut shapes = vec![
        LaunchShape::Tiles(TileLaunch { item_rows: few_rows, group: [2, 32], depth: 9 }),
        LaunchShape::Tiles(TileLaunch { item_rows: some_rows, group: [widest, 4], depth: 4 }),
        LaunchShape::Tiles(TileLaunch { item_rows: many_rows, group: [4, 32], depth: 64 }),
    ];
    if let Some(life_like) = rule.plain()
        && let Some(depth) = strip_depth(life_like, compute.device, dialect)
        && rule.topology.grid().is_none_or(|grid| grid.height() as usize >= 2 * depth)
    {
        shapes.extend([1, 7].map(|groups| LaunchShape::Strips { groups, depth }));
    }
    shapes
}

/// An engine that chooses its own launch shape, for each dialect of the device. With `every_kernel`, also one that
/// is forced onto each kernel.
fn opencl_forms(compute: &Compute, rule: &Rule, every_kernel: bool) -> Vec<Box<dyn Engine>> {
    let mut engines: Vec<Box<dyn Engine>> = Vec::new();
    for dialect in KernelDialect::all(compute.device) {
        if every_kernel {
            for shape in shape_for_each_kernel(compute, rule, dialect) {
                engines.push(with_shape(compute, rule, dialect, shape));
            }
        }
        engines.push(Box::new(OpenCl::new(compute, rule.clone(), dialect).unwrap()));
    }
    engines
}

/// Checks a run that is too large for the reference against the native engine, which other tests hold to the reference.
fn assert_agree(rule: &str, soup: Rect, generations: u64, engines: impl Fn(&Rule) -> Vec<Box<dyn Engine>>) {
    let rule = rule_from_text(rule).unwrap();
    let mut edits = vec![Edit::Soup(Soup::new(soup, 0.5, 11))];
    if rule.transition.style().is_some() {
        let cells = Soup::new(soup, 0.3, 12).pattern();
        edits.push(Edit::add(in_random_states(&mut Rng::with_seed(1), &cells, rule.transition.states())));
    }
    let run = |mut engine: Box<dyn Engine>| {
        engine.apply(&edits).unwrap();
        assert_eq!(engine.advance(generations, &Cancel::default()).unwrap(), generations);
        (engine.read(Rect::EVERYWHERE).unwrap(), engine.stats().unwrap())
    };
    let wanted = run(native(rule.clone()).unwrap());
    assert!(!wanted.0.is_empty());
    for (index, engine) in engines(&rule).into_iter().enumerate() {
        assert!(run(engine) == wanted, "engine {index} differs under {rule}");
    }
}

#[test]
fn native_life_matches_the_reference() {
    for (seed, topology) in (0..).zip(topologies()) {
        let rule = Rule { transition: LifeLike::LIFE.into(), topology };
        hold_against_reference(&rule, seed, native_forms(&rule));
    }
}

#[test]
fn native_random_rules_match_the_reference() {
    let mut random = Rng::with_seed(5);
    for (seed, topology) in (100..).zip(topologies()) {
        let rule = Rule { transition: LifeLike::random(&mut random).into(), topology };
        hold_against_reference(&rule, seed, native_forms(&rule));
    }
}

#[test]
fn a_grid_shared_among_threads_matches_the_reference() {
    let rule: Rule = "B3/S23:T1000,641".parse().unwrap();
    let [wanted, found] = [Box::new(Reference::new(rule.clone())), grid(&rule)].map(|mut engine| {
        engine.apply(&[Edit::Soup(Soup::new(Rect::centred(1000, 641), 0.12, 1))]).unwrap();
        engine.advance(19, &Cancel::default()).unwrap();
        engine.read(Rect::EVERYWHERE).unwrap()
    });
    assert!(found == wanted);
}

#[test]
fn sleeping_tiles_wake_for_gliders_odd_steps_and_new_rules() {
    let mut engines = [Box::new(Reference::new(Rule::default())), native(Rule::default()).unwrap()];
    let mut random = Rng::with_seed(8);
    for round in 0..40 {
        let soup = Soup::new(Rect::new(random.i64(-120..120), random.i64(-120..120), 12, 12), 0.4, round);
        let generations = [64, 64, 64, 1, 1, 3][random.usize(..6)];
        let [wanted, found] = engines.each_mut().map(|engine| {
            if round == 30 {
                engine.set_transition("B36/S125".parse().unwrap());
            }
            engine.apply(&[Edit::Soup(soup)]).unwrap();
            engine.advance(generations, &Cancel::default()).unwrap();
            engine.read(Rect::EVERYWHERE).unwrap()
        });
        assert!(found == wanted, "round {round}");
    }
}

#[test]
fn many_sparse_tiles_match_a_walled_plane_that_they_cannot_reach() {
    assert_agree("B3/S23", Rect::centred(2400, 2400), 43, |_| {
        vec![grid(&"B3/S23:P2500,2500".parse().unwrap())]
    });
}

#[test]
fn a_cancelled_run_says_how_far_it_came() {
    let cancel = Cancel::default();
    cancel.set();
    assert_eq!(native("B3/S23:T64".parse().unwrap()).unwrap().advance(u64::MAX, &cancel).unwrap(), 0);
}

#[test]
fn a_grid_past_the_memory_is_refused() {
    let error = Dense::new("B3/S23:T2000000000".parse().unwrap(), InstructionSet::best()).err().unwrap();
    assert!(error.is_lack_of_room());
    assert!(error.to_string().contains("GB of main memory"));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_life_matches_the_reference() {
    let compute = Compute::for_tests();
    for (seed, topology) in (200..).zip(topologies()) {
        let rule = Rule { transition: LifeLike::LIFE.into(), topology };
        hold_against_reference(&rule, seed, opencl_forms(&compute, &rule, true));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_other_rules_match_the_reference() {
    let compute = Compute::for_tests();
    let rules =
        ["B36/S23:T200,40", "B3678/S34678:P131,50", "B2/S", "B1357/S02468:T5,70", "B1458/S0267:P128,33"];
    for (seed, rule) in (300..).zip(rules) {
        let rule = rule.parse().unwrap();
        hold_against_reference(&rule, seed, opencl_forms(&compute, &rule, compute.device.is_gpu));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_long_runs_match_the_native_engine() {
    let compute = Compute::for_tests();
    let engines = |rule: &Rule| opencl_forms(&compute, rule, true);
    assert_agree("B3/S23:T333,200", Rect::centred(333, 200), 301, engines);
    assert_agree("B3/S23:P333,200", Rect::centred(333, 200), 301, engines);
    // Seeds grows at the speed of light, so it finds a window that grows too late.
    assert_agree("B2/S", Rect::centred(20, 20), 333, |rule| {
        opencl_forms(&compute, rule, compute.device.is_gpu)
    });
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_every_candidate_shape_matches_the_native_engine_on_large_grids() {
    let compute = Compute::for_tests();
    assert!(compute.device.is_gpu, "{} is no GPU", compute.device.name);
    for rule in [
        "B3/S23:T1024",
        "B3/S23:T4096",
        "B3/S23:T6001,5003",
        "B3/S23:P8192",
        "B36/S23:P5003,6001",
        "B36/S23:T4096",
        "B3/S23:T16384",
    ] {
        assert_agree(rule, Rect::centred(16_384, 16_384), 203, |rule| {
            let mut engines = Vec::new();
            for dialect in KernelDialect::all(compute.device) {
                // The candidates are listed at the first pass.
                let mut engine = OpenCl::new(&compute, rule.clone(), dialect).unwrap();
                engine.advance(1, &Cancel::default()).unwrap();
                for shape in engine.plain_stepper().candidates() {
                    engines.push(with_shape(&compute, rule, dialect, shape));
                }
            }
            engines
        });
    }
    assert_agree("B3/S23", Rect::centred(4096, 4096), 5003, |rule| opencl_forms(&compute, rule, false));
}
