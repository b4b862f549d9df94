//! The event loop. It owns the window, the GL context and the texture, and joins the interface to the scene.

mod chooser;
mod display;
mod gui;
mod identity;
mod memory;
mod session;

use std::path::PathBuf;

use anyhow::Result;
use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::WindowId;

pub use display::with_hidden_window;

use crate::engine::Preference;
use crate::life::Rect;
use crate::render::Look;
use crate::scene::Opening;
use crate::ui::Purpose;
use session::Session;

/// How the window starts.
pub struct Launch {
    pub opening: Opening,
    pub warnings: Vec<String>,
    pub sight: Option<Rect>,
    /// Shown in front of the universe.
    pub photo: Option<crate::scene::Photo>,
    /// In place of the one that was last used.
    pub look: Option<Look>,
    pub is_paused: bool,
    pub preference: Preference,
    pub device: Option<String>,
    /// For HashLife.
    pub megabytes: Option<u32>,
}

/// What other threads tell the event loop.
#[derive(Debug)]
enum Message {
    /// The scene has replies.
    Scene,
    Repaint(std::time::Instant),
    Chosen(Purpose, PathBuf),
    ChooserClosed {
        is_missing: Option<Purpose>,
    },
    Accessibility(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}

pub fn run(launch: Launch) -> Result<()> {
    if launch.preference != Preference::Cpu {
        // Waking the OpenCL drivers takes as long as opening the window, so both go on at once.
        std::thread::spawn(crate::cl::devices);
    }
    let event_loop = display::event_loop()?;
    let mut app =
        App { launch: Some(launch), proxy: event_loop.create_proxy(), session: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Message>,
    session: Option<Session>,
    outcome: Result<()>,
}

impl App {
    fn with_session(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Session) -> Result<()>) {
        let Some(session) = self.session.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.outcome = work(session);
        if self.outcome.is_err() || session.is_over {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Session::open(event_loop, self.proxy.clone(), launch)) {
            Some(Ok(session)) => self.session = Some(session),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_session(event_loop, |session| session.on_window_event(&event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.with_session(event_loop, |session| session.on_message(message));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(session) = &mut self.session {
            event_loop.set_control_flow(session.schedule());
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(session) = self.session.take() {
            session.close();
        }
    }
}
