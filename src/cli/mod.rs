//! The command line.

mod bench;
mod doctor;
mod filter;
mod golly;
mod identify;
mod input;
mod look;
mod manuals;
mod render;
mod run;
#[cfg(unix)]
mod signals;

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, CommandFactory as _, Parser, Subcommand};

use crate::app::{self, Launch};
use crate::engine::{Backend, Preference, is_device_fault};
use crate::filter::Look;
use crate::life::{Rule, grouped};
use crate::scene::{Opening, Photo, WELCOME_VIEW, welcome};
use look::LookArgs;
use manuals::Manuals;

/// A fast Game of Life and filter viewer. With no command, opens the window.
#[derive(Debug, Parser)]
#[command(name = "lifelens", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Task>,
    #[command(flatten)]
    window: WindowArgs,
    #[command(flatten)]
    hardware: Hardware,
}

#[derive(Debug, Subcommand)]
enum Task {
    /// Advance a pattern with no display, and write or describe the result
    Run(run::Run),
    /// Draw a pattern as a picture or a film, with no display
    Render(render::Render),
    /// Put a photo through the filters
    Filter(filter::Filter),
    /// Say whether a pattern is a still life, an oscillator or a spaceship
    Identify(identify::Identify),
    /// Measure speed
    Bench(bench::Bench),
    /// List the devices, the path that the window would use, and why not a better one
    Doctor(doctor::Doctor),
}

#[derive(Debug, Args)]
struct WindowArgs {
    /// The pattern or photo to open
    file: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// A rule in place of the file's, such as B36/S23 or B3/S23:T512,512
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    soup: input::SoupArgs,
    #[command(flatten)]
    look: LookArgs,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Hardware")]
struct Hardware {
    /// Where to compute
    #[arg(long, global = true, value_enum, default_value_t)]
    engine: Preference,
    /// An OpenCL device, by its number in `doctor` or part of its name
    #[arg(long, global = true)]
    device: Option<String>,
    /// HashLife's memory [default: a quarter of the machine's, up to 2048]
    #[arg(long, global = true, value_name = "MB", value_parser = clap::value_parser!(u32).range(16..=32_768))]
    memory: Option<u32>,
    #[arg(skip)]
    has_failed_device: bool,
}

impl Hardware {
    /// Naming a device asks for OpenCL.
    fn preference(&self) -> Result<Preference> {
        match (self.engine, &self.device) {
            (Preference::Cpu, Some(_)) => {
                anyhow::bail!("--device names an OpenCL device, which --engine cpu does not use")
            }
            (Preference::Hashlife, Some(_)) => {
                anyhow::bail!("--device names an OpenCL device, which --engine hashlife does not use")
            }
            (_, Some(_)) => Ok(Preference::Opencl),
            (preference, None) => Ok(preference),
        }
    }

    fn backend(&self) -> Result<Backend> {
        if self.has_failed_device {
            return self.backend_for(0.0);
        }
        Ok(Backend { megabytes: self.memory, ..Backend::open(self.preference()?, self.device.as_deref())? })
    }

    /// For a job of about this many cell updates. A small one is over before a GPU has woken.
    fn backend_for(&self, updates: f64) -> Result<Backend> {
        const WORTH_WAKING: f64 = 2e11;
        let preference = self.preference()?;
        if preference != Preference::Opencl && updates < WORTH_WAKING {
            Ok(Backend { compute: None, pinned: preference.pinned(), megabytes: self.memory })
        } else {
            self.backend()
        }
    }
}

pub fn main() -> ExitCode {
    let began = std::time::Instant::now();
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("LIFELENS_LOG", "lifelens=warn"))
        .format(move |out, record| {
            writeln!(out, "{:.4} {} {}", began.elapsed().as_secs_f64(), record.level(), record.args())
        })
        .init();
    #[cfg(unix)]
    signals::watch().unwrap_or_else(|error| log::warn!("Ctrl+C may leave a temporary file: {error}"));
    let outcome = match Manuals::try_parse() {
        Ok(manuals) => manuals.write(Cli::command()),
        Err(_) => Cli::parse().perform(),
    };
    match outcome {
        // Whoever was reading has seen enough.
        Err(error)
            if !error
                .chain()
                .filter_map(|cause| cause.downcast_ref::<io::Error>())
                .any(|io| io.kind() == io::ErrorKind::BrokenPipe) =>
        {
            eprintln!("lifelens: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

impl Cli {
    fn perform(&self) -> Result<()> {
        let Some(task) = &self.command else { return open_window(&self.window, &self.hardware) };
        refuse_window_flags(&self.window);
        task.perform_or_fall_back(&self.hardware)
    }
}

impl Task {
    /// Starts again without a device that fails, unless the user asked for it.
    fn perform_or_fall_back(&self, hardware: &Hardware) -> Result<()> {
        match self.perform(hardware) {
            Err(error) if is_device_fault(&error) && hardware.preference()? != Preference::Opencl => {
                warn(&[format!(
                    "the OpenCL device failed ({}); starting again without it",
                    error.root_cause()
                )]);
                self.perform(&Hardware { has_failed_device: true, ..hardware.clone() })
            }
            outcome => outcome,
        }
    }

    fn perform(&self, hardware: &Hardware) -> Result<()> {
        match self {
            Self::Run(run) => run.perform(hardware),
            Self::Render(render) => render.perform(hardware),
            Self::Filter(filter) => filter.perform(hardware),
            Self::Identify(identify) => identify.perform(),
            Self::Bench(bench) => bench.perform(hardware),
            Self::Doctor(doctor) => doctor.perform(hardware),
        }
    }
}

/// A flag before a command would otherwise be ignored in silence.
fn refuse_window_flags(window: &WindowArgs) {
    if format!("{window:?}") != format!("{:?}", Cli::parse_from(["lifelens"]).window) {
        Cli::command()
            .error(clap::error::ErrorKind::ArgumentConflict, "a file and its flags go after the command")
            .exit();
    }
}

fn open_window(window: &WindowArgs, hardware: &Hardware) -> Result<()> {
    let rule = parse_rule(window.rule.as_deref())?;
    let photo = window.file.as_deref().map(Photo::of_file).transpose()?.flatten();
    let file = window.file.as_ref().filter(|_| photo.is_none());
    let (opening, warnings) = match (file, window.soup.soup()) {
        (Some(path), _) => input::open(path, rule)?,
        (None, Some(soup)) => (Opening::of_soup(rule.unwrap_or_default(), Some(soup))?, Vec::new()),
        (None, None) => (welcome(rule), Vec::new()),
    };
    let is_welcome = file.is_none() && window.soup.soup().is_none();
    app::run(Launch {
        sight: if is_welcome { Some(WELCOME_VIEW) } else { opening.sight() },
        opening,
        warnings,
        photo,
        look: (window.look != LookArgs::default())
            .then(|| window.look.resolve(Look::default()))
            .transpose()?,
        is_paused: window.paused,
        preference: hardware.preference()?,
        device: hardware.device.clone(),
        megabytes: hardware.memory,
    })
}

/// Parsed here and not by clap, because a rule that cannot be used is bad input and not bad usage.
fn parse_rule(text: Option<&str>) -> Result<Option<Rule>> {
    Ok(text.map(str::parse).transpose()?)
}

/// `WxH`, or one number for a square.
fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height)).map(Into::into).ok_or_else(|| {
        format!("write a width and a height from 1 to {}, such as 1920x1080", grouped(u32::MAX))
    })
}

fn warn(warnings: &[String]) {
    for warning in warnings {
        eprintln!("lifelens: warning: {warning}");
    }
}

/// Unlike `println!`, survives a closed pipe.
fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn print_json(report: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(report)?)
}

fn check_folder(output: &std::path::Path) -> Result<()> {
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
    folder.map_or(Ok(()), |folder| {
        anyhow::bail!("cannot save {}: there is no folder {}", output.display(), folder.display())
    })
}
