//! Keeps the tabs in step with a script's layers.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::Event;
use super::budget::Budget;
use super::tabs::Tabs;
use crate::document::{Document, DocumentId, Grouping, View, ViewChange};
use crate::script::LayerKey;

/// All layers at one moment, in order.
pub struct Scene {
    pub layers: Vec<SceneLayer>,
    /// The script's current layer, if that has changed.
    pub shown: Option<LayerKey>,
    /// The time that the scene took to make.
    pub cost: Duration,
}

pub struct SceneLayer {
    pub key: LayerKey,
    /// A fork of the layer's document, if its cells have changed.
    pub document: Option<Document>,
    pub name: Option<String>,
    /// The view in the scene before. The tab takes only the differences from it, and so keeps the user's own changes.
    pub old_view: View,
    pub view: View,
}

struct LayerLink {
    key: LayerKey,
    tab: DocumentId,
    /// The step in which undo takes back all that the script does to the tab has begun.
    has_step: bool,
    /// The script has made the tab, so it holds no work of the user's.
    is_made_by_script: bool,
}

/// Which tab shows which layer of a running script.
///
/// `show` applies a scene: it opens, updates, closes and orders tabs to match. All that one script does to a tab is
/// one step of undo.
pub struct ScriptTabs {
    /// In the order of the layers.
    links: Vec<LayerLink>,
}

impl ScriptTabs {
    /// Pauses every tab. Also returns a fork of each that holds cells, and the place of the active one among those.
    pub fn new(tabs: &mut Tabs) -> (Self, Vec<Document>, usize) {
        let active = tabs.active_id();
        let mut links = Vec::new();
        let mut forks = Vec::new();
        for document in tabs.all_mut().iter_mut().filter(|document| document.photo().is_none()) {
            document.pause();
            links.push(LayerLink {
                key: LayerKey(links.len()),
                tab: document.id(),
                has_step: false,
                is_made_by_script: false,
            });
            forks.push(document.fork());
        }
        let current = links.iter().position(|link| link.tab == active).unwrap_or_default();
        (Self { links }, forks, current)
    }

    pub fn layer_of(&self, tab: DocumentId) -> Option<LayerKey> {
        self.links.iter().find(|link| link.tab == tab).map(|link| link.key)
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
            let mut link = match self.links.iter().position(|link| link.key == layer.key) {
                Some(index) => self.links.remove(index),
                None => LayerLink::to_new_tab(&layer, tabs, budget)?,
            };
            link.update(layer, tabs, budget, events)?;
            links.push(link);
        }
        let deleted_links = std::mem::replace(&mut self.links, links);
        for deleted in deleted_links {
            let placeholder = Document::of_soup(tabs.last_rule(), None)?;
            tabs.close(deleted.tab, deleted.is_made_by_script, placeholder)?;
        }
        // The tabs are put in the order of their layers. Each moves to the first tab that has not had its turn.
        let mut unplaced: HashSet<DocumentId> = self.links.iter().map(|link| link.tab).collect();
        let mut place = 0;
        for link in &self.links {
            let is_unplaced = |document: &Document| unplaced.contains(&document.id());
            place += tabs.all()[place..].iter().position(is_unplaced).unwrap_or_default();
            tabs.move_to(link.tab, place)?;
            unplaced.remove(&link.tab);
        }
        match self.links.iter().find(|link| Some(link.key) == scene.shown) {
            Some(current) => tabs.activate(current.tab),
            // Opening a tab for a new layer has made that tab active.
            None if tabs.get(active).is_ok() => tabs.activate(active),
            None => Ok(()),
        }
    }
}

impl LayerLink {
    fn to_new_tab(layer: &SceneLayer, tabs: &mut Tabs, budget: &Budget) -> Result<Self> {
        let mut document = Document::of_soup(Default::default(), None)?;
        document.set_view(layer.view.clone());
        budget.configure(&mut document);
        let tab = document.id();
        tabs.insert_after(tabs.active_id(), document)?;
        Ok(Self { key: layer.key, tab, has_step: true, is_made_by_script: true })
    }

    fn update(
        &mut self,
        layer: SceneLayer,
        tabs: &mut Tabs,
        budget: &Budget,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let changes = layer.old_view.changes_to(&layer.view);
        let changes_look = changes.iter().any(|change| matches!(change, ViewChange::Look { .. }));
        if !self.has_step && (layer.document.is_some() || changes_look) {
            tabs.get_mut(self.tab)?.begin_whole_step();
            self.has_step = true;
        }
        if let Some(fork) = layer.document {
            self.adopt(fork, tabs, budget)?;
        }
        let document = tabs.get_mut(self.tab)?;
        if layer.name.is_some() {
            document.set_name(layer.name);
        }
        for change in changes {
            if let ViewChange::Camera(camera) = change {
                events.push(Event::CameraMoved(self.tab, camera));
            }
            document.change_view(change, Grouping::SameStep);
        }
        Ok(())
    }

    fn adopt(&self, mut fork: Document, tabs: &mut Tabs, budget: &Budget) -> Result<()> {
        // A file has one tab.
        let has_same_file = |other: &Document| {
            other.file().zip(fork.file()).is_some_and(|(theirs, ours)| theirs.path == ours.path)
        };
        if !has_same_file(tabs.get(self.tab)?) && tabs.all().iter().any(has_same_file) {
            fork.forget_file();
        }
        let document = tabs.get_mut(self.tab)?;
        let was_unread = document.simulation().is_none();
        document.adopt(fork);
        if was_unread {
            budget.configure(document);
        }
        Ok(())
    }
}
