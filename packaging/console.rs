//! Starts `lifelens.exe` from a console, and waits for it.
//!
//! A Windows shell does not wait for a program that has no console of its own, and so loses its status and mixes its
//! output with the next prompt. This one has a console. It is packaged as `lifelens.com`, which a shell finds first.

use std::process::{Command, exit};

fn main() -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("lifelens.exe"));
    #[cfg(windows)]
    windows::prepare(&mut command);
    exit(command.status()?.code().unwrap_or(1))
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "Windows' console has a C interface")]
mod windows {
    use std::ffi::OsString;
    use std::os::windows::ffi::OsStringExt as _;
    use std::os::windows::process::CommandExt as _;
    use std::process::Command;

    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
    use windows_sys::Win32::System::Environment::GetCommandLineW;

    /// Hands on the arguments, and leaves Ctrl+C to the other program.
    pub fn prepare(command: &mut Command) {
        extern "system" fn ignore(_: u32) -> i32 {
            1
        }
        // SAFETY: the handler has the signature that is asked for, and lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(ignore), 1) };
        command.raw_arg(arguments_as_typed());
    }

    /// The command line after the program's name. Its quotes must stay, since they keep a `*` from being expanded.
    fn arguments_as_typed() -> OsString {
        // SAFETY: Windows gives a string that ends in zero, and keeps it for as long as the process lives.
        let line = unsafe {
            let start = GetCommandLineW();
            let length = (0..).take_while(|&place| *start.add(place) != 0).count();
            std::slice::from_raw_parts(start, length)
        };
        let mut is_quoted = false;
        for (place, &unit) in line.iter().enumerate() {
            match u8::try_from(unit) {
                Ok(b'"') => is_quoted = !is_quoted,
                Ok(b' ' | b'\t') if !is_quoted => return OsString::from_wide(&line[place..]),
                _ => {}
            }
        }
        OsString::new()
    }
}
