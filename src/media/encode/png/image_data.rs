//! A picture's rows, filtered and compressed in strips on all cores.

use anyhow::{Context as _, Result, anyhow, ensure};
use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Strategy};

use super::layout::PngLayout;
use super::row_filter::{UNFILTERED, push_filtered};
use crate::picture::{Image, MemoryNeed};

/// The bytes of rows that are compressed together. A smaller strip would lose much by not seeing the one before.
const STRIP_BYTES: usize = 1 << 19;
const SAMPLE_BYTES: usize = 1 << 13;
const LEVEL: i32 = 4;
/// The search for repeats is made only if it shrinks a sample to this share of what Huffman codes alone give.
const MAX_SHARE_WITH_REPEATS: f64 = 0.9;
/// A zlib stream that is compressed by deflate, with a window of 32 KB.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
const EMPTY_CHECKSUM: u32 = 1;

/// Some rows as deflate blocks that end on a byte, so that the next strip's blocks can follow them.
struct CompressedStrip {
    blocks: Vec<u8>,
    /// The Adler-32 checksum and the length of the filtered rows.
    checksum: u32,
    length: usize,
}

/// The zlib stream of a picture, in pieces that each make one chunk. It does not depend on the number of threads.
pub fn image_data(picture: &Image, layout: &PngLayout) -> Result<Vec<Vec<u8>>> {
    let [width, height] = picture.size.map(|side| side as usize);
    let row_bytes = layout.row_bytes(width);
    MemoryNeed::beside(picture).plus(row_bytes * height).check()?;
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes);
    let compress_from = |top: usize| {
        let bottom = height.min(top + strip_rows);
        let rows = filtered_rows(picture, layout, top..bottom).context("a colour is not in the palette")?;
        let flush = if bottom == height { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
        let blocks = deflate(&rows, strategy_for(&rows)?, flush)?;
        Ok(CompressedStrip { blocks, checksum: adler32(EMPTY_CHECKSUM, &rows), length: rows.len() })
    };
    let tops = (0..height).into_par_iter().step_by(strip_rows).with_max_len(1);
    let strips: Vec<CompressedStrip> = tops.map(compress_from).collect::<Result<_>>()?;

    let mut checksum = EMPTY_CHECKSUM;
    let mut pieces = Vec::new();
    for strip in strips {
        checksum = adler32_combine(checksum, strip.checksum, strip.length as u64);
        pieces.push(strip.blocks);
    }
    if let Some(first) = pieces.first_mut() {
        first.splice(..0, ZLIB_HEADER);
    }
    if let Some(last) = pieces.last_mut() {
        last.extend(checksum.to_be_bytes());
    }
    Ok(pieces)
}

/// Each of these rows after the number of its filter, or `None` if the layout's table lacks a colour.
fn filtered_rows(picture: &Image, layout: &PngLayout, rows: std::ops::Range<usize>) -> Option<Vec<u8>> {
    let width = picture.size[0] as usize;
    let row_bytes = layout.row_bytes(width);
    let pixel_bytes = layout.colour_type().samples();
    let pixels_of = |y: usize| &picture.pixels[y * width..][..width];
    // A filter takes what lies above the picture and to its left for zeros, so each row has a pixel of those before it.
    let mut above = vec![0; pixel_bytes + row_bytes];
    let mut row = above.clone();
    if rows.start > 0 {
        layout.store(pixels_of(rows.start - 1), &mut above[pixel_bytes..])?;
    }
    let mut filtered = Vec::with_capacity(rows.len() * (1 + row_bytes));
    for y in rows {
        layout.store(pixels_of(y), &mut row[pixel_bytes..])?;
        if let PngLayout::Indexed(_) = layout {
            // Differences between places in a table mean nothing.
            filtered.push(UNFILTERED);
            filtered.extend_from_slice(&row[pixel_bytes..]);
        } else {
            push_filtered(&row, &above, pixel_bytes, &mut filtered);
        }
        std::mem::swap(&mut above, &mut row);
    }
    Some(filtered)
}

/// A photo's noise has no repeats worth the search. Without it, a photo is both smaller and several times as quick.
fn strategy_for(rows: &[u8]) -> Result<Strategy> {
    if rows.len() < 8 * SAMPLE_BYTES {
        return Ok(Strategy::Default);
    }
    let sample = &rows[rows.len() / 2..][..SAMPLE_BYTES];
    let with_repeats = deflate(sample, Strategy::Default, DeflateFlush::Finish)?.len();
    let without = deflate(sample, Strategy::HuffmanOnly, DeflateFlush::Finish)?.len();
    let do_repeats_pay = with_repeats as f64 <= MAX_SHARE_WITH_REPEATS * without as f64;
    Ok(if do_repeats_pay { Strategy::Default } else { Strategy::HuffmanOnly })
}

fn deflate(bytes: &[u8], strategy: Strategy, flush: DeflateFlush) -> Result<Vec<u8>> {
    // Negative window bits leave out the header and the checksum.
    let config = DeflateConfig { level: LEVEL, strategy, window_bits: -15, ..DeflateConfig::default() };
    let mut stream = Deflate::new_with_config(config);
    // The bound does not count the empty block that a flush ends with.
    let mut blocks = vec![0; zlib_rs::compress_bound(bytes.len()) + 16];
    stream.compress(bytes, &mut blocks, flush).map_err(|error| anyhow!(error.as_str()))?;
    ensure!((stream.total_out() as usize) < blocks.len(), "the compressed rows outgrew their bound");
    Ok(blocks[..stream.total_out() as usize].to_vec())
}
