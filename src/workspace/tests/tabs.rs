//! Many documents at once.

use super::*;
use crate::document::View;
use crate::sim::Speed;

fn with_three() -> (Folder, Driver, Vec<DocumentId>) {
    let folder = Folder::new();
    let mut user = Driver::empty();
    for (name, text) in [("a.rle", GLIDER), ("b.rle", "3o!"), ("c.rle", "2o$2o!")] {
        user.open(&folder.write(name, text));
    }
    let ids = user.workspace.status().tabs.iter().map(|tab| tab.id).collect();
    (folder, user, ids)
}

fn generations(user: &Driver) -> Vec<u128> {
    user.workspace.status().panes.iter().map(|pane| pane.cells.as_ref().unwrap().generation.0).collect()
}

fn run_flat_out(user: &mut Driver, generations: u128) {
    let view = View { speed: Speed::FLAT_OUT, ..user.view() };
    user.set_view(&view);
    user.workspace.execute(Command::Tab(user.id(), TabCommand::RunOrPause));
    while user.status().generation.0 < generations {
        user.workspace.tick(user.now);
    }
}

#[test]
fn tabs_are_opened_moved_closed_and_reopened() {
    let (folder, mut user, ids) = with_three();
    assert_eq!(user.labels(), ["a.rle", "b.rle", "[c.rle]"]);
    user.open(&folder.path("./a.rle"));
    user.finish(Command::MoveTab(ids[0], 1));
    assert_eq!(user.labels(), ["b.rle", "[a.rle]", "c.rle"]);
    user.close();
    assert_eq!(user.labels(), ["b.rle", "[c.rle]"]);
    user.close();
    user.close();
    assert_eq!(user.labels(), ["[Untitled]"]);
    for _ in 0..3 {
        user.finish(Command::Reopen);
    }
    assert_eq!(user.labels().join(" "), "b.rle c.rle [a.rle]".to_owned());
    assert_eq!(user.cells(), cells_of(GLIDER));
    assert!(!user.workspace.status().can_reopen);
}

#[test]
fn each_tab_has_its_own_undo_and_view() {
    let (_folder, mut user, ids) = with_three();
    let view = user.view();
    let other = View { selection: Some(Rect::centred(3, 3).into()), speed: Speed::FLAT_OUT, ..view.clone() };
    user.draw(block_at(9, 9));
    user.set_view(&other);
    user.finish(Command::Activate(ids[1]));
    assert!(!user.pane().can_undo && user.workspace.status().active().view.speed == view.speed);
    user.finish(Command::Activate(ids[2]));
    assert_eq!(user.population(), 8);
    assert_eq!(&user.workspace.status().active().view, &other);
    user.tab(TabCommand::Undo);
    assert_eq!(user.population(), 4);
}

#[test]
fn a_tab_closed_without_saving_can_still_be_reopened() {
    let (_folder, mut user, _) = with_three();
    user.draw(block_at(9, 9));
    let asked = user.close();
    user.answer(&asked, "Don't save");
    user.finish(Command::Reopen);
    assert_eq!(user.population(), 8);
    assert!(user.is_dirty());
}

#[test]
fn a_closed_tab_keeps_a_replaced_drawing_though_its_file_is_open_again() {
    let (folder, mut user, _) = with_three();
    user.draw(block_at(9, 9));
    user.finish(Command::Reload(user.id()));
    user.close();
    user.open(&folder.path("c.rle"));
    user.finish(Command::Reopen);
    assert_eq!(user.workspace.status().tabs.len(), 4);
    user.tab(TabCommand::Undo);
    assert_eq!(user.population(), 8);
}

#[test]
fn a_duplicate_starts_from_this_moment_and_has_no_file() {
    let (_folder, mut user, ids) = with_three();
    user.finish(Command::Activate(ids[0]));
    user.go_to(8);
    user.finish(Command::Duplicate(ids[0]));
    assert_eq!(user.labels(), ["a.rle", "[a.rle copy]", "b.rle", "c.rle"]);
    user.draw(block_at(20, 0));
    assert_eq!(user.status().timeline, Generation(8)..=Generation(8));
    assert_eq!(user.cells_in(ids[0]), cells_of(GLIDER).translated(2, 2));
    assert!(matches!(user.save()[..], [Event::NeedsPath(_)]));
}

#[test]
fn a_hidden_tab_rests_without_an_engine_and_runs_on_when_it_is_shown() {
    let (_folder, mut user, ids) = with_three();
    run_flat_out(&mut user, 10);
    let generation = user.status().generation;
    user.finish(Command::Activate(ids[0]));
    assert_eq!(user.workspace.tick(user.now), None);
    let hidden = user.document(ids[2]).timeline().unwrap();
    assert!(hidden.universe().is_none() && hidden.history().generation() == generation);
    user.finish(Command::Activate(ids[2]));
    assert!(user.status().is_running && user.status().generation >= generation);
}

#[test]
fn a_large_hidden_tab_keeps_its_engine_only_while_there_is_room() {
    for (host_bytes, keeps) in [(1e9, true), (1e7, false)] {
        let budget = Budget::new(Backend::default(), HistoryLimits::default()).with_memory(0.0, host_bytes);
        let mut user = Driver::new(budget, opening(vec![soup_of("B3/S23:T4096", 4096)]));
        user.go_to(3);
        let first = user.id();
        let cells = user.cells();
        user.finish(Command::New);
        assert_eq!(user.document(first).engine_kind().is_some(), keeps);
        user.finish(Command::Activate(first));
        assert!(user.cells() == cells);
    }
}

#[test]
fn linked_clocks_keep_one_seed_under_two_rules_in_step() {
    let mut user = Driver::showing(vec![soup_of("B3/S23:T64", 32)]);
    user.finish(Command::ToggleSplit);
    user.edit(Operation::SetRule("B36/S23:T64".parse().unwrap()));
    user.finish(Command::SetLinks(Links { camera: false, clock: true }));
    for (command, generation) in [
        (TabCommand::GoTo(Generation(50)), 50),
        (TabCommand::StepBack, 49),
        (TabCommand::Step, 50),
        (TabCommand::Reset, 0),
    ] {
        user.tab(command);
        assert_eq!(generations(&user), [generation; 2]);
    }
    run_flat_out(&mut user, 60);
    user.tab(TabCommand::Pause);
    let [generation, other] = generations(&user)[..] else { panic!() };
    assert_eq!(generation, other);
    for (pane, rule) in user.workspace.status().panes.iter().zip(["B3/S23:T64", "B36/S23:T64"]) {
        let mut alone = Driver::showing(vec![soup_of(rule, 32)]);
        alone.go_to(generation);
        assert_eq!(user.cells_in(pane.tab.id), alone.cells(), "{rule}");
    }
}

#[test]
fn closing_one_of_two_tabs_side_by_side_ends_their_links() {
    let (_folder, mut user, ids) = with_three();
    user.finish(Command::ShowBeside(ids[0]));
    user.finish(Command::SetLinks(Links { camera: true, clock: true }));
    user.close();
    let status = user.workspace.status();
    assert_eq!(status.panes.len(), 1);
    assert_eq!(status.active_id(), ids[0]);
    assert_eq!(status.links, Links::default());
}

#[test]
fn trying_soups_leaves_one_tab_but_never_replaces_a_drawing() {
    let mut user = Driver::empty();
    for seed in 1..=3 {
        user.finish(Command::NewSoup {
            soup: Soup::new(Rect::centred(9, 9), 0.5, seed),
            symmetry: Default::default(),
            runs: false,
        });
        if seed == 2 {
            user.draw(block_at(20, 20));
        }
    }
    assert_eq!(user.labels(), ["*Soup 2", "[Soup 3]"]);
}

#[test]
fn a_tab_opened_from_the_clipboard_is_named_by_its_name_line_or_else_by_its_object() {
    let mut user = Driver::empty();
    for (text, name) in [
        ("#N Zippy\nbo$2bo$3o!", "Zippy"),
        (GLIDER, "Glider"),
        ("bo2bo$o$o3bo$4o!", "Lightweight spaceship"),
        ("bo$2bo$3o9$9bo!", "Pasted pattern"),
        ("x = 2, y = 2, rule = B36/S23\n2o$2o!", "Pasted pattern"),
    ] {
        user.finish(Command::OpenText(text.to_owned()));
        assert_eq!(user.pane().tab.label(), name);
    }
}
