//! The library: where it opens, its search, and the user's own folders.

use std::path::Path;

use super::*;
use crate::ui::files::Purpose;

impl User {
    fn in_library_with(folder: &Path) -> Self {
        let mut user = Self::new();
        user.interface().chose(Purpose::LibraryFolder, folder.to_owned());
        user.press(Modifiers::COMMAND, Key::L);
        user
    }

    /// Draws frames until the library's background tasks have brought something about.
    fn wait_for_library(&mut self, has_come: impl Fn(&mut Self) -> bool) {
        for _ in 0..20_000 {
            if has_come(self) {
                return;
            }
            self.0.step();
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        panic!("the library never answered");
    }

    fn holds_stamp(&mut self) -> bool {
        self.interface().canvas().toolbox().has_ghost()
    }

    /// Puts the stamp down, and returns how many cells there are then.
    fn stamp_down(&mut self) -> usize {
        self.drag(&[(0, 0)]);
        self.cells().len()
    }

    /// How many pictures the next frames hand to the screen.
    fn new_pictures(&mut self) -> u64 {
        let next_id = |user: &Self| {
            let picture = egui::ColorImage::filled([1, 1], egui::Color32::WHITE);
            match user.0.ctx.load_texture("probe", picture, Default::default()).id() {
                egui::TextureId::Managed(number) | egui::TextureId::User(number) => number,
            }
        };
        self.wait();
        let before = next_id(self);
        self.wait();
        next_id(self) - before - 1
    }
}

#[test]
fn a_starter_moves_while_it_is_pointed_at_or_focused_and_comes_to_rest() {
    let mut user = User::new();
    user.click("Library page");
    assert_eq!(user.new_pictures(), 0);
    user.0.get_by_label("Start with Glider").hover();
    assert!(user.new_pictures() >= 4);
    user.0.hover_at(pos2(400.0, 400.0));
    assert_eq!(user.new_pictures(), 0);

    user.0.get_by_label("Start with Pulsar").focus();
    assert!(user.new_pictures() >= 4);
    user.0.run_steps(240);
    assert!(user.0.try_run().is_ok());
    user.click("Start with Pulsar");
    assert_eq!(user.stamp_down(), 48);
}

#[test]
fn a_new_search_replaces_the_old_one_and_enter_takes_the_best_hit() {
    let mut user = User::new();
    for query in ["zebra", "gosper", "ship"] {
        user.press(Modifiers::COMMAND, Key::L);
        user.write(query);
        assert_eq!(user.0.get_by_label("Search the library").value().as_deref(), Some(query));
        if query != "zebra" {
            user.press(Modifiers::NONE, Key::Enter);
        }
    }
    assert!(!user.status().is_running);
    assert_eq!(user.stamp_down(), 6);
}

#[test]
fn enter_waits_for_a_file_that_is_found_by_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.rle"), "#C A quagga.\n7o!").unwrap();
    let mut user = User::in_library_with(folder.path());
    user.write("quagga");
    user.press(Modifiers::NONE, Key::Enter);
    user.wait_for_library(User::holds_stamp);
    assert_eq!(user.stamp_down(), 7);
}

#[test]
fn a_frame_lays_out_only_the_hits_and_folders_in_view() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("herd");
    for number in 0..600 {
        let subfolder = root.join(format!("field {number}"));
        std::fs::create_dir_all(&subfolder).unwrap();
        std::fs::write(subfolder.join(format!("quagga {number}.rle")), "3o!").unwrap();
    }
    let count = |user: &User, words: &str| user.0.query_all_by_label_contains(words).count();
    let mut user = User::in_library_with(&root);
    user.write("quagga");
    user.wait_for_library(|user| count(user, "quagga 0") > 0);
    assert!(count(&user, "quagga") < 40);

    user.press(Modifiers::COMMAND, Key::L);
    user.press(Modifiers::NONE, Key::Delete);
    user.click("Kind of pattern");
    user.0.get_by_role_and_label(Role::Button, "Folders").click();
    user.wait();
    user.click("Folder herd");
    assert!((10..40).contains(&count(&user, "Folder field")));
    user.click("Folder field 0");
    user.click("quagga 0");
    user.wait_for_library(User::holds_stamp);
    assert_eq!(user.stamp_down(), 3);
}
