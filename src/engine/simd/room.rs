//! The limit on the memory of a native universe.

use crate::engine::{Error, Result};
use crate::memory::usable_memory;

/// Refuses a universe of more bytes than `usable_memory`.
pub fn check_room(needed: f64) -> Result<()> {
    let available = usable_memory();
    if needed > available { Err(Error::NoRoom { place: "main", needed, available }) } else { Ok(()) }
}
