//! An RGBA texture, with its top row first.

use anyhow::{Result, anyhow, ensure};
use glow::{HasContext as _, PixelPackData, PixelUnpackData, RGBA, TEXTURE_2D, UNSIGNED_BYTE};

use super::Gl;

/// A GL texture that is deleted when it is dropped. It keeps its context alive until then.
pub struct Texture {
    gl: Gl,
    pub(super) raw: glow::Texture,
    pub size: [u32; 2],
}

impl Texture {
    /// An empty texture of bytes. It is complete, with no mipmaps, as sharing requires.
    pub fn new(gl: &Gl, size: [u32; 2]) -> Result<Self> {
        Self::of_format(gl, size, glow::RGBA8, UNSIGNED_BYTE)
    }

    pub(super) fn of_half_floats(gl: &Gl, size: [u32; 2]) -> Result<Self> {
        Self::of_format(gl, size, glow::RGBA16F, glow::HALF_FLOAT)
    }

    fn of_format(gl: &Gl, size: [u32; 2], format: u32, channel: u32) -> Result<Self> {
        let functions = &gl.functions;
        let [width, height] = size.map(|side| side as i32);
        // SAFETY: the context is current, and no pixels are passed.
        unsafe {
            let raw = functions.create_texture().map_err(|error| anyhow!(error))?;
            // Owned from here on, so that it is deleted if there is no room for it.
            let texture = Self { gl: gl.clone(), raw, size };
            // Clears any older error, which would be taken for this texture's.
            functions.get_error();
            functions.bind_texture(TEXTURE_2D, Some(texture.raw));
            functions.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            functions.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            let nothing = PixelUnpackData::Slice(None);
            functions.tex_image_2d(TEXTURE_2D, 0, format as i32, width, height, 0, RGBA, channel, nothing);
            ensure!(
                functions.get_error() == glow::NO_ERROR,
                "OpenGL has no room for a texture of {width}x{height}"
            );
            Ok(texture)
        }
    }

    /// The number by which GL knows the texture.
    pub fn name(&self) -> u32 {
        self.raw.0.get()
    }

    /// Fills the top-left corner.
    pub fn upload(&self, size: [u32; 2], pixels: &[[u8; 4]]) {
        let bytes = pixels[..size[0] as usize * size[1] as usize].as_flattened();
        let functions = &self.gl.functions;
        let [width, height] = size.map(|side| side as i32);
        // SAFETY: the context is current, and `bytes` holds the whole region.
        unsafe {
            functions.bind_texture(TEXTURE_2D, Some(self.raw));
            functions.tex_sub_image_2d(
                TEXTURE_2D,
                0,
                0,
                0,
                width,
                height,
                RGBA,
                UNSIGNED_BYTE,
                PixelUnpackData::Slice(Some(bytes)),
            );
        }
    }

    /// Copies the top-left corner into a new texture.
    pub fn copy(&self, size: [u32; 2]) -> Result<Self> {
        let functions = &self.gl.functions;
        let copy = Self::new(&self.gl, size)?;
        // SAFETY: the context is current, and both textures hold the region.
        self.as_framebuffer(|| unsafe {
            functions.bind_texture(TEXTURE_2D, Some(copy.raw));
            functions.copy_tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, 0, 0, size[0] as i32, size[1] as i32);
        })?;
        Ok(copy)
    }

    pub fn first_pixel(&self) -> Result<[u8; 4]> {
        let mut pixel = [0; 4];
        // SAFETY: the context is current, and `pixel` has room for the one pixel read.
        self.as_framebuffer(|| unsafe {
            self.gl.functions.read_pixels(
                0,
                0,
                1,
                1,
                RGBA,
                UNSIGNED_BYTE,
                PixelPackData::Slice(Some(&mut pixel)),
            )
        })?;
        Ok(pixel)
    }

    /// Makes this texture the framebuffer while `work` runs, and the window again afterwards.
    pub(super) fn as_framebuffer(&self, work: impl FnOnce()) -> Result<()> {
        let functions = &self.gl.functions;
        // SAFETY: the context is current, and the framebuffer is made and deleted here.
        unsafe {
            let target = functions.create_framebuffer().map_err(|error| anyhow!(error))?;
            functions.bind_framebuffer(glow::FRAMEBUFFER, Some(target));
            functions.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                TEXTURE_2D,
                Some(self.raw),
                0,
            );
            let is_complete =
                functions.check_framebuffer_status(glow::FRAMEBUFFER) == glow::FRAMEBUFFER_COMPLETE;
            work();
            functions.bind_framebuffer(glow::FRAMEBUFFER, None);
            functions.delete_framebuffer(target);
            ensure!(is_complete, "OpenGL cannot use this kind of texture as a framebuffer");
        }
        Ok(())
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: the context is current, and the texture is ours.
        unsafe { self.gl.functions.delete_texture(self.raw) }
    }
}
