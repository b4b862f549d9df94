//! `lifelens search`.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::outputs::Overwrite;
use super::{Hardware, parse_rule, print, print_json, warn};
use crate::analysis::{MachineShare, SearchTotals, SoupSearch, Soups, common_name};
use crate::engine::{Backend, EngineKind, EnginePreference};
use crate::formats::{check_writable, save_atomically};
use crate::life::{Generation, SoupSymmetry, grouped};
use crate::task::{Cancel, Control, Task};

#[derive(Debug, Args)]
pub struct SearchArgs {
    /// How many soups, such as 100000 or 1e9
    #[arg(long, value_name = "N", value_parser = parse_soups)]
    soups: u64,
    /// The start of each soup's id, which its number follows [default: a new one]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// A two-state rule of range 1 [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// One of Catagolue's symmetries, such as C2_4 or D8_1
    #[arg(long, value_name = "NAME", default_value_t)]
    symmetry: SoupSymmetry,
    /// Also write the table of objects to this file
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

fn parse_soups(text: &str) -> Result<u64, &'static str> {
    let count = Generation::parse_count(text).ok().and_then(|count| count.try_into().ok());
    count.filter(|&count| count > 0).ok_or("write a whole number from 1 up, such as 100000 or 1e9")
}

#[derive(Serialize)]
struct SearchReport<'a> {
    root: &'a str,
    rule: String,
    symmetry: &'static str,
    soups: u64,
    seconds: f64,
    engine: &'static str,
    objects: Vec<ObjectRow<'a>>,
    longest: Vec<LifespanRow>,
    /// The ids of the first soups that did not settle.
    unsettled: Vec<String>,
    unsettled_soups: u64,
}

#[derive(Serialize)]
struct ObjectRow<'a> {
    apgcode: &'a str,
    name: Option<&'static str>,
    count: u64,
    samples: Vec<String>,
}

#[derive(Serialize)]
struct LifespanRow {
    id: String,
    lifespan: u64,
}

/// The hardware for a search of so many soups.
pub fn search_backend(hardware: &Hardware, soups: u64) -> Result<Backend> {
    /// One thread takes about as long over a soup as over so many cell updates.
    const UPDATES_PER_SOUP: f64 = 1e7;
    ensure!(hardware.engine != EnginePreference::Hashlife, "a search runs with --engine auto, cpu or opencl");
    hardware.backend_for(UPDATES_PER_SOUP * soups as f64 / rayon::current_num_threads() as f64)
}

impl SearchArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let rule = parse_rule(self.rule.as_deref(), None)?.unwrap_or_default();
        let root = self.root.clone().unwrap_or_else(Soups::random_root);
        let search =
            Arc::new(SoupSearch::new(Soups::new(&rule, self.symmetry, root)?, SearchTotals::default()));
        if let Some(path) = &self.output {
            let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
            ensure!(is_csv, "a search is saved as CSV, so end the name {} in .csv", path.display());
            self.overwrite.protecting(self.rule.iter().map(AsRef::as_ref)).check_named(path)?;
            check_writable(path)?;
        }
        let interrupt = Cancel::default();
        super::signals::set_on_interrupt(&interrupt);
        let began = Instant::now();
        let engine = self.run(&search, search_backend(hardware, self.soups)?, &interrupt)?;
        let seconds = began.elapsed().as_secs_f64();

        let totals = search.totals();
        let report = SearchReport::new(&search.soups, &totals, engine, seconds);
        // Hours of work are printed even if they cannot be saved, and saved even if nobody reads them.
        let saved = self.output.as_ref().map_or(Ok(()), |path| {
            save_atomically(path, |out| Ok(out.write_all(totals.csv(&search.soups).as_bytes())?))
        });
        let printed = if self.json { print_json(&report) } else { print(report) };
        saved.and(printed)
    }

    /// Searches on other threads, and shows on a terminal how far they have come.
    fn run(&self, search: &Arc<SoupSearch>, backend: Backend, interrupt: &Cancel) -> Result<EngineKind> {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} soups, {msg}, {eta} left")?;
        let bar = ProgressBar::new(self.soups).with_style(style);
        let shared = search.clone();
        let soups = self.soups;
        let control = Control::of(interrupt);
        let mut task =
            Task::spawn("search", move |_| shared.run(soups, &backend, MachineShare::whole(), &control))?;
        let mut has_warned = false;
        loop {
            task.wait_at_most(Duration::from_millis(250));
            let has_ended = task.has_ended();
            let totals = search.totals();
            if totals.is_explosive() && !has_warned {
                has_warned = true;
                let rule = search.soups.rule();
                let warning =
                    format!("most soups do not settle under {rule}, so the search is slow and finds little");
                bar.suspend(|| warn(&[warning]));
            }
            if has_ended {
                bar.finish_and_clear();
                return task.wait();
            }
            bar.set_message(format!("{} kinds of object", grouped(totals.objects.len())));
            bar.set_position(totals.soups);
        }
    }
}

impl<'a> SearchReport<'a> {
    fn new(soups: &'a Soups, totals: &'a SearchTotals, engine: EngineKind, seconds: f64) -> Self {
        let ids = |indices: &[u64]| indices.iter().map(|&index| soups.id(index)).collect();
        let objects = totals.commonest_first().into_iter().map(|(apgcode, total)| ObjectRow {
            apgcode,
            name: common_name(apgcode),
            count: total.count,
            samples: ids(&total.samples),
        });
        let longest = totals
            .longest
            .iter()
            .map(|soup| LifespanRow { id: soups.id(soup.index), lifespan: soup.lifespan });
        Self {
            root: soups.root(),
            rule: soups.rule().to_string(),
            symmetry: soups.symmetry().name(),
            soups: totals.soups,
            seconds,
            engine: engine.name(),
            objects: objects.collect(),
            longest: longest.collect(),
            unsettled: ids(&totals.unsettled_samples),
            unsettled_soups: totals.unsettled,
        }
    }
}

impl fmt::Display for SearchReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { root, rule, symmetry, seconds, engine, .. } = self;
        let soups = grouped(self.soups);
        write!(out, "{soups} soups of {rule} with symmetry {symmetry} and root {root}, ")?;
        write!(out, "in {seconds:.1} s on {engine}")?;
        let id_width = root.len() + self.soups.to_string().len();
        let id_width = id_width.max("First soup".len());
        if !self.objects.is_empty() {
            write!(out, "\n{:>15}  {:<30}{:<id_width$}  apgcode", "Count", "Name", "First soup")?;
        }
        for ObjectRow { apgcode, name, count, samples } in &self.objects {
            let name = name.unwrap_or_default();
            let first = samples.first().map_or("", String::as_str);
            write!(out, "\n{:>15}  {name:<30}{first:<id_width$}  {apgcode}", grouped(count))?;
        }
        if let Some(LifespanRow { id, lifespan }) = self.longest.first() {
            write!(
                out,
                "\nThe longest-lived soup is {id}, which settles in generation {}.",
                grouped(lifespan)
            )?;
        }
        if let Some(first) = self.unsettled.first() {
            let count = grouped(self.unsettled_soups);
            write!(out, "\nSoups that did not settle, and are not counted: {count}. The first is {first}.")?;
        }
        Ok(())
    }
}
