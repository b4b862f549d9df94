//! The paths that the user is asked for, and what becomes of them.

use std::path::PathBuf;

use super::Interface;
use super::dialogs::Dialog;
use super::pictures::PictureFile;
use crate::scene::{Command, Notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    LibraryFolder,
    Picture(PictureFile),
}

/// What a dialog says.
pub struct Wording {
    pub title: &'static str,
    pub hint: &'static str,
    pub button: &'static str,
}

impl Purpose {
    pub fn wording(self) -> Wording {
        let (title, hint, button) = match self {
            Self::Open => ("Open", "The path of a pattern or a photo", "Open"),
            Self::Save => {
                ("Save as .rle, .cells or .mc", "The path of the new file; add .gz to compress", "Save")
            }
            Self::LibraryFolder => ("Add a folder of patterns", "The path of the folder", "Add"),
            Self::Picture(PictureFile::OpenLook) => ("Open a look", "The path of a .toml file", "Open"),
            Self::Picture(PictureFile::SaveLook) => ("Save the look", "A path ending in .toml", "Save"),
            Self::Picture(PictureFile::OpenPalette) => {
                ("Open a palette", "The path of a palette file or a picture", "Open")
            }
            Self::Picture(PictureFile::Export(_)) => ("Export to", "The path of the new file", "Export"),
        };
        Wording { title, hint, button }
    }

    /// The usual one of a file that is written. `None` for what is only read.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Save => Some("rle"),
            Self::Picture(PictureFile::SaveLook) => Some("toml"),
            Self::Picture(PictureFile::Export(extension)) => Some(extension),
            _ => None,
        }
    }
}

impl Interface {
    pub fn chose(&mut self, purpose: Purpose, mut path: PathBuf) {
        if let Some(extension) = purpose.extension().filter(|_| path.extension().is_none()) {
            path.set_extension(extension);
            // The dialog did not ask about replacing this name, so we must.
            if path.exists() {
                self.dialog = Some(Dialog::Path { purpose, text: path.to_string_lossy().into_owned() });
                return;
            }
        }
        match purpose {
            Purpose::Open => self.send(Command::Open(path)),
            Purpose::Save => self.send(Command::SaveAs(path)),
            Purpose::Picture(file) => self.chose_picture_file(file, path),
            Purpose::LibraryFolder if !path.is_dir() => {
                self.notices.add(Notice::Error(format!("{} is not a folder", path.display())))
            }
            Purpose::LibraryFolder => {
                let path = std::path::absolute(&path).unwrap_or(path);
                self.settings.library_folders.retain(|known| *known != path);
                self.settings.library_folders.push(path);
            }
        }
    }

    pub fn ask_for_path(&mut self, purpose: Purpose) {
        self.dialog = Some(Dialog::Path { purpose, text: String::new() });
    }
}
