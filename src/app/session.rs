//! An open window: draws only for a reason, and carries messages between the interface and the scene.

use std::time::{Duration, Instant};

use anyhow::Result;

use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::Fullscreen;

use super::gui::Gui;
use super::memory::{Memory, sized};
use super::{Launch, Message, chooser, identity};
use crate::engine::Backend;
use crate::gl::{Canvas, GlWindow};
use crate::present::{Choice, Presenter};
use crate::scene::{Command, Event, Framing, Meter, Notice, Reply, Store, Worker};
use crate::ui::{self, Interface, Machine, Purpose, Request};

/// Keeps a display without vertical sync from drawing as fast as it can.
const SHORTEST_FRAME: Duration = Duration::from_millis(7);

/// The fields drop in this order: whatever lives in the GL context goes before the window.
pub struct Session {
    pub is_over: bool,
    worker: Worker,
    presenter: Presenter,
    canvas: Canvas,
    gui: Gui,
    interface: Interface,
    proxy: EventLoopProxy<Message>,
    memory: Memory,
    framing: Option<Framing>,
    is_lent: bool,
    has_left_device: bool,
    is_hidden: bool,
    is_choosing: bool,
    title: String,
    frames: Meter,
    last_redraw: Instant,
    next_redraw: Option<Instant>,
    window: GlWindow,
}

impl Session {
    pub fn open(
        event_loop: &ActiveEventLoop,
        proxy: EventLoopProxy<Message>,
        launch: Launch,
    ) -> Result<Self> {
        let mut store = Store::usual();
        let settings = store.settings();
        let attributes =
            sized(identity::attributes(), event_loop, &settings).with_title("lifelens").with_visible(false);
        let is_maximised = attributes.maximized;
        let window = GlWindow::open(event_loop, attributes)?;
        window.window.set_window_icon(identity::icon());
        log::debug!("the window has its context");
        let choice = Choice::by_trying(Ok(&window.gl), launch.preference, launch.device.as_deref())?;
        let refusals = choice
            .refusals
            .iter()
            .map(|refusal| format!("Not {}: {}", refusal.path.name(), refusal.reason))
            .collect();
        let machine = Machine { path: choice.path.name(), hardware: choice.backend.hardware(), refusals };
        log::info!("path {} on {}", machine.path, machine.hardware);

        let (waker, opened) = (proxy.clone(), launch.opening.source.path.clone());
        let backend = Backend { megabytes: launch.megabytes, ..choice.backend.clone() };
        let worker = Worker::start(backend, launch.opening, store.autosaves.clone(), move || {
            drop(waker.send_event(Message::Scene))
        })?;
        if !launch.is_paused {
            worker.command(Command::RunOrPause);
        }
        let look = launch.look.unwrap_or_else(|| store.look());
        let mut interface = Interface::new(look.clone(), machine, settings.clone(), launch.sight);
        launch.photo.into_iter().for_each(|photo| interface.open_photo(photo));
        let notices = launch.warnings.into_iter().map(|warning| Event::Notice(Notice::Warning(warning)));
        notices.chain(opened.map(Event::UsedFile)).for_each(|event| interface.hear(event));

        let now = Instant::now();
        let mut session = Self {
            is_over: false,
            presenter: Presenter::new(&window.gl, &choice)?,
            canvas: Canvas::new(&window.gl)?,
            gui: Gui::new(event_loop, &window, proxy.clone())?,
            worker,
            interface,
            proxy,
            memory: Memory::new(store, settings, look),
            framing: None,
            is_lent: false,
            has_left_device: false,
            is_hidden: false,
            is_choosing: false,
            title: String::new(),
            frames: Meter::new(now),
            last_redraw: now,
            next_redraw: None,
            window,
        };
        log::debug!("the interface is set up");
        session.window.window.set_visible(true);
        // On X11, a window manager does not hear this from a hidden window.
        session.window.window.set_maximized(is_maximised);
        session.redraw()?;
        Ok(session)
    }

    /// The worker gives the texture back before anything that it rests on goes.
    pub fn close(mut self) {
        for warning in self.memory.save(&self.window.window, &mut self.interface) {
            log::warn!("{warning}");
        }
        if let Some(frame) = self.worker.stop() {
            self.presenter.take_back(frame, None).unwrap_or_else(|error| log::warn!("{error:#}"));
        }
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        if self.gui.on_window_event(&self.window.window, event) {
            self.redraw_at(Instant::now());
        }
        match event {
            WindowEvent::CloseRequested => self.worker.command(Command::Quit),
            WindowEvent::Destroyed => self.is_over = true,
            WindowEvent::Resized(_) => self.window.resize(),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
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
            Message::Scene => self.collect_replies()?,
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
                Reply::Frame(frame, shown) => {
                    self.is_lent = false;
                    let is_first = self.presenter.picture().is_none();
                    if let Err(error) =
                        self.presenter.take_back(frame, shown.as_ref().map(|shown| shown.view.size))
                    {
                        self.step_down(error)?;
                    }
                    if let Some(shown) = shown {
                        if is_first {
                            log::info!("first frame");
                        }
                        self.frames.add(1, Instant::now());
                        self.interface.set_shown(shown);
                    }
                }
                Reply::Status(status) => self.interface.set_status(*status),
                // A hidden window lays nothing out, so it could not pass this on.
                Reply::Event(Event::MayQuit) => self.is_over = true,
                Reply::Event(event) => {
                    self.has_left_device |= event == Event::LeftDevice;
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
        (self.last_redraw, self.next_redraw) = (Instant::now(), None);
        let size: [u32; 2] = self.window.window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        let is_live = self.interface.status.is_running || self.interface.status.journey.is_some();
        self.interface.frames_a_second = if is_live { self.frames.rate() } else { 0.0 };
        let drawing = self.gui.lay_out(&self.window.window, &mut self.interface);
        for request in self.interface.take_requests() {
            self.grant(request);
        }
        self.ask_for_picture()?;
        self.update_title();
        if self.memory.is_due(&self.interface) {
            for warning in self.memory.save(&self.window.window, &mut self.interface) {
                self.warn(warning);
            }
        }

        self.canvas.clear(ui::BACKDROP);
        if let Some((texture, picture)) = self.presenter.picture() {
            let [left, top] = self.interface.canvas_corner.map(|pixels| pixels as i32);
            self.canvas.draw(texture, picture, [left, size[1] as i32 - top - picture[1] as i32]);
        }
        self.gui.paint(size, drawing);
        self.window.swap()
    }

    /// The worker always holds a frame, and draws into it when something has changed.
    fn ask_for_picture(&mut self) -> Result<()> {
        let framing = self.interface.framing();
        let size = framing.view.size;
        if self.framing.as_ref() != Some(&framing) {
            self.worker.frame(self.framing.insert(framing).clone());
        }
        while !self.is_lent {
            if self.has_left_device && self.presenter.step_down() {
                self.show_path("the OpenCL device failed");
                continue;
            }
            match self.presenter.lend(size) {
                Ok(frame) => {
                    self.worker.lend(frame);
                    self.is_lent = true;
                }
                Err(error) => self.step_down(error)?,
            }
        }
        Ok(())
    }

    /// Takes the next path after this one has failed.
    fn step_down(&mut self, error: anyhow::Error) -> Result<()> {
        let failed = self.presenter.path().name();
        if !self.presenter.step_down() {
            return Err(error);
        }
        self.warn(format!(
            "the {failed} path failed ({error:#}), so the {} path is now in use",
            self.presenter.path().name()
        ));
        self.show_path(&format!("{error:#}"));
        Ok(())
    }

    fn show_path(&mut self, reason: &str) {
        let machine = &mut self.interface.machine;
        machine.refusals.push(format!("No longer {}: {reason}", machine.path));
        machine.path = self.presenter.path().name();
        if self.has_left_device {
            machine.hardware = Backend::default().hardware();
        }
        log::info!("path {} on {}", machine.path, machine.hardware);
        // Sent again, the framing has the picture drawn again.
        self.framing = None;
        self.redraw_at(Instant::now());
    }

    fn update_title(&mut self) {
        let title = self.interface.title();
        if title != self.title {
            self.window.window.set_title(&title);
            self.title = title;
        }
    }

    fn grant(&mut self, request: Request) {
        match request {
            Request::Command(command) => self.worker.command(command),
            Request::ChoosePath(purpose) => {
                if !std::mem::replace(&mut self.is_choosing, true) {
                    let near = self.interface.status.file.clone();
                    chooser::choose(&self.window.window, purpose, near, self.proxy.clone());
                }
            }
            Request::Clipboard { as_new_pattern } => match self.gui.clipboard_text() {
                Some(text) => self.worker.command(if as_new_pattern {
                    Command::OpenText(text)
                } else {
                    Command::Paste(text)
                }),
                None => match self.gui.clipboard_image() {
                    Some(image) => self.interface.paste_photo(&image),
                    None => self.warn("the clipboard holds neither text nor a picture".to_owned()),
                },
            },
            Request::ToggleFullScreen => {
                let window = &self.window.window;
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
        }
    }

    fn warn(&mut self, warning: String) {
        self.interface.hear(Event::Notice(Notice::Warning(warning)));
        self.redraw_at(Instant::now());
    }
}
