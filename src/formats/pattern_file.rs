//! What a pattern file holds.

use super::comments;
use crate::life::{Cells, Generation, Label, Rule};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PatternFile {
    pub cells: Cells,
    pub rule: Rule,
    pub generation: Generation,
    /// Lines as RLE spells them, such as `#N Glider`. One without a marker is saved as `#C`.
    pub comments: Vec<String>,
}

impl PatternFile {
    /// The comments with a new name and description. The labels stay, and so does the marker of each line that does.
    pub fn rewritten(comments: &[String], name: &str, description: &str) -> Vec<String> {
        let (labels, old): (Vec<&String>, Vec<&String>) =
            comments.iter().partition(|line| Label::of_comment(line).is_some());
        let old: std::collections::HashMap<&str, &String> = old
            .into_iter()
            .filter(|line| comments::name(line).is_none())
            .map(|line| (comments::split(line).1, line))
            .collect();
        let line =
            |text: &str| old.get(text).map_or_else(|| comments::marked('C', text), |&line| line.clone());
        let name = Some(name.trim()).filter(|name| !name.is_empty()).map(|name| comments::marked('N', name));
        name.into_iter()
            .chain(description.trim_end().lines().map(line))
            .chain(labels.into_iter().cloned())
            .collect()
    }

    pub fn name(&self) -> Option<&str> {
        Self::name_in(&self.comments)
    }

    pub fn name_in(comments: &[String]) -> Option<&str> {
        comments.iter().find_map(|line| comments::name(line))
    }

    /// The comments other than the name and the labels, without their markers.
    pub fn description(comments: &[String]) -> String {
        let name = comments.iter().position(|line| comments::name(line).is_some());
        let others = comments
            .iter()
            .enumerate()
            .filter(|&(index, line)| Some(index) != name && Label::of_comment(line).is_none());
        let lines: Vec<&str> = others.map(|(_, line)| comments::split(line).1).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }
}
