//! The OpenCL renderer, with the program that it compiles and the kernels that it launches.

mod cells;
mod memory;
mod opencl_renderer;
mod passes;
pub(super) mod program;

pub use opencl_renderer::OpenClRenderer;
