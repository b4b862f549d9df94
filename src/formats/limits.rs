//! The limits on a file's numbers, and on the memory that it may ask for.

use std::num::IntErrorKind;

use super::lines::quoted;
use crate::life::{Pattern, Rect, grouped};

const FREE_MEMORY: u64 = 1_000_000_000;
const MEMORY_PER_BYTE: u64 = 2;
pub const TILE_MEMORY: u64 = Pattern::BYTES_PER_TILE as u64;

pub fn beyond_reach() -> String {
    format!(
        "counts and coordinates must stay within the limit of {} cells from the origin",
        grouped(Rect::REACH)
    )
}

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
    Some(coordinate + count).filter(|&moved| moved <= Rect::WITHIN_REACH.right).ok_or_else(beyond_reach)
}

pub fn check_memory(memory: u64, text_bytes: u64) -> Result<(), String> {
    if memory > FREE_MEMORY + MEMORY_PER_BYTE * text_bytes {
        return Err(
            "the pattern needs more memory than the limit of 1 GB plus twice the size of its text".into()
        );
    }
    Ok(())
}

/// For a save that is refused.
pub fn would_not_reopen(cause: &str, advice: &str) -> String {
    format!("the file could not be opened again, because {cause}; {advice}")
}
