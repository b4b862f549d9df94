//! `lifelens run`.

use std::fmt;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use serde::Serialize;

use super::input::{PatternListArgs, PatternSource, certain_updates};
use super::outputs::{Overwrite, is_same_place};
use super::{Hardware, batch, print_pattern, warn};
use crate::analysis::{self, CSV_HEADER};
use crate::document::{Document, SaveFormat, is_project};
use crate::engine::EngineKind;
use crate::formats;
use crate::life::{Cells, Generation, Population, grouped};
use crate::task::Control;

/// Rows that are nearer than this are quicker to get by counting every generation than by stopping for each.
const MIN_UNCOUNTED_INTERVAL: u128 = 64;
/// A counted run goes in spells of so many generations. They grow until one takes `SPELL_TIME`.
const MIN_COUNTED_SPELL: u128 = 1 << 8;
const MAX_COUNTED_SPELL: u128 = 1 << 20;
const SPELL_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, Args)]
pub struct RunArgs {
    #[command(flatten)]
    inputs: PatternListArgs,
    /// How many more generations, such as 1000, 2^20 or 1e12; 0 only converts
    #[arg(short, long, value_name = "N", value_parser = Generation::parse_count, required_unless_present = "until_stable")]
    generations: Option<u128>,
    /// Stop at the first generation from which the population is periodic; -g is then the most [default: 100000]
    #[arg(long)]
    until_stable: bool,
    /// Where to save the result: .rle, .cells or .mc, each with or without .gz, or .lifelens; - prints RLE
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the population of each generation to this CSV file
    #[arg(long, value_name = "FILE")]
    population: Option<PathBuf>,
    /// Write a row only every so many generations [default: 1]
    #[arg(long, value_name = "N", requires = "population", value_parser = parse_interval)]
    every: Option<u128>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Describe the result as JSON
    #[arg(long)]
    json: bool,
}

fn parse_interval(text: &str) -> Result<u128, &'static str> {
    match Generation::parse_count(text)? {
        0 => Err("rows are at least 1 generation apart"),
        count => Ok(count),
    }
}

#[derive(Serialize)]
struct RunReport {
    generation: Generation,
    population: Population,
    bbox: Option<[i64; 4]>,
    rule: String,
    engine: &'static str,
    seconds: f64,
    /// Present only with `--until-stable`.
    #[serde(flatten)]
    stability: Option<Stability>,
}

/// What `--until-stable` has found.
#[derive(Clone, Copy, Serialize)]
struct Stability {
    /// The first generation from which the population is periodic. It is null in JSON if none was found.
    lifespan: Option<Generation>,
}

impl RunArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let is_printing = self.output.as_ref().is_some_and(|path| path == "-");
        ensure!(!(is_printing && self.json), "--json and -o - cannot share standard output; give -o a file");
        let writes = self.output.is_some() || self.population.is_some();
        ensure!(
            !(writes && self.inputs.is_batch()),
            "-o and --population name one file, so they take one pattern"
        );
        // A bad name or a read-only place is found before a long run, not after it.
        let file = self.output.as_deref().filter(|_| !is_printing);
        let format = file.map(SaveFormat::of_path).transpose()?;
        let outputs = self.overwrite.protecting(self.inputs.files());
        for path in file.into_iter().chain(self.population.as_deref()) {
            outputs.check_named(path)?;
        }
        if let (Some(file), Some(population)) = (file, &self.population) {
            ensure!(!is_same_place(file, population), "-o and --population name the same file");
        }
        if is_printing && let Some(source) = self.inputs.sources().next() {
            let (mut document, _) = self.run(&source, hardware, &Control::default())?;
            return print_pattern(&document.pattern(None)?);
        }
        batch::answer(&self.inputs, self.json, |source, control| {
            let (mut document, report) = self.run(source, hardware, control)?;
            if let Some((path, format)) = file.zip(format) {
                let warnings = document.save(path, format, None)?;
                warn(&warnings);
            }
            Ok(report)
        })
    }

    fn run(
        &self,
        source: &PatternSource,
        hardware: &Hardware,
        control: &Control,
    ) -> Result<(Document, RunReport)> {
        let max_generations = self.generations.unwrap_or(analysis::Limit::USUAL.generations);
        let mut early_backend = hardware.open_in_background(source.likely_updates(max_generations))?;
        let mut document = self.inputs.open(source)?;
        let start = document.present()?;
        let began = Instant::now();
        let stability = if self.until_stable {
            Some(Stability { lifespan: analysis::lifespan(&start, max_generations, control)? })
        } else {
            None
        };
        let search_time = began.elapsed();
        let generations = match stability {
            Some(Stability { lifespan: Some(lifespan) }) => lifespan.0 - start.generation.0,
            _ => max_generations,
        };
        let backend = match &mut early_backend {
            // A tree starts on HashLife, which need not wait for a device.
            Some(opening) if matches!(start.cells, Cells::Tiles(_)) => opening.wait()?.clone(),
            _ => hardware.backend_for_run(certain_updates(&start, generations))?,
        };
        document.set_backend(backend);
        document.wait_until_ready()?;
        let began = Instant::now();
        match &self.population {
            Some(path) => self.write_populations(path, &mut document, generations, control)?,
            // A project may have edits further on, which a run from here would replace.
            None if generations == 0 => {}
            None if self.output.as_deref().is_some_and(is_project) => {
                document.advance_for_project(generations)?
            }
            None => document.advance(generations)?,
        }
        let seconds = (search_time + began.elapsed()).as_secs_f64();
        let engine = document.engine_kind().context("the cells have no engine")?.name();
        let universe = document.cells()?;
        let stats = universe.stats()?;
        let report = RunReport {
            generation: universe.generation(),
            population: stats.population,
            bbox: stats.bounds.map(|area| [area.left, area.top, area.width(), area.height()]),
            rule: universe.rule().to_string(),
            engine,
            seconds,
            stability,
        };
        Ok((document, report))
    }

    /// Advances the document by `generations`, and writes its population on the way as CSV.
    fn write_populations(
        &self,
        path: &Path,
        document: &mut Document,
        generations: u128,
        control: &Control,
    ) -> Result<()> {
        let every = self.every.unwrap_or(1);
        // HashLife takes a long step almost as quickly as a short one.
        let is_on_hashlife = document.engine_kind() == Some(EngineKind::HashLife);
        let counts_all = every == 1 || (every < MIN_UNCOUNTED_INTERVAL && !is_on_hashlife);
        formats::save_atomically(path, |out| {
            let mut out = BufWriter::new(out);
            writeln!(out, "{CSV_HEADER}")?;
            let universe = document.cells()?;
            let first = universe.generation().0;
            writeln!(out, "{first},{}", universe.stats()?.population.0)?;
            let mut done = 0;
            let mut spell = MIN_COUNTED_SPELL;
            while done < generations {
                let left = generations - done;
                let began = Instant::now();
                let populations = if counts_all {
                    document.advance_counting(spell.min(left))?
                } else {
                    document.advance(every.min(left))?;
                    done += every.min(left) - 1;
                    vec![document.cells()?.stats()?.population]
                };
                for population in populations {
                    done += 1;
                    if done.is_multiple_of(every) {
                        writeln!(out, "{},{}", first + done, population.0)?;
                    }
                }
                if began.elapsed() < SPELL_TIME {
                    spell = (2 * spell).min(MAX_COUNTED_SPELL);
                }
                control.set_progress(done as f32 / generations as f32);
            }
            Ok(out.flush()?)
        })
    }
}

impl fmt::Display for RunReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Generation {}: {} cells", grouped(self.generation.0), grouped(self.population.0))?;
        if let Some([x, y, width, height]) = self.bbox {
            write!(out, " in {width}x{height} at ({x}, {y})")?;
        }
        match self.stability {
            Some(Stability { lifespan: Some(_) }) => out.write_str(", stable from here on"),
            Some(Stability { lifespan: None }) => out.write_str(", not shown to be stable"),
            None => Ok(()),
        }
    }
}
