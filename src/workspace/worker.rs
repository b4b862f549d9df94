//! The window's end of the thread that owns the workspace.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::messages::WorkerRequest;
use super::worker_loop::WorkerLoop;
use super::{Command, Reply, Workspace};
use crate::drawing::Framing;
use crate::frame::Frame;
use crate::task::Waker;

/// The handle by which the window talks to the worker thread.
///
/// No method but `stop` waits. Requests are handled in the order in which they were sent, and `reply` collects what has
/// come back. Every frame that is lent comes back, from `reply` or from `stop`, unless the thread has died.
pub struct Worker {
    requests: Arc<Sender<WorkerRequest>>,
    replies: Receiver<Reply>,
    thread: JoinHandle<()>,
    /// How many commands have been sent.
    sent: u64,
    /// The number of the last command that may change the tabs, until a status takes it into account.
    awaited: Option<u64>,
}

impl Worker {
    /// `wake` is called, on the worker's thread, when there are replies to collect.
    pub fn start(mut workspace: Workspace, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let requests = Arc::new(requests);
        // The thread ends when the last sender is dropped, so a task holds only a weak one.
        let weak_requests = Arc::downgrade(&requests);
        workspace.set_waker(Waker::new(move || {
            if let Some(requests) = weak_requests.upgrade() {
                drop(requests.send(WorkerRequest::TaskEnded));
            }
        }));
        let (outbox, replies) = mpsc::channel();
        let thread = thread::Builder::new().name("worker".to_owned()).spawn(move || {
            WorkerLoop::new(workspace, outbox.clone()).serve(&inbox, &wake);
            // A frame that was lent too late goes back as well.
            for request in inbox.try_iter() {
                let WorkerRequest::Lend(frames) = request else { continue };
                for (pane, frame) in frames {
                    drop(outbox.send(Reply::Frame(pane, frame, None)));
                }
            }
            wake();
        })?;
        Ok(Self { requests, replies, thread, sent: 0, awaited: None })
    }

    pub fn command(&mut self, command: Command) {
        self.sent += 1;
        if command.may_change_tabs() {
            self.awaited = Some(self.sent);
        }
        drop(self.requests.send(WorkerRequest::Command(Box::new(command))));
    }

    /// Whether the last status may name the wrong tabs, because of a command that is still on its way.
    pub fn is_changing_tabs(&self) -> bool {
        self.awaited.is_some()
    }

    pub fn frame(&self, pane: usize, framing: Option<Framing>) {
        drop(self.requests.send(WorkerRequest::Framing(pane, framing.map(Box::new))));
    }

    /// Lends a frame to each of these panes. Frames that are lent together are drawn together, whereas one that came a
    /// moment late would wait for the next turn.
    pub fn lend(&self, frames: Vec<(usize, Frame)>) {
        drop(self.requests.send(WorkerRequest::Lend(frames)));
    }

    pub fn reply(&mut self) -> Option<Reply> {
        let reply = match self.replies.try_recv() {
            Ok(reply) => reply,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Reply::Failed(anyhow!("the worker thread has stopped")),
        };
        if let Reply::Handled(count) = reply
            && self.awaited.is_some_and(|awaited| awaited <= count)
        {
            self.awaited = None;
        }
        Some(reply)
    }

    /// Lets the commands already sent finish, a save among them. Returns the lent frames, each with its pane.
    pub fn stop(self) -> Vec<(usize, Frame)> {
        drop(self.requests);
        drop(self.thread.join());
        let mut frames = Vec::new();
        for reply in self.replies.try_iter() {
            if let Reply::Frame(pane, frame, _) = reply {
                frames.push((pane, frame));
            }
        }
        frames
    }
}
