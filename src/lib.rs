//! A fast Game of Life and filter viewer.
//!
//! The library exists for the `lifelens` program, and offers nothing else. `docs/architecture.md` is its map.

#[macro_use]
mod instructions;

mod analysis;
mod app;
mod cl;
mod cli;
mod config;
mod device_check;
mod document;
mod drawing;
mod engine;
mod export;
mod folders;
mod formats;
mod frame;
#[cfg(feature = "fuzz")]
pub mod fuzzing;
mod gl;
mod library;
mod life;
mod media;
mod memory;
mod picture;
mod platform;
mod present;
mod render;
mod script;
mod sim;
mod task;
mod ui;
mod warnings;
mod workspace;

pub use cli::main;
