//! Holds off the screen saver.

use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::Result;

const PROGRAM: &str = "lifelens";
const REASON: &str = "A show is running";

/// Keeps the screen awake until it is dropped. Where that is not possible, the user is warned.
///
/// The hold lives on a thread of its own, because on Linux it is a call to the desktop, which may be slow to answer.
/// Each system also lets go by itself when the process ends.
pub struct ScreenSaverHold {
    /// Dropping this ends the thread.
    _release: Sender<()>,
}

impl ScreenSaverHold {
    pub fn start() -> Self {
        let (release, released) = mpsc::channel();
        thread::spawn(move || {
            // Nothing is ever sent, so this waits until the sender is dropped.
            let wait_for_release = || for () in released {};
            if let Err(error) = hold_during(wait_for_release) {
                log::info!("no hold on the screen saver: {error:#}");
                log::warn!("this desktop does not let a show hold off the screen saver");
            }
        });
        Self { _release: release }
    }
}

#[cfg(any(windows, target_os = "macos"))]
fn hold_during(wait: impl FnOnce()) -> Result<()> {
    let _hold =
        keepawake::Builder::default().display(true).idle(true).app_name(PROGRAM).reason(REASON).create()?;
    wait();
    Ok(())
}

/// Asks the desktop over D-Bus. keepawake makes the same two calls, but panics if the second fails.
#[cfg(not(any(windows, target_os = "macos")))]
fn hold_during(wait: impl FnOnce()) -> Result<()> {
    const SERVICE: &str = "org.freedesktop.ScreenSaver";
    const PATH: &str = "/org/freedesktop/ScreenSaver";
    pollster::block_on(async {
        let bus = zbus::Connection::session().await?;
        let reply =
            bus.call_method(Some(SERVICE), PATH, Some(SERVICE), "Inhibit", &(PROGRAM, REASON)).await?;
        let cookie: u32 = reply.body().deserialize()?;
        wait();
        // A desktop that fails to answer this has forgotten the hold anyway.
        drop(bus.call_method(Some(SERVICE), PATH, Some(SERVICE), "UnInhibit", &cookie).await);
        Ok(())
    })
}
