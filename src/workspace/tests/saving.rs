//! No save destroys what the user has not given up, and nothing is left without a question.

use super::*;

const SAVED_GLIDER: &str =
    "#CXRLE Pos=-7,9 Gen=100\n#N Glider\n#C It glides.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn with_glider() -> (Folder, Driver) {
    let folder = Folder::new();
    let mut user = Driver::empty();
    user.open(&folder.write("glider.rle", SAVED_GLIDER));
    (folder, user)
}

fn needs_path(events: &[Event]) -> bool {
    matches!(events, [Event::NeedsPath(_)])
}

#[test]
fn a_file_opens_paused_and_saves_as_it_was() {
    let (folder, mut user) = with_glider();
    user.rest();
    assert!(!user.status().is_running && !has_error(&user.save()));
    assert_eq!(folder.read("glider.rle"), SAVED_GLIDER);
}

#[test]
fn a_later_generation_replaces_the_start_only_if_the_user_says_so() {
    let (folder, mut user) = with_glider();
    user.draw(block_at(0, 0));
    user.go_to(104);
    let asked = user.save();
    assert_eq!(choices_in(&asked), ["Save the start", "New name…", "Overwrite", "Cancel"]);
    assert_eq!(folder.read("glider.rle"), SAVED_GLIDER);

    user.answer(&asked, "Save the start");
    assert!(folder.read("glider.rle").contains("Gen=100") && !user.is_dirty());
    assert_eq!(cells_of(&folder.read("glider.rle")).stats().population.0, 9);
    assert_eq!(user.status().generation, Generation(104));

    let asked = user.save_as(&folder.path("glider.rle"));
    let dialog = user.answer(&asked, "New name…");
    user.choose(&dialog, &folder.path("later.rle"));
    assert!(folder.read("glider.rle").contains("Gen=100") && folder.read("later.rle").contains("Gen=104"));

    user.go_to(108);
    let asked = user.save();
    user.answer(&asked, "Overwrite");
    assert!(folder.read("later.rle").contains("Gen=108\n#N Glider\n#C It glides.\n"));
}

#[test]
fn save_asks_for_a_name_where_the_file_holds_more_than_would_be_written() {
    let folder = Folder::new();
    let mut user = Driver::of("3o!");
    assert!(needs_path(&user.save()));
    user.open(&folder.write("two.rle", "x = 1, y = 1\no!\nx = 1, y = 1\no!"));
    assert!(needs_path(&user.save()));
}

#[test]
fn what_another_program_wrote_is_reloaded_or_replaced_only_after_a_question() {
    let (folder, mut user) = with_glider();
    assert_eq!(user.finish(Command::CheckFile), []);
    folder.write("glider.rle", "3o!");
    assert_eq!(user.finish(Command::CheckFile), [Event::FileChanged(user.id())]);
    let asked = user.save();
    user.answer(&asked, "Reload");
    assert_eq!(user.cells(), cells_of("3o!"));
    assert_eq!(user.labels(), vec!["[glider.rle]".to_owned()]);

    user.draw(block_at(9, 9));
    folder.write("glider.rle", "4o!");
    let asked = user.save();
    assert_eq!(choices_in(&asked), ["New name…", "Overwrite", "Cancel"]);
    assert_eq!(folder.read("glider.rle"), "4o!");
    user.answer(&asked, "Overwrite");
    assert_eq!(cells_of(&folder.read("glider.rle")), user.cells());
}

#[test]
fn stepping_back_past_a_stroke_keeps_the_star_and_the_question() {
    let (folder, mut user) = with_glider();
    user.tab(TabCommand::Step);
    user.draw(block_at(0, 0));
    user.tab(TabCommand::StepBack);
    assert!(user.is_dirty() && user.population() == 5);
    let asked = user.quit();
    let asked = user.answer(&asked, "Save");
    let dialog = user.answer(&asked, "New name…");
    assert_eq!(user.choose(&dialog, &folder.path("b.rle")).last(), Some(&Event::MayQuit));
    assert_eq!(cells_of(&folder.read("b.rle")).stats().population.0, 9);
}

#[test]
fn a_step_in_the_past_replaces_later_edits_until_it_is_undone() {
    let mut user = Driver::of(GLIDER);
    user.go_to(5);
    user.draw(block_at(20, 0));
    let drawn = user.cells();
    user.tab(TabCommand::Reset);
    user.tab(TabCommand::Step);
    assert_eq!(user.status().timeline, Generation(0)..=Generation(1));
    user.tab(TabCommand::Undo);
    user.go_to(5);
    assert_eq!(user.cells(), drawn);
    assert!(!user.workspace.status().can_reopen);
}

#[test]
fn only_unsaved_edits_raise_the_question() {
    let mut user = Driver::of(GLIDER);
    user.tab(TabCommand::Step);
    user.edit(Operation::SetRule("B36/S23".parse().unwrap()));
    assert_eq!(user.quit(), [Event::MayQuit]);
    user.draw(block_at(9, 9));
    assert_eq!(choices_in(&user.close()), ["Save", "Don't save", "Cancel"]);
    assert_eq!(choices_in(&user.quit()), ["Save", "Keep for next time", "Discard", "Cancel"]);
    user.tab(TabCommand::Undo);
    assert_eq!(user.quit(), [Event::MayQuit]);
}

#[test]
fn quitting_saves_each_tab_and_stops_if_a_save_fails() {
    let folder = Folder::new();
    let mut user = Driver::empty();
    user.draw(block_at(1, 5));
    user.finish(Command::New);
    user.draw(block_at(2, 5));
    let asked = user.quit();
    let dialog = user.answer(&asked, "Save all");
    assert!(!user.choose(&dialog, &folder.path("missing/a.rle")).contains(&Event::MayQuit));
    let dialog = user.answer(&asked, "Save all");
    let events = user.choose(&dialog, &folder.path("a.rle"));
    assert!(user.choose(&events[events.len() - 1..], &folder.path("b.rle")).contains(&Event::MayQuit));
    assert!(folder.read("b.rle").contains("Pos=2,5"));
    assert!(folder.read("a.rle").contains("Pos=1,5"));
}

#[test]
fn a_save_after_a_cancelled_file_dialog_does_not_quit() {
    let folder = Folder::new();
    let mut user = Driver::empty();
    user.draw(block_at(1, 5));
    let asked = user.quit();
    assert!(needs_path(&user.answer(&asked, "Save")));
    let dialog = user.save();
    assert!(!user.choose(&dialog, &folder.path("a.rle")).contains(&Event::MayQuit));
}
