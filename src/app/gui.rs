//! egui's plumbing: input from winit, output through glow.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use egui::{ClippedPrimitive, TexturesDelta, ViewportId};
use egui_system_font_provider::SystemFontProvider;
use egui_winit::accesskit_winit;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::keyboard::NamedKey;
use winit::window::Window;

use super::message::Message;
use crate::gl::GlWindow;
use crate::ui::{self, Interface};

pub struct Gui {
    context: egui::Context,
    input: egui_winit::State,
    painter: egui_glow::Painter,
    /// Input held over for the next frame.
    waiting: Vec<egui::Event>,
}

pub struct Drawing {
    primitives: Vec<ClippedPrimitive>,
    textures: TexturesDelta,
    scale: f32,
}

impl Gui {
    /// The window must still be hidden, or accessibility cannot be set up.
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: &GlWindow,
        proxy: EventLoopProxy<Message>,
    ) -> Result<Self> {
        let painter = egui_glow::Painter::new(window.gl.for_egui(), "", None, false)
            .map_err(|error| anyhow!("{error}"))?;
        let (context, scale) = (egui::Context::default(), Some(window.window.scale_factor() as f32));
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
            drop(
                proxy.send_event(Message::Repaint(
                    Instant::now() + request.delay.min(Duration::from_secs(3600)),
                )),
            );
        });
        Ok(Self { context, input, painter, waiting: Vec::new() })
    }

    /// Returns whether the event calls for a new frame.
    pub fn on_window_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::KeyboardInput { event, .. } = event {
            // On Windows, egui-winit would turn Shift+Delete into Cut.
            let is_ours = event.logical_key == NamedKey::Delete && !self.context.text_edit_focused();
            self.input.set_clipboard_shortcuts(!is_ours);
        }
        self.input.on_window_event(window, event).repaint && *event != WindowEvent::RedrawRequested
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

    /// With `holds_input`, keys and clicks wait for a later frame.
    pub fn lay_out(&mut self, window: &Window, interface: &mut Interface, holds_input: bool) -> Drawing {
        let mut input = self.input.take_egui_input(window);
        input.events.splice(..0, self.waiting.drain(..));
        self.waiting =
            if holds_input { std::mem::take(&mut input.events) } else { ui::split_batch(&mut input.events) };
        let output = self.context.run_ui(input, |ui| interface.show(ui));
        if !self.waiting.is_empty() {
            self.context.request_repaint();
        }
        self.input.handle_platform_output(window, output.platform_output);
        let scale = output.pixels_per_point;
        Drawing {
            primitives: self.context.tessellate(output.shapes, scale),
            textures: output.textures_delta,
            scale,
        }
    }

    pub fn paint(&mut self, size: [u32; 2], mut drawing: Drawing) {
        self.painter.paint_and_update_textures(
            size,
            drawing.scale,
            &drawing.primitives,
            &mut drawing.textures,
        );
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
