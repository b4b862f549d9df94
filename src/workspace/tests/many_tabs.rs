//! What a command costs when very many tabs are open, counted in looks at documents and in readings of files.

use super::*;
#[cfg(unix)]
use crate::document::Stamp;

fn files(folder: &Folder, count: usize) -> Vec<PathBuf> {
    (0..count).map(|number| folder.write(&format!("{number}.rle"), GLIDER)).collect()
}

fn launch_with(paths: &[PathBuf]) -> Driver {
    Driver::showing(paths.iter().map(|path| Document::open(path, None).unwrap().document).collect())
}

#[test]
fn opening_tabs_takes_work_in_proportion_to_their_number() {
    let folder = Folder::new();
    let paths = files(&folder, 160);
    let [few, many] = [40, 160].map(|count| launch_with(&paths[..count]).workspace.tab_visits());
    assert!(many <= 4 * few, "at launch: {few} and {many}");

    let mut user = Driver::empty();
    let mut costs = Vec::new();
    for path in &paths {
        let before = user.workspace.tab_visits();
        user.open(path);
        costs.push(user.workspace.tab_visits() - before);
    }
    assert_eq!(costs[159], costs[10]);
    assert_eq!(user.workspace.status().tabs.len(), 160);
}

#[test]
fn a_step_and_its_status_cost_the_same_beside_any_number_of_tabs() {
    let folder = Folder::new();
    let paths = files(&folder, 100);
    let [few, many] = [3, 100].map(|count| {
        let mut user = launch_with(&paths[..count]);
        user.tab(TabCommand::Step);
        let tabs = user.workspace.status().tabs;
        let before = user.workspace.tab_visits();
        user.tab(TabCommand::Step);
        assert!(std::sync::Arc::ptr_eq(&tabs, &user.workspace.status().tabs));
        user.workspace.tab_visits() - before
    });
    assert_eq!(few, many);
}

#[cfg(unix)]
#[test]
fn a_file_finds_its_tab_through_a_link_and_after_a_save_under_a_new_name() {
    let folder = Folder::new();
    let mut user = launch_with(&files(&folder, 2));
    user.save_as(&folder.path("new.rle"));
    std::os::unix::fs::symlink(folder.path("1.rle"), folder.path("link.rle")).unwrap();
    user.open(&folder.path("link.rle"));
    assert_eq!(user.labels(), ["new.rle", "[1.rle]"]);
    user.open(&folder.path("new.rle"));
    user.open(&folder.path("0.rle"));
    assert_eq!(user.labels(), ["new.rle", "1.rle", "[0.rle]"]);
}

#[cfg(unix)]
#[test]
fn an_unchanged_file_is_not_read_again_but_a_change_that_keeps_its_length_and_time_is_noticed() {
    let folder = Folder::new();
    let paths = files(&folder, 2);
    // The times of a file that has only just been written prove nothing yet.
    std::thread::sleep(Duration::from_millis(100));
    let mut user = launch_with(&paths);
    let ids: Vec<DocumentId> = user.workspace.status().tabs.iter().map(|tab| tab.id).collect();
    let readings = Stamp::readings();
    for id in [ids[1], ids[0]] {
        assert_eq!(
            user.finish(Command::Activate(id)).iter().find(|event| **event == Event::FileChanged(id)),
            None
        );
        assert_eq!(user.finish(Command::CheckFile), []);
    }
    assert_eq!(Stamp::readings(), readings);

    let modified = fs::metadata(&paths[0]).unwrap().modified().unwrap();
    fs::write(&paths[0], GLIDER.replace("3o", "2o")).unwrap();
    fs::File::options().write(true).open(&paths[0]).unwrap().set_modified(modified).unwrap();
    assert_eq!(user.finish(Command::CheckFile), [Event::FileChanged(ids[0])]);
}
