//! The native renderer, and the twins of the kernels that draw cells.

mod conways;
mod hexagons;
mod liquid;
mod native_renderer;
mod shapes;

pub use native_renderer::NativeRenderer;
