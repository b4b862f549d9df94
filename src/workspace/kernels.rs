//! Watches the kernel files that the looks on screen name, and compiles each in the background when it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use tempfile::NamedTempFile;

use super::kernel_trust::KernelTrust;
use crate::cl::Compute;
use crate::media::{example_kernel, read_kernel};
use crate::render::stages::kernel::{Kernel, KernelCode};
use crate::render::{Look, compile_kernel};
use crate::task::{Task, Waker};

const FILE_CHECK_INTERVAL: Duration = Duration::from_millis(400);
/// The coarsest file systems keep times to the nearest two seconds.
const FILE_TIME_SLACK: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq)]
pub enum KernelState {
    /// The user has not agreed to run what the file holds.
    Untrusted,
    /// It was running when lifelens crashed or the device failed.
    Blamed,
    Compiling,
    Running,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct KernelStatus {
    pub file: String,
    pub state: KernelState,
    /// The last version that compiled.
    pub code: Option<Arc<KernelCode>>,
}

struct WatchedKernel {
    status: KernelStatus,
    /// What was last given to the compiler.
    text: Option<String>,
    /// When the file was last seen to reject a trusted text. What is saved in its place after that is the user's edit.
    trusted_at: Option<SystemTime>,
    /// Whether the file has been read, or tried, at all.
    was_checked: bool,
    compiling: Option<Task<KernelCode>>,
    /// While this lives, a crash is blamed on the kernel.
    marker: Option<NamedTempFile>,
}

/// The kernel files that the looks on screen name, each with its newest code.
///
/// `tick` watches and compiles them, and `supply` puts their code into a look before it is drawn. Only text that `trust`
/// allows is ever compiled. When a new version is refused or fails to compile, the last good one goes on.
pub struct Kernels {
    pub trust: KernelTrust,
    pub waker: Waker,
    watched: Vec<WatchedKernel>,
    next_check: Option<Instant>,
}

impl Kernels {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            trust: KernelTrust::new(folder),
            waker: Waker::default(),
            watched: Vec::new(),
            next_check: None,
        }
    }

    pub fn statuses(&self) -> Vec<KernelStatus> {
        self.watched.iter().map(|watched| watched.status.clone()).collect()
    }

    /// Gives each kernel stage of a look its newest code. Returns whether that changed the look.
    pub fn supply(&self, look: &mut Look) -> bool {
        let mut has_changed = false;
        for kernel in look.all_mut::<Kernel>() {
            let code = self
                .watched
                .iter()
                .find(|watched| watched.status.file == kernel.file)
                .and_then(|watched| watched.status.code.clone());
            has_changed |= kernel.code != code;
            kernel.code = code;
        }
        has_changed
    }

    /// Stops and blames every kernel that has code, after the device has failed.
    pub fn blame_running(&mut self) {
        for watched in self.watched.drain(..).filter(|watched| watched.status.code.is_some()) {
            self.trust.blame(&watched.status.file);
        }
    }

    #[cfg(test)]
    pub fn is_compiling(&self) -> bool {
        self.watched.iter().any(|watched| watched.compiling.is_some())
    }

    /// Says when to be called again. A compilation that ends wakes the thread.
    pub fn tick<'a>(
        &mut self,
        looks: impl Iterator<Item = &'a Look>,
        compute: Option<&Compute>,
        now: Instant,
    ) -> Option<Instant> {
        let files: Vec<&String> = looks.flat_map(Look::active::<Kernel>).map(|kernel| &kernel.file).collect();
        self.watched.retain(|watched| files.contains(&&watched.status.file));
        for file in files {
            if !self.watched.iter().any(|watched| watched.status.file == *file) {
                let status = KernelStatus { file: file.clone(), state: KernelState::Compiling, code: None };
                self.watched.push(WatchedKernel::new(status));
            }
        }
        let is_due = self.next_check.is_none_or(|next| now >= next);
        if is_due {
            self.next_check = Some(now + FILE_CHECK_INTERVAL);
        }
        let mut needs_checks = false;
        for watched in &mut self.watched {
            watched.collect_compilation();
            if watched.compiling.is_none() && (is_due || !watched.was_checked) {
                watched.check_file(&mut self.trust, compute, &self.waker);
            }
            // An example never changes, but the user may be asked whether it is to run again.
            if example_kernel(&watched.status.file).is_none() || watched.text.is_none() {
                needs_checks = true;
            }
        }
        if needs_checks { self.next_check } else { None }
    }

    /// The user has agreed to run what the file holds now.
    pub fn allow(&mut self, file: &str) {
        self.trust.trust(file);
        self.next_check = None;
    }
}

impl WatchedKernel {
    fn new(status: KernelStatus) -> Self {
        Self { status, text: None, trusted_at: None, was_checked: false, compiling: None, marker: None }
    }

    fn collect_compilation(&mut self) {
        let Some(outcome) = self.compiling.as_mut().and_then(Task::poll) else { return };
        self.compiling = None;
        self.status.state = match outcome {
            Ok(code) => {
                self.status.code = Some(Arc::new(code));
                KernelState::Running
            }
            Err(error) => KernelState::Failed(format!("{error:#}")),
        };
    }

    /// Compiles the file if it has changed and may run.
    fn check_file(&mut self, trust: &mut KernelTrust, compute: Option<&Compute>, waker: &Waker) {
        self.was_checked = true;
        let file = self.status.file.clone();
        if trust.is_blamed(&file) {
            self.reject(KernelState::Blamed);
            return;
        }
        // A look from someone else may name anything, and reading a pipe would never end.
        if example_kernel(&file).is_none() && !Path::new(&file).is_file() {
            self.reject(KernelState::Failed(format!("there is no file {file}")));
            return;
        }
        let looked_at = SystemTime::now();
        let text = match read_kernel(&file) {
            Ok(text) => text,
            Err(error) => {
                self.reject(KernelState::Failed(format!("{error:#}")));
                return;
            }
        };
        if !trust.allows(&file, &text) {
            if !self.was_just_saved() {
                self.trusted_at = None;
                self.reject(KernelState::Untrusted);
                return;
            }
            trust.trust_text(&file, &text);
        }
        self.trusted_at = Some(looked_at);
        if self.text.as_ref() == Some(&text) {
            return;
        }
        self.text = Some(text.clone());
        if self.marker.is_none() {
            self.marker = trust.mark_running(&file).ok();
        }
        match start_compiling(text, compute.cloned(), waker) {
            Ok(task) => {
                self.compiling = Some(task);
                self.status.state = KernelState::Compiling;
            }
            Err(error) => self.status.state = KernelState::Failed(error.to_string()),
        }
    }

    /// Notes why the file is not compiled. The last good version, if there is one, goes on.
    fn reject(&mut self, state: KernelState) {
        self.status.state = state;
        self.text = None;
    }

    /// Whether the file was written right after it was last seen to be trusted, as an editor writes it. One that is
    /// unpacked or moved there has an older time, and one that is fetched after the first was deleted a later one.
    fn was_just_saved(&self) -> bool {
        let Some(trusted_at) = self.trusted_at else { return false };
        let Ok(written) = std::fs::metadata(&self.status.file).and_then(|file| file.modified()) else {
            return false;
        };
        let has_been_missing = self.text.is_none();
        written + FILE_TIME_SLACK >= trusted_at
            && (!has_been_missing || written <= trusted_at + FILE_TIME_SLACK)
    }
}

/// Compiles for the window's device, or if it has none for any that can be found.
fn start_compiling(text: String, compute: Option<Compute>, waker: &Waker) -> Result<Task<KernelCode>> {
    Task::spawn_waking("compilation", waker, move |_| {
        let code = KernelCode::parse(&text).map_err(anyhow::Error::msg)?;
        compile_kernel(compute.as_ref(), code)
    })
}
