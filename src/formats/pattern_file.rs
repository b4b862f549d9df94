//! What a pattern file holds.

use super::comments;
use crate::life::{Cells, Generation, Rule};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PatternFile {
    pub cells: Cells,
    pub rule: Rule,
    pub generation: Generation,
    /// Lines as RLE spells them, such as `#N Glider`. One without a marker is saved as `#C`.
    pub comments: Vec<String>,
}

impl PatternFile {
    pub fn name(&self) -> Option<&str> {
        Self::name_in(&self.comments)
    }

    pub fn name_in(comments: &[String]) -> Option<&str> {
        comments.iter().find_map(|line| comments::name(line))
    }

    /// The comments other than the name, without their markers.
    pub fn description(comments: &[String]) -> String {
        let name = comments.iter().position(|line| comments::name(line).is_some());
        let others = comments.iter().enumerate().filter(|&(index, _)| Some(index) != name);
        let lines: Vec<&str> = others.map(|(_, line)| comments::split(line).1).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }
}
