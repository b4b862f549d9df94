//! Watches the kernel files that the looks on screen name, and compiles each in the background when it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::kernel_trust::KernelTrust;
use crate::cl::Compute;
use crate::document::Stamp;
use crate::media::{example_kernel, load_kernel};
use crate::render::stages::kernel::{Kernel, KernelCode};
use crate::render::{Look, compile_kernel};
use crate::task::{POLL, Task};

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

#[derive(Clone, Debug, PartialEq)]
pub enum KernelState {
    NoDevice,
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

struct Watched {
    status: KernelStatus,
    /// Of the file as it was last read, once it has been.
    stamp: Option<Option<Stamp>>,
    compiling: Option<Task<KernelCode>>,
    marker: Option<NamedTempFile>,
}

pub struct Kernels {
    pub trust: KernelTrust,
    watched: Vec<Watched>,
    next_look: Option<Instant>,
}

impl Kernels {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { trust: KernelTrust::new(folder), watched: Vec::new(), next_look: None }
    }

    pub fn statuses(&self) -> Vec<KernelStatus> {
        self.watched.iter().map(|watched| watched.status.clone()).collect()
    }

    /// Returns whether that changed the look.
    pub fn supply(&self, look: &mut Look) -> bool {
        let mut has_changed = false;
        for kernel in look.all_mut::<Kernel>() {
            let code = self
                .watched
                .iter()
                .find(|watched| watched.status.file == kernel.file)
                .and_then(|watched| watched.status.code.clone());
            has_changed |= std::mem::replace(&mut kernel.code, code) != kernel.code;
        }
        has_changed
    }

    /// For a device that has failed.
    pub fn blame_running(&mut self) {
        for watched in self.watched.drain(..).filter(|watched| watched.status.code.is_some()) {
            self.trust.blame(&watched.status.file);
        }
    }

    /// Says when to be called again.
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
                self.watched.push(Watched { status, stamp: None, compiling: None, marker: None });
            }
        }
        let is_due = self.next_look.is_none_or(|next| now >= next);
        if is_due {
            self.next_look = Some(now + BETWEEN_LOOKS);
        }
        let mut next = Vec::new();
        for watched in &mut self.watched {
            let file = &watched.status.file;
            match compute {
                None => watched.status.state = KernelState::NoDevice,
                Some(_) if self.trust.is_blamed(file) => watched.status.state = KernelState::Blamed,
                Some(_) if !self.trust.allows(file) => watched.status.state = KernelState::Untrusted,
                Some(compute) => {
                    next.extend(self.next_look.filter(|_| example_kernel(file).is_none()));
                    watched.update(&self.trust, compute, is_due);
                    next.extend(watched.compiling.is_some().then_some(now + POLL));
                }
            }
        }
        next.into_iter().min()
    }
}

impl Watched {
    fn update(&mut self, trust: &KernelTrust, compute: &Compute, is_due: bool) {
        if let Some(outcome) = self.compiling.as_mut().and_then(Task::poll) {
            self.compiling = None;
            self.status.state = match outcome {
                Ok(code) => {
                    self.status.code = Some(Arc::new(code));
                    KernelState::Running
                }
                Err(error) => KernelState::Failed(format!("{error:#}")),
            };
        }
        if self.compiling.is_some() || !(is_due || self.stamp.is_none()) {
            return;
        }
        let (file, compute) = (self.status.file.clone(), compute.clone());
        let stamp = Stamp::of(Path::new(&file));
        if self.stamp.replace(stamp) == Some(stamp) {
            return;
        }
        self.marker = self.marker.take().or_else(|| trust.mark_running(&file).ok());
        let compile = Task::spawn("compilation", move |_| {
            let code = load_kernel(&file)?;
            compile_kernel(&compute, &code).map(|()| code)
        });
        (self.status.state, self.compiling) = match compile {
            Ok(task) => (KernelState::Compiling, Some(task)),
            Err(error) => (KernelState::Failed(error.to_string()), None),
        };
    }
}
