//! The second window, which shows nothing but the picture of a show.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::NamedKey;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

use super::identity;
use crate::gl::{GlWindow, SecondWindow};
use crate::picture::Size;

const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(960, 540);
const SMALLEST_SIZE: LogicalSize<u32> = LogicalSize::new(160, 90);
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);

/// What an event of the projector's window calls for.
pub enum ProjectorResponse {
    Nothing,
    Redraw,
    /// The event is of the keyboard, and works as it would in the first window.
    PassOn,
    EndShow,
}

/// The window of a show that goes to a projector. It fills a second monitor if there is one. Otherwise it is an
/// ordinary window, which the user can drag anywhere and then make full screen.
pub struct Projector {
    target: SecondWindow,
    /// The last size that was not empty. A minimised window has none on Windows.
    size: Size,
    is_hidden: bool,
    /// The name of the monitor that the window fills.
    monitor: Option<String>,
    last_click: Option<Instant>,
}

impl Projector {
    pub fn open(event_loop: &ActiveEventLoop, first: &GlWindow) -> Result<Self> {
        // The keyboard stays with the panels.
        let attributes = identity::attributes()
            .with_title("Projector - lifelens")
            .with_min_inner_size(SMALLEST_SIZE)
            .with_active(false);
        let mut attributes = attributes.with_inner_size(USUAL_SIZE);
        let monitor = second_monitor(&first.window);
        if let Some(monitor) = &monitor {
            attributes = attributes
                .with_position(monitor.position())
                .with_fullscreen(Some(Fullscreen::Borderless(Some(monitor.clone()))));
        }
        let target = SecondWindow::open(event_loop, &first.gl, attributes)?;
        target.window.set_window_icon(identity::icon());
        let mut projector = Self {
            target,
            size: SMALLEST_SIZE.into(),
            is_hidden: false,
            monitor: monitor.and_then(|monitor| monitor.name()),
            last_click: None,
        };
        projector.follow_size();
        Ok(projector)
    }

    pub fn window(&self) -> &Window {
        &self.target.window
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> ProjectorResponse {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => ProjectorResponse::EndShow,
            WindowEvent::Resized(_) => {
                self.follow_size();
                ProjectorResponse::Redraw
            }
            WindowEvent::Occluded(is_hidden) => {
                self.is_hidden = *is_hidden;
                ProjectorResponse::Redraw
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } => {
                self.note_click();
                ProjectorResponse::Nothing
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.on_key(event),
            WindowEvent::ModifiersChanged(_) => ProjectorResponse::PassOn,
            _ => ProjectorResponse::Nothing,
        }
    }

    /// Whether the monitor that the window fills has gone. winit has no event for that.
    pub fn has_lost_monitor(&mut self) -> bool {
        let window = &self.target.window;
        let names: Vec<String> = window.available_monitors().filter_map(|monitor| monitor.name()).collect();
        if self.monitor.as_ref().is_some_and(|name| !names.contains(name)) {
            return true;
        }
        if window.fullscreen().is_none() {
            self.monitor = None;
        } else if self.monitor.is_none()
            && let Some(monitor) = window.current_monitor()
        {
            // On X11, winit names the wrong monitor for a window that opened full screen. So it is asked only about
            // one that the user has placed.
            self.monitor = monitor.name().filter(|name| names.contains(name));
        }
        false
    }

    /// Runs `paint` with this window as the framebuffer and shows the result, unless nobody could see it.
    pub fn draw(&self, paint: impl FnOnce()) -> Result<()> {
        if self.is_hidden { Ok(()) } else { self.target.draw(paint) }
    }

    fn on_key(&mut self, key: &KeyEvent) -> ProjectorResponse {
        let is_new_press = key.state.is_pressed() && !key.repeat;
        if key.logical_key == NamedKey::Escape {
            return if is_new_press { ProjectorResponse::EndShow } else { ProjectorResponse::Nothing };
        }
        ProjectorResponse::PassOn
    }

    fn note_click(&mut self) {
        if self.last_click.take().is_some_and(|time| time.elapsed() < DOUBLE_CLICK_TIME) {
            toggle_full_screen(self.window());
        } else {
            self.last_click = Some(Instant::now());
        }
    }

    fn follow_size(&mut self) {
        let size: Size = self.window().inner_size().into();
        if !size.contains(&0) {
            self.size = size;
        }
        self.target.resize();
        self.window().set_cursor_visible(self.window().fullscreen().is_none());
    }
}

/// A monitor other than the window's own. One that mirrors it does not count.
pub fn second_monitor(window: &Window) -> Option<MonitorHandle> {
    // On Wayland, a window has no monitor until it has been drawn.
    let own = window.current_monitor().or_else(|| window.available_monitors().next())?;
    window.available_monitors().find(|monitor| monitor.position() != own.position())
}

pub fn toggle_full_screen(window: &Window) {
    match window.fullscreen() {
        Some(_) => window.set_fullscreen(None),
        None => window.set_fullscreen(Some(Fullscreen::Borderless(None))),
    }
}
