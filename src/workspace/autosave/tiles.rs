//! A pattern as compressed tiles. Unlike a pattern file, this holds any cells that memory does, at any place.
//!
//! Inside gzip come the number of planes, and for each the number of its tiles. A tile is its corner and its
//! 64 rows. Every number is 64 bits, with the lowest byte first.

use std::io::{self, BufReader, BufWriter, Read, Write};

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::life::{Blend, Pattern, Point, State, Tile};

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let mut out = BufWriter::new(GzEncoder::new(out, Compression::fast()));
    let mut put = |number: u64| out.write_all(&number.to_le_bytes());
    put(1 + pattern.ages().len() as u64)?;
    for plane in [pattern].into_iter().chain(pattern.ages()) {
        put(plane.tiles().len() as u64)?;
        for (corner, rows) in plane.tiles() {
            put(corner.x.cast_unsigned())?;
            put(corner.y.cast_unsigned())?;
            rows.iter().try_for_each(|&row| put(row))?;
        }
    }
    out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    Ok(())
}

pub fn read(input: impl Read) -> Result<Pattern> {
    let mut input = BufReader::new(GzDecoder::new(input));
    let mut take = || {
        let mut bytes = [0; 8];
        input.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    };
    let count = take()?;
    ensure!((1..=1 + u64::from(State::BITS)).contains(&count), "its cells have {count} planes");
    let mut planes = vec![Pattern::default(); count as usize];
    for plane in &mut planes {
        for _ in 0..take()? {
            let corner = Point::new(take()?.cast_signed(), take()?.cast_signed());
            let mut rows: Tile = [0; _];
            for row in &mut rows {
                *row = take()?;
            }
            plane.blend_tile(corner, &rows, Blend::Add);
        }
    }
    // The checksum is compared only at the end of the stream.
    ensure!(input.read(&mut [0])? == 0, "there is more after its cells");
    Ok(Pattern::with_ages(planes.remove(0), planes))
}
