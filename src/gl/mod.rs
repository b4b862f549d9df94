//! The window's OpenGL context, textures, and the shader that shows the picture.
#![expect(unsafe_code, reason = "OpenGL is a C interface")]

mod afterimage;
mod canvas;
mod colour_space;
pub mod libraries;
mod second_window;
mod texture;
mod window;

pub use afterimage::Afterimage;
pub use canvas::CanvasShader;
pub use second_window::SecondWindow;
pub use texture::Texture;
pub use window::{Gl, GlWindow};
