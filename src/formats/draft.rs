//! What every reader gathers besides cells, and how that becomes a `Reading`.

use std::sync::Arc;

use super::life_viewer::Label;
use super::lines::{Lines, ReadError, quoted};
use super::rule_file::{RuleSearch, RuleSource};
use super::states::States;
use super::{FileKind, PatternFile};
use crate::life::{Cells, Generation, Marks, Pattern, Point, Rect, Rule, Topology, Transition, grouped};

const MAX_COMMENT_MEGABYTES: usize = 64;
/// The memory that a comment takes beyond its text.
const COMMENT_OVERHEAD_BYTES: usize = 48;

/// A pattern that has been read, with what was learnt about its file.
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
    /// If the comments hold a LifeViewer script, the cell at whose corner its camera has `X 0 Y 0`.
    pub viewer_middle: Option<Point>,
}

/// Half the size of the cells as LifeViewer measures it: with any empty rows and columns before them, and none after.
pub fn viewer_middle_of(bounds: Option<Rect>, frame: Option<Rect>) -> Point {
    let Some(bounds) = bounds else { return Point::default() };
    let corner = frame.map_or(Point::new(bounds.left.min(0), bounds.top.min(0)), Rect::corner);
    Point::new((bounds.right - corner.x) / 2, (bounds.bottom - corner.y) / 2)
}

/// The bytes that one comment counts towards the limit of `check_comments`.
pub fn comment_memory(comment: &str) -> usize {
    comment.len() + COMMENT_OVERHEAD_BYTES
}

pub fn check_comments(memory: usize) -> Result<(), String> {
    if memory > MAX_COMMENT_MEGABYTES * 1_000_000 {
        return Err(format!("the comments pass the limit of {MAX_COMMENT_MEGABYTES} MB"));
    }
    Ok(())
}

/// A pattern file that is being read: its rule, generation, comments and warnings so far.
///
/// The reader of each format is handed one draft, and tells it whatever it finds other than cells. `finish` then
/// takes the cells, and fits their states and extent to the rule in use. A reader must call `mark_lossy` when it
/// skips anything that a save would not write back, since the file may otherwise be saved over.
#[derive(Default)]
pub struct Draft {
    pub states: States,
    /// The rectangle that an RLE header gives the cells.
    pub frame: Option<Rect>,
    pattern: PatternFile,
    search: RuleSearch,
    /// Whether the caller gave a rule, which takes the place of the file's own.
    is_overridden: bool,
    names_rule: bool,
    comment_memory: usize,
    warnings: Vec<String>,
    is_lossy: bool,
}

impl Draft {
    /// `rule`, if there is one, takes the place of whichever the file names.
    pub fn new(rule: Option<Rule>, search: RuleSearch) -> Self {
        let mut draft = Self { search: search.in_file(), is_overridden: rule.is_some(), ..Self::default() };
        draft.pattern.rule = rule.unwrap_or_default();
        draft.states.set_rules(Some(&draft.pattern.rule.transition), None);
        draft
    }

    pub fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub fn is_overridden(&self) -> bool {
        self.is_overridden
    }

    /// Adds a rule file that is written inside the pattern's file to the places where rules are looked for.
    pub fn attach(&mut self, source: RuleSource) {
        self.search.attach(source);
    }

    /// Takes note of the rule that the file names.
    pub fn name_rule(&mut self, text: &str) -> Result<(), String> {
        if text.contains(|c: char| c.is_control() && c != '\t') {
            return Err(format!("{} is not a rule", quoted(text)));
        }
        self.names_rule = true;
        let mut in_file = if self.is_overridden {
            text.parse::<Rule>().ok().map(|rule| rule.transition)
        } else {
            self.adopt_rule(text)?
        };
        if in_file.is_none()
            && let Some((_, marks)) = under_marks(text)
        {
            // The marks alone say what the file's states mean, whichever rule they follow.
            in_file = Transition::default().with_marks(Some(marks)).ok();
        }
        self.states.set_rules(in_file.as_ref(), Some(&self.pattern.rule.transition));
        self.states.admit_again()
    }

    /// Makes the file's rule the pattern's. Returns its transition, or `None` if it runs only without its marks.
    fn adopt_rule(&mut self, text: &str) -> Result<Option<Transition>, String> {
        match self.search.find(text) {
            Ok(found) => {
                for warning in &found.warnings {
                    self.warn(warning);
                }
                self.pattern.rule = found.rule;
                Ok(Some(self.pattern.rule.transition.clone()))
            }
            Err(error) => {
                let (unmarked, _) = under_marks(text).ok_or(error.to_string())?;
                self.pattern.rule = unmarked;
                // The other marks do not change which cells live, but walls do.
                self.states.refuse_walls();
                self.mark_lossy();
                Ok(None)
            }
        }
    }

    /// Returns whether `name_rule` must wait for the end of the text, since the rule's own file may follow the
    /// cells. If so, the rule's grid applies at once, and cells of any state are admitted until then.
    pub fn try_defer_rule(&mut self, text: &str) -> bool {
        let Ok((name, topology)) = Rule::split(text) else { return false };
        let is_deferred = !self.is_overridden && name.parse::<Transition>().is_err();
        if is_deferred {
            self.pattern.rule = text.parse().unwrap_or(Rule { topology, ..Rule::default() });
            self.states.set_rules(None, None);
        }
        is_deferred
    }

    pub fn set_generation(&mut self, text: &str) -> Result<(), String> {
        let digits = text.replace(',', "");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("a generation is a whole number from 0 up, not {}", quoted(text)));
        }
        match digits.parse().map(Generation) {
            Ok(generation) if generation <= Generation::LATEST_START => {
                self.pattern.generation = generation;
                Ok(())
            }
            _ => Err(format!("the generation is limited to 10^{}", Generation::LATEST_START.0.ilog10())),
        }
    }

    pub fn comment(&mut self, lines: &Lines<'_>, comment: impl Into<String>) -> Result<(), ReadError> {
        let comment = Label::upgraded(comment.into());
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

    /// Notes that the file holds something that a save would not write back.
    pub fn mark_lossy(&mut self) {
        self.is_lossy = true;
    }

    /// `kind` is that of the file, or `None` for a format that cannot be written.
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
        let has_script = self.pattern.comments.iter().any(|line| line.contains("[["));
        let viewer_middle = has_script.then(|| match self.pattern.rule.topology {
            Topology::Unbounded => viewer_middle_of(self.pattern.cells.stats().bounds, self.frame),
            _ => Point::default(),
        });
        Reading {
            pattern: self.pattern,
            warnings: self.warnings,
            names_rule: self.names_rule,
            frame: self.frame,
            viewer_middle,
            rewritable: if self.is_lossy { None } else { kind },
        }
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
            let cut = grouped(cut);
            let [width, height] = topology.sides();
            self.warn(&format!("{cut} live {noun} outside the {width}x{height} grid {verb} cut off"));
            self.mark_lossy();
        }
        inside
    }
}

/// Splits a rule that ends in History or Super into its two-state base and its marks. Where the two cannot be
/// joined, the base runs without the marks.
fn under_marks(text: &str) -> Option<(Rule, Marks)> {
    let (name, topology) = Rule::split(text).ok()?;
    let (base, marks) = Marks::split(name).filter(|(_, marks)| marks.is_by_parity())?;
    let rule = Rule::new(base.parse::<Rule>().ok()?.transition, topology).ok()?;
    (rule.transition.states() == 2).then_some((rule, marks))
}
