//! The places that a script may use without trust, and what it may do in each.
//!
//! Every path here is a real one: absolute, with its links followed and with no `..`.

use std::path::{Path, PathBuf};

use crate::formats::rule_file::RuleSource;
use crate::library::pattern_name;

/// What a script wants to do with a file or a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    Read,
    /// Run a Lua file through `require`, which does not show the script its text.
    Require,
    /// Have lifelens read a look from it, which does not show the script its bytes.
    LoadLook,
    List,
    /// Make a file, or change one that exists.
    Write,
    /// Delete it, or move it away.
    Remove,
}

/// What a grant allows at and below its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrantScope {
    /// Any use of what is below a folder that belongs to scripts.
    Scratch,
    /// Reading everything below a folder of Golly's, which holds nothing private.
    Installed,
    /// Reading the patterns, rules, looks and Lua files in the script's own folder, and requiring the modules below.
    Beside,
    /// Reading the patterns and rules below a folder.
    Patterns,
    /// Making files in a folder, but not in those below it.
    NewFiles,
    /// Any use of one file.
    File,
    /// One use of one file or folder.
    Only(FileUse),
}

/// Leave for a script to use one file or folder without a question to the user.
pub struct Grant {
    pub place: PathBuf,
    pub scope: GrantScope,
}

impl Grant {
    pub fn allows(&self, path: &Path, wanted: FileUse) -> bool {
        let Ok(below) = path.strip_prefix(&self.place) else { return false };
        let depth = below.components().count();
        let is_hidden = below.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let only_reads = !matches!(wanted, FileUse::Write | FileUse::Remove);
        match self.scope {
            GrantScope::Scratch => only_reads || depth > 0,
            GrantScope::Installed => only_reads,
            GrantScope::File => depth == 0 && !path.is_dir(),
            GrantScope::Only(granted) => depth == 0 && wanted == granted,
            _ if is_hidden => false,
            GrantScope::NewFiles => wanted == FileUse::Write && depth == 1 && !path.exists(),
            GrantScope::Patterns => match wanted {
                FileUse::Read => is_pattern_or_rule(path),
                FileUse::List => true,
                _ => false,
            },
            GrantScope::Beside => match wanted {
                FileUse::Read => depth == 1 && (is_pattern_or_rule(path) || has_extension(path, &["lua"])),
                FileUse::Require => has_extension(path, &["lua"]),
                FileUse::LoadLook => depth == 1 && has_extension(path, &["toml", "png"]),
                FileUse::List => depth == 0,
                FileUse::Write | FileUse::Remove => false,
            },
        }
    }

    /// Whether a listing of this folder may name even the files that the script may not read.
    pub fn shows_all_in(&self, folder: &Path) -> bool {
        self.scope == GrantScope::Only(FileUse::List) && self.place == folder
    }
}

/// Whether the file is named as a pattern or a rule. A zip does not count, because it may hold anything.
fn is_pattern_or_rule(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_zip = name.trim_end_matches(".gz").ends_with(".zip");
    let is_pattern = pattern_name(path).is_some() && !is_zip;
    is_pattern || RuleSource::is_named_as_one(path)
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
