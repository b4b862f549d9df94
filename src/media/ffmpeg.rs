//! A running ffmpeg, which ends when it is dropped and says why it failed.

use std::ffi::OsString;
use std::io::{self, BufRead as _, BufReader, ErrorKind, Read as _};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::thread::{self, JoinHandle};

use anyhow::{Context as _, Result, anyhow, ensure};

/// ffmpeg's first lines name the cause, and the rest only what followed from it.
const MOST_COMPLAINTS: usize = 2;

/// The arguments of one run.
pub struct Arguments(Command);

impl Arguments {
    pub fn new() -> Self {
        let mut command = Command::new("ffmpeg");
        command.args(["-hide_banner", "-nostdin", "-loglevel", "error"]);
        Self(command)
    }

    /// Options of our own, which are split at spaces.
    pub fn words(mut self, words: &str) -> Self {
        self.0.args(words.split_whitespace());
        self
    }

    /// The prefix keeps any name from being taken for an option or an address.
    pub fn file(mut self, path: &Path) -> Self {
        let mut name = OsString::from("file:");
        name.push(path);
        self.0.arg(name);
        self
    }

    /// With its container named, a file cannot pose as a playlist that leads to other files.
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
        ffmpeg.finish().map(|_| text)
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

    /// `takes` sees each line of the error stream, and says whether it was data and no complaint.
    pub fn start_listening(mut self, mut takes: impl FnMut(&str) -> bool + Send + 'static) -> Result<Ffmpeg> {
        let started = self.0.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("videos need ffmpeg, which is not installed; GIF and APNG work without it")
            }
            _ => anyhow!("ffmpeg did not start: {error}"),
        })?;
        let errors = BufReader::new(child.stderr.take().context("ffmpeg has no error stream")?);
        let mut ffmpeg = Ffmpeg { child, complaints: None };
        ffmpeg.complaints = Some(thread::Builder::new().name("ffmpeg".to_owned()).spawn(move || {
            let mut complaints = Vec::new();
            for line in errors.split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line);
                if !takes(&line) && complaints.len() < MOST_COMPLAINTS {
                    complaints.push(without_address(line.trim()).to_owned());
                }
            }
            complaints
        })?);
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
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Whether it is version 5.1 or later. Builds from between releases have no number, so it is asked for an option.
pub fn is_recent() -> bool {
    static IS_RECENT: LazyLock<bool> = LazyLock::new(|| {
        Arguments::new().words("-h long").printed().map_or(true, |help| help.contains("-fps_mode"))
    });
    *IS_RECENT
}

/// Lines begin like `[h264 @ 0x55d0c8] `, and perhaps go on with a level such as `[info] `.
fn without_address(line: &str) -> &str {
    line.strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
        .map_or(line, |(_, rest)| without_address(rest))
}
