//! The formats, tested through what the module exports.

mod posts;
mod reading;
mod refusals;
mod rule_files;
mod saving;
mod trees;
mod writing;

use std::io::Write as _;

use super::draft::Reading;
use super::{FileKind, Format, PatternFile, read, write};
use crate::life::{Pattern, Point};

const GLIDER_RLE: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
const FORMATS: [Format; 3] = [Format::Rle, Format::Plaintext, Format::Macrocell];

/// Rows of `.` and `O` parted by spaces, drawn without the readers' help.
fn drawn(left: i64, top: i64, rows: &str) -> Pattern {
    let cells = (top..).zip(rows.split(' ')).flat_map(|(y, row)| {
        (left..).zip(row.chars()).filter(|&(_, mark)| mark == 'O').map(move |(x, _)| Point::new(x, y))
    });
    cells.collect()
}

fn glider_at(left: i64, top: i64) -> Pattern {
    drawn(left, top, ".O ..O OOO")
}

fn reading(text: impl AsRef<[u8]>) -> Reading {
    let text = text.as_ref();
    read(text, None).unwrap_or_else(|error| panic!("{error} in {:?}", String::from_utf8_lossy(text)))
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn plain(format: Format) -> FileKind {
    FileKind { format, gzipped: false }
}

fn written(pattern: &PatternFile, kind: FileKind) -> (Vec<u8>, Vec<String>) {
    let mut bytes = Vec::new();
    let warnings = write(pattern, kind, &mut bytes).unwrap();
    (bytes, warnings)
}
