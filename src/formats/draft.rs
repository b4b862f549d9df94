//! What every reader gathers besides cells, and how that becomes a `Reading`.

use std::sync::Arc;

use super::lines::{Lines, ReadError, quoted};
use super::states::{Family, States};
use super::{FileKind, PatternFile, comments};
use crate::life::{Cells, Generation, Pattern, Rule, Topology, grouped};

const COMMENT_MEGABYTES: usize = 64;
/// What a comment takes beyond its text.
const COMMENT_OVERHEAD: usize = 48;
/// The longest real rule strings, of the MAP kind, have about a hundred characters.
const LONGEST_RULE: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub pattern: PatternFile,
    pub warnings: Vec<String>,
    /// Whether the file has a rule of its own, overridden or not.
    pub names_rule: bool,
    /// The kind in which saving over the file would lose nothing that it held.
    pub rewritable: Option<FileKind>,
}

pub fn comment_memory(comment: &str) -> usize {
    comment.len() + COMMENT_OVERHEAD
}

pub fn check_comments(memory: usize) -> Result<(), String> {
    if memory > COMMENT_MEGABYTES * 1_000_000 {
        return Err(format!("the comments pass the limit of {COMMENT_MEGABYTES} MB"));
    }
    Ok(())
}

#[derive(Default)]
pub struct Draft {
    pub states: States,
    pattern: PatternFile,
    overridden: bool,
    names_rule: bool,
    comment_memory: usize,
    warnings: Vec<String>,
    lossy: bool,
}

impl Draft {
    pub fn new(rule: Option<Rule>) -> Self {
        let pattern = PatternFile { rule: rule.unwrap_or_default(), ..PatternFile::default() };
        Self { states: States::of(pattern.rule), pattern, overridden: rule.is_some(), ..Self::default() }
    }

    pub fn rule(&self) -> Rule {
        self.pattern.rule
    }

    /// Takes note of the rule that the file names.
    pub fn name_rule(&mut self, text: &str) -> Result<(), String> {
        if text.len() > LONGEST_RULE || text.contains(|c: char| c.is_control() && c != '\t') {
            return Err(format!("{} is not a rule", quoted(text)));
        }
        let (mut family, plain) = Family::of_rule(text);
        self.names_rule = true;
        match plain.parse::<Rule>() {
            Ok(rule) if family != Family::Plain && rule.transition.states() > 2 => {
                return Err(format!(
                    "History and Super follow only rules of two states (the file says '{text}')"
                ));
            }
            Ok(rule) if self.overridden => self.states.in_file = rule.transition.states(),
            Ok(rule) => (self.pattern.rule, self.states) = (rule, States::of(rule)),
            Err(_) if self.overridden && family == Family::Plain => family = Family::Foreign,
            Err(_) if self.overridden => {}
            Err(error) if family == Family::Plain => return Err(error.to_string()),
            Err(error) => return Err(format!("{error} (the file says '{text}')")),
        }
        self.states.family = family;
        self.lossy |= family != Family::Plain;
        Ok(())
    }

    pub fn set_generation(&mut self, text: &str) -> Result<(), String> {
        let digits = text.replace(',', "");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("a generation is a whole number from 0 up, not {}", quoted(text)));
        }
        let generation =
            digits.parse().ok().map(Generation).filter(|&start| start <= Generation::LATEST_START);
        self.pattern.generation = generation.ok_or_else(|| {
            format!("the generation is limited to 10^{}", Generation::LATEST_START.0.ilog10())
        })?;
        Ok(())
    }

    pub fn comment(&mut self, lines: &Lines<'_>, comment: impl Into<String>) -> Result<(), ReadError> {
        let comment = comment.into();
        self.comment_memory += comment_memory(&comment);
        check_comments(self.comment_memory).map_err(|cause| lines.error(cause))?;
        self.pattern.comments.push(comment);
        Ok(())
    }

    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|earlier| earlier == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    /// The file holds something that a save would not write back.
    pub fn mark_lossy(&mut self) {
        self.lossy = true;
    }

    pub fn finish(mut self, cells: Cells, kind: Option<FileKind>) -> Reading {
        self.pattern.cells = match cells {
            Cells::Tiles(pattern) => self.cut_to_grid(Arc::unwrap_or_clone(pattern)).into(),
            // Only the unbounded plane is read as a tree.
            tree => tree,
        };
        if let Some(warning) = self.states.warning() {
            self.warn(&warning);
            self.mark_lossy();
        }
        if comments::script_adds_cells(&self.pattern.comments) {
            self.warn("the file's LifeViewer script adds cells, and scripts are not run");
        }
        let Self { pattern, warnings, names_rule, lossy, .. } = self;
        Reading { pattern, warnings, names_rule, rewritable: kind.filter(|_| !lossy) }
    }

    fn cut_to_grid(&mut self, cells: Pattern) -> Pattern {
        let topology = self.rule().topology;
        if topology == Topology::Unbounded {
            return cells;
        }
        let before = cells.stats().population.0;
        let inside = cells.clipped(topology.extent());
        let cut = before - inside.stats().population.0;
        if cut > 0 {
            let (noun, verb) = if cut == 1 { ("cell", "was") } else { ("cells", "were") };
            let (cut, [width, height]) = (grouped(cut), topology.sides());
            self.warn(&format!("{cut} live {noun} outside the {width}x{height} grid {verb} cut off"));
            self.mark_lossy();
        }
        inside
    }
}
