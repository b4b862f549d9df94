//! The settlers against the plain census, and searches against the totals of apgsearch.

use super::hard_soup::{SoupFate, run_hard_soup};
use super::totals::LongLivedSoup;
use super::*;
use crate::analysis::known_shapes::ObjectKind;
use crate::life::SoupSymmetry;

/// Rules with ships and oscillators of many periods, that alternate, that lack symmetries, and that explode.
const RULES: [(&str, u64); 12] = [
    ("B3/S23|B38/S238", 40),
    ("B2o/S2m34H", 40),
    ("B3/S23", 400),
    ("B36/S23", 120),
    ("B3/S2-i34q", 500),
    ("B3678/S34678", 300),
    ("B368/S245", 300),
    ("B0123478/S01234678", 40),
    ("B026/S1", 40),
    ("B245/S3H", 300),
    ("MAPARYXfhZoeugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA", 200),
    ("B2/S", 3),
];

fn soups(rule: &str, symmetry: &str, root: &str) -> Soups {
    Soups::new(&rule.parse().unwrap(), symmetry.parse().unwrap(), root.to_owned()).unwrap()
}

/// The totals of soups that the plain census has run one by one, with no settler.
fn plain_totals(soups: &Soups, count: u64) -> SearchTotals {
    let mut totals = SearchTotals { soups: count, ..SearchTotals::default() };
    for index in 0..count {
        let kinds: Vec<ObjectKind> = match run_hard_soup(&soups.start(index), &Control::default()).unwrap() {
            SoupFate::Settled { lifespan, objects } => {
                totals.add_lifespan(LongLivedSoup { index, lifespan });
                objects.iter().map(ObjectKind::from).collect()
            }
            SoupFate::Grows { growth, objects } => {
                objects.iter().map(ObjectKind::from).chain([growth]).collect()
            }
            SoupFate::Unsettled => {
                totals.unsettled += 1;
                totals.unsettled_samples.push(index);
                Vec::new()
            }
        };
        for ObjectKind { apgcode, motion } in kinds {
            let total = totals.objects.entry(apgcode.to_string()).or_default();
            total.add_one(index);
            total.speed = motion.is_moving().then(|| motion.speed());
        }
    }
    totals
}

/// Goes on from some totals, until they have so many soups.
fn searched(
    soups: &Soups,
    before: SearchTotals,
    count: u64,
    threads: usize,
    run: impl Fn(&SearchRun) -> Result<()>,
) -> SearchTotals {
    let search = SoupSearch::new(soups.clone(), before);
    let share = MachineShare { threads, ..MachineShare::beside_window() };
    run(&SearchRun::new(&search, count, share, &Control::default()).unwrap()).unwrap();
    search.totals().clone()
}

fn natively(run: &SearchRun) -> Result<()> {
    run.on_processor(InstructionSet::best())
}

fn one_soup(root: &str, index: u64) -> SearchTotals {
    let before = SearchTotals { soups: index, ..SearchTotals::default() };
    searched(&soups("B3/S23", "C1", root), before, index + 1, 1, natively)
}

/// Each rule without symmetry, and two rules with each symmetry.
fn cases() -> impl Iterator<Item = (Soups, u64)> {
    let rules = RULES.into_iter().map(|(rule, count)| (soups(rule, "C1", "k_test"), count));
    let symmetries = SoupSymmetry::all().flat_map(|symmetry| {
        ["B3/S23", "B3/S2-i34q"].map(|rule| (soups(rule, symmetry.name(), "k_test"), 24))
    });
    rules.chain(symmetries)
}

#[test]
fn every_instruction_set_gives_the_totals_of_the_plain_census() {
    for (soups, count) in cases() {
        let wanted = plain_totals(&soups, count);
        for (threads, instructions) in (1..).zip(InstructionSet::available()) {
            let found = searched(&soups, SearchTotals::default(), count, threads, |run| {
                run.on_processor(instructions)
            });
            assert_eq!(found, wanted, "{soups:?} with {instructions:?}");
        }
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_gives_the_totals_of_the_plain_census() {
    let compute = Compute::for_tests();
    for (soups, count) in cases() {
        let wanted = plain_totals(&soups, count);
        for dialect in KernelDialect::all(compute.device) {
            let found =
                searched(&soups, SearchTotals::default(), count, 2, |run| run.on_device(&compute, dialect));
            assert_eq!(found, wanted, "{soups:?} in {dialect:?}");
        }
    }
}

#[test]
#[ignore = "needs an OpenCL simulator, or else repeats other tests"]
fn simulator_settles_two_soups() {
    let compute = Compute::for_tests();
    let search = SoupSearch::new(soups("B36/S23", "C1", "k_test"), SearchTotals::default());
    // Oclgrind cannot serve two threads at once.
    let share = MachineShare { device_workers: 1, ..MachineShare::beside_window() };
    let control = Control::default();
    SearchRun::new(&search, 2, share, &control)
        .unwrap()
        .on_device(&compute, KernelDialect::Portable)
        .unwrap();
    assert_eq!(*search.totals(), plain_totals(&search.soups, 2));
}

/// A settler that gave every soup up would still have the right totals.
fn assert_settles_nearly_all(make_worker: impl for<'a> Fn(&'a Soups) -> Result<SearchWorker<'a>>) {
    let pool = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for rule in ["B3/S23", "B3/S2-i34q"] {
        let soups = soups(rule, "C1", "k_test");
        let mut worker = make_worker(&soups).unwrap();
        for indices in [0..40, 40..1000, 1000..2000] {
            worker.census(indices, u64::MAX, &pool, &Control::default()).unwrap();
        }
        let given_up = worker.last_endings().iter().filter(Option::is_none).count();
        assert!(given_up < 20, "{given_up} of 1000 under {rule}");
    }
}

#[test]
fn the_settler_soon_learns_to_do_nearly_every_soup_itself() {
    assert_settles_nearly_all(|soups| {
        SearchWorker::native(soups, MachineShare::whole(), InstructionSet::best())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_soon_learns_to_do_nearly_every_soup_itself() {
    let compute = Compute::for_tests();
    for dialect in KernelDialect::all(compute.device) {
        assert_settles_nearly_all(|soups| {
            Ok(SearchWorker::on_device(soups, MachineShare::beside_window(), &compute, dialect)?
                .swap_remove(0))
        });
    }
}

#[test]
fn the_totals_are_those_of_apgsearch_however_often_the_search_is_paused() {
    // apgsearch 5.39 gave these counts, except that it takes 54 of the boats for gliders.
    let life =
        [("xs4_33", 136_820), ("xp2_7", 127_468), ("xq4_153", 39_360), ("xs5_253", 19_794), ("xq4_6frc", 47)];
    let tlife = [("xs4_33", 4979), ("xq5_27", 825), ("xp160_3v", 127), ("xp4_69f", 72), ("xs10_32qr", 1)];
    for (rule, count, kinds, counts) in [("B3/S23", 20_000, 52, life), ("B3/S2-i34q", 3000, 29, tlife)] {
        let soups = soups(rule, "C1", "k_lifelensA");
        let stops = [1, 777, count].into_iter();
        let totals =
            stops.fold(SearchTotals::default(), |before, stop| searched(&soups, before, stop, 2, natively));
        assert_eq!((totals.soups, totals.objects.len(), totals.unsettled), (count, kinds, 0));
        assert_eq!(counts.map(|(apgcode, _)| (apgcode, totals.objects[apgcode].count)), counts);
    }
}

#[test]
fn a_soup_of_catagolue_has_the_oscillator_that_it_is_known_for() {
    let totals = one_soup("n_GcpqZ62YqD", 3_310_086_454);
    assert!(totals.objects.keys().any(|apgcode| apgcode.starts_with("xp46_")), "{totals:?}");
}

#[test]
fn a_switch_engine_is_a_find_with_the_code_that_catagolue_gives_it() {
    const LAYS_BLOCKS: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
    const MAKES_GLIDERS: &str = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";
    // The second of these also leaves an oscillator whose population changes.
    for (index, apgcode) in [(245_193, LAYS_BLOCKS), (218_425, LAYS_BLOCKS), (194_768, MAKES_GLIDERS)] {
        let totals = one_soup("benchseed", index);
        assert_eq!((totals.objects[apgcode].count, totals.unsettled), (1, 0));
        assert!(totals.objects.len() > 1 && totals.longest.is_empty());
    }
}

#[test]
fn a_cancelled_search_keeps_only_whole_soups_from_the_first_on() {
    let soups = soups("B3/S23", "C1", "k_test");
    let search = SoupSearch::new(soups.clone(), SearchTotals::default());
    let control = Control::default();
    std::thread::scope(|scope| {
        scope.spawn(|| search.run(u64::MAX, &Backend::default(), MachineShare::whole(), &control).unwrap());
        while search.totals().soups < 100 {
            std::thread::yield_now();
        }
        control.cancel.set();
    });
    let totals = search.totals().clone();
    assert_eq!(totals, searched(&soups, SearchTotals::default(), totals.soups, 1, natively));
}
