//! One piece of work on each of a command's patterns, on all cores, with the answers in order.

use std::fmt::Display;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

use super::input::{Inputs, Subject};
use super::{complain, print, print_json};
use crate::task::Control;

#[derive(Serialize)]
struct Line<'a, T> {
    #[serde(flatten)]
    subject: &'a Subject,
    #[serde(flatten)]
    answer: T,
}

#[derive(Serialize)]
struct Failure {
    error: String,
}

/// It is drawn only on a terminal.
fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    Ok(ProgressBar::new(length).with_style(style))
}

pub fn answer<T: Serialize + Display + Send>(
    inputs: &Inputs,
    json: bool,
    work: impl Fn(&Subject, &Control) -> Result<T> + Sync,
) -> Result<()> {
    let mut subjects = inputs.subjects();
    if !inputs.is_batch() {
        let answer =
            subjects.next().map(|subject| with_progress(|control| work(&subject, control))).transpose()?;
        return answer.map_or(Ok(()), |answer| if json { print_json(&answer) } else { print(answer) });
    }
    let (bar, mut failures, mut share) = (progress_bar(inputs.count())?, 0_u64, 1);
    loop {
        let (part, began): (Vec<Subject>, _) =
            (subjects.by_ref().take(share * rayon::current_num_threads()).collect(), Instant::now());
        let answers: Vec<Result<T>> =
            part.par_iter().map(|subject| work(subject, &Control::default())).collect();
        // Long enough to keep every core busy, and short enough for lines to keep coming.
        share = if began.elapsed() < Duration::from_millis(500) { (2 * share).min(2048) } else { share };
        failures += answers.iter().filter(|answer| answer.is_err()).count() as u64;
        bar.suspend(|| {
            part.iter().zip(answers).try_for_each(|(subject, answer)| report(subject, answer, json))
        })?;
        bar.inc(part.len() as u64);
        if part.is_empty() {
            break;
        }
    }
    bar.finish_and_clear();
    ensure!(failures == 0, "{failures} of {} failed", inputs.count());
    Ok(())
}

fn report(subject: &Subject, answer: Result<impl Serialize + Display>, json: bool) -> Result<()> {
    match answer {
        Ok(answer) if json => print_json(&Line { subject, answer }),
        Ok(answer) => print(format_args!("{subject}: {}", answer.to_string().replace('\n', "\n  "))),
        Err(error) if json => print_json(&Line { subject, answer: Failure { error: format!("{error:#}") } }),
        Err(error) => {
            complain(format_args!("{subject}: {error:#}"));
            Ok(())
        }
    }
}

/// The bar appears only once the work has taken a moment.
fn with_progress<T>(work: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
    const STEPS: f32 = 1000.0;
    let (control, bar, (alive, ended)) =
        (Control::default(), progress_bar(STEPS as u64)?, mpsc::channel::<()>());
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
