//! What is remembered between launches.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context as _, Result};
use etcetera::BaseStrategy as _;
use serde::{Deserialize, Serialize};

use crate::formats;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Newest first.
    pub recent_files: Vec<PathBuf>,
    pub library_folders: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    settings: Settings,
}

impl Settings {
    pub fn usual_path() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("lifelens/settings.json"))
    }

    /// A file that cannot be used is set aside, so that saving will not replace it; the error says where.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let cause = match serde_json::from_slice::<Stored>(&bytes) {
            Ok(stored) if stored.version <= VERSION => return Ok(stored.settings),
            Ok(_) => "they are from a later release".to_owned(),
            Err(error) => error.to_string(),
        };
        let mut names = (1..).map(|number| path.with_extension(format!("unread-{number}.json")));
        let aside = names.find(|name| !name.exists()).unwrap_or_default();
        fs::rename(path, &aside).with_context(|| format!("cannot use or move {}", path.display()))?;
        anyhow::bail!("the settings could not be read ({cause}), and are kept as {}", aside.display())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .with_context(|| format!("cannot save {}", path.display()))?;
        let mut settings = self.clone();
        // JSON holds only Unicode.
        for paths in [&mut settings.recent_files, &mut settings.library_folders] {
            paths.retain(|path| path.to_str().is_some());
        }
        formats::save_atomically(path, |out| {
            Ok(serde_json::to_writer_pretty(out, &Stored { version: VERSION, settings })?)
        })
    }

    pub fn note_file(&mut self, path: PathBuf) {
        self.recent_files.retain(|known| *known != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MOST_RECENT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_whole_and_survives_a_save() {
        let settings = Settings::load(Path::new("tests/fixtures/settings-1.json")).unwrap();
        assert_eq!(settings.recent_files, [Path::new("/patterns/gun.rle"), Path::new("/patterns/ship.mc")]);
        assert_eq!(settings.library_folders, [Path::new("/patterns")]);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.json");
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path).unwrap(), settings);
    }

    #[test]
    fn damaged_and_later_files_are_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (text, aside) in
            [("{\"vers", "settings.unread-1.json"), ("{\"version\": 99}", "settings.unread-2.json")]
        {
            fs::write(&path, text).unwrap();
            assert!(Settings::load(&path).unwrap_err().to_string().contains(aside));
            assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), text);
            assert_eq!(Settings::load(&path).unwrap(), Settings::default());
        }
    }
}
