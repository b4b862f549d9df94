//! The part of the program's `filter` module that describes a look.

#[path = "../../src/filter/choices.rs"]
mod choices;
#[path = "../../src/filter/dials.rs"]
mod dials;
#[path = "../../src/filter/look.rs"]
mod look;
#[path = "../../src/filter/theme.rs"]
mod theme;

pub use choices::*;
pub use look::*;
pub use theme::*;
