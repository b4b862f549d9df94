//! The program under conditions that a shell sets up, and processes that end with their test.

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

const WAIT_LIMIT: Duration = Duration::from_secs(120);

/// The same command, started by `script`, which ends with `exec "$@"` or the like.
pub fn through(script: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh"]).arg(command.get_program()).args(command.get_args());
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    pub fn wait_for(&mut self, what: &str, mut has_come: impl FnMut() -> bool) {
        let start = Instant::now();
        while !has_come() {
            assert_eq!(self.0.try_wait().unwrap(), None, "it ended before {what}");
            assert!(start.elapsed() < WAIT_LIMIT, "{what} never came");
            sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}
