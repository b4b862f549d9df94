//! Where Golly keeps its rules, if it is on this machine.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Those of Golly's rule folders that exist: first the user's, and then the ones that come with the program.
pub fn golly_folders() -> Vec<PathBuf> {
    static UNPACKED: LazyLock<Vec<PathBuf>> =
        LazyLock::new(|| places_to_unpack().iter().flat_map(|place| unpacked_in(place)).collect());
    let home = env::home_dir().unwrap_or_default();
    let mut roots = vec![home.join(".golly"), home.join("Library/Application Support/Golly")];
    roots.extend(env::var_os("APPDATA").map(|folder| Path::new(&folder).join("Golly")));
    // A Golly that was unpacked and not installed has its rules beside its programs.
    let search_path = env::var_os("PATH").unwrap_or_default();
    for folder in env::split_paths(&search_path) {
        if folder.join(format!("bgolly{}", env::consts::EXE_SUFFIX)).is_file() {
            roots.push(folder);
        }
    }
    roots.extend(UNPACKED.iter().cloned());
    if cfg!(unix) {
        roots.extend(["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from));
    }
    roots.iter().map(|root| root.join("Rules")).filter(|folder| folder.is_dir()).collect()
}

/// Golly has no installer for Windows or macOS, so its folder lies wherever the user put it.
fn places_to_unpack() -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    if cfg!(windows) {
        let mut places = ["", "Desktop", "Documents", "Downloads"].map(|name| home.join(name)).to_vec();
        places.extend(env::var_os("ProgramFiles").map(PathBuf::from));
        places
            .extend(env::var_os("SystemDrive").map(|drive| PathBuf::from(format!(r"{}\", drive.display()))));
        places
    } else if cfg!(target_os = "macos") {
        // A look into Desktop, Documents or Downloads would make a Mac ask the user for leave.
        vec![home.join("Applications"), "/Applications".into(), home]
    } else {
        vec![home, "/opt".into()]
    }
}

/// The copy of Golly in a folder whose name sorts last, which is usually the newest.
fn unpacked_in(place: &Path) -> Option<PathBuf> {
    let entries = place.read_dir().ok()?.flatten();
    let named =
        entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"));
    // Explorer unpacks a zip into a folder of its name, which then holds another of the same.
    let folders = named.flat_map(|entry| [entry.path(), entry.path().join(entry.file_name())]);
    folders.filter(|folder| folder.join("Rules").is_dir() && folder.join("Patterns").is_dir()).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_whole_copy_of_golly_is_found() {
        let place = tempfile::tempdir().unwrap();
        let newest = "golly-4.3-win/golly-4.3-win";
        for folder in ["Golly-4.1", newest, "other"] {
            for part in ["Rules", "Patterns"] {
                std::fs::create_dir_all(place.path().join(folder).join(part)).unwrap();
            }
        }
        std::fs::create_dir_all(place.path().join("golly-notes/Rules")).unwrap();
        assert_eq!(unpacked_in(place.path()), Some(place.path().join(newest)));
    }
}
