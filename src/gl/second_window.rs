//! A further window that the first window's GL context draws into.

use anyhow::Result;
use glutin::config::GetGlConfig as _;
use glutin::display::GetGlDisplay as _;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::GlWindow as _;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::Gl;
use super::window::{CurrentContext, VerticalSync};

/// A second window with a surface of its own, but no context. It can show any texture of the first window, also one
/// that OpenCL shares.
///
/// The context is on this surface only inside `draw`, so the window can be dropped at any other time. While it is open,
/// only its own swap waits for a vertical sync: two waits on one thread would halve the frame rate. The fields drop in
/// their order, so the surface goes before its window.
pub struct SecondWindow {
    surface: Surface<WindowSurface>,
    pub window: Window,
    gl: Gl,
    _late_errors: LateErrors,
}

/// When it is dropped, it waits for the errors of the requests so far, which are ignored.
///
/// Giving up the surface of a window that has been destroyed causes a GLX error that comes late. glutin would report it
/// as the failure of the first window's next frame. Asking for a surface's size is a round trip that it does not check.
struct LateErrors(Gl);

impl Drop for LateErrors {
    fn drop(&mut self) {
        self.0.current.surface.width();
    }
}

impl SecondWindow {
    pub fn open(event_loop: &ActiveEventLoop, gl: &Gl, attributes: WindowAttributes) -> Result<Self> {
        let config = gl.current.context.config();
        let window = glutin_winit::finalize_window(event_loop, attributes, &config)?;
        super::colour_space::mark_as_srgb(&window);
        let attributes = window.build_surface_attributes(Default::default())?;
        // SAFETY: the attributes describe `window`, which is dropped after the surface.
        let surface = unsafe { config.display().create_window_surface(&config, &attributes) }?;
        #[cfg(target_os = "linux")]
        tolerate_x11_errors();
        let second = Self { surface, window, gl: gl.clone(), _late_errors: LateErrors(gl.clone()) };
        second.while_current(|| {
            second.sync_own_surface();
            Ok(())
        })?;
        second.sync_first_surface(VerticalSync::Off);
        Ok(second)
    }

    /// Makes the surface follow the window's size.
    pub fn resize(&self) {
        self.window.resize_surface(&self.surface, &self.gl.current.context);
    }

    /// Runs `paint` with this window as the framebuffer, and shows the result.
    pub fn draw(&self, paint: impl FnOnce()) -> Result<()> {
        // On macOS, the vertical sync belongs to the context and not to a surface.
        let is_sync_shared = cfg!(target_os = "macos");
        let outcome = self.while_current(|| {
            if is_sync_shared {
                self.sync_own_surface();
            }
            paint();
            self.window.pre_present_notify();
            Ok(self.surface.swap_buffers(&self.gl.current.context)?)
        });
        if is_sync_shared {
            self.sync_first_surface(VerticalSync::Off);
        }
        outcome
    }

    /// Moves the context to this surface for `work`, and back to the first window whatever has failed.
    fn while_current(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let CurrentContext { context, surface: first_surface, .. } = &*self.gl.current;
        let outcome = match context.make_current(&self.surface) {
            Ok(()) => work(),
            Err(error) => Err(error.into()),
        };
        context.make_current(first_surface)?;
        outcome
    }

    fn sync_own_surface(&self) {
        VerticalSync::On.apply(&self.gl.current.context, &self.surface, &self.window);
    }

    fn sync_first_surface(&self, sync: VerticalSync) {
        let CurrentContext { context, surface, window } = &*self.gl.current;
        sync.apply(context, surface, window);
    }
}

impl Drop for SecondWindow {
    fn drop(&mut self) {
        self.sync_first_surface(VerticalSync::On);
    }
}

/// On X11, another program can destroy the window between two frames. Drawing into it then causes errors that come
/// late. winit would take one for the failure of its own next call, and panic with the first window's work unsaved.
#[cfg(target_os = "linux")]
fn tolerate_x11_errors() {
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        winit::platform::x11::register_xlib_error_hook(Box::new(|_display, _error| {
            log::debug!("an X11 error is ignored");
            true
        }));
    });
}
