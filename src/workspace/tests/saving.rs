//! No save destroys what the user has not given up, and nothing is left without a question.

use super::*;

const SAVED_GLIDER: &str =
    "#CXRLE Pos=-7,9 Gen=100\n#N Glider\n#C It glides.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn with_glider() -> (Folder, Driver) {
    let (folder, mut user) = (Folder::new(), Driver::empty());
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
    let (folder, mut user) = (Folder::new(), Driver::of("3o!"));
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
    assert_eq!((user.cells(), user.labels()), (cells_of("3o!"), vec!["[glider.rle]".to_owned()]));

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
fn a_step_in_the_past_keeps_the_edits_that_it_replaces_as_a_closed_tab() {
    let mut user = Driver::of(GLIDER);
    user.go_to(5);
    user.draw(block_at(20, 0));
    let drawn = user.cells();
    user.tab(TabCommand::Reset);
    assert!(
        matches!(&user.tab(TabCommand::Step)[..], [Event::Notice(Notice::Done(text))] if text.contains("Reopen"))
    );
    user.finish(Command::Reopen);
    assert_eq!((user.cells(), user.labels().pop().unwrap()), (drawn, "[*Untitled (earlier)]".to_owned()));
}

#[test]
fn only_unsaved_edits_raise_the_question() {
    let mut user = Driver::of(GLIDER);
    user.tab(TabCommand::Step);
    user.edit(Operation::SetRule("B36/S23".parse().unwrap()));
    assert_eq!(user.quit(), [Event::MayQuit]);
    user.draw(block_at(9, 9));
    for asked in [user.close(), user.quit()] {
        assert_eq!(choices_in(&asked), ["Save", "Don't save", "Cancel"]);
    }
    user.tab(TabCommand::Undo);
    assert_eq!(user.quit(), [Event::MayQuit]);
}

#[test]
fn quitting_asks_about_each_tab_and_stops_if_a_save_fails() {
    let (folder, mut user) = (Folder::new(), Driver::empty());
    user.draw(block_at(1, 5));
    user.finish(Command::New);
    user.draw(block_at(2, 5));
    for (name, quits) in [("missing/a.rle", false), ("a.rle", true)] {
        user.finish(Command::Activate(user.workspace.status().tabs[1].id));
        let asked = user.quit();
        let asked = user.answer(&asked, "Don't save");
        let dialog = user.answer(&asked, "Save");
        assert_eq!(user.choose(&dialog, &folder.path(name)).contains(&Event::MayQuit), quits);
    }
    assert!(folder.read("a.rle").contains("Pos=1,5"));
}

#[test]
fn a_save_after_a_cancelled_file_dialog_does_not_quit() {
    let (folder, mut user) = (Folder::new(), Driver::empty());
    user.draw(block_at(1, 5));
    let asked = user.quit();
    assert!(needs_path(&user.answer(&asked, "Save")));
    let dialog = user.save();
    assert!(!user.choose(&dialog, &folder.path("a.rle")).contains(&Event::MayQuit));
}
