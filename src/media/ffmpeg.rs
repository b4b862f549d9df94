//! A running ffmpeg, which ends when it is dropped and says why it failed.

use std::ffi::OsString;
use std::io::{self, BufRead as _, BufReader, ErrorKind, Read as _};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::thread::{self, JoinHandle};

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::platform;

/// ffmpeg's first lines name the cause, and the rest only what followed from it.
const MOST_COMPLAINTS: usize = 2;

/// The command line of one run of ffmpeg, built in the order in which ffmpeg reads it.
///
/// A path must go through `file` or `input`, and never through `words`, which would split it and could take it for
/// options.
pub struct Arguments(Command);

impl Arguments {
    pub fn new() -> Self {
        let mut command = platform::command("ffmpeg");
        command.args(["-hide_banner", "-nostdin", "-loglevel", "error"]);
        Self(command)
    }

    /// Adds options of our own, which are split at spaces.
    pub fn words(mut self, words: &str) -> Self {
        self.0.args(words.split_whitespace());
        self
    }

    /// Adds a file's name, with a prefix that keeps it from being taken for an option or an address.
    pub fn file(mut self, path: &Path) -> Self {
        let mut name = OsString::from("file:");
        name.push(path);
        self.0.arg(name);
        self
    }

    /// Adds a file to read. With its container named, it cannot pose as a playlist that leads to other files.
    pub fn input(self, container: &str, path: &Path) -> Self {
        self.words(&format!("-protocol_whitelist file -f {container} -i")).file(path)
    }

    /// Neither repeats nor drops frames to make their rate steady.
    pub fn with_times_kept(self) -> Self {
        self.words(if is_recent() { "-fps_mode passthrough" } else { "-vsync passthrough" })
    }

    pub fn start(self) -> Result<Ffmpeg> {
        self.start_listening(|_| false)
    }

    /// Runs it to its end, and returns what it printed.
    pub fn printed(self) -> Result<String> {
        let mut ffmpeg = self.start()?;
        let text = io::read_to_string(ffmpeg.output()?)?;
        ffmpeg.finish()?;
        Ok(text)
    }

    /// Runs it to its end, and also returns what it says of its inputs and filters.
    pub fn logged(self) -> Result<Transcript> {
        let (sender, log) = mpsc::channel();
        // The last level that is given counts.
        let mut ffmpeg = self.words("-nostats -loglevel level+info").start_listening(move |line| {
            if line.contains("[error] ") || line.contains("[fatal] ") {
                return false;
            }
            // Nobody listens once the run has failed.
            let _ = sender.send(without_address(line).trim().to_owned());
            true
        })?;
        let mut printed = Vec::new();
        ffmpeg.output()?.read_to_end(&mut printed)?;
        ffmpeg.finish()?;
        Ok(Transcript { printed: String::from_utf8_lossy(&printed).into_owned(), log: log.iter().collect() })
    }

    /// Starts ffmpeg, and a thread that shows `is_data` each line of its error stream. A line for which that
    /// returns false counts as a complaint.
    pub fn start_listening(
        mut self,
        mut is_data: impl FnMut(&str) -> bool + Send + 'static,
    ) -> Result<Ffmpeg> {
        let started = self.0.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("videos need ffmpeg, which is not installed; GIF and APNG work without it")
            }
            _ => anyhow!("ffmpeg did not start: {error}"),
        })?;
        let errors = BufReader::new(child.stderr.take().context("ffmpeg has no error stream")?);
        // It is made before the thread, so that the process is ended if the thread cannot start.
        let mut ffmpeg = Ffmpeg { child, complaints: None };
        let listener = thread::Builder::new().name("ffmpeg".to_owned()).spawn(move || {
            let mut complaints = Vec::new();
            for line in errors.split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line);
                let is_complaint = !is_data(&line);
                if is_complaint && complaints.len() < MOST_COMPLAINTS {
                    complaints.push(without_address(line.trim()).to_owned());
                }
            }
            complaints
        })?;
        ffmpeg.complaints = Some(listener);
        Ok(ffmpeg)
    }
}

/// All that one run wrote.
pub struct Transcript {
    /// The standard output.
    pub printed: String,
    /// The lines of the error stream that are no errors, without their labels and indentation.
    pub log: Vec<String>,
}

/// A running ffmpeg process, with the thread that drains its error stream.
///
/// Its input and its output can each be taken once. `finish` waits for it and says why it failed. Dropping it kills
/// the process, so a cancelled export leaves none behind.
pub struct Ffmpeg {
    child: Child,
    complaints: Option<JoinHandle<Vec<String>>>,
}

impl Ffmpeg {
    pub fn input(&mut self) -> Result<ChildStdin> {
        self.child.stdin.take().context("ffmpeg has no input")
    }

    pub fn output(&mut self) -> Result<ChildStdout> {
        self.child.stdout.take().context("ffmpeg has no output")
    }

    /// Waits for its end. Returns what it complained of, if it went on in spite of that.
    pub fn finish(&mut self) -> Result<Option<String>> {
        let status = self.child.wait()?;
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        let complaint = (!complaints.is_empty()).then(|| complaints.join("; "));
        ensure!(status.success(), "ffmpeg failed: {}", complaint.unwrap_or(status.to_string()));
        Ok(complaint)
    }

    pub fn kill(&mut self) {
        if self.child.kill().is_ok() {
            // Waiting only keeps the process from lingering as a zombie, so its status is of no use.
            let _ = self.child.wait();
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Whether ffmpeg is version 5.1 or later. Builds from between releases have no number, so its help is searched for
/// an option that came with 5.1.
pub fn is_recent() -> bool {
    static IS_RECENT: LazyLock<bool> = LazyLock::new(|| {
        Arguments::new().words("-h long").printed().map_or(true, |help| help.contains("-fps_mode"))
    });
    *IS_RECENT
}

/// Strips the labels from a line, which begins like `[h264 @ 0x55d0c8] ` and may go on with a level like `[info] `.
fn without_address(mut line: &str) -> &str {
    while let Some((_, rest)) = line.strip_prefix('[').and_then(|label| label.split_once("] ")) {
        line = rest;
    }
    line
}
