//! What a newcomer meets: the welcome, the lesson, and a first pattern.

use super::*;
use crate::config::{Page, SettingsChange};
use crate::ui::lesson::Example;
use crate::workspace::Notice;

fn newcomer() -> User {
    User::with_settings(Driver::empty(), Settings::default(), 1.0)
}

impl User {
    fn with_pattern(text: &str) -> Self {
        let mut user = Self::new();
        user.interface().paste_text(text.to_owned(), true);
        user.wait();
        user
    }

    fn has_stored(&self, change: SettingsChange) -> bool {
        self.0.state().for_window.contains(&WindowRequest::Setting(change))
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }
}

#[test]
fn the_welcome_stays_until_it_is_closed_and_help_opens_it_again() {
    let mut user = newcomer();
    user.drag(&[(0, 0), (2, 0)]);
    assert!(user.sees("An empty cell is born") && !user.has_stored(SettingsChange::Welcomed));
    user.click("Close the welcome");
    assert!(!user.sees("An empty cell is born") && user.has_stored(SettingsChange::Welcomed));
    user.click("Help");
    user.click("What is Life?");
    assert!(user.sees("An empty cell is born"));
}

#[test]
fn one_click_shows_a_glider_slowly_and_the_next_example_takes_its_tab() {
    let mut user = newcomer();
    user.click("Show me a glider");
    user.wait();
    let framing = user.framing();
    assert!(framing.forecasts && framing.look.theme.marks && user.sees("Every four generations"));
    assert!(user.status().is_running && user.view().speed.rate() == Some(2.0));
    assert_eq!(user.cells().len(), 5);

    user.command("go to generation");
    user.write("400");
    user.press(Modifiers::NONE, Key::Enter);
    assert!(user.view().camera.sight().unwrap().encloses(user.status().count.stats.bounds.unwrap()));

    let tabs = user.interface().status().tabs.len();
    user.click("Gun");
    user.wait();
    assert!(user.status().is_running && user.sees("every 30 generations"));
    assert_eq!(user.interface().status().tabs.len(), tabs);
}

#[test]
fn every_example_is_in_the_library() {
    let entries = crate::library::built_in();
    for example in Example::ALL {
        assert!(entries.iter().any(|entry| entry.name == example.name), "{}", example.name);
    }
}

#[test]
fn the_lesson_is_one_switch_and_leaves_no_trace() {
    let mut user = User::new();
    let look = user.view().look.clone();
    user.click("Lesson");
    user.0.run_steps(4);
    assert!(user.framing().forecasts && user.framing().look.theme.marks && user.sees("About to die"));
    user.click("End the lesson");
    assert!(!user.framing().forecasts && user.framing().look.draws_like(&look));
    assert_eq!(user.view().speed, Speed::default());
    assert!(!user.interface().status().active().can_undo);
}

#[test]
fn play_plays_a_pattern_that_was_just_placed() {
    let mut user = User::new();
    user.click("Stamp");
    user.drag(&[(0, 0)]);
    user.click("Play or pause");
    assert!(user.status().is_running && !user.interface().canvas().toolbox().has_ghost());
    assert_eq!(user.cells().len(), 5);
}

#[test]
fn switching_a_warp_on_ends_the_placing_and_plain_cells() {
    let mut user = User::new();
    user.write("p");
    user.click("Stamp");
    user.drag(&[(0, 0)]);
    user.click("Warp");
    assert!(user.framing().look.is_warped());
    assert_eq!(user.cells().len(), 5);
}

#[test]
fn clear_all_reaches_cells_out_of_sight_and_is_one_undo() {
    let mut user = User::with_pattern("x = 0, y = 0\no1000000000bo!");
    user.command("clear all");
    assert_eq!(user.cells(), []);
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.cells().len(), 2);
}

#[test]
fn the_status_bar_names_the_state_under_the_pointer() {
    let mut user = User::with_pattern("#CXRLE Pos=0,0\nx = 2, y = 1, rule = /2/3\nAB!");
    for (x, wanted) in [(0, "0, 0   1  Live"), (1, "1, 0   2  Dying"), (2, "2, 0   0  Empty")] {
        let at = user.over(x, 0);
        user.0.hover_at(at);
        user.wait();
        assert!(user.sees(wanted), "{wanted}");
    }
}

#[test]
fn a_message_goes_with_its_tab_and_the_side_page_is_remembered() {
    let settings = Settings { is_welcomed: true, side_page: Page::Rule, ..Settings::default() };
    let mut user = User::with_settings(Driver::empty(), settings, 1.0);
    assert!(user.sees("Well-known rules"));
    user.click("Study page");
    assert!(user.has_stored(SettingsChange::SidePage(Page::Study)));

    user.interface().handle_event(Event::Notice(Notice::Warning("a slip".to_owned())));
    user.wait();
    assert!(user.sees("A slip"));
    user.press(Modifiers::COMMAND, Key::N);
    assert!(!user.sees("A slip"));
}

#[test]
fn no_card_covers_another_and_every_menu_fits_in_the_smallest_window() {
    let mut user = newcomer();
    let window = egui::Rect::from_min_size(Pos2::ZERO, SMALLEST_WINDOW.map(|side| side as f32).into());
    user.0.set_size(window.size());
    user.click("Close the welcome");
    user.view().look = look_named("teaching");
    user.click("Stamp");
    user.drag(&[(0, 0)]);
    user.press(Modifiers::NONE, Key::F8);
    for number in 0..3 {
        user.interface().handle_event(Event::warning(format!("slip {number}: {}", "word ".repeat(20))));
    }
    user.wait();
    let floating = |user: &User| -> Vec<egui::Rect> {
        user.0.ctx.memory(|memory| {
            let layers = memory.areas().visible_layer_ids().into_iter();
            let is_card = |layer: &egui::LayerId| {
                !matches!(layer.order, egui::Order::Background | egui::Order::Tooltip)
            };
            layers.filter(is_card).filter_map(|layer| memory.area_rect(layer.id)).collect()
        })
    };
    let cards = floating(&user);
    assert!(cards.len() >= 3 && user.sees("Stop"), "{cards:?}");
    for (index, card) in cards.iter().enumerate() {
        assert!(window.contains_rect(*card), "{card:?}");
        assert!(cards[..index].iter().all(|other| !other.intersects(*card)), "{cards:?}");
    }
    for (title, _) in crate::ui::action::MENUS {
        user.click(title);
        let areas = floating(&user);
        assert!(areas.len() > cards.len() && areas.iter().all(|area| window.contains_rect(*area)), "{title}");
        user.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn the_manual_opens_on_the_tour_and_is_searched() {
    let mut user = User::new();
    user.press(Modifiers::NONE, Key::F1);
    assert!(user.sees("1. Watch, and paint"));
    user.click("Search the manual");
    user.write("own shortcuts");
    user.click("Your own shortcuts");
    assert!(user.sees("Each binding must be on a line of its own."));
}
