//! Keeps the tabs in step with a script's layers.

use std::time::Duration;

use anyhow::Result;

use super::Event;
use super::budget::Budget;
use super::tabs::Tabs;
use crate::document::{Document, DocumentId, View};
use crate::script::LayerKey;

/// All layers at one moment, in order.
pub struct Scene {
    pub layers: Vec<SceneLayer>,
    /// The current one, if that has changed.
    pub shown: Option<LayerKey>,
    /// The time that it took to make.
    pub cost: Duration,
}

pub struct SceneLayer {
    pub key: LayerKey,
    /// A fork, if its cells have changed.
    pub document: Option<Document>,
    pub name: Option<String>,
    /// In the last scene, and now.
    pub views: [View; 2],
}

struct Link {
    key: LayerKey,
    tab: DocumentId,
    /// The tab as the script found it, for as long as its own history could lead back there.
    before: Option<Document>,
    is_own: bool,
}

pub struct ScriptTabs(Vec<Link>);

impl ScriptTabs {
    /// Pauses every tab. Also returns a fork of each that holds cells, and the place of the active one among those.
    pub fn new(tabs: &mut Tabs) -> (Self, Vec<Document>, usize) {
        let active = tabs.active_id();
        let mut links = Vec::new();
        let mut forks = Vec::new();
        for document in tabs.all_mut().iter_mut().filter(|document| document.photo().is_none()) {
            document.simulation_mut().into_iter().for_each(|simulation| simulation.pause());
            let mut fork = document.fork();
            links.push(Link {
                key: LayerKey(links.len()),
                tab: document.id(),
                before: Some(fork.fork()),
                is_own: false,
            });
            forks.push(fork);
        }
        let current = links.iter().position(|link| link.tab == active).unwrap_or_default();
        (Self(links), forks, current)
    }

    pub fn layer_of(&self, tab: DocumentId) -> Option<LayerKey> {
        self.0.iter().find(|link| link.tab == tab).map(|link| link.key)
    }

    pub fn show(
        &mut self,
        scene: Scene,
        tabs: &mut Tabs,
        budget: &Budget,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let active = tabs.active_id();
        let mut links = Vec::new();
        for layer in scene.layers {
            let mut link = match self.0.iter().position(|link| link.key == layer.key) {
                Some(index) => self.0.remove(index),
                None => Link::to_new_tab(&layer, tabs, budget)?,
            };
            link.update(layer, tabs, budget, events)?;
            links.push(link);
        }
        for deleted in std::mem::replace(&mut self.0, links) {
            tabs.close(deleted.tab, deleted.is_own, Document::of_soup(tabs.last_rule(), None)?)?;
        }
        for (place, link) in self.0.iter().enumerate() {
            let is_unplaced =
                |document: &Document| self.0[place..].iter().any(|link| link.tab == document.id());
            tabs.move_to(link.tab, tabs.all().iter().position(is_unplaced).unwrap_or_default())?;
        }
        let shown = self.0.iter().find(|link| Some(link.key) == scene.shown).map(|link| link.tab);
        shown.or(tabs.get(active).ok().map(Document::id)).map_or(Ok(()), |tab| tabs.activate(tab))
    }
}

impl Link {
    fn to_new_tab(layer: &SceneLayer, tabs: &mut Tabs, budget: &Budget) -> Result<Self> {
        let mut document = Document::of_soup(Default::default(), None)?;
        document.set_view(layer.views[1].clone());
        budget.equip(&mut document);
        let tab = document.id();
        tabs.insert_after(tabs.active_id(), document)?;
        Ok(Self { key: layer.key, tab, before: None, is_own: true })
    }

    fn update(
        &mut self,
        layer: SceneLayer,
        tabs: &mut Tabs,
        budget: &Budget,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let [old, new] = layer.views;
        let has_changed = layer.document.is_some() || old != new;
        if let Some(mut fork) = layer.document {
            // A file has one tab.
            let is_at =
                |other: &Document| other.file().zip(fork.file()).is_some_and(|(a, b)| a.path == b.path);
            if !is_at(tabs.get(self.tab)?) && tabs.all().iter().any(is_at) {
                fork.forget_file();
            }
            let before = self.before.take_if(|before| !fork.continues(before));
            if let Some(before) = before.as_ref().filter(|before| before.is_dirty() && before.has_drawing()) {
                // Undo does not outlast the program, and a closed tab does.
                tabs.keep(before.copy());
            }
            let document = tabs.get_mut(self.tab)?;
            let was_unread = document.simulation().is_none();
            document.adopt(fork);
            before.into_iter().for_each(|before| document.keep_for_undo(before));
            if was_unread {
                budget.equip(document);
            }
        }
        let document = tabs.get_mut(self.tab)?;
        if layer.name.is_some() {
            document.set_name(layer.name);
        }
        if has_changed {
            document.set_view(document.view().clone().changed_like(&old, &new));
            events.push(Event::ViewChanged(self.tab, Box::new([old, new])));
        }
        Ok(())
    }
}
