//! Hands each action and event to the one that it concerns.

use std::path::PathBuf;

use egui::{CentralPanel, ColorImage, Frame, OutputCommand, Ui};

use super::action::Action;
use super::action_states::ActionStates;
use super::bars::{Machine, StatusBar};
use super::canvas::{Canvas, Pane};
use super::dialogs::{CommentsForm, Dialog, Dialogs, ExportSource, LabelForm, ShowForm};
use super::files::Purpose;
use super::keys::Keyboard;
use super::layout::Layout;
use super::motion::{RecordingLight, key_camera};
use super::notices::Notices;
use super::requests::{Request, Requests, WindowRequest};
use super::scripts::Scripts;
use super::show::{Programme, ShowMode};
use super::{commands, focus, style};
use crate::document::Photo;
use crate::life::Rule;
use crate::media::GalleryChange;
use crate::picture::Image;
use crate::render::Look;
use crate::script::Message;
use crate::workspace::{
    Command, Event, Framing, Notice, ScriptEvent, Settings, SettingsChange, Shown, Status, TabCommand,
};

pub struct Interface {
    status: Status,
    settings: Settings,
    keyboard: Keyboard,
    canvas: Canvas,
    layout: Layout,
    recording: RecordingLight,
    show: ShowMode,
    dialogs: Dialogs,
    notices: Notices,
    scripts: Scripts,
    /// In place of the setting, until the user changes that.
    damping: Option<bool>,
    copied: Vec<OutputCommand>,
    requests: Requests,
    for_window: Vec<WindowRequest>,
}

impl Interface {
    pub fn new(status: Status, settings: Settings, machine: Machine) -> Self {
        Self {
            canvas: Canvas::new(&status),
            requests: Requests::new(status.active_id()),
            status,
            settings,
            keyboard: Keyboard::default(),
            layout: Layout::new(machine),
            recording: RecordingLight::default(),
            show: ShowMode::default(),
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            scripts: Scripts::default(),
            damping: None,
            copied: Vec::new(),
            for_window: Vec::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        style::choose_theme(ui, self.settings.is_light);
        ui.ctx().accesskit_node_builder(egui::accesskit_root_id(), |window| window.set_label(self.title()));
        self.copied.drain(..).for_each(|copy| ui.ctx().send_cmd(copy));
        self.canvas.begin_frame(&self.status, self.scripts.is_running());
        self.show.note_input(ui, self.dialogs.is_open() || self.layout.is_shown);
        self.take_input(ui);
        self.layout.strip.note(&self.canvas.active().view.look);
        self.layout.side.look().timecode = self.canvas.active().timecode();
        if self.layout.is_shown {
            self.show_panels(ui);
        }
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            let is_busy = self.has_dialog() || ui.ctx().any_popup_open();
            let teaches = !self.settings.has_painted && self.layout.is_shown && !self.scripts.has_line();
            self.canvas.show(ui, &self.status, is_busy, teaches, &mut self.requests);
            self.recording.show(ui, &mut self.requests);
            self.notices.show(ui.ctx(), ui.max_rect());
            self.show.direct(ui, self.canvas.active_mut(), &self.status);
            self.scripts.show(ui.ctx(), ui.max_rect(), &self.canvas, &mut self.requests);
        });
        self.dialogs.show(ui.ctx(), &mut self.requests);
        if self.keyboard.is_tabbing {
            focus::draw_ring(ui);
        }
        if self.grant_requests() {
            ui.ctx().request_repaint();
        }
    }

    /// For the title bar.
    pub fn title(&self) -> String {
        let tab = &self.status.active().tab;
        if tab.title.is_none() && !tab.is_dirty {
            return "lifelens".to_owned();
        }
        format!("{} - lifelens", tab.label().replace('\0', ""))
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn status_bar(&mut self) -> &mut StatusBar {
        &mut self.layout.status_bar
    }

    /// The views come first, so that a tab which is duplicated or closed has its latest.
    pub fn take_requests(&mut self) -> Vec<WindowRequest> {
        self.grant_requests();
        let later = std::mem::take(&mut self.for_window);
        self.canvas.send_changes(&mut self.requests);
        self.grant_requests();
        self.for_window.drain(..).chain(later).collect()
    }

    /// For each pane, what it should show, and its top-left corner in the window, in pixels.
    pub fn framings(&self) -> Vec<(Framing, [u32; 2])> {
        let framings =
            self.canvas.framings(self.layout.side.gallery(&self.status).filter(|_| self.layout.is_shown));
        framings.into_iter().zip(self.canvas.panes().iter().map(Pane::corner)).collect()
    }

    pub fn set_status(&mut self, status: Status) {
        // A tab that is leaving the screen takes its last changes along.
        self.canvas.send_changes(&mut self.requests);
        self.canvas.set_status(&status);
        self.layout.side.note(&status);
        self.requests.set_tab(status.active_id());
        if status.show.is_some() != self.status.show.is_some() {
            self.layout.is_shown = self.show.switch(status.show.is_some(), self.layout.is_shown);
            self.requests.window(WindowRequest::Show(status.show.is_some()));
        }
        self.status = status;
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    pub fn damps_flashing(&self) -> bool {
        self.damping.unwrap_or(self.settings.damps_flashing)
    }

    /// For this window only.
    pub fn set_damping(&mut self, damps: bool) {
        self.damping = Some(damps);
    }

    /// What is `None` is as the settings have it.
    pub fn start_show(&mut self, looks: Option<Vec<Look>>, seconds_a_look: Option<u32>) {
        let (panel, settings) = (self.layout.side.look(), &self.settings.show);
        let named = |name: &String| {
            Some(panel.gallery()[panel.names().iter().position(|known| known == name)?].clone())
        };
        self.show.programme = Programme {
            looks: looks.unwrap_or_else(|| settings.looks.iter().filter_map(named).collect()),
            seconds_a_look: seconds_a_look.unwrap_or(settings.seconds_a_look).max(1).into(),
            repeats_torus: settings.repeats_torus,
        };
        self.requests.command(Command::StartShow);
    }

    pub fn set_own_looks(&mut self, looks: Vec<(String, Look)>) {
        self.layout.side.look().set_own_looks(looks);
    }

    pub fn set_shown(&mut self, shown: Shown) {
        self.canvas.set_shown(shown);
    }

    pub fn hear(&mut self, event: Event) {
        if let Event::UsedFile(path) = &event {
            self.requests.setting(SettingsChange::UsedFile(path.clone()));
        }
        match event {
            Event::Notice(notice) => self.notices.add(notice),
            Event::Question(question) => self.dialogs.open(Dialog::Question(question)),
            Event::Choice(patterns) => self.dialogs.open(Dialog::Bundle(patterns)),
            Event::NeedsPath(save) => self.requests.choose_path(Purpose::Save(save)),
            Event::Copied(text) | Event::Script(ScriptEvent::Said(Message::Clipboard(text))) => {
                self.copied.push(OutputCommand::CopyText(text))
            }
            Event::Picture(picture) => {
                let size = picture.size.map(|side| side as usize);
                let picture = ColorImage::from_rgba_unmultiplied(size, picture.pixels.as_flattened());
                self.copied.push(OutputCommand::CopyImage(picture));
            }
            Event::Recorded(recording) => {
                self.recording.last = Some(recording);
                let source = ExportSource { is_of_recording: true, ..self.export_source() };
                self.dialogs.open(Dialog::Export(Box::new(source)));
            }
            Event::Script(event) => self.scripts.hear(event, &mut self.requests),
            Event::Previews(previews) => self.layout.side.look().set_previews(previews),
            Event::Populations(tab, samples) => self.layout.side.insight.graph.add(tab, samples),
            event => self.canvas.hear(event, &self.status, &mut self.requests),
        }
    }

    /// Cells that float are put down first, so that the question about unsaved edits covers them.
    pub fn ask_to_quit(&mut self) {
        self.perform(Action::Quit);
    }

    pub fn ask_for_path(&mut self, purpose: Purpose) {
        self.dialogs.open(Dialog::Path { purpose, text: String::new() });
    }

    pub fn chose(&mut self, purpose: Purpose, mut path: PathBuf) {
        if let Some(extension) = purpose.extension().filter(|_| path.extension().is_none()) {
            path.set_extension(extension);
            // The dialog did not ask about replacing this name, so we must.
            if path.exists() {
                return self
                    .dialogs
                    .open(Dialog::Path { purpose, text: path.to_string_lossy().into_owned() });
            }
        }
        match purpose.command(path.clone()) {
            Some(command) => self.requests.command(command),
            None if path.is_dir() => {
                self.requests.setting(SettingsChange::AddFolder(std::path::absolute(&path).unwrap_or(path)))
            }
            None => self.notices.add(Notice::Error(format!("{} is not a folder", path.display()))),
        }
    }

    pub fn hear_clipboard(&mut self, text: Option<String>) {
        self.scripts.hear_clipboard(text, &mut self.requests);
    }

    pub fn paste_text(&mut self, text: String, as_new_tab: bool) {
        if as_new_tab || self.status.cells().is_none() {
            self.requests.command(Command::OpenText(text));
        } else {
            self.requests.tab_command(TabCommand::Paste(text));
        }
    }

    pub fn paste_photo(&mut self, pasted: &egui::ColorImage) {
        match Image::check_size(pasted.resolution().map(|side| u32::try_from(side).unwrap_or(u32::MAX))) {
            Ok(size) => {
                let pixels = pasted.pixels().iter().map(|pixel| pixel.to_srgba_unmultiplied()).collect();
                self.requests.command(Command::OpenPhoto(Photo::from(Image { size, pixels })));
            }
            Err(refusal) => self.notices.add(Notice::Error(refusal)),
        }
    }

    #[cfg(test)]
    pub(super) fn canvas(&mut self) -> &mut Canvas {
        &mut self.canvas
    }

    fn has_dialog(&self) -> bool {
        self.dialogs.is_open() || self.scripts.has_prompt()
    }

    fn take_input(&mut self, ui: &Ui) {
        self.scripts.take_input(ui, &self.canvas, self.has_dialog(), &mut self.requests);
        for action in self.keyboard.take_actions(ui.ctx(), self.has_dialog()) {
            self.perform(action);
        }
        for text in self.keyboard.take_pasted() {
            self.paste_text(text, false);
        }
        let image = |event: &egui::Event| {
            if let egui::Event::PasteImage(image) = event { Some(image.clone()) } else { None }
        };
        if let Some(image) =
            ui.input(|input| input.events.iter().find_map(image)).filter(|_| !self.dialogs.is_open())
        {
            self.paste_photo(&image);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let states = ActionStates::new(
            |action| self.is_on(action),
            |action| {
                if self.scripts.forbids(action) {
                    return false;
                }
                self.canvas.is_about_look(action, &self.status)
                    || self.canvas.is_floating()
                        && matches!(action, Action::Undo | Action::StepBack | Action::Steps(_))
                    || commands::is_possible(action, &self.status) && !self.canvas.lacks_selection_for(action)
            },
        );
        self.layout.show(ui, &self.status, &self.settings, &states, &mut self.canvas, &mut self.requests);
        self.scripts.console.show(ui, self.scripts.is_running(), &mut self.requests);
    }

    fn export_source(&self) -> ExportSource {
        ExportSource::of(self.canvas.active(), self.status.active(), self.recording.last.clone())
    }

    /// Returns whether any of them changed the interface.
    fn grant_requests(&mut self) -> bool {
        let mut has_changed = false;
        while let Some(request) = self.requests.pop() {
            has_changed |= !matches!(request, Request::Window(WindowRequest::Command(_)));
            match request {
                Request::Action(action) => self.perform(action),
                Request::Notice(notice) => self.notices.add(notice),
                Request::Stamp(clip, rule) => {
                    self.canvas.put_down().into_iter().for_each(|operation| self.requests.edit(operation));
                    let on_this_grid =
                        Rule::new(rule.transition.clone(), self.status.active().rule().topology);
                    self.canvas
                        .set_stamp(clip.under(Some(rule.transition.clone())), on_this_grid.unwrap_or(rule));
                }
                Request::Found(areas, generation) => self.canvas.show_found(areas, generation, &self.status),
                Request::GoToCell(cell) => self.canvas.view_mut().camera.go_to(cell),
                Request::Look(look) => self.canvas.fade_into(*look),
                Request::RenameLook(from) => {
                    self.dialogs.open(Dialog::NameLook(GalleryChange::Rename { to: from.clone(), from }))
                }
                Request::StartShow => self.start_show(None, None),
                Request::Chose(purpose, path) => self.chose(purpose, path),
                Request::Window(request) => {
                    if let WindowRequest::Setting(change) = &request {
                        self.damping.take_if(|_| matches!(change, SettingsChange::DampFlashing(_)));
                        self.settings.apply(change.clone());
                    }
                    if let WindowRequest::Command(command) = &request {
                        self.scripts.note(command);
                    }
                    // A piece that floats is as good as placed, for whatever runs, saves or leaves its tab.
                    if matches!(&request, WindowRequest::Command(command) if !command.only_looks()) {
                        let edit = self
                            .canvas
                            .put_down()
                            .map(|operation| Command::Tab(self.requests.tab(), TabCommand::Edit(operation)));
                        self.for_window.extend(edit.map(WindowRequest::Command));
                    }
                    self.for_window.push(request);
                }
            }
        }
        has_changed
    }

    fn is_on(&self, action: Action) -> bool {
        match action {
            Action::SideBySide => self.status.panes.len() > 1,
            Action::LinkCameras => self.status.links.camera,
            Action::LinkClocks => self.status.links.clock,
            Action::History => self.status.active().rule().transition.marks().is_some(),
            Action::Panels => self.layout.is_shown,
            Action::MotionStrip => self.layout.strip.is_open,
            Action::Record => self.recording.is_on,
            Action::Show => self.status.show.is_some(),
            Action::DampFlashing => self.damps_flashing(),
            Action::Console => self.scripts.console.is_open,
            Action::LightPanels => self.settings.is_light,
            _ => self.canvas.is_on(action),
        }
    }

    fn perform(&mut self, action: Action) {
        let pane = self.status.active();
        let is_working = pane.answers.identity.progress.is_some()
            || pane.cells.as_ref().is_some_and(|cells| cells.progress.is_some());
        match action {
            _ if self.scripts.intercept(action, &mut self.requests) => {}
            _ if self.canvas.handle_piece(action, &self.status, &mut self.requests) => {}
            _ if self.canvas.is_about_look(action, &self.status) => {
                self.canvas.perform(action, &self.status, &mut self.requests)
            }
            _ if pane.cells.is_none()
                && action.needs_cells()
                && commands::film_cue(action, &self.status).is_none() => {}
            // A photo's file is never written over; what the look makes of it is exported.
            Action::Save | Action::SaveAs if pane.photo.is_some() => self.perform(Action::Export),
            _ if let Some(command) = commands::command_for(action, &self.status) => {
                if action == Action::Reset {
                    self.canvas.active_mut().go_to_time(0.0);
                }
                self.requests.command(command)
            }
            Action::Open => self.requests.choose_path(Purpose::Open),
            Action::OpenClipboard => self.requests.window(WindowRequest::Clipboard { as_new_tab: true }),
            Action::Paste => self.requests.window(WindowRequest::Clipboard { as_new_tab: false }),
            Action::Export => self.dialogs.open(Dialog::Export(Box::new(self.export_source()))),
            Action::CopyPicture => self
                .requests
                .command(Command::CopyPicture(pane.tab.id, Box::new(self.export_source().still()))),
            Action::MotionStrip => self.layout.toggle_strip(),
            Action::KeyCamera => {
                let timecode = self.canvas.active().timecode();
                key_camera(self.canvas.view_mut(), timecode);
            }
            Action::Record => self.recording.toggle(&mut self.requests),
            Action::DampFlashing => {
                self.requests.setting(SettingsChange::DampFlashing(!self.damps_flashing()))
            }
            Action::Escape if self.status.show.is_some() && self.canvas.let_go() => {}
            Action::Show | Action::Escape if self.status.show.is_some() => {
                self.requests.command(Command::EndShow)
            }
            Action::Show => self.dialogs.open(Dialog::Show(ShowForm {
                settings: self.settings.show.clone(),
                damps_flashing: self.damps_flashing(),
                names: self.layout.side.look().names().to_vec(),
            })),
            Action::Escape if is_working => self.requests.tab_command(TabCommand::Pause),
            Action::Escape => {
                self.notices.dismiss_all();
                self.layout.is_shown |= !self.canvas.let_go();
            }
            Action::KeepLook => {
                let look = Box::new(self.canvas.active().view.look.clone());
                self.dialogs.open(Dialog::NameLook(GalleryChange::Keep(String::new(), look)));
            }
            Action::NextLook(_) | Action::Surprise => {
                let is_shown = self.layout.is_shown && self.layout.side.gallery(&self.status).is_some();
                self.layout.side.look().perform(
                    action,
                    &self.canvas.active().view.look,
                    is_shown,
                    &mut self.requests,
                );
            }
            Action::GoTo => self.dialogs.open(Dialog::GoTo(
                String::new(),
                pane.cells.as_ref().map(|cells| cells.generation).unwrap_or_default(),
            )),
            Action::Text => self.dialogs.open(Dialog::Text(pane.rule())),
            Action::GoToCell => self.dialogs.open(Dialog::GoToCell(String::new())),
            Action::EditComments => match CommentsForm::new(pane.comments.clone()) {
                Ok(form) => self.dialogs.open(Dialog::Comments(form)),
                Err(refusal) => self.notices.add(Notice::Error(refusal)),
            },
            Action::Label => {
                let (cell, reach) = self.canvas.label_place();
                self.dialogs.open(Dialog::Label(LabelForm::new(&pane.comments, cell, reach)));
            }
            Action::Commands => self.dialogs.open(Dialog::Commands { query: String::new(), chosen: 0 }),
            Action::Panels => self.layout.is_shown ^= true,
            Action::LightPanels => self.requests.setting(SettingsChange::Light(!self.settings.is_light)),
            Action::FullScreen => self.requests.window(WindowRequest::ToggleFullScreen),
            _ => {
                self.layout.is_shown |= self.layout.side.perform(
                    action,
                    &self.status,
                    &self.canvas.active().view,
                    self.canvas.toolbox().state,
                    &mut self.requests,
                );
                self.canvas.perform(action, &self.status, &mut self.requests);
            }
        }
    }
}
