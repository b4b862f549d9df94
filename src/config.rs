//! What is remembered between launches, in the platform's folders.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::folders;
use crate::formats;
use crate::media;
use crate::picture::Colour;
use crate::render::Look;

const VERSION: u32 = 1;
pub const MAX_RECENT_FILES: usize = 10;
const MAX_RECENT_COLOURS: usize = 10;

/// The user's preferences, as `settings.json` holds them. The field names are a stored format, and one that a file lacks
/// gets its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The files that were last opened or saved, newest first.
    pub recent_files: Vec<PathBuf>,
    /// The colours that were last chosen in a picker, newest first.
    pub recent_colours: Vec<Colour>,
    pub library_folders: Vec<PathBuf>,
    /// The size in points that the window had when it was last not maximised.
    pub window_size: Option<[u32; 2]>,
    pub is_maximised: bool,
    pub is_light: bool,
    /// The user has closed the card that says what Life is. Settings 1 from before that card say this of whoever had
    /// painted.
    #[serde(rename = "has_painted")]
    pub is_welcomed: bool,
    pub side_page: Page,
    pub damps_flashing: bool,
    pub show: ShowSettings,
    pub export_sizes: media::OutputSizes,
    pub scrolling: Scrolling,
    /// The generations by which the preview looks ahead, if the user has chosen that.
    pub look_ahead: Option<u64>,
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Page {
    #[default]
    Look,
    Rule,
    Library,
    Study,
    Search,
}

/// What scrolling over the picture does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scrolling {
    /// Two fingers pan and a wheel zooms, as far as they can be told apart.
    #[default]
    Automatic,
    Zoom,
    Pan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShowSettings {
    /// The looks of a show, by their names in the gallery, in the order in which they come.
    pub looks: Vec<String>,
    /// Whether the look that the tab has comes before those.
    pub begins_with_own_look: bool,
    pub seconds_a_look: u32,
    pub repeats_torus: bool,
}

impl ShowSettings {
    pub const SECONDS: std::ops::RangeInclusive<u32> = 2..=3600;
}

impl Default for ShowSettings {
    fn default() -> Self {
        let looks = ["Aurora", "Ember", "Neon", "Comet"].map(String::from).into();
        Self { looks, begins_with_own_look: true, seconds_a_look: 45, repeats_torus: true }
    }
}

/// A window stores its changes and not its whole settings, so that it keeps those of other windows.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingsChange {
    UsedFile(PathBuf),
    UsedColour(Colour),
    AddFolder(PathBuf),
    RemoveFolder(PathBuf),
    /// The window was resized. The size is `None` while it is maximised.
    Window {
        size: Option<[u32; 2]>,
    },
    Light(bool),
    Welcomed,
    SidePage(Page),
    DampFlashing(bool),
    Show(ShowSettings),
    ExportSizes(media::OutputSizes),
    Scrolling(Scrolling),
    LookAhead(u64),
}

impl Settings {
    pub fn apply(&mut self, change: SettingsChange) {
        match change {
            SettingsChange::UsedFile(path) => {
                self.recent_files.retain(|known| *known != path);
                self.recent_files.insert(0, path);
                self.recent_files.truncate(MAX_RECENT_FILES);
            }
            SettingsChange::UsedColour(colour) => {
                self.recent_colours.retain(|&known| known != colour);
                self.recent_colours.insert(0, colour);
                self.recent_colours.truncate(MAX_RECENT_COLOURS);
            }
            SettingsChange::AddFolder(path) if self.library_folders.contains(&path) => {}
            SettingsChange::AddFolder(path) => self.library_folders.push(path),
            SettingsChange::RemoveFolder(path) => self.library_folders.retain(|known| *known != path),
            SettingsChange::Window { size } => {
                self.is_maximised = size.is_none();
                self.window_size = size.or(self.window_size);
            }
            SettingsChange::Light(is_light) => self.is_light = is_light,
            SettingsChange::Welcomed => self.is_welcomed = true,
            SettingsChange::SidePage(page) => self.side_page = page,
            SettingsChange::DampFlashing(damps) => self.damps_flashing = damps,
            SettingsChange::Show(show) => self.show = show,
            SettingsChange::ExportSizes(sizes) => self.export_sizes = sizes,
            SettingsChange::Scrolling(scrolling) => self.scrolling = scrolling,
            SettingsChange::LookAhead(generations) => self.look_ahead = Some(generations),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredSettings {
    version: u32,
    #[serde(flatten)]
    settings: Settings,
}

/// The settings and the last look on disk, which several windows may share.
///
/// No method fails. A file that cannot be read is set aside and gives the defaults, and the first save that fails is
/// logged as a warning.
#[derive(Default)]
pub struct SettingsStore {
    /// `None` where there is no such folder, or saving would replace a file that could not be read.
    folder: Option<PathBuf>,
    autosaves: Option<PathBuf>,
    is_failing: bool,
}

fn read_settings(path: &Path) -> Result<Settings> {
    let StoredSettings { version, settings } = serde_json::from_slice(&fs::read(path)?)?;
    ensure!(version <= VERSION, "it is from a later release");
    Ok(settings)
}

impl SettingsStore {
    pub fn usual() -> Self {
        let autosaves = folders::data().map(|data| data.join("autosave"));
        Self { folder: folders::config(), autosaves, is_failing: false }
    }

    pub fn autosaves(&self) -> Option<PathBuf> {
        self.autosaves.clone()
    }

    /// The file with the user's own shortcuts, which the interface reads and writes itself.
    pub fn keys_file(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("keys.toml"))
    }

    pub fn settings(&mut self) -> Settings {
        self.load("settings.json", read_settings)
    }

    /// Unlike `settings`, leaves a file that cannot be read where it is.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        let settings =
            self.folder.as_ref().and_then(|folder| read_settings(&folder.join("settings.json")).ok());
        settings.unwrap_or_default().library_folders
    }

    /// The settings with what other windows have changed. `None` if the file could not take this window's changes.
    pub fn reread(&mut self) -> Option<Settings> {
        if self.folder.is_none() || self.is_failing {
            return None;
        }
        Some(self.settings())
    }

    pub fn look(&mut self) -> Look {
        self.load("look.toml", media::load_look)
    }

    pub fn has_look(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.join("look.toml").exists())
    }

    /// Makes a change to what the file holds now, while no other window can.
    pub fn change(&mut self, change: SettingsChange) {
        let mut lock = None;
        self.save("settings.lock", |path| {
            let file = lock.insert(formats::open_for_locking(path)?);
            Ok(file.lock()?)
        });
        if lock.is_none() {
            return;
        }
        let mut settings = self.settings();
        let before = settings.clone();
        settings.apply(change);
        // JSON holds only Unicode.
        for paths in [&mut settings.recent_files, &mut settings.library_folders] {
            paths.retain(|path| path.to_str().is_some());
        }
        if settings != before {
            let stored = StoredSettings { version: VERSION, settings };
            self.save("settings.json", |path| {
                formats::save_atomically(path, |out| Ok(serde_json::to_writer_pretty(out, &stored)?))
            });
        }
    }

    pub fn save_look(&mut self, look: &Look) {
        self.save("look.toml", |path| media::save_look(look, path));
    }

    /// A file that cannot be used is set aside, so that the next save does not replace it.
    fn load<T: Default>(&mut self, name: &str, load: impl FnOnce(&Path) -> Result<T>) -> T {
        let Some(folder) = &self.folder else { return T::default() };
        let path = folder.join(name);
        if !path.exists() {
            return T::default();
        }
        match load(&path) {
            Ok(value) => value,
            Err(error) => {
                let fate = self.set_aside(&path);
                log::warn!("{name} could not be read ({}). {fate}", error.root_cause());
                T::default()
            }
        }
    }

    /// Renames a file to a name that is free, or else stops all saving. Returns a sentence that says which.
    fn set_aside(&mut self, path: &Path) -> String {
        let aside = (1..)
            .map(|number| path.with_added_extension(format!("unread-{number}")))
            .find(|aside| !aside.exists())
            .unwrap_or_default();
        match fs::rename(path, &aside) {
            Ok(()) => format!("It is kept as {}", aside.display()),
            Err(_) => {
                self.folder = None;
                "Settings will not be saved".to_owned()
            }
        }
    }

    fn save(&mut self, name: &str, save: impl FnOnce(&Path) -> Result<()>) {
        let Some(folder) = &self.folder else { return };
        let made = fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()));
        let outcome = made.and_then(|()| save(&folder.join(name)));
        if let Err(error) = outcome
            && !self.is_failing
        {
            self.is_failing = true;
            log::warn!("settings could not be saved: {error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store_in(folder: &Path) -> SettingsStore {
        SettingsStore { folder: Some(folder.to_owned()), ..SettingsStore::default() }
    }

    #[test]
    fn version_1_opens_whole_and_survives_a_save() {
        let folder = tempfile::tempdir().unwrap();
        fs::copy("tests/fixtures/settings-1.json", folder.path().join("settings.json")).unwrap();
        let wanted = Settings {
            recent_files: vec!["/patterns/gun.rle".into(), "/patterns/ship.mc".into()],
            library_folders: vec!["/patterns".into()],
            window_size: Some([1000, 700]),
            is_maximised: true,
            is_light: true,
            is_welcomed: true,
            ..Settings::default()
        };
        assert_eq!(store_in(folder.path()).settings(), wanted);
        let mut store = store_in(folder.path());
        let look = crate::render::stack::built_in_looks().last().unwrap().1;
        store.change(SettingsChange::Light(false));
        store.save_look(&look);
        assert_eq!(store.settings(), Settings { is_light: false, ..wanted });
        assert_eq!(store.look(), look);
        assert!(!store.is_failing);
    }

    #[test]
    fn two_windows_keep_each_other_s_changes() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for (name, own) in
                [("a", SettingsChange::Light(true)), ("b", SettingsChange::AddFolder("/b".into()))]
            {
                let mut store = store_in(folder.path());
                scope.spawn(move || {
                    store.change(own);
                    for number in 0..5 {
                        store.change(SettingsChange::UsedFile(format!("/{name}{number}").into()));
                    }
                });
            }
        });
        let settings = store_in(folder.path()).settings();
        assert_eq!(settings.recent_files.len(), 10);
        assert!(settings.is_light);
        assert_eq!(settings.library_folders, [PathBuf::from("/b")]);
    }

    #[test]
    fn damaged_and_later_files_are_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text, aside) in [
            ("settings.json", "{\"vers", "settings.json.unread-1"),
            ("settings.json", "{\"version\": 99}", "settings.json.unread-2"),
            ("look.toml", "version = 1\n[theme", "look.toml.unread-1"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
            let mut store = store_in(folder.path());
            assert_eq!(store.settings(), Settings::default());
            assert_eq!(store.look(), Look::default());
            assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), text);
        }
    }
}
