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

/// Of each kind of mail that waits. A script can write faster than anyone reads.
const MOST_WAITING: usize = 256;
const MOST_OUTPUT: usize = 1 << 16;
/// For this long after a script has asked for a picture, it gets only those that it asks for.
const OWN_PACE: Duration = Duration::from_millis(500);
/// A script that asks for an event so often in so short a time does nothing else, and is made to rest.
const IDLE_POLLS: (u32, Duration) = (500, Duration::from_millis(2));

#[derive(Default)]
pub struct Mail {
    scenes: Vec<Scene>,
    news: VecDeque<ScriptEvent>,
    events: VecDeque<String>,
    pub input: Input,
    /// Where the user has moved them.
    pub cameras: HashMap<LayerKey, Camera>,
}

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

    pub fn take(&self) -> (Vec<Scene>, VecDeque<ScriptEvent>) {
        let mail = &mut *self.lock();
        self.was_emptied.notify_one();
        (std::mem::take(&mut mail.scenes), std::mem::take(&mut mail.news))
    }

    pub fn ask_for_scene(&self) {
        self.wants_scene.store(true, Ordering::Relaxed);
    }

    pub fn add_event(&self, event: String) {
        let events = &mut self.lock().events;
        events.extend((events.len() < MOST_WAITING).then_some(event));
    }

    fn tell(&self, news: ScriptEvent) {
        use {Message as M, ScriptEvent::Said};
        let all = &mut self.lock().news;
        match (all.back_mut(), news) {
            (Some(Said(M::Output(text))), Said(M::Output(more))) => {
                text.extend(more);
                if text.len() > 2 * MOST_OUTPUT {
                    text.drain(..text.len() - MOST_OUTPUT);
                }
            }
            (_, news) => {
                match &news {
                    Said(M::Status(_)) => all.retain(|old| !matches!(old, Said(M::Status(_)))),
                    Said(M::Clipboard(_)) => all.retain(|old| !matches!(old, Said(M::Clipboard(_)))),
                    _ => {}
                }
                if all.len() == MOST_WAITING {
                    all.pop_front();
                }
                all.push_back(news);
            }
        }
    }
}

/// A layer as the workspace last heard of it.
#[derive(PartialEq)]
struct Sent {
    key: LayerKey,
    revision: u64,
    name: Option<String>,
    view: View,
}

impl Sent {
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

pub struct WindowHost {
    mailbox: Arc<Mailbox>,
    answers: Receiver<Answer>,
    cancel: Cancel,
    sent: Vec<Sent>,
    current: LayerKey,
    last_update: Option<Instant>,
    takes_events: bool,
    /// How many there have been since when.
    polls: (u32, Instant),
}

impl WindowHost {
    pub fn new(mailbox: Arc<Mailbox>, answers: Receiver<Answer>, layers: &Layers, cancel: Cancel) -> Self {
        Self {
            mailbox,
            answers,
            cancel,
            sent: Sent::all_of(layers),
            current: layers.all()[layers.current()].key,
            last_update: None,
            takes_events: false,
            polls: (0, Instant::now()),
        }
    }

    fn set_takes_events(&mut self, takes: bool) {
        if std::mem::replace(&mut self.takes_events, takes) != takes {
            self.mailbox.lock().events.clear();
            self.mailbox.tell(ScriptEvent::TakesEvents(takes));
        }
    }

    /// Unless the script has moved the same camera meanwhile.
    fn follow_cameras(&mut self, layers: &mut Layers) {
        let mut cameras = std::mem::take(&mut self.mailbox.lock().cameras);
        for layer in layers.all_mut() {
            let sent = self
                .sent
                .iter_mut()
                .find(|sent| sent.key == layer.key && sent.view.camera == layer.view.camera);
            if let Some((sent, camera)) = sent.zip(cameras.remove(&layer.key)) {
                sent.view.camera = camera;
                layer.view.camera = camera;
            }
        }
    }

    /// `None` if nothing has changed.
    fn scene(&mut self, layers: &mut Layers) -> Result<Option<Scene>> {
        let start = Instant::now();
        let now = Sent::all_of(layers);
        let current = now[layers.current()].key;
        if (&now, current) == (&self.sent, self.current) {
            return Ok(None);
        }
        let mut changes = Vec::new();
        for (index, new) in now.iter().enumerate() {
            let old = self.sent.iter().find(|old| old.key == new.key);
            let has_changed = old.is_none_or(|old| old.revision != new.revision);
            changes.push(SceneLayer {
                key: new.key,
                document: has_changed.then(|| layers.fork(index)).transpose()?,
                name: new.name.clone(),
                views: [old.unwrap_or(new).view.clone(), new.view.clone()],
            });
        }
        self.sent = now;
        let shown = (std::mem::replace(&mut self.current, current) != current).then_some(current);
        Ok(Some(Scene { layers: changes, shown, cost: start.elapsed() }))
    }
}

impl Host for WindowHost {
    fn say(&mut self, message: Message) -> Result<()> {
        self.mailbox.tell(ScriptEvent::Said(message));
        Ok(())
    }

    fn ask(&mut self, prompt: Prompt) -> Answer {
        if self.cancel.is_set() {
            return Answer::Cancelled;
        }
        // A desktop's file dialog may have answered after its prompt had gone.
        self.answers.try_iter().for_each(drop);
        self.mailbox.tell(ScriptEvent::Asks(prompt));
        self.answers.recv().unwrap_or(Answer::Cancelled)
    }

    fn next_event(&mut self) -> Option<String> {
        self.set_takes_events(true);
        self.polls.0 += 1;
        if self.polls.0 == IDLE_POLLS.0 {
            if self.polls.1.elapsed() < IDLE_POLLS.1 {
                std::thread::sleep(2 * IDLE_POLLS.1);
            }
            self.polls = (0, Instant::now());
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
        self.mailbox.wants_scene.load(Ordering::Relaxed)
            && self.mailbox.wants_scene.swap(false, Ordering::Relaxed)
            && self.last_update.is_none_or(|time| time.elapsed() > OWN_PACE)
    }

    fn show(&mut self, layers: &mut Layers, waits: bool) -> Result<()> {
        self.follow_cameras(layers);
        let Some(scene) = self.scene(layers)? else { return Ok(()) };
        let mut mail = self.mailbox.lock();
        while waits && !mail.scenes.is_empty() && !self.cancel.is_set() {
            mail =
                self.mailbox.was_emptied.wait_timeout(mail, POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
        mail.scenes.push(scene);
        self.last_update = waits.then(Instant::now).or(self.last_update);
        Ok(())
    }
}
