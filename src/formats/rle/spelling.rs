//! One row of cells as RLE's items, each a count and a tag such as `12o`.

use super::body::STATE_LETTERS;
use crate::life::{DEAD, LIVE, PatternRow, Rule, State, TILE};

/// The tag of each state that has one of a single character.
pub struct Tags([u8; 1 + STATE_LETTERS as usize]);

impl Tags {
    pub fn of(rule: &Rule) -> Self {
        let mut tags = *b".ABCDEFGHIJKLMNOPQRSTUVWX";
        if rule.transition.states() == 2 {
            tags[..2].copy_from_slice(b"bo");
        }
        Self(tags)
    }
}

/// A row's items, not yet broken into lines, and what they will cost a reader.
pub struct SpeltRow {
    pub y: i64,
    pub text: Vec<u8>,
    /// The live cells in runs that are shorter than a tile is wide.
    pub short_run_cells: i64,
    /// The length and state of each other run that is not dead.
    pub long_runs: Vec<(i64, State)>,
}

impl SpeltRow {
    /// Spells the row from column `left` on.
    pub fn new(row: &PatternRow<'_>, left: i64, tags: &Tags) -> Self {
        // A cell takes at most two bytes. Each tile may also have a long dead run before it, and end a long live one.
        const MAX_BYTES_PER_TILE: usize = 2 * TILE as usize + 2 * 22;
        let mut text = vec![0; MAX_BYTES_PER_TILE * row.filled_tiles()];
        let mut length = 0;
        let mut short_run_cells = 0;
        let mut long_runs = Vec::new();
        row.for_each_run(
            left,
            #[inline(always)]
            |count, state| {
                if count < TILE {
                    short_run_cells += count * i64::from(state >= LIVE);
                } else if state != DEAD {
                    long_runs.push((count, state));
                }
                match tags.0.get(usize::from(state)) {
                    // In a soup, a branch on whether a count is written would be guessed wrongly half of the time.
                    Some(&tag) if count <= 9 => {
                        let digits = usize::from(count > 1);
                        text[length] = b'0' + count as u8;
                        text[length + digits] = tag;
                        length += digits + 1;
                    }
                    Some(&tag) => length += spell_item(count, &[tag], &mut text[length..]),
                    None => length += spell_item(count, &two_letters_of(state), &mut text[length..]),
                }
            },
        );
        text.truncate(length);
        Self { y: row.y, text, short_run_cells, long_runs }
    }
}

fn two_letters_of(state: State) -> [u8; 2] {
    let letters = STATE_LETTERS as u8;
    let index = state - 1;
    [b'p' + index / letters - 1, b'A' + index % letters]
}

/// Writes an item at the start of `text`, and returns its length.
#[inline(never)]
pub fn spell_item(count: i64, tag: &[u8], text: &mut [u8]) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = if count == 1 { "" } else { buffer.format(count) }.as_bytes();
    text[..digits.len()].copy_from_slice(digits);
    text[digits.len()..][..tag.len()].copy_from_slice(tag);
    digits.len() + tag.len()
}

/// Whether a byte is the last of its item. Only a count's digits and the first of two letters are not.
pub fn ends_item(byte: u8) -> bool {
    !matches!(byte, b'0'..=b'9' | b'p'..=b'y')
}
