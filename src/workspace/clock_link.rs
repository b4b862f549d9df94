//! Keeps two tabs in step. The active one leads, and waits for the other.

use std::time::Instant;

use anyhow::Result;

use super::TabCommand;
use super::tabs::Tabs;
use crate::document::DocumentId;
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
        let [leader, follower] = simulations(ids, tabs).ok()?;
        let origins = match old {
            Some(old) if old.tabs == ids => return Some(old),
            Some(old) if old.tabs == [ids[1], ids[0]] => [old.origins[1], old.origins[0]],
            _ => [leader.history().generation(), follower.history().generation()],
        };
        if follower.is_running() {
            follower.pause();
            leader.run();
        }
        Some(Self { tabs: ids, origins })
    }

    /// Does the follower's part of a command that the leader has carried out.
    pub fn hear(&mut self, command: &TabCommand, tabs: &mut Tabs) -> Result<()> {
        let [leader, follower] = simulations(self.tabs, tabs)?;
        match command {
            // Tabs that start in the same generation are put back in line.
            TabCommand::Reset
                if leader.history().start().generation == follower.history().start().generation =>
            {
                self.origins = Default::default();
            }
            // The follower may be a long way behind, and a pause must not wait for it.
            TabCommand::Pause if follower.progress().is_some() => {
                follower.pause();
                leader.follow(shifted(follower.history().generation(), self.origins[1], self.origins[0]));
            }
            _ => {}
        }
        Ok(())
    }

    /// Ticks whichever of the two has work to do, and says when there will be more.
    pub fn tick(&self, tabs: &mut Tabs) -> Result<Option<Instant>> {
        let [leader, follower] = simulations(self.tabs, tabs)?;
        let next = if follower.progress().is_none() { leader.tick()? } else { Some(Instant::now()) };
        follower.follow(shifted(leader.history().generation(), self.origins[0], self.origins[1]));
        Ok(next.into_iter().chain(follower.tick()?).min())
    }
}

fn simulations([leader, follower]: [DocumentId; 2], tabs: &mut Tabs) -> Result<[&mut Simulation; 2]> {
    let [leader, follower] = tabs.pair_mut(leader, follower)?;
    Ok([leader.simulation_mut()?, follower.simulation_mut()?])
}

fn shifted(generation: Generation, from: Generation, to: Generation) -> Generation {
    Generation(if to >= from {
        generation.0.saturating_add(to.0 - from.0)
    } else {
        generation.0.saturating_sub(from.0 - to.0)
    })
}
