//! The conformance suite under every family of rules, on every kind of grid.

use fastrand::Rng;

use super::{assert_agree, hold_against_reference, native_forms};
use crate::cl::Compute;
use crate::engine::opencl::{KernelDialect, OpenCl};
use crate::engine::reference::Reference;
use crate::engine::{Cancel, Engine, native};
use crate::life::{Edit, Generation, Rect, Rule, Soup};

/// A rule with no symmetry at all, in which a quarter of the arrangements live.
const LOPSIDED: &str =
    "MAPEAgjQQkgFIIEQTAJhCBBGAIkgUAJEiCEQQgwAkiBFCAJQBKEIAlBAjCEEEgCIYEEQAkSIIRBCDACSIEUIAlAEg";
const NEAR_RULES: [&str; 14] = [
    "B3/S2-i34q",
    "/2/3",
    "B2/S34H",
    "B13/S012V",
    "B0135/S014",
    "345/2/4",
    LOPSIDED,
    "12-k/2-a3/30",
    "W110",
    "23/2/256H",
    "B02i3/S128",
    "B2o/S2m34H",
    "B3/S23|B35/S1-c45",
    "/2/4|345/23/4",
];
/// Each kind of grid, tiny, and on either side of a tile's and a chunk's boundary.
pub const GRIDS: [&str; 30] = [
    "",
    ":T1,1",
    ":T3,2",
    ":T64,64",
    ":T129,65",
    ":P1,5",
    ":P128,63",
    ":P70,66",
    ":T3+1,2",
    ":T70+33,20",
    ":T130-67,9",
    ":T9,70+5",
    ":T66,130-1",
    ":K1*,1",
    ":K70*,20",
    ":K66*+1,65",
    ":K20,67*",
    ":K129,10*+1",
    ":C2,3",
    ":C65,70",
    ":C128,9",
    ":S1",
    ":S3",
    ":S64",
    ":S67",
    ":T0,3",
    ":T0,66",
    ":T65,0",
    ":P0,20",
    ":P70,0",
];
const LARGER_RULES: [&str; 31] = [
    "R2,C3,S5-9,B7-8|R2,C3,S3-6,B5-9:T70,66",
    "R1,C2,S2-3,B3,N+|R1,C2,S1,B1-2,N+",
    "B4/S345L",
    "R5,C0,M1,S34..58,B34..45,NM",
    "R5,C0,M1,S34..58,B34..45,NM:T130,67",
    "R2,C4,M0,S3..7,B4..5,NN:T4,4",
    "R3,C0,M1,S10..20,B11..15,NC:P70,65",
    "R2,C3,S2,5-9,25,B7-8,10",
    "R1,C0,M0,S2..3,B0..1,NM:P130,70",
    "R4,C255,M1,S2..30,B0..3,NN:T66,20",
    "R12,C0,M1,S100..200,B150..190,NC:T65,40",
    "R33,C3,M0,S500..900,B400..880,NN:T66,66",
    "R1,C0,M1,S1..1,B1..1,NN",
    "R3,C2,S7-11,14,B8-10,N2:T40,33",
    "R3,C3,S5-10,B6-8,NB",
    "R2,C5,S3-6,B4-5,N*:P70,20",
    "R3,C2,S2-4,B3,5,N3",
    "R2,C2,S9-15,B10-13,NL",
    "R1,C3,S3-5,B4,NL:T67,31",
    "R2,C2,S25-42,B22-33,NG:T66,20",
    "R2,C2,S2-4,B3,6,N@C91A37L:P33,35",
    "R1,C2,S2-5,8,B3-4,7,NW12930B4A2",
    "R1,C4,S20-70,B25-50,NW0810080A850A081003,0121",
    "R1,C4,S9-22,B12-14,NW111101111,1302:T22,70",
    "R1,C2,S4-9,B6,NW111101111,03",
    "R2,C2,S1,3-4,B0-2,5,N+",
    "R1,C2,S2-4,B0,3,NM",
    "R7,C0,M1,S65..114,B65..95,NM:T150,40",
    "R6,C0,M1,S1..70,B1..9,NM",
    "R16,C3,S200-330,380-500,B300-420,NM:P131,70",
    "R32,C0,M0,S900..2000,B0..1500,NM:T70,66",
];

fn rule(transition: &str, grid: &str) -> Rule {
    format!("{transition}{grid}").parse().unwrap()
}

pub fn opencl_forms(compute: &Compute, rule: &Rule) -> Vec<Box<dyn Engine>> {
    let dialects = KernelDialect::all(compute.device);
    dialects
        .map(|dialect| Box::new(OpenCl::new(compute, rule.clone(), dialect).unwrap()) as Box<dyn Engine>)
        .collect()
}

#[test]
fn native_range_1_rules_match_the_reference_on_every_grid() {
    let unbounded = NEAR_RULES.map(|transition| rule(transition, ""));
    let others = GRIDS
        .iter()
        .zip(NEAR_RULES.iter().cycle())
        .flat_map(|(grid, transition)| [rule(transition, grid), rule(LOPSIDED, grid)]);
    for (seed, rule) in (400..).zip(others.chain(unbounded)) {
        hold_against_reference(&rule, seed, native_forms(&rule));
    }
}

#[test]
fn native_larger_than_life_matches_the_reference() {
    for (seed, rule) in (500..).zip(LARGER_RULES.map(|text| rule(text, ""))) {
        hold_against_reference(&rule, seed, native_forms(&rule));
    }
}

#[test]
fn sleeping_patches_wake_for_ships_edits_new_rules_and_a_new_parity() {
    let stories = [
        ("B3/S2-i34q", "B36/S12i5", ""),
        ("B3/S23", "B34/S34", ":K200*,150"),
        ("B013568/S01", "B0124/S012", ""),
        ("345/3/6", "3/34/6", ":S150"),
    ];
    for (first, second, grid) in stories {
        let mut engines = [Box::new(Reference::new(rule(first, grid))), native(rule(first, grid)).unwrap()];
        let mut random = Rng::with_seed(8);
        for round in 0..24 {
            let soup = Soup::new(Rect::new(random.i64(-80..80), random.i64(-80..80), 10, 10), 0.4, round);
            let generations = [40, 41, 1, 2][random.usize(..4)];
            let [wanted, found] = engines.each_mut().map(|engine| {
                match round {
                    10 | 11 => engine.set_generation(Generation(1)),
                    21 => assert!(engine.set_transition(second.parse().unwrap())),
                    _ => engine.apply(&[Edit::Soup(soup)]).unwrap(),
                }
                engine.advance(generations, &Cancel::default()).unwrap();
                engine.read(Rect::EVERYWHERE).unwrap()
            });
            assert!(found == wanted, "{first}{grid}, round {round}");
        }
    }
}

#[test]
fn patches_shared_among_threads_match_the_life_like_engine() {
    let as_larger = |grid| vec![native(rule("R1,C0,M0,S2..3,B3..3,NM", grid)).unwrap()];
    assert_agree("B3/S23:T1000,641", Rect::centred(1000, 641), 30, |_| as_larger(":T1000,641"));
    assert_agree("B3/S23", Rect::centred(100, 100), 600, |_| as_larger(""));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_range_1_rules_match_the_reference_on_every_grid() {
    let compute = Compute::for_tests();
    // Each rule is compiled anew, so one of them takes all of the grids.
    let grids = [
        "",
        ":T129,65",
        ":T0,66",
        ":C65,70",
        ":T70+33,20",
        ":P128,63",
        "",
        ":S67",
        ":T64,64",
        ":K20,67*",
        ":P70,0",
    ];
    let families = NEAR_RULES.iter().zip(grids).map(|(transition, grid)| rule(transition, grid));
    for (seed, rule) in (600..).zip(families.chain(GRIDS.map(|grid| rule(LOPSIDED, grid)))) {
        hold_against_reference(&rule, seed, opencl_forms(&compute, &rule));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_larger_than_life_matches_the_reference() {
    let compute = Compute::for_tests();
    for (seed, rule) in (700..).zip(LARGER_RULES.map(|text| rule(text, ""))) {
        hold_against_reference(&rule, seed, opencl_forms(&compute, &rule));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_windows_keep_ahead_of_the_fastest_growth() {
    let compute = Compute::for_tests();
    for (rule, generations) in [
        ("/2/3", 301),
        ("/2/3:T0,40", 301),
        ("R1,C0,M1,S1..1,B1..1,NN", 201),
        ("R130,C0,M1,S1..1,B1..300,NM", 3),
    ] {
        assert_agree(rule, Rect::centred(20, 20), generations, |rule| opencl_forms(&compute, rule));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_every_family_matches_the_native_engine_on_large_grids() {
    let compute = Compute::for_tests();
    assert!(compute.device.is_gpu, "{} is no GPU", compute.device.name);
    let near = [
        "/2/3:T4096",
        "B3/S2-i34q:T3001+77,2500",
        "345/2/4:P3000,2001",
        "B0135/S014:K2048*,1500",
        "23/2/256H:S1999",
        "12-k/2-a3/30",
        "LifeHistory:P3000,2001",
        "B36/S23History",
        "LifeSuper:T3001,2000",
        "WireWorld:T4096",
        "Hutton32",
        "R2,C2,S9-15,B10-13,NL:T3001,2001",
    ];
    for rule in near.into_iter().chain([
        "Bosco:T4096",
        "R100,C0,M1,S20000..40000,B20200..40000,NM:T3000,2100",
        "R10,C255,M1,S2..3,B3..3,NM:P2000",
        "R40,C0,M1,S2580..5000,B2580..5000,NC:T1500",
    ]) {
        assert_agree(rule, Rect::centred(2900, 2000), 75, |rule| opencl_forms(&compute, rule));
    }
}
