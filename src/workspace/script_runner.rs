//! The script that runs beside the tabs.
//!
//! It works on forks of the documents, on a thread of its own. The tabs adopt those as they change, so the picture
//! is live, and a script that never yields holds nothing up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};

use super::budget::Budget;
use super::script_tabs::ScriptTabs;
use super::tabs::Tabs;
use super::task_backend::with_own_queue;
use super::window_host::{Mailbox, WindowHost};
use super::{Command, Event, Reach, ScriptCommand, ScriptEvent, TabCommand, ViewUpdate};
use crate::config::SettingsStore;
use crate::document::{Document, DocumentId, Grouping, ViewChange};
use crate::script::{self, Answer, Ending, Folders, Input, Layers, Message, ScriptSetup, Source};
use crate::task::{Task, Throttle};

/// How often the mailbox is emptied. This paces a script that updates the picture at every step.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// A script that has not ended so long after it was stopped is left behind.
const STOP_TIMEOUT: Duration = Duration::from_secs(2);
const MIN_SCENE_INTERVAL: Duration = Duration::from_millis(33);
/// Keeping the picture live must not slow the script much.
const SCENE_THROTTLE: Throttle = Throttle::one_part_in(20).at_most_every(MIN_SCENE_INTERVAL);

struct RunningScript {
    task: Task<()>,
    /// How the script ended. It comes before the task has removed the script's temporary files, which a busy disk can
    /// hold up for seconds.
    ending: Receiver<Ending>,
    mailbox: Arc<Mailbox>,
    /// `None` once the script has been told to stop.
    answers: Option<Sender<Answer>>,
    tabs: ScriptTabs,
    takes_events: bool,
    next_scene: Instant,
    stopped_at: Option<Instant>,
}

/// Starts and stops the one script that may run, and carries its mail.
///
/// Every command passes through `intercept` first, which keeps the user from changing the tabs under a script. `tick`
/// applies what the script has done since the last call.
pub struct ScriptRunner {
    /// The folders for scripts' data and for rules. Without them no script can run.
    folders: Option<(PathBuf, PathBuf)>,
    running: Option<RunningScript>,
    /// The newest input from the window, kept for a script that starts later.
    input: Input,
}

impl ScriptRunner {
    pub fn new(data: Option<PathBuf>, rules: Option<PathBuf>) -> Self {
        Self { folders: data.zip(rules), running: None, input: Input::default() }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Returns the command unless it was for the script. One that would change the tabs under it is refused.
    pub fn intercept(
        &mut self,
        command: Command,
        tabs: &mut Tabs,
        budget: &Budget,
        events: &mut Vec<Event>,
    ) -> Result<Option<Command>> {
        match (command, &mut self.running) {
            (Command::Script(ScriptCommand::Input(input)), running) => {
                self.input = input;
                if let Some(running) = running {
                    running.mailbox.lock().input = input;
                }
            }
            (Command::Script(ScriptCommand::Run(source)), None) => {
                self.start(source, tabs, budget, events)?
            }
            (Command::Script(_), None) => {}
            (command, None) => return Ok(Some(command)),
            (Command::Script(ScriptCommand::Stop), Some(running)) => running.stop(),
            (Command::Script(ScriptCommand::Answer(answer)), Some(running)) => {
                if let Some(answers) = &running.answers {
                    drop(answers.send(answer));
                }
            }
            (Command::Script(ScriptCommand::Event(event)), Some(running)) => running.mailbox.add_event(event),
            (Command::Open(path), Some(running)) if running.takes_events => {
                running.mailbox.add_event(format!("file {}", std::path::absolute(path)?.display()))
            }
            (Command::Tab(id, TabCommand::ChangeView(update)), Some(running)) => {
                let update = running.share_view(id, update);
                return Ok(Some(Command::Tab(id, TabCommand::ChangeView(update))));
            }
            (command, Some(_)) => {
                ensure!(command.reach() < Reach::Changing, "a script is running; press Esc to stop it first");
                return Ok(Some(command));
            }
        }
        Ok(None)
    }

    fn start(
        &mut self,
        source: Source,
        tabs: &mut Tabs,
        budget: &Budget,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let (data, rules) = self.folders.clone().context("scripts need a home folder")?;
        let backend = with_own_queue(budget.backend())?;
        if tabs.active().photo().is_some() {
            let mut empty = Document::of_soup(tabs.last_rule(), None)?;
            budget.configure(&mut empty);
            tabs.insert_after(tabs.active_id(), empty)?;
        }
        let (script_tabs, forks, current) = ScriptTabs::new(tabs);
        let mailbox = Arc::new(Mailbox::default());
        mailbox.lock().input = self.input;
        let (answers, inbox) = mpsc::channel();
        let (report_ending, ending) = mpsc::channel();
        events.push(Event::Script(ScriptEvent::Started(source.name())));
        let theirs = mailbox.clone();
        let task = Task::spawn("script", move |control| {
            let cancel = control.cancel.clone();
            let layers = Layers::new(forks, current, backend, cancel.clone())?;
            let host = WindowHost::new(theirs, inbox, &layers, cancel.clone());
            let folders = Folders { data, rules, patterns: SettingsStore::usual().library_folders() };
            let setup = ScriptSetup { layers, folders, is_trusted: false, cancel };
            script::run(&source, setup, Box::new(host), |ending, layers, host| {
                let waits = false;
                host.show(layers, waits)?;
                // Nobody listens to a script that was left behind.
                drop(report_ending.send(ending));
                anyhow::Ok(())
            })
        })?;
        self.running = Some(RunningScript {
            task,
            ending,
            mailbox,
            answers: Some(answers),
            tabs: script_tabs,
            takes_events: false,
            next_scene: Instant::now() + MIN_SCENE_INTERVAL,
            stopped_at: None,
        });
        Ok(())
    }

    /// Returns when to come again, and whether the tabs have changed.
    pub fn tick(
        &mut self,
        tabs: &mut Tabs,
        budget: &Budget,
        events: &mut Vec<Event>,
    ) -> (Option<Instant>, bool) {
        let Some(running) = &mut self.running else { return (None, false) };
        // Asked first, so that the mail of a script that has ended is complete.
        let ending = running.ending();
        let has_changed = running.collect(tabs, budget, events);
        let fault = match ending {
            None => return (Some(Instant::now() + POLL_INTERVAL), has_changed),
            Some(Ending::Finished) => None,
            Some(Ending::Stopped) => {
                events.push(Event::Script(ScriptEvent::Said(Message::Status("Stopped.".to_owned()))));
                None
            }
            Some(Ending::Failed(error)) => Some(error),
        };
        events.push(Event::Script(ScriptEvent::Ended(fault.map(|error| format!("{error:#}")))));
        self.running = None;
        (None, has_changed)
    }

    /// Stops the script, and waits for its last changes.
    pub fn finish(&mut self, tabs: &mut Tabs, budget: &Budget, events: &mut Vec<Event>) {
        if let Some(running) = &mut self.running {
            running.stop();
        }
        loop {
            self.tick(tabs, budget, events);
            if !self.is_running() {
                break;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

impl RunningScript {
    /// How the script ended, once its task is over or is no longer waited for.
    fn ending(&mut self) -> Option<Ending> {
        let is_stuck = self.stopped_at.is_some_and(|time| time.elapsed() > STOP_TIMEOUT);
        match self.task.poll() {
            None if !is_stuck => None,
            Some(Err(error)) => Some(Ending::Failed(error)),
            None | Some(Ok(())) => Some(self.ending.try_recv().unwrap_or_else(|_| {
                Ending::Failed(anyhow!("the script did not answer, so its last changes are missing"))
            })),
        }
    }

    fn stop(&mut self) {
        self.task.cancel();
        // Hanging up cancels any prompt, now or later.
        self.answers = None;
        self.stopped_at.get_or_insert_with(Instant::now);
    }

    /// Tells the script where the user has moved the camera, and returns what the tab is to take of the update. The
    /// selection is the script's meanwhile, and a change of look is part of the script's step.
    fn share_view(&self, id: DocumentId, mut update: ViewUpdate) -> ViewUpdate {
        for change in &update.changes {
            if let ViewChange::Camera(camera) = change
                && let Some(key) = self.tabs.layer_of(id)
            {
                self.mailbox.lock().cameras.insert(key, *camera);
            }
        }
        update.changes.retain(|change| !matches!(change, ViewChange::Selection(_)));
        ViewUpdate { grouping: Grouping::SameStep, ..update }
    }

    /// Applies the scenes in the mailbox and passes on its news. Returns whether the tabs have changed.
    fn collect(&mut self, tabs: &mut Tabs, budget: &Budget, events: &mut Vec<Event>) -> bool {
        let start = Instant::now();
        let (scenes, news) = self.mailbox.take_all();
        let has_changed = !scenes.is_empty();
        let mut cost = Duration::ZERO;
        for scene in scenes {
            cost += scene.cost;
            if let Err(error) = self.tabs.show(scene, tabs, budget, events) {
                events.push(Event::error(&error));
            }
        }
        if has_changed {
            self.next_scene = Instant::now() + SCENE_THROTTLE.period(cost + start.elapsed());
        } else if start >= self.next_scene {
            self.mailbox.ask_for_scene();
            self.next_scene = start + MIN_SCENE_INTERVAL;
        }
        for news in news {
            if let ScriptEvent::TakesEvents(takes) = news {
                self.takes_events = takes;
            }
            events.push(Event::Script(news));
        }
        has_changed
    }
}
