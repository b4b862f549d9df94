//! Panels, tools and keys. A status goes in and requests come out; nothing here touches a device or a window.
//!
//! Each panel owns its state. `Layout` places them, and `handlers` says what each action does.

mod action;
mod action_states;
mod bars;
mod canvas;
mod card;
mod comments;
mod dialogs;
mod export;
mod files;
mod floating;
mod focus;
mod handlers;
mod icons;
mod interface;
mod keys;
mod layout;
mod lesson;
mod look;
mod manual;
mod motion;
mod notices;
mod numbers;
mod object_row;
mod panels;
mod parts;
mod requests;
mod scripts;
mod show;
mod style;
#[cfg(test)]
mod tests;
mod thumbnail;
mod tool;
mod widgets;

pub use bars::Machine;
pub use files::Purpose;
pub use interface::Interface;
pub use keys::split_batch;
pub use requests::WindowRequest;
pub use show::{ShowOptions, ShowPlace};
pub use style::{BACKDROP, install_style};

/// The least width and height of the window, in points.
pub const SMALLEST_WINDOW: [u32; 2] = [800, 480];
// A Mac's menu bar is made from the same table as the window's menus.
#[cfg(target_os = "macos")]
pub use {action::Action, action::MENUS, action::MenuEntry, action_states::ActionStates, keys::Target};
