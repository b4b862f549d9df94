//! Gets the worker's frames into a texture: by lending the texture itself, or by uploading.

mod path;
mod shared;

use anyhow::Result;

pub use path::{Path, PathChoice, Refusal};

use crate::cl::{Compute, Pinned};
use crate::frame::Frame;
use crate::gl::{Gl, Texture};
use crate::picture::{Image, Size, capacity_for, holds, pixel_count};
use shared::SharedTextures;

/// Owns the texture of one pane, and the frame into which the worker draws it.
///
/// The event loop calls `lend` and sends the frame to the worker. When the frame returns, `take_back` makes it the
/// `picture`. One frame is lent at a time, and the last picture can be shown meanwhile. If the device fails,
/// `step_down` changes to the next path.
pub struct Presenter {
    gl: Gl,
    route: Route,
    /// The size of the picture in the texture.
    shown: Option<Size>,
}

/// The textures and frames of the path in use.
enum Route {
    Shared(SharedTextures),
    /// The copy path or the cpu path.
    Uploaded {
        /// The device, on the copy path. Frames are then in its pinned memory.
        compute: Option<Compute>,
        texture: Option<Texture>,
        /// The frame that came back last, to be lent again.
        spare: Option<Frame>,
    },
}

impl Route {
    fn uploaded(compute: Option<Compute>) -> Self {
        Self::Uploaded { compute, texture: None, spare: None }
    }
}

impl Presenter {
    pub fn new(gl: &Gl, choice: &PathChoice) -> Result<Self> {
        // The event loop has a queue of its own, so that it never waits behind a run.
        let route = match choice.backend.compute.as_ref().map(Compute::with_own_queue).transpose()? {
            Some(compute) if choice.path == Path::Shared => Route::Shared(SharedTextures::new(gl, compute)),
            compute => Route::uploaded(compute),
        };
        Ok(Self { gl: gl.clone(), route, shown: None })
    }

    pub fn path(&self) -> Path {
        match self.route {
            Route::Shared(_) => Path::Shared,
            Route::Uploaded { compute: Some(_), .. } => Path::Copy,
            Route::Uploaded { compute: None, .. } => Path::Cpu,
        }
    }

    /// Changes to the next path, while no frame is lent. Returns whether there was one.
    pub fn step_down(&mut self) -> bool {
        let compute = match &self.route {
            Route::Shared(textures) => Some(textures.compute.clone()),
            Route::Uploaded { compute: Some(_), .. } => None,
            Route::Uploaded { compute: None, .. } => return false,
        };
        self.route = Route::uploaded(compute);
        self.shown = None;
        true
    }

    /// Frees the textures and the frame, while no frame is lent. The next `lend` makes them again.
    pub fn free(&mut self) {
        self.route = match &self.route {
            Route::Shared(textures) => Route::Shared(SharedTextures::new(&self.gl, textures.compute.clone())),
            Route::Uploaded { compute, .. } => Route::uploaded(compute.clone()),
        };
        self.shown = None;
    }

    /// A frame with room for `size`. It should come back through `take_back` before the next is lent, and before
    /// the presenter steps down or is dropped. A shared texture that does not is leaked.
    pub fn lend(&mut self, size: Size) -> Result<Frame> {
        match &mut self.route {
            Route::Shared(textures) => textures.lend(size),
            Route::Uploaded { compute, spare, .. } => {
                if let Some(frame) = spare.take()
                    && frame.fits(size)
                {
                    return Ok(frame);
                }
                let Some(compute) = compute else { return Ok(Frame::Host(Image::default())) };
                let capacity = capacity_for(size);
                Ok(Frame::Pinned { memory: Pinned::new(compute, pixel_count(capacity))?, capacity })
            }
        }
    }

    /// Takes back the frame that was lent. `drawn` is the size of the picture in the frame, if it has one.
    pub fn take_back(&mut self, frame: Frame, drawn: Option<Size>) -> Result<()> {
        match (&mut self.route, frame) {
            (Route::Shared(textures), Frame::Shared(image)) => textures.take_back(image, drawn.is_some())?,
            (Route::Uploaded { texture, spare, .. }, frame) => {
                let pixels = match &frame {
                    Frame::Host(image) => &image.pixels[..],
                    Frame::Pinned { memory, .. } => memory.pixels(),
                    Frame::Shared(_) => unreachable!("only the shared path lends textures"),
                };
                if let Some(size) = drawn {
                    // An outgrown texture is freed before the next is made.
                    let kept = texture.take().filter(|texture| holds(texture.size, size));
                    let target = match kept {
                        Some(kept) => kept,
                        None => Texture::new(&self.gl, capacity_for(size))?,
                    };
                    target.upload(size, pixels);
                    *texture = Some(target);
                }
                *spare = Some(frame);
            }
            (Route::Shared(_), _) => unreachable!("the shared path lends only its textures"),
        }
        self.shown = drawn.or(self.shown);
        Ok(())
    }

    /// The texture to show, and how much of it is picture.
    pub fn picture(&self) -> Option<(&Texture, Size)> {
        let texture = match &self.route {
            Route::Shared(textures) => textures.front(),
            Route::Uploaded { texture, .. } => texture.as_ref(),
        };
        texture.zip(self.shown)
    }
}
