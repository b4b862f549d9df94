//! `lifelens run`.

use std::io::{self, BufWriter, Write as _};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use super::input::{Input, updates};
use super::{Hardware, print, print_json, warn};
use crate::formats::{self, FileKind};
use crate::life::{Generation, Population, grouped};

#[derive(Debug, Args)]
pub struct Run {
    #[command(flatten)]
    input: Input,
    /// How many more generations, such as 1000, 2^20 or 1e12; 0 only converts
    #[arg(short, long, value_name = "N", value_parser = Generation::parse_count)]
    generations: u128,
    /// Where to save the result: .rle, .cells or .mc, each with or without .gz; - prints RLE
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Describe the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    generation: Generation,
    population: Population,
    bbox: Option<[i64; 4]>,
    rule: String,
    engine: &'static str,
    seconds: f64,
}

impl Run {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let is_printing = self.output.as_ref().is_some_and(|path| path == "-");
        ensure!(!(is_printing && self.json), "--json and -o - cannot share standard output; give -o a file");
        // A bad name or a read-only place is found before a long run, not after it.
        let file = self.output.as_deref().filter(|_| !is_printing);
        let kind = file.map_or(Ok(FileKind::RLE), FileKind::of_path)?;
        file.map_or(Ok(()), formats::check_writable)?;

        let mut document = self.input.open()?;
        let backend = hardware.backend_for_run(updates(document.start()?, self.generations))?;
        document.simulation_mut()?.timeline_mut().set_backend(backend);
        document.universe()?.wait_until_ready();
        let start = Instant::now();
        document.simulation_mut()?.advance(self.generations)?;
        let seconds = start.elapsed().as_secs_f64();

        if is_printing {
            let mut out = BufWriter::new(io::stdout().lock());
            warn(&formats::write(&document.pattern(None)?, kind, &mut out)?);
            return Ok(out.flush()?);
        }
        if let Some(path) = file {
            warn(&document.save(path, kind, None)?);
        }
        let universe = document.universe()?;
        let stats = universe.stats()?;
        let report = Report {
            generation: universe.generation(),
            population: stats.population,
            bbox: stats.bounds.map(|area| [area.left, area.top, area.width(), area.height()]),
            rule: universe.rule().to_string(),
            engine: universe.engine().kind().name(),
            seconds,
        };
        if self.json {
            return print_json(&report);
        }
        let place = report
            .bbox
            .map(|[x, y, width, height]| format!(" in {width}x{height} at ({x}, {y})"))
            .unwrap_or_default();
        print(format_args!(
            "Generation {}: {} cells{place}",
            grouped(report.generation.0),
            grouped(report.population.0)
        ))
    }
}
