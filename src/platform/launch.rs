//! How this program was started, and how it starts others.
//!
//! On Windows it is built as a program with no console, so that none opens beside the window.
#![cfg_attr(windows, expect(unsafe_code, reason = "Windows has a C interface"))]

use std::ffi::OsStr;
use std::process::Command;

/// Where Homebrew and MacPorts put programs. An app that the Finder starts has none of them on its `PATH`.
const MAC_PROGRAM_FOLDERS: &str = "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin";

/// On Windows, joins the console that the program was started from, if there is one. Output that was sent to a file or a
/// pipe still goes there.
///
/// It also takes the current folder out of the search for libraries. After a double click that is the document's folder, where
/// a stranger may have put a `heif.dll`.
pub fn prepare_process() {
    #[cfg(windows)]
    // SAFETY: attaching fails harmlessly if the parent has no console, and the folder's name is an empty string.
    unsafe {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        AttachConsole(ATTACH_PARENT_PROCESS);
        windows_sys::Win32::System::LibraryLoader::SetDllDirectoryW([0].as_ptr());
    }
}

/// Whether the Finder or Explorer started the program, so that nobody sees what it prints.
pub fn is_started_by_desktop() -> bool {
    cfg_select! {
        windows => {
            use std::os::windows::io::AsRawHandle as _;
            std::io::stderr().as_raw_handle().is_null()
        }
        // Every app is a child of launchd.
        target_os = "macos" => { std::os::unix::process::parent_id() == 1 }
        _ => { false }
    }
}

/// Like `Command::new`, but the program opens no console of its own, and is found where a terminal would find it.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    if cfg!(target_os = "macos") && is_started_by_desktop() {
        let own_folders = std::env::var("PATH").unwrap_or_else(|_| "/usr/bin:/bin".to_owned());
        command.env("PATH", format!("{MAC_PROGRAM_FOLDERS}:{own_folders}"));
    }
    #[cfg(windows)]
    if !has_console() {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

#[cfg(windows)]
fn has_console() -> bool {
    // SAFETY: it takes no arguments. It gives 0 where there is no console.
    unsafe { windows_sys::Win32::System::Console::GetConsoleCP() != 0 }
}
