//! The command line.
//!
//! Each command has a file, with a struct of its flags whose `perform` does the work. clap makes the doc comments of
//! those structs and of their fields into the help, so they are written for users.

mod batch;
mod bench;
mod cells;
mod census;
mod doctor;
mod filter;
mod hardware;
mod identify;
mod input;
mod look;
mod manuals;
mod output;
mod outputs;
mod render;
mod run;
mod script;
mod search;
mod signals;
mod values;
mod window;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory as _, Parser, Subcommand};

use crate::formats::rule_file::add_rule_folders;
use crate::instructions::InstructionLevel;
use crate::platform;
use hardware::Hardware;
use manuals::Manuals;
use output::{complain, print, print_json, print_pattern, warn};
use values::{parse_rule, parse_size};

/// A fast Game of Life and filter viewer. With no command, opens the window.
#[derive(Debug, Parser)]
#[command(name = "lifelens", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: window::WindowArgs,
    #[command(flatten)]
    hardware: Hardware,
    /// One more folder of rule files; may be given several times
    #[arg(long, value_name = "DIR", global = true)]
    rules: Vec<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum CliCommand {
    /// Advance a pattern with no display, and write or describe the result
    Run(run::RunArgs),
    /// Draw a pattern or a project as a picture or a film, with no display
    Render(render::RenderArgs),
    /// Put photos and films through the filters
    Filter(filter::FilterArgs),
    /// Make a pattern from a picture or from text
    Cells(cells::CellsArgs),
    /// Say what a pattern is: its kind, period, name, apgcode and rules
    Identify(identify::IdentifyArgs),
    /// Run a pattern until it has settled, and count the objects that it leaves
    Census(census::CensusArgs),
    /// Take the census of many random soups, and list every object that they leave
    Search(search::SearchArgs),
    /// Run a Lua or Python script, as written for Golly, with no display
    Script(script::ScriptArgs),
    /// Measure speed
    Bench(bench::BenchArgs),
    /// List the devices, the path that the window would use, and why not a better one
    Doctor(doctor::DoctorArgs),
}

pub fn main() -> ExitCode {
    platform::prepare_process();
    crate::warnings::install();
    if let Err(error) = signals::watch() {
        log::warn!("Ctrl+C may leave a temporary file: {error}");
    }
    let arguments: Vec<OsString> = wild::args_os().collect();
    let outcome = match Manuals::try_parse_from(&arguments) {
        Ok(manuals) => manuals.write(Cli::command()),
        Err(_) => Cli::parse_from(arguments).perform(),
    };
    let status = match outcome {
        Err(error) if !is_broken_pipe(&error) => {
            complain(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    };
    signals::end_if_interrupted();
    status
}

/// Whether the reader of the output has gone, as `head` does. That is no failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

impl Cli {
    fn perform(&self) -> Result<()> {
        for folder in &self.rules {
            anyhow::ensure!(folder.is_dir(), "--rules takes a folder, and {} is not one", folder.display());
        }
        add_rule_folders(self.rules.clone());
        InstructionLevel::widest_allowed().map_err(anyhow::Error::msg)?;
        if let Some(threads) = self.hardware.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let Some(command) = &self.command else {
            let outcome = self.window.perform(&self.hardware);
            if let Err(error) = &outcome
                && platform::is_started_by_desktop()
            {
                crate::app::show_error(error);
            }
            return outcome;
        };
        // A flag before a command would otherwise be ignored in silence.
        if self.window != Self::parse_from(["lifelens"]).window {
            Self::command()
                .error(ErrorKind::ArgumentConflict, "a file and its flags go after the command")
                .exit();
        }
        command.perform_or_fall_back(&self.hardware)
    }
}

impl CliCommand {
    /// Starts again without a device that fails, unless the user asked for it.
    fn perform_or_fall_back(&self, hardware: &Hardware) -> Result<()> {
        let Err(error) = self.perform(hardware) else { return Ok(()) };
        self.perform(&hardware.fallback_after(error)?)
    }

    fn perform(&self, hardware: &Hardware) -> Result<()> {
        match self {
            Self::Run(run) => run.perform(hardware),
            Self::Render(render) => render.perform(hardware),
            Self::Filter(filter) => filter.perform(hardware),
            Self::Cells(cells) => cells.perform(),
            Self::Identify(identify) => identify.perform(hardware),
            Self::Census(census) => census.perform(),
            Self::Search(search) => search.perform(hardware),
            Self::Script(script) => script.perform(hardware),
            Self::Bench(bench) => bench.perform(hardware),
            Self::Doctor(doctor) => doctor.perform(hardware),
        }
    }
}
