//! Ending on Ctrl+C without leaving half a file behind.

use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::formats::scratch;

/// Starts a thread that removes the temporary files when SIGINT or SIGTERM comes, and then ends the program.
pub fn watch() -> io::Result<()> {
    // Once SIGXFSZ is caught, a write past `ulimit -f` is an error like any other.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            // Dying of the signal itself tells a shell to stop its script too.
            scratch::remove_all_then(|| drop(emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}
