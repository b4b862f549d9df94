//! The scene as a user drives it: commands in, cells out.

mod engines;
mod model;
mod random;

use std::fs;

use super::*;
use crate::engine::Backend;
use crate::formats;
use crate::life::{Blend, Generation, Pattern, Point, Rect, Rule, Soup, Turn};

fn opening(text: &str) -> Opening {
    Opening::of_document(formats::read(text.as_bytes(), None).unwrap().pattern)
}

fn scene_of(text: &str) -> Scene {
    Scene::new(&Backend::default(), opening(text)).unwrap()
}

fn cells_of(text: &str) -> Pattern {
    formats::read(text.as_bytes(), None).unwrap().pattern.cells.to_pattern().unwrap()
}

impl Scene {
    /// Carries the command through to its end.
    pub fn finish(&mut self, command: Command) -> Vec<Event> {
        self.execute(command);
        while self.status().journey.is_some() {
            self.tick();
        }
        self.take_events()
    }

    pub fn cells(&mut self) -> Pattern {
        self.universe().read(Rect::EVERYWHERE).unwrap()
    }
}

fn error_in(events: &[Event]) -> &str {
    let [Event::Notice(Notice::Error(message))] = events else { panic!("wanted one error, got {events:?}") };
    message
}

#[test]
fn stepping_back_from_generation_ten_gives_the_traffic_light() {
    let mut scene = scene_of("3o$bo!");
    scene.finish(Command::GoTo(Generation(10)));
    scene.finish(Command::StepBack);
    assert_eq!(scene.status().generation, Generation(9));
    assert_eq!(scene.cells(), cells_of("2b3o2$o5bo$o5bo$o5bo2$2b3o!").translated(-2, -3));
}

#[test]
fn one_undo_takes_back_a_whole_stroke_though_generations_passed_under_it() {
    let mut scene = scene_of("3o!");
    let before = scene.cells();
    for x in [20, 30, 40] {
        scene.execute(Command::Paint(cells_of("2o$2o!").translated(x, 0), Blend::Add));
        scene.change(history::Change::Advance(1), Some(stage::Gesture::Run)).unwrap();
    }
    scene.execute(Command::EndStroke);
    let after = scene.cells();
    assert_eq!(after.stats().population.0, 15);
    scene.finish(Command::Undo);
    assert_eq!((scene.cells(), scene.status().generation), (before, Generation(0)));
    scene.finish(Command::Redo);
    assert_eq!((scene.cells(), scene.status().generation), (after, Generation(3)));
}

#[test]
fn reset_returns_to_what_was_drawn_and_the_timeline_keeps_later_edits() {
    let mut scene = scene_of("#CXRLE Pos=0,0 Gen=100\nx = 3, y = 1\n3o!");
    scene.finish(Command::Paint(cells_of("2o$2o!").translated(10, 0), Blend::Add));
    let drawn = scene.cells();
    scene.finish(Command::GoTo(Generation(105)));
    scene.finish(Command::Clear(Rect::new(10, 0, 2, 2)));
    scene.finish(Command::GoTo(Generation(110)));
    scene.finish(Command::Reset);
    assert_eq!((scene.cells(), scene.status().generation), (drawn, Generation(100)));
    for (generation, population) in [(104, 7), (110, 3), (105, 3), (101, 7)] {
        scene.finish(Command::GoTo(Generation(generation)));
        assert_eq!(scene.status().stats.population.0, population, "generation {generation}");
    }
    assert!(error_in(&scene.finish(Command::GoTo(Generation(99)))).contains("starts at generation 100"));
}

#[test]
fn a_journey_can_be_stopped_and_undone() {
    let mut scene = scene_of("x = 3, y = 3, rule = B3/S23:T64,64\nbo$2bo$3o!");
    scene.execute(Command::GoTo(Generation(1 << 100)));
    assert!((0..3).all(|_| scene.tick().is_some()));
    assert!(scene.status().journey.is_some_and(|(goal, share)| goal.0 == 1 << 100 && share < 1.0));
    scene.execute(Command::Pause);
    assert!(scene.tick().is_none() && scene.status().generation > Generation(0));
    scene.finish(Command::Undo);
    assert_eq!(scene.status().generation, Generation(0));
}

#[test]
fn paste_modes_are_or_copy_and_xor() {
    for (placing, wanted) in [(Placing::Or, "4o!"), (Placing::Copy, "2obo!"), (Placing::Xor, "ob2o!")] {
        let mut scene = scene_of("3o!");
        scene.finish(Command::Place { cells: cells_of("bobo!"), area: Rect::new(1, 0, 3, 1), placing });
        assert_eq!(scene.cells(), cells_of(wanted), "{placing:?}");
    }
}

#[test]
fn a_selection_is_turned_moved_cut_and_pasted() {
    let (mut scene, area) = (scene_of("3o$o8bo!"), Rect::new(0, 0, 3, 2));
    assert_eq!(scene.finish(Command::Turn(area, Turn::Clockwise)), [Event::Selected(Rect::new(0, 0, 2, 3))]);
    assert_eq!(scene.cells(), cells_of("2o$bo7bo$bo!"));
    scene.finish(Command::Move { area: Rect::new(0, 0, 2, 3), corner: Point::new(1, 1) });
    assert_eq!(scene.cells(), cells_of("$b2o6bo$2bo$2bo!"));
    let events = scene.finish(Command::Cut(Rect::new(0, 0, 4, 4)));
    assert_eq!(events, [Event::Copied("x = 4, y = 4, rule = B3/S23\n$b2o$2bo$2bo!\n".to_owned())]);
    assert_eq!(scene.cells(), cells_of("$9bo!"));
    scene.finish(Command::ClearOutside(Rect::new(0, 0, 9, 9)));
    assert!(scene.cells().is_empty());

    let [Event::Pasted(clip, rule)] =
        &scene.finish(Command::Paste("See:\nx = 2, y = 1, rule = B36/S23\n2o!".to_owned()))[..1]
    else {
        panic!()
    };
    assert_eq!((clip.area().width(), *rule), (2, "B36/S23".parse().ok()));
}

#[test]
fn nothing_is_cut_off_in_silence() {
    let mut scene = scene_of("x = 10, y = 1, rule = B3/S23:P10,4\n10o!");
    let before = scene.cells();
    assert!(
        error_in(&scene.finish(Command::Turn(before.stats().bounds.unwrap(), Turn::Clockwise)))
            .contains("outside the grid")
    );
    assert_eq!(scene.cells(), before);
    let events = scene.finish(Command::SetRule("B3/S23:P4,4".parse().unwrap()));
    assert!(
        matches!(&events[..], [Event::Notice(Notice::Warning(text))] if text.starts_with("6 cells")),
        "{events:?}"
    );
    scene.finish(Command::Undo);
    assert_eq!((scene.cells(), scene.status().rule.to_string()), (before, "B3/S23:P10,4".to_owned()));
}

#[test]
fn what_fails_leaves_the_universe_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("broken.rle");
    fs::write(&path, "x = 3, y = 3\nbo$2b?o!").unwrap();
    let mut scene = scene_of("3o!");
    let before = (scene.cells(), scene.status());
    assert!(error_in(&scene.finish(Command::Open(path))).contains("line 2, column 6"));
    assert!(
        error_in(&scene.finish(Command::SetRule("B3/S23:T2000000000".parse().unwrap()))).contains("memory")
    );
    assert!(error_in(&scene.finish(Command::Paste("<html>".to_owned()))).contains("no pattern"));
    assert!(error_in(&scene.finish(Command::SaveAs(folder.path().join("missing/a.rle")))).contains("a.rle"));
    assert_eq!((scene.cells(), scene.status()), before);
}

#[test]
fn save_goes_to_the_open_file_only_where_that_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (glider, history) = (folder.path().join("glider.rle"), folder.path().join("history.rle"));
    fs::write(&glider, "#CXRLE Pos=-7,9 Gen=100\n#N Glider\n#C It glides.\nx = 3, y = 3\nbo$2bo$3o!")
        .unwrap();
    fs::write(&history, "x = 3, y = 1, rule = LifeHistory\nABA!").unwrap();
    let mut scene = scene_of("3o!");
    assert_eq!(scene.finish(Command::Save), [Event::NeedsPath]);
    scene.finish(Command::Open(glider.clone()));
    scene.finish(Command::GoTo(Generation(104)));
    scene.finish(Command::Save);
    let saved =
        "#CXRLE Pos=-6,10 Gen=104\n#N Glider\n#C It glides.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    assert_eq!(fs::read_to_string(&glider).unwrap(), saved);
    for command in [Command::New(None), Command::Open(history)] {
        scene.finish(command);
        assert_eq!(scene.finish(Command::Save), [Event::NeedsPath]);
    }
}

#[test]
fn a_universe_too_large_for_history_says_so_and_still_resets() {
    let rule = "B3/S23:T512".parse().unwrap();
    let soup = Opening::of_soup(rule, Some(Soup::new(Rect::centred(512, 512), 0.5, 1))).unwrap();
    let mut scene = Scene::with_budget(&Backend::default(), soup, 50_000).unwrap();
    let start = scene.cells();
    scene.finish(Command::GoTo(Generation(20)));
    assert_eq!(scene.status().timeline, None);
    assert!(error_in(&scene.finish(Command::Undo)).contains("history is off"));
    scene.finish(Command::Reset);
    assert_eq!(scene.cells(), start);
}

#[test]
fn forecasts_count_across_the_edge_of_a_torus() {
    let mut scene = scene_of("#CXRLE Pos=-3,-3\nx = 6, y = 1, rule = B3/S23:T6,6\n2o3bo!");
    let forecasts = Forecast::within(scene.universe(), Rect::centred(20, 20)).unwrap();
    let coming: Pattern =
        forecasts.iter().filter(|forecast| forecast.will_live).map(|forecast| forecast.cell).collect();
    assert!(forecasts.contains(&Forecast {
        cell: Point::new(-3, 2),
        neighbours: 3,
        is_live: false,
        will_live: true
    }));
    scene.finish(Command::Step);
    assert_eq!(coming, scene.cells());
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_cells_move_to_the_native_engine_when_paint_lands_too_far_away() {
    use crate::engine::Kind;
    let soup = Opening::of_soup(Rule::default(), Some(Soup::new(Rect::centred(600, 600), 0.5, 1))).unwrap();
    let backends = [
        Backend::default(),
        Backend { compute: Some(crate::cl::Compute::for_tests()), ..Backend::default() },
    ];
    let [wanted, found] = backends.map(|backend| {
        let mut scene = Scene::new(&backend, soup.clone()).unwrap();
        assert_eq!(scene.status().engine == Kind::OpenCl, backend.compute.is_some());
        scene.finish(Command::Step);
        assert_eq!(
            scene.finish(Command::Paint(cells_of("3o!").translated(1 << 30, 1 << 30), Blend::Add)),
            []
        );
        scene.finish(Command::Step);
        assert_eq!(scene.status().engine, Kind::Native);
        scene.cells()
    });
    assert!(found == wanted);
}
