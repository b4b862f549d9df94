//! Gets the worker's frames into a texture: by lending the texture itself, or by uploading.

mod path;
mod shared;

use anyhow::Result;

pub use path::{Choice, Path, Refusal};

use crate::cl::{Compute, Pinned};
use crate::frame::Frame;
use crate::gl::{Gl, Texture};
use crate::picture::{Image, Size, capacity_for, holds, pixel_count};
use shared::SharedTextures;

pub struct Presenter {
    gl: Gl,
    route: Route,
    /// The size of the picture in the texture.
    shown: Option<Size>,
}

enum Route {
    Shared(SharedTextures),
    /// Through pinned memory where there is a device.
    Uploaded {
        compute: Option<Compute>,
        texture: Option<Texture>,
        spare: Option<Frame>,
    },
}

impl Presenter {
    pub fn new(gl: &Gl, choice: &Choice) -> Result<Self> {
        // The event loop has a queue of its own, so that it never waits behind a run.
        let route = match choice.backend.compute.as_ref().map(Compute::with_own_queue).transpose()? {
            Some(compute) if choice.path == Path::Shared => Route::Shared(SharedTextures::new(gl, compute)),
            compute => Route::Uploaded { compute, texture: None, spare: None },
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
        (self.route, self.shown) = (Route::Uploaded { compute, texture: None, spare: None }, None);
        true
    }

    /// A frame with room for `size`. It should come back through `take_back` before the next is lent, and before
    /// the presenter steps down or is dropped. A shared texture that does not is leaked.
    pub fn lend(&mut self, size: Size) -> Result<Frame> {
        match &mut self.route {
            Route::Shared(textures) => textures.lend(size),
            Route::Uploaded { compute, spare, .. } => {
                Ok(match (spare.take().filter(|frame| frame.fits(size)), compute) {
                    (Some(frame), _) => frame,
                    (None, Some(compute)) => Frame::Pinned {
                        memory: Pinned::new(compute, pixel_count(capacity_for(size)))?,
                        capacity: capacity_for(size),
                    },
                    (None, None) => Frame::Host(Image::default()),
                })
            }
        }
    }

    /// `drawn` is the size of the picture in the frame, if it has one.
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
                    let kept = texture.take().filter(|texture| holds(texture.size, size));
                    texture
                        .insert(kept.map_or_else(|| Texture::new(&self.gl, capacity_for(size)), Ok)?)
                        .upload(size, pixels);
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
