//! What a pattern file holds.

use std::collections::HashMap;

use super::comments;
use super::life_viewer::Label;
use crate::life::{Cells, Generation, Rule};

/// All that a pattern file holds, whatever its format. Readers return one and writers take one.
///
/// The pattern's name, description and labels have no fields of their own. They are kept among the comments, which
/// every format that is written can hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PatternFile {
    pub cells: Cells,
    pub rule: Rule,
    pub generation: Generation,
    /// Lines as RLE spells them, such as `#N Glider`. One without a marker is saved as `#C`.
    pub comments: Vec<String>,
}

impl PatternFile {
    /// The comments with a new name and description. The labels are kept, and a line of the description that has not
    /// changed keeps its marker.
    pub fn rewritten(comments: &[String], name: &str, description: &str) -> Vec<String> {
        let mut labels = Vec::new();
        let mut old_lines_by_text = HashMap::new();
        for line in comments {
            if Label::fills(line) {
                labels.push(line.clone());
            } else if comments::name(line).is_none() {
                let (_, text) = comments::split(line);
                old_lines_by_text.insert(text, line);
            }
        }
        let mut lines = Vec::new();
        let name = name.trim();
        if !name.is_empty() {
            lines.push(comments::marked('N', name));
        }
        for text in description.trim_end().lines() {
            match old_lines_by_text.get(text) {
                Some(&line) => lines.push(line.clone()),
                None => lines.push(comments::marked('C', text)),
            }
        }
        lines.extend(labels);
        lines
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
        let others =
            comments.iter().enumerate().filter(|&(index, line)| Some(index) != name && !Label::fills(line));
        let lines: Vec<&str> = others.map(|(_, line)| comments::split(line).1).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }
}
