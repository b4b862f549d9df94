//! Shortcuts: how they are written, what each is bound to, and which presses count as one.

mod binding;
mod keyboard;
mod keymap;
mod keys_file;

pub use binding::Binding;
pub use keyboard::{Keyboard, split_batch};
pub use keymap::{Keymap, Target};
pub use keys_file::{KeysChange, KeysFile};
