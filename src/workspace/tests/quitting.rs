//! Quitting asks once, stops nothing before it has asked, and every tab comes back where it stood.

use super::*;
use crate::life::Selection;

const KEYS: &str = "motion.camera_height={keys=[[0,10],[4,160]]}";

fn with_seven_starred_files(home: &Folder) -> Driver {
    let mut user = Driver::at_home(home.0.path());
    for number in 0..7 {
        user.open(&home.write(&format!("{number}.rle"), GLIDER));
        user.draw(block_at(9, 9));
    }
    user
}

#[test]
fn seven_starred_tabs_are_one_question() {
    for (choice, in_files, stars) in [("Save all", 9, 0), ("Keep for next time", 5, 7), ("Discard", 5, 0)] {
        let home = Folder::new();
        let mut user = with_seven_starred_files(&home);
        let asked = user.quit();
        assert_eq!(choices_in(&asked), ["Save all", "Keep for next time", "Discard", "Cancel"]);
        assert_eq!(user.answer(&asked, choice).last(), Some(&Event::MayQuit));
        drop(user);
        for number in 0..7 {
            assert_eq!(cells_of(&home.read(&format!("{number}.rle"))).points().len(), in_files);
        }
        let mut user = Driver::at_home(home.0.path());
        assert_eq!(user.arrive(), []);
        let labels = user.labels();
        assert_eq!(labels.len(), 7);
        assert_eq!(labels.iter().filter(|label| label.contains('*')).count(), stars);
    }
}

#[test]
fn the_window_stays_open_if_its_work_cannot_be_kept_for_next_time() {
    let home = Folder::new();
    let obstacle = home.write("state", "");
    let mut user = Driver::launch(&obstacle.join("autosave"));
    user.draw(block_at(0, 0));
    let asked = user.quit();
    let events = user.answer(&asked, "Keep for next time");
    assert!(has_error(&events) && !events.contains(&Event::MayQuit), "{events:?}");

    fs::remove_file(&obstacle).unwrap();
    assert!(user.answer(&asked, "Keep for next time").contains(&Event::MayQuit));
    drop(user);
    assert_eq!(Driver::launch(&obstacle.join("autosave")).cells(), block_at(0, 0));
}

#[test]
fn keys_a_recording_and_a_deleted_file_are_unsaved_work() {
    let home = Folder::new();
    let works: [&dyn Fn(&mut Driver); 3] = [
        &|user| user.set_view(&View { look: look_of("ember", &[KEYS]), ..user.view() }),
        &|user| user.record(),
        &|_| fs::remove_file(home.path("a.rle")).unwrap(),
    ];
    for work in works {
        let mut user = Driver::empty();
        user.open(&home.write("a.rle", GLIDER));
        work(&mut user);
        assert_eq!(question_in(&user.close()).heading, "Save your changes?");
        assert_eq!(question_in(&user.quit()).heading, "Save your changes?");
        assert!(user.is_dirty());
    }
}

#[test]
fn a_kept_tab_whose_file_is_gone_keeps_its_star_and_outlives_a_kill() {
    let home = Folder::new();
    let mut user = Driver::at_home(home.0.path());
    user.open(&home.write("a.rle", GLIDER));
    fs::remove_file(home.path("a.rle")).unwrap();
    let asked = user.quit();
    user.answer(&asked, "Keep for next time");
    drop(user);

    for _ in 0..2 {
        let mut killed = Driver::at_home(home.0.path());
        killed.rest();
        assert_eq!(killed.cells(), cells_of(GLIDER));
        assert!(killed.is_dirty());
    }
}

#[test]
fn a_script_and_a_recording_go_on_until_the_user_agrees_to_stop_them() {
    let home = Folder::new();
    let mut user = Driver::at_home(home.0.path());
    user.start_script("while true do g.sleep(1) end");
    user.finish(Command::ToggleRecording);
    let asked = user.quit();
    assert!(question_in(&asked).story.to_lowercase().contains("a script and a recording"));
    assert!(user.workspace.runs_script() && user.workspace.status().is_recording);
    assert_eq!(user.answer(&asked, "Stop and quit").last(), Some(&Event::MayQuit));
    assert!(!user.workspace.runs_script());
}

#[test]
fn saving_a_cells_file_on_the_way_out_asks_about_its_rule_and_grid_and_keeps_them() {
    let home = Folder::new();
    let mut user = Driver::empty();
    user.open(&home.write("a.cells", "OO\nOO\n"));
    user.edit(Operation::SetRule("B36/S23:T20,20".parse().unwrap()));
    let asked = user.quit();
    let asked = user.answer(&asked, "Save");
    assert!(question_in(&asked).story.contains("the rule and the grid"));
    assert_eq!(user.answer(&asked, "Only the cells").last(), Some(&Event::MayQuit));
    let saved = formats::load(&home.path("a.cells"), None).unwrap().pattern;
    assert_eq!(saved.rule.to_string(), "B36/S23:T20,20");
}

#[test]
fn a_file_that_was_only_run_comes_back_where_it_stood_with_its_lasso() {
    let home = Folder::new();
    let mut user = Driver::at_home(home.0.path());
    user.open(&home.write("a.rle", GLIDER));
    user.go_to(400);
    let selection = Selection::of_mask(cells_of("o$3o!"));
    user.set_view(&View { selection: selection.clone(), ..user.view() });
    assert_eq!(user.quit(), [Event::MayQuit]);
    drop(user);

    let mut user = Driver::at_home(home.0.path());
    assert_eq!(user.arrive(), []);
    assert_eq!(user.labels(), ["[a.rle]"]);
    assert_eq!(user.cells(), cells_of(GLIDER).translated(100, 100));
    assert_eq!(user.view().selection, selection);
    user.tab(TabCommand::Reset);
    assert_eq!(user.cells(), cells_of(GLIDER));
}
