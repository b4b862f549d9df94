//! The paths that the user is asked for, and what becomes of them.

use std::path::PathBuf;

use crate::document::{DocumentId, PROJECT_EXTENSION};
use crate::export::{Export, Looping};
use crate::media::Medium;
use crate::render::Look;
use crate::script::{Answer, FileRequest, Source};
use crate::workspace::{Command, Save, ScriptCommand};

/// Why the user is asked for a path.
///
/// A purpose goes to the file dialog and comes back with the path, and `command` then makes a command of the two. It
/// holds everything else that the command needs, since the tabs may change while the desktop's dialog is open.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Save(Save),
    /// Holds the text to write.
    SaveCsv(String),
    LibraryFolder,
    RunScript,
    /// A script's own prompt, which takes a typed path too.
    ForScript(FileRequest),
    /// For a project whose film has moved.
    FindFilm(DocumentId),
    OpenLook,
    SaveLook(Box<Look>),
    /// Holds the index of the stage that gets the palette.
    OpenPalette(usize),
    /// Holds the index of the stage that gets the colour table.
    OpenCube(usize),
    /// Holds the index of the stage that gets the kernel.
    OpenKernel(usize),
    Export(DocumentId, Box<Export>, Medium),
}

/// The path that the user typed, with a leading `~/` standing for the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

/// The words of a dialog that asks for a path.
pub struct Wording {
    pub title: &'static str,
    pub hint: &'static str,
    pub button: &'static str,
}

/// One line in a dialog's list of the kinds of file.
pub struct FileType {
    pub name: String,
    pub extensions: &'static [&'static str],
}

impl Purpose {
    pub fn wording(&self) -> Wording {
        let (title, hint, button) = match self {
            Self::Open => ("Open", "The path of a project, a pattern, a zip, a rule or a photo", "Open"),
            Self::Save(_) => ("Save as", "A path ending in .lifelens, or in .rle, .cells or .mc", "Save"),
            Self::FindFilm(_) => ("Find the film", "The path of the film", "Open"),
            Self::SaveCsv(_) => ("Save as CSV", "A path ending in .csv", "Save"),
            Self::LibraryFolder => ("Add a folder of patterns", "The path of the folder", "Add"),
            Self::RunScript => ("Run a script", "The path of a .lua or .py file", "Run"),
            Self::ForScript(_) => ("Choose for the script", "A path", "Choose"),
            Self::OpenLook => ("Open a look", "The path of a .toml file, or of an exported .png", "Open"),
            Self::SaveLook(_) => ("Save the look", "A path ending in .toml", "Save"),
            Self::OpenCube(_) => ("Open a colour table", "The path of a .cube file", "Open"),
            Self::OpenKernel(_) => ("Open a kernel, and run it", "The path of a .cl file", "Open"),
            Self::OpenPalette(_) => ("Open a palette", "The path of a palette file or a picture", "Open"),
            Self::Export(..) => ("Export to", "The path of the new file", "Export"),
        };
        Wording { title, hint, button }
    }

    /// The usual extension of the file that is to be written. `None` if the path is only read.
    pub fn extension(&self) -> Option<&'static str> {
        self.file_types().first().map(|file_type| file_type.extensions[0])
    }

    /// The kinds of file that may be written, the usual one first. There are none if the path is only read.
    pub fn file_types(&self) -> Vec<FileType> {
        let file_type = |name: &str, extensions| FileType { name: name.to_owned(), extensions };
        match self {
            Self::Save(save) => {
                let mut types = vec![
                    file_type("RLE pattern", &["rle"]),
                    file_type("Plaintext pattern", &["cells"]),
                    file_type("Macrocell pattern", &["mc"]),
                    file_type("Compressed pattern", &["gz"]),
                ];
                let place = if save.suggests_project { 0 } else { 1 };
                types.insert(place, file_type("lifelens project", &[PROJECT_EXTENSION]));
                types
            }
            Self::SaveCsv(_) => vec![file_type("CSV table", &["csv"])],
            Self::SaveLook(_) => vec![file_type("lifelens look", &["toml"])],
            Self::Export(.., medium) => {
                vec![file_type(&medium.extensions()[0].to_uppercase(), medium.extensions())]
            }
            _ => Vec::new(),
        }
    }

    /// The command that uses the chosen path. `None` for a library folder, which is only a setting.
    pub fn command(self, path: PathBuf) -> Option<Command> {
        Some(match self {
            Self::Open => Command::Open(path),
            Self::Save(save) => Command::Save(save.to(path)),
            Self::SaveCsv(text) => Command::SaveText(path, text),
            Self::LibraryFolder => return None,
            Self::RunScript => Command::Script(ScriptCommand::Run(Source::File(path))),
            Self::ForScript(_) => {
                Command::Script(ScriptCommand::Answer(Answer::Given(path.to_string_lossy().into_owned())))
            }
            Self::FindFilm(tab) => Command::FindFilm(tab, path),
            Self::OpenLook => Command::OpenLook(path),
            Self::SaveLook(look) => Command::SaveLook(path, look),
            Self::OpenPalette(stage) => Command::OpenPalette(stage, path),
            Self::OpenCube(stage) => Command::OpenCube(stage, path),
            Self::OpenKernel(stage) => Command::OpenKernel(stage, path),
            Self::Export(tab, export, medium) => {
                Command::Export(tab, Box::new(export_to(path, *export, medium)))
            }
        })
    }
}

/// Gives an export its path. The extension that the user typed decides the format, whichever medium the form had.
fn export_to(path: PathBuf, export: Export, form_medium: Medium) -> Export {
    match Medium::of(&path) {
        Ok(Medium::Png) if form_medium == Medium::NumberedPng => {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push("-%04d.png");
            Export { path: path.with_file_name(name), ..export }
        }
        Ok(medium) if medium.is_film() => Export { path, ..export },
        _ => Export { path, frames: 1, looping: Looping::Off, trim: None, ..export },
    }
}
