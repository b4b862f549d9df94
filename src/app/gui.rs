//! egui's plumbing: input from winit, output through glow.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use egui::{ClippedPrimitive, ScreenshotCallback, TexturesDelta, ViewportCommand, ViewportId};
use egui_system_font_provider::SystemFontProvider;
use egui_winit::accesskit_winit;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::keyboard::{ModifiersState, NamedKey};
use winit::window::Window;

use super::app_message::AppMessage;
use crate::gl::GlWindow;
use crate::ui::{self, Interface};

/// Caps the delay that egui asks for, which may be too long to add to an `Instant`.
const MAX_REPAINT_DELAY: Duration = Duration::from_secs(3600);

/// Joins egui to the window: its context, its state of input, and its painter.
///
/// Each frame is a `lay_out` and then a `paint`, so that the panes' pictures can be drawn under the interface in
/// between. It frees GL objects when it is dropped, so it must go before the window's context does.
pub struct Gui {
    context: egui::Context,
    input: egui_winit::State,
    painter: egui_glow::Painter,
    /// The modifier keys that are down.
    modifiers: ModifiersState,
    /// Input held over for the next frame.
    held_events: Vec<egui::Event>,
}

/// The interface as it was laid out for one frame, ready to be painted.
pub struct GuiFrame {
    primitives: Vec<ClippedPrimitive>,
    textures: TexturesDelta,
    /// Those who wait for the pixels of this frame, such as the eyedropper.
    screenshots: Vec<ScreenshotCallback>,
    scale: f32,
}

impl Gui {
    /// The window must still be hidden, or accessibility cannot be set up.
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: &GlWindow,
        proxy: EventLoopProxy<AppMessage>,
    ) -> Result<Self> {
        let painter = egui_glow::Painter::new(window.gl.for_egui(), "", None, false)
            .map_err(|error| anyhow!("{error}"))?;
        let context = egui::Context::default();
        let scale = Some(window.window.scale_factor() as f32);
        ui::install_style(&context);
        context.add_font_provider(Arc::new(SystemFontProvider::new()));
        let mut input = egui_winit::State::new(
            context.clone(),
            ViewportId::ROOT,
            event_loop,
            scale,
            None,
            Some(painter.max_texture_side()),
        );
        input.init_accesskit(event_loop, &window.window, proxy.clone());
        context.set_request_repaint_callback(move |request| {
            let time = Instant::now() + request.delay.min(MAX_REPAINT_DELAY);
            // Sending fails only once the event loop has ended.
            let _ = proxy.send_event(AppMessage::Repaint(time));
        });
        Ok(Self { context, input, painter, modifiers: ModifiersState::empty(), held_events: Vec::new() })
    }

    /// Returns whether the event calls for a new frame.
    pub fn on_window_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::ModifiersChanged(modifiers) = event {
            self.modifiers = modifiers.state();
        }
        if let WindowEvent::KeyboardInput { event, .. } = event {
            // egui-winit takes Ctrl with X, C or V for the clipboard whatever else is held, and on Windows
            // Shift+Delete too. Outside a field, those are shortcuts of ours.
            let is_ours = self.modifiers.alt_key()
                || self.modifiers.shift_key()
                || event.logical_key == NamedKey::Delete;
            self.input.set_clipboard_shortcuts(!is_ours || self.context.text_edit_focused());
        }
        let response = self.input.on_window_event(window, event);
        response.repaint && *event != WindowEvent::RedrawRequested
    }

    pub fn on_accessibility_event(&mut self, event: accesskit_winit::WindowEvent) {
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.context.enable_accesskit(),
            accesskit_winit::WindowEvent::ActionRequested(request) => {
                self.input.on_accesskit_action_request(request)
            }
            accesskit_winit::WindowEvent::AccessibilityDeactivated => self.context.disable_accesskit(),
        }
    }

    pub fn clipboard_text(&mut self) -> Option<String> {
        self.input.clipboard_text()
    }

    pub fn clipboard_image(&mut self) -> Option<egui::ColorImage> {
        self.input.clipboard_image()
    }

    /// Runs the interface on the input that has come. With `holds_input`, keys and clicks wait for a later frame.
    pub fn lay_out(&mut self, window: &Window, interface: &mut Interface, holds_input: bool) -> GuiFrame {
        let mut input = self.input.take_egui_input(window);
        input.events.splice(..0, self.held_events.drain(..));
        self.held_events =
            if holds_input { std::mem::take(&mut input.events) } else { ui::split_batch(&mut input.events) };
        let output = self.context.run_ui(input, |ui| interface.show(ui));
        if !self.held_events.is_empty() {
            self.context.request_repaint();
        }
        self.input.handle_platform_output(window, output.platform_output);
        let mut screenshots = Vec::new();
        for command in output.viewport_output.into_values().flat_map(|viewport| viewport.commands) {
            if let ViewportCommand::Screenshot(callback) = command {
                screenshots.push(callback);
            }
        }
        let scale = output.pixels_per_point;
        GuiFrame {
            primitives: self.context.tessellate(output.shapes, scale),
            textures: output.textures_delta,
            screenshots,
            scale,
        }
    }

    pub fn paint(&mut self, size: [u32; 2], mut frame: GuiFrame) {
        self.painter.paint_and_update_textures(size, frame.scale, &frame.primitives, &mut frame.textures);
        for callback in frame.screenshots {
            callback.complete(Arc::new(self.painter.read_screen_rgba(size)));
        }
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
