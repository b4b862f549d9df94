//! `lifelens run`.

use std::fmt;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use serde::Serialize;

use super::input::{PatternListArgs, PatternSource, certain_updates};
use super::outputs::{Overwrite, is_same_place};
use super::{Hardware, batch, print_pattern, warn};
use crate::analysis::{self, CSV_HEADER};
use crate::document::{Document, SaveFormat, is_project};
use crate::formats;
use crate::life::{Generation, Population, grouped};
use crate::task::Control;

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
        let mut document = self.inputs.open(source)?;
        let start = document.present()?;
        let max_generations = self.generations.unwrap_or(analysis::Limit::USUAL.generations);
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
        let backend = hardware.backend_for_run(certain_updates(&start, generations))?;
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
        formats::save_atomically(path, |out| {
            let mut out = BufWriter::new(out);
            writeln!(out, "{CSV_HEADER}")?;
            for row in 0..=generations / every {
                let universe = document.cells()?;
                writeln!(out, "{},{}", universe.generation().0, universe.stats()?.population.0)?;
                let step = every.min(generations - row * every);
                if step > 0 {
                    document.advance(step)?;
                }
                control.set_progress((row * every) as f32 / generations as f32);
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
