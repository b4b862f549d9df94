//! `bench --census`.

use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::{Limit, census};
use crate::cli::{print, print_json};
use crate::life::{Rect, Rule, Soup, grouped};
use crate::sim::Snapshot;
use crate::task::Control;

const SOUPS: u64 = 100_000;

#[derive(Serialize)]
struct CensusBenchReport {
    soups: u64,
    threads: usize,
    seconds: f64,
    soups_per_second_per_thread: f64,
    objects_per_soup: f64,
    share_of_blocks: f64,
}

pub fn perform(json: bool) -> Result<()> {
    let objects_and_blocks = |seed: u64| -> Result<[usize; 2]> {
        let start = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(16, 16), 0.5, seed)));
        let tallies = census(&start, Limit::USUAL, &Control::default())?.tallies;
        let blocks =
            tallies.iter().find(|tally| &*tally.apgcode == "xs4_33").map_or(0, |tally| tally.objects.len());
        Ok([tallies.iter().map(|tally| tally.objects.len()).sum(), blocks])
    };
    let threads = rayon::current_num_threads();
    let began = Instant::now();
    let [objects, blocks] = (1..=SOUPS)
        .into_par_iter()
        .map(objects_and_blocks)
        .try_reduce(|| [0; 2], |a, b| Ok([a[0] + b[0], a[1] + b[1]]))?;
    let seconds = began.elapsed().as_secs_f64();
    let report = CensusBenchReport {
        soups: SOUPS,
        threads,
        seconds,
        soups_per_second_per_thread: SOUPS as f64 / seconds / threads as f64,
        objects_per_soup: objects as f64 / SOUPS as f64,
        share_of_blocks: blocks as f64 / objects as f64,
    };
    if json {
        return print_json(&report);
    }
    let soups = grouped(SOUPS);
    let rate = grouped(report.soups_per_second_per_thread.round());
    print(format_args!(
        "{soups} soups of 16x16 cells in {seconds:.2} s: {rate} a second on each of {threads} threads"
    ))?;
    print(format_args!(
        "{:.2} objects a soup, of which {:.1}% are blocks",
        report.objects_per_soup,
        100.0 * report.share_of_blocks
    ))
}
