//! The searches of soups, which belong to no tab.

mod stored;
mod subject;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use stored::SearchStore;
pub use subject::{SearchCommand, SearchFinds, SearchStatus, SearchSubject};

use super::Event;
use crate::analysis::{MachineShare, SearchTotals, SoupSearch, Soups};
use crate::engine::{Backend, EngineKind};
use crate::task::Task;

/// How often the status gets the totals of a running search.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);
/// A crash loses the soups of so long at most, and the search then runs the same ones again.
const SAVE_INTERVAL: Duration = Duration::from_secs(15);

/// One search for each rule and symmetry, of which one at most is running.
///
/// A search is read from disk when it is first shown. It is written when it is paused, and now and then while it runs.
pub struct Searches {
    store: SearchStore,
    /// Those that have been shown or run since the launch.
    known: Vec<SearchFinds>,
    /// The index in `known` of the one in the status.
    shown: Option<usize>,
    running: Option<RunningSearch>,
}

struct RunningSearch {
    /// Its index in `Searches::known`.
    index: usize,
    search: Arc<SoupSearch>,
    task: Task<EngineKind>,
    began: Instant,
    soups_at_start: u64,
    soups_per_second: u64,
    next_refresh: Instant,
    /// `None` once a save has failed, so that the user is told only once.
    next_save: Option<Instant>,
}

impl Searches {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { store: SearchStore(folder), known: Vec::new(), shown: None, running: None }
    }

    pub fn execute(&mut self, command: SearchCommand, backend: &Backend) -> Result<()> {
        match command {
            SearchCommand::Show(subject) => self.shown = Some(self.open(&subject)?),
            SearchCommand::Start(subject) => self.start(&subject, backend.clone())?,
            SearchCommand::Pause => self.pause()?,
            SearchCommand::Forget(subject) => {
                let index = self.open(&subject)?;
                self.running.take_if(|running| running.index == index);
                self.store.delete(&subject)?;
                self.known[index] = unstarted(&subject)?;
            }
        }
        Ok(())
    }

    /// The index of a search in `known`, which is read from disk if it is not there yet.
    fn open(&mut self, subject: &SearchSubject) -> Result<usize> {
        if let Some(index) = self.known.iter().position(|finds| SearchSubject::of(&finds.soups) == *subject) {
            return Ok(index);
        }
        self.known.push(match self.store.load(subject) {
            Ok(Some((soups, totals))) => SearchFinds { soups, totals: Arc::new(totals), fault: None },
            Ok(None) => unstarted(subject)?,
            Err(error) => SearchFinds { fault: Some(format!("{error:#}")), ..unstarted(subject)? },
        });
        Ok(self.known.len() - 1)
    }

    fn start(&mut self, subject: &SearchSubject, backend: Backend) -> Result<()> {
        let index = self.open(subject)?;
        if let Some(fault) = &self.known[index].fault {
            bail!("{fault}");
        }
        self.pause()?;
        let SearchFinds { soups, totals, .. } = &self.known[index];
        let search = Arc::new(SoupSearch::new(soups.clone(), SearchTotals::clone(totals)));
        let shared = search.clone();
        let task = Task::spawn("search of soups", move |control| {
            shared.run(u64::MAX, &backend, MachineShare::beside_window(), control)
        })?;
        let now = Instant::now();
        self.running = Some(RunningSearch {
            index,
            search,
            task,
            began: now,
            soups_at_start: totals.soups,
            soups_per_second: 0,
            next_refresh: now,
            next_save: Some(now + SAVE_INTERVAL),
        });
        Ok(())
    }

    /// Stops the running search, if there is one, and stores what it has found.
    pub fn pause(&mut self) -> Result<()> {
        let Some(running) = self.running.take() else { return Ok(()) };
        let finds = &mut self.known[running.index];
        finds.totals = Arc::new(running.search.totals().clone());
        self.store.save(&finds.soups, &finds.totals)
    }

    /// Takes the totals of the running search when that is due. Returns when to call again.
    pub fn tick(&mut self, now: Instant, events: &mut Vec<Event>) -> Option<Instant> {
        let running = self.running.as_mut()?;
        if let Some(outcome) = running.task.poll() {
            if let Err(error) = self.pause().and(outcome) {
                events.push(Event::error(&error));
            }
            return None;
        }
        if now < running.next_refresh {
            return Some(running.next_refresh);
        }
        let finds = &mut self.known[running.index];
        finds.totals = Arc::new(running.search.totals().clone());
        let new_soups = finds.totals.soups - running.soups_at_start;
        running.soups_per_second = (new_soups as f64 / running.began.elapsed().as_secs_f64()) as u64;
        running.next_refresh = now + REFRESH_INTERVAL;
        if running.next_save.is_some_and(|due| now >= due) {
            running.next_save = Some(now + SAVE_INTERVAL);
            if let Err(error) = self.store.save(&finds.soups, &finds.totals) {
                running.next_save = None;
                events.push(Event::error(&error));
            }
        }
        Some(running.next_refresh)
    }

    pub fn status(&self) -> SearchStatus {
        SearchStatus {
            shown: self.shown.map(|index| self.known[index].clone()),
            running: self
                .running
                .as_ref()
                .map(|running| (SearchSubject::of(&running.search.soups), running.soups_per_second)),
        }
    }
}

fn unstarted(subject: &SearchSubject) -> Result<SearchFinds> {
    let soups = Soups::new(&subject.rule, subject.symmetry, Soups::random_root())?;
    Ok(SearchFinds { soups, totals: Arc::default(), fault: None })
}
