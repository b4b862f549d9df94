//! A pattern as compressed tiles. Unlike a pattern file, this holds any cells that memory does, at any place.
//!
//! Inside gzip come the number of planes, and for each the number of its tiles. A tile is its corner and its
//! 64 rows. Every number is 64 bits, with the lowest byte first.

use std::io::{self, BufReader, BufWriter, Read, Write};

use anyhow::{Context as _, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::blobs::ReadAllowance;
use crate::life::{Blend, Pattern, Point, Rect, State, TILE, Tile};

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let mut out = BufWriter::new(GzEncoder::new(out, Compression::fast()));
    let mut put = |number: u64| out.write_all(&number.to_le_bytes());
    put(1 + pattern.ages().len() as u64)?;
    for plane in [pattern].into_iter().chain(pattern.ages()) {
        put(plane.tiles().len() as u64)?;
        for (corner, rows) in plane.tiles() {
            put(corner.x.cast_unsigned())?;
            put(corner.y.cast_unsigned())?;
            for &row in rows {
                put(row)?;
            }
        }
    }
    out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    Ok(())
}

pub fn read(input: impl Read, allowance: &mut ReadAllowance) -> Result<Pattern> {
    let mut input = BufReader::new(GzDecoder::new(input));
    let mut take = || -> Result<u64> {
        let mut bytes = [0; 8];
        input.read_exact(&mut bytes).context("its cells are damaged")?;
        Ok(u64::from_le_bytes(bytes))
    };
    let count = take()?;
    ensure!((1..=1 + u64::from(State::BITS)).contains(&count), "its cells have {count} planes");
    let mut planes: Vec<Pattern> = Vec::new();
    for _ in 0..count {
        let tiles = take()?;
        allowance.take(tiles.saturating_mul(Pattern::BYTES_PER_TILE as u64))?;
        let mut plane = Pattern::default();
        for _ in 0..tiles {
            let corner = Point::new(take()?.cast_signed(), take()?.cast_signed());
            let is_aligned = corner.x % TILE == 0 && corner.y % TILE == 0;
            ensure!(is_aligned && Rect::EVERYWHERE.contains(corner), "its cells are out of reach");
            let mut rows: Tile = [0; _];
            for row in &mut rows {
                *row = take()?;
            }
            if let Some(filled) = planes.first() {
                let has_stray_age =
                    rows.iter().zip(filled.tile(corner)).any(|(ages, filled)| ages & !filled != 0);
                ensure!(!has_stray_age, "its cells are damaged");
            }
            plane.blend_tile(corner, &rows, Blend::Add);
        }
        planes.push(plane);
    }
    // The checksum is compared only at the end of the stream.
    ensure!(input.read(&mut [0])? == 0, "there is more after its cells");
    let filled = planes.remove(0);
    let pattern = Pattern::with_ages(filled, planes);
    ensure!(!has_state_past_the_last(&pattern), "its cells are damaged");
    Ok(pattern)
}

/// A state is its age plus one, so no cell may have every bit of its age set.
fn has_state_past_the_last(pattern: &Pattern) -> bool {
    let has_full_age = |(corner, filled): (Point, &Tile)| {
        (0..filled.len())
            .any(|row| pattern.ages().iter().fold(filled[row], |all, bit| all & bit.tile(corner)[row]) != 0)
    };
    pattern.ages().len() == State::BITS as usize && pattern.tiles().any(has_full_age)
}
