//! The conformance suite under random tables, the marked rules and von Neumann's.

use fastrand::Rng;

use super::families::{GRIDS, opencl_forms};
use super::{hold_against_reference, native_forms};
use crate::cl::Compute;
use crate::engine::compile::{CompiledStep, compiled};
use crate::formats::rule_file::rule_from_text;
use crate::life::Rule;

const NAMED: [&str; 11] = [
    "LifeHistory",
    "WireWorld",
    "B2/S34HHistory",
    "LifeSuper",
    "B2-a/S12Super",
    "B13/S012VSuper",
    "LifeInvestigator",
    "Langtons-Loops",
    "JvN29",
    "Nobili32",
    "Hutton32",
];

/// A rule table of twelve random lines. Its states fall into so many kinds that neighbours tell apart. `first` is a
/// line to put before the random ones.
fn random_table(seed: u64, (states, kinds): (u16, u16), first: &str, grid: &str) -> Rule {
    let mut random = Rng::with_seed(seed);
    let (neighbourhood, count, symmetry) =
        [("vonNeumann", 4, "rotate4"), ("Moore", 8, "permute"), ("hexagonal", 6, "rotate2")]
            [seed as usize % 3];
    let mut text = format!(
        "T{grid}\n@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n{first}\n"
    );
    for (kind, place) in (0..=kinds).flat_map(|kind| (0..=count).map(move |place| (kind, place))) {
        let members = (0..states).filter(|state| kind == kinds || state % kinds == kind);
        text += &format!(
            "var k{kind}_{place}={{{}}}\n",
            members.map(|state| format!("{state},")).collect::<String>()
        );
    }
    for _ in 0..12 {
        // The first neighbour is never dead, so empty space stays empty.
        let mut kind =
            |place: usize| if place == 1 { random.u16(1..kinds) } else { random.u16(..2 * kinds).min(kinds) };
        let inputs: String = (0..=count).map(|place| format!("k{}_{place},", kind(place))).collect();
        text += &format!("{inputs}{}\n", random.u16(..states));
    }
    rule_from_text(&text).unwrap()
}

/// A table that is kept as rows. Each result depends on which of many values is met first, so its diagram would be
/// huge.
fn too_large_for_nodes() -> Rule {
    let all: String = (1..90).map(|state| format!("{state},")).collect();
    let others: String = (2..8).map(|number| format!("var a{number}={{0,a}}\n")).collect();
    let head = "T\n@RULE T\n@TABLE\nn_states:90\nneighborhood:Moore\nsymmetries:rotate8reflect";
    let lines = "0,a,a,a2,a3,a4,a5,a6,a7,a\nb,a,a2,a3,a,a4,a5,a6,a7,a\nb,0,a2,a3,a4,a5,a6,a7,0,0";
    let rule = rule_from_text(&format!("{head}\nvar a={{{all}}}\nvar b=a\n{others}{lines}")).unwrap();
    assert!(rule.transition.diagram(false).row_words().is_some());
    rule
}

/// Named and random tables on all kinds of grid. `every` thins them out: 1 gives all, and 5 about a fifth.
fn rules(every: usize) -> impl Iterator<Item = Rule> {
    let sizes = [(2, 2), (3, 3), (5, 2), (4, 4), (20, 2), (40, 3), (256, 4)];
    let named = NAMED
        .iter()
        .cycle()
        .zip(GRIDS.iter().skip(1).step_by(every))
        .map(|(name, grid)| format!("{name}{grid}"));
    let named = named
        .chain(NAMED.iter().step_by(every).map(ToString::to_string))
        .map(|text| rule_from_text(&text).unwrap());
    let grids = GRIDS.into_iter().rev().step_by(every).chain([""; 7].into_iter().step_by(every));
    let random = (0..)
        .zip(sizes.into_iter().cycle())
        .zip(grids)
        .map(|((seed, size), grid)| random_table(seed, size, "", grid));
    named.chain(random).chain([random_table(3, (3, 3), "000001", ":P70,66"), too_large_for_nodes()])
}

#[test]
fn native_tables_match_the_reference_on_every_grid() {
    let mut circuits = 0;
    let mut lookups = 0;
    for (seed, rule) in (800..).zip(rules(1)) {
        match compiled(&rule.transition).step {
            CompiledStep::Lookup(_) => lookups += 1,
            _ => circuits += 1,
        }
        hold_against_reference(&rule, seed, native_forms(&rule));
    }
    assert!(circuits > 15 && lookups > 15, "{circuits} circuits and {lookups} look-ups");
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_tables_match_the_reference() {
    let compute = Compute::for_tests();
    // Each rule is compiled anew, which PoCL takes seconds for.
    for (seed, rule) in (900..).zip(rules(if compute.device.is_gpu { 1 } else { 5 })) {
        hold_against_reference(&rule, seed, opencl_forms(&compute, &rule));
    }
}

#[test]
fn popular_tables_get_short_circuits() {
    for (name, most) in [("WireWorld", 12), ("LifeHistory", 22)] {
        let compiled = compiled(&rule_from_text(name).unwrap().transition);
        let CompiledStep::Circuits([circuit, _]) = &compiled.step else { panic!("{name} is looked up") };
        assert!(circuit.gates.len() <= most, "{name} has {} gates", circuit.gates.len());
    }
}
