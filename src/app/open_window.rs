//! An open window: draws only for a reason, and carries messages between the interface and the worker.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::WindowId;

use super::app_message::AppMessage;
use super::gui::Gui;
use super::pane_pictures::{PanePictures, StepDown};
use super::projector::{Projector, ProjectorResponse, second_monitor, toggle_full_screen};
use super::settings_saver::{SettingsSaver, with_saved_size};
use super::show_screen::ShowScreen;
use super::{Launch, chooser, identity};
use crate::config::SettingsStore;
use crate::engine::Backend;
use crate::formats::rule_file::user_rule_folder;
use crate::gl::GlWindow;
use crate::media::{GalleryChange, SavedLooks};
use crate::present::PathChoice;
use crate::render::stack::{opening_look, with_usual_stages};
use crate::ui::{self, Interface, Machine, Purpose, WindowRequest};
use crate::workspace::{Command, Event, Opening, PROJECTOR_PANE, Reply, Worker, Workspace};

/// How long cancelled tasks may hold up the end of the program.
const MAX_WAIT_FOR_TASKS: Duration = Duration::from_secs(5);

/// Keeps a display without vertical sync from drawing as fast as it can.
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(7);
/// Input waits at most this long to learn which tab it is for.
const MAX_INPUT_HOLD: Duration = Duration::from_millis(500);
const MONITOR_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The window with all that lives in it: the interface, the panes' textures, and the handle of the worker thread.
///
/// The interface and the worker never call each other. Each frame passes the interface's requests to the worker,
/// and each of the worker's replies is passed to the interface. While nothing asks for a frame, it sleeps.
///
/// It must end by `close`, which takes the textures back from the worker. The fields drop in their order, so
/// whatever lives in the GL context must stay above `window`. That gives: the worker, the images, the textures, the
/// painter, a projector's surface and window, the context, and the first window's surface and the window itself.
///
/// A projector owns no texture, so it can also close at any other time. Its window goes first. The next frame tells the
/// worker that its pane has left the screen, and the pane's textures are freed when the worker has given them back.
pub struct OpenWindow {
    worker: Worker,
    pictures: PanePictures,
    gui: Gui,
    show: ShowScreen,
    interface: Interface,
    proxy: EventLoopProxy<AppMessage>,
    saver: SettingsSaver,
    #[cfg(target_os = "macos")]
    menu_bar: super::macos::MenuBar,
    /// Whether the event loop should end.
    is_over: bool,
    is_hidden: bool,
    /// Whether a file dialog is open. Requests for another are dropped meanwhile.
    is_choosing: bool,
    /// The command line has asked for a show, which the worker is yet to start. Nothing else is to be seen before it.
    awaits_show: bool,
    last_monitor_check: Option<Instant>,
    title: String,
    /// Since when the worker has been changing the tabs.
    holding_since: Option<Instant>,
    last_redraw: Instant,
    next_redraw: Option<Instant>,
    /// A redraw of the windows is expected, and neither has begun it yet.
    is_redraw_requested: bool,
    window: GlWindow,
}

impl OpenWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        proxy: EventLoopProxy<AppMessage>,
        launch: Launch,
    ) -> Result<Self> {
        let mut store = SettingsStore::usual();
        let settings = store.settings();
        let attributes = with_saved_size(identity::attributes(), event_loop, &settings)
            .with_title("lifelens")
            .with_visible(false);
        let is_maximised = attributes.maximized;
        let window = GlWindow::open(event_loop, attributes)?;
        window.window.set_window_icon(identity::icon());
        log::debug!("the window has its context");
        let choice = PathChoice::by_trying(Ok(&window.gl), launch.preference, launch.device.as_deref())?;
        let refusals = choice
            .refusals
            .iter()
            .map(|refusal| format!("Not {}: {}", refusal.path.name(), refusal.reason))
            .collect();
        let machine = Machine { path: choice.path.name(), hardware: choice.backend.hardware(), refusals };
        log::info!("path {} on {}", machine.path, machine.hardware);

        let Launch {
            mut placeholder,
            mut documents,
            others,
            look,
            megabytes,
            mut warnings,
            trusted_kernels,
            show,
            damps_flashing,
            ..
        } = launch;
        let look = look.map(with_usual_stages);
        let shows_opening_look = documents.is_empty() && !store.has_look();
        let own_look = if shows_opening_look { opening_look() } else { store.look() };
        let usual_look = look.clone().unwrap_or_else(|| with_usual_stages(own_look));
        for document in documents.iter_mut().chain([&mut placeholder]) {
            document.start_with_look(usual_look.clone());
            warnings.extend(document.follow_viewer_script());
            // The look of the flags comes before that of a file's script.
            if let Some(look) = &look {
                document.start_with_look(look.clone());
            }
        }
        let opening = Opening {
            placeholder,
            documents,
            look,
            autosaves: store.autosaves(),
            rule_folder: user_rule_folder(),
        };
        let mut workspace = Workspace::new(Backend { megabytes, ..choice.backend.clone() }, opening)?;
        for path in others {
            workspace.execute(Command::Open(path));
        }
        for file in trusted_kernels {
            workspace.execute(Command::TrustKernel(file));
        }
        let mut interface = Interface::new(workspace.status(), settings, machine);
        interface.use_keys_file(store.keys_file());
        for warning in warnings {
            interface.handle_event(Event::warning(warning));
        }
        let waker = proxy.clone();
        let wake_event_loop = move || {
            // Sending fails only once the event loop has ended.
            let _ = waker.send_event(AppMessage::Replies);
        };

        let mut open = Self {
            worker: Worker::start(workspace, wake_event_loop)?,
            pictures: PanePictures::new(&window.gl, &choice)?,
            gui: Gui::new(event_loop, &window, proxy.clone())?,
            show: ShowScreen::default(),
            interface,
            #[cfg(target_os = "macos")]
            menu_bar: super::macos::MenuBar::new(proxy.clone())?,
            proxy,
            saver: SettingsSaver::new(store),
            is_over: false,
            is_hidden: false,
            is_choosing: false,
            awaits_show: show.is_some(),
            last_monitor_check: None,
            title: String::new(),
            holding_since: None,
            last_redraw: Instant::now(),
            next_redraw: None,
            is_redraw_requested: false,
            window,
        };
        open.read_own_looks();
        if damps_flashing {
            open.interface.set_damping(true);
        }
        if let Some(options) = show {
            open.interface.start_show(options);
        }
        log::debug!("the interface is set up");
        open.window.window.set_visible(true);
        // On X11, a window manager does not hear this from a hidden window.
        open.window.window.set_maximized(is_maximised);
        open.redraw()?;
        Ok(open)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Saves the settings and stops the worker, which gives the textures back before anything that they rest on
    /// goes.
    pub fn close(mut self) {
        self.carry_out_requests();
        self.saver.save_all(&self.window.window);
        for (pane, frame) in self.worker.stop() {
            if let Err(error) = self.pictures.take_back(pane, frame, None) {
                log::warn!("{error:#}");
            }
        }
        self.window.window.set_visible(false);
        crate::task::wait_for_all(MAX_WAIT_FOR_TASKS);
    }

    pub fn on_window_event(&mut self, id: WindowId, event: &WindowEvent) -> Result<()> {
        // On Windows, `schedule` does not run while the user drags a window's edge.
        self.is_redraw_requested |= matches!(event, WindowEvent::Resized(_));
        if *event == WindowEvent::RedrawRequested && self.show.projector.is_some() {
            // One frame draws both windows, so it is made for whichever of them is ready first.
            return if self.is_redraw_requested { self.redraw() } else { Ok(()) };
        }
        if id != self.window.window.id() {
            self.on_projector_event(id, event);
            return Ok(());
        }
        self.pass_to_gui(event);
        match event {
            WindowEvent::CloseRequested => {
                self.interface.ask_to_quit();
                self.carry_out_requests();
            }
            WindowEvent::Destroyed => self.is_over = true,
            WindowEvent::Resized(_) => self.window.resize(),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            // The user may be coming from an editor, or from another of our windows.
            WindowEvent::Focused(true) => {
                self.worker.command(Command::CheckFile);
                if let Some(settings) = self.saver.store().reread() {
                    self.interface.set_settings(settings);
                }
            }
            WindowEvent::DroppedFile(path) => self.interface.chose(Purpose::Open, path.clone()),
            WindowEvent::RedrawRequested => self.redraw()?,
            _ => {}
        }
        Ok(())
    }

    fn pass_to_gui(&mut self, event: &WindowEvent) {
        let needs_redraw = self.gui.on_window_event(&self.window.window, event);
        if needs_redraw {
            self.redraw_at(Instant::now());
        }
    }

    fn on_projector_event(&mut self, id: WindowId, event: &WindowEvent) {
        // The last events of a projector come after it has been closed.
        let Some(projector) = self.show.projector.as_mut().filter(|open| open.window().id() == id) else {
            return;
        };
        match projector.on_window_event(event) {
            ProjectorResponse::Nothing => {}
            ProjectorResponse::Redraw => self.redraw_at(Instant::now()),
            ProjectorResponse::PassOn => self.pass_to_gui(event),
            ProjectorResponse::EndShow => self.end_show(),
        }
    }

    /// Gives a show that has begun its screen, takes that from one that has ended, and looks out for monitors that come
    /// and go.
    pub fn follow_show(&mut self, event_loop: &ActiveEventLoop) {
        let place = self.interface.show_mode().place();
        if let Err(error) = self.show.follow(place, event_loop, &self.window) {
            self.end_show();
            self.interface.handle_event(Event::error(&error));
        }
        if self.last_monitor_check.is_some_and(|time| time.elapsed() < MONITOR_CHECK_INTERVAL) {
            return;
        }
        self.last_monitor_check = Some(Instant::now());
        self.interface.set_second_monitor(second_monitor(&self.window.window).is_some());
        if let Some(projector) = &mut self.show.projector {
            let is_lost = projector.has_lost_monitor();
            if is_lost {
                self.end_show();
                self.warn("the projector has gone, so the show has ended".to_owned());
            }
        }
        if self.show.is_in_use() {
            let pane = if self.show.projector.is_some() { PROJECTOR_PANE } else { 0 };
            log::debug!("the show has {:.1} pictures a second", self.pictures.frames_per_second(pane));
        }
    }

    /// Closes the projector at once, and asks the worker to end the show.
    fn end_show(&mut self) {
        self.show.projector = None;
        self.carry_out_requests();
        self.worker.command(Command::EndShow);
        self.redraw_at(Instant::now());
    }

    pub fn on_message(&mut self, message: AppMessage) -> Result<()> {
        match message {
            AppMessage::Repaint(time) => {
                self.redraw_at(time);
                return Ok(());
            }
            AppMessage::Warning(warning) => self.interface.handle_event(Event::warning(warning)),
            AppMessage::Replies => self.collect_replies()?,
            AppMessage::Chosen(purpose, path) => self.interface.chose(purpose, path),
            AppMessage::ChooserClosed { unanswered } => {
                self.is_choosing = false;
                if let Some(purpose) = unanswered {
                    self.interface.ask_for_path(purpose);
                }
            }
            #[cfg(target_os = "macos")]
            AppMessage::Menu(action) => {
                self.interface.perform_from_menu_bar(action);
                // A window that is in the Dock lays out no frame.
                self.carry_out_requests();
            }
            AppMessage::Accessibility(event) => self.gui.on_accessibility_event(event.window_event),
        }
        self.redraw_at(Instant::now());
        Ok(())
    }

    /// Asks for a frame if one is due, and says how long the event loop may sleep. With nothing to draw, it sleeps
    /// until something happens.
    pub fn schedule(&mut self) -> ControlFlow {
        let projector = self.show.projector.as_ref().filter(|projector| !projector.is_hidden());
        if (!self.is_hidden || projector.is_some())
            && let Some(wanted) = self.next_redraw
        {
            let due = wanted.max(self.last_redraw + MIN_FRAME_INTERVAL);
            if due > Instant::now() {
                return ControlFlow::WaitUntil(due);
            }
            self.window.window.request_redraw();
            if let Some(projector) = projector {
                projector.window().request_redraw();
            }
            self.is_redraw_requested = true;
        }
        ControlFlow::Wait
    }

    /// Asks for a frame at this time, unless an earlier one is already wanted.
    fn redraw_at(&mut self, time: Instant) {
        self.next_redraw = Some(self.next_redraw.map_or(time, |next| next.min(time)));
    }

    fn collect_replies(&mut self) -> Result<()> {
        while let Some(reply) = self.worker.reply() {
            match reply {
                Reply::Frame(pane, frame, shown) => {
                    self.pictures.take_back(pane, frame, shown.as_ref())?;
                    if let Some(shown) = shown.filter(|_| pane != PROJECTOR_PANE) {
                        self.interface.set_shown(shown);
                    }
                }
                Reply::Status(status) => self.interface.set_status(*status),
                Reply::Handled(_) => {}
                // A hidden window lays nothing out, so it could not pass this on.
                Reply::Event(Event::MayQuit) => self.is_over = true,
                Reply::Event(Event::LeftDevice) => self.pictures.leave_device(),
                Reply::Event(event) => {
                    if let Event::Question(_) = event {
                        self.window.window.set_minimized(false);
                    }
                    self.interface.handle_event(event);
                }
                Reply::Failed(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        self.last_redraw = Instant::now();
        self.next_redraw = None;
        self.is_redraw_requested = false;
        let size: [u32; 2] = self.window.window.inner_size().into();
        // A show goes on while the first window is minimised. The interface then keeps its last size.
        let is_minimised = size.contains(&0);
        if is_minimised && self.show.projector.is_none() {
            return Ok(());
        }
        self.interface.status_bar().frames_per_second =
            self.pictures.frames_per_second(self.interface.status().active);
        self.carry_out_requests();
        self.awaits_show &= self.worker.is_changing_tabs();
        if self.awaits_show {
            self.pictures.clear(ui::BACKDROP);
            return self.window.swap();
        }
        self.interface.show_mode().projector_size = self.show.projector.as_ref().map(Projector::size);
        let holds_input = self.holds_input();
        let gui_frame = self.gui.lay_out(&self.window.window, &mut self.interface, holds_input);
        self.carry_out_requests();
        self.pictures.request_frames(
            &self.worker,
            self.interface.framings(),
            self.interface.projector_framing(),
        )?;
        for step in self.pictures.take_steps_down() {
            self.report_step_down(step);
        }
        self.update_title();
        #[cfg(target_os = "macos")]
        self.menu_bar.update_states(&self.interface.action_states());
        if let Some(next_save) = self.saver.save_look_if_due() {
            self.redraw_at(next_save);
        }

        self.pictures.clear(ui::BACKDROP);
        let is_afterimage_moving = match self.pictures.damp_flashing(self.interface.damps_flashing()) {
            Ok(is_moving) => is_moving,
            Err(error) => {
                self.interface.set_damping(false);
                self.warn(format!("flashing cannot be damped: {error:#}"));
                false
            }
        };
        let is_fading = self.pictures.end_old_fades();
        if is_fading || is_afterimage_moving {
            self.redraw_at(Instant::now());
        }
        self.pictures.draw(size[1]);
        self.gui.paint(size, gui_frame);
        if !is_minimised {
            self.window.swap()?;
        }
        self.draw_projector();
        Ok(())
    }

    /// Draws the projector's window, if there is one. A failure ends only the show.
    fn draw_projector(&mut self) {
        let Some(projector) = &self.show.projector else { return };
        let outcome = projector.draw(|| self.pictures.draw_projector(projector.size()[1]));
        if let Err(error) = outcome {
            self.end_show();
            self.warn(format!("the projector has failed, so the show has ended: {error:#}"));
        }
    }

    /// Whether input should wait for a later frame, because the worker is changing the tabs. A key that follows
    /// Ctrl+W or Ctrl+S is meant for the tab or the question that comes of it.
    fn holds_input(&mut self) -> bool {
        if !self.worker.is_changing_tabs() {
            self.holding_since = None;
            return false;
        }
        let since = self.holding_since.get_or_insert_with(Instant::now);
        since.elapsed() < MAX_INPUT_HOLD
    }

    /// Names the new path in the status bar, and warns of the old one's failure unless the worker does.
    fn report_step_down(&mut self, StepDown { from, to, error }: StepDown) {
        let machine = &mut self.interface.status_bar().machine;
        let reason =
            error.as_ref().map_or("the OpenCL device failed".to_owned(), |error| format!("{error:#}"));
        machine.refusals.push(format!("No longer {}: {reason}", from.name()));
        machine.path = to.name();
        if error.is_none() {
            machine.hardware = Backend::default().hardware();
        }
        log::info!("path {} on {}", machine.path, machine.hardware);
        if error.is_some() {
            self.warn(format!(
                "the {} path failed ({reason}), so the {} path is now in use",
                from.name(),
                to.name()
            ));
        }
        self.redraw_at(Instant::now());
    }

    fn update_title(&mut self) {
        let title = self.interface.title();
        if title != self.title {
            self.window.window.set_title(&title);
            self.title = title;
        }
    }

    fn carry_out_requests(&mut self) {
        for request in self.interface.take_requests() {
            match request {
                WindowRequest::Command(command) => self.worker.command(command),
                WindowRequest::ChoosePath(purpose) => self.choose_path(purpose),
                WindowRequest::Clipboard { as_new_tab } => self.paste(as_new_tab),
                WindowRequest::ClipboardForScript => {
                    self.interface.receive_clipboard(self.gui.clipboard_text());
                    self.redraw_at(Instant::now());
                }
                WindowRequest::ToggleFullScreen => {
                    let projector = self.show.projector.as_ref().map(Projector::window);
                    toggle_full_screen(
                        projector.filter(|window| window.has_focus()).unwrap_or(&self.window.window),
                    );
                }
                WindowRequest::Setting(change) => self.saver.store().change(change),
                WindowRequest::Gallery(change) => self.change_own_looks(&change),
                WindowRequest::RememberLook(look) => self.saver.note_look(*look),
            }
        }
    }

    fn choose_path(&mut self, purpose: Purpose) {
        if self.is_choosing {
            return;
        }
        self.is_choosing = true;
        let open_file = self.interface.status().active().tab.file.clone();
        chooser::choose(&self.window.window, purpose, open_file, self.proxy.clone());
    }

    fn change_own_looks(&mut self, change: &GalleryChange) {
        let outcome = SavedLooks::usual().and_then(|saved| saved.change(change));
        if let Err(error) = outcome {
            self.interface.handle_event(Event::error(&error));
        }
        self.read_own_looks();
    }

    /// Gives the interface the user's own looks as they are on disk. Without a home folder there are none.
    fn read_own_looks(&mut self) {
        let files = SavedLooks::usual().map(|saved| saved.list()).unwrap_or_default();
        let mut looks = Vec::new();
        for (name, look) in files {
            match look {
                Ok(look) => looks.push((name, look)),
                Err(error) => self.warn(format!("{error:#}")),
            }
        }
        self.interface.set_own_looks(looks);
        self.redraw_at(Instant::now());
    }

    fn paste(&mut self, as_new_tab: bool) {
        if let Some(text) = self.gui.clipboard_text() {
            self.interface.paste_text(text, as_new_tab);
        } else if let Some(image) = self.gui.clipboard_image() {
            self.interface.paste_photo(&image);
        } else {
            self.warn("the clipboard holds neither text nor a picture".to_owned());
        }
        self.redraw_at(Instant::now());
    }

    fn warn(&mut self, warning: String) {
        self.interface.handle_event(Event::warning(warning));
        self.redraw_at(Instant::now());
    }
}
