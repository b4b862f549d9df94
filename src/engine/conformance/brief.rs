//! Each step kernel for a few generations of a small soup. A simulator that checks every access to memory is far too slow
//! for the rest of the suite.

use super::{in_random_states, with_shape};
use crate::cl::Compute;
use crate::engine::opencl::plain::{LaunchShape, TileLaunch, strip_depth, tile_rows};
use crate::engine::opencl::{DeviceTiles, KernelDialect, OpenCl};
use crate::engine::reference::Reference;
use crate::engine::{Cancel, Engine};
use crate::formats::rule_file::rule_from_text;
use crate::life::{Edit, LifeLike, Rect, Rule, Soup};
use crate::picture::Blocks;

const DIALECT: KernelDialect = KernelDialect::Portable;

fn assert_steps_rightly(rule: &Rule, generations: u64, engine: &mut dyn Engine) {
    // Oclgrind cannot serve two threads at once, and kernels are made ready on one of their own.
    while !engine.is_ready() {
        std::thread::yield_now();
    }
    let soup = Soup::new(Rect::centred(140, 20), 0.4, 1);
    let mut edits = vec![Edit::Soup(soup)];
    if rule.transition.style().is_some() {
        let cells = Soup { seed: 2, ..soup }.pattern();
        edits.push(Edit::add(in_random_states(
            &mut fastrand::Rng::with_seed(1),
            &cells,
            rule.transition.states(),
        )));
    }
    edits.push(Edit::Clear(Rect::centred(9, 5)));
    let observe = |engine: &mut dyn Engine| {
        engine.apply(&edits).unwrap();
        assert_eq!(engine.advance(generations, &Cancel::default()).unwrap(), generations);
        let blocks = Blocks { level: 2, corner: [-9, -3], size: [19, 7] };
        let coverage = engine.survey(blocks).unwrap().into_host().unwrap();
        (engine.read(Rect::EVERYWHERE).unwrap(), engine.stats().unwrap(), coverage)
    };
    assert!(observe(engine) == observe(&mut Reference::new(rule.clone())), "{rule}");
}

#[test]
#[ignore = "needs an OpenCL simulator, or else repeats other tests"]
fn simulator_steps_life_with_each_kernel() {
    let compute = Compute::for_tests();
    let depth = strip_depth(LifeLike::LIFE, compute.device, DIALECT).unwrap();
    let tiles = tile_rows(DIALECT)
        .map(|item_rows| LaunchShape::Tiles(TileLaunch { item_rows, group: [4, 8], depth: 3 }));
    for grid in ["T140,20", "P140,20"] {
        let rule: Rule = format!("B3/S23:{grid}").parse().unwrap();
        for shape in tiles.into_iter().chain([LaunchShape::Strips { groups: 1, depth }]) {
            assert_steps_rightly(
                &rule,
                shape.depth() as u64,
                &mut *with_shape(&compute, &rule, DIALECT, shape),
            );
        }
    }
}

#[test]
#[ignore = "needs an OpenCL simulator, or else repeats other tests"]
fn simulator_steps_each_family_of_rules_on_a_grid() {
    let compute = Compute::for_tests();
    for name in [
        "B36/S23",
        "/2/3:T140,20",
        "B3/S2-i34q:K140*,20",
        "QuadLife:P140,20",
        "Life-Colours16:P140,20",
        "JvN29:P140,20",
        "R2,C3,S5-9,B7-8,NN:T140,20",
        "R6,C0,M1,S40..70,B45..60,NM:P140,20",
    ] {
        let rule = rule_from_text(name).unwrap();
        assert_steps_rightly(&rule, 5, &mut OpenCl::new(&compute, rule.clone(), DIALECT).unwrap());
    }
}

#[test]
#[ignore = "needs an OpenCL simulator, or else repeats other tests"]
fn simulator_steps_tiles() {
    let compute = Compute::for_tests();
    for name in ["B3/S23", "/2/3:T140,70"] {
        let rule = rule_from_text(name).unwrap();
        assert_steps_rightly(&rule, 20, &mut DeviceTiles::new(&compute, rule.clone(), DIALECT).unwrap());
    }
}
