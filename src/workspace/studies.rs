//! The questions about a tab's cells that are worked on beside it. Each kind has one at a time.

use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};

use super::tabs::Tabs;
use super::{Event, Study, StudyKind};
use crate::analysis::{
    self, Census, Identification, LONGEST_SEARCH, Limit, PlacementTrials, Preview, Sample,
};
use crate::document::{self, Document, DocumentId, Operation};
use crate::engine::Backend;
use crate::life::{Rect, Selection, Topology};
use crate::sim::{Moment, Replay, Snapshot};
use crate::task::{Control, Task, Version, locked};

/// What is known of one tab's study. Progress is a share of the work, while it is under way.
#[derive(Debug, PartialEq)]
pub struct StudyAnswer<T> {
    pub progress: Option<f32>,
    pub result: Option<Arc<T>>,
}

impl<T> Clone for StudyAnswer<T> {
    fn clone(&self) -> Self {
        Self { progress: self.progress, result: self.result.clone() }
    }
}

/// What is known of all studies of one tab.
#[derive(Clone, Debug, PartialEq)]
pub struct Answers {
    pub identity: StudyAnswer<Identification>,
    pub census: StudyAnswer<Census>,
    /// The share of the graph that is done, while it is being measured.
    pub graph: Option<f32>,
    pub preview: Option<Arc<Preview>>,
    pub placements: StudyAnswer<PlacementTrials>,
}

/// A task and its result, which hold only while the tab has the version that they were made for.
struct StudySlot<T> {
    version_of: fn(&Document) -> Version,
    /// The tab that the study is about, and its version then.
    subject: Option<(DocumentId, Version)>,
    task: Option<Task<T>>,
    result: Option<Arc<T>>,
}

impl<T: Send + 'static> StudySlot<T> {
    fn new(version_of: fn(&Document) -> Version) -> Self {
        Self { version_of, subject: None, task: None, result: None }
    }

    fn start(
        &mut self,
        name: &'static str,
        document: &Document,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Result<()> {
        self.task = Some(Task::spawn(name, work)?);
        self.result = None;
        self.subject = Some((document.id(), (self.version_of)(document)));
        Ok(())
    }

    fn clear(&mut self) {
        self.task = None;
        self.result = None;
    }

    fn is_about(&self, document: &Document) -> bool {
        self.subject == Some((document.id(), (self.version_of)(document)))
    }

    /// Whether its tab is still open, with the cells that it was made for.
    fn is_current(&self, tabs: &Tabs) -> bool {
        self.subject.is_some_and(|(tab, _)| tabs.get(tab).is_ok_and(|document| self.is_about(document)))
    }

    fn answer(&self, document: &Document) -> StudyAnswer<T> {
        if !self.is_about(document) {
            return StudyAnswer { progress: None, result: None };
        }
        StudyAnswer { progress: self.task.as_ref().map(Task::progress), result: self.result.clone() }
    }

    /// Takes the task's result, or drops both if their cells have changed. Returns whether the task is still under way.
    fn poll(&mut self, tabs: &Tabs, events: &mut Vec<Event>) -> bool {
        if !self.is_current(tabs) {
            self.clear();
        } else if let Some(outcome) = self.task.as_mut().and_then(Task::poll) {
            self.task = None;
            self.result = None;
            match outcome {
                Ok(result) => self.result = Some(Arc::new(result)),
                Err(error) => events.push(Event::error(&error)),
            }
        }
        self.task.is_some()
    }
}

/// The studies that are under way or done: at most one of each kind, whichever tab it is about.
///
/// Each runs as a task on a copy of the cells. Starting another of its kind drops it, and so does `poll` once no tab has
/// the cells that it was made for.
pub struct Studies {
    identity: StudySlot<Identification>,
    /// The identification goes to the clipboard when it is done.
    copies_apgcode: bool,
    census: StudySlot<Census>,
    preview: StudySlot<Preview>,
    graph: StudySlot<()>,
    /// The populations that the graph's task has measured and the window has not been sent yet.
    samples: Option<(DocumentId, Arc<Mutex<Vec<Sample>>>)>,
    placements: StudySlot<PlacementTrials>,
}

impl Default for Studies {
    fn default() -> Self {
        Self {
            identity: StudySlot::new(Document::version),
            copies_apgcode: false,
            census: StudySlot::new(Document::edition),
            preview: StudySlot::new(Document::version),
            graph: StudySlot::new(Document::edition),
            samples: None,
            placements: StudySlot::new(Document::version),
        }
    }
}

fn snapshot_of(document: &mut Document, selection: Option<Selection>) -> Result<Snapshot> {
    let universe = document.cells()?;
    let cells = document::read(universe, &selection.unwrap_or(Rect::EVERYWHERE.into()))?;
    Ok(Snapshot::of_cells(universe.rule().clone(), universe.generation(), cells))
}

impl Studies {
    pub fn start(&mut self, study: Study, document: &mut Document, backend: Backend) -> Result<()> {
        let copies_apgcode = matches!(study, Study::Apgcode(_));
        let longest =
            if let Study::IdentifyWithin(generations, _) = study { generations } else { LONGEST_SEARCH };
        match study {
            Study::Identify(selection) | Study::IdentifyWithin(_, selection) | Study::Apgcode(selection) => {
                self.copies_apgcode = copies_apgcode;
                // The answer is shown only while the cells stay as they are.
                document.pause();
                let start = snapshot_of(document, selection)?;
                let work = move |control: &Control| {
                    analysis::identify(&start, &Backend::default(), longest, control)
                };
                self.identity.start("identification", document, work)
            }
            Study::Census(selection) => {
                document.pause();
                let start = snapshot_of(document, selection)?;
                self.census
                    .start("census", document, move |control| analysis::census(&start, Limit::USUAL, control))
            }
            Study::Graph => {
                let history = document.history().context("this tab holds no cells")?;
                let changes = history.changes(Moment::default(), history.tip()).map(|(change, _)| change);
                let replay = Replay::new(history.start().clone(), changes);
                let samples = Arc::<Mutex<Vec<Sample>>>::default();
                self.samples = Some((document.id(), samples.clone()));
                self.graph.start("graph", document, move |control| {
                    analysis::measure(replay, &backend, &control.cancel, |sample, share| {
                        locked(&samples).push(sample);
                        control.set_progress(share);
                    })
                })
            }
            Study::Placements { piece, source, forms } => {
                let mut base = Document::of_snapshot(document.cells_without_piece(piece)?);
                self.placements.start("trial of placements", document, move |control| {
                    if let Some(source) = source {
                        base.edit(Operation::clearing(source))?;
                    }
                    analysis::try_placements(&base.present()?, &forms, control)
                })
            }
            Study::Preview { edit, hand, view, generations } => {
                self.start_preview(document, edit.map(|edit| *edit), hand, view, generations)
            }
        }
    }

    /// Too many cells, or an edit that would be refused, simply have no preview.
    fn start_preview(
        &mut self,
        document: &mut Document,
        edit: Option<Operation>,
        hand: Rect,
        view: Rect,
        generations: u64,
    ) -> Result<()> {
        const MAX_CELLS: u128 = 200_000;
        let universe = document.cells()?;
        let earlier = self.preview.result.take();
        let reach = generations as i64 * i64::from(universe.rule().transition.range());
        let is_few = Preview::follows_ships(universe.stats()?.population.0);
        let area = if universe.rule().topology == Topology::Unbounded && !is_few {
            view.grown(reach)
        } else {
            Rect::EVERYWHERE
        };
        self.preview.task = None;
        if universe.stats()?.population.0 > MAX_CELLS && (area.area() > 16.0 * MAX_CELLS as f64) {
            return Ok(());
        }
        let mut copy = Document::of_snapshot(snapshot_of(document, Some(area.into()))?);
        let is_same = self.preview.is_about(document);
        self.preview.start("preview", document, move |control| {
            if let Some(edit) = edit {
                let outcome = copy.edit(edit);
                if outcome.is_err() {
                    return Ok(Preview::default());
                }
            }
            Preview::of(&copy.cells()?.snapshot()?, generations, hand, &control.cancel)
        })?;
        // The earlier preview stays until the next is ready, or the picture would flicker.
        self.preview.result = earlier.filter(|_| is_same);
        Ok(())
    }

    pub fn stop(&mut self, kind: StudyKind) {
        match kind {
            StudyKind::Identify => self.identity.task = None,
            StudyKind::Census => self.census.clear(),
            StudyKind::Graph => self.graph.task = None,
            StudyKind::Placements => self.placements.clear(),
        }
    }

    pub fn answers(&self, document: &Document) -> Answers {
        Answers {
            identity: self.identity.answer(document),
            census: self.census.answer(document),
            graph: self.graph.answer(document).progress,
            preview: self.preview.answer(document).result,
            placements: self.placements.answer(document),
        }
    }

    /// Collects what has ended. Returns whether anything is still under way.
    pub fn poll(&mut self, tabs: &Tabs, events: &mut Vec<Event>) -> bool {
        let is_graph_current = self.graph.is_current(tabs);
        let are_busy = [
            self.identity.poll(tabs, events),
            self.census.poll(tabs, events),
            self.preview.poll(tabs, events),
            self.graph.poll(tabs, events),
            self.placements.poll(tabs, events),
        ];
        self.copy_apgcode(events);
        if !is_graph_current {
            self.samples = None;
        }
        self.send_samples(events);
        are_busy.contains(&true)
    }

    /// Copies the result of the identification once, if that was asked for.
    fn copy_apgcode(&mut self, events: &mut Vec<Event>) {
        let Some(found) = &self.identity.result else { return };
        if !self.copies_apgcode {
            return;
        }
        self.copies_apgcode = false;
        match &found.apgcode {
            Some(code) => {
                events.push(Event::Copied(code.clone()));
                events.push(Event::done("Copied the apgcode"));
            }
            None => events.push(Event::warning(
                "only still lifes, oscillators and spaceships of two-state rules have an apgcode",
            )),
        }
    }

    fn send_samples(&self, events: &mut Vec<Event>) {
        let Some((tab, samples)) = &self.samples else { return };
        let new_samples = std::mem::take(&mut *locked(samples));
        if !new_samples.is_empty() {
            events.push(Event::Populations(*tab, new_samples));
        }
    }
}
