//! What every reader gathers besides cells, and how that becomes a `Reading`.

use std::sync::Arc;

use super::lines::{Lines, ReadError, quoted};
use super::rule_file::{RuleSearch, RuleSource};
use super::states::States;
use super::{FileKind, PatternFile, comments};
use crate::life::{Cells, Generation, Marks, Pattern, Rect, Rule, Topology, Transition, grouped};

const COMMENT_MEGABYTES: usize = 64;
/// What a comment takes beyond its text.
const COMMENT_OVERHEAD: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub pattern: PatternFile,
    pub warnings: Vec<String>,
    /// Whether the file has a rule of its own, overridden or not.
    pub names_rule: bool,
    /// The kind in which saving over the file would lose nothing that it held.
    pub rewritable: Option<FileKind>,
    /// The rectangle that an RLE header gives the cells, margins included.
    pub frame: Option<Rect>,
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
    pub frame: Option<Rect>,
    pattern: PatternFile,
    search: RuleSearch,
    overridden: bool,
    names_rule: bool,
    comment_memory: usize,
    warnings: Vec<String>,
    lossy: bool,
}

impl Draft {
    pub fn new(rule: Option<Rule>, search: RuleSearch) -> Self {
        let mut draft = Self { search: search.in_file(), overridden: rule.is_some(), ..Self::default() };
        draft.pattern.rule = rule.unwrap_or_default();
        draft.states.expect(Some(&draft.pattern.rule.transition), None);
        draft
    }

    pub fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub fn is_overridden(&self) -> bool {
        self.overridden
    }

    /// A rule file that is written inside the pattern's.
    pub fn attach(&mut self, source: RuleSource) {
        self.search.attach(source);
    }

    /// Takes note of the rule that the file names.
    pub fn name_rule(&mut self, text: &str) -> Result<(), String> {
        if text.contains(|c: char| c.is_control() && c != '\t') {
            return Err(format!("{} is not a rule", quoted(text)));
        }
        self.names_rule = true;
        let mut in_file = if self.overridden {
            text.parse::<Rule>().ok().map(|rule| rule.transition)
        } else {
            match self.search.find(text) {
                Ok(found) => {
                    found.warnings.iter().for_each(|warning| self.warn(warning));
                    self.pattern.rule = found.rule;
                    Some(self.pattern.rule.transition.clone())
                }
                Err(error) => {
                    self.pattern.rule = under_marks(text).ok_or(error.to_string())?.0;
                    // The other marks do not change which cells live, but walls do.
                    self.states.refuse_walls();
                    self.mark_lossy();
                    None
                }
            }
        };
        if let Some((_, marks)) = under_marks(text).filter(|_| in_file.is_none()) {
            in_file = Transition::default().with_marks(Some(marks)).ok();
        }
        self.states.expect(in_file.as_ref(), Some(&self.pattern.rule.transition));
        self.states.admit_again()
    }

    /// Whether `name_rule` must wait, since the rule's file may follow the cells. Its grid applies at once.
    pub fn awaits_rule(&mut self, text: &str) -> bool {
        let Ok((name, topology)) = Rule::split(text) else { return false };
        let awaits = !self.overridden && name.parse::<Transition>().is_err();
        if awaits {
            self.pattern.rule = text.parse().unwrap_or(Rule { topology, ..Rule::default() });
            self.states.expect(None, None);
        }
        awaits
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
        let (cells, warning) = self.states.translate(cells);
        if let Some(warning) = warning {
            self.warn(&warning);
            self.mark_lossy();
        }
        self.pattern.cells = match cells {
            Cells::Tiles(pattern) => self.cut_to_grid(Arc::unwrap_or_clone(pattern)).into(),
            // Only the unbounded plane is read as a tree.
            tree => tree,
        };
        if comments::script_adds_cells(&self.pattern.comments) {
            self.warn("the file's LifeViewer script adds cells, but such scripts are not run");
        }
        let Self { pattern, warnings, names_rule, lossy, frame, .. } = self;
        Reading { pattern, warnings, names_rule, frame, rewritable: kind.filter(|_| !lossy) }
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

/// The two-state rule before a suffix of History or Super. Where the two cannot be joined, it runs without the marks.
fn under_marks(text: &str) -> Option<(Rule, Marks)> {
    let (name, topology) = Rule::split(text).ok()?;
    let (base, marks) = Marks::split(name).filter(|(_, marks)| marks.is_by_parity())?;
    let rule = Rule::new(base.parse::<Rule>().ok()?.transition, topology).ok()?;
    (rule.transition.states() == 2).then_some((rule, marks))
}
