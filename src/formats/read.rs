//! From bytes to a pattern.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, ensure};

use super::draft::{Draft, Reading, viewer_middle_of};
use super::life_1_0::LifeVersion;
use super::lines::{Lines, ReadError};
use super::recognise::{DetectedFormat, recognise};
use super::rule_file::RuleSearch;
use super::{
    FileKind, Format, bundle, catagolue, gzip, life_1_0, life_viewer, macrocell, mcell, plaintext, rle,
};
use crate::life::{Rule, Topology};

/// Reads any format, going by content. `rule` takes the place of the file's own.
pub fn read(bytes: &[u8], rule: Option<Rule>) -> Result<Reading, ReadError> {
    read_from(bytes, rule)
}

/// As `read`, for a file or a pattern in a zip. Rule files are looked for beside it too.
pub fn load(path: &Path, rule: Option<Rule>) -> anyhow::Result<Reading> {
    let attempt = || {
        ensure!(!path.is_dir(), "it is a folder");
        let mut search = RuleSearch::beside(Some(path));
        Ok(match bundle::open(path, &mut search)? {
            Some(bytes) => Reading { rewritable: None, ..read_with(&bytes[..], rule, search)? },
            None => read_with(File::open(path)?, rule, search)?,
        })
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

/// As `read`, holding only a few megabytes of the text at a time.
pub fn read_from(source: impl Read, rule: Option<Rule>) -> Result<Reading, ReadError> {
    read_with(source, rule, RuleSearch::default())
}

fn read_with(source: impl Read, rule: Option<Rule>, search: RuleSearch) -> Result<Reading, ReadError> {
    let (source, gzipped) = gzip::inflate(Box::new(source)).map_err(ReadError::at_start)?;
    let mut lines = Lines::new(source)?;
    let mut draft = Draft::new(rule, search);
    let (cells, format) = match recognise(&lines.preview()) {
        DetectedFormat::Rle { bare_body_line } => {
            (rle::read(&mut lines, &mut draft, bare_body_line)?, Some(Format::Rle))
        }
        DetectedFormat::Plaintext => (plaintext::read(&mut lines, &mut draft)?, Some(Format::Plaintext)),
        DetectedFormat::Macrocell => {
            let cells = macrocell::read(&mut lines, &mut draft)?;
            let reading = draft.finish(cells, Some(FileKind { format: Format::Macrocell, gzipped }));
            return with_pastes(reading).map_err(|cause| lines.error(cause));
        }
        DetectedFormat::Life105 => (life_1_0::read(&mut lines, &mut draft, LifeVersion::Life105)?, None),
        DetectedFormat::Life106 => (life_1_0::read(&mut lines, &mut draft, LifeVersion::Life106)?, None),
        DetectedFormat::Hashes => (plaintext::read_hashes(&mut lines, &mut draft)?, None),
        DetectedFormat::MCell => (mcell::read(&mut lines, &mut draft)?, None),
        DetectedFormat::Apgcode => (catagolue::read(&mut lines, &mut draft)?, None),
        DetectedFormat::Unknown(cause) => return Err(error_at_first_text(&mut lines, cause)),
    };
    let reading = draft.finish(cells.into(), format.map(|format| FileKind { format, gzipped }));
    with_pastes(reading).map_err(|cause| lines.error(cause))
}

/// Adds the cells that the pattern's LifeViewer script pastes.
fn with_pastes(mut reading: Reading) -> Result<Reading, String> {
    let pattern = &mut reading.pattern;
    if life_viewer::command_that_places_cells(&pattern.comments).is_none() {
        return Ok(reading);
    }
    let on_plane = Rule { topology: Topology::Unbounded, ..pattern.rule.clone() };
    let read_body = |body: &str| {
        let piece = read(format!("x = 0, y = 0\n{body}!").as_bytes(), Some(on_plane.clone())).ok()?;
        piece.pattern.cells.to_pattern().ok().filter(|_| piece.warnings.is_empty())
    };
    let mut cells = pattern.cells.to_pattern().map_err(|error| error.to_string())?;
    let middle = viewer_middle_of(pattern.cells.stats().bounds, reading.frame);
    pattern.comments =
        life_viewer::carry_out_pastes(&mut cells, &pattern.comments, &pattern.rule, middle, &read_body)?;
    if cells.stats().bounds.is_some_and(|bounds| !pattern.rule.topology.extent().encloses(bounds)) {
        return Err("its LifeViewer script has a PASTE outside the grid".to_owned());
    }
    pattern.cells = cells.into();
    // A save writes the pasted cells with the others, and no longer the commands.
    reading.rewritable = None;
    Ok(reading)
}

/// An error that points at the first line that is neither blank nor a comment.
fn error_at_first_text(lines: &mut Lines<'_>, cause: &str) -> ReadError {
    while let Ok(true) = lines.advance() {
        let is_filler = lines.whole() == Ok("") || lines.starts_with('#');
        if !is_filler {
            break;
        }
    }
    lines.error(cause)
}
