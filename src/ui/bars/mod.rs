//! The bars around the picture.

mod menus;
mod paints;
mod speed_readout;
mod states;
mod status;
mod tabs;
mod tool_options;
mod tool_strip;
pub mod top;
mod transport;

pub use menus::Menus;
pub use speed_readout::Machine;
pub use status::StatusBar;
pub use tabs::TabStrip;
pub use tool_strip::ToolStrip;
pub use transport::Transport;
