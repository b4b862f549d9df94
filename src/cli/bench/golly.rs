//! Times Golly's command-line engine on the same cells.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use crate::formats::rule_file::golly_folders;
use crate::formats::{self, FileKind, PatternFile};
use crate::life::{Population, RuleTable, Transition, VonNeumann};

#[derive(Serialize)]
pub struct GollyTiming {
    /// Stepping only, by bgolly's own clock.
    pub seconds: f64,
    pub population: Population,
}

/// Times bgolly with the rule's own algorithm, or with HashLife if that is given its megabytes.
pub fn time(pattern: &PatternFile, generations: u64, hashlife_megabytes: Option<u32>) -> Result<GollyTiming> {
    time_within(pattern, generations, hashlife_megabytes, Duration::MAX)?.context("bgolly did not finish")
}

pub fn is_installed() -> bool {
    Command::new("bgolly").output().is_ok()
}

/// As `time`, but gives `None` if the stepping takes longer than the limit.
pub fn time_within(
    pattern: &PatternFile,
    generations: u64,
    hashlife_megabytes: Option<u32>,
    time_limit: Duration,
) -> Result<Option<GollyTiming>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(if hashlife_megabytes.is_some() { "pattern.mc" } else { "pattern.rle" });
    // bgolly's `-m` is the generation to stop at, so the file starts from 0.
    let from_zero = PatternFile { generation: Default::default(), ..pattern.clone() };
    formats::save(&from_zero, &path, FileKind::of_path(&path)?)?;
    let mut rules = golly_folders().pop().unwrap_or_default();
    if let Some(RuleTable { name, text: Some(text), .. }) =
        pattern.rule.transition.table().map(|table| &**table)
    {
        fs::write(folder.path().join(name.replace(['/', '\\'], "_") + ".rule"), text)?;
        rules = folder.path().to_owned();
    }
    let count = generations.to_string();
    let log = folder.path().join("log");
    let began = Instant::now();
    let output = File::create(&log)?;
    let mut child = Command::new("bgolly")
        .args(["-a", algorithm(&pattern.rule.transition, hashlife_megabytes.is_some())])
        .arg("-s")
        .arg(rules.join(""))
        .args(hashlife_megabytes.into_iter().flat_map(|megabytes| ["-M".to_owned(), megabytes.to_string()]))
        .args(["-b", "-m", &count, "-i", &count])
        .arg(&path)
        .stdout(output.try_clone()?)
        .stderr(output)
        .spawn()
        .context("cannot run bgolly (on Debian, the package is golly)")?;
    // bgolly also needs time to load the cells, so it is given twice the limit.
    while child.try_wait()?.is_none() {
        if began.elapsed() > time_limit.saturating_mul(2) {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    let output = fs::read_to_string(log)?;
    ensure!(child.wait()?.success(), "bgolly failed: {}", output.lines().last().unwrap_or_default());
    let timing = parse(&output).context("bgolly's output was not understood")?;
    Ok(Some(timing).filter(|timing| timing.seconds <= time_limit.as_secs_f64()))
}

/// Each report is two lines, `seconds generation` and `seconds pop population`. Loading the file and
/// counting the cells are left out of the time.
fn parse(output: &str) -> Option<GollyTiming> {
    let stamped = |line| {
        str::split_once(line, ' ').and_then(|(seconds, rest)| Some((seconds.parse::<f64>().ok()?, rest)))
    };
    let lines: Vec<(f64, &str)> = output.lines().filter_map(stamped).collect();
    let [_, (began, _), .., (ended, _), (_, population)] = lines[..] else { return None };
    let population = population.strip_prefix("pop ")?.replace(',', "").parse().ok()?;
    Some(GollyTiming { seconds: ended - began, population: Population(population) })
}

/// The name of bgolly's algorithm for a rule: the fastest for a soup, unless it is to be hashed.
fn algorithm(transition: &Transition, is_hashed: bool) -> &'static str {
    match transition {
        Transition::Near(near) if near.states() == 2 => {
            if is_hashed {
                "HashLife"
            } else {
                "QuickLife"
            }
        }
        Transition::Near(_) => "Generations",
        Transition::Larger(_) => "Larger than Life",
        Transition::Table(table) if table.name.parse::<VonNeumann>().is_ok() => "JvN",
        Transition::Marked(_) | Transition::Table(_) => "RuleLoader",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_stepping_is_timed() {
        let timing =
            super::parse("This is bgolly\n- bgolly -b\n1 0\n1.5 pop 5\n4 2,000\n9 pop 1,116\n").unwrap();
        assert_eq!((timing.seconds, timing.population.0), (2.5, 1116));
    }
}
