//! One undo stack takes back cells, looks, reloads and scripts, and what it holds outlives the window.

use super::*;

#[test]
fn looks_and_cells_are_undone_and_redone_in_the_order_in_which_they_changed() {
    let mut user = Driver::empty();
    let mut states = vec![(user.cells(), user.view().look)];
    for (place, name) in (0..).zip(["ember", "ink", "neon"]) {
        user.draw(block_at(10 * place, 0));
        states.push((user.cells(), user.view().look));
        user.set_view(&View { look: look_of(name, &[]), ..user.view() });
        states.push((user.cells(), user.view().look));
    }
    for state in states.iter().rev().skip(1) {
        user.tab(TabCommand::Undo);
        assert!((user.cells(), user.view().look) == *state);
    }
    for state in &states[1..] {
        user.tab(TabCommand::Redo);
        assert!((user.cells(), user.view().look) == *state);
    }
}

#[test]
fn thirty_scripts_that_start_anew_are_all_undone_even_after_a_kill() {
    let home = Folder::new();
    let mut user = Driver::at_home(home.0.path());
    user.draw(block_at(0, 0));
    for place in 1..=30 {
        user.run_script(&format!("g.new('n') g.setcell({place}, 0, 1)"));
    }
    assert!(!user.workspace.status().can_reopen);
    user.rest();
    drop(user);

    let mut user = Driver::at_home(home.0.path());
    user.finish(Command::RestoreAutosaves);
    for place in (1..=30).rev() {
        assert_eq!(user.cells().points(), [Point::new(place, 0)]);
        user.tab(TabCommand::Undo);
    }
    assert_eq!(user.cells(), block_at(0, 0));
}

#[test]
fn a_large_drawing_that_a_reload_replaced_is_kept_for_the_next_launch() {
    let home = Folder::new();
    let mut user = Driver::at_home(home.0.path());
    user.open(&home.write("a.rle", GLIDER));
    let large: Pattern = (1..=20_000).map(|tile| Point::new(tile % 200 * 64, tile / 200 * 64 + 9)).collect();
    assert!(large.memory() > 8 << 20);
    user.draw(large);
    let drawn = user.cells();
    user.finish(Command::Reload(user.id()));
    assert_eq!(user.cells(), cells_of(GLIDER));
    assert_eq!(user.quit(), [Event::MayQuit]);
    drop(user);

    let mut user = Driver::at_home(home.0.path());
    user.tab(TabCommand::Undo);
    assert!(user.cells() == drawn && user.is_dirty());
}

#[test]
fn a_placed_piece_has_a_star_is_autosaved_and_is_one_step_however_it_was_nudged() {
    let home = Folder::new();
    let mut user = Driver::at_home(home.0.path());
    user.open(&home.write("a.rle", GLIDER));
    let piece = PieceId::unique();
    for left in [0, 1, 2, 20] {
        user.place(piece, block_at(left, 0));
    }
    let mut wanted = cells_of(GLIDER);
    wanted.blend(&block_at(20, 0), Blend::Add);
    assert_eq!(user.cells(), wanted.clone());
    assert!(user.is_dirty());
    user.rest();
    drop(user);

    let mut user = Driver::at_home(home.0.path());
    user.finish(Command::RestoreAutosaves);
    assert_eq!(user.cells(), wanted);
    user.tab(TabCommand::Undo);
    assert_eq!(user.cells(), cells_of(GLIDER));
}

#[test]
fn a_piece_that_would_overhang_the_grid_stays_where_it_last_fitted() {
    let mut user = Driver::of("x = 0, y = 0, rule = B3/S23:T20,20\n!");
    let piece = PieceId::unique();
    user.place(piece, block_at(8, 0));
    assert!(has_error(&user.place(piece, block_at(9, 0))));
    assert_eq!(user.cells(), block_at(8, 0));
}

#[test]
fn removing_a_piece_takes_back_neither_a_later_look_nor_an_earlier_edit() {
    let mut user = Driver::of("x = 0, y = 0, rule = B3/S23:T20,20\n!");
    user.draw(block_at(0, 0));
    let look = look_of("ink", &[]);
    for left in [5, 9] {
        let piece = PieceId::unique();
        assert_eq!(has_error(&user.place(piece, block_at(left, 0))), left == 9);
        user.set_view(&View { look: look.clone(), ..user.view() });
        user.tab(TabCommand::RemovePiece(piece));
        assert_eq!((user.cells(), user.view().look), (block_at(0, 0), look.clone()));
    }
}
