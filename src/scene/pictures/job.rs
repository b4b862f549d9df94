//! An export on a thread of its own, so that the scene runs on meanwhile.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow, ensure};

use super::{Export, Photo, Script};
use crate::cl::Compute;
use crate::engine::Cancel;
use crate::scene::{Event, Notice, Scene};

pub struct Job {
    thread: Option<JoinHandle<Result<()>>>,
    path: PathBuf,
    cancel: Cancel,
    /// The bits of a float.
    progress: Arc<AtomicU32>,
}

impl Job {
    pub fn cancel(&self) {
        self.cancel.set();
    }

    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Ordering::Relaxed))
    }

    /// What to tell the user, once it has ended.
    fn outcome(&mut self) -> Option<Notice> {
        let outcome = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(match outcome.unwrap_or_else(|_| Err(anyhow!("the export has stopped"))) {
            Ok(()) => Notice::Done(format!("Exported {}", self.path.display())),
            Err(_) if self.cancel.is_set() => Notice::Done("The export was cancelled".to_owned()),
            Err(error) => Notice::Error(format!("{error:#}")),
        })
    }
}

/// Waits, so that no half-written file or encoder outlives the program.
impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        drop(self.thread.take().map(JoinHandle::join));
    }
}

impl Scene {
    pub(super) fn start_export(&mut self, export: Export, photo: Option<Photo>) -> Result<()> {
        ensure!(self.export.is_none(), "another export is still under way");
        let mut backend = self.universe().backend().clone();
        backend.compute = backend.compute.as_ref().map(Compute::with_own_queue).transpose()?;
        let (start, changes) = self.record.history.replay_of_last(export.lead_in_generations());
        let mut job = Job {
            thread: None,
            path: export.path.clone(),
            cancel: Cancel::default(),
            progress: Arc::default(),
        };
        let (cancel, progress) = (job.cancel.clone(), job.progress.clone());
        let work = move || match photo {
            Some(photo) => export.of_photo(&photo.image, &backend, &cancel),
            None => export.of_cells(Script { start, changes }, &backend, &cancel, &mut |share| {
                progress.store(share.to_bits(), Ordering::Relaxed);
            }),
        };
        job.thread = Some(thread::Builder::new().name("export".to_owned()).spawn(work)?);
        self.export = Some(job);
        Ok(())
    }

    pub(in crate::scene) fn poll_export(&mut self) {
        if let Some(notice) = self.export.as_mut().and_then(Job::outcome) {
            self.events.push(Event::Notice(notice));
            self.export = None;
        }
    }
}
