//! Tabs whose cells pass from one engine to another.

use super::*;
use crate::engine::EngineKind;
use crate::workspace::Study;

const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn with_device() -> Backend {
    Backend { compute: Some(crate::cl::Compute::for_tests()), ..Backend::default() }
}

#[test]
fn a_gun_reaches_generation_a_trillion_and_comes_back() {
    let mut user = Driver::of(GUN);
    let start = user.cells();
    let periods = 40_000_000_000;
    assert_eq!(user.go_to(30 * periods), []);
    assert_eq!(user.status().engine, EngineKind::HashLife);
    assert_eq!(user.population(), 36 + 5 * periods);
    assert_eq!(user.go_to(15 * periods), []);
    let population = 36 + 5 * periods / 2;
    assert_eq!(user.population(), population);
    for command in [
        Command::Tab(user.id(), TabCommand::Copy(Rect::EVERYWHERE.into())),
        Command::Study(user.id(), Study::Identify(None)),
        Command::Tab(user.id(), TabCommand::Pin(Some(EngineKind::Native))),
    ] {
        assert!(error_in(&user.finish(command)).contains("1 GB"));
    }
    user.draw([Point::new(-9, -9)].into_iter().collect());
    assert_eq!(user.population(), population + 1);
    user.tab(TabCommand::Undo);
    assert_eq!(user.population(), population);

    user.finish(Command::New);
    user.close();
    assert_eq!(user.population(), population);
    user.tab(TabCommand::Reset);
    assert_eq!(user.cells(), start);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_cells_move_to_the_native_engine_when_paint_lands_too_far_away() {
    let [wanted, found] = [Backend::default(), with_device()].map(|backend| {
        let has_device = backend.compute.is_some();
        let mut user = Driver::on(backend, vec![soup_of("B3/S23", 600)]);
        assert_eq!(user.status().engine == EngineKind::OpenCl, has_device);
        user.tab(TabCommand::Step);
        assert_eq!(user.draw(cells_of("3o!").translated(1 << 30, 1 << 30)), []);
        user.tab(TabCommand::Step);
        assert_eq!(user.status().engine, EngineKind::Native);
        user.cells()
    });
    assert!(found == wanted);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_a_hidden_tab_gives_up_the_device_only_when_another_needs_it() {
    let soup = || soup_of("B3/S23:T4096", 4096);
    let mut alone = Driver::showing(vec![soup()]);
    alone.go_to(5);
    for (device_bytes, keeps) in [(1e9, true), (1e7, false)] {
        // Left to itself, `auto` would leave a device that is slower than the processor.
        let budget = Budget::new(
            Backend { pinned: Some(EngineKind::OpenCl), ..with_device() },
            HistoryLimits::default(),
        )
        .with_memory(device_bytes, 1e9);
        let mut user = Driver::new(budget, opening(vec![soup(), soup()]));
        let first = user.id();
        user.go_to(4);
        assert_eq!(user.status().engine, EngineKind::OpenCl);
        user.finish(Command::Activate(user.workspace.status().tabs[1].id));
        assert_eq!(user.document(first).engine_kind().is_some(), keeps);
        user.finish(Command::Activate(first));
        user.tab(TabCommand::Step);
        assert!(user.status().engine == EngineKind::OpenCl && user.cells() == alone.cells());
    }
}
