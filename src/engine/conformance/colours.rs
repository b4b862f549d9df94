//! The conformance suite under rules in colours, and their rule files against their definition.

use super::families::{GRIDS, opencl_forms};
use super::{hold_against_reference, native_forms};
use crate::cl::Compute;
use crate::engine::reference::coloured_next;
use crate::formats::rule_file::rule_from_text;
use crate::life::Rule;

const NAMES: [&str; 6] = [
    "QuadLife",
    "Life-Colours16",
    "Immigration",
    "B36S23-Colours2",
    "B3678S34678-Colours5",
    "B124S0-Colours3",
];

fn rules(every: usize) -> impl Iterator<Item = Rule> {
    let grids = ["", "", ":T70,66"].into_iter().chain(GRIDS.into_iter().step_by(3));
    NAMES
        .iter()
        .cycle()
        .zip(grids)
        .step_by(every)
        .map(|(name, grid)| rule_from_text(&format!("{name}{grid}")).unwrap())
}

#[test]
fn native_colours_match_the_reference() {
    for (seed, rule) in (1800..).zip(rules(1)) {
        hold_against_reference(&rule, seed, native_forms(&rule));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_colours_match_the_reference() {
    let compute = Compute::for_tests();
    for (seed, rule) in (1900..).zip(rules(1).take(if compute.device.is_gpu { usize::MAX } else { 1 })) {
        hold_against_reference(&rule, seed, opencl_forms(&compute, &rule));
    }
}

#[test]
fn the_rule_files_follow_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in NAMES {
        let transition = rule_from_text(name).unwrap().transition;
        assert_eq!(transition.to_string(), name);
        let rule = transition.coloured().unwrap();
        let diagram = transition.diagram(false);
        for _ in 0..20_000 {
            let density = random.u8(1..=9);
            let colours = random.u8(1..=rule.colours());
            let cells = [(); 9].map(|()| if random.u8(..9) < density { random.u8(1..=colours) } else { 0 });
            assert_eq!(diagram.next(&cells), coloured_next(rule, cells), "{name} {cells:?}");
        }
    }
}

#[test]
fn a_newborn_takes_the_commonest_colour_and_ties_go_as_documented() {
    for (name, cells, next) in [
        ("Immigration", [1, 2, 2, 0, 0, 0, 0, 0, 0], 2),
        ("Immigration", [2, 2, 0, 0, 1, 0, 0, 0, 0], 1),
        ("QuadLife", [1, 2, 4, 0, 0, 0, 0, 0, 0], 3),
        ("Life-Colours16", [16, 0, 0, 0, 0, 9, 0, 3, 0], 9),
        ("B36S23-Colours2", [1, 2, 1, 2, 0, 1, 2, 0, 0], 2),
    ] {
        let rule = rule_from_text(name).unwrap().transition.coloured().unwrap();
        assert_eq!(coloured_next(rule, cells), next, "{name}");
    }
}
