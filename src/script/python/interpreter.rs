//! Finds the user's Python, and starts it with our modules.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::connection::Connection;
use crate::platform;

/// Names the Python to use, such as that of a virtual environment.
const VARIABLE: &str = "LIFELENS_PYTHON";
const USUAL_NAMES: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] };
/// A Python that has finished its script gets this long to close its files and run its exit handlers.
const EXIT_TIME: Duration = Duration::from_secs(5);

macro_rules! modules {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../../assets/python/", $name)))),*]
    };
}

const MODULES: &[(&str, &str)] = modules![
    "glife/BuiltinIcons.py",
    "glife/EmulateHexagonal.py",
    "glife/EmulateMargolus.py",
    "glife/EmulateOneDimensional.py",
    "glife/EmulateTriangular.py",
    "glife/ReadRuleTable.py",
    "glife/RuleTree.py",
    "glife/WriteBMP.py",
    "glife/WriteRuleTable.py",
    "glife/__init__.py",
    "glife/_catalogue.py",
    "glife/_icons.py",
    "glife/base.py",
    "glife/gun24.py",
    "glife/gun256.py",
    "glife/gun30.py",
    "glife/gun46.py",
    "glife/herschel.py",
    "glife/text.py",
    "golly.py",
    "lifelens.py",
    "lifelens_link.py",
    "lifelens_runner.py",
];

/// A running Python. Dropping it kills the process.
pub struct Interpreter {
    child: Child,
    pub connection: Connection,
}

impl Interpreter {
    /// Writes our modules to the folder `modules`, and starts Python in `folder`.
    pub fn start(modules: &Path, folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(modules.join("glife"))?;
        for (name, code) in MODULES {
            std::fs::write(modules.join(name), code).context("cannot write Python's modules")?;
        }
        let programs: Vec<OsString> = match std::env::var_os(VARIABLE) {
            Some(program) => vec![program],
            None => USUAL_NAMES.iter().map(OsString::from).collect(),
        };
        for program in &programs {
            let mut command = platform::command(program);
            // -B keeps Python from leaving compiled modules beside the user's scripts.
            command.arg("-B").arg(modules.join("lifelens_runner.py")).current_dir(folder);
            // Python's output goes where ours does, and on Windows it would otherwise be in an older encoding.
            command.env("PYTHONIOENCODING", "utf-8:replace");
            match Connection::spawn(command) {
                Ok((child, connection)) => return Ok(Self { child, connection }),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error).context(format!("cannot start {}", program.display())),
            }
        }
        let tried = programs.join(" or ".as_ref());
        bail!(
            "this script needs Python 3, and there is no {}; install Python, or name it in {VARIABLE}",
            tried.display()
        )
    }

    /// Lets Python end by itself. Returns how it ended, unless it takes too long or the user `will_not_wait`.
    pub fn finish(mut self, mut will_not_wait: impl FnMut() -> bool) -> Option<ExitStatus> {
        let began = Instant::now();
        while began.elapsed() < EXIT_TIME && !will_not_wait() {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        None
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        // Both fail only if the process has already ended.
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
