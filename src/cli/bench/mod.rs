//! `lifelens bench`.

mod census;
mod film;
mod golly;
mod picture;
mod suite;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use serde::Serialize;

use super::{Hardware, input, parse_rule, print, print_json};
use crate::engine::{Backend, Cancel, EngineKind};
use crate::formats::PatternFile;
use crate::life::{Cells, Generation, Pattern, Population, Rule, Soup, State, StateTile, Topology, grouped};
use crate::picture::Image;
use crate::render::stages::kernel::Kernel;
use crate::sim::{Snapshot, Universe};

/// Unless the generations are given, they are raised until a run takes this long.
const MIN_TIMED_SECONDS: f64 = 1.0;

#[derive(Debug, Args)]
pub struct BenchArgs {
    /// A pattern or a project to time, in place of a soup
    #[arg(conflicts_with = "size", requires = "generations")]
    file: Option<PathBuf>,
    /// The side of the torus of 50% soup [default: 4096; 16384 with --frame]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Topology::LONGEST_SIDE)))]
    size: Option<u32>,
    /// How many generations [default: enough for a second; 200 with --golly]
    #[arg(short, long, value_name = "N", value_parser = parse_generations)]
    generations: Option<u64>,
    /// The rule. A grid after it, as in B3/S23:P4096,4096, replaces the torus
    #[arg(long)]
    rule: Option<String>,
    /// Time a fixed set of real workloads on every engine, and on bgolly if it is installed
    #[arg(long, conflicts_with_all = ["file", "size", "generations", "rule", "golly", "pictures"])]
    suite: bool,
    /// Time a search of soups of 16x16 cells
    #[arg(long, conflicts_with_all = ["file", "size", "generations", "golly", "pictures", "suite"])]
    census: bool,
    /// Also run bgolly on the same cells: its HashLife, with the same memory, if that is the engine here,
    /// else its algorithm for the rule
    #[arg(long)]
    golly: bool,
    /// Time a 3840x2160 frame instead: a generation, drawing, three filters, and the hand-over to OpenGL
    #[arg(long, group = "pictures", conflicts_with_all = ["file", "golly", "generations"])]
    frame: bool,
    /// Time three filters on a 1920x1080 picture instead
    #[arg(long, group = "pictures", conflicts_with_all = ["file", "golly", "generations", "frame", "size", "rule"])]
    filters: bool,
    /// Time a 1920x1080 MP4 in the look ember instead, beside ffmpeg alone on the same frames
    #[arg(long, group = "pictures", conflicts_with_all = ["file", "golly", "generations", "size", "rule"])]
    film: bool,
    /// With --frame, --filters or --film, time this look
    #[arg(long, value_name = "NAME|FILE", requires = "pictures")]
    look: Option<PathBuf>,
    /// The size of that frame [default: 3840x2160]
    #[arg(long, value_name = "WxH", value_parser = super::parse_size, requires = "frame")]
    pixels: Option<[u32; 2]>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct SteppingBenchReport {
    /// Absent on the unbounded plane, where cells are not all computed.
    cell_updates_per_second: Option<f64>,
    engine: &'static str,
    device: String,
    size: Option<i64>,
    generations: u64,
    population: Population,
    rule: String,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    golly: Option<golly::GollyTiming>,
}

fn parse_generations(text: &str) -> Result<u64, &'static str> {
    let count = Generation::parse_count(text)?.try_into().ok();
    count.filter(|&count| count > 0).ok_or("a benchmark runs at least 1 generation, and fewer than 2^64")
}

impl BenchArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        if self.census {
            let rule = parse_rule(self.rule.as_deref(), None)?.unwrap_or_default();
            return census::perform(&rule, hardware, self.json);
        }
        if self.suite {
            return suite::perform(hardware, self.json);
        }
        let look = self.look.as_deref().map(super::look::named_look).transpose()?;
        anyhow::ensure!(
            look.iter().all(|look| look.active::<Kernel>().count() == 0),
            "bench does not run your own kernels"
        );
        if self.film {
            let look = match look {
                Some(look) => look,
                None => super::look::named_look("ember".as_ref())?,
            };
            return film::perform(hardware, look, self.json);
        }
        if self.filters {
            return picture::filters(hardware, look, self.json);
        }
        let snapshot = self.snapshot()?;
        if self.frame {
            let size = self.pixels.unwrap_or(picture::FRAME_SIZE);
            let size = Image::check_size(size).map_err(anyhow::Error::msg)?;
            return picture::frame(hardware, &snapshot, look, size, self.json);
        }
        let report = self.measure(&hardware.backend()?, &snapshot)?;
        if self.json { print_json(&report) } else { describe(&report) }
    }

    /// The cells to time: those of the file, or a soup that fills a grid.
    fn snapshot(&self) -> Result<Snapshot> {
        if let Some(path) = &self.file {
            return input::open_cells(path, self.rule.as_deref())?.present();
        }
        let mut rule = parse_rule(self.rule.as_deref(), None)?.unwrap_or_default();
        let side = self.size.unwrap_or(if self.frame { 16_384 } else { 4096 });
        if rule.topology == Topology::Unbounded {
            rule = Rule::new(rule.transition, Topology::Torus { width: side, height: side })?;
        } else {
            ensure!(self.size.is_none(), "the rule names a grid, so leave --size out");
        }
        let grid = rule.topology.grid().context("a soup cannot fill an endless side; give a pattern file")?;
        if rule.transition.table().is_none() {
            return Ok(Snapshot::of_soup(rule, Some(Soup::new(grid, 0.5, 1))));
        }
        // Under most tables, cells of state 1 alone would soon come to rest.
        Cells::check_expansion(grid.area() / 4096.0 * (1 + rule.transition.age_bits()) as f64)?;
        let filled = Soup::new(grid, 0.5, 1).pattern();
        let highest = usize::from(rule.transition.states()) - 1;
        let mut cells = Pattern::default();
        let mut random = fastrand::Rng::with_seed(1);
        for (at, &filled) in filled.tiles() {
            let ages =
                (0..rule.transition.age_bits()).map(|_| filled.map(|row| row & random.u64(..))).collect();
            cells.add_tile(at, &StateTile { filled, ages });
        }
        let map = std::array::from_fn(|state| state.min(highest) as State);
        Ok(Snapshot::of_cells(rule, Generation::default(), cells.mapped(&map)))
    }

    /// Every timed run starts from the same cells. The runs before it compile and tune. A soup stays on
    /// its first method, so that every cell is computed.
    fn measure(&self, backend: &Backend, snapshot: &Snapshot) -> Result<SteppingBenchReport> {
        let mut universe = Universe::new(backend, snapshot)?;
        let mut time = |generations: u64| -> Result<f64> {
            // HashLife would remember the run before.
            if self.file.is_some() || universe.engine().kind() == EngineKind::HashLife {
                universe = Universe::new(backend, snapshot)?;
            } else {
                universe.restore(snapshot)?;
            }
            universe.wait_until_ready();
            universe.stats()?;
            let start = Instant::now();
            if self.file.is_some() {
                universe.run(generations.into(), &Cancel::default())?;
            } else {
                universe.advance(generations.into(), &Cancel::default())?;
            }
            Ok(start.elapsed().as_secs_f64())
        };
        let wanted = self.generations.or(self.golly.then_some(200));
        let needs_longer_run = |generations: u64, seconds: f64| match wanted {
            // These runs only warm up for the one that is wanted.
            Some(wanted) => seconds < 0.1 && generations < wanted,
            None => seconds < MIN_TIMED_SECONDS,
        };
        let mut generations = 16;
        let mut seconds = 0.0;
        while needs_longer_run(generations, seconds) {
            if seconds > 0.0 {
                let factor = (1.25 * MIN_TIMED_SECONDS / seconds).min(16.0);
                generations = ((generations as f64 * factor) as u64)
                    .next_multiple_of(16)
                    .min(wanted.unwrap_or(u64::MAX));
            }
            seconds = time(generations)?;
        }
        if let Some(wanted) = wanted {
            generations = wanted;
            seconds = time(wanted)?;
        }

        let kind = universe.engine().kind();
        let grid = snapshot.rule.topology.grid();
        let mut report = SteppingBenchReport {
            cell_updates_per_second: grid.map(|grid| grid.area() * generations as f64 / seconds),
            engine: kind.name(),
            device: match kind {
                EngineKind::OpenCl => backend.hardware(),
                EngineKind::Native | EngineKind::HashLife => Backend::default().hardware(),
            },
            size: grid.map(|grid| grid.width()),
            generations,
            population: universe.stats()?.population,
            rule: snapshot.rule.to_string(),
            seconds,
            golly: None,
        };
        if self.golly {
            universe.restore(snapshot)?;
            let hashlife = (kind == EngineKind::HashLife).then(|| backend.budget_in_megabytes());
            let Snapshot { cells, rule, .. } = universe.snapshot()?;
            let timing =
                golly::time(&PatternFile { cells, rule, ..PatternFile::default() }, generations, hashlife)?;
            ensure!(
                timing.population == report.population,
                "bgolly ends with {} cells and lifelens with {}",
                timing.population.0,
                report.population.0
            );
            report.golly = Some(timing);
        }
        Ok(report)
    }
}

fn describe(report: &SteppingBenchReport) -> Result<()> {
    let SteppingBenchReport { rule, engine, device, seconds, .. } = report;
    print(format_args!("{rule}, {engine} engine, {device}"))?;
    print(format_args!(
        "{} generations in {seconds:.4} s, leaving {} cells",
        grouped(report.generations),
        grouped(report.population.0)
    ))?;
    match report.cell_updates_per_second {
        Some(rate) if rate >= 1e12 => print(format_args!("{:.2} T cell updates a second", rate / 1e12))?,
        Some(rate) => print(format_args!("{:.2} G cell updates a second", rate / 1e9))?,
        None => {}
    }
    if let Some(golly) = &report.golly {
        let ratio = golly.seconds / seconds;
        print(format_args!("bgolly takes {:.4} s, {ratio:.1} times as long", golly.seconds))?;
    }
    Ok(())
}
