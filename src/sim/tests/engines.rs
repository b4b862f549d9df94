//! Cells keep to the rule whichever engines they pass through.

use crate::engine::{Backend, Cancel, EngineKind};
use crate::life::{Rect, Rule, Soup};
use crate::sim::{Change, Pace, Snapshot, Universe};

fn pinned(kind: EngineKind) -> Backend {
    Backend { pinned: Some(kind), ..Backend::default() }
}

#[test]
fn races_and_moves_lose_no_cell() {
    let start = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(150, 150), 0.4, 5)));
    let mut wanted = Universe::new(&pinned(EngineKind::Native), &start).unwrap();
    let mut found = Universe::new(&Backend::default(), &start).unwrap();
    let mut random = fastrand::Rng::with_seed(6);
    let mut moves = 0;
    for round in 0..300 {
        if round % 20 == 0 {
            found.pin(Some([EngineKind::Native, EngineKind::HashLife][round / 20 % 2])).unwrap();
            found.pin(None).unwrap();
        }
        found.afford_trials();
        let generations = 1 << random.u32(..12);
        let pace = [Pace::Watched, Pace::Skipping, Pace::Batch][round % 3];
        let kind = found.engine().kind();
        let passed = found.apply(&Change::Advance(generations), pace, &Cancel::default()).unwrap();
        moves += usize::from(found.engine().kind() != kind);
        assert!(passed <= generations);
        wanted.run(passed, &Cancel::default()).unwrap();
        assert_eq!(found.generation(), wanted.generation());
        assert!(
            found.read(Rect::EVERYWHERE).unwrap() == wanted.read(Rect::EVERYWHERE).unwrap(),
            "round {round}"
        );
    }
    assert!(moves > 0 && found.generation().0 > 10_000, "{moves} moves by {:?}", found.generation());
}

#[test]
fn a_counted_run_has_each_generation_s_population_once_whichever_methods_make_it() {
    for rule in ["B3/S23", "B3/S23:T700,90", "/2/3:P90,70"] {
        let soup = Soup::new(Rect::centred(60, 60), 0.4, 5);
        let start = Snapshot::of_soup(rule.parse().unwrap(), Some(soup));
        let mut wanted = Universe::new(&pinned(EngineKind::Native), &start).unwrap();
        let mut found = Universe::new(&Backend::default(), &start).unwrap();
        found.count_every_generation();
        for round in 0..40 {
            if round % 8 == 0 && rule == "B3/S23" {
                found.pin(Some(EngineKind::HashLife)).unwrap();
                found.pin(None).unwrap();
            }
            found.afford_trials();
            let generations = 1 + 3 * round;
            found.run(generations, &Cancel::default()).unwrap();
            let step = |_| {
                wanted.run(1, &Cancel::default()).unwrap();
                wanted.stats().unwrap().population
            };
            assert_eq!(found.take_populations(), (0..generations).map(step).collect::<Vec<_>>(), "{rule}");
        }
    }
}

#[test]
fn a_grid_takes_the_cells_off_hashlife_unless_that_is_pinned() {
    let torus = Change::SetRule("B3/S23:T100".parse().unwrap());
    let start = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(6, 6), 1.0, 1)));
    let mut universe = Universe::new(&pinned(EngineKind::HashLife), &start).unwrap();
    let error = universe.apply(&torus, Pace::Batch, &Cancel::default()).unwrap_err();
    assert!(error.to_string().contains("unbounded plane"));
    universe.pin(None).unwrap();
    universe.apply(&torus, Pace::Batch, &Cancel::default()).unwrap();
    assert_eq!((universe.engine().kind(), universe.stats().unwrap().population.0), (EngineKind::Native, 36));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_and_hashlife_hand_cells_to_each_other() {
    let start = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(600, 600), 0.5, 7)));
    let with_device = Backend { compute: Some(crate::cl::Compute::for_tests()), ..Backend::default() };
    let mut wanted = Universe::new(&pinned(EngineKind::Native), &start).unwrap();
    let mut found = Universe::new(&with_device, &start).unwrap();
    for kind in [None, Some(EngineKind::HashLife), Some(EngineKind::OpenCl), Some(EngineKind::HashLife), None]
    {
        found.pin(kind).unwrap();
        found.afford_trials();
        for universe in [&mut wanted, &mut found] {
            universe.run(77, &Cancel::default()).unwrap();
        }
        assert!(found.read(Rect::EVERYWHERE).unwrap() == wanted.read(Rect::EVERYWHERE).unwrap(), "{kind:?}");
    }
}
