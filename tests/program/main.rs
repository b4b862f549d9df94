//! Tests of the built program, from outside.
#![expect(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod batches;
mod cases;
mod colours;
mod command_line;
#[cfg(target_os = "linux")]
mod desktop;
mod device_check;
mod films;
mod imports;
#[cfg(target_os = "linux")]
mod installing;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(windows)]
mod on_windows;
mod overwriting;
mod pictures;
mod projects;
mod python;
#[cfg(target_os = "linux")]
mod recovery;
#[cfg(target_os = "linux")]
mod saving;
#[cfg(target_os = "linux")]
mod screens;
mod script_access;
mod scripts;
mod search;
#[cfg(target_os = "linux")]
mod shell;
#[cfg(target_os = "linux")]
mod show;
mod videos;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A folder to run the program in, with settings of its own.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_lifelens")));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_DATA_HOME", self.path("data"));
        // Windows has one folder for both.
        command.env("APPDATA", self.path("config"));
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// The standard output of a run that must succeed.
    fn output(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }
}
