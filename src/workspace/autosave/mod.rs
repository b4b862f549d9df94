//! Copies of the tabs that outlive the window, whether it quits or crashes.
//!
//! Each window has a slot: a manifest, `window-X.json`, which is replaced atomically, and a folder, `window-X`,
//! with a lock and the large pieces that the manifest names. A slot that can be locked has no window.

mod autosaver;
mod recovery;
mod restore_offer;
mod slot;
mod slot_manifest;

pub use autosaver::{Autosaver, Urgency};
use recovery::Recovery;
pub use restore_offer::RestoreOffer;
