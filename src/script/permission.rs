//! Asks the user before a script does what its grants do not allow, in words that say what would happen.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::file_access::affected_by;
use super::grants::{FileUse, GrantScope};
use super::script_session::ScriptSession;
use super::{Answer, Deed, Prompt};
use crate::formats::{self, rule_file::RuleSource};
use crate::life::Rule;
use crate::media;

/// The user has not allowed a deed.
#[derive(Debug, thiserror::Error)]
#[error("the script may not {deed}{}", if *.nobody_was_asked { "; add --trust if you trust its author" } else { "" })]
struct PermissionRefusal {
    deed: String,
    nobody_was_asked: bool,
}

impl ScriptSession {
    /// Passes if the script is trusted, or the user now trusts it or allows this one deed.
    pub fn require(&mut self, deed: Deed) -> Result<()> {
        if self.access.is_trusted || self.allowed_deeds.contains(&deed) {
            return Ok(());
        }
        match self.ask(Prompt::Trust(deed.clone()))? {
            Answer::Given(answer) if answer == Deed::ALLOW_ALONE => self.allowed_deeds.push(deed),
            Answer::Given(_) => self.access.is_trusted = true,
            Answer::Default => bail!(PermissionRefusal { deed: deed.words, nobody_was_asked: true }),
            Answer::Cancelled => bail!(PermissionRefusal { deed: deed.words, nobody_was_asked: false }),
        }
        Ok(())
    }

    /// As `require`, for a deed that the script can do without. The user hears of a refusal, and the script does not.
    fn request(&mut self, deed: Deed) -> Result<bool> {
        match self.require(deed) {
            Ok(()) => Ok(true),
            Err(error) if error.is::<PermissionRefusal>() => {
                self.warn(vec![error.to_string()])?;
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    /// The whole path of a file or a folder that the script may use in this way.
    pub fn path(&mut self, name: &str, wanted: FileUse) -> Result<PathBuf> {
        let path = self.ask_to_reach(name)?;
        if !self.may_use(&path, wanted) {
            self.require(self.deed_of(&path, wanted))?;
            if wanted == FileUse::List {
                self.access.grant(&path, GrantScope::Only(FileUse::List));
            }
        }
        if wanted == FileUse::Write {
            self.access.note_new_file(&path);
        }
        Ok(path)
    }

    /// The whole paths of a file and of the place that the script may move it to.
    pub fn paths_of_move(&mut self, from: &str, to: &str) -> Result<(PathBuf, PathBuf)> {
        let from = self.ask_to_reach(from)?;
        let to = self.ask_to_reach(to)?;
        // A move replaces a link at its destination, where a write would follow it.
        let use_of_destination = if to.is_symlink() { FileUse::Remove } else { FileUse::Write };
        if !self.access.allows(&from, FileUse::Remove) || !self.access.allows(&to, use_of_destination) {
            let outcome = if to.exists() { ", which replaces the file there" } else { "" };
            let source = shown(&from, FileUse::Remove);
            let destination = shown(&to, use_of_destination);
            self.require(Deed::limited(format!("move {source} to {destination}{outcome}")))?;
        }
        self.access.note_new_file(&to);
        Ok((from, to))
    }

    /// The whole path of a picture or a film that the script may write, with all of its numbered frames.
    pub fn path_of_render(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.path(name, FileUse::Write)?;
        let frames = media::existing_frames(&path);
        if let Some(file) = frames.iter().find(|file| !self.access.allows(file, FileUse::Write)) {
            let first = shown(file, FileUse::Write);
            self.require(Deed::limited(format!("overwrite {first}, and any other frames that are there")))?;
        }
        Ok(path)
    }

    /// Whether `require` finds a file under this name. A script learns of none that it may not use.
    pub fn has_module_file(&mut self, name: &str) -> Result<bool> {
        let path = self.ask_to_reach(name)?;
        if !path.is_file() {
            return Ok(false);
        }
        if self.may_use(&path, FileUse::Require) {
            return Ok(true);
        }
        self.request(self.deed_of(&path, FileUse::Require))
    }

    /// What the script may see in a folder, or `None` if there is no such folder. Without the user's consent, that
    /// is only what it may also read.
    pub fn entries_of(&mut self, name: &str) -> Result<Option<Vec<PathBuf>>> {
        let folder = self.path(name, FileUse::List)?;
        if !folder.is_dir() {
            return Ok(None);
        }
        let listing =
            std::fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
        let all: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
        let visible: Vec<PathBuf> =
            all.iter().filter(|entry| self.access.shows(&folder, entry)).cloned().collect();
        if visible.len() == all.len() {
            return Ok(Some(all));
        }
        let words =
            format!("list all files in {}, beyond those that it may read", shown(&folder, FileUse::List));
        let may_see_all = self.request(Deed::limited(words))?;
        Ok(Some(if may_see_all { all } else { visible }))
    }

    /// The clipboard as text. It may hold a password, so only a pattern or a rule is handed over unasked.
    pub fn clipboard_text(&mut self) -> Result<String> {
        let text = self.clipboard();
        let is_open_to_script = self.access.is_trusted
            || self.clipboard.is_some()
            || text.is_empty()
            || RuleSource::of_text(&text, "the clipboard").is_some()
            || formats::read(text.as_bytes(), Some(Rule::default())).is_ok();
        if !is_open_to_script {
            self.require(Deed::limited("read the text on the clipboard, which is not a pattern".to_owned()))?;
        }
        Ok(text)
    }

    /// The whole path of a name that the script has given. Nothing may look at the path before this has passed, since a look
    /// at another machine is itself a deed.
    pub fn ask_to_reach(&mut self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let name = name.as_ref();
        // The C library would stop reading the name there.
        ensure!(!name.as_os_str().as_encoded_bytes().contains(&0), "a file's name cannot hold a zero byte");
        let mut path = self.access.current.join(name);
        if cfg!(windows) {
            // Windows takes `..` out before it looks at any file. The parts that it drops must not be looked at either.
            path = std::path::absolute(path)?;
        }
        if let Some(host) = self.access.foreign_host(name).or_else(|| self.access.foreign_host(&path)) {
            self.require(Deed::limited(format!("connect to {host}")))?;
        }
        Ok(path)
    }

    fn may_use(&self, path: &Path, wanted: FileUse) -> bool {
        let is_kind_of_reading = matches!(wanted, FileUse::Require | FileUse::LoadLook);
        self.access.allows(path, wanted) || is_kind_of_reading && self.access.allows(path, FileUse::Read)
    }

    fn deed_of(&self, path: &Path, wanted: FileUse) -> Deed {
        let place = shown(path, wanted);
        let rule = affected_by(path, wanted).and_then(|real_path| self.access.rule_at(&real_path));
        Deed::limited(match (wanted, rule) {
            (FileUse::Read | FileUse::Require | FileUse::LoadLook, _) => format!("read {place}"),
            (FileUse::List, _) => format!("list the files in {place}"),
            (FileUse::Remove, _) => format!("delete {place}"),
            (FileUse::Write, _) if path.exists() => format!("overwrite {place}"),
            (FileUse::Write, Some(rule)) => {
                format!("create {place}, which takes the place of the rule {rule}")
            }
            (FileUse::Write, None) => format!("create {place}"),
        })
    }
}

/// A question names the file that is really meant, whatever links and `..` the script has put in its path.
fn shown(path: &Path, wanted: FileUse) -> String {
    affected_by(path, wanted).as_deref().unwrap_or(path).display().to_string()
}
