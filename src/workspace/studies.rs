//! The questions about a tab's cells that are worked on beside it. Each kind has one at a time.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context as _, Result};

use super::tabs::Tabs;
use super::{Event, Study, StudyKind};
use crate::analysis::{
    self, Census, Findings, Identification, LONGEST_SEARCH, Limit, Preview, Sample, SoupRecipe,
};
use crate::document::{self, Document, DocumentId, Operation};
use crate::engine::Backend;
use crate::life::{Rect, Selection, Topology};
use crate::sim::{Moment, Replay, Snapshot};
use crate::task::{Control, Task, Version};

/// What is known of one tab's study. Progress is a share of the work, while it is under way.
#[derive(Debug, PartialEq)]
pub struct Answer<T> {
    pub progress: Option<f32>,
    pub result: Option<Arc<T>>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        Self { progress: self.progress, result: self.result.clone() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answers {
    pub identity: Answer<Identification>,
    pub census: Answer<Census>,
    pub graph: Option<f32>,
    pub preview: Option<Arc<Preview>>,
}

/// A task and its result, which hold only while the tab has the version that they were made for.
struct Slot<T> {
    version_of: fn(&Document) -> Version,
    version: Option<Version>,
    task: Option<Task<T>>,
    result: Option<Arc<T>>,
}

impl<T: Send + 'static> Slot<T> {
    fn new(version_of: fn(&Document) -> Version) -> Self {
        Self { version_of, version: None, task: None, result: None }
    }

    fn start(
        &mut self,
        name: &'static str,
        document: &Document,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Result<()> {
        (self.task, self.result) = (Some(Task::spawn(name, work)?), None);
        self.version = Some((self.version_of)(document));
        Ok(())
    }

    fn is_about(&self, document: &Document) -> bool {
        self.version == Some((self.version_of)(document))
    }

    fn answer(&self, document: &Document) -> Answer<T> {
        let this = Some(self).filter(|_| self.is_about(document));
        Answer {
            progress: this.and_then(|this| this.task.as_ref()).map(Task::progress),
            result: this.and_then(|this| this.result.clone()),
        }
    }

    /// Returns whether it is still under way.
    fn poll(&mut self, tabs: &Tabs, events: &mut Vec<Event>) -> bool {
        if !tabs.all().iter().any(|document| self.is_about(document)) {
            (self.task, self.result) = (None, None);
        } else if let Some(outcome) = self.task.as_mut().and_then(Task::poll) {
            self.task = None;
            self.result = outcome.map_err(|error| events.push(Event::error(&error))).ok().map(Arc::new);
        }
        self.task.is_some()
    }
}

/// The soups that are being explored belong to no tab.
#[derive(Clone, Debug, PartialEq)]
pub struct Exploration {
    pub recipe: SoupRecipe,
    pub findings: Findings,
    pub is_running: bool,
}

pub struct Studies {
    identity: Slot<Identification>,
    copies_apgcode: bool,
    census: Slot<Census>,
    preview: Slot<Preview>,
    graph: Slot<()>,
    /// Measured, and not yet told.
    samples: Option<(DocumentId, Arc<Mutex<Vec<Sample>>>)>,
    explorer: Option<Task<()>>,
    findings: Option<(SoupRecipe, Arc<Mutex<Findings>>)>,
}

impl Default for Studies {
    fn default() -> Self {
        let (identity, preview) = (Slot::new(Document::version), Slot::new(Document::version));
        let (census, graph) = (Slot::new(Document::edition), Slot::new(Document::edition));
        Self {
            identity,
            copies_apgcode: false,
            census,
            preview,
            graph,
            samples: None,
            explorer: None,
            findings: None,
        }
    }
}

fn locked<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn part_of(document: &mut Document, selection: Option<Selection>) -> Result<Snapshot> {
    let universe = document.cells()?;
    let cells = document::read(universe, &selection.unwrap_or(Rect::EVERYWHERE.into()))?;
    Ok(Snapshot::of_cells(universe.rule().clone(), universe.generation(), cells))
}

impl Studies {
    pub fn start(&mut self, study: Study, document: &mut Document, backend: Backend) -> Result<()> {
        let copies_apgcode = matches!(study, Study::Apgcode(_));
        match study {
            Study::Identify(selection) | Study::Apgcode(selection) => {
                self.copies_apgcode = copies_apgcode;
                // The answer is shown only while the cells stay as they are.
                document.pause();
                let start = part_of(document, selection)?;
                let work = move |control: &Control| {
                    analysis::identify(&start, &Backend::default(), LONGEST_SEARCH, control)
                };
                self.identity.start("identification", document, work)
            }
            Study::Census(selection) => {
                document.pause();
                let start = part_of(document, selection)?;
                self.census
                    .start("census", document, move |control| analysis::census(&start, Limit::USUAL, control))
            }
            Study::Graph => {
                let history = document.history().context("this tab holds no cells")?;
                let changes = history.changes(Moment::default(), history.tip()).map(|(change, _)| change);
                let (replay, samples) =
                    (Replay::new(history.start().clone(), changes), Arc::<Mutex<Vec<Sample>>>::default());
                self.samples = Some((document.id(), samples.clone()));
                self.graph.start("graph", document, move |control| {
                    analysis::measure(replay, &backend, &control.cancel, |sample, share| {
                        locked(&samples).push(sample);
                        control.set_progress(share);
                    })
                })
            }
            Study::Explore(recipe) => {
                Document::of_soup(recipe.rule.clone(), Some(recipe.soup))?;
                let findings = Arc::<Mutex<Findings>>::default();
                self.findings = Some((recipe.clone(), findings.clone()));
                self.explorer = Some(Task::spawn("search of soups", move |control| {
                    analysis::explore(&recipe, control, &findings)
                })?);
                Ok(())
            }
            Study::Preview { edit, view, generations } => {
                self.start_preview(document, edit.map(|edit| *edit), view, generations)
            }
        }
    }

    /// Too many cells, or an edit that would be refused, simply have no preview.
    fn start_preview(
        &mut self,
        document: &mut Document,
        edit: Option<Operation>,
        view: Rect,
        generations: u64,
    ) -> Result<()> {
        const MOST_CELLS: u128 = 200_000;
        let (universe, earlier) = (document.cells()?, self.preview.result.take());
        let reach = generations as i64 * i64::from(universe.rule().transition.range());
        let area = if universe.rule().topology == Topology::Unbounded {
            view.grown(reach)
        } else {
            Rect::EVERYWHERE
        };
        self.preview.task = None;
        if universe.stats()?.population.0 > MOST_CELLS && (area.area() > 16.0 * MOST_CELLS as f64) {
            return Ok(());
        }
        let (mut copy, is_same) =
            (Document::of_snapshot(part_of(document, Some(area.into()))?), self.preview.is_about(document));
        self.preview.start("preview", document, move |control| {
            match edit.map(|edit| copy.edit(edit)).transpose() {
                Ok(_) => Preview::of(&copy.cells()?.snapshot()?, generations, &control.cancel),
                Err(_) => Ok(Preview::default()),
            }
        })?;
        // It stays until the next is ready, or it would flicker.
        self.preview.result = earlier.filter(|_| is_same);
        Ok(())
    }

    pub fn stop(&mut self, kind: StudyKind) {
        match kind {
            StudyKind::Identify => self.identity.task = None,
            StudyKind::Census => (self.census.task, self.census.result) = (None, None),
            StudyKind::Graph => self.graph.task = None,
            StudyKind::Explore if self.explorer.take().is_none() => self.findings = None,
            StudyKind::Explore => {}
        }
    }

    pub fn answers(&self, document: &Document) -> Answers {
        Answers {
            identity: self.identity.answer(document),
            census: self.census.answer(document),
            graph: self.graph.answer(document).progress,
            preview: self.preview.answer(document).result,
        }
    }

    pub fn exploration(&self) -> Option<Exploration> {
        let (recipe, findings) = self.findings.as_ref()?;
        Some(Exploration {
            recipe: recipe.clone(),
            findings: locked(findings).clone(),
            is_running: self.explorer.is_some(),
        })
    }

    /// Collects what has ended. Returns whether anything is still under way.
    pub fn poll(&mut self, tabs: &Tabs, events: &mut Vec<Event>) -> bool {
        let is_graph_current = tabs.all().iter().any(|document| self.graph.is_about(document));
        let are_busy = [
            self.identity.poll(tabs, events),
            self.census.poll(tabs, events),
            self.preview.poll(tabs, events),
            self.graph.poll(tabs, events),
        ];
        if let Some(found) =
            self.identity.result.as_ref().filter(|_| std::mem::take(&mut self.copies_apgcode))
        {
            events.extend(match &found.apgcode {
                Some(code) => vec![Event::Copied(code.clone()), Event::done("Copied the apgcode")],
                None => vec![Event::warning(
                    "only still lifes, oscillators and spaceships of two-state rules have an apgcode",
                )],
            });
        }
        self.samples.take_if(|_| !is_graph_current);
        let new = self.samples.as_ref().map(|(tab, samples)| (*tab, std::mem::take(&mut *locked(samples))));
        events.extend(
            new.filter(|(_, samples)| !samples.is_empty())
                .map(|(tab, samples)| Event::Populations(tab, samples)),
        );
        if let Some(outcome) = self.explorer.as_mut().and_then(Task::poll) {
            self.explorer = None;
            if let Err(error) = outcome {
                self.findings = None;
                events.push(Event::error(&error));
            }
        }
        are_busy.contains(&true) || self.explorer.is_some()
    }
}
