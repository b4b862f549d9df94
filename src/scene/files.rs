//! Opening patterns into a scene, and saving them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::history::Change;
use super::questions::Waiting;
use super::{Event, Notice, Scene, Snapshot};
use crate::formats::{self, FileKind, PatternFile, Reading};
use crate::life::{Rect, Rule, Soup};

/// Where a pattern came from.
#[derive(Clone, Debug)]
pub struct Source {
    pub comments: Arc<[String]>,
    pub path: Option<PathBuf>,
    /// The form in which saving may replace that file.
    pub rewritable: Option<FileKind>,
    /// History's `last_edit` when the pattern was opened or saved. `None` if it is in no file of the user's.
    pub saved_edit: Option<u64>,
}

impl Default for Source {
    fn default() -> Self {
        Self { comments: Arc::default(), path: None, rewritable: None, saved_edit: Some(0) }
    }
}

impl Source {
    pub fn title(&self) -> String {
        let file =
            self.path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        file.or_else(|| PatternFile::name_in(&self.comments).map(str::to_owned)).unwrap_or_default()
    }
}

/// The start of a pattern's history.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    pub snapshot: Snapshot,
    pub source: Source,
}

impl Opening {
    pub fn of_document(PatternFile { cells, rule, generation, comments }: PatternFile) -> Self {
        Self {
            snapshot: Snapshot::of_cells(rule, generation, cells),
            source: Source { comments: comments.into(), ..Source::default() },
        }
    }

    pub fn of_soup(rule: Rule, soup: Option<Soup>) -> Result<Self> {
        if let Some(Soup { area, .. }) = soup {
            let ([width, height], fits) = (rule.topology.sides(), rule.topology.extent().encloses(area));
            ensure!(
                fits,
                "a soup of {}x{} does not fit the grid of {width}x{height}",
                area.width(),
                area.height()
            );
        }
        Ok(Self { snapshot: Snapshot::of_soup(rule, soup), source: Source::default() })
    }

    /// With the reader's warnings. `rule` replaces the file's.
    pub fn of_file(path: &Path, rule: Option<Rule>) -> Result<(Self, Vec<String>)> {
        let Reading { pattern: document, warnings, rewritable, .. } = formats::load(path, rule)?;
        let mut opening = Self::of_document(document);
        opening.source.path = Some(std::path::absolute(path)?);
        opening.source.rewritable = rewritable;
        Ok((opening, warnings))
    }

    /// What to look at first: the cells, with their grid unless they would be lost in it.
    pub fn sight(&self) -> Option<Rect> {
        let cells = self.snapshot.expected_stats().bounds;
        self.snapshot
            .rule
            .topology
            .grid()
            .filter(|grid| cells.is_none() || grid.width().max(grid.height()) <= 256)
            .or(cells)
    }
}

impl Scene {
    pub(super) fn replace(&mut self, opening: Opening, warnings: Vec<String>) -> Result<()> {
        self.leave(Waiting::Open(Box::new(opening), warnings))
    }

    pub(super) fn put_in_place(&mut self, opening: Opening, warnings: Vec<String>) -> Result<()> {
        let sight = opening.sight();
        // A new soup keeps running, since that is what soups are for.
        let is_soup = opening.snapshot.soup.is_some();
        self.change(Change::Open(opening), None)?;
        if !is_soup || self.is_hurrying() {
            self.rest();
        }
        self.events.push(Event::Replaced(sight));
        self.warn(warnings);
        Ok(())
    }

    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        if self.open_picture_file(path)? {
            return Ok(());
        }
        let (opening, warnings) = Opening::of_file(path, None)?;
        let used = opening.source.path.clone();
        self.replace(opening, warnings)?;
        self.events.extend(used.map(Event::UsedFile));
        Ok(())
    }

    pub(super) fn open_text(&mut self, text: &str) -> Result<()> {
        let reading = formats::read(text.as_bytes(), None).context("the clipboard holds no pattern")?;
        self.replace(Opening::of_document(reading.pattern), reading.warnings)
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let source = self.record.history.source();
        match source.path.clone().zip(source.rewritable) {
            Some((path, kind)) => self.write(path, kind)?,
            None => self.events.push(Event::NeedsPath),
        }
        Ok(())
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Result<()> {
        let waiting = self.waiting.take();
        self.write(std::path::absolute(path)?, FileKind::of_path(path)?)?;
        waiting.map_or(Ok(()), |waiting| self.go_on(waiting))
    }

    fn write(&mut self, path: PathBuf, kind: FileKind) -> Result<()> {
        let comments = self.record.history.source().comments.to_vec();
        let warnings = formats::save(&self.universe().document(comments)?, &path, kind)?;
        self.nothing_to_keep();
        let (last_edit, source) = (self.record.history.last_edit(), self.record.history.source());
        (source.path, source.rewritable, source.saved_edit) =
            (Some(path.clone()), Some(kind), Some(last_edit));
        self.events.extend([
            Event::Notice(Notice::Done(format!("Saved {}", source.title()))),
            Event::UsedFile(path),
        ]);
        self.warn(warnings);
        Ok(())
    }
}
