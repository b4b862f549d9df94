//! Censuses and identifications, against the figures that Life's literature gives.

mod figures;
mod long_runs;
mod proofs;
mod settler;

use super::repeat::Identity;
use super::*;
use crate::engine::Backend;
use crate::formats::{self, PatternFile};
use crate::library::{Claim, built_in};
use crate::life::table::{CENTRE, TruthTable};
use crate::life::{Generation, Near, Neighbourhood, Rect, Rule, Soup, Transition, arrangements};
use crate::sim::Snapshot;
use crate::task::Control;

fn snapshot_of(PatternFile { rule, generation, cells, .. }: PatternFile) -> Snapshot {
    Snapshot::of_cells(rule, generation, cells)
}

fn start(text: &str) -> Snapshot {
    snapshot_of(formats::read(text.as_bytes(), None).unwrap().pattern)
}

fn counted(start: &Snapshot) -> Census {
    census(start, Limit::USUAL, &Control::default()).unwrap()
}

fn listed(census: &Census) -> String {
    let line = |tally: &ObjectTally| {
        format!("{} {}", tally.objects.len(), common_name(&tally.apgcode).unwrap_or(&tally.apgcode))
    };
    census.tallies.iter().map(line).collect::<Vec<_>>().join(", ")
}

fn identified(start: &Snapshot, longest: u128) -> Identification {
    identify(start, &Backend::default(), longest, &Control::default()).unwrap()
}

#[test]
fn the_r_pentomino_leaves_what_it_is_known_for() {
    for rule in ["B3/S23", "LifeHistory"] {
        let census = counted(&start(&format!("x = 3, y = 3, rule = {rule}\nb2o$2o$bo!")));
        assert_eq!(
            (census.lifespan, census.population, census.other_cells),
            (Some(Generation(1103)), 116, 0)
        );
        assert_eq!(listed(&census), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
    }
}

#[test]
fn objects_are_separated_as_on_catagolue() {
    for (text, wanted) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("3o$bo!", "4 blinker"),
        ("7o!", "4 beehive"),
        ("10o!", "1 pentadecathlon"),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "1 pulsar"),
        ("2o$2o2$4o$o2bo!", "1 block on table"),
        ("2o$o$3bo$2b2o!", "1 beacon"),
        ("2o$o2bo$2b2o!", "1 aircraft carrier"),
        ("bo2bo$o$o3bo$4o!", "1 lightweight spaceship"),
        ("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", "1 cis-queen bee shuttle"),
        ("x = 12, y = 12, rule = B3/S23:T12,12\no10bo11$o10bo!", "1 block"),
        ("x = 3, y = 1, rule = B3/S2-i34q\n2o$2o!", "1 block"),
    ] {
        assert_eq!(listed(&counted(&start(text))), wanted, "{text}");
    }
}

#[test]
fn all_the_ash_on_a_torus_is_objects() {
    for seed in 1..=6 {
        let soup = Soup::new(Rect::centred(64, 64), 0.5, seed);
        let census = counted(&Snapshot::of_soup("B3/S23:T64,64".parse().unwrap(), Some(soup)));
        assert!(census.lifespan.is_some() && census.other_cells == 0 && !census.tallies.is_empty(), "{seed}");
    }
}

#[test]
fn a_glider_on_its_way_to_a_block_has_not_settled() {
    let census = counted(&start("bo$2bo$3o200$203b2o$203b2o!"));
    assert!(census.lifespan.is_some_and(|lifespan| lifespan.0 > 780), "{census:?}");
}

#[test]
fn what_never_settles_has_no_lifespan_and_other_rules_have_no_census() {
    let gun = built_in().into_iter().find(|entry| entry.name == "Gosper glider gun").unwrap();
    let found = census(&snapshot_of(gun.pattern), Limit::of(Some(3000)), &Control::default()).unwrap();
    assert!(found.lifespan.is_none() && found.other_cells > 0 && &*found.tallies[0].apgcode == "xq4_153");
    assert_eq!(counted(&start("x = 2, y = 2, rule = B2/S\nobo$2o!")).lifespan, None);
    let refusal =
        census(&start("x = 1, y = 1, rule = /2/3\nA!"), Limit::USUAL, &Control::default()).unwrap_err();
    assert!(refusal.to_string().contains("two-state"));
}

#[test]
fn the_library_is_identified_as_it_claims() {
    for entry in built_in() {
        let Some(claim) = entry.claim.filter(|_| entry.pattern.rule == Rule::default()) else { continue };
        let found = identified(&snapshot_of(entry.pattern), 20_000);
        let is_right = match (claim, found.identity) {
            (Claim::StillLife, Identity::StillLife { after: 0 }) => found.name.is_some(),
            (Claim::Period(wanted), Identity::Oscillator { period, after: 0 }) => {
                wanted == period && found.name.is_some()
            }
            (Claim::Gun(wanted), Identity::Gun { period, .. }) => wanted == period,
            (Claim::Spaceship(wanted), Identity::Spaceship { period, displacement, .. })
            | (Claim::Puffer(wanted), Identity::Puffer { period, displacement, .. }) => {
                (wanted.period, [wanted.dx, wanted.dy]) == (period, displacement)
            }
            // The population may be periodic a generation before the cells are.
            (Claim::Settles(wanted), Identity::Oscillator { after, .. }) => after == wanted.into(),
            (Claim::Settles(wanted) | Claim::Vanishes(wanted), _) => found.lifespan == Some(wanted.into()),
            (claim, _) => claim.is_part(),
        };
        assert!(is_right, "{}: {found:?}", entry.name);
    }
}

#[test]
fn a_glider_has_its_published_figures_and_works_in_just_its_range_of_rules() {
    let glider = identified(&start("bo$2bo$3o!"), 100);
    assert_eq!(
        (glider.apgcode.as_deref(), glider.name, glider.heat),
        (Some("xq4_153"), Some("glider"), Some(4.0))
    );
    let [least, greatest] = [&glider.min_rule, &glider.max_rule].map(|rule| rule.clone().unwrap());
    let phases = |rule: &str| -> Vec<_> {
        let rule = rule.parse().unwrap();
        let first = start("bo$2bo$3o!").cells.to_pattern().ok();
        std::iter::successors(first, |cells| stepped(cells, &rule, false).ok()).take(5).collect()
    };
    let works = |rule: &str| phases(rule) == phases("B3/S23");
    assert_eq!([&least, &greatest], ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"]);
    assert!(works(&least) && works(&greatest));
    let [least, greatest] =
        [least, greatest].map(|rule| rule.parse::<Transition>().unwrap().near().unwrap().table());
    for (count, live) in (1..8).flat_map(|count| [(count, false), (count, true)]) {
        for (letter, class) in arrangements(count) {
            let cases = *class & TruthTable::from_fn(|cells| (cells & CENTRE != 0) == live);
            let changed = Near::new(least ^ cases, Neighbourhood::Moore, 2).unwrap();
            assert_eq!(
                works(&changed.to_string()),
                !(cases & (least ^ greatest)).is_empty(),
                "{count}{letter}"
            );
        }
    }
}

#[test]
fn any_count_may_be_asked_of_a_methuselah() {
    let found = identified(&start("b2o$2o$bo!"), 1 << 100);
    assert_eq!((found.identity, found.lifespan), (Identity::Unknown { after: 1 << 100 }, Some(1103)));
}

#[test]
fn every_named_code_is_its_own_objects() {
    for (code, name) in
        include_str!("../../../assets/object-names.tsv").lines().filter_map(|line| line.split_once('\t'))
    {
        // The codes of growth give no cells. The tests of searches hold them.
        if ObjectClass::of(code) == ObjectClass::Growth {
            continue;
        }
        assert_eq!(identified(&start(code), 1000).name, Some(name), "{code}");
    }
}

#[test]
fn periodic_cells_step_back_and_others_do_not() {
    let life = Transition::default();
    let cells = |text: &str| start(text).cells.to_pattern().unwrap();
    let pair = cells("bo8b3o$2bo$3o!");
    assert_eq!(stepped_back(&stepped(&pair, &life, false).unwrap(), &life).unwrap(), Some(pair));
    assert_eq!(stepped_back(&cells("b2o$2o$bo!"), &life).unwrap(), None);
}
