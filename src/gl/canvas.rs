//! Shows a texture pixel for pixel in part of the window.

use anyhow::{Result, anyhow, ensure};
use glow::HasContext as _;

use super::{Gl, Texture};

/// The shader that copies a texture, unscaled, into the window or into another texture.
pub struct CanvasShader {
    gl: Gl,
    program: glow::Program,
    /// The shader makes its own vertices, but GL draws nothing without an array.
    no_vertices: glow::VertexArray,
}

/// The end of the target at which a texture's first row is drawn, as GL sees it.
#[derive(Clone, Copy)]
enum FirstRow {
    AtTop,
    AtBottom,
}

impl CanvasShader {
    pub fn new(gl: &Gl) -> Result<Self> {
        let functions = &gl.functions;
        let version =
            if functions.version().is_embedded { "300 es\nprecision highp float;" } else { "330 core" };
        let stages = [
            (glow::VERTEX_SHADER, include_str!("../../shaders/canvas.vert")),
            (glow::FRAGMENT_SHADER, include_str!("../../shaders/canvas.frag")),
        ];
        // SAFETY: the context is current, and every object used was just made in it.
        unsafe {
            let program = functions.create_program().map_err(|error| anyhow!(error))?;
            for (stage, source) in stages {
                let shader = functions.create_shader(stage).map_err(|error| anyhow!(error))?;
                functions.shader_source(shader, &format!("#version {version}\n{source}"));
                functions.compile_shader(shader);
                functions.attach_shader(program, shader);
                functions.delete_shader(shader);
            }
            functions.link_program(program);
            ensure!(
                functions.get_program_link_status(program),
                "the canvas shader failed: {}",
                functions.get_program_info_log(program)
            );
            Ok(Self {
                gl: gl.clone(),
                program,
                no_vertices: functions.create_vertex_array().map_err(|error| anyhow!(error))?,
            })
        }
    }

    pub fn clear(&self, colour: [u8; 3]) {
        let functions = &self.gl.functions;
        let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
        // SAFETY: the context is current.
        unsafe {
            functions.disable(glow::SCISSOR_TEST);
            functions.clear_color(red, green, blue, 1.0);
            functions.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    /// Draws `size` pixels from the texture's top-left corner. GL counts `corner` from the bottom left.
    pub fn draw(&self, texture: &Texture, size: [u32; 2], corner: [i32; 2], opacity: f32) {
        self.draw_from(texture, size, corner, opacity, FirstRow::AtTop);
    }

    /// Blends a texture into the whole of another, whose first row GL sees at the bottom.
    pub(super) fn draw_onto(&self, texture: &Texture, target: &Texture, opacity: f32) -> Result<()> {
        target.as_framebuffer(|| self.draw_from(texture, target.size, [0; 2], opacity, FirstRow::AtBottom))
    }

    fn draw_from(
        &self,
        texture: &Texture,
        size: [u32; 2],
        corner: [i32; 2],
        opacity: f32,
        first_row: FirstRow,
    ) {
        let top = match first_row {
            FirstRow::AtTop => 1.0,
            FirstRow::AtBottom => -1.0,
        };
        let functions = &self.gl.functions;
        // SAFETY: the context is current, and the shader makes its own three vertices.
        unsafe {
            if opacity < 1.0 {
                functions.enable(glow::BLEND);
                functions.blend_color(0.0, 0.0, 0.0, opacity.max(0.0));
                functions.blend_func(glow::CONSTANT_ALPHA, glow::ONE_MINUS_CONSTANT_ALPHA);
            } else {
                functions.disable(glow::BLEND);
            }
            functions.viewport(corner[0], corner[1], size[0] as i32, size[1] as i32);
            functions.use_program(Some(self.program));
            let size_location = functions.get_uniform_location(self.program, "size");
            functions.uniform_2_f32(size_location.as_ref(), size[0] as f32, size[1] as f32);
            let top_location = functions.get_uniform_location(self.program, "top");
            functions.uniform_1_f32(top_location.as_ref(), top);
            functions.active_texture(glow::TEXTURE0);
            functions.bind_texture(glow::TEXTURE_2D, Some(texture.raw));
            functions.bind_vertex_array(Some(self.no_vertices));
            functions.draw_arrays(glow::TRIANGLES, 0, 3);
            functions.bind_texture(glow::TEXTURE_2D, None);
        }
    }
}

impl Drop for CanvasShader {
    fn drop(&mut self) {
        // SAFETY: the context is current, and both objects are ours.
        unsafe {
            self.gl.functions.delete_program(self.program);
            self.gl.functions.delete_vertex_array(self.no_vertices);
        }
    }
}
