//! The lines of a macrocell file.

use super::tree::NodeList;
use super::{LEAF_LEVEL, RULE_FILE};
use crate::formats::draft::Draft;
use crate::formats::encoding::{is_blank, trim};
use crate::formats::limits;
use crate::formats::lines::{Lines, ReadError, quoted};
use crate::formats::rule_file::RuleSource;
use crate::life::{Cells, DEAD, LIVE};

/// Times a byte, this repeats it through a word.
const EACH_BYTE: u64 = u64::MAX / 255;

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Cells, ReadError> {
    let mut tree = NodeList::new();
    // The same nodes again for each bit of the cells' ages.
    let mut ages = Vec::new();
    let mut has_signature = false;
    // For each node, whether no later one has it as a child.
    let mut unused_nodes = Vec::new();
    let mut rule_file = None;
    while lines.advance()? {
        let line = lines.whole()?;
        if !tree.has_nodes() {
            ages.resize_with(draft.states.age_bits(), NodeList::new);
        }
        match line.as_bytes().first() {
            None => {}
            Some(b'[') if !has_signature => has_signature = true,
            Some(b'#') if line.starts_with("#R") && tree.has_nodes() => {
                return Err(lines.error("the rule must come before the nodes"));
            }
            Some(b'#')
                if let Some(line) = line.strip_prefix(RULE_FILE)
                    && (rule_file.is_some() || RuleSource::heading(line).is_some()) =>
            {
                RuleSource::push_embedded_line(&mut rule_file, line, lines.number())
                    .map_err(|cause| lines.error(cause))?;
            }
            Some(b'#') => {
                if let Some(source) = rule_file.take() {
                    draft.attach(source);
                }
                read_directive(line, lines, draft)?;
            }
            Some(b'.' | b'*' | b'$') => {
                tree.push_bits(LEAF_LEVEL, read_leaf(line, lines)?);
                for plane in &mut ages {
                    plane.push_bits(LEAF_LEVEL, 0);
                }
                unused_nodes.push(true);
            }
            Some(_) => {
                let children = read_node(line, lines, draft, &mut tree, &mut ages)?;
                for child in children.into_iter().filter(|&child| child != 0) {
                    unused_nodes[child as usize - 1] = false;
                }
                unused_nodes.push(true);
            }
        }
        let memory = tree.memory() * (1 + ages.len() as u64);
        limits::check_memory(memory, lines.bytes_seen()).map_err(|cause| lines.error(cause))?;
    }
    if unused_nodes.iter().rev().skip(1).any(|&unused| unused) {
        draft.warn("some nodes are no part of the last one, so the file may be cut short or hold a timeline");
        draft.mark_lossy();
    }
    let cells = if tree.is_large() && super::is_read_as_tree(draft.rule()) {
        tree.quadtree(&ages, lines.bytes_seen()).map(Cells::from)
    } else {
        tree.cells_with_ages(&ages, lines.bytes_seen()).map(Cells::from)
    };
    cells.map_err(|cause| lines.error(cause))
}

fn read_directive(line: &str, lines: &Lines<'_>, draft: &mut Draft) -> Result<(), ReadError> {
    if let Some(rule) = line.strip_prefix("#R").map(trim) {
        draft.name_rule(rule).map_err(|cause| lines.error_at(rule, cause))
    } else if let Some(generation) = line.strip_prefix("#G").map(trim) {
        draft.set_generation(generation).map_err(|cause| lines.error_at(generation, cause))
    } else if line.starts_with("#FRAME") {
        draft.mark_lossy();
        Ok(())
    } else {
        draft.comment(lines, line)
    }
}

/// Reads a leaf such as `.*$..*$***$` into a byte for each row.
fn read_leaf(line: &str, lines: &Lines<'_>) -> Result<u64, ReadError> {
    let mut bits = 0;
    let mut rest = line.as_bytes();
    let mut row = 0;
    while !rest.is_empty() {
        // A row is read as one word, since a branch on each character would often be guessed wrongly.
        let word = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        // The two marks differ in one bit, which is set in a dot.
        const DOT_BIT: u64 = EACH_BYTE * (b'.' ^ b'*') as u64;
        let other_bytes = (word | DOT_BIT) ^ (EACH_BYTE * u64::from(b'.'));
        let length = if row < 8 { other_bytes.trailing_zeros() / 8 } else { 0 };
        // The product gathers one bit of each byte in its top byte.
        let stars = ((!word & DOT_BIT) >> 2).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bits |= (stars & ((1 << length) - 1)).unbounded_shl(8 * row);
        rest = &rest[length as usize..];
        match rest {
            [] => {}
            [b'$', after @ ..] => rest = after,
            _ => return Err(leaf_error(&line[line.len() - rest.len()..], lines)),
        }
        row += 1;
    }
    Ok(bits)
}

/// The error for a leaf that cannot go on with `rest`.
fn leaf_error(rest: &str, lines: &Lines<'_>) -> ReadError {
    match rest.chars().next().unwrap_or_default() {
        '.' | '*' => lines.error_at(rest, "a leaf holds only 8 by 8 cells"),
        other => lines.error_at(rest, format!("unexpected {other:?} in a leaf")),
    }
}

/// Adds a `level nw ne sw se` line to the tree, and to that of each bit of age. Returns the nodes that it uses.
fn read_node(
    line: &str,
    lines: &Lines<'_>,
    draft: &mut Draft,
    tree: &mut NodeList,
    ages: &mut [NodeList],
) -> Result<[u32; 4], ReadError> {
    let mut words = line.split(is_blank).filter(|word| !word.is_empty());
    let mut fields = [(line, 0u32); 5];
    for field in &mut fields {
        let word =
            words.next().ok_or_else(|| lines.error_at(&line[line.len()..], "a node needs five numbers"))?;
        let wrong =
            |_| lines.error_at(word, format!("expected a level or a node's number, found {}", quoted(word)));
        *field = (word, word.parse().map_err(wrong)?);
    }
    if let Some(extra) = words.next() {
        return Err(lines.error_at(extra, "a node has only five numbers"));
    }
    let [(_, level), children @ ..] = fields;
    match level {
        0 => Err(lines.error("a node's level is at least 1")),
        1 => {
            let mut states = [DEAD; 4];
            for (state, (word, number)) in states.iter_mut().zip(children) {
                *state = draft.states.admit(number).map_err(|cause| lines.error_at(word, cause))?;
            }
            tree.push_bits(level, two_by_two(states.map(|state| state != DEAD)));
            for (bit, plane) in ages.iter_mut().enumerate() {
                let has_bit = states.map(|state| state.saturating_sub(LIVE) >> bit & 1 == 1);
                plane.push_bits(level, two_by_two(has_bit));
            }
            Ok([0; 4])
        }
        _ => {
            for (word, number) in children {
                tree.check_child(level, number).map_err(|cause| lines.error_at(word, cause))?;
            }
            let numbers = children.map(|(_, number)| number);
            tree.push_quarters(level, numbers);
            for plane in ages {
                plane.push_quarters(level, numbers);
            }
            Ok(numbers)
        }
    }
}

/// Four cells in reading order, as the bits of a leaf's top-left corner.
fn two_by_two(cells: [bool; 4]) -> u64 {
    cells.into_iter().zip([0, 1, 8, 9]).map(|(is_set, bit)| u64::from(is_set) << bit).sum()
}
