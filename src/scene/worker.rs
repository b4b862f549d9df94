//! The window's end of the thread that owns the scene.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::Result;

use super::desk::Desk;
use super::{Command, Event, Forecast, Opening, PhotoFraming, Status};
use crate::engine::Backend;
use crate::frame::Frame;
use crate::picture::Viewport;
use crate::render::Look;

/// What the window wants to see.
#[derive(Clone, Debug, PartialEq)]
pub struct Framing {
    pub view: Viewport,
    pub look: Look,
    pub forecasts: bool,
    pub photo: Option<PhotoFraming>,
    /// Whether the look panel is showing.
    pub previews: bool,
}

/// What a frame holds.
pub struct Shown {
    pub view: Viewport,
    /// The time at which a moving warp was drawn.
    pub seconds: f64,
    pub forecasts: Vec<Forecast>,
}

pub enum Reply {
    /// The lent frame: drawn, or `None` if it did not suit or drawing failed.
    Frame(Frame, Option<Shown>),
    Status(Box<Status>),
    Event(Event),
    /// The scene could not be set up, and the thread has ended.
    Failed(anyhow::Error),
}

pub enum Request {
    Command(Command),
    Framing(Box<Framing>),
    Lend(Frame),
}

pub struct Worker {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    thread: JoinHandle<()>,
}

impl Worker {
    /// `wake` is called, on the worker's thread, when there are replies to collect.
    pub fn start(
        backend: Backend,
        opening: Opening,
        autosaves: Option<PathBuf>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::Builder::new().name("scene".to_owned()).spawn(move || {
            match Desk::new(&backend, opening, autosaves, outbox.clone()) {
                Ok(desk) => desk.serve(&inbox, &wake),
                Err(error) => drop(outbox.send(Reply::Failed(error))),
            }
            // A frame that was lent too late goes back as well.
            for request in inbox.try_iter() {
                if let Request::Lend(frame) = request {
                    drop(outbox.send(Reply::Frame(frame, None)));
                }
            }
            wake();
        })?;
        Ok(Self { requests, replies, thread })
    }

    pub fn command(&self, command: Command) {
        drop(self.requests.send(Request::Command(command)));
    }

    pub fn frame(&self, framing: Framing) {
        drop(self.requests.send(Request::Framing(Box::new(framing))));
    }

    pub fn lend(&self, frame: Frame) {
        drop(self.requests.send(Request::Lend(frame)));
    }

    pub fn reply(&self) -> Option<Reply> {
        match self.replies.try_recv() {
            Ok(reply) => Some(reply),
            Err(mpsc::TryRecvError::Empty) => None,
            Err(mpsc::TryRecvError::Disconnected) => {
                Some(Reply::Failed(anyhow::anyhow!("the scene's thread has stopped")))
            }
        }
    }

    /// Lets the commands already sent finish, a save among them. Returns the lent frame.
    pub fn stop(self) -> Option<Frame> {
        drop(self.requests);
        drop(self.thread.join());
        self.replies
            .try_iter()
            .find_map(|reply| if let Reply::Frame(frame, _) = reply { Some(frame) } else { None })
    }
}
