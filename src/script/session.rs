//! All that one run of a script knows and has done.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::access::{Access, Folders};
use super::grants::{Scope, Use};
use super::options::Options;
use super::{Answer, Deed, Host, Layers, Message, Prompt};
use crate::engine::Cancel;
use crate::life::State;

/// A script that the user has stopped may tidy up for this long.
const GRACE: Duration = Duration::from_secs(1);

/// What a script starts with.
pub struct Setup {
    pub layers: Layers,
    pub folders: Folders,
    pub is_trusted: bool,
    /// The one that the layers were given.
    pub cancel: Cancel,
}

/// Ends a script without a fault. Scripts that catch it compare it with these words.
#[derive(Debug, thiserror::Error)]
#[error("GOLLY: ABORT SCRIPT")]
pub struct Abort;

pub struct Session {
    pub layers: Layers,
    pub host: Box<dyn Host>,
    pub access: Access,
    /// What the user has allowed, one deed at a time, without trusting the script.
    pub allowed_deeds: Vec<Deed>,
    pub options: Options,
    /// What the script has put there, which spares asking the desktop for it back.
    pub clipboard: Option<String>,
    /// In place of the user's.
    pub drawing_state: Option<State>,
    /// Those that `setdir` has changed.
    pub named_folders: Vec<(String, PathBuf)>,
    pub updates_itself: bool,
    pub began: Instant,
    /// What it will end with, if it ends now.
    pub complaint: Option<String>,
    /// Off, the picture waits. So does the user's stop, for no longer than the grace.
    pub is_stoppable: bool,
    /// Until the script catches the abort and goes on.
    is_aborted: bool,
    /// Since the user stopped it, and whether the script has been told.
    stop: Option<(Instant, bool)>,
    pub was_cancelled: bool,
    calls: u32,
    pub cancel: Cancel,
}

impl Session {
    pub fn new(mut setup: Setup, folder: Option<&Path>, host: Box<dyn Host>) -> Result<Self> {
        let mut access = Access::new(setup.folders, folder, setup.is_trusted)?;
        for index in 0..setup.layers.all().len() {
            if let Some(file) = setup.layers.document(index)?.file() {
                access.grant(&file.path, Scope::Only(Use::Read));
            }
        }
        Ok(Self {
            layers: setup.layers,
            host,
            access,
            allowed_deeds: Vec::new(),
            options: Options::default(),
            clipboard: None,
            drawing_state: None,
            named_folders: Vec::new(),
            updates_itself: false,
            began: Instant::now(),
            complaint: None,
            is_stoppable: true,
            is_aborted: false,
            stop: None,
            was_cancelled: false,
            calls: 0,
            cancel: setup.cancel,
        })
    }

    /// Comes before each call, and from Lua's hook: stops the script, or keeps the picture live.
    #[inline]
    pub fn attend(&mut self) -> Result<()> {
        if self.cancel.is_set() {
            let is_overdue = self.is_overdue();
            let (_, is_told) = self.stop.get_or_insert_with(|| (Instant::now(), false));
            if is_overdue || self.is_stoppable && !std::mem::replace(is_told, true) {
                return Err(self.cancelled());
            }
        }
        if self.is_stoppable && self.host.wants_layers() {
            self.host.show(&mut self.layers, false)?;
        }
        Ok(())
    }

    /// Whether a call that takes next to no time can do without `attend`.
    #[inline]
    pub fn may_hurry(&mut self) -> bool {
        self.calls = self.calls.wrapping_add(1);
        !self.is_aborted && !self.updates_itself && !self.calls.is_multiple_of(1024)
    }

    /// Whether it must end now, whatever errors it catches.
    pub fn is_overdue(&self) -> bool {
        self.stop.is_some_and(|(since, _)| since.elapsed() > GRACE)
    }

    #[inline]
    pub fn is_aborted(&self) -> bool {
        self.is_aborted
    }

    pub fn abort(&mut self) -> anyhow::Error {
        self.is_aborted = true;
        Abort.into()
    }

    /// An abort that the user chose.
    pub fn cancelled(&mut self) -> anyhow::Error {
        self.was_cancelled = true;
        self.abort()
    }

    pub fn go_on(&mut self) {
        self.is_aborted = false;
    }

    /// The user sees the cells that the question is about.
    pub fn ask(&mut self, prompt: Prompt) -> Result<Answer> {
        self.host.show(&mut self.layers, false)?;
        Ok(self.host.ask(prompt))
    }

    pub fn warn(&mut self, warnings: Vec<String>) -> Result<()> {
        warnings.into_iter().try_for_each(|warning| self.host.say(Message::Warning(warning)))
    }

    pub fn clipboard(&mut self) -> String {
        self.clipboard.clone().unwrap_or_else(|| match self.host.ask(Prompt::Clipboard) {
            Answer::Given(text) => text,
            Answer::Default | Answer::Cancelled => String::new(),
        })
    }

    pub fn set_clipboard(&mut self, text: String) -> Result<()> {
        self.clipboard = Some(text.clone());
        self.host.say(Message::Clipboard(text))
    }
}
