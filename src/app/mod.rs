//! The event loop. It owns the window, the GL context and the texture, and joins the interface to the worker.

mod app_message;
mod chooser;
mod display;
mod gui;
mod identity;
mod launch;
#[cfg(target_os = "macos")]
mod macos;
mod open_window;
mod pane_pictures;
mod projector;
mod screen_saver;
mod settings_saver;
mod show_screen;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::WindowId;

pub use crate::ui::{ShowOptions, ShowPlace};
pub use chooser::show_error;
pub use display::with_hidden_window;
pub use launch::Launch;

use crate::engine::EnginePreference;
use app_message::AppMessage;
use open_window::OpenWindow;

/// Opens the window, and returns once it has closed.
pub fn run(launch: Launch) -> Result<()> {
    if launch.preference != EnginePreference::Cpu {
        // Waking the OpenCL drivers takes as long as opening the window, so both go on at once.
        std::thread::spawn(crate::cl::devices);
    }
    let event_loop = display::event_loop()?;
    #[cfg(target_os = "macos")]
    macos::accept_files(event_loop.create_proxy());
    let proxy = event_loop.create_proxy();
    crate::warnings::listen(move |warning| {
        // Sending fails only once the event loop has ended.
        let _ = proxy.send_event(AppMessage::Warning(warning));
    });
    let mut app =
        App { launch: Some(launch), proxy: event_loop.create_proxy(), window: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

/// Passes winit's events on to the window.
///
/// winit allows a window only once the loop runs, so `launch` waits here until then. Its callbacks cannot fail, so
/// an error is kept in `outcome` and ends the loop.
struct App {
    launch: Option<Launch>,
    proxy: EventLoopProxy<AppMessage>,
    window: Option<OpenWindow>,
    outcome: Result<()>,
}

impl App {
    fn with_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        work: impl FnOnce(&mut OpenWindow) -> Result<()>,
    ) {
        if event_loop.exiting() {
            return;
        }
        let Some(window) = &mut self.window else { return };
        self.outcome = work(window);
        if self.outcome.is_err() || window.is_over() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<AppMessage> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::open(event_loop, self.proxy.clone(), launch) {
            Ok(window) => self.window = Some(window),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.with_window(event_loop, |window| window.on_window_event(id, &event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: AppMessage) {
        self.with_window(event_loop, |window| window.on_message(message));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(window) = &mut self.window {
            window.follow_show(event_loop);
            event_loop.set_control_flow(window.schedule());
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(window) = self.window.take() {
            window.close();
        }
    }
}
