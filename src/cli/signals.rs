//! Ending on Ctrl+C without leaving half a file behind.

use std::sync::OnceLock;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::formats::scratch;
use crate::task::Cancel;

/// Stops a command that has something to print when it is interrupted.
static STOP: OnceLock<Cancel> = OnceLock::new();
/// The signal that has set `STOP`.
static INTERRUPTION: OnceLock<i32> = OnceLock::new();

/// Makes the first SIGINT or SIGTERM only set `cancel`. A second one ends the program at once.
pub fn set_on_interrupt(cancel: &Cancel) {
    STOP.get_or_init(|| cancel.clone());
}

/// Ends the program of the signal that has stopped its command, if any has.
pub fn end_if_interrupted() {
    if let Some(&signal) = INTERRUPTION.get() {
        end_of(signal);
    }
}

/// Dying of the signal itself tells a shell to stop its script too.
fn end_of(signal: i32) {
    scratch::remove_all_then(|| drop(emulate_default_handler(signal)));
}

/// Starts a thread that removes the temporary files when SIGINT or SIGTERM comes, and then ends the program.
pub fn watch() -> io::Result<()> {
    // Once SIGXFSZ is caught, a write past `ulimit -f` is an error like any other.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            match STOP.get() {
                Some(stop) if INTERRUPTION.get().is_none() => {
                    INTERRUPTION.get_or_init(|| signal);
                    stop.set();
                }
                _ => end_of(signal),
            }
        }
    })?;
    Ok(())
}
