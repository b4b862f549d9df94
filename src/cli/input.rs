//! The pattern that a command starts from: a file, standard input or a soup.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context as _, Result};
use clap::Args;

use super::{parse_rule, parse_size, warn};
use crate::document::{Document, Opened};
use crate::formats::{self, PatternFile};
use crate::life::{Rect, Rule, Soup};
use crate::sim::Snapshot;

#[derive(Debug, Args)]
pub struct Input {
    /// A pattern file, or - for standard input
    #[arg(required_unless_present = "soup")]
    file: Option<PathBuf>,
    /// A rule in place of the file's, such as B36/S23 or B3/S23:T512,512
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    soup: SoupArgs,
}

#[derive(Debug, Args, PartialEq)]
pub struct SoupArgs {
    /// Random cells around the origin, in place of a file
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "file")]
    soup: Option<[u32; 2]>,
    /// The share of the soup that lives, from 0 to 1
    #[arg(long, default_value_t = 0.5, value_parser = parse_density, requires = "soup", conflicts_with = "file")]
    density: f64,
    /// One seed gives the same soup on every engine and in every release
    #[arg(long, default_value_t = 1, requires = "soup", conflicts_with = "file")]
    seed: u64,
}

impl SoupArgs {
    pub fn soup(&self) -> Option<Soup> {
        self.soup.map(|[width, height]| {
            Soup::new(Rect::centred(width.into(), height.into()), self.density, self.seed)
        })
    }
}

fn parse_density(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or("write a number from 0 to 1, such as 0.37")
}

impl Input {
    /// Prints the reader's warnings.
    pub fn open(&self) -> Result<Document> {
        let rule = parse_rule(self.rule.as_deref(), self.file.as_deref())?;
        let Some(path) = &self.file else {
            return Document::of_soup(rule.unwrap_or_default(), self.soup.soup());
        };
        let Opened { document, warnings } = open(path, rule)?;
        warn(&warnings);
        Ok(document)
    }
}

pub fn open(path: &Path, rule: Option<Rule>) -> Result<Opened> {
    anyhow::ensure!(
        !crate::media::holds_photo(path),
        "{} is a picture and not a pattern; try `lifelens filter`",
        path.display()
    );
    if path != "-" {
        return Document::open(path, rule);
    }
    // A command may start again after a device fault, but standard input can be read only once.
    static READ: OnceLock<PatternFile> = OnceLock::new();
    if let Some(pattern) = READ.get() {
        return Ok(Document::of_pattern(pattern.clone()).into());
    }
    let reading = formats::read_from(std::io::stdin().lock(), rule).context("cannot read standard input")?;
    let document = Document::of_pattern(READ.get_or_init(|| reading.pattern).clone());
    Ok(Opened { document, warnings: reading.warnings })
}

/// Roughly how many cell updates it is sure to take to advance these cells. Only a soup is sure to stay busy.
pub fn updates(snapshot: &Snapshot, generations: u128) -> f64 {
    const BUSY_GENERATIONS: u128 = 5000;
    let area = snapshot.soup.and_then(|soup| soup.area.intersection(snapshot.rule.topology.extent()));
    area.map_or(0.0, Rect::area) * generations.min(BUSY_GENERATIONS) as f64
}
