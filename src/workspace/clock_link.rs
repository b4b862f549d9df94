//! Keeps two tabs in step. The active one leads, and waits for the other.

use std::time::Instant;

use anyhow::{Context as _, Result};

use super::TabCommand;
use super::tabs::Tabs;
use crate::document::{Document, DocumentId};
use crate::life::Generation;
use crate::sim::Simulation;

pub struct ClockLink {
    /// The leader and the follower.
    tabs: [DocumentId; 2],
    /// Two generations that are shown together.
    origins: [Generation; 2],
}

impl ClockLink {
    /// The link that the tabs now ask for, going on from the one before.
    pub fn renew(old: Option<Self>, tabs: &mut Tabs) -> Option<Self> {
        let ids = [tabs.active_id(), tabs.beside().filter(|_| tabs.links().clock)?];
        let [leader, follower] = tabs.pair_mut(ids[0], ids[1]).ok()?;
        let generations = [leader.history()?.generation(), follower.history()?.generation()];
        let origins = match old {
            Some(old) if old.tabs == ids => return Some(old),
            Some(old) if old.tabs == [ids[1], ids[0]] => [old.origins[1], old.origins[0]],
            _ => generations,
        };
        if follower.is_running() {
            follower.pause();
            leader.run();
        }
        Some(Self { tabs: ids, origins })
    }

    /// Does the follower's part of a command that the leader has carried out.
    pub fn hear(&mut self, command: &TabCommand, tabs: &mut Tabs) -> Result<()> {
        let [leader, follower] = tabs.pair_mut(self.tabs[0], self.tabs[1])?;
        match command {
            // Tabs that start in the same generation are put back in line.
            TabCommand::Reset if leader.start()?.generation == follower.start()?.generation => {
                self.origins = Default::default();
            }
            // The follower may be a long way behind, and a pause must not wait for it.
            TabCommand::Pause if is_on_its_way(follower) => {
                follower.pause();
                leader.follow(shifted(generation_of(follower)?, self.origins[1], self.origins[0]));
            }
            _ => {}
        }
        Ok(())
    }

    /// Ticks whichever of the two has work to do, and says when there will be more.
    pub fn tick(&self, tabs: &mut Tabs) -> Result<Option<Instant>> {
        let [leader, follower] = tabs.pair_mut(self.tabs[0], self.tabs[1])?;
        let leaders_next = if is_on_its_way(follower) { Some(Instant::now()) } else { leader.tick()? };
        follower.follow(shifted(generation_of(leader)?, self.origins[0], self.origins[1]));
        let followers_next = follower.tick()?;
        Ok(leaders_next.into_iter().chain(followers_next).min())
    }
}

fn is_on_its_way(document: &Document) -> bool {
    document.simulation().and_then(Simulation::progress).is_some()
}

fn generation_of(document: &Document) -> Result<Generation> {
    Ok(document.history().context("a linked tab holds no cells")?.generation())
}

fn shifted(generation: Generation, from: Generation, to: Generation) -> Generation {
    Generation(if to >= from {
        generation.0.saturating_add(to.0 - from.0)
    } else {
        generation.0.saturating_sub(from.0 - to.0)
    })
}
