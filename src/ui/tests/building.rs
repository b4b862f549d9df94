//! Pieces, selections, and the questions that are asked of them.

use super::*;
use crate::formats::life_viewer::Label;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

impl User {
    fn of(cells: &[(i64, i64)]) -> Self {
        let mut user = Self::new();
        for &cell in cells {
            user.drag(&[cell]);
        }
        user
    }

    fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            self.press(Modifiers::NONE, key);
        }
    }

    fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.press(Modifiers::NONE, Key::F4);
        self.drag(&[from, to]);
    }

    pub(super) fn command(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.write(name);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    fn labels(&self) -> Vec<(i64, i64, String)> {
        let comments = self.0.state().interface.status().active().comments.clone();
        let labels = Label::all_in(&comments).into_iter();
        labels.map(|Label { cell, text }| (cell.x, cell.y, text)).collect()
    }
}

#[test]
fn a_lifted_glider_is_nudged_and_phased_in_one_edit_and_harms_nothing_on_its_way() {
    let before = [&GLIDER[..], &[(4, 3), (5, 3)]].concat();
    let mut user = User::of(&before);
    user.select((0, 0), (2, 2));
    user.keys(&[Key::ArrowRight; 4]);
    user.keys(&[Key::Space; 5]);
    user.keys(&[Key::B]);
    user.press(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(user.status().generation, Generation(0));
    let moved = GLIDER.map(|(x, y)| (x + 5, y + 11));
    assert_eq!(user.cells(), [&[(4, 3), (5, 3)], &moved[..]].concat());
    user.undo();
    assert_eq!(user.cells(), before);
}

#[test]
fn escape_only_lets_go_of_a_piece_and_undo_then_takes_back_just_that_piece() {
    let mut user = User::of(&GLIDER);
    user.interface().paste_text("2o$2o!".to_owned(), false);
    user.wait();
    user.drag(&[(10, 10)]);
    let with_first = user.cells();
    user.interface().paste_text("2o$2o!".to_owned(), false);
    user.wait();
    user.drag(&[(20, 10)]);
    user.keys(&[Key::Escape]);
    assert_eq!((with_first.len(), user.cells().len()), (9, 13));
    user.undo();
    assert_eq!(user.cells(), with_first);
}

#[test]
fn escape_keeps_a_selection_that_was_advanced() {
    let mut user = User::of(&GLIDER);
    user.select((0, 0), (2, 2));
    user.command("advance inside");
    user.keys(&[Key::Escape]);
    assert_eq!(user.cells(), [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)]);
    user.undo();
    assert_eq!(user.cells(), GLIDER);
}

#[test]
fn nudges_that_come_faster_than_the_answers_all_count() {
    let mut user = User::of(&GLIDER);
    user.select((0, 0), (2, 2));
    for _ in 0..7 {
        user.0.key_press(Key::ArrowRight);
        user.0.step();
    }
    assert_eq!(user.cells(), GLIDER.map(|(x, y)| (x + 7, y)));
    user.undo();
    assert_eq!(user.cells(), GLIDER);
}

#[test]
fn the_pencil_does_not_draw_while_zoomed_out() {
    let mut user = User::new();
    user.drag(&[(0, 0), (2, 0)]);
    user.write("1[");
    user.drag(&[(40, 40), (80, 40)]);
    assert_eq!(user.cells().len(), 3);
}

#[test]
fn each_action_on_a_selection_is_one_undo() {
    let blinkers = [(0, 0), (1, 0), (2, 0), (0, 9), (1, 9), (2, 9)];
    for (name, wanted) in [
        ("invert", &[(3, 0), (4, 0), (5, 0), (6, 0), (7, 0), (0, 9), (1, 9), (2, 9)][..]),
        ("two cells apart", &[(0, 0), (1, 0), (2, 0), (5, 0), (6, 0), (7, 0), (0, 9), (1, 9), (2, 9)]),
        ("advance outside", &[(0, 0), (1, 0), (2, 0), (1, 8), (1, 9), (1, 10)]),
        ("crop to a torus", &[(-4, 0), (-3, 0), (-2, 0)]),
    ] {
        let mut user = User::of(&blinkers);
        user.select((0, 0), (7, 0));
        user.command(name);
        assert_eq!(user.cells(), wanted, "{name}");
        user.undo();
        assert_eq!(
            (user.cells(), user.status().rule.to_string()),
            (blinkers.to_vec(), "B3/S23".to_owned()),
            "{name}"
        );
    }
}

#[test]
fn a_selection_takes_an_object_is_added_to_and_taken_from_and_shrinks() {
    let mut user = User::of(&[&GLIDER[..], &[(9, 0), (20, 20)]].concat());
    user.select((-5, -5), (6, 6));
    user.press(Modifiers::SHIFT, Key::A);
    assert_eq!(user.view().selection.as_ref().unwrap().area, Rect::new(0, 0, 3, 3));
    user.drag_with(&[(8, -1), (10, 1)], PointerButton::Primary, Modifiers::COMMAND);
    user.drag_with(&[(-2, 2), (1, 4)], PointerButton::Secondary, Modifiers::NONE);
    user.keys(&[Key::Delete]);
    assert_eq!(user.cells(), [(0, 2), (1, 2), (20, 20)]);
    user.keys(&[Key::Escape]);
    user.drag(&[(1, 2)]);
    assert_eq!(user.view().selection.as_ref().unwrap().area, Rect::new(0, 2, 2, 1));
}

#[test]
fn a_label_moves_with_its_cells_and_back() {
    let mut user = User::of(&GLIDER);
    user.select((0, 0), (2, 2));
    let at = user.over(1, 1);
    user.0.hover_at(at);
    user.wait();
    user.press(Modifiers::SHIFT, Key::T);
    user.write("in 1");
    user.keys(&[Key::Enter, Key::ArrowRight, Key::Escape]);
    assert_eq!(user.labels(), [(2, 1, "in 1".to_owned())]);
    user.undo();
    assert_eq!((user.labels(), user.cells()), (vec![(1, 1, "in 1".to_owned())], GLIDER.to_vec()));
}

#[test]
fn generations_are_reached_by_steps_and_by_sums() {
    let mut user = User::of(&GLIDER);
    for (text, wanted) in [("2^10", 1024), ("+30", 1054), ("-4", 1050)] {
        user.press(Modifiers::COMMAND, Key::G);
        user.write(text);
        user.keys(&[Key::Enter]);
        assert_eq!(user.status().generation, Generation(wanted));
    }
    user.write("}}\\\\|");
    assert_eq!(user.status().generation, Generation(1054));
}

#[test]
fn a_census_changes_no_cells_until_a_row_is_clicked() {
    let start = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];
    let mut user = User::of(&start);
    user.keys(&[Key::F7]);
    user.0.state_mut().driver.wait();
    assert_eq!(user.cells(), start);
    user.0.get_by_label_contains("loaf").click();
    user.wait();
    assert_eq!((user.status().generation, user.cells().len()), (Generation(1103), 116));
}

#[test]
fn life_is_pasted_into_lifehistory_without_a_question_and_keys_choose_the_states() {
    let mut user = User::new();
    user.press(Modifiers::ALT, Key::H);
    user.0.event(Input::Paste("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".to_owned()));
    user.wait();
    assert!(user.0.query_by_label("Use its rule").is_none());
    user.press(Modifiers::ALT, Key::Num4);
    user.drag(&[(5, 5)]);
    user.press(Modifiers::ALT, Key::Period);
    user.drag(&[(7, 5)]);
    let at = user.over(5, 5);
    user.0.hover_at(at);
    user.wait();
    user.press(Modifiers::NONE, Key::Q);
    user.drag(&[(9, 5)]);
    let cells = user.0.state_mut().driver.cells();
    assert_eq!([5, 7, 9].map(|x| crate::life::regions::state_at(&cells, Point::new(x, 5))), [4, 5, 4]);
}
