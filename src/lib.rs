//! A fast Game of Life and filter viewer.
//!
//! The library exists for the `lifelens` program, and offers nothing else. `docs/architecture.md` is its map.

mod analysis;
mod app;
mod cl;
mod cli;
mod engine;
mod formats;
mod frame;
mod gl;
mod library;
mod life;
mod media;
mod picture;
mod present;
mod render;
mod scene;
mod sim;
mod ui;

pub use cli::main;
