//! The part of the program's `render` module that describes a look.

#[path = "../../src/render/choices.rs"]
mod choices;
#[path = "../../src/render/dials.rs"]
pub mod dials;
#[path = "../../src/render/look.rs"]
mod look;
#[path = "../../src/render/theme.rs"]
mod theme;

pub use choices::*;
pub use look::*;
pub use theme::*;
