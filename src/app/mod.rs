//! The event loop. It owns the window, the GL context and the texture, and joins the interface to the worker.

mod chooser;
mod display;
mod gui;
mod identity;
mod launch;
mod memory;
mod message;
mod open_window;
mod pictures;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::WindowId;

pub use display::with_hidden_window;
pub use launch::{Launch, ShowLaunch};

use crate::engine::EnginePreference;
use message::Message;
use open_window::OpenWindow;

pub fn run(launch: Launch) -> Result<()> {
    if launch.preference != EnginePreference::Cpu {
        // Waking the OpenCL drivers takes as long as opening the window, so both go on at once.
        std::thread::spawn(crate::cl::devices);
    }
    let event_loop = display::event_loop()?;
    let proxy = event_loop.create_proxy();
    crate::warnings::listen(move |warning| drop(proxy.send_event(Message::Warning(warning))));
    let mut app =
        App { launch: Some(launch), proxy: event_loop.create_proxy(), window: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Message>,
    window: Option<OpenWindow>,
    outcome: Result<()>,
}

impl App {
    fn with_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        work: impl FnOnce(&mut OpenWindow) -> Result<()>,
    ) {
        let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.outcome = work(window);
        if self.outcome.is_err() || window.is_over() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| OpenWindow::open(event_loop, self.proxy.clone(), launch)) {
            Some(Ok(window)) => self.window = Some(window),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_window(event_loop, |window| window.on_window_event(&event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.with_window(event_loop, |window| window.on_message(message));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(window) = &mut self.window {
            event_loop.set_control_flow(window.schedule());
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(window) = self.window.take() {
            window.close();
        }
    }
}
