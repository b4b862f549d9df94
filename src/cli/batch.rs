//! One piece of work on each of a command's patterns, on all cores, with the answers in order.

use std::fmt::Display;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

use super::input::{PatternListArgs, PatternSource};
use super::{complain, print, print_json};
use crate::task::Control;

/// A batch is worked in rounds, which grow until one takes this long. That is long enough to keep every core busy,
/// and short enough for lines to keep coming.
const ROUND_TIME: Duration = Duration::from_millis(500);
const MAX_PATTERNS_PER_THREAD: usize = 2048;

/// One line of a batch's JSON: the fields that name a pattern, and then those of its answer.
#[derive(Serialize)]
struct AnswerLine<'a, T> {
    #[serde(flatten)]
    source: &'a PatternSource,
    #[serde(flatten)]
    answer: T,
}

#[derive(Serialize)]
struct FailedAnswer {
    error: String,
}

/// A bar with the time that is left. It is drawn only on a terminal.
fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    Ok(ProgressBar::new(length).with_style(style))
}

/// Does `work` on each of the patterns, and prints its answers as text or as JSON.
///
/// In a batch, each line names its pattern, and a failure does not stop the others. It is an error at the end.
pub fn answer<T: Serialize + Display + Send>(
    inputs: &PatternListArgs,
    json: bool,
    work: impl Fn(&PatternSource, &Control) -> Result<T> + Sync,
) -> Result<()> {
    let mut sources = inputs.sources();
    if !inputs.is_batch() {
        let Some(source) = sources.next() else { return Ok(()) };
        let answer = with_progress(|control| work(&source, control))?;
        return if json { print_json(&answer) } else { print(answer) };
    }
    let bar = progress_bar(inputs.count())?;
    let mut failures = 0_u64;
    let mut patterns_per_thread = 1;
    loop {
        let round: Vec<PatternSource> =
            sources.by_ref().take(patterns_per_thread * rayon::current_num_threads()).collect();
        if round.is_empty() {
            break;
        }
        let began = Instant::now();
        let answers: Vec<Result<T>> =
            round.par_iter().map(|source| work(source, &Control::default())).collect();
        if began.elapsed() < ROUND_TIME {
            patterns_per_thread = (2 * patterns_per_thread).min(MAX_PATTERNS_PER_THREAD);
        }
        failures += answers.iter().filter(|answer| answer.is_err()).count() as u64;
        bar.suspend(|| {
            for (source, answer) in round.iter().zip(answers) {
                report(source, answer, json)?;
            }
            anyhow::Ok(())
        })?;
        bar.inc(round.len() as u64);
    }
    bar.finish_and_clear();
    ensure!(failures == 0, "{failures} of {} failed", inputs.count());
    Ok(())
}

fn report(source: &PatternSource, answer: Result<impl Serialize + Display>, json: bool) -> Result<()> {
    match answer {
        Ok(answer) if json => print_json(&AnswerLine { source, answer }),
        Ok(answer) => print(format_args!("{source}: {}", answer.to_string().replace('\n', "\n  "))),
        Err(error) if json => {
            print_json(&AnswerLine { source, answer: FailedAnswer { error: format!("{error:#}") } })
        }
        Err(error) => {
            complain(format_args!("{source}: {error:#}"));
            Ok(())
        }
    }
}

/// Does `work` while another thread draws its progress. The bar appears only once the work has taken a moment.
fn with_progress<T>(work: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
    const STEPS: f32 = 1000.0;
    let control = Control::default();
    let bar = progress_bar(STEPS as u64)?;
    // Nothing is sent. Dropping the sender ends the thread that draws.
    let (alive, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let watched = &control;
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(500)) == Err(mpsc::RecvTimeoutError::Timeout) {
                if watched.progress() > 0.0 {
                    bar.set_position((STEPS * watched.progress()) as u64);
                }
            }
            bar.finish_and_clear();
        });
        let outcome = work(&control);
        drop(alive);
        outcome
    })
}
