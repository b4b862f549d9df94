//! Edits, runs and the way back, in one tab.

use super::*;
use crate::analysis::Forecast;
use crate::document::Placing;
use crate::life::Turn;
use crate::workspace::Study;

#[test]
fn stepping_back_from_generation_ten_gives_the_traffic_light() {
    let mut user = Driver::of("3o$bo!");
    user.go_to(10);
    user.tab(TabCommand::StepBack);
    assert_eq!(user.status().generation, Generation(9));
    assert_eq!(user.cells(), cells_of("2b3o2$o5bo$o5bo$o5bo2$2b3o!").translated(-2, -3));
}

#[test]
fn one_undo_takes_back_a_whole_stroke_though_generations_passed_under_it() {
    let mut user = Driver::of("3o!");
    let before = user.cells();
    for x in [20, 30, 40] {
        user.edit(Operation::Paint(block_at(x, 0), Blend::Add));
        user.tab(TabCommand::Step);
    }
    user.edit(Operation::EndStroke);
    let after = user.cells();
    assert_eq!(user.population(), 15);
    user.tab(TabCommand::Undo);
    assert_eq!(user.cells(), before);
    assert_eq!(user.status().generation, Generation(0));
    user.tab(TabCommand::Redo);
    assert_eq!(user.cells(), after);
    assert_eq!(user.status().generation, Generation(3));
}

#[test]
fn reset_returns_to_what_was_drawn_and_the_timeline_keeps_later_edits() {
    let mut user = Driver::of("#CXRLE Pos=0,0 Gen=100\nx = 3, y = 1\n3o!");
    user.draw(block_at(10, 0));
    let drawn = user.cells();
    user.go_to(105);
    user.edit(Operation::Clear(Rect::new(10, 0, 2, 2)));
    user.go_to(110);
    user.tab(TabCommand::Reset);
    assert_eq!(user.cells(), drawn);
    assert_eq!(user.status().generation, Generation(100));
    for (generation, population) in [(104, 7), (110, 3), (105, 3), (101, 7)] {
        user.go_to(generation);
        assert_eq!(user.population(), population, "generation {generation}");
    }
    assert!(error_in(&user.go_to(99)).contains("starts at generation 100"));
}

#[test]
fn the_way_to_a_far_generation_can_be_stopped_and_undone() {
    let mut user = Driver::of("x = 3, y = 3, rule = B3/S23:T64,64\nbo$2bo$3o!");
    user.workspace.execute(Command::Tab(user.id(), TabCommand::GoTo(Generation(1 << 100))));
    for _ in 0..3 {
        assert!(user.workspace.tick(user.now).is_some());
    }
    assert!(
        user.status().progress.is_some_and(|progress| progress.goal.0 == 1 << 100 && progress.share < 1.0)
    );
    user.tab(TabCommand::Pause);
    assert!(!user.status().is_moving() && user.status().generation > Generation(0));
    user.tab(TabCommand::Undo);
    assert_eq!(user.status().generation, Generation(0));
}

#[test]
fn paste_modes_are_or_copy_and_xor() {
    for (placing, wanted) in [(Placing::Or, "4o!"), (Placing::Copy, "2obo!"), (Placing::Xor, "ob2o!")] {
        let mut user = Driver::of("3o!");
        user.edit(Operation::Place {
            cells: cells_of("bobo!"),
            area: Rect::new(1, 0, 3, 1),
            placing,
            origin: None,
        });
        assert_eq!(user.cells(), cells_of(wanted), "{placing:?}");
    }
}

#[test]
fn a_selection_is_turned_moved_cut_and_pasted() {
    let mut user = Driver::of("3o$o8bo!");
    user.edit(Operation::Turn(Rect::new(0, 0, 3, 2), Turn::Clockwise));
    assert_eq!(user.view().selection, Some(Rect::new(0, 0, 2, 3).into()));
    assert_eq!(user.cells(), cells_of("2o$bo7bo$bo!"));
    user.edit(Operation::Move { area: Rect::new(0, 0, 2, 3), corner: Point::new(1, 1) });
    assert_eq!(user.cells(), cells_of("$b2o6bo$2bo$2bo!"));
    let events = user.tab(TabCommand::Cut(Rect::new(0, 0, 4, 4).into()));
    assert_eq!(events, [Event::Copied("x = 4, y = 4, rule = B3/S23\n$b2o$2bo$2bo!\n".to_owned())]);
    assert_eq!(user.cells(), cells_of("$9bo!"));
    user.edit(Operation::ClearOutside(Rect::new(0, 0, 9, 9)));
    assert!(user.cells().is_empty());

    let events = user.tab(TabCommand::Paste("See:\nx = 2, y = 1, rule = B36/S23\n2o!".to_owned()));
    let Event::Pasted(pasted) = &events[0] else { panic!("{events:?}") };
    assert_eq!(pasted.clip.area().width(), 2);
    assert_eq!(pasted.rule.clone(), "B36/S23".parse().ok());
}

#[test]
fn nothing_is_cut_off_in_silence() {
    let mut user = Driver::of("x = 10, y = 1, rule = B3/S23:P10,4\n10o!");
    let before = user.cells();
    let events = user.edit(Operation::Turn(before.stats().bounds.unwrap(), Turn::Clockwise));
    assert!(error_in(&events).contains("outside the grid"));
    assert_eq!(user.cells(), before);
    let events = user.edit(Operation::SetRule("B3/S23:P4,4".parse().unwrap()));
    assert!(
        matches!(&events[..], [Event::Notice(Notice::Warning(text))] if text.starts_with("6 cells")),
        "{events:?}"
    );
    user.tab(TabCommand::Undo);
    assert_eq!(user.cells(), before);
    assert_eq!(user.status().rule.to_string(), "B3/S23:P10,4".to_owned());
}

#[test]
fn what_fails_leaves_everything_as_it_was() {
    let folder = Folder::new();
    let mut user = Driver::of("3o!");
    user.arrive();
    let before = (user.cells(), user.workspace.status());
    assert!(
        error_in(&user.open(&folder.write("a.rle", "x = 3, y = 3\nbo$2b?o!"))).contains("line 2, column 6")
    );
    let stirring = Operation::SetRule("R2,C3,M0,S1..2,B0..2,NM:T2000000000".parse().unwrap());
    assert!(error_in(&user.edit(stirring)).contains("memory"));
    assert!(error_in(&user.tab(TabCommand::Paste("<html>".to_owned()))).contains("no pattern"));
    assert!(error_in(&user.save_as(&folder.path("missing/a.rle"))).contains("a.rle"));
    for (name, bytes) in [
        ("a.png", &b"\x89PNG\r\n\x1a\nbroken"[..]),
        ("a.toml", b"version = 9"),
        ("a.gpl", b"GIMP Palette\nred"),
    ] {
        assert!(error_in(&user.open(&folder.write(name, bytes))).contains(name));
    }
    assert_eq!((user.cells(), user.workspace.status()), before);
}

#[test]
fn a_stroke_that_is_refused_halfway_leaves_no_trace() {
    let pinned = Backend {
        pinned: Some(crate::engine::EngineKind::HashLife),
        megabytes: Some(1),
        ..Backend::default()
    };
    let mut user = Driver::on(pinned, vec![document_of("3o!")]);
    user.tab(TabCommand::Step);
    user.tab(TabCommand::Undo);
    let before = (user.cells(), user.workspace.status());
    let mut random = fastrand::Rng::with_seed(1);
    let too_much: Pattern =
        (0..200_000).map(|_| Point::new(random.i64(0..9000), random.i64(0..9000))).collect();
    assert_eq!(user.edit(Operation::Paint(block_at(9, 9), Blend::Add)), []);
    assert!(has_error(&user.edit(Operation::Paint(too_much, Blend::Add))));
    assert_eq!(user.draw(block_at(19, 9)), []);
    assert_eq!((user.cells(), user.workspace.status()), before);
    assert!(user.pane().can_redo);
}

#[test]
fn a_fill_of_a_billion_cells_over_two_is_undone() {
    let mut user = Driver::of("o31999$31999bo!");
    let before = user.cells();
    assert_eq!(user.edit(Operation::Fill(Soup::new(Rect::new(0, 0, 32_000, 32_000), 0.5, 1), 1)), []);
    assert!(user.population() > 500_000_000 && user.pane().can_undo);
    user.tab(TabCommand::Undo);
    assert_eq!(user.cells(), before);
}

#[test]
fn without_room_for_checkpoints_undo_keeps_what_an_edit_replaced_or_asks() {
    let limits = HistoryLimits { bytes: 50_000, patience: Duration::ZERO };
    let mut user = Driver::within(limits, soup_of("B3/S23:T512", 512));
    let start = user.cells();
    user.go_to(20);
    let later = user.cells();
    assert_eq!(user.edit(Operation::Clear(Rect::centred(9, 9))), []);
    assert_eq!(user.tab(TabCommand::Undo), []);
    assert!(user.cells() == later);

    let asked = user.edit(Operation::Clear(Rect::EVERYWHERE));
    assert!(question_in(&asked).story.contains("too many cells") && user.cells() == later);
    user.answer(&asked, "Go ahead");
    assert_eq!(user.population(), 0);
    user.tab(TabCommand::Undo);
    assert!(user.cells() == later);
    user.tab(TabCommand::Reset);
    assert!(user.cells() == start);
}

#[test]
fn a_full_history_asks_before_it_forgets_and_keeps_the_star() {
    let mut user =
        Driver::within(HistoryLimits { bytes: 20_000, ..HistoryLimits::default() }, document_of("!"));
    let mut blocks = 0;
    let mut asked = user.draw(block_at(0, 0));
    while asked.is_empty() {
        blocks += 1;
        asked = user.draw(block_at(5 * blocks, 0));
    }
    assert!(question_in(&asked).story.contains("history is full"));
    assert_eq!(user.population(), 4 * blocks as u128);
    user.answer(&asked, "Go ahead");
    user.tab(TabCommand::Undo);
    assert_eq!(user.population(), 4 * blocks as u128);
    assert!(!user.pane().can_undo);
    assert!(user.is_dirty());
}

#[test]
fn forecasts_count_across_the_edge_of_a_torus() {
    let mut user = Driver::of("#CXRLE Pos=-3,-3\nx = 6, y = 1, rule = B3/S23:T6,6\n2o3bo!");
    let id = user.id();
    let forecasts = Forecast::within(user.document(id).cells().unwrap(), Rect::centred(20, 20)).unwrap();
    let coming: Pattern =
        forecasts.iter().filter(|forecast| forecast.will_live).map(|forecast| forecast.cell).collect();
    let across = Forecast {
        cell: Point::new(-3, 2),
        neighbours: 3,
        is_live: false,
        is_fading: false,
        will_live: true,
    };
    assert!(forecasts.contains(&across));
    user.tab(TabCommand::Step);
    assert_eq!(coming, user.cells());
}

#[test]
fn an_identification_is_shown_only_while_its_cells_stay() {
    let mut user = Driver::of(GLIDER);
    user.finish(Command::Study(user.id(), Study::Identify(None)));
    assert_eq!(user.wait(), []);
    assert!(user.workspace.status().active().answers.identity.result.is_some());
    user.draw(block_at(9, 9));
    assert_eq!(user.workspace.status().active().answers.identity.result, None);
}
