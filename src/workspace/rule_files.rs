//! Installs rule files, and reads those of the tabs on screen again when they are saved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::Event;
use crate::document::{Document, Stamp};
use crate::formats::rule_file::{self, RuleSource};
use crate::life::{Rule, RuleTable, Transition};

const FILE_CHECK_INTERVAL: Duration = Duration::from_millis(400);

/// The user's folder of rules, and the state of each rule file that is watched.
///
/// A rule has up to two files: the one that it was read from, and its installed copy. Saving either reloads it.
pub struct RuleFiles {
    /// Where rules are installed.
    folder: Option<PathBuf>,
    /// Each file that was ever watched, as it was last seen.
    stamps: HashMap<PathBuf, Option<Stamp>>,
    next_check: Option<Instant>,
}

/// Writes the installed copy of a rule, and tells the user how that went.
fn copy_into(folder: &Path, table: &RuleTable, earlier: Option<&RuleTable>, events: &mut Vec<Event>) {
    let path = rule_file::installed_path(folder, table);
    // A file that is saved again brings only a copy that exists up to date.
    if earlier.is_some() && !path.exists() {
        return;
    }
    match rule_file::install(folder, table, earlier) {
        Ok(Some(kept)) => events.push(Event::warning(format!(
            "another {} was installed, and is kept as {}",
            table.name,
            kept.display()
        ))),
        Ok(None) if earlier.is_none() => events.push(Event::done(format!("Installed {}", path.display()))),
        Ok(None) => {}
        Err(error) => events.push(Event::warning(format!("the rule is not installed: {error:#}"))),
    }
}

impl RuleFiles {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, stamps: HashMap::new(), next_check: None }
    }

    /// Reads a rule and copies it into the user's folder. One that cannot be copied can still be used. `earlier` is the
    /// version that it replaces, when its file was saved again.
    pub fn install(
        &mut self,
        source: RuleSource,
        earlier: Option<&RuleTable>,
        events: &mut Vec<Event>,
    ) -> Result<Transition> {
        let found = rule_file::read_rule(source)?;
        events.extend(found.warnings.into_iter().map(Event::warning));
        if let Some(table) = found.rule.transition.table()
            && let Some(folder) = &self.folder
        {
            copy_into(folder, table, earlier, events);
            for path in self.files_of(table) {
                let stamp = Stamp::of(&path);
                self.stamps.insert(path, stamp);
            }
        }
        Ok(found.rule.transition)
    }

    /// Returns each rule that has a new version with that version, and when to be called again.
    pub fn tick<'a>(
        &mut self,
        shown: impl Iterator<Item = &'a Document>,
        now: Instant,
        events: &mut Vec<Event>,
    ) -> (Vec<(Arc<RuleTable>, Transition)>, Option<Instant>) {
        let table =
            |Rule { transition, .. }: Rule| transition.table().filter(|table| table.text.is_some()).cloned();
        let tables: Vec<Arc<RuleTable>> = shown.filter_map(Document::rule).filter_map(table).collect();
        let mut renewed = Vec::new();
        if tables.is_empty() {
            return (renewed, None);
        }
        if self.next_check.is_some_and(|next| now < next) {
            return (renewed, self.next_check);
        }
        for table in tables {
            for path in self.files_of(&table) {
                let stamp = Stamp::of(&path);
                let before = self.stamps.insert(path.clone(), stamp);
                let has_changed = before.is_some_and(|before| before != stamp);
                // An editor may remove the file for a moment while it saves.
                if has_changed && stamp.is_some() {
                    let source = RuleSource::load(&path).map_err(|cause| anyhow!(cause));
                    match source.and_then(|source| self.install(source, Some(&table), events)) {
                        Ok(transition) => renewed.push((table.clone(), transition)),
                        Err(error) => events.push(Event::error(&error)),
                    }
                }
            }
        }
        self.next_check = Some(now + FILE_CHECK_INTERVAL);
        (renewed, self.next_check)
    }

    fn files_of(&self, table: &RuleTable) -> Vec<PathBuf> {
        let installed = self.folder.as_deref().map(|folder| rule_file::installed_path(folder, table));
        table.path.iter().cloned().chain(installed).collect()
    }
}
