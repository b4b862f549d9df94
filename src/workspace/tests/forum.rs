//! Building in LifeHistory, and work that passes to and from a forum.

use super::*;
use crate::document::{Placing, Verb};
use crate::formats::life_viewer::Label;
use crate::life::Generation;
use crate::picture::Place;
use crate::render::{Camera, Theme};
use crate::sim::Speed;

fn history(cells: &str) -> String {
    format!("x = 0, y = 0, rule = LifeHistory\n{cells}!")
}

fn copied(events: &[Event]) -> String {
    let text = events
        .iter()
        .find_map(|event| if let Event::Copied(text) = event { Some(text.clone()) } else { None });
    text.unwrap_or_else(|| panic!("{events:?}"))
}

#[test]
fn a_paste_under_history_does_to_the_live_cells_what_it_does_under_life() {
    let old = "AAABBBDDCC";
    let new = "ABDABDABAB";
    for (placing, wanted) in [(Placing::Or, "AACABDCDCC"), (Placing::Xor, ".ACABDCDDC")] {
        let mut user = Driver::of(&history(old));
        let cells = cells_of(&history(new));
        user.edit(Operation::Place { cells, area: Rect::new(0, 0, 10, 1), placing, origin: None });
        assert_eq!(user.cells(), cells_of(&history(wanted)), "{placing:?}");
        user.tab(TabCommand::Undo);
        assert_eq!(user.cells(), cells_of(&history(old)));
    }
    let mut user = Driver::of(&history("AB2.BA"));
    user.edit(Operation::Move { area: Rect::new(4, 0, 2, 1), corner: Point::default() });
    assert_eq!(user.cells(), cells_of(&history("AA")));
}

#[test]
fn clearing_the_history_keeps_the_marks() {
    let mut user = Driver::of(&history("ABCDEFB"));
    user.edit(Operation::Within(Rect::EVERYWHERE.into(), Verb::ClearTrails));
    assert_eq!(user.cells(), cells_of(&history("A.CDEF")));
}

#[test]
fn a_post_opens_with_the_same_cells_labels_and_view() {
    for (rule, corner) in [("LifeHistory", 7), ("B3/S23", -5_000_000), ("B3/S23:T40,30", -9), ("B2/S34H", 3)]
    {
        let mut user = Driver::of(&format!(
            "#CXRLE Pos={corner},4\n#N Mine\n#C A note\nx = 0, y = 0, rule = {rule}\nbo$2bo$3o5bo!"
        ));
        let label = Label { cell: Point::new(corner + 2, 5), text: "\"in\" #1".to_owned() };
        let comments = [user.pane().comments.to_vec(), vec![label.comment()]].concat();
        user.edit(Operation::SetComments(comments));
        let mut view = user.view();
        view.camera = Camera::at([Place::at(corner + 1).moved(0.5), Place::at(2)], 12.0, 1.0);
        view.speed = Speed::nearest(10.0);
        view.look.theme = Theme::named("paper").unwrap();
        user.set_view(&view);
        let cells = user.cells();
        let post = copied(&user.tab(TabCommand::CopyPost(None)));

        let mut reader = Driver::empty();
        let events = reader.finish(Command::OpenText(post.clone()));
        assert!(!events.iter().any(|event| matches!(event, Event::Notice(_))), "{events:?}");
        let shift = reader.cells().stats().bounds.unwrap().corner().offset(-corner, -4);
        assert_eq!(shift == Point::default(), corner.abs() < 100);
        assert_eq!(reader.cells(), cells.translated(shift.x, shift.y), "{post}");
        let moved = Label { cell: label.cell.offset(shift.x, shift.y), ..label };
        assert_eq!(Label::all_in(&reader.pane().comments), [moved], "{post}");
        let opened = reader.view();
        let centre = [
            view.camera.view.centre[0].moved(shift.x as f64),
            view.camera.view.centre[1].moved(shift.y as f64),
        ];
        assert_eq!((opened.camera.view.centre, opened.camera.view.zoom), (centre, 12.0), "{post}");
        assert_eq!((opened.speed, &opened.look.theme), (view.speed, &view.look.theme), "{post}");
        assert!(!reader.is_dirty());
        let again = copied(&reader.tab(TabCommand::CopyPost(None)));
        assert_eq!(again.matches("ZOOM").count(), 1, "{again}");
    }
}

#[test]
fn a_script_stops_the_run_and_what_it_lacks_is_said_once() {
    let mut user = Driver::empty();
    let events =
        user.finish(Command::OpenText("bo$2bo$3o!\n[[ STOP 37 STEP 10 GPS 60 STARS THEME PCA ]]".to_owned()));
    let warnings: Vec<_> =
        events.iter().filter(|event| matches!(event, Event::Notice(Notice::Warning(_)))).collect();
    assert!(
        matches!(warnings[..], [Event::Notice(Notice::Warning(text))] if text.ends_with("STARS, THEME PCA")),
        "{events:?}"
    );
    user.tab(TabCommand::RunOrPause);
    while user.status().is_running {
        user.workspace.tick(Instant::now());
    }
    assert_eq!(user.status().generation, Generation(37));
}

#[test]
fn a_post_with_several_patterns_offers_a_choice_and_changes_nothing() {
    let mut user = Driver::of("3o!");
    let text = "x = 1, y = 1\no!\nor\nx = 2, y = 1\n2o!".to_owned();
    let events = user.tab(TabCommand::Paste(text));
    assert!(
        matches!(&events[..], [Event::PostChoice(choice)] if choice.patterns.len() == 2 && choice.tab == Some(user.id()))
    );
    assert_eq!(user.population(), 3);
}

#[test]
fn a_new_number_for_the_generation_is_one_step_to_undo() {
    let mut user = Driver::of("#N Mine\nx = 0, y = 0\nbo$2bo$3o!");
    user.go_to(10);
    let cells = user.cells();
    user.tab(TabCommand::SetGeneration(Generation(500)));
    user.go_to(520);
    user.tab(TabCommand::Reset);
    assert_eq!((user.status().generation, user.cells()), (Generation(500), cells.clone()));
    assert_eq!(user.pane().comments[0], "#N Mine");
    user.tab(TabCommand::Undo);
    assert_eq!((user.status().generation, user.cells()), (Generation(10), cells));
    let mut user = Driver::of("x = 0, y = 0, rule = B3/S23|B36/S23\n3o!");
    assert!(error_in(&user.tab(TabCommand::SetGeneration(Generation(1)))).contains("must stay"));
}
