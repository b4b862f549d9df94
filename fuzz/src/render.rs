//! The part of the program's `render` module that describes a look.

#[path = "../../src/render/stack/mod.rs"]
pub mod stack;
