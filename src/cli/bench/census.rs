//! `bench --census`.

use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use crate::analysis::{MachineShare, SearchTotals, SoupSearch, Soups};
use crate::cli::search::search_backend;
use crate::cli::{Hardware, print, print_json};
use crate::life::{Rule, SoupSymmetry, grouped};
use crate::task::Control;

const SOUPS_PER_THREAD: u64 = 100_000;
const SOUPS_PER_GPU_UNIT: u64 = 500_000;

#[derive(Serialize)]
struct CensusBenchReport {
    soups: u64,
    engine: &'static str,
    threads: usize,
    seconds: f64,
    soups_per_second: f64,
    soups_per_second_per_thread: f64,
    objects_per_soup: f64,
    share_of_blocks: f64,
}

pub fn perform(rule: &Rule, hardware: &Hardware, json: bool) -> Result<()> {
    let soups = Soups::new(rule, SoupSymmetry::default(), "benchseed".to_owned())?;
    let backend = search_backend(hardware, u64::MAX)?;
    let share = MachineShare::whole();
    let threads = share.threads;
    let count = match &backend.compute {
        Some(compute) if compute.device.is_gpu => {
            SOUPS_PER_GPU_UNIT * u64::from(compute.device.compute_units)
        }
        _ => SOUPS_PER_THREAD * threads as u64,
    };
    // The first search only compiles the kernel. The second learns its shapes anew.
    SoupSearch::new(soups.clone(), SearchTotals::default()).run(1, &backend, share, &Control::default())?;
    let search = SoupSearch::new(soups, SearchTotals::default());
    let began = Instant::now();
    let engine = search.run(count, &backend, share, &Control::default())?;
    let seconds = began.elapsed().as_secs_f64();

    let totals = search.totals();
    let objects = totals.object_count() as f64;
    let blocks = totals.objects.get("xs4_33").map_or(0, |total| total.count);
    let report = CensusBenchReport {
        soups: count,
        engine: engine.name(),
        threads,
        seconds,
        soups_per_second: count as f64 / seconds,
        soups_per_second_per_thread: count as f64 / seconds / threads as f64,
        objects_per_soup: objects / count as f64,
        share_of_blocks: blocks as f64 / objects.max(1.0),
    };
    if json {
        return print_json(&report);
    }
    let rate = grouped(report.soups_per_second.round());
    print(format_args!(
        "{} soups of 16x16 cells in {seconds:.2} s: {rate} a second with {}",
        grouped(count),
        backend.hardware()
    ))?;
    print(format_args!(
        "{:.2} objects a soup, of which {:.1}% are blocks",
        report.objects_per_soup,
        100.0 * report.share_of_blocks
    ))
}
