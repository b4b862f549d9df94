//! The side panel and its tabs.

mod edges;
mod graph;
mod insight;
mod library;
mod rule;
mod universe;

use egui::{Button, Ui, vec2};

use super::Interface;
use super::widgets::{divider, scrolling};

use crate::scene::{Identity, Status};
use graph::Graph;
use library::LibraryPanel;
use rule::RulePanel;
use universe::UniversePanel;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Look,
    Universe,
    Library,
    Insight,
}

#[derive(Default)]
pub struct SidePanel {
    pub tab: Tab,
    pub rule: RulePanel,
    pub universe: UniversePanel,
    pub library: LibraryPanel,

    graph: Graph,
    identity: Option<Identity>,
}

impl SidePanel {
    pub fn note(&mut self, status: &Status) {
        self.graph.add(status.counted_at, status.stats.population);
    }

    pub fn forget_pattern(&mut self) {
        self.graph.keep_only_latest();
        self.identity = None;
    }

    pub fn identified(&mut self, identity: Identity) {
        self.identity = Some(identity);
    }
}

impl Interface {
    pub(super) fn side_panel(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let size = vec2((ui.available_width() - 12.0) / 4.0, 26.0);
            ui.spacing_mut().button_padding.x = 2.0;
            for (tab, name) in [
                (Tab::Look, "Look"),
                (Tab::Universe, "Universe"),
                (Tab::Library, "Library"),
                (Tab::Insight, "Insight"),
            ] {
                if ui.add_sized(size, Button::selectable(self.side.tab == tab, name)).clicked() {
                    self.side.tab = tab;
                }
            }
        });
        divider(ui);

        match self.side.tab {
            Tab::Look => scrolling(ui, "look", |ui| self.look_controls(ui)),
            Tab::Universe => scrolling(ui, "universe", |ui| self.universe_panel(ui)),
            Tab::Library => self.library_panel(ui),
            Tab::Insight => scrolling(ui, "insight", |ui| self.insight_panel(ui)),
        }
    }
}
