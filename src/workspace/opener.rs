//! Every way by which something becomes a tab. What fails to open leaves the tabs as they were.

use std::path::Path;

use anyhow::{Context as _, Result};

use super::budget::Budget;
use super::paste_namer::pasted_name;
use super::tabs::Tabs;
use super::{Event, questions};
use crate::document::{Content, Document, DocumentId, Opened, is_project};
use crate::formats::{self, NoPattern, SeveralPatterns};
use crate::life::{Soup, SoupSymmetry};
use crate::media;
use crate::render::stack::{opening_look, with_usual_stages};
use crate::render::{Look, Seeding};
use crate::script::is_script;

const PHOTO_TRAIL_STEPS: f32 = 200.0;

/// Borrows the parts of a workspace that opening needs, for the length of one command.
pub struct Opener<'a> {
    tabs: &'a mut Tabs,
    budget: &'a Budget,
    events: &'a mut Vec<Event>,
}

impl<'a> Opener<'a> {
    pub fn new(tabs: &'a mut Tabs, budget: &'a Budget, events: &'a mut Vec<Event>) -> Self {
        Self { tabs, budget, events }
    }

    pub fn open(&mut self, Opened { document, warnings }: Opened) -> Result<()> {
        let mut document = self.prepare(document)?;
        self.events.extend(document.follow_viewer_script().map(Event::warning));
        if let Some(file) = document.file() {
            self.events.push(Event::UsedFile(file.path.clone()));
        }
        self.events.extend(warnings.into_iter().map(Event::warning));
        self.tabs.open(document);
        Ok(())
    }

    /// Opens a file of any kind. A script, alone or in a zip, is only offered, and never run unasked.
    pub fn open_file(&mut self, path: &Path) -> Result<()> {
        if is_script(path) {
            self.events.push(Event::Question(questions::script(std::path::absolute(path)?)));
            return Ok(());
        }
        let scripts = if is_project(path) { Vec::new() } else { formats::scripts_in(path) };
        let outcome = self.open_content(path);
        if scripts.is_empty() {
            return outcome;
        }
        // A zip with scripts offers them together with any patterns that are still to be chosen from.
        let mut names = match outcome {
            Err(error) if !error.is::<NoPattern>() => error.downcast::<SeveralPatterns>()?.names,
            _ => Vec::new(),
        };
        names.extend(scripts);
        if let [only] = &names[..] {
            return self.open_file(&path.join(only.trim_start_matches('/')));
        }
        self.events.push(Event::Choice(SeveralPatterns { zip: path.to_owned(), names }));
        Ok(())
    }

    /// Opens anything but a script. A file that has a tab already is shown there.
    fn open_content(&mut self, path: &Path) -> Result<()> {
        if let Some(document) = self.tabs.find_file(path) {
            let id = document.id();
            if document.has_newer_file() {
                self.reload(id)?;
            }
            self.events.push(Event::UsedFile(std::path::absolute(path)?));
            // Reloading a photo replaces its tab with a new one.
            let id = self.tabs.find_file(path).map_or(id, Document::id);
            return self.tabs.activate(id);
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            _ if media::holds_pictures(path) => self.open(Document::open(path, None)?),
            "toml" => self.open_look(path),
            "gpl" | "hex" | "pal" | "act" => self.open_palette(None, path),
            "cube" => self.open_cube(None, path),
            "cl" => self.open_kernel(None, path).map(drop),
            _ => self.open(Document::open(path, None)?),
        }
    }

    pub fn open_soup(&mut self, soup: Soup, symmetry: SoupSymmetry, runs: bool) -> Result<()> {
        let active = self.tabs.active();
        let is_spare = active.is_spare();
        let runs = runs || active.simulation().is_some_and(|simulation| simulation.is_running());
        let document = Document::of_symmetric_soup(active.rule().unwrap_or_default(), soup, symmetry)?;
        let mut document = self.prepare(document)?;
        if runs {
            document.run();
        }
        if is_spare {
            return self.tabs.replace(self.tabs.active_id(), document);
        }
        self.tabs.open(document);
        Ok(())
    }

    pub fn duplicate(&mut self, id: DocumentId) -> Result<()> {
        self.read(id)?;
        let mut copy = self.tabs.get_mut(id)?.duplicate()?;
        self.budget.configure_and_wake(&mut copy, self.tabs)?;
        self.tabs.insert_after(id, copy)
    }

    /// Cells are reloaded in a step that undo takes back. A photo has nothing to lose by it.
    pub fn reload(&mut self, id: DocumentId) -> Result<()> {
        let old = self.tabs.get_mut(id)?;
        let Opened { mut document, warnings } = old.reopen()?;
        if old.history().is_some() && document.history().is_some() {
            old.reload(document)?;
        } else {
            self.budget.configure_and_wake(&mut document, self.tabs)?;
            self.tabs.replace(id, document)?;
        }
        self.events.extend(warnings.into_iter().map(Event::warning));
        Ok(())
    }

    /// Reads a restored tab's file, if that is still to be done.
    pub fn read(&mut self, id: DocumentId) -> Result<()> {
        let document = self.tabs.get_mut(id)?;
        if matches!(document.content(), Content::Unread) {
            let warnings = document.read()?;
            self.events.extend(warnings.into_iter().map(Event::warning));
            self.budget.configure(document);
        }
        Ok(())
    }

    pub fn open_empty(&mut self) -> Result<()> {
        let empty = self.prepare(Document::of_soup(self.tabs.last_rule(), None)?)?;
        self.tabs.insert_after(self.tabs.last_id(), empty)
    }

    pub fn open_text(&mut self, text: &str) -> Result<()> {
        let reading = formats::read(text.as_bytes(), None).context("the clipboard holds no pattern")?;
        let name = pasted_name(&reading.pattern);
        let warnings = reading.warnings.clone();
        let mut document = Document::of_reading(reading);
        document.set_name(Some(name));
        self.open(Opened { document, warnings })
    }

    pub fn seed(&mut self, id: DocumentId, seeding: Seeding) -> Result<()> {
        let photo = self.tabs.get(id)?.photo().context("this tab holds no photo")?;
        let look = self.tabs.get(id)?.view().look.clone();
        let cells = photo.seed(seeding, &look, self.tabs.last_rule())?;
        self.open(Document::of_snapshot(cells).into())?;
        if seeding.painting.is_some() {
            // The filters are in the cells' colours already. Long trails keep the picture in sight while its cells thin out.
            let mut bare = Look::default();
            bare.theme.trail_length = PHOTO_TRAIL_STEPS;
            let opened = self.tabs.active_id();
            self.tabs.get_mut(opened)?.start_with_look(with_usual_stages(bare));
        }
        self.events.push(Event::done("Press Enter to run, or Space to step"));
        Ok(())
    }

    pub fn reopen(&mut self) -> Result<()> {
        let mut document = self.tabs.take_closed().context("no tab has been closed")?;
        if let Some(twin) = document.file().and_then(|file| self.tabs.find_file(&file.path)) {
            return self.tabs.activate(twin.id());
        }
        self.budget.configure(&mut document);
        self.tabs.open(document);
        Ok(())
    }

    /// A look and a palette belong to the active tab, and make none of their own.
    pub fn open_look(&mut self, path: &Path) -> Result<()> {
        let mut look = media::load_look(path)?;
        if let Err(error) = media::load_cubes(&mut look) {
            self.events.push(Event::warning(format!("{error:#}")));
        }
        self.events.push(Event::Look(Box::new(look)));
        Ok(())
    }

    pub fn open_palette(&mut self, stage: Option<usize>, path: &Path) -> Result<()> {
        let (palette, warning) = media::load_palette(path)?;
        self.events.push(Event::Palette(stage, palette));
        if let Some(warning) = warning {
            self.events.push(Event::warning(warning));
        }
        Ok(())
    }

    pub fn open_cube(&mut self, stage: Option<usize>, path: &Path) -> Result<()> {
        self.events.push(Event::Cube(stage, media::load_cube(path)?));
        Ok(())
    }

    /// Returns the name by which looks refer to the kernel, which is its absolute path.
    pub fn open_kernel(&mut self, stage: Option<usize>, path: &Path) -> Result<String> {
        anyhow::ensure!(path.is_file(), "there is no file {}", path.display());
        let file = std::path::absolute(path)?.to_string_lossy().into_owned();
        self.events.push(Event::Kernel(stage, file.clone()));
        Ok(file)
    }

    /// Gives a new document the look and the speed of the active tab, and makes its universe.
    fn prepare(&mut self, mut document: Document) -> Result<Document> {
        document.style_like(self.tabs.active().view());
        // Nobody has chosen the opening look, so it must not change a photo.
        if document.photo().is_some()
            && document.view().look.draws_like(&opening_look())
            && !document.is_project()
        {
            document.start_with_look(with_usual_stages(Look::default()));
        }
        self.budget.configure_and_wake(&mut document, self.tabs)?;
        Ok(document)
    }
}
