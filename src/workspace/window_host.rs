//! A script's end of its link to the workspace.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::ScriptEvent;
use super::script_tabs::{Scene, SceneLayer};
use crate::document::View;
use crate::engine::Cancel;
use crate::render::Camera;
use crate::script::{Answer, Host, Input, LayerKey, Layers, Message, Prompt};
use crate::task::POLL;

/// How many events may wait in each direction. A script can write faster than anyone reads.
const MAX_PENDING_MAIL: usize = 256;
/// Output that waits is cut down to its last so many bytes, once it is twice as long.
const MAX_OUTPUT_BYTES: usize = 1 << 16;
/// For this long after a script has asked for a picture, it gets only those that it asks for.
const SCRIPT_PACED_PERIOD: Duration = Duration::from_millis(500);
/// A script that asks for an event `IDLE_POLLS` times within `IDLE_TIME` does nothing else, and is made to rest.
const IDLE_POLLS: u32 = 500;
const IDLE_TIME: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Mail {
    /// From the script to the workspace, oldest first.
    scenes: Vec<Scene>,
    /// From the script to the window.
    news: VecDeque<ScriptEvent>,
    /// The user's keys and clicks, for the script.
    events: VecDeque<String>,
    pub input: Input,
    /// The cameras that the user has moved since the script last showed its layers.
    pub cameras: HashMap<LayerKey, Camera>,
}

/// All that the script's thread and the worker thread share. The worker never waits for the script, except to lock it.
#[derive(Default)]
pub struct Mailbox {
    mail: Mutex<Mail>,
    wants_scene: AtomicBool,
    was_emptied: Condvar,
}

impl Mailbox {
    pub fn lock(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_all(&self) -> (Vec<Scene>, VecDeque<ScriptEvent>) {
        let mail = &mut *self.lock();
        self.was_emptied.notify_one();
        (std::mem::take(&mut mail.scenes), std::mem::take(&mut mail.news))
    }

    pub fn ask_for_scene(&self) {
        self.wants_scene.store(true, Ordering::Relaxed);
    }

    pub fn add_event(&self, event: String) {
        let events = &mut self.lock().events;
        if events.len() < MAX_PENDING_MAIL {
            events.push_back(event);
        }
    }

    /// Queues news for the window. Output is joined to output, and a status or a clipboard replaces the one before.
    fn post(&self, news: ScriptEvent) {
        use ScriptEvent::Said;
        let queue = &mut self.lock().news;
        match (queue.back_mut(), news) {
            (Some(Said(Message::Output(text))), Said(Message::Output(more))) => {
                text.extend(more);
                if text.len() > 2 * MAX_OUTPUT_BYTES {
                    text.drain(..text.len() - MAX_OUTPUT_BYTES);
                }
            }
            (_, news) => {
                match &news {
                    Said(Message::Status(_)) => queue.retain(|old| !matches!(old, Said(Message::Status(_)))),
                    Said(Message::Clipboard(_)) => {
                        queue.retain(|old| !matches!(old, Said(Message::Clipboard(_))))
                    }
                    _ => {}
                }
                if queue.len() == MAX_PENDING_MAIL {
                    queue.pop_front();
                }
                queue.push_back(news);
            }
        }
    }
}

/// A layer as the workspace last heard of it.
#[derive(PartialEq)]
struct SentLayer {
    key: LayerKey,
    revision: u64,
    name: Option<String>,
    view: View,
}

impl SentLayer {
    fn all_of(layers: &Layers) -> Vec<Self> {
        let sent = layers.all().iter().enumerate().map(|(index, layer)| Self {
            key: layer.key,
            revision: layers.revision(index),
            name: layer.name.clone(),
            view: View { step_size: layers.step_size(index), ..layer.view.clone() },
        });
        sent.collect()
    }
}

/// The `Host` of a script that runs in the window. It lives on the script's thread.
///
/// It remembers what it last sent of each layer, so that a `Scene` carries a fork only of those whose cells have changed.
pub struct WindowHost {
    mailbox: Arc<Mailbox>,
    answers: Receiver<Answer>,
    cancel: Cancel,
    sent: Vec<SentLayer>,
    current: LayerKey,
    /// When the script itself last asked for its layers to be shown.
    last_update: Option<Instant>,
    takes_events: bool,
    /// How often the script has asked for an event since `polls_since`.
    polls: u32,
    polls_since: Instant,
}

impl WindowHost {
    pub fn new(mailbox: Arc<Mailbox>, answers: Receiver<Answer>, layers: &Layers, cancel: Cancel) -> Self {
        Self {
            mailbox,
            answers,
            cancel,
            sent: SentLayer::all_of(layers),
            current: layers.all()[layers.current()].key,
            last_update: None,
            takes_events: false,
            polls: 0,
            polls_since: Instant::now(),
        }
    }

    fn set_takes_events(&mut self, takes: bool) {
        if self.takes_events != takes {
            self.takes_events = takes;
            self.mailbox.lock().events.clear();
            self.mailbox.post(ScriptEvent::TakesEvents(takes));
        }
    }

    /// Gives the layers the cameras that the user has moved, unless the script has moved the same camera meanwhile.
    fn follow_cameras(&mut self, layers: &mut Layers) {
        let mut cameras = std::mem::take(&mut self.mailbox.lock().cameras);
        for layer in layers.all_mut() {
            let sent = self
                .sent
                .iter_mut()
                .find(|sent| sent.key == layer.key && sent.view.camera == layer.view.camera);
            let moved_to = cameras.remove(&layer.key);
            if let Some(sent) = sent
                && let Some(camera) = moved_to
            {
                sent.view.camera = camera;
                layer.view.camera = camera;
            }
        }
    }

    /// The layers as they are now. `None` if nothing has changed since the last scene.
    fn scene(&mut self, layers: &mut Layers) -> Result<Option<Scene>> {
        let start = Instant::now();
        let now = SentLayer::all_of(layers);
        let current = now[layers.current()].key;
        if now == self.sent && current == self.current {
            return Ok(None);
        }
        let mut changes = Vec::new();
        for (index, new) in now.iter().enumerate() {
            let old = self.sent.iter().find(|old| old.key == new.key);
            let has_changed = old.is_none_or(|old| old.revision != new.revision);
            let document = if has_changed { Some(layers.fork(index)?) } else { None };
            changes.push(SceneLayer {
                key: new.key,
                document,
                name: new.name.clone(),
                old_view: old.unwrap_or(new).view.clone(),
                view: new.view.clone(),
            });
        }
        self.sent = now;
        let shown = (self.current != current).then_some(current);
        self.current = current;
        Ok(Some(Scene { layers: changes, shown, cost: start.elapsed() }))
    }
}

impl Host for WindowHost {
    fn say(&mut self, message: Message) -> Result<()> {
        self.mailbox.post(ScriptEvent::Said(message));
        Ok(())
    }

    fn ask(&mut self, prompt: Prompt) -> Answer {
        if self.cancel.is_set() {
            return Answer::Cancelled;
        }
        // A desktop's file dialog may have answered after its prompt had gone.
        while self.answers.try_recv().is_ok() {}
        self.mailbox.post(ScriptEvent::Asks(prompt));
        self.answers.recv().unwrap_or(Answer::Cancelled)
    }

    fn next_event(&mut self) -> Option<String> {
        self.set_takes_events(true);
        self.polls += 1;
        if self.polls == IDLE_POLLS {
            if self.polls_since.elapsed() < IDLE_TIME {
                std::thread::sleep(2 * IDLE_TIME);
            }
            self.polls = 0;
            self.polls_since = Instant::now();
        }
        self.mailbox.lock().events.pop_front()
    }

    fn release_events(&mut self) {
        self.set_takes_events(false);
    }

    fn input(&self) -> Input {
        self.mailbox.lock().input
    }

    fn is_watching(&self) -> bool {
        true
    }

    fn wants_layers(&self) -> bool {
        // The plain load spares the dearer swap on nearly every call.
        if !self.mailbox.wants_scene.load(Ordering::Relaxed) {
            return false;
        }
        let was_asked = self.mailbox.wants_scene.swap(false, Ordering::Relaxed);
        was_asked && self.last_update.is_none_or(|time| time.elapsed() > SCRIPT_PACED_PERIOD)
    }

    fn show(&mut self, layers: &mut Layers, waits: bool) -> Result<()> {
        self.follow_cameras(layers);
        let Some(scene) = self.scene(layers)? else { return Ok(()) };
        let mut mail = self.mailbox.lock();
        while waits && !mail.scenes.is_empty() && !self.cancel.is_set() {
            let waited = self.mailbox.was_emptied.wait_timeout(mail, POLL);
            mail = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        mail.scenes.push(scene);
        if waits {
            self.last_update = Some(Instant::now());
        }
        Ok(())
    }
}
