//! The Search page, and the trials of a piece's placements.

use super::*;
use crate::workspace::tests::home_with_stored_search;

impl User {
    fn click_row(&mut self, start: &str) {
        self.0.get_all_by_label_contains(start).next().unwrap().click();
        self.wait();
    }

    fn try_placements(&mut self) {
        self.click("Try every placement nearby, and list what each leaves");
        self.0.state_mut().driver.wait();
        self.wait();
    }

    /// The population once all has settled.
    fn final_population(&mut self) -> usize {
        let mut cells = self.0.state_mut().driver.cells();
        for _ in 0..800 {
            cells = crate::analysis::stepped(&cells, &self.status().rule.transition, false).unwrap();
        }
        cells.points().len()
    }
}

#[test]
fn a_stored_search_lists_ships_first_and_opens_an_object_and_its_soup() {
    let home = home_with_stored_search();
    let mut user = User::beside(Driver::at_home(home.path()), 1.0);
    user.command("Search random");
    assert!(user.0.query_by_label("300 soups").is_some());
    let top = |user: &User, text: &str| user.0.get_all_by_label_contains(text).next().unwrap().rect().top();
    assert!(top(&user, "glider, c/4 diagonal") < top(&user, "blinker, period 2"));

    user.click_row("glider, c/4 diagonal");
    user.click("Open the object");
    assert_eq!(user.cells().len(), 5);
    user.click("Open a soup with it");
    assert!(user.interface().status().active().tab.title.as_ref().unwrap().starts_with("k_lifelensA"));
    assert!(user.cells().len() > 100);

    user.interface().paste_text("x = 1, y = 1, rule = B36/S23\no!".to_owned(), true);
    user.wait();
    user.wait();
    assert!(user.0.query_by_label("Start searching").is_some());
    user.press(Modifiers::COMMAND, Key::W);
    user.wait();
    assert!(user.0.query_by_label("Go on searching").is_some());
}

#[test]
fn choosing_an_outcome_moves_the_piece_there_as_one_edit() {
    let mut user = User::new();
    user.interface().paste_text("bo$2bo$3o!".to_owned(), true);
    let glider = user.cells();
    user.wait();
    user.interface().paste_text("2o$obo$2bo$2b2o!".to_owned(), false);
    user.wait();
    user.drag(&[(4, 12)]);
    let placed = user.cells();
    user.try_placements();
    assert_eq!((user.cells(), user.final_population()), (placed.clone(), 12));

    user.click_row("eater 1, ");
    let first_way = user.cells();
    assert_eq!((first_way.len(), user.final_population()), (12, 7));
    user.click_row("eater 1, Way 1 of");
    assert!(user.cells() != first_way && user.final_population() == 7);
    user.click_row("Nothing, ");
    assert_eq!(user.final_population(), 0);

    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.cells(), glider);
    assert!(user.0.query_by_label("What each placement leaves").is_none());
}

#[test]
fn a_lifted_glider_is_tried_in_every_phase_without_the_cells_that_it_came_from() {
    let mut user = User::new();
    user.interface().paste_text("bo8bo$2bo6bo$3o6b3o!".to_owned(), true);
    let left = user.cells().iter().map(|&(x, _)| x).min().unwrap();
    let top = user.cells()[0].1;
    user.press(Modifiers::NONE, Key::F4);
    user.drag(&[(left, top), (left + 2, top + 2)]);
    user.press(Modifiers::NONE, Key::ArrowLeft);
    user.try_placements();
    user.click_row("pond, ");
    assert_eq!((user.cells().len(), user.final_population()), (10, 8));
}
