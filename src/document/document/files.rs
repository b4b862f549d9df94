//! A document and its file: opening, saving, and knowing what is not saved.

use std::path::Path;

use anyhow::{Context as _, Result};

use super::{Document, Opened};
use crate::document::saved_state::{SavedState, keys_of};
use crate::document::{Content, FileLink, Loss, Operation, Photo, SaveFormat, is_project, project};
use crate::formats::{self, FileKind, Format, PatternFile};
use crate::life::{Generation, Rule, Topology};
use crate::media;
use crate::render::motion;
use crate::sim::{History, Snapshot};

impl Document {
    /// Reads a project, a pattern or a photo. `rule` replaces the file's.
    pub fn open(path: &Path, rule: Option<Rule>) -> Result<Opened> {
        // The file is stamped first, so that a change during the reading is noticed later.
        let mut file = FileLink::new(path)?;
        let mut opened = if is_project(path) {
            let (copy, warnings) = project::load(path)?;
            let mut opened = Opened { document: Self::of_copy(copy), warnings };
            if let Some(rule) = rule {
                let warning = opened.document.edit(Operation::SetRule(rule))?;
                opened.warnings.extend(warning);
            }
            opened
        } else if media::holds_pictures(path) {
            Self::of_photo(Photo::open(path)?, None).into()
        } else {
            let reading = formats::load(path, rule.clone())?;
            file.rewritable = reading.rewritable;
            file.generation = reading.pattern.generation;
            file.needs_rule_file =
                reading.pattern.rule.transition.table().is_some_and(|table| table.path.is_some());
            file.rule = rule;
            Opened { warnings: reading.warnings.clone(), document: Self::of_reading(reading) }
        };
        opened.document.file = Some(file);
        Ok(opened)
    }

    /// Reads the file again into a new document with the same view. A project brings its own look.
    pub fn reopen(&self) -> Result<Opened> {
        let file = self.file.as_ref().context("this tab has no file")?;
        let mut opened = Self::open(&file.path, file.rule.clone())?;
        let styled = if self.is_project() { &opened.document.view } else { &self.view };
        let mut view = self.view.clone();
        view.take_style_of(styled);
        opened.document.set_view(view);
        Ok(opened)
    }

    /// Reads the file, if that is still to be done. Returns the reader's warnings.
    pub fn read(&mut self) -> Result<Vec<String>> {
        if !matches!(self.content, Content::Unread) {
            return Ok(Vec::new());
        }
        let Opened { document, warnings } = self.reopen()?;
        *self = Self { id: self.id, view_serial: self.view_serial, ..document };
        Ok(warnings)
    }

    /// Becomes what `reopen` gave, in one step that undo takes back. Both must hold cells.
    pub fn reload(&mut self, reopened: Self) -> Result<()> {
        let timeline =
            reopened.simulation().context("the file holds no cells")?.timeline().copy(self.lead_in());
        // A tab with no cells must be refused before the step is begun.
        self.simulation_mut()?;
        self.begin_whole_step();
        self.simulation_mut()?.restart_as(timeline);
        if reopened.is_project() {
            self.view.take_style_of(&reopened.view);
            self.follow_pace();
            self.recording = reopened.recording;
            self.saved = reopened.saved;
        }
        self.file = reopened.file;
        self.name = reopened.name;
        self.comments = reopened.comments;
        self.has_lost_file = false;
        self.extend_whole_step();
        Ok(())
    }

    pub fn file(&self) -> Option<&FileLink> {
        self.file.as_ref()
    }

    pub fn is_project(&self) -> bool {
        self.file.as_ref().is_some_and(|file| is_project(&file.path))
    }

    /// The format in which a save may replace its file, if there is one.
    pub fn own_format(&self) -> Option<SaveFormat> {
        if self.is_project() {
            return Some(SaveFormat::Project);
        }
        self.file.as_ref()?.rewritable.map(SaveFormat::Pattern)
    }

    /// Unlinks the document from a file that is about to go away. Its cells then count as unsaved.
    pub fn forget_file(&mut self) {
        self.name = self.title();
        self.file = None;
        self.mark_cells_unsaved();
    }

    /// Whether closing it would lose work.
    pub fn is_dirty(&self) -> bool {
        self.has_unsaved_edits() || self.has_unsaved_style() || self.has_lost_file
    }

    /// Whether its cells differ from those on disk by more than running. Without a file, trying rules is no edit.
    pub fn has_unsaved_edits(&self) -> bool {
        self.history().is_some_and(History::is_unsaved) && (self.file.is_some() || self.has_drawing())
    }

    /// Whether the look or the recording holds work that is in no file.
    pub(super) fn has_unsaved_style(&self) -> bool {
        let differs =
            |saved: &SavedState| saved.differs_from(&self.view, self.recording.as_ref(), self.is_project());
        self.saved.as_ref().is_none_or(differs)
    }

    /// Whether its look has keys that the other's lacks.
    pub fn has_keys_beyond(&self, other: &Self) -> bool {
        let ours = &self.view.look;
        let theirs = &other.view.look;
        let has_new_looks = ours.later_looks.len() > theirs.later_looks.len();
        has_new_looks
            || keys_of(ours).any(|our_keys| keys_of(theirs).all(|their_keys| their_keys != our_keys))
    }

    /// Notes whether its file is still there. If it is not, the document is the only copy.
    pub fn look_for_file(&mut self) {
        let is_read = !matches!(self.content, Content::Unread);
        // A film is played from its file, so without that there is nothing to keep.
        let is_film = self.photo().is_some_and(|photo| photo.film.is_some()) && !self.is_project();
        let is_gone = |file: &FileLink| file.stamp.is_some() && !file.path.exists();
        self.has_lost_file = is_read && !is_film && self.file.as_ref().is_some_and(is_gone);
    }

    /// Whether another program has changed its file, while there is no work here that a reload would replace.
    pub fn has_newer_file(&self) -> bool {
        !matches!(self.content, Content::Unread)
            && !self.is_dirty()
            && self.file.as_ref().is_some_and(FileLink::has_changed)
    }

    /// The file of a project's film, while it cannot be found.
    pub fn missing_video(&self) -> Option<&Path> {
        self.missing_video.as_ref().map(|link| link.path.as_path())
    }

    /// Takes this file for the film that could not be found.
    pub fn find_video(&mut self, path: &Path) -> Result<()> {
        let (Some(link), Content::Photo(photo)) = (&self.missing_video, &mut self.content) else {
            anyhow::bail!("this tab is not missing a film");
        };
        *photo = link.open(path, photo)?;
        self.missing_video = None;
        self.saved = None;
        Ok(())
    }

    /// The present cells, or those of another generation on the timeline, as a file holds them.
    pub fn pattern(&mut self, generation: Option<Generation>) -> Result<PatternFile> {
        let comments = self.comments().to_vec();
        let timeline = self.simulation_mut()?.timeline_mut();
        let Snapshot { cells, rule, generation, .. } = match generation {
            Some(generation) => {
                let moment =
                    timeline.history().find(generation).context("that generation is not on the timeline")?;
                timeline.replay_to(moment, 0).outcome(timeline.backend())?
            }
            None => timeline.present()?.snapshot()?,
        };
        Ok(PatternFile { cells, rule, generation, comments })
    }

    /// What a pattern file of this kind would drop, and the user has not yet agreed to lose.
    pub fn losses_in(&self, kind: FileKind) -> Vec<Loss> {
        let Some(rule) = self.rule() else { return Vec::new() };
        let is_bare = kind.format == Format::Plaintext;
        let mut losses = Vec::new();
        if is_bare && rule.transition != Rule::default().transition {
            losses.push(Loss::Rule);
        }
        if is_bare && rule.topology != Topology::Unbounded {
            losses.push(Loss::Grid);
        }
        if self.is_project() && self.saved.as_ref().is_none_or(|saved| !saved.has_look_of(&self.view)) {
            losses.push(Loss::Look);
        }
        if motion::keyframe_count(&self.view.look) > 0 {
            losses.push(Loss::Keys);
        }
        if self.recording.is_some() {
            losses.push(Loss::Recording);
        }
        losses.retain(|loss| !self.accepted_losses.contains(loss));
        losses
    }

    pub fn accept_losses_in(&mut self, kind: FileKind) {
        let losses = self.losses_in(kind);
        self.accepted_losses.extend(losses);
    }

    /// Writes the document to `path`, and makes that its file. A pattern file gets what `pattern` gives. Returns
    /// warnings.
    pub fn save(
        &mut self,
        path: &Path,
        format: SaveFormat,
        generation: Option<Generation>,
    ) -> Result<Vec<String>> {
        self.catch_up();
        let warnings = match format {
            SaveFormat::Project => self.save_project(path)?,
            SaveFormat::Pattern(kind) => self.save_pattern(path, kind, generation)?,
        };
        self.saved = Some(SavedState::new(&self.view, self.recording.as_ref()));
        self.has_lost_file = false;
        Ok(warnings)
    }

    fn save_project(&mut self, path: &Path) -> Result<Vec<String>> {
        if let Err(error) = self.checkpoint_if_due() {
            log::info!("the project will replay its run when it is opened: {error:#}");
        }
        let warnings = project::save(self.copy(), path)?;
        self.file = Some(FileLink::new(path)?);
        if let Some(timeline) = self.timeline_mut() {
            timeline.mark_saved(timeline.history().tip());
        }
        Ok(warnings)
    }

    fn save_pattern(
        &mut self,
        path: &Path,
        kind: FileKind,
        generation: Option<Generation>,
    ) -> Result<Vec<String>> {
        let pattern = self.pattern(generation)?;
        let warnings = formats::save(&pattern, path, kind)?;
        self.file =
            Some(FileLink { rewritable: Some(kind), generation: pattern.generation, ..FileLink::new(path)? });
        let timeline = self.simulation_mut()?.timeline_mut();
        let history = timeline.history();
        let saved = generation.and_then(|generation| history.find(generation)).unwrap_or(history.now());
        timeline.mark_saved(saved);
        Ok(warnings)
    }
}
