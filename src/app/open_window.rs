//! An open window: draws only for a reason, and carries messages between the interface and the worker.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::Fullscreen;

use super::gui::Gui;
use super::memory::{Memory, sized};
use super::message::Message;
use super::pictures::{Pictures, StepDown};
use super::{Launch, ShowLaunch, chooser, identity};
use crate::config::SettingsStore;
use crate::engine::Backend;
use crate::formats::rule_file::user_rule_folder;
use crate::gl::GlWindow;
use crate::media::{GalleryChange, SavedLooks};
use crate::present::PathChoice;
use crate::render::stack::with_usual_stages;
use crate::ui::{self, Interface, Machine, Purpose, WindowRequest};
use crate::workspace::{Command, Event, Opening, Reply, Worker, Workspace};

/// Keeps a display without vertical sync from drawing as fast as it can.
const SHORTEST_FRAME: Duration = Duration::from_millis(7);
/// Input waits at most this long to learn which tab it is for.
const LONGEST_HOLD: Duration = Duration::from_millis(500);

/// The fields drop in this order: whatever lives in the GL context goes before the window.
pub struct OpenWindow {
    worker: Worker,
    pictures: Pictures,
    gui: Gui,
    interface: Interface,
    proxy: EventLoopProxy<Message>,
    memory: Memory,
    is_over: bool,
    is_hidden: bool,
    is_choosing: bool,
    /// Before the show.
    was_full_screen: bool,
    title: String,
    /// Since when the worker has been changing the tabs.
    holding_since: Option<Instant>,
    last_redraw: Instant,
    next_redraw: Option<Instant>,
    window: GlWindow,
}

impl OpenWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        proxy: EventLoopProxy<Message>,
        launch: Launch,
    ) -> Result<Self> {
        let mut store = SettingsStore::usual();
        let settings = store.settings();
        let attributes =
            sized(identity::attributes(), event_loop, &settings).with_title("lifelens").with_visible(false);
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
            warnings,
            trusted_kernels,
            show,
            damps_flashing,
            ..
        } = launch;
        let look = look.map(with_usual_stages);
        let usual_look = look.clone().unwrap_or_else(|| with_usual_stages(store.look()));
        for document in documents.iter_mut().chain([&mut placeholder]) {
            document.start_with_look(usual_look.clone());
        }
        let opening = Opening {
            placeholder,
            documents,
            look,
            autosaves: store.autosaves(),
            rule_folder: user_rule_folder(),
        };
        let mut workspace = Workspace::new(Backend { megabytes, ..choice.backend.clone() }, opening)?;
        others.into_iter().for_each(|path| workspace.execute(Command::Open(path)));
        trusted_kernels.into_iter().for_each(|file| workspace.execute(Command::TrustKernel(file)));
        let mut interface = Interface::new(workspace.status(), settings, machine);
        warnings.into_iter().for_each(|warning| interface.hear(Event::warning(warning)));
        let waker = proxy.clone();

        let mut open = Self {
            worker: Worker::start(workspace, move || drop(waker.send_event(Message::Replies)))?,
            pictures: Pictures::new(&window.gl, &choice)?,
            gui: Gui::new(event_loop, &window, proxy.clone())?,
            interface,
            proxy,
            memory: Memory::new(store),
            is_over: false,
            is_hidden: false,
            is_choosing: false,
            was_full_screen: false,
            title: String::new(),
            holding_since: None,
            last_redraw: Instant::now(),
            next_redraw: None,
            window,
        };
        open.read_own_looks(None);
        if damps_flashing {
            open.interface.set_damping(true);
        }
        show.into_iter().for_each(|ShowLaunch { looks, seconds_a_look }| {
            open.interface.start_show(looks, seconds_a_look)
        });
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

    /// The worker gives the textures back before anything that they rest on goes.
    pub fn close(mut self) {
        self.grant_requests();
        self.memory.save_all(&self.window.window);
        for (pane, frame) in self.worker.stop() {
            self.pictures.take_back(pane, frame, None).unwrap_or_else(|error| log::warn!("{error:#}"));
        }
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        if self.gui.on_window_event(&self.window.window, event) {
            self.redraw_at(Instant::now());
        }
        match event {
            WindowEvent::CloseRequested => {
                self.interface.ask_to_quit();
                self.grant_requests();
            }
            WindowEvent::Destroyed => self.is_over = true,
            WindowEvent::Resized(_) => self.window.resize(),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            // The user may be coming from an editor, or from another of our windows.
            WindowEvent::Focused(true) => {
                self.worker.command(Command::CheckFile);
                self.memory
                    .store()
                    .reread()
                    .into_iter()
                    .for_each(|settings| self.interface.set_settings(settings));
            }
            WindowEvent::DroppedFile(path) => self.interface.chose(Purpose::Open, path.clone()),
            WindowEvent::RedrawRequested => self.redraw()?,
            _ => {}
        }
        Ok(())
    }

    pub fn on_message(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Repaint(time) => {
                self.redraw_at(time);
                return Ok(());
            }
            Message::Warning(warning) => self.interface.hear(Event::warning(warning)),
            Message::Replies => self.collect_replies()?,
            Message::Chosen(purpose, path) => self.interface.chose(purpose, path),
            Message::ChooserClosed { is_missing } => {
                self.is_choosing = false;
                is_missing.into_iter().for_each(|purpose| self.interface.ask_for_path(purpose));
            }
            Message::Accessibility(event) => self.gui.on_accessibility_event(event.window_event),
        }
        self.redraw_at(Instant::now());
        Ok(())
    }

    /// With nothing to draw, the loop sleeps until something happens.
    pub fn schedule(&mut self) -> ControlFlow {
        match self
            .next_redraw
            .filter(|_| !self.is_hidden)
            .map(|time| time.max(self.last_redraw + SHORTEST_FRAME))
        {
            Some(time) if time > Instant::now() => return ControlFlow::WaitUntil(time),
            Some(_) => self.window.window.request_redraw(),
            None => {}
        }
        ControlFlow::Wait
    }

    fn redraw_at(&mut self, time: Instant) {
        self.next_redraw = Some(self.next_redraw.map_or(time, |next| next.min(time)));
    }

    fn collect_replies(&mut self) -> Result<()> {
        while let Some(reply) = self.worker.reply() {
            match reply {
                Reply::Frame(pane, frame, shown) => {
                    self.pictures.take_back(pane, frame, shown.as_ref())?;
                    shown.into_iter().for_each(|shown| self.interface.set_shown(shown));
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
                    self.interface.hear(event);
                }
                Reply::Failed(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        self.last_redraw = Instant::now();
        self.next_redraw = None;
        let size: [u32; 2] = self.window.window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        self.interface.status_bar().frames_per_second =
            self.pictures.frames_per_second(self.interface.status().active);
        self.grant_requests();
        let holds_input = self.holds_input();
        let drawing = self.gui.lay_out(&self.window.window, &mut self.interface, holds_input);
        self.grant_requests();
        self.pictures.ask(&self.worker, self.interface.framings())?;
        self.pictures.take_steps_down().into_iter().for_each(|step| self.show_path(step));
        self.update_title();
        self.memory.save_look_if_due().into_iter().for_each(|time| self.redraw_at(time));

        self.pictures.clear(ui::BACKDROP);
        let is_lagging =
            self.pictures.damp_flashing(self.interface.damps_flashing()).unwrap_or_else(|error| {
                self.interface.set_damping(false);
                self.warn(format!("flashing cannot be damped: {error:#}"));
                false
            });
        if self.pictures.draw(size[1]) || is_lagging {
            self.redraw_at(Instant::now());
        }
        self.gui.paint(size, drawing);
        self.window.swap()
    }

    /// A key that follows Ctrl+W or Ctrl+S is meant for the tab or the question that comes of it.
    fn holds_input(&mut self) -> bool {
        self.holding_since =
            self.worker.is_changing_tabs().then(|| self.holding_since.unwrap_or_else(Instant::now));
        self.holding_since.is_some_and(|since| since.elapsed() < LONGEST_HOLD)
    }

    fn show_path(&mut self, StepDown { from, to, error }: StepDown) {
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

    fn grant_requests(&mut self) {
        for request in self.interface.take_requests() {
            match request {
                WindowRequest::Command(command) => self.worker.command(command),
                WindowRequest::ChoosePath(purpose) => {
                    if !std::mem::replace(&mut self.is_choosing, true) {
                        let near = self.interface.status().active().tab.file.clone();
                        chooser::choose(&self.window.window, purpose, near, self.proxy.clone());
                    }
                }
                WindowRequest::Clipboard { as_new_tab } => self.paste(as_new_tab),
                WindowRequest::ClipboardForScript => {
                    self.interface.hear_clipboard(self.gui.clipboard_text());
                    self.redraw_at(Instant::now());
                }
                WindowRequest::ToggleFullScreen => {
                    let window = &self.window.window;
                    window.set_fullscreen(
                        window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                    );
                }
                WindowRequest::Show(true) => {
                    self.was_full_screen = self.window.window.fullscreen().is_some();
                    self.window.window.set_fullscreen(Some(Fullscreen::Borderless(None)));
                }
                WindowRequest::Show(false) if self.was_full_screen => {}
                WindowRequest::Show(false) => self.window.window.set_fullscreen(None),
                WindowRequest::Setting(change) => self.memory.store().change(change),
                WindowRequest::Gallery(change) => self.read_own_looks(Some(change)),
                WindowRequest::RememberLook(look) => self.memory.note_look(*look),
            }
        }
    }

    /// After making a change to them, if there is one.
    fn read_own_looks(&mut self, change: Option<GalleryChange>) {
        let saved = SavedLooks::usual();
        if let Some(Err(error)) = change.map(|change| SavedLooks::usual()?.change(&change)) {
            self.interface.hear(Event::error(&error));
        }
        let mut looks = Vec::new();
        for (name, look) in saved.iter().flat_map(SavedLooks::list) {
            look.map_or_else(|error| self.warn(format!("{error:#}")), |look| looks.push((name, look)));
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
        self.interface.hear(Event::warning(warning));
        self.redraw_at(Instant::now());
    }
}
