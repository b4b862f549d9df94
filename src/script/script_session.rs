//! All that one run of a script knows and has done.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::file_access::{FileAccess, Folders};
use super::golly_options::GollyOptions;
use super::grants::{FileUse, GrantScope};
use super::{Answer, Deed, Host, Layers, Message, Prompt};
use crate::engine::Cancel;
use crate::life::State;

/// A script that the user has stopped may tidy up for this long.
const STOP_GRACE: Duration = Duration::from_secs(1);

/// What a script starts with.
pub struct ScriptSetup {
    pub layers: Layers,
    pub folders: Folders,
    pub is_trusted: bool,
    /// Stops the script. It is the one that the layers were given.
    pub cancel: Cancel,
}

/// Ends a script without a fault. Scripts that catch it compare it with these words.
#[derive(Debug, thiserror::Error)]
#[error("GOLLY: ABORT SCRIPT")]
pub struct Abort;

/// The state of one run of a script: its layers, its host, what it may use, and whether it has been stopped.
///
/// Every function that Lua calls borrows this for the length of the call. A stop reaches the script as an `Abort` from
/// `check_in`. The script may catch that and tidy up, but after `STOP_GRACE` every check fails.
pub struct ScriptSession {
    pub layers: Layers,
    pub host: Box<dyn Host>,
    pub access: FileAccess,
    /// What the user has allowed, one deed at a time, without trusting the script.
    pub allowed_deeds: Vec<Deed>,
    /// The settings of Golly's that a script can only set and read back.
    pub options: GollyOptions,
    /// What the script has put on the clipboard, which spares asking the desktop for it back.
    pub clipboard: Option<String>,
    /// The pencil's state, if the script has set one in place of the user's.
    pub drawing_state: Option<State>,
    /// The folders that `setdir` has changed, by their names.
    pub named_folders: Vec<(String, PathBuf)>,
    /// Golly's `autoupdate`: each change is shown at once.
    pub is_auto_updating: bool,
    pub began: Instant,
    /// The error that the script will end with, if it ends now.
    pub exit_message: Option<String>,
    /// Golly's `check`. While it is off, the picture waits. So does the user's stop, for no longer than `STOP_GRACE`.
    pub is_stoppable: bool,
    /// Set from an abort until the script catches it and calls `continue`.
    is_aborted: bool,
    stop: Option<StopRequest>,
    /// Whether the user has stopped the script or cancelled one of its prompts.
    pub was_cancelled: bool,
    /// Counts the calls of `may_skip_check_in`.
    quick_calls: u32,
    pub cancel: Cancel,
}

/// The user has asked for the script to stop.
struct StopRequest {
    /// When the request was first seen.
    since: Instant,
    /// Whether the script has had its `Abort`. Until it is overdue, it gets only one.
    is_told: bool,
}

impl ScriptSession {
    pub fn new(mut setup: ScriptSetup, folder: Option<&Path>, host: Box<dyn Host>) -> Result<Self> {
        let mut access = FileAccess::new(setup.folders, folder, setup.is_trusted)?;
        for index in 0..setup.layers.all().len() {
            if let Some(file) = setup.layers.document(index)?.file() {
                access.grant(&file.path, GrantScope::Only(FileUse::Read));
            }
        }
        Ok(Self {
            layers: setup.layers,
            host,
            access,
            allowed_deeds: Vec::new(),
            options: GollyOptions::default(),
            clipboard: None,
            drawing_state: None,
            named_folders: Vec::new(),
            is_auto_updating: false,
            began: Instant::now(),
            exit_message: None,
            is_stoppable: true,
            is_aborted: false,
            stop: None,
            was_cancelled: false,
            quick_calls: 0,
            cancel: setup.cancel,
        })
    }

    /// Comes before each call, and from Lua's hook: stops the script, or keeps the picture live.
    #[inline]
    pub fn check_in(&mut self) -> Result<()> {
        let is_stoppable = self.is_stoppable;
        if let Some(stop) = self.stop_request() {
            let is_due = is_stoppable && !stop.is_told;
            stop.is_told |= is_due;
            if is_due || self.is_overdue() {
                return Err(self.cancelled());
            }
        }
        if self.is_stoppable && self.host.wants_layers() {
            self.host.show(&mut self.layers, false)?;
        }
        Ok(())
    }

    /// Whether a call that takes next to no time can do without `check_in`. One in 1024 cannot.
    #[inline]
    pub fn may_skip_check_in(&mut self) -> bool {
        self.quick_calls = self.quick_calls.wrapping_add(1);
        !self.is_aborted && !self.is_auto_updating && !self.quick_calls.is_multiple_of(1024)
    }

    /// Whether the script must end now, whatever errors it catches.
    pub fn is_overdue(&mut self) -> bool {
        self.stop_request().is_some_and(|stop| stop.since.elapsed() > STOP_GRACE)
    }

    /// The user's request to stop, if there is one. Its grace begins when it is first seen here.
    #[inline]
    fn stop_request(&mut self) -> Option<&mut StopRequest> {
        if self.stop.is_none() && self.cancel.is_set() {
            self.stop = Some(StopRequest { since: Instant::now(), is_told: false });
        }
        self.stop.as_mut()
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

    pub fn resume(&mut self) {
        self.is_aborted = false;
    }

    /// Asks the user, who is first shown the cells that the question is about.
    pub fn ask(&mut self, prompt: Prompt) -> Result<Answer> {
        self.host.show(&mut self.layers, false)?;
        Ok(self.host.ask(prompt))
    }

    pub fn warn(&mut self, warnings: Vec<String>) -> Result<()> {
        for warning in warnings {
            self.host.say(Message::Warning(warning))?;
        }
        Ok(())
    }

    pub fn clipboard(&mut self) -> String {
        if let Some(text) = &self.clipboard {
            return text.clone();
        }
        match self.host.ask(Prompt::Clipboard) {
            Answer::Given(text) => text,
            Answer::Default | Answer::Cancelled => String::new(),
        }
    }

    pub fn set_clipboard(&mut self, text: String) -> Result<()> {
        self.clipboard = Some(text.clone());
        self.host.say(Message::Clipboard(text))
    }
}
