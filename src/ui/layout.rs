//! The bars and panels around the picture, each in its place.

use egui::{Panel, Ui};

use super::action_states::ActionStates;
use super::bars::{self, Machine, Menus, StatusBar, TabStrip, ToolStrip, Transport};
use super::canvas::Canvas;
use super::export::ExportSheet;
use super::panels::SidePanel;
use super::requests::Requests;
use super::style;
use crate::config::{Page, Settings, SettingsChange};
use crate::workspace::Status;

/// Owns the bars and panels, and places them around the picture.
///
/// egui gives each panel the edge of what the earlier ones have left, so the order in `show` is the layout. The picture
/// gets whatever remains.
pub struct Layout {
    /// False while the picture has the whole window.
    pub is_shown: bool,
    pub side: SidePanel,
    /// While it is open, it takes the side panel's place.
    pub export: ExportSheet,
    pub status_bar: StatusBar,
    tab_strip: TabStrip,
    tool_strip: ToolStrip,
    transport: Transport,
}

impl Layout {
    pub fn new(machine: Machine, page: Page) -> Self {
        Self {
            is_shown: true,
            side: SidePanel::new(page),
            export: ExportSheet::default(),
            status_bar: StatusBar { machine, frames_per_second: 0.0 },
            tab_strip: TabStrip::default(),
            tool_strip: ToolStrip::default(),
            transport: Transport::default(),
        }
    }

    /// Turns to a page of the side panel, and brings the panels back if they are hidden.
    pub fn open_page(&mut self, page: Page) {
        self.side.page = page;
        self.export.set_open(false);
        self.is_shown = true;
    }

    /// Whether the export sheet is on screen.
    pub fn is_exporting(&self) -> bool {
        self.is_shown && self.export.is_open()
    }

    /// Opens or closes the export sheet. If the panels are hidden, it brings them back with the sheet open.
    pub fn toggle_export(&mut self) {
        self.export.set_open(!self.is_exporting());
        self.is_shown = true;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        settings: &Settings,
        states: &ActionStates,
        canvas: &mut Canvas,
        requests: &mut Requests,
    ) {
        Panel::top("top").frame(style::bar(ui.visuals())).show(ui, |ui| {
            let menus = Menus { states, recent_files: &settings.recent_files };
            bars::top::show(ui, status, &menus, canvas, requests);
        });
        Panel::bottom("status").frame(style::status_bar(ui.visuals())).show(ui, |ui| {
            self.status_bar.show(ui, status, canvas, requests);
        });
        let side = Panel::right("side").frame(style::side(ui.visuals())).resizable(false).exact_size(316.0);
        side.show(ui, |ui| {
            if self.export.is_open() {
                self.export.show(ui, status, canvas.active_mut(), settings, requests);
                return;
            }
            self.side.show(ui, status, canvas, &settings.library_folders, requests);
        });
        if self.side.page != settings.side_page {
            requests.setting(SettingsChange::SidePage(self.side.page));
        }
        Panel::top("tabs")
            .frame(style::tab_strip(ui.visuals()))
            .show(ui, |ui| self.tab_strip.show(ui, status, states, requests));
        if status.panes.iter().any(|pane| pane.cells.is_some()) {
            let tools = Panel::left("tools").frame(style::tool_strip(ui.visuals())).resizable(false);
            let in_use = canvas.toolbox().tool;
            tools
                .exact_size(ToolStrip::WIDTH)
                .show(ui, |ui| self.tool_strip.show(ui, in_use, states, requests));
        }
        self.transport.show(ui, status, canvas.active_mut(), states, requests);
    }
}
