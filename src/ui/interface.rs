//! The interface as the event loop sees it.

use std::path::PathBuf;

use egui::{CentralPanel, ColorImage, Frame, OutputCommand, Ui, UiBuilder};

use super::action::Action;
use super::bars::{Machine, StatusBar};
use super::canvas::Pane;
use super::dialogs::Dialog;
use super::files::Purpose;
use super::keys::{Keyboard, KeysFile, Target};
use super::motion::RecordingLight;
use super::parts::Parts;
use super::requests::{Request, WindowRequest};
use super::show::{ShowMode, ShowOptions};
use super::{floating, focus, handlers, style};
use crate::config::{Page, Settings, SettingsChange};
use crate::document::Photo;
use crate::drawing::{Framing, Shown};
use crate::life::Rule;
use crate::media::GalleryChange;
use crate::picture::Image;
use crate::render::Look;
use crate::script::Message;
use crate::workspace::{Command, Event, Notice, Reach, ScriptEvent, Status, TabCommand};

/// The whole of the window but its picture. It is given each status and event of the workspace, lays out one frame at
/// a time, and leaves requests for the event loop to take.
///
/// A key or a menu gives an `Action`, which `handlers` turns into changes to the `Parts` and into requests. Panels make
/// requests too. Those that concern the interface itself are granted here, in the order in which they were made.
pub struct Interface {
    parts: Parts,
    keyboard: Keyboard,
    keys: KeysFile,
    recording: RecordingLight,
    show: ShowMode,
    /// What is to go on the clipboard with the next frame.
    clipboard_commands: Vec<OutputCommand>,
    for_window: Vec<WindowRequest>,
}

impl Interface {
    pub fn new(status: Status, settings: Settings, machine: Machine) -> Self {
        Self {
            parts: Parts::new(status, settings, machine),
            keyboard: Keyboard::default(),
            keys: KeysFile::default(),
            recording: RecordingLight::default(),
            show: ShowMode::default(),
            clipboard_commands: Vec::new(),
            for_window: Vec::new(),
        }
    }

    /// Reads the user's own shortcuts from this file, now and whenever the window gains the focus.
    pub fn use_keys_file(&mut self, path: Option<PathBuf>) {
        self.keys = path.map(KeysFile::at).unwrap_or_default();
        self.reload_keys();
    }

    pub fn show(&mut self, ui: &mut Ui) {
        style::choose_theme(ui, self.parts.settings.is_light);
        ui.ctx().accesskit_node_builder(egui::accesskit_root_id(), |window| window.set_label(self.title()));
        for command in self.clipboard_commands.drain(..) {
            ui.ctx().send_cmd(command);
        }
        self.parts.canvas.begin_frame(ui, &self.parts.settings, &mut self.parts.requests);
        self.show.begin_frame(ui, self.parts.layout.is_shown, self.parts.dialogs.is_open());
        self.take_input(ui);
        self.parts.layout.side.look().timecode = self.parts.canvas.active().timecode();
        self.parts.layout.side.look().picker.recent.clone_from(&self.parts.settings.recent_colours);
        if self.parts.layout.is_shown {
            self.show_panels(ui);
        }
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.show_picture(ui));
        self.parts.dialogs.show(ui.ctx(), &mut self.parts.requests);
        if self.keyboard.is_tabbing {
            focus::draw_ring(ui);
        }
        let has_changed = self.grant_requests();
        if has_changed {
            ui.ctx().request_repaint();
        }
    }

    /// The text of the title bar.
    pub fn title(&self) -> String {
        let tab = &self.parts.status.active().tab;
        if tab.title.is_none() && !tab.is_dirty {
            return "lifelens".to_owned();
        }
        format!("{} - lifelens", tab.label().replace('\0', ""))
    }

    pub fn status(&self) -> &Status {
        &self.parts.status
    }

    pub fn status_bar(&mut self) -> &mut StatusBar {
        &mut self.parts.layout.status_bar
    }

    /// Hands over what the event loop is to do. Changes to the views come first, so that a tab which is duplicated or
    /// closed has its latest.
    pub fn take_requests(&mut self) -> Vec<WindowRequest> {
        self.grant_requests();
        let later = std::mem::take(&mut self.for_window);
        self.parts.canvas.send_changes(&mut self.parts.requests);
        self.grant_requests();
        self.for_window.drain(..).chain(later).collect()
    }

    /// For each pane, what it should show, and its top-left corner in the window, in pixels.
    pub fn framings(&self) -> Vec<(Framing, [u32; 2])> {
        let layout = &self.parts.layout;
        let gallery =
            layout.side.gallery(&self.parts.status).filter(|_| layout.is_shown && !layout.is_exporting());
        let framings = self.parts.canvas.framings(gallery);
        framings.into_iter().zip(self.parts.canvas.panes().iter().map(Pane::corner)).collect()
    }

    pub fn set_status(&mut self, status: Status) {
        let is_new_tab = status.active_id() != self.parts.status.active_id();
        self.parts.canvas.set_status(&status, &mut self.parts.requests);
        self.parts.layout.side.note(&status);
        self.parts.requests.set_tab(status.active_id());
        if is_new_tab {
            self.parts.lesson.enter_tab(&mut self.parts.canvas, &status, &mut self.parts.requests);
            // Whoever goes on to another tab is at work. The card comes again at the next launch.
            self.parts.welcome.is_open = false;
        }
        self.parts.lesson.keep_glider_in_sight(&mut self.parts.canvas, &status);
        if status.show.is_some() != self.parts.status.show.is_some() {
            self.parts.layout.is_shown = self.show.switch(status.show.is_some(), self.parts.layout.is_shown);
        }
        self.parts.status = status;
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.parts.settings = settings;
    }

    pub fn damps_flashing(&self) -> bool {
        self.parts.damps_flashing()
    }

    /// Sets whether flashing is damped, for this window only.
    pub fn set_damping(&mut self, damps: bool) {
        self.parts.damping = Some(damps);
    }

    pub fn start_show(&mut self, options: ShowOptions) {
        self.parts.lesson.end(&mut self.parts.canvas);
        let panel = self.parts.layout.side.look();
        let look_named = |name: &str| {
            let (_, look) = panel.offered_looks(&self.parts.status).find(|(known, _)| *known == name)?;
            Some(look.clone())
        };
        self.show.prepare(options, &self.parts.settings.show, look_named);
        self.parts.requests.command(Command::StartShow);
    }

    pub fn show_mode(&mut self) -> &mut ShowMode {
        &mut self.show
    }

    /// What a projector should show, while a show has one.
    pub fn projector_framing(&self) -> Option<Framing> {
        self.show.projector_size?;
        let framing = self.parts.canvas.framings(None).swap_remove(self.parts.status.active);
        self.show.projector_framing(self.parts.canvas.active(), framing)
    }

    pub fn set_second_monitor(&mut self, has_second_monitor: bool) {
        self.parts.has_second_monitor = has_second_monitor;
    }

    pub fn set_own_looks(&mut self, looks: Vec<(String, Look)>) {
        self.parts.layout.side.look().set_own_looks(looks);
    }

    pub fn set_shown(&mut self, shown: Shown) {
        self.parts.canvas.set_shown(shown);
    }

    pub fn handle_event(&mut self, event: Event) {
        if let Event::UsedFile(path) = &event {
            self.parts.requests.setting(SettingsChange::UsedFile(path.clone()));
        }
        match event {
            Event::Notice(notice) => self.parts.notices.add(notice),
            Event::Question(question) => self.parts.dialogs.open(Dialog::Question(question)),
            Event::Choice(patterns) => self.parts.dialogs.open(Dialog::Bundle(patterns)),
            Event::PostChoice(choice) => self.parts.dialogs.open(Dialog::Posted(choice)),
            Event::NeedsPath(save) => self.parts.requests.choose_path(Purpose::Save(save)),
            Event::Copied(text) | Event::Script(ScriptEvent::Said(Message::Clipboard(text))) => {
                self.clipboard_commands.push(OutputCommand::CopyText(text))
            }
            Event::Picture(picture) => {
                let size = picture.size.map(|side| side as usize);
                let picture = ColorImage::from_rgba_unmultiplied(size, picture.pixels.as_flattened());
                self.clipboard_commands.push(OutputCommand::CopyImage(picture));
            }
            Event::Recorded(_) => {
                self.parts.layout.export.open_for_recording();
                self.parts.layout.is_shown = true;
            }
            Event::ExportPreview(serial, outcome) => {
                self.parts.layout.export.receive_preview(serial, outcome)
            }
            Event::Script(event) => {
                self.parts.scripts.handle_event(event, self.keys.keymap(), &mut self.parts.requests)
            }
            Event::Look(look) => self.choose_look(*look),
            Event::Previews(previews) => self.parts.layout.side.look().set_previews(previews),
            Event::Populations(tab, samples) => self.parts.layout.side.study.graph.add(tab, samples),
            event => self.parts.canvas.handle_event(event, &self.parts.status, &mut self.parts.requests),
        }
    }

    pub fn ask_to_quit(&mut self) {
        handlers::perform(Action::Quit, &mut self.parts);
    }

    /// A Mac's menu bar can be reached while a dialog covers the window's own menus, and then does nothing but quit.
    #[cfg(target_os = "macos")]
    pub fn perform_from_menu_bar(&mut self, action: Action) {
        if !self.has_dialog() || action == Action::Quit {
            self.parts.requests.action(action);
        }
    }

    #[cfg(target_os = "macos")]
    pub fn action_states(&self) -> super::ActionStates {
        handlers::states(&self.parts)
    }

    pub fn ask_for_path(&mut self, purpose: Purpose) {
        self.parts.dialogs.open(Dialog::Path { purpose, text: String::new() });
    }

    /// Acts on a path that the user has chosen in a dialog.
    pub fn chose(&mut self, purpose: Purpose, mut path: PathBuf) {
        if path.extension().is_none()
            && let Some(extension) = purpose.extension()
        {
            path.set_extension(extension);
            // The dialog did not ask about replacing this name, so we must.
            if path.exists() {
                let text = path.to_string_lossy().into_owned();
                self.parts.dialogs.open(Dialog::Path { purpose, text });
                return;
            }
        }
        match purpose.command(path.clone()) {
            Some(command) => self.parts.requests.command(command),
            None if path.is_dir() => {
                let folder = std::path::absolute(&path).unwrap_or(path);
                self.parts.requests.setting(SettingsChange::AddFolder(folder));
            }
            None => self.parts.notices.add(Notice::Error(format!("{} is not a folder", path.display()))),
        }
    }

    pub fn receive_clipboard(&mut self, text: Option<String>) {
        self.parts.scripts.receive_clipboard(text, &mut self.parts.requests);
    }

    pub fn paste_text(&mut self, text: String, as_new_tab: bool) {
        if as_new_tab || self.parts.status.cells().is_none() {
            self.parts.requests.command(Command::OpenText(text));
        } else {
            self.parts.requests.tab_command(TabCommand::Paste(text));
        }
    }

    pub fn paste_photo(&mut self, pasted: &egui::ColorImage) {
        let size = pasted.resolution().map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        match Image::check_size(size) {
            Ok(size) => {
                let pixels = pasted.pixels().iter().map(|pixel| pixel.to_srgba_unmultiplied()).collect();
                self.parts.requests.command(Command::OpenPhoto(Photo::from(Image { size, pixels })));
            }
            Err(refusal) => self.parts.notices.add(Notice::Error(refusal)),
        }
    }

    #[cfg(test)]
    pub(super) fn canvas(&mut self) -> &mut super::canvas::Canvas {
        &mut self.parts.canvas
    }

    #[cfg(test)]
    pub(super) fn export_sheet(&self) -> &super::export::ExportSheet {
        &self.parts.layout.export
    }

    /// A lesson would hide the new look, so it ends.
    fn choose_look(&mut self, look: Look) {
        self.parts.lesson.end(&mut self.parts.canvas);
        self.parts.canvas.fade_into(look);
    }

    fn has_dialog(&self) -> bool {
        self.parts.dialogs.is_open() || self.parts.scripts.has_prompt()
    }

    fn reload_keys(&mut self) {
        for problem in self.keys.reload() {
            log::warn!("{problem}");
        }
    }

    fn take_input(&mut self, ui: &Ui) {
        // The user may be coming from an editor.
        if ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.reload_keys();
        }
        self.keys.keymap().share(ui.ctx());
        self.parts.scripts.take_input(ui, &self.parts.canvas, self.has_dialog(), &mut self.parts.requests);
        for target in self.keyboard.take_targets(ui.ctx(), self.keys.keymap(), self.has_dialog()) {
            match target {
                // An action is carried out at once, so that this frame's panels show what came of it.
                Target::Action(action) => handlers::perform(action, &mut self.parts),
                script @ Target::Script(_) => self.parts.requests.target(script),
            }
        }
        for text in self.keyboard.take_pasted() {
            self.paste_text(text, false);
        }
        let pasted_image = |event: &egui::Event| match event {
            egui::Event::PasteImage(image) => Some(image.clone()),
            _ => None,
        };
        let image = ui.input(|input| input.events.iter().find_map(pasted_image));
        if let Some(image) = image
            && !self.parts.dialogs.is_open()
        {
            self.paste_photo(&image);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let states = handlers::states(&self.parts);
        let Parts { status, settings, canvas, layout, scripts, requests, .. } = &mut self.parts;
        let look_before = canvas.active().view.look.clone();
        layout.show(ui, status, settings, &states, canvas, requests);
        canvas.show_edit_of_look(&look_before);
        scripts.console.show(ui, scripts.is_running(), requests);
    }

    /// Lays out the picture's part of the window, with all that floats over it.
    fn show_picture(&mut self, ui: &mut Ui) {
        let is_busy = self.has_dialog() || ui.ctx().any_popup_open();
        let is_clean = self.show.is_clean();
        let Parts { status, canvas, layout, welcome, notices, scripts, requests, .. } = &mut self.parts;
        floating::begin_frame(ui.ctx(), (!is_clean).then_some(ui.max_rect()));
        let picture = self.show.picture_area(ui);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(picture));
        // The cards that can stop a script or a recording get their places first.
        scripts.show(ui.ctx(), picture, canvas, requests);
        self.recording.show(ui, status.is_recording, requests);
        canvas.is_clean = is_clean;
        canvas.is_framed = layout.is_exporting();
        canvas.show(ui, status, is_busy, requests);
        layout.export.show_frame(ui, canvas.is_framed, status, canvas.active_mut(), requests);
        if is_clean {
            notices.drop_passing();
        }
        notices.show(ui.ctx());
        if layout.is_shown && !layout.is_exporting() {
            welcome.show(ui, &canvas.active().look().theme, requests);
        }
        self.show.direct(ui, canvas.active_mut(), status, requests);
    }

    /// Carries out all waiting requests, and those that they make. Returns whether any changed the interface.
    fn grant_requests(&mut self) -> bool {
        let mut has_changed = false;
        while let Some(request) = self.parts.requests.pop() {
            has_changed |= !matches!(request, Request::Window(WindowRequest::Command(_)));
            match request {
                Request::Action(action) => handlers::perform(action, &mut self.parts),
                Request::ActionOfScript(action) => handlers::perform_for_script(action, &mut self.parts),
                Request::Notice(notice) => self.parts.notices.add(notice),
                Request::Stamp(clip, rule) => {
                    self.parts.canvas.let_go_of_piece();
                    let on_this_grid =
                        Rule::new(rule.transition.clone(), self.parts.status.active().rule().topology);
                    let clip = clip.under(Some(rule.transition.clone()));
                    self.parts.canvas.set_stamp(clip, on_this_grid.unwrap_or(rule));
                }
                Request::Found(areas, generation) => {
                    self.parts.canvas.show_found(areas, generation, &self.parts.status)
                }
                Request::GoToCell(cell) => self.parts.canvas.view_mut().camera.go_to(cell),
                Request::Look(look) => self.choose_look(*look),
                Request::Example(example) => {
                    let Parts { lesson, canvas, status, layout, requests, .. } = &mut self.parts;
                    lesson.open(example, canvas, status, requests);
                    layout.open_page(Page::Look);
                }
                Request::Pattern(name) => {
                    self.parts.layout.side.library.take_as_stamp(&name, &mut self.parts.requests)
                }
                Request::Keys(change) => {
                    if let Err(error) = self.keys.change(&change) {
                        self.handle_event(Event::error(&error));
                    }
                }
                Request::RenameLook(from) => {
                    let rename = GalleryChange::Rename { to: from.clone(), from };
                    self.parts.dialogs.open(Dialog::NameLook(rename));
                }
                Request::StartShow(place) => self.start_show(ShowOptions { place, ..ShowOptions::default() }),
                Request::Chose(purpose, path) => self.chose(purpose, path),
                Request::Window(request) => self.pass_to_window(request),
            }
        }
        has_changed
    }

    /// Queues a request for the event loop, after taking note of what it means for the interface itself.
    fn pass_to_window(&mut self, request: WindowRequest) {
        match &request {
            WindowRequest::Setting(change) => {
                if matches!(change, SettingsChange::DampFlashing(_)) {
                    self.parts.damping = None;
                }
                self.parts.settings.apply(change.clone());
            }
            WindowRequest::Command(command) => {
                self.parts.scripts.note(command);
                if command.leaves_tab() {
                    self.parts.notices.leave_tab();
                }
                // A piece can be placed anew only while it is the last thing that was done.
                if command.reach() > Reach::Passive && command.piece().is_none() {
                    self.parts.canvas.let_go_of_piece();
                }
            }
            _ => {}
        }
        self.for_window.push(request);
    }
}
