//! The comments in which a .cells file keeps its rule, generation and position, for which the format has no place.
//!
//! A note is a line such as `!lifelens rule: B36/S23`. The pattern's own comments are written with a space after
//! the `!`, so none of them can pass for a note.

use std::io::{self, Write};

use super::draft::Draft;
use super::encoding::trim;
use super::rule_file::RuleSource;
use super::{PatternFile, limits};
use crate::life::{Generation, Point, Rule, grouped};

const RULE: &str = "!lifelens rule:";
/// Starts a note that holds one line of the rule's file. These come before the note of the rule.
const RULE_FILE: &str = "!lifelens rule file:";
const GENERATION: &str = "!lifelens generation:";
const POSITION: &str = "!lifelens position:";

pub fn is_note(line: &str) -> bool {
    [RULE, RULE_FILE, GENERATION, POSITION].iter().any(|start| line.starts_with(start))
}

/// Reads the notes of one file in their order, and passes what they say on to its draft.
#[derive(Default)]
pub struct NoteReader {
    /// The lines of a rule file so far.
    rule_file: Option<RuleSource>,
}

impl NoteReader {
    /// Returns the corner of the cells, if that is what the note gives.
    pub fn read(
        &mut self,
        line: &str,
        line_number: usize,
        draft: &mut Draft,
    ) -> Result<Option<Point>, String> {
        if let Some(text) = line.strip_prefix(RULE_FILE) {
            RuleSource::push_embedded_line(&mut self.rule_file, text, line_number)?;
        } else if let Some(rule) = line.strip_prefix(RULE) {
            if let Some(source) = self.rule_file.take() {
                draft.attach(source);
            }
            draft.name_rule(trim(rule))?;
        } else if let Some(generation) = line.strip_prefix(GENERATION) {
            draft.set_generation(trim(generation))?;
        } else if let Some(position) = line.strip_prefix(POSITION) {
            let (x, y) = position.split_once(',').ok_or("a position is written like -7,9")?;
            let x = limits::coordinate(trim(x))?;
            let y = limits::coordinate(trim(y))?;
            return Ok(Some(Point::new(x, y)));
        }
        Ok(None)
    }
}

/// `corner` is where the first row starts. Returns warnings about what other programs will miss.
pub fn write(pattern: &PatternFile, corner: Point, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let mut warnings = Vec::new();
    let only_here = |what: String| format!("other programs will not read {what} from a .cells file");
    if pattern.rule != Rule::default() {
        let rule_file = pattern.rule.transition.table().and_then(|table| table.text.as_deref());
        for line in rule_file.unwrap_or_default().lines() {
            writeln!(out, "{RULE_FILE}{line}")?;
        }
        writeln!(out, "{RULE} {}", pattern.rule)?;
        warnings.push(only_here(format!("the rule {}", pattern.rule)));
    }
    if pattern.generation > Generation::LATEST_START {
        warnings.push(
            "the generation is past the latest that a file may start at, so it was left out".to_owned(),
        );
    } else if pattern.generation != Generation::default() {
        writeln!(out, "{GENERATION} {}", pattern.generation.0)?;
        warnings.push(only_here(format!("the generation {}", grouped(pattern.generation.0))));
    }
    if !pattern.cells.stats().is_within_reach() {
        warnings.push(
            "the position is past the farthest that a file may start at, so it was left out".to_owned(),
        );
    } else if corner != Point::default() {
        writeln!(out, "{POSITION} {},{}", corner.x, corner.y)?;
        warnings.push(only_here(format!("the position {},{}", corner.x, corner.y)));
    }
    Ok(warnings)
}
