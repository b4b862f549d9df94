//! The limits on a file's numbers, and on the memory that it may ask for.

use std::num::IntErrorKind;

use super::lines::quoted;
use crate::life::{Pattern, Rect, grouped};

/// The memory that the cells of a file of any size may take.
const FREE_MEMORY_BYTES: u64 = 1_000_000_000;
/// The further bytes of memory that each byte of text allows.
const MEMORY_PER_BYTE: u64 = 2;
pub const TILE_MEMORY: u64 = Pattern::BYTES_PER_TILE as u64;

/// The message for a count or a coordinate that is too large.
pub fn beyond_reach() -> String {
    format!(
        "counts and coordinates must stay within the limit of {} cells from the origin",
        grouped(Rect::REACH)
    )
}

/// Parses a coordinate, which must be within reach of the origin.
pub fn coordinate(text: &str) -> Result<i64, String> {
    match text.parse::<i64>() {
        Ok(number) if (-Rect::REACH..=Rect::REACH).contains(&number) => Ok(number),
        Err(error) if !matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => {
            Err(format!("expected a whole number, found {}", quoted(text)))
        }
        _ => Err(beyond_reach()),
    }
}

/// A repeat count with one more digit. A count may span everything within reach.
pub fn with_digit(count: i64, digit: u8) -> Result<i64, String> {
    let count = count.saturating_mul(10).saturating_add((digit - b'0').into());
    if count > Rect::WITHIN_REACH.width() { Err(beyond_reach()) } else { Ok(count) }
}

/// A coordinate moved on by a count. It may rest just past the last cell within reach.
pub fn moved(coordinate: i64, count: i64) -> Result<i64, String> {
    let moved = coordinate + count;
    if moved <= Rect::WITHIN_REACH.right { Ok(moved) } else { Err(beyond_reach()) }
}

/// Refuses `memory` bytes of cells if they are out of proportion to the size of the text.
pub fn check_memory(memory: u64, text_bytes: u64) -> Result<(), String> {
    if memory > FREE_MEMORY_BYTES + MEMORY_PER_BYTE * text_bytes {
        return Err(
            "the pattern needs more memory than the limit of 1 GB plus twice the size of its text".into()
        );
    }
    Ok(())
}

/// The message for a save that is refused because a reader would refuse the file.
pub fn would_not_reopen(cause: &str, advice: &str) -> String {
    format!("the file could not be opened again, because {cause}; {advice}")
}
