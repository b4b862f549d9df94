//! Keeps two tabs in step. The active one leads, and waits for the other.

use std::time::Instant;

use anyhow::{Context as _, Result};

use super::TabCommand;
use super::tabs::Tabs;
use crate::document::{Document, DocumentId};
use crate::life::Generation;
use crate::sim::Simulation;

/// Two tabs side by side whose generations move together.
///
/// Only the leader runs. After each of its slices the follower is sent to the matching generation, and the leader
/// waits until it has arrived.
pub struct ClockLink {
    leader: LinkedTab,
    follower: LinkedTab,
}

#[derive(Clone, Copy)]
struct LinkedTab {
    id: DocumentId,
    /// The generation that is shown together with the other tab's origin.
    origin: Generation,
}

impl ClockLink {
    /// The link that the tabs now ask for, going on from the one before.
    pub fn renew(old: Option<Self>, tabs: &mut Tabs) -> Option<Self> {
        if !tabs.links().clock {
            return None;
        }
        let leader_id = tabs.active_id();
        let follower_id = tabs.beside()?;
        let [leader, follower] = tabs.pair_mut(leader_id, follower_id).ok()?;
        let fresh = Self {
            leader: LinkedTab { id: leader_id, origin: leader.history()?.generation() },
            follower: LinkedTab { id: follower_id, origin: follower.history()?.generation() },
        };
        let link = match old {
            Some(old) if old.leader.id == leader_id && old.follower.id == follower_id => return Some(old),
            Some(old) if old.leader.id == follower_id && old.follower.id == leader_id => {
                Self { leader: old.follower, follower: old.leader }
            }
            _ => fresh,
        };
        if follower.is_running() {
            follower.pause();
            leader.run();
        }
        Some(link)
    }

    /// Does the follower's part of a command that the leader has carried out.
    pub fn mirror(&mut self, command: &TabCommand, tabs: &mut Tabs) -> Result<()> {
        let [leader, follower] = tabs.pair_mut(self.leader.id, self.follower.id)?;
        match command {
            // Tabs that start in the same generation are put back in line.
            TabCommand::Reset if leader.start()?.generation == follower.start()?.generation => {
                self.leader.origin = Generation::default();
                self.follower.origin = Generation::default();
            }
            // The follower may be a long way behind, and a pause must not wait for it.
            TabCommand::Pause if is_seeking(follower) => {
                follower.pause();
                leader.follow(shifted(generation_of(follower)?, self.follower.origin, self.leader.origin));
            }
            _ => {}
        }
        Ok(())
    }

    /// Ticks whichever of the two has work to do, and says when there will be more.
    pub fn tick(&self, tabs: &mut Tabs) -> Result<Option<Instant>> {
        let [leader, follower] = tabs.pair_mut(self.leader.id, self.follower.id)?;
        let leaders_next = if is_seeking(follower) { Some(Instant::now()) } else { leader.tick()? };
        follower.follow(shifted(generation_of(leader)?, self.leader.origin, self.follower.origin));
        let followers_next = follower.tick()?;
        Ok(leaders_next.into_iter().chain(followers_next).min())
    }
}

/// Whether a document is on its way to another generation.
fn is_seeking(document: &Document) -> bool {
    document.simulation().and_then(Simulation::progress).is_some()
}

fn generation_of(document: &Document) -> Result<Generation> {
    Ok(document.history().context("a linked tab holds no cells")?.generation())
}

/// The generation that lies as far from `to` as `generation` lies from `from`.
fn shifted(generation: Generation, from: Generation, to: Generation) -> Generation {
    Generation(if to >= from {
        generation.0.saturating_add(to.0 - from.0)
    } else {
        generation.0.saturating_sub(from.0 - to.0)
    })
}
