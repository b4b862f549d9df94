//! Tabs outlive an exit, and work outlives a kill.

use super::*;
use crate::document::{Photo, View};
use crate::life::Turn;
use crate::picture::Image;
use crate::sim::Speed;

fn restored(autosaves: &Path) -> Driver {
    let mut user = Driver::launch(autosaves);
    let asked = user.arrive();
    assert_eq!(user.answer(&asked, "Restore"), []);
    user
}

fn fixture(name: &str) -> Folder {
    let folder = Folder::new();
    copy_folder(&Path::new("tests/fixtures").join(name), folder.0.path());
    folder
}

fn warnings(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(
            |event| if let Event::Notice(Notice::Warning(text)) = event { Some(&text[..]) } else { None },
        )
        .collect()
}

/// Three tabs. In the first, an edit in the past has replaced a drawing.
fn work(user: &mut Driver) {
    user.draw(block_at(-40, 0));
    user.go_to(2);
    user.draw(block_at(-50, 0));
    user.tab(TabCommand::Reset);
    user.draw(cells_of(GLIDER));
    user.go_to(8);
    user.edit(Operation::Turn(Rect::new(2, 2, 3, 3), Turn::FlipLeftRight));
    user.edit(Operation::Paint(block_at(-40, 0), Blend::Erase));
    user.edit(Operation::EndStroke);
    user.edit(Operation::SetRule("B36/S23".parse().unwrap()));
    user.edit(Operation::Fill(Soup::new(Rect::new(30, 0, 2, 2), 1.0, 7), 1));
    user.go_to(12);
    let view = View { speed: Speed::FLAT_OUT, selection: Some(Rect::new(1, 2, 3, 4).into()), ..user.view() };
    user.set_view(&view);
    let first = user.id();
    user.finish(Command::OpenPhoto(Photo::from(Image {
        size: [2, 1],
        pixels: vec![[9, 8, 7, 255], [1, 2, 3, 4]],
    })));
    user.finish(Command::OpenText("#N Brain\nx = 2, y = 1, rule = /2/3:T8,8\nAB!".to_owned()));
    user.finish(Command::Activate(first));
}

fn assert_holds_the_work(user: &mut Driver) {
    user.tab(TabCommand::Reset);
    assert_eq!(user.labels(), ["[*Untitled]", "Pasted picture", "Brain"]);
    let mut drawn = cells_of(GLIDER).points();
    drawn.extend(block_at(-40, 0).points());
    assert_eq!(user.cells(), drawn.into_iter().collect());
    assert_eq!(user.status().timeline, Generation(0)..=Generation(12));
    let view = user.view();
    assert_eq!(view.speed, Speed::FLAT_OUT);
    assert_eq!(view.selection, Some(Rect::new(1, 2, 3, 4).into()));
    user.go_to(12);
    assert_eq!(user.cells(), cells_of("30b2o$30b2o2$2bo$bo$b3o!"));
    assert_eq!(user.status().rule.to_string(), "B36/S23");

    let tabs = user.workspace.status().tabs;
    assert_eq!(user.document(tabs[1].id).photo().unwrap().image.pixels, [[9, 8, 7, 255], [1, 2, 3, 4]]);
    assert_eq!(user.cells_in(tabs[2].id), cells_of("x = 2, y = 1, rule = /2/3:T8,8\nAB!"));
}

/// Version 3 keeps the replaced drawing as a step, and the generation in which the tab stood.
fn assert_holds_the_work_and_its_steps(user: &mut Driver) {
    assert_eq!(user.status().generation, Generation(12));
    assert_holds_the_work(user);
    while user.status().timeline != (Generation(0)..=Generation(2)) {
        assert!(user.pane().can_undo);
        user.tab(TabCommand::Undo);
    }
    user.go_to(2);
    assert_eq!(user.population(), 8);
}

#[test]
fn after_a_kill_every_tab_is_back_where_it_stood_with_its_timeline() {
    let folder = Folder::new();
    let mut killed = Driver::launch(folder.0.path());
    work(&mut killed);
    killed.rest();
    assert_eq!(Driver::launch(folder.0.path()).arrive(), [], "a running window is left alone");
    drop(killed);
    assert_holds_the_work_and_its_steps(&mut restored(folder.0.path()));
}

#[test]
fn an_autosave_of_version_3_opens_whole() {
    assert_holds_the_work_and_its_steps(&mut restored(fixture("autosave-3").0.path()));
}

#[test]
fn an_autosave_of_version_2_opens_whole() {
    let folder = fixture("autosave-2");
    let mut user = restored(folder.0.path());
    assert_holds_the_work(&mut user);
    user.finish(Command::Reopen);
    user.go_to(2);
    assert_eq!(user.population(), 8);
}

#[test]
fn an_autosave_of_version_1_opens_whole() {
    let folder = fixture("autosave-1");
    let mut user = restored(folder.0.path());
    let status = user.status();
    assert_eq!(status.generation.0, 12);
    assert_eq!(&status.rule.to_string()[..], "B36/S23");
    assert_eq!(user.labels(), ["[*glider.rle]"]);
    assert_eq!(user.cells().points()[0], Point::new(4, -3));
    assert_eq!(user.workspace.status().active().comments[0], "#N Glider");
    user.rest();
    let cells = user.cells();
    drop(user);
    assert_eq!(restored(folder.0.path()).cells(), cells);
}

#[test]
fn a_drawing_that_is_run_at_once_comes_back_with_its_start() {
    let folder = Folder::new();
    let mut killed = Driver::launch(folder.0.path());
    killed.rest();
    killed.draw(cells_of("o2bo!"));
    killed.workspace.execute(Command::Tab(killed.id(), TabCommand::RunOrPause));
    killed.now += Duration::from_secs(5);
    while killed.status().generation < Generation(2) {
        killed.workspace.tick(killed.now);
    }
    drop(killed);
    let mut user = restored(folder.0.path());
    user.tab(TabCommand::Reset);
    assert_eq!(user.cells(), cells_of("o2bo!"));
}

#[test]
fn the_offer_stands_until_it_is_answered() {
    let folder = fixture("autosave-2");
    for choice in ["Later", "Delete the copy"] {
        let mut user = Driver::launch(folder.0.path());
        let asked = user.arrive();
        user.answer(&asked, choice);
        assert_eq!(user.quit(), [Event::MayQuit]);
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 0);
}

#[test]
fn the_next_launch_brings_back_the_tabs_but_not_what_was_given_up() {
    let folder = Folder::new();
    let mut user = Driver::launch(&folder.path("autosave"));
    for name in ["a.rle", "b.rle", "gone.rle"] {
        user.open(&folder.write(name, GLIDER));
    }
    let ids: Vec<_> = user.workspace.status().tabs.iter().map(|tab| tab.id).collect();
    user.finish(Command::Activate(ids[1]));
    user.finish(Command::ShowBeside(ids[0]));
    user.draw(block_at(9, 9));
    let asked = user.quit();
    assert_eq!(user.answer(&asked, "Discard"), [Event::MayQuit]);
    drop(user);
    fs::remove_file(folder.path("gone.rle")).unwrap();

    let mut user = Driver::launch(&folder.path("autosave"));
    assert_eq!(user.arrive(), []);
    assert_eq!(user.labels(), ["a.rle", "[b.rle]", "gone.rle"]);
    assert_eq!(user.workspace.status().panes.len(), 2);
    assert_eq!(user.cells(), cells_of(GLIDER));
    assert!(
        error_in(&user.finish(Command::Activate(user.workspace.status().tabs[2].id))).contains("gone.rle")
    );
    assert_eq!(user.workspace.status().tabs.len(), 2);
}

#[test]
fn autosaving_is_reported_once_when_it_fails_and_resumes_by_itself() {
    let folder = Folder::new();
    let obstacle = folder.write("state", "");
    let mut killed = Driver::launch(&obstacle.join("autosave"));
    let mut events = killed.draw(block_at(0, 0));
    events.extend(killed.rest());
    events.extend(killed.rest());
    assert!(matches!(warnings(&events)[..], [text] if text.contains("cannot write in")), "{events:?}");
    fs::remove_file(&obstacle).unwrap();
    assert_eq!(killed.rest(), [Event::done("Autosaving works again")]);
    drop(killed);
    assert_eq!(restored(&obstacle.join("autosave")).cells(), block_at(0, 0));
}

#[test]
fn a_damaged_autosave_is_set_aside_and_a_later_release_s_is_left_alone() {
    for (manifest, is_reported) in [("{\"version\":2,\"ta", true), ("{\"version\":99}", false)] {
        let folder = Folder::new();
        fs::create_dir(folder.path("window-x")).unwrap();
        folder.write("window-x.json", manifest);
        let mut user = Driver::launch(folder.0.path());
        assert_eq!(warnings(&user.rest()).len(), usize::from(is_reported));
        assert_eq!(
            folder.read(if is_reported { "window-x.unread/window-x.json" } else { "window-x.json" }),
            manifest
        );
    }
}
