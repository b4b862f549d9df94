//! The pattern that a command starts from: a file, standard input or a soup.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context as _, Result};
use clap::Args;
use serde::Serialize;

use super::{parse_rule, parse_size, warn};
use crate::document::{Document, Opened};
use crate::formats::{self, PatternFile};
use crate::library;
use crate::life::{Rect, Rule, Soup, SoupSymmetry};
use crate::sim::Snapshot;

#[derive(Debug, Args)]
pub struct PatternArgs {
    /// A pattern file, a project, an apgcode, a name from the library, or - for standard input
    #[arg(required_unless_present = "soup")]
    file: Option<PathBuf>,
    /// A rule in place of the file's, such as B36/S23 or B3/S23:T512,512
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    soup: SoupArgs,
}

// As `PatternArgs`, for the commands that take many patterns. clap would make a doc comment here into help.
#[derive(Debug, Args)]
pub struct PatternListArgs {
    /// Pattern files, projects, apgcodes or names from the library; - is standard input
    #[arg(required_unless_present = "soup")]
    file: Vec<PathBuf>,
    /// A rule in place of the files', such as B36/S23 or B3/S23:T512,512
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    soup: SoupArgs,
    /// A soup for each seed from A up to and including B
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, requires = "soup", conflicts_with_all = ["file", "seed"])]
    seeds: Option<RangeInclusive<u64>>,
    /// The rule of the soups, which is looked up once for the whole batch.
    #[arg(skip)]
    found_rule: OnceLock<Rule>,
}

/// Where one pattern of a command comes from. In a batch, this begins the line of its answer.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PatternSource {
    File(#[serde(serialize_with = "as_text")] PathBuf),
    Seed(u64),
}

fn as_text<S: serde::Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&path.to_string_lossy())
}

/// For about so many generations, a soup keeps all of its tiles awake.
const BUSY_GENERATIONS: u128 = 5000;

impl PatternSource {
    /// A guess at the cell updates in a run, from the size of the file before it is read. It is 0 for a soup.
    pub fn likely_updates(&self, generations: u128) -> f64 {
        let Self::File(path) = self else { return 0.0 };
        let bytes = path.metadata().map_or(0, |file| file.len());
        let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
        let cells_per_byte = if is_gzipped { 128.0 } else { 16.0 };
        bytes as f64 * cells_per_byte * generations.min(BUSY_GENERATIONS) as f64
    }
}

impl fmt::Display for PatternSource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(out),
            Self::Seed(seed) => write!(out, "Seed {seed}"),
        }
    }
}

fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    const ADVICE: &str = "write the first seed and the last, such as 1..1000";
    let (first, last) = text.split_once("..").ok_or(ADVICE)?;
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(ADVICE),
    }
}

impl PatternListArgs {
    pub fn is_batch(&self) -> bool {
        self.file.len() > 1 || self.seeds.is_some()
    }

    /// The names of all files that the command may read. The rule may name one too.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file.iter().map(PathBuf::as_path).chain(self.rule.as_deref().map(Path::new))
    }

    pub fn count(&self) -> u64 {
        match &self.seeds {
            Some(seeds) => (seeds.end() - seeds.start()).saturating_add(1),
            None => self.file.len() as u64,
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = PatternSource> {
        let seeds = self.soup.soup.map(|_| self.seeds.clone().unwrap_or(self.soup.seed..=self.soup.seed));
        let files = self.file.iter().cloned().map(PatternSource::File);
        let soups = seeds.into_iter().flatten().map(PatternSource::Seed);
        files.chain(soups)
    }

    pub fn open(&self, source: &PatternSource) -> Result<Document> {
        match source {
            PatternSource::File(path) => open_cells(path, self.rule.as_deref()),
            PatternSource::Seed(seed) => SoupArgs { seed: *seed, ..self.soup }.document(self.soup_rule()?),
        }
    }

    fn soup_rule(&self) -> Result<Rule> {
        if let Some(rule) = self.found_rule.get() {
            return Ok(rule.clone());
        }
        let rule = parse_rule(self.rule.as_deref(), None)?.unwrap_or_default();
        Ok(self.found_rule.get_or_init(|| rule).clone())
    }

    pub fn present_cells(&self, source: &PatternSource) -> Result<Snapshot> {
        self.open(source)?.present()
    }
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
    /// One of Catagolue's symmetries, such as C2_4 or D8_1
    #[arg(long, value_name = "NAME", default_value_t, requires = "soup", conflicts_with = "file")]
    symmetry: SoupSymmetry,
}

impl SoupArgs {
    /// A document with the soup, or an empty one if no soup was asked for.
    pub fn document(&self, rule: Rule) -> Result<Document> {
        match self.soup() {
            Some(soup) => Document::of_symmetric_soup(rule, soup, self.symmetry),
            None => Document::of_soup(rule, None),
        }
    }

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

impl PatternArgs {
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn open(&self) -> Result<Document> {
        match &self.file {
            Some(path) if crate::media::holds_pictures(path) => Ok(Document::open(path, None)?.document),
            Some(path) => open_and_warn(path, self.rule.as_deref()),
            None => self.soup.document(parse_rule(self.rule.as_deref(), None)?.unwrap_or_default()),
        }
    }
}

/// As `open_and_warn`, for a command that has no use for the project of a photo.
pub fn open_cells(path: &Path, rule: Option<&str>) -> Result<Document> {
    let document = open_and_warn(path, rule)?;
    anyhow::ensure!(
        document.photo().is_none(),
        "{} holds a photo and not a pattern; try `lifelens render`",
        path.display()
    );
    Ok(document)
}

/// As `open`, with the rule as the user wrote it. It prints the reader's warnings.
fn open_and_warn(path: &Path, rule: Option<&str>) -> Result<Document> {
    let Opened { document, warnings } = open(path, parse_rule(rule, Some(path))?)?;
    warn(&warnings);
    Ok(document)
}

/// Opens what the user gave as a pattern: a file, a project, an apgcode, a name from the library, or `-` for standard
/// input.
pub fn open(path: &Path, rule: Option<Rule>) -> Result<Opened> {
    anyhow::ensure!(
        !crate::media::holds_pictures(path),
        "{} is a picture and not a pattern; try `lifelens filter` or `lifelens cells`",
        path.display()
    );
    if let Some(text) = text_of_named_pattern(path) {
        let reading = formats::read(text, rule).with_context(|| format!("cannot read {}", path.display()))?;
        return Ok(Opened { document: Document::of_pattern(reading.pattern), warnings: reading.warnings });
    }
    if path == "-" { open_standard_input(rule) } else { Document::open(path, rule) }
}

/// The text to read for an apgcode or a name from the library. A file of the same name comes first.
fn text_of_named_pattern(path: &Path) -> Option<&[u8]> {
    if path.exists() {
        return None;
    }
    let name = path.to_str()?;
    if formats::is_apgcode_or_link(name) {
        return Some(name.as_bytes());
    }
    if name.contains(['.', '/']) {
        return None;
    }
    library::file_named(name)
}

fn open_standard_input(rule: Option<Rule>) -> Result<Opened> {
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
pub fn certain_updates(snapshot: &Snapshot, generations: u128) -> f64 {
    let area = snapshot.soup.and_then(|soup| soup.area.intersection(snapshot.rule.topology.extent()));
    area.map_or(0.0, Rect::area) * generations.min(BUSY_GENERATIONS) as f64
}
