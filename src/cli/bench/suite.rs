//! `bench --suite`: the same real work on every engine.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use super::golly;
use crate::cli::{Hardware, print, print_json};
use crate::engine::{Backend, Cancel, EngineKind};
use crate::formats::{self, PatternFile};
use crate::life::{Population, Rect, Rule, Soup};
use crate::sim::{Snapshot, Universe};

/// A run that takes longer is stopped.
const TIME_LIMIT: Duration = Duration::from_secs(5);

enum StartingCells {
    /// A file of the library.
    Pattern(&'static [u8]),
    /// A square soup of 50%, with this side.
    Soup(i64),
}

/// The starting cells from this file of the library.
macro_rules! pattern {
    ($name:literal) => {
        StartingCells::Pattern(include_bytes!(concat!("../../../assets/patterns/", $name, ".rle")))
    };
}

/// The name, the cells, the rule unless it is the file's, the generations, and whether bgolly does better by hashing.
/// Those counts are powers of two, since bgolly cuts any other into many short steps.
const WORKLOADS: [(&str, StartingCells, Option<&str>, u64, bool); 13] = [
    ("Acorn", pattern!("acorn"), None, 20_000, false),
    ("Gosper's gun", pattern!("gosper-glider-gun"), None, 1 << 30, true),
    ("Noah's ark", pattern!("noahs-ark"), None, 1 << 20, true),
    ("Sir Robin", pattern!("sir-robin"), None, 1 << 17, true),
    ("Soup, 1024", StartingCells::Soup(1024), None, 1 << 17, true),
    ("Soup, 4096", StartingCells::Soup(4096), None, 1 << 17, true),
    ("Soup on a 4096 torus", StartingCells::Soup(4096), Some("B3/S23:T4096"), 20_000, false),
    ("Glider on a 10^6 torus", pattern!("glider"), Some("B3/S23:T1000000"), 10_000_000, false),
    ("Blinker on an 8 torus", pattern!("blinker"), Some("B3/S23:T8"), 1_000_000_000_000_000, false),
    ("Brian's Brain, 2048 torus", StartingCells::Soup(2048), Some("/2/3:T2048"), 2000, false),
    (
        "Bosco's rule, 1024 torus",
        StartingCells::Soup(1024),
        Some("R5,C0,M1,S34..58,B34..45,NM:T1024"),
        500,
        false,
    ),
    ("Langton's loops", pattern!("langtons-loop"), None, 1 << 12, true),
    ("WireWorld clock", pattern!("wireworld-clock"), None, 1 << 30, true),
];

#[derive(Serialize)]
struct SuiteRow {
    workload: &'static str,
    generations: u64,
    population: Option<Population>,
    auto: SuiteOutcome,
    cpu: SuiteOutcome,
    opencl: SuiteOutcome,
    hashlife: SuiteOutcome,
    golly: SuiteOutcome,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case", tag = "outcome", content = "seconds")]
enum SuiteOutcome {
    Finished(f64),
    TooSlow,
    NotRun,
}

impl std::fmt::Display for SuiteOutcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&match self {
            Self::Finished(seconds) => format!("{seconds:.3}"),
            Self::TooSlow => format!("over {}", TIME_LIMIT.as_secs()),
            Self::NotRun => "-".to_owned(),
        })
    }
}

pub fn perform(hardware: &Hardware, json: bool) -> Result<()> {
    let backend = Backend { pinned: None, ..hardware.backend()? };
    let has_golly = golly::is_installed();
    if !json {
        print(format_args!("Seconds on {}\n", backend.hardware()))?;
        print(format_args!(
            "| {:<26} | {:>11} | {:>6} | {:>6} | {:>6} | hashlife | bgolly |",
            "Work", "Generations", "auto", "cpu", "opencl"
        ))?;
        print(format_args!("| {:-<26} | {:->11} | -----: | -----: | -----: | -------: | -----: |", "", ":"))?;
    }
    let mut rows = Vec::new();
    for (workload, start, rule, generations, is_hashed) in WORKLOADS {
        let rule = rule.map(str::parse).transpose()?;
        let start = snapshot(start, rule)?;
        // Every engine must end with the population of the first that finished.
        let mut population = None;
        let mut check_population = |result: Option<(f64, Population)>, engine: &str| {
            let Some((seconds, found)) = result else { return Ok(SuiteOutcome::TooSlow) };
            let wanted = *population.get_or_insert(found);
            ensure!(
                found == wanted,
                "{workload} ends with {} cells on {engine}, and {} before",
                found.0,
                wanted.0
            );
            Ok(SuiteOutcome::Finished(seconds))
        };
        let mut time_on = |pinned: Option<EngineKind>| {
            let backend = Backend { pinned, ..backend.clone() };
            if backend.methods(&start.rule).is_empty() {
                return Ok(SuiteOutcome::NotRun);
            }
            let result = time(&backend, &start, generations).context(workload)?;
            check_population(result, pinned.map_or("auto", EngineKind::name))
        };
        let opencl = time_on(Some(EngineKind::OpenCl))?;
        let cpu = time_on(Some(EngineKind::Native))?;
        let hashlife = time_on(Some(EngineKind::HashLife))?;
        let auto = time_on(None)?;
        let golly = if has_golly {
            let Snapshot { cells, rule, .. } = Universe::new(&Backend::default(), &start)?.snapshot()?;
            let file = PatternFile { cells, rule, ..PatternFile::default() };
            let hashlife_megabytes = is_hashed.then_some(backend.budget_in_megabytes());
            let timing = golly::time_within(&file, generations, hashlife_megabytes, TIME_LIMIT)?;
            check_population(timing.map(|timing| (timing.seconds, timing.population)), "bgolly")?
        } else {
            SuiteOutcome::NotRun
        };
        if !json {
            let count = match generations {
                _ if generations.is_power_of_two() => format!("2^{}", generations.ilog2()),
                ..1_000_000 => generations.to_string(),
                _ => format!("{generations:e}"),
            };
            print(format_args!(
                "| {workload:<26} | {count:>11} | {auto:>6} | {cpu:>6} | {opencl:>6} | {hashlife:>8} | {golly:>6} |"
            ))?;
        }
        rows.push(SuiteRow { workload, generations, population, auto, cpu, opencl, hashlife, golly });
    }
    if json { print_json(&rows) } else { Ok(()) }
}

fn snapshot(start: StartingCells, rule: Option<Rule>) -> Result<Snapshot> {
    Ok(match start {
        StartingCells::Soup(side) => {
            Snapshot::of_soup(rule.unwrap_or_default(), Some(Soup::new(Rect::centred(side, side), 0.5, 1)))
        }
        StartingCells::Pattern(file) => {
            let PatternFile { cells, rule, generation, .. } = formats::read(file, rule)?.pattern;
            Snapshot::of_cells(rule, generation, cells)
        }
    })
}

/// The seconds that a run takes, and the population that it ends with. `None` if it passes the time limit.
fn time(backend: &Backend, start: &Snapshot, generations: u64) -> Result<Option<(f64, Population)>> {
    let mut universe = Universe::new(backend, start)?;
    universe.wait_until_ready();
    let began = Instant::now();
    universe.run(generations.into(), &Cancel::default().or_at(began + TIME_LIMIT))?;
    let seconds = began.elapsed().as_secs_f64();
    let is_done = universe.generation() == start.generation.after(generations.into());
    Ok(is_done.then_some((seconds, universe.stats()?.population)))
}
