//! Installs rule files, and reads those of the tabs on screen again when they are saved.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::Event;
use crate::document::{Document, Stamp};
use crate::formats::rule_file::{self, RuleSource};
use crate::life::{Rule, RuleTable, Transition};

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

pub struct RuleFiles {
    /// The user's.
    folder: Option<PathBuf>,
    /// Each file that was ever watched, as it was last seen.
    stamps: HashMap<PathBuf, Option<Stamp>>,
    next_look: Option<Instant>,
}

impl RuleFiles {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, stamps: HashMap::new(), next_look: None }
    }

    /// A rule that cannot be copied can still be used.
    pub fn install(
        &mut self,
        source: RuleSource,
        earlier: Option<&RuleTable>,
        events: &mut Vec<Event>,
    ) -> Result<Transition> {
        let found = rule_file::read_rule(source)?;
        events.extend(found.warnings.into_iter().map(Event::warning));
        if let Some((table, folder)) = found.rule.transition.table().zip(self.folder.as_deref()) {
            let path = rule_file::installed_path(folder, table);
            // A file that is saved again brings only a copy that exists up to date.
            match (earlier.is_none() || path.exists()).then(|| rule_file::install(folder, table, earlier)) {
                Some(Ok(Some(kept))) => events.push(Event::warning(format!(
                    "another {} was installed, and is kept as {}",
                    table.name,
                    kept.display()
                ))),
                Some(Ok(None)) if earlier.is_none() => {
                    events.push(Event::done(format!("Installed {}", path.display())))
                }
                Some(Err(error)) => {
                    events.push(Event::warning(format!("the rule is not installed: {error:#}")))
                }
                _ => {}
            }
            self.stamps.extend(self.files_of(table).into_iter().map(|path| (path.clone(), Stamp::of(&path))));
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
        if tables.is_empty() || self.next_look.is_some_and(|next| now < next) {
            return (renewed, self.next_look.filter(|_| !tables.is_empty()));
        }
        for table in tables {
            for path in self.files_of(&table) {
                // An editor may remove the file for a moment while it saves.
                let stamp = Stamp::of(&path);
                if self.stamps.insert(path.clone(), stamp).is_some_and(|before| before != stamp)
                    && stamp.is_some()
                {
                    let source = RuleSource::load(&path).map_err(|cause| anyhow!(cause));
                    match source.and_then(|source| self.install(source, Some(&table), events)) {
                        Ok(transition) => renewed.push((table.clone(), transition)),
                        Err(error) => events.push(Event::error(&error)),
                    }
                }
            }
        }
        self.next_look = Some(now + BETWEEN_LOOKS);
        (renewed, self.next_look)
    }

    fn files_of(&self, table: &RuleTable) -> Vec<PathBuf> {
        table
            .path
            .iter()
            .cloned()
            .chain(self.folder.as_deref().map(|folder| rule_file::installed_path(folder, table)))
            .collect()
    }
}
