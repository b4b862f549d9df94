//! The bars around the picture.

mod engine_menu;
mod menus;
mod states;
mod status;
mod tabs;
pub mod tools;
pub mod top;
mod transport;

pub use status::{Machine, StatusBar};
pub use tabs::TabStrip;
pub use transport::Transport;
