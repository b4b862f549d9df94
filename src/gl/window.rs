//! A window with a current GL context, from the first configuration that works.

use std::cell::RefCell;
use std::ffi::c_void;
use std::num::NonZeroU32;
use std::panic::{self, AssertUnwindSafe};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, ensure};
use glow::HasContext as _;
use glutin::config::{ColorBufferType, Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay as _;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow as _};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle as _, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

/// The functions of the GL context that is current on this thread. Every `unsafe` call in this module rests on that.
///
/// A `Gl` cannot leave its thread. It keeps the context, its surface and its window alive, and the thread can open
/// no other context meanwhile. Whatever is made in the context holds a clone.
#[derive(Clone)]
pub struct Gl {
    pub(super) functions: Arc<glow::Context>,
    pub(super) current: Rc<CurrentContext>,
}

/// A context with all that it rests on. The fields drop in this order, as they must.
pub(super) struct CurrentContext {
    pub context: PossiblyCurrentContext,
    pub surface: Surface<WindowSurface>,
    pub window: Rc<Window>,
}

/// Whether a swap waits for the monitor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum VerticalSync {
    On,
    Off,
}

impl VerticalSync {
    /// Sets it for the surface of `window`, on which the context must be current.
    pub fn apply(self, context: &PossiblyCurrentContext, surface: &Surface<WindowSurface>, window: &Window) {
        // On Wayland a waiting swap blocks for as long as the window is hidden, so winit paces the frames.
        let is_wayland =
            window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)));
        let waits = self == Self::On && !is_wayland;
        let interval = if waits { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        if let Err(error) = surface.set_swap_interval(context, interval) {
            log::info!("the vertical sync cannot be set: {error}");
        }
    }
}

thread_local! {
    /// The context that this thread has open, if any. A second would take its place as the current one.
    static OPEN_CONTEXT: RefCell<Weak<CurrentContext>> = const { RefCell::new(Weak::new()) };
}

impl Gl {
    pub fn for_egui(&self) -> Arc<glow::Context> {
        self.functions.clone()
    }

    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.functions.get_parameter_string(glow::RENDERER) }
    }

    /// Waits until GL has done all that it was asked to.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.functions.finish() }
    }

    /// The context and the display, where they are EGL's.
    pub fn egl_handles(&self) -> Option<(*const c_void, *const c_void)> {
        #[cfg(not(target_os = "macos"))]
        {
            use glutin::context::{AsRawContext as _, RawContext};
            use glutin::display::{AsRawDisplay as _, RawDisplay};
            if let (RawContext::Egl(context), RawDisplay::Egl(display)) =
                (self.current.context.raw_context(), self.current.context.display().raw_display())
            {
                return Some((context, display));
            }
        }
        None
    }
}

/// A window and its GL context. The window closes once this and every clone of `gl` have been dropped.
pub struct GlWindow {
    pub gl: Gl,
    pub window: Rc<Window>,
}

impl GlWindow {
    pub fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let has_context = OPEN_CONTEXT.with_borrow(|open| open.strong_count() > 0);
        ensure!(!has_context, "this thread already has an OpenGL context");

        let advice = if cfg!(target_os = "linux") {
            "cannot start OpenGL (on Debian, the packages are libgl1, libegl1 and libgl1-mesa-dri)"
        } else {
            "cannot start OpenGL; install the graphics card's driver"
        };
        let (window, config) = configured_window(event_loop, attributes).context(advice)?;
        super::colour_space::mark_as_srgb(&window);
        let display = config.display();
        let handle = window.window_handle()?.as_raw();
        let apis = [ContextApi::OpenGl(Some(Version::new(3, 3))), ContextApi::Gles(Some(Version::new(3, 0)))];
        let context = apis
            .into_iter()
            .map(|api| ContextAttributesBuilder::new().with_context_api(api).build(Some(handle)))
            // SAFETY: the handle belongs to `window`, which `CurrentContext` drops after the context.
            .find_map(|attributes| unsafe { display.create_context(&config, &attributes) }.ok())
            .context("the graphics driver offers neither OpenGL 3.3 nor OpenGL ES 3.0")?;
        let attributes = window.build_surface_attributes(Default::default())?;
        // SAFETY: the attributes describe `window`, which `CurrentContext` drops after the surface.
        let surface = unsafe { display.create_window_surface(&config, &attributes) }?;
        let context = context.make_current(&surface)?;
        VerticalSync::On.apply(&context, &surface, &window);
        // SAFETY: the context is current, and the functions come from its display.
        let functions =
            unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };

        let window = Rc::new(window);
        let current = Rc::new(CurrentContext { context, surface, window: window.clone() });
        OPEN_CONTEXT.set(Rc::downgrade(&current));
        Ok(Self { gl: Gl { functions: Arc::new(functions), current }, window })
    }

    /// Makes the surface follow the window's size.
    pub fn resize(&self) {
        let CurrentContext { context, surface, window } = &*self.gl.current;
        window.resize_surface(surface, context);
    }

    /// Shows what has been drawn.
    pub fn swap(&self) -> Result<()> {
        let CurrentContext { context, surface, window } = &*self.gl.current;
        window.pre_present_notify();
        Ok(surface.swap_buffers(context)?)
    }
}

/// Opens a window with the plainest pixel format. GLX comes before EGL on X11, because OpenCL drivers share with it
/// more readily.
fn configured_window(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<(Window, Config)> {
    let template = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    // The picker has no way to report an empty list but to unwind.
    let pick = |configs: Box<dyn Iterator<Item = Config> + '_>| {
        // EGL lists deeper formats first, and Weston shows those as blank white.
        let eight_bits = Some(ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
        let plainest = configs.min_by_key(|config| {
            let is_transparent = config.supports_transparency() == Some(true);
            (config.color_buffer_type() != eight_bits, config.num_samples(), is_transparent)
        });
        plainest.unwrap_or_else(|| panic::resume_unwind(Box::new(())))
    };
    let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
    let (window, config) =
        panic::catch_unwind(AssertUnwindSafe(|| builder.build(event_loop, template, pick)))
            .map_err(|_| anyhow!("the display offers no pixel format"))?
            .map_err(|error| anyhow!("{error}"))?;
    Ok((window.context("no window was made")?, config))
}
