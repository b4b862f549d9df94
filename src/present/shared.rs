//! Textures that OpenCL kernels write directly.
#![expect(unsafe_code, reason = "an OpenCL image borrows a GL texture behind the compiler's back")]

use std::mem::ManuallyDrop;

use anyhow::{Result, ensure};

use crate::cl::{Compute, Device, GlContext, Image, Kernel, ProgramSource, TextureLoan};
use crate::frame::Frame;
use crate::gl::{Gl, Texture};
use crate::picture::{Size, capacity_for, holds};

/// Opens `device` for sharing textures with `gl`, and proves that the sharing works.
pub fn open_sharing(gl: &Gl, device: &'static Device) -> Result<Compute> {
    let context = match gl.egl_handles() {
        Some((context, display)) => GlContext::Egl { context, display },
        None => GlContext::Native,
    };
    // SAFETY: the context of a `Gl` is current on this thread.
    let compute = unsafe { Compute::sharing(device, context) }?;
    SharedTextures::new(gl, compute.clone()).prove()?;
    Ok(compute)
}

/// A GL texture, with the OpenCL image that writes it.
///
/// The image is lent to another thread, where no lifetime can follow it. So the texture is deleted only if the
/// image is gone by then. Otherwise it is leaked, and keeps its GL context alive.
struct SharedTexture {
    /// `None` while it is lent.
    image: Option<Image>,
    loan: TextureLoan,
    texture: ManuallyDrop<Texture>,
}

impl SharedTexture {
    fn new(gl: &Gl, compute: &Compute, size: Size) -> Result<Self> {
        let texture = ManuallyDrop::new(Texture::new(gl, size)?);
        let mut shared = Self { image: None, loan: TextureLoan::default(), texture };
        gl.finish();
        // SAFETY: the texture is complete and of this size, and `drop` keeps it while the loan is outstanding.
        let image = unsafe { Image::of_texture(compute, shared.texture.name(), size, &shared.loan) }?;
        shared.image = Some(image);
        Ok(shared)
    }

    fn can_lend(&self, size: Size) -> bool {
        self.image.as_ref().is_some_and(|image| holds(image.size, size))
    }
}

impl Drop for SharedTexture {
    fn drop(&mut self) {
        self.image = None;
        if self.loan.is_outstanding() {
            log::debug!("a texture is leaked, because it is still lent");
            return;
        }
        // SAFETY: the texture is not used again.
        unsafe { ManuallyDrop::drop(&mut self.texture) }
    }
}

/// Two shared textures that swap roles, so that the window can repaint from one while the other is lent.
///
/// `lend` hands the back texture to OpenCL. `take_back` returns it to GL, and makes it the front if it was drawn.
/// Each is made when it is first needed, and again when a picture outgrows it.
pub struct SharedTextures {
    gl: Gl,
    pub compute: Compute,
    front: Option<SharedTexture>,
    back: Option<SharedTexture>,
}

impl SharedTextures {
    pub fn new(gl: &Gl, compute: Compute) -> Self {
        Self { gl: gl.clone(), compute, front: None, back: None }
    }

    /// The texture that was drawn last.
    pub fn front(&self) -> Option<&Texture> {
        self.front.as_ref().map(|shared| &*shared.texture)
    }

    pub fn lend(&mut self, size: Size) -> Result<Frame> {
        self.acquire(size).map(Frame::Shared)
    }

    fn acquire(&mut self, size: Size) -> Result<Image> {
        // The wait on each side is the portable way to hand a texture over.
        self.gl.finish();
        let back = match self.back.take() {
            Some(back) if back.can_lend(size) => back,
            outgrown => {
                drop(outgrown);
                SharedTexture::new(&self.gl, &self.compute, capacity_for(size))?
            }
        };
        let back = self.back.insert(back);
        let image = back.image.take().expect("a texture that is new or can be lent has its image");
        image.acquire()?;
        Ok(image)
    }

    pub fn take_back(&mut self, image: Image, is_drawn: bool) -> Result<()> {
        image.release()?;
        if let Some(back) = &mut self.back {
            back.image = Some(image);
        }
        if is_drawn {
            std::mem::swap(&mut self.front, &mut self.back);
        }
        Ok(())
    }

    /// Writes a pixel with OpenCL and reads it with GL. Nothing less will do, since some drivers share without
    /// listing the extension, and others list it without sharing.
    fn prove(mut self) -> Result<()> {
        const COLOUR: [u8; 4] = [12, 200, 77, 255];
        let program = self.compute.program(&ProgramSource::new(&[include_str!("../../kernels/probe.cl")]))?;
        let image = self.acquire([1, 1])?;
        let mut probe = Kernel::new(&self.compute, &program, "probe")?;
        probe.launch([1, 1], [1, 1], &[&COLOUR.map(u32::from), &image])?;
        drop(probe);
        self.take_back(image, true)?;
        let pixel = self.front().map(Texture::first_pixel).transpose()?;
        ensure!(pixel == Some(COLOUR), "a pixel written by OpenCL did not reach OpenGL");
        Ok(())
    }
}
