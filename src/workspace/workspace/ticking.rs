//! The work that goes on between commands, a slice at a time.

use std::time::Instant;

use anyhow::anyhow;

use super::Workspace;
use crate::document::{Document, DocumentId};
use crate::task::POLL;
use crate::workspace::autosave::Urgency;
use crate::workspace::next_tick::NextTick;
use crate::workspace::{Event, Links};

impl Workspace {
    /// Does a slice of the work of each tab on screen, collects what tasks have made, and says when there will be more.
    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        let mut next = NextTick::default();
        let versions_before: Vec<_> = self.shown().map(Document::version).collect();
        self.tick_script(&mut next);
        self.tick_cells(&mut next);
        self.tick_films(now, &mut next);
        self.tick_show(now, &mut next);
        self.catch_up();
        if !self.shown().map(Document::version).eq(versions_before) {
            self.autosaver.note_change(Urgency::Later);
        }

        let is_exporting = self.export_job.poll(&mut self.events);
        let is_studying = self.studies.poll(&self.tabs, &mut self.events);
        if is_exporting || is_studying {
            next.include(Some(now + POLL));
        }
        next.include(self.searches.tick(now, &mut self.events));
        let looks = self.shown.iter().filter_map(|&id| Some(&self.tabs.get(id).ok()?.view().look));
        next.include(self.kernels.tick(looks, self.budget.backend().compute.as_ref(), now));
        // A change of rule is an edit, which would be refused while a script runs.
        if !self.scripts.is_running() {
            next.include(self.reload_rules(now));
        }
        next.include(self.autosaver.tick(&self.tabs, now, &mut self.events));
        next.earliest()
    }

    /// Counts the cells on screen, and finds room on the device for those that want it.
    pub fn count(&mut self) {
        for id in self.tabs.shown() {
            if let Err(error) = self.tabs.get_mut(id).and_then(Document::count) {
                self.recover_or_stop(&error, vec![id]);
                continue;
            }
            if !self.tabs.get(id).is_ok_and(Document::has_outgrown_device) {
                continue;
            }
            let has_freed = self.budget.evict_hidden(&mut self.tabs);
            if has_freed && let Ok(document) = self.tabs.get_mut(id) {
                document.retry_device();
            }
        }
    }

    fn tick_script(&mut self, next: &mut NextTick) {
        let (next_poll, has_changed) = self.scripts.tick(&mut self.tabs, &self.budget, &mut self.events);
        next.include(next_poll);
        if has_changed {
            self.autosaver.note_change(Urgency::Soon);
            self.sync_with_screen();
        }
    }

    fn tick_cells(&mut self, next: &mut NextTick) {
        if let Some(link) = &self.clock_link {
            match link.tick(&mut self.tabs) {
                Ok(time) => next.include(time),
                Err(error) => next.include(self.recover_or_stop(&error, self.tabs.shown())),
            }
            return;
        }
        for id in self.tabs.shown() {
            match self.tabs.get_mut(id).and_then(Document::tick) {
                Ok(time) => next.include(time),
                Err(error) => next.include(self.recover_or_stop(&error, vec![id])),
            }
        }
    }

    fn tick_films(&mut self, now: Instant, next: &mut NextTick) {
        for id in self.tabs.shown() {
            match self.tabs.get_mut(id).and_then(|document| document.play(now)) {
                Ok(time) => next.include(time),
                Err(error) => self.events.push(Event::error(&error)),
            }
        }
    }

    fn tick_show(&mut self, now: Instant, next: &mut NextTick) {
        let Some(show) = &mut self.show else { return };
        show.keeps_history = self.recorder.is_some();
        let tab = show.tab;
        match show.tick(&mut self.tabs, now) {
            Ok(time) => next.include(time),
            Err(error) => next.include(self.recover_or_stop(&error, vec![tab])),
        }
    }

    /// Gives the tabs on screen the new version of each rule whose file was saved. Returns when to check again.
    fn reload_rules(&mut self, now: Instant) -> Option<Instant> {
        let shown = self.shown.iter().filter_map(|&id| self.tabs.get(id).ok());
        let (reloaded, next_check) = self.rule_files.tick(shown, now, &mut self.events);
        for (old, new) in reloaded {
            let uses_old = |document: &&Document| {
                document.rule().is_some_and(|rule| rule.transition.table() == Some(&old))
            };
            let users: Vec<DocumentId> = self.shown().filter(uses_old).map(Document::id).collect();
            for id in users {
                self.set_transition(id, new.clone());
            }
            self.events.push(Event::done(format!("Reloaded {new}")));
        }
        next_check
    }

    /// Recovers from a slice that failed, or else stops these tabs. Returns when to try again, if at all.
    fn recover_or_stop(&mut self, error: &anyhow::Error, tabs: Vec<DocumentId>) -> Option<Instant> {
        let may_retry = self.recover(error);
        if may_retry {
            return Some(Instant::now());
        }
        for id in tabs {
            if let Ok(document) = self.tabs.get_mut(id) {
                document.give_up();
            }
        }
        self.tabs.set_links(Links { clock: false, ..self.tabs.links() });
        self.clock_link = None;
        self.events.push(Event::error(&anyhow!("the run has stopped: {error:#}")));
        None
    }
}
