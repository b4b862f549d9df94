//! Textures that OpenCL kernels write directly.
//!
//! There are two, which swap roles: the window can repaint from one while the other is lent.
#![expect(unsafe_code, reason = "an OpenCL image borrows a GL texture behind the compiler's back")]

use anyhow::{Result, ensure};

use crate::cl::{Compute, Image, Kernel, ProgramSource};
use crate::frame::Frame;
use crate::gl::{Gl, Texture};
use crate::picture::{Size, capacity_for, holds};

/// The image is declared first so that it drops first. It is absent while lent.
struct Slot {
    image: Option<Image>,
    texture: Texture,
}

pub struct SharedTextures {
    gl: Gl,
    pub compute: Compute,
    front: Option<Slot>,
    back: Option<Slot>,
}

impl SharedTextures {
    pub fn new(gl: &Gl, compute: Compute) -> Self {
        Self { gl: gl.clone(), compute, front: None, back: None }
    }

    pub fn front(&self) -> Option<&Texture> {
        self.front.as_ref().map(|slot| &slot.texture)
    }

    pub fn lend(&mut self, size: Size) -> Result<Frame> {
        self.acquire(size).map(Frame::Shared)
    }

    fn acquire(&mut self, size: Size) -> Result<Image> {
        // The wait on each side is the portable way to hand a texture over.
        self.gl.finish();
        let kept =
            self.back.as_mut().and_then(|slot| slot.image.take()).filter(|image| holds(image.size, size));
        let image = match kept {
            Some(image) => image,
            None => {
                let texture = &self
                    .back
                    .insert(Slot { image: None, texture: Texture::new(&self.gl, capacity_for(size))? })
                    .texture;
                self.gl.finish();
                // SAFETY: the texture is complete and of this size. Its slot keeps it until the image has
                // come back, and drops the image first.
                unsafe { Image::of_texture(&self.compute, texture.name(), texture.size) }?
            }
        };
        image.acquire()?;
        Ok(image)
    }

    pub fn take_back(&mut self, image: Image, is_drawn: bool) -> Result<()> {
        image.release()?;
        if let Some(slot) = &mut self.back {
            slot.image = Some(image);
        }
        if is_drawn {
            std::mem::swap(&mut self.front, &mut self.back);
        }
        Ok(())
    }

    /// Drivers both share without saying so and say so without sharing, so only a pixel counts.
    pub fn prove(mut self) -> Result<()> {
        const COLOUR: [u8; 4] = [12, 200, 77, 255];
        let program = self.compute.program(&ProgramSource::new(&[include_str!("../../kernels/probe.cl")]))?;
        let image = self.acquire([1, 1])?;
        Kernel::new(&self.compute, &program, "probe")?.launch(
            [1, 1],
            [1, 1],
            &[&COLOUR.map(u32::from), &image],
        )?;
        self.take_back(image, true)?;
        ensure!(
            self.front().map(Texture::first_pixel).transpose()? == Some(COLOUR),
            "a pixel written by OpenCL did not reach OpenGL"
        );
        Ok(())
    }
}
