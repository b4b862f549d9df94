//! Ending on Ctrl+C without leaving half a file behind.

use std::sync::OnceLock;

use crate::formats::scratch;
use crate::task::Cancel;
pub use system::watch;

/// Stops a command that has something to print when it is interrupted.
static STOP: OnceLock<Cancel> = OnceLock::new();
/// The signal that has set `STOP`.
static INTERRUPTION: OnceLock<i32> = OnceLock::new();

/// Makes the first Ctrl+C or SIGTERM only set `cancel`. A second one ends the program at once.
pub fn set_on_interrupt(cancel: &Cancel) {
    STOP.get_or_init(|| cancel.clone());
}

/// If a signal has stopped the command, ends the program as that signal would have.
pub fn end_if_interrupted() {
    if let Some(&signal) = INTERRUPTION.get() {
        clean_up_and_exit(signal);
    }
}

fn on_signal(signal: i32) {
    match STOP.get() {
        Some(stop) if INTERRUPTION.get().is_none() => {
            INTERRUPTION.get_or_init(|| signal);
            stop.set();
        }
        _ => clean_up_and_exit(signal),
    }
}

fn clean_up_and_exit(signal: i32) {
    scratch::remove_all_then(|| system::exit_with_signal(signal));
}

#[cfg(unix)]
mod system {
    use std::{io, thread};

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    /// Starts a thread that removes the temporary files when SIGINT or SIGTERM comes, and then ends the program.
    pub fn watch() -> io::Result<()> {
        // Once SIGXFSZ is caught, a write past `ulimit -f` is an error like any other.
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
        thread::Builder::new().name("signals".to_owned()).spawn(move || {
            for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
                super::on_signal(signal);
            }
        })?;
        Ok(())
    }

    /// Dying of the signal itself tells a shell to stop its script too.
    pub fn exit_with_signal(signal: i32) {
        drop(signal_hook::low_level::emulate_default_handler(signal));
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "Windows' console has a C interface")]
mod system {
    use std::io;

    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    /// The status of a program that Ctrl+C has ended.
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;

    /// Has the temporary files removed when Ctrl+C or Ctrl+Break comes, or the console closes. Attaching a console forgets
    /// this, so it must come after that.
    pub fn watch() -> io::Result<()> {
        /// Windows calls this on a new thread.
        extern "system" fn handler(event: u32) -> i32 {
            super::on_signal(event.cast_signed());
            1
        }
        // SAFETY: the handler has the signature that is asked for, and lives as long as the process.
        let is_set = unsafe { SetConsoleCtrlHandler(Some(handler), 1) } != 0;
        if is_set { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    pub fn exit_with_signal(_: i32) {
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    }
}
