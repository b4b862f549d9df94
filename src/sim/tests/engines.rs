//! Cells keep to the rule whichever engines they pass through.

use crate::engine::Cancel;
use crate::engine::{Backend, Kind};
use crate::formats;
use crate::life::{Blend, Point, Soup};
use crate::life::{Generation, Rect, Rule};
use crate::scene::{Command, Event, Notice, Opening, Scene};
use crate::sim::{Pace, Snapshot, Universe};

const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn opening(text: &str) -> Opening {
    Opening::of_document(formats::read(text.as_bytes(), None).unwrap().pattern)
}

fn pinned(kind: Kind) -> Backend {
    Backend { pinned: Some(kind), ..Backend::default() }
}

#[test]
fn a_gun_reaches_generation_a_trillion_and_comes_back() {
    let mut scene = Scene::new(&Backend::default(), opening(GUN)).unwrap();
    let (start, periods) = (scene.cells(), 40_000_000_000);
    assert_eq!(scene.finish(Command::GoTo(Generation(30 * periods))), []);
    assert_eq!(
        (scene.status().engine, scene.status().stats.population.0),
        (Kind::HashLife, 36 + 5 * periods)
    );
    assert_eq!(scene.finish(Command::GoTo(Generation(15 * periods))), []);
    assert_eq!(scene.status().stats.population.0, 36 + 5 * periods / 2);
    for command in
        [Command::Copy(Rect::EVERYWHERE), Command::Identify(None), Command::Pin(Some(Kind::Native))]
    {
        let events = scene.finish(command);
        assert!(
            matches!(&events[..], [Event::Notice(Notice::Error(text))] if text.contains("1 GB")),
            "{events:?}"
        );
    }
    let population = scene.status().stats.population.0;
    scene.finish(Command::Paint([Point::new(-9, -9)].into_iter().collect(), Blend::Add));
    assert_eq!(scene.status().stats.population.0, population + 1);
    scene.finish(Command::Undo);
    assert_eq!(scene.status().stats.population.0, population);
    scene.finish(Command::Reset);
    assert_eq!(scene.cells(), start);
}

#[test]
fn races_and_moves_lose_no_cell() {
    let start = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(150, 150), 0.4, 5)));
    let [mut wanted, mut found] =
        [pinned(Kind::Native), Backend::default()].map(|backend| Universe::new(&backend, &start).unwrap());
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..300 {
        if round % 20 == 0 {
            found.pin(Some([Kind::Native, Kind::HashLife][round / 20 % 2])).unwrap();
            found.pin(None).unwrap();
        }
        // As if it had been running for long enough to afford any trial.
        found.contest.worked = 1e9;
        let (generations, pace) =
            (1 << random.u32(..12), [Pace::Watched, Pace::Journey, Pace::Batch][round % 3]);
        let passed = found.slice(generations, pace, &Cancel::default()).unwrap();
        assert!(passed <= generations);
        wanted.run(passed, &Cancel::default()).unwrap();
        assert_eq!(found.generation(), wanted.generation());
        assert!(
            found.read(Rect::EVERYWHERE).unwrap() == wanted.read(Rect::EVERYWHERE).unwrap(),
            "round {round}"
        );
    }
}

#[test]
fn a_grid_takes_the_cells_off_hashlife_unless_that_is_pinned() {
    let torus = "B3/S23:T100".parse().unwrap();
    let mut universe = Universe::new(&pinned(Kind::HashLife), &opening(GUN).snapshot).unwrap();
    assert!(universe.set_rule(torus).unwrap_err().to_string().contains("unbounded plane"));
    universe.pin(None).unwrap();
    universe.set_rule(torus).unwrap();
    assert_eq!((universe.engine().kind(), universe.stats().unwrap().population.0), (Kind::Native, 36));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_and_hashlife_hand_cells_to_each_other() {
    let start = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(600, 600), 0.5, 7)));
    let with_device = Backend { compute: Some(crate::cl::Compute::for_tests()), ..Backend::default() };
    let [mut wanted, mut found] =
        [pinned(Kind::Native), with_device].map(|backend| Universe::new(&backend, &start).unwrap());
    for kind in [None, Some(Kind::HashLife), Some(Kind::OpenCl), Some(Kind::HashLife), None] {
        found.pin(kind).unwrap();
        found.contest.worked = 1e9;
        for universe in [&mut wanted, &mut found] {
            universe.run(77, &Cancel::default()).unwrap();
        }
        assert!(found.read(Rect::EVERYWHERE).unwrap() == wanted.read(Rect::EVERYWHERE).unwrap(), "{kind:?}");
    }
}
