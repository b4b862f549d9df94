//! Reaching the display, with a plain answer where there is none.

use anyhow::{Context as _, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::gl::{Gl, GlWindow, libraries};

pub(super) fn event_loop<T>() -> Result<EventLoop<T>> {
    const ADVICE: &str = "`lifelens run` and `lifelens render` need none";
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") {
        let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        anyhow::ensure!(is_wayland || is_set("DISPLAY"), "there is no display to open a window on; {ADVICE}");
        libraries::check(if is_wayland { libraries::WAYLAND } else { libraries::X11 })?;
    }
    let mut builder = EventLoop::with_user_event();
    // `MenuBar` takes the place of that menu, whose Quit would leave without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| {
        // winit puts its own source path before the cause.
        let text = error.to_string();
        anyhow!("cannot open the display ({}); {ADVICE}", text.rsplit(": ").next().unwrap_or(&text))
    })
}

/// Runs `work` with a GL context current, or with the reason that there is none. It can be called only once in a
/// process, because winit allows only one event loop.
pub fn with_hidden_window<T>(work: impl FnOnce(Result<&Gl, String>) -> Result<T>) -> Result<T> {
    match event_loop::<()>() {
        Ok(event_loop) => {
            let mut app = HiddenWindowApp { work: Some(work), outcome: None };
            event_loop.run_app(&mut app)?;
            app.outcome.context("the display closed")?
        }
        Err(error) => work(Err(format!("{error:#}"))),
    }
}

/// An event loop that opens a hidden window, does its work, and ends.
struct HiddenWindowApp<F, T> {
    work: Option<F>,
    outcome: Option<Result<T>>,
}

impl<T, F: FnOnce(Result<&Gl, String>) -> Result<T>> ApplicationHandler for HiddenWindowApp<F, T> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(work) = self.work.take() {
            let window = GlWindow::open(event_loop, Window::default_attributes().with_visible(false));
            let gl = match &window {
                Ok(window) => Ok(&window.gl),
                Err(error) => Err(format!("{error:#}")),
            };
            self.outcome = Some(work(gl));
        }
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
